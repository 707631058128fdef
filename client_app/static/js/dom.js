// Small helpers that every script shares.

export const one = (selector) => document.querySelector(selector);
export const cellAt = (index) => document.getElementById(`cell-${index}`);
export const indexOf = (cell) => Number(cell.id.slice("cell-".length));
export const icon = (name) => one(`#icon-${name}`).content.firstElementChild.cloneNode(true);
export const isEnabled = (control) => !control.matches(":disabled, [aria-disabled]");

// The cell one step away in an arrow key's direction. At the edge, the same cell.
export function neighbour(cell, arrow) {
  const side = Number(one(".board").dataset.side);
  const [down, across] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[arrow];
  const onBoard = (line) => Math.max(0, Math.min(side - 1, line));
  const index = indexOf(cell);
  return cellAt(onBoard(Math.floor(index / side) + down) * side + onBoard((index % side) + across));
}

// Screen readers read out whatever is put into this element.
export function announce(text) {
  one("#announcer").replaceChildren(text);
}

// A browser may refuse storage altogether. The choice then lasts as long as the page.
export function remember(name, value) {
  try {
    localStorage.setItem(`tictactoe-${name}`, value);
  } catch {}
}

export function recall(name) {
  try {
    return localStorage.getItem(`tictactoe-${name}`);
  } catch {
    return null;
  }
}
