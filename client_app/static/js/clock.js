// Counts a room's clock down. The server says how long is left, so the device's date plays no part.
import { announce, one, onEveryPage, words } from "./dom.js";

const URGENT_SECONDS = 5;
let clock = null;
let endsAt = 0;

// A page that is incomplete is fetched again, and that makes the server look at its deadline.
function askTheServer() {
  one("main").dataset.incomplete = "";
  dispatchEvent(new Event("page-stale"));
}

function tick() {
  if (!clock?.isConnected) return;
  const left = Math.max(0, Math.ceil((endsAt - performance.now()) / 1000));
  if (clock.textContent === String(left)) return;
  clock.textContent = left;
  clock.classList.toggle("urgent", left <= URGENT_SECONDS);
  if (left === URGENT_SECONDS && "yours" in clock.dataset) announce(words.secondsLeft);
  if (left === 0) askTheServer();
}

onEveryPage(() => {
  clock = one("#clock[data-seconds]");
  endsAt = performance.now() + 1000 * clock?.dataset.seconds;
});

// The page's own time stands still while a phone sleeps.
document.addEventListener("visibilitychange", () => clock?.isConnected && !document.hidden && askTheServer());
setInterval(tick, 200);
