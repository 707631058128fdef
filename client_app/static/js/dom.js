// Small helpers that every script shares.

export const one = (selector) => document.querySelector(selector);
// The page brings every word that a script says, in the reader's language.
export const words = JSON.parse(one("#words").textContent);
navigator.serviceWorker?.ready.then(({ active }) => active.postMessage(document.documentElement.lang));
export const cellAt = (index) => document.getElementById(`cell-${index}`);
export const indexOf = (cell) => Number(cell.id.slice("cell-".length));
export const icon = (name) => one(`#icon-${name}`).content.firstElementChild.cloneNode(true);
export const isEnabled = (control) => !control.matches(":disabled, [aria-disabled]");

export function boardSize() {
  const columns = Number(one(".board").dataset.columns);
  return { rows: document.querySelectorAll(".cell").length / columns, columns };
}

// The cell one step away in an arrow key's direction. At the edge, the same cell.
export function neighbour(cell, arrow) {
  const { columns } = boardSize();
  const step = { ArrowUp: -columns, ArrowDown: columns, ArrowLeft: -1, ArrowRight: 1 }[arrow];
  const leavesRow = Math.abs(step) === 1 && [-1, columns].includes((indexOf(cell) % columns) + step);
  return (!leavesRow && cellAt(indexOf(cell) + step)) || cell;
}

// Screen readers read out whatever is put into this element.
export function announce(text) {
  one("#announcer").replaceChildren(text);
}

// A browser may refuse storage altogether. The choice then lasts as long as the page.
export function remember(name, value, storage = "localStorage") {
  try {
    window[storage].setItem(`tictactoe-${name}`, value);
  } catch {}
}

export function recall(name, storage = "localStorage") {
  try {
    return window[storage].getItem(`tictactoe-${name}`);
  } catch {
    return null;
  }
}
