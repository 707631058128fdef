// The offline game. It knows no rules and does no search: it looks each board up in a table
// that the API's engine filled in.
import { announce, cellAt, icon, indexOf, isEnabled, one, recall, remember, words } from "./dom.js";
import "./keys.js";
import { onPress, screenChanged } from "./presses.js";
import { cue } from "./sound.js";

const CELLS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const NAMES = CELLS.map((index) => cellAt(index).getAttribute("aria-label").split(",")[0]);
const table = await loadTable().catch(sayNotLoaded);
let { moves, youOpen, yourMark = "X" } = JSON.parse(recall("offline-game")) ?? { moves: [], youOpen: true };

async function loadTable() {
  const { boards, entry_of: entryOf, entries } = await (await fetch(one("main").dataset.table)).json();
  return new Map(boards.map((board, number) => [board, entries[entryOf[number]]]));
}

function sayNotLoaded() {
  [one("#headline").textContent, one("#detail").textContent] = words.notReady;
}

const isYours = (ply) => (ply % 2 === 0) === youOpen;
const youHaveMoved = () => moves.some((_cell, ply) => isYours(ply));
const markOf = (you) => (you === (yourMark === "X") ? "X" : "O");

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
  // The marks of a game that you have begun stay as they are.
  if (!youHaveMoved()) yourMark = one("#side").value;
  if (!lookUp().winner && !isYours(moves.length)) moves.push(drawByWeights(lookUp()[one("#level").value]));
  remember("offline-game", JSON.stringify({ moves, youOpen, yourMark }));
  const { winner, line = [] } = lookUp();
  CELLS.forEach((index) => showCell(index, line, winner));
  const centres = line.map((cell) => `${(cell % 3) + 0.5},${Math.floor(cell / 3) + 0.5}`);
  one(".strike polyline").setAttribute("points", centres.join(" "));
  showStatus(winner && (winner === "tie" ? "tie" : (winner === "X") === youOpen ? "you" : "ai"));
  one("#undo").disabled = one("#restart").disabled = !youHaveMoved();
  screenChanged();
}

function showCell(index, line, isOver) {
  const [cell, ply] = [cellAt(index), moves.indexOf(index)];
  const mark = ply < 0 ? null : markOf(isYours(ply));
  cell.replaceChildren(...(mark ? [icon(mark)] : []));
  cell.setAttribute("aria-label", `${NAMES[index]}, ${mark ?? words.empty}`);
  if (mark || isOver) cell.setAttribute("aria-disabled", "true");
  else cell.removeAttribute("aria-disabled");
  cell.classList.toggle("last", index === moves.at(-1));
  cell.classList.toggle("in-line", line.includes(index));
}

function showStatus(ending) {
  const [name, title] = words.headlines[ending ?? "turn"];
  const emblem = ending ? name : markOf(true);
  const detail = words.took[isYours(moves.length - 1) ? "you" : "ai"][moves.at(-1)] ?? words.opening;
  one(".status").dataset.icon = emblem;
  one(".emblem").replaceChildren(icon(emblem));
  one("#headline").textContent = title;
  one("#detail").textContent = detail;
  one("#rematch").disabled = !ending;
  if (ending) one("#rematch").focus({ preventScroll: true });
  if (moves.length) cue(ending ? emblem : "move");
  announce(`${detail} ${title}`);
}

function goOnline(link) {
  fetch(one("main").dataset.health, { signal: AbortSignal.timeout(8000) })
    .then((reply) => (reply.ok ? location.assign(link.href) : Promise.reject()))
    .catch(() => announce((one("#detail").textContent = words.stillOffline)));
}

onPress((control, event) => {
  if (control.id === "to-online") return event.preventDefault(), goOnline(control);
  if (!table || !isEnabled(control)) return;
  if (control.matches(".cell")) moves.push(indexOf(control));
  else if (control.id === "undo") moves.length = moves.findLastIndex((_cell, ply) => isYours(ply));
  else if (control.id === "rematch") [moves, youOpen] = [[], !youOpen];
  else if (control.id === "restart") moves = [];
  else return;
  carryOn();
});

for (const menu of [one("#level"), one("#side")]) {
  if ([...menu.options].some((option) => option.value === recall(menu.id))) menu.value = recall(menu.id);
  menu.addEventListener("change", () => {
    remember(menu.id, menu.value);
    if (menu.id === "side" && !moves.length) youOpen = menu.value === "X";
    if (table) carryOn();
  });
}
if (table) carryOn();
