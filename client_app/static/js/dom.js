// Small helpers that every script shares.

export const one = (selector) => document.querySelector(selector);
// The page brings every word that a script says, in the reader's language.
export const words = JSON.parse(one("#words").textContent);
navigator.serviceWorker?.ready.then(({ active }) => active.postMessage(document.documentElement.lang));

// A choice of language leaves the address, or Back would make it again. The site has not heard of
// one that was made offline, so the first page that it serves passes that on.
const address = new URL(location);
const isOffline = Boolean(one("#to-online"));
if (address.searchParams.has("lang")) {
  remember("language-to-tell", isOffline ? address.searchParams.get("lang") : "");
  address.searchParams.delete("lang");
  history.replaceState(null, "", address);
} else if (!isOffline && recall("language-to-tell")) {
  address.searchParams.set("lang", recall("language-to-tell"));
  remember("language-to-tell", "");
  location.replace(address);
}

export const cellAt = (index) => document.getElementById(`cell-${index}`);
export const indexOf = (cell) => Number(cell.id.slice("cell-".length));
export const icon = (name) => one(`#icon-${name}`).content.firstElementChild.cloneNode(true);
export const isEnabled = (control) => !control.matches(":disabled, [aria-disabled]");
export const firstOpenCell = () => one("button.cell:not([aria-disabled])");

// Runs a job now, and again whenever another page has been put in this one's place.
export function onEveryPage(job) {
  addEventListener("page-shown", job);
  job();
}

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
