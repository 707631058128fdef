// Keeps a room's page up to date. A WebSocket says when the room has changed, and the page is then
// fetched again. While there is no socket, it asks for the room's state every few seconds.
import { say } from "./connection.js";
import { announce, one, onEveryPage, words } from "./dom.js";
import { fetchPage, showPage } from "./pages.js";

const POLL_MS = 2000;
const SILENCE_MS = 60_000; // the server speaks every 40 s
const LONGEST_PAUSE_MS = 30_000;
const AWAY_AFTER_MS = 1500; // so that a friend who only reloads is not called away
const LONGEST_TOUCH_MS = 1000;
const WATCH_MS = 4000; // under half the time for which a review keeps its place in the queue

let room = null; // the address of the room that is on show
let socket = null;
let heardAt = 0;
let pauseMs = 0;
let reconnectAt = 0;
let newestVersion = 0;
let isFetching = false;
let awayTimer = null;
let friendIsHere = null; // as last heard
let hasNews = false; // for a player who is on another page of the room

// A page that is replaced between a finger's touch and its lift would lose that tap.
let fingerLifted = null;
addEventListener("pointerdown", () => {
  fingerLifted = new Promise((resolve) => {
    for (const end of ["click", "pointercancel"]) addEventListener(end, () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_TOUCH_MS);
  });
});

const shown = () => one("main").dataset;
// A press during a fetch has brought, or will bring, a newer page than the fetched one.
const isUntouched = (main) => main === one("main") && !main.matches("[aria-busy]");

function connect() {
  hangUp();
  heardAt = Date.now();
  socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}${room}/live`);
  socket.onmessage = (event) => {
    [heardAt, pauseMs] = [Date.now(), 0];
    hear(JSON.parse(event.data));
  };
  socket.onclose = () => {
    socket = null;
    // The pause is uneven, so that a restarted server does not get every browser at once.
    reconnectAt = Date.now() + pauseMs * Math.random();
    pauseMs = Math.min(2 * pauseMs + POLL_MS, LONGEST_PAUSE_MS);
  };
}

function hangUp() {
  if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
  socket = null;
}

function hear({ version, present }) {
  // A review keeps its player in the room, but has no board of the room to bring up to date.
  if (!shown().version && newestVersion && version > newestVersion) checkNews();
  newestVersion = Math.max(newestVersion, version);
  clearTimeout(awayTimer);
  if (present.length) showPresence(true);
  else awayTimer = setTimeout(showPresence, AWAY_AFTER_MS, false);
  one("#presence")?.classList.remove("unknown");
  catchUp();
}

// Only what waits for this player is news, so a withdrawn offer takes its notice along.
async function checkNews() {
  const state = await fetch(`${room}/state`).then((reply) => reply.json()).catch(() => ({}));
  if (hasNews && !state.waits_for_you) say("");
  tellNews(state.waits_for_you && !shown().version);
}

// A page that tells of other rooms, or has only a first look at a lesson, asks again now and then.
async function lookAgain() {
  const main = one("main");
  const summary = ({ dataset }) => `${dataset.watch} ${dataset.firstLook}`;
  if (document.hidden || !main.matches("[data-watch], [data-first-look]")) return;
  const page = await fetchPage(shown().refresh ?? location.href).catch(() => null);
  await fingerLifted;
  if (page?.isFinal && isUntouched(main) && summary(page.main) !== summary(main)) showPage(page);
}

// Every press clears the notice, so it is put back until the player has answered it.
function tellNews(isDue) {
  hasNews = isDue;
  if (!hasNews) return;
  one("#to-news").href = room;
  say(words.friendWaits);
}

function showPresence(isHere) {
  friendIsHere = isHere;
  const line = one("#presence");
  if (!line?.querySelector(".if-here") || line.dataset.here === String(isHere)) return;
  line.dataset.here = isHere;
  announce(isHere ? words.friendHere : words.friendAway);
}

async function poll() {
  const asked = room;
  try {
    const response = await fetch(`${room}/state?poll=1`, { signal: AbortSignal.timeout(5000) });
    if (asked !== room) return;
    if (response.status === 404 && shown().version) location.reload();
    hear(await response.json());
  } catch {
    one("#presence")?.classList.add("unknown");
  }
}

async function catchUp() {
  const main = one("main");
  const isBehind = newestVersion > Number(shown().version);
  if (isFetching || main.matches("[aria-busy]") || !(isBehind || "incomplete" in shown())) return;
  isFetching = true;
  const page = await fetchPage(shown().refresh, {}, { whole: !isBehind }).catch(() => null);
  await fingerLifted;
  isFetching = false;
  if (page?.isFinal && isUntouched(main)) showPage(page);
  else if (page && main !== one("main")) catchUp();
}

// Taking a seat makes a watcher's socket the wrong one, so the seat is part of what is compared.
let following = null;
function follow() {
  const wanted = shown().room ? `${shown().room} ${shown().seat}` : null;
  if (wanted !== following) {
    [following, room, newestVersion, friendIsHere] = [wanted, shown().room ?? null, 0, null];
    clearTimeout(awayTimer);
    if (room) connect();
    else hangUp();
  }
  tellNews(hasNews && room && !shown().version);
  // The socket may have spoken while this page was on its way, and will not say it again.
  if (friendIsHere !== null) one("#presence")?.setAttribute("data-here", friendIsHere);
  catchUp();
}

function checkConnection() {
  if (room && socket && Date.now() - heardAt > SILENCE_MS) hangUp();
  if (room && socket?.readyState !== WebSocket.OPEN) poll();
  if (room && !socket && Date.now() >= reconnectAt) connect();
  catchUp();
}

// A phone that slept may hold a socket that only looks open.
const startAfresh = () => room && !document.hidden && connect();
addEventListener("online", startAfresh);
addEventListener("offline", hangUp);
document.addEventListener("visibilitychange", startAfresh);
one("#dismiss").addEventListener("click", () => tellNews(false));
addEventListener("page-stale", catchUp);
setInterval(checkConnection, POLL_MS);
setInterval(lookAgain, WATCH_MS);
onEveryPage(follow);
