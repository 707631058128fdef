// The arrows move between cells from anywhere on the page, and on 3x3 the digits play.
import { boardSize, cellAt, firstOpenCell, neighbour, one } from "./dom.js";

// Where the rules name the small boards to play in, the keys start from there.
export const cellInPlay = () => one(".in-parts button.cell:not([aria-disabled])");

function startingCell() {
  const { rows, columns } = boardSize();
  return cellInPlay() ?? one(".last") ?? cellAt(Math.floor(rows / 2) * columns + Math.floor(columns / 2));
}

// Tab would need 225 stops to cross a large board, so the board makes only one.
export function keepOneTabStop() {
  if (!one("button.cell")) return;
  const stop = document.activeElement.closest(".cell") ?? startingCell();
  for (const cell of document.querySelectorAll("button.cell")) cell.tabIndex = cell === stop ? 0 : -1;
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  document.documentElement.classList.add("has-keys");
  if (key === "Enter" && event.repeat) return event.preventDefault(); // a held key is one press
  if (!one("button.cell") || target.matches("select, input") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (one(".rows-3.columns-3") && /^[1-9]$/.test(key)) {
    if (firstOpenCell()) cellAt(key - 1).focus({ preventScroll: true });
    cellAt(key - 1).click();
  } else if (/^Arrow(Up|Down|Left|Right)$/.test(key)) {
    (target.matches(".cell") ? neighbour(target, key) : startingCell()).focus({ preventScroll: true });
  } else {
    return;
  }
  keepOneTabStop();
  event.preventDefault();
});
keepOneTabStop();
