// The latest finished solo games. Each is the address of its review, so the browser can keep them.
import { one, onEveryPage, recall, remember } from "./dom.js";

const MOST_GAMES = 50;
const load = () => JSON.parse(recall("finished-games")) ?? [];
const save = (games) => remember("finished-games", JSON.stringify(games.slice(0, MOST_GAMES)));

function noteGame() {
  const game = JSON.parse(one("main").dataset.finished ?? "null");
  if (!game || game.id === recall("last-finished")) return; // so that a removed one stays removed
  remember("last-finished", game.id);
  save([{ ...game, at: Date.now() }, ...load().filter(({ id }) => id !== game.id)]);
}

function entryFor({ id, review, board, level, result, at }) {
  const parts = one("#finished template").content;
  const entry = parts.firstElementChild.cloneNode(true);
  const words = [`picture-${result}`, `board-${board}`, `${board}-${level}`, `result-${result}`].map((name) => parts.querySelector(`[data-part="${name}"]`));
  const when = document.createElement("small");
  when.textContent = new Date(at).toLocaleString(document.documentElement.lang, { dateStyle: "short", timeStyle: "short" });
  Object.assign(entry.firstElementChild, { id: `finished-${id}`, href: review }).append(...words.map((part) => part?.cloneNode(true) ?? ""), when);
  entry.querySelector("button").dataset.remove = id;
  return entry;
}

function listGames() {
  if (!one("#finished")) return;
  one("#finished").hidden = !load().length;
  one("#finished .tiles").replaceChildren(...load().map(entryFor));
}

export function removeGame(button) {
  save(load().filter(({ id }) => id !== button.dataset.remove));
  listGames();
  one("h1").focus({ preventScroll: true });
}

onEveryPage(noteGame);
onEveryPage(listGames);
