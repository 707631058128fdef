// The offline game. It knows no rules and does no search: it looks each board up in a table
// that the API's engine filled in.
import { announce, cellAt, icon, indexOf, isEnabled, one, recall, remember } from "./dom.js";
import "./keys.js";
import { onPress, screenChanged } from "./presses.js";
import { cue } from "./sound.js";

const CELLS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const NAMES = CELLS.map((index) => cellAt(index).getAttribute("aria-label").split(",")[0]);
const ENDINGS = { you: ["win", "You win!"], ai: ["loss", "The AI wins"], tie: ["draw", "It's a draw"] };
const table = await loadTable().catch(sayNotLoaded);
let { moves, youOpen } = JSON.parse(recall("offline-game")) ?? { moves: [], youOpen: true };

async function loadTable() {
  const { boards, entry_of: entryOf, entries } = await (await fetch(one("main").dataset.table)).json();
  return new Map(boards.map((board, number) => [board, entries[entryOf[number]]]));
}

function sayNotLoaded() {
  one("#headline").textContent = "Not ready yet";
  one("#detail").textContent = "Open this page once while online.";
}

const isYours = (place) => (place % 2 === 0) === youOpen;

// In the table the opener is always X, whoever that is here.
function lookUp() {
  return table.get(CELLS.map((cell) => (moves.includes(cell) ? "XO"[moves.indexOf(cell) % 2] : ".")).join(""));
}

function drawByWeights(weights) {
  const empty = CELLS.filter((cell) => !moves.includes(cell));
  let lot = Math.floor(Math.random() * weights.reduce((sum, weight) => sum + weight));
  return empty.find((_cell, number) => (lot -= weights[number]) < 0);
}

function carryOn() {
  if (!lookUp().winner && !isYours(moves.length)) moves.push(drawByWeights(lookUp()[one("#level").value]));
  remember("offline-game", JSON.stringify({ moves, youOpen }));
  const { winner, line = [] } = lookUp();
  CELLS.forEach((index) => showCell(index, line, winner));
  showStatus(winner && (winner === "tie" ? "tie" : (winner === "X") === youOpen ? "you" : "ai"));
  one("#undo").disabled = !moves.some((_cell, place) => isYours(place));
  screenChanged();
}

function showCell(index, line, isOver) {
  const [cell, place] = [cellAt(index), moves.indexOf(index)];
  const mark = place < 0 ? null : isYours(place) ? "X" : "O";
  cell.replaceChildren(...(mark ? [icon(mark)] : []));
  cell.setAttribute("aria-label", `${NAMES[index]}, ${mark ?? "empty"}`);
  if (mark || isOver) cell.setAttribute("aria-disabled", "true");
  else cell.removeAttribute("aria-disabled");
  cell.classList.toggle("last", index === moves.at(-1));
  cell.classList.toggle("in-line", line.includes(index));
}

function showStatus(ending) {
  const [emblem, title] = ENDINGS[ending] ?? ["X", "Your turn"];
  const square = NAMES[moves.at(-1)]?.toLowerCase();
  const detail = moves.length ? `${isYours(moves.length - 1) ? "You" : "The AI"} took the ${square}.` : "Pick a square.";
  one(".status").dataset.icon = emblem;
  one(".emblem").replaceChildren(icon(emblem));
  one("#headline").textContent = title;
  one("#detail").textContent = detail;
  one("#rematch").disabled = !ending;
  if (ending) one("#rematch").focus({ preventScroll: true });
  if (moves.length) cue(ending ? emblem : "move");
  announce(`${detail} ${title}`);
}

onPress((control) => {
  if (!table || !isEnabled(control)) return;
  if (control.matches(".cell")) moves.push(indexOf(control));
  else if (control.id === "undo") moves.length = moves.findLastIndex((_cell, place) => isYours(place));
  else if (control.id === "rematch") [moves, youOpen] = [[], !youOpen];
  else return;
  carryOn();
});

const level = one("#level");
if ([...level.options].some((option) => option.value === recall("level"))) level.value = recall("level");
level.addEventListener("change", () => remember("level", level.value));
if (table) carryOn();
