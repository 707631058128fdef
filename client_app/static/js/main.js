// Every page works without a script. This one saves page loads: it sends each link and form
// itself, one at a time and in order, and shows the page that comes back.
import { findOutWhatWasSaved, noteAttempt, say, sayNotLoaded } from "./connection.js";
import { announce, firstOpenCell, icon, isEnabled, one, onEveryPage, words } from "./dom.js";
import { removeGame } from "./finished.js";
import { fetchPage, revealCurrentMove, showPage } from "./pages.js";
import { onPress } from "./presses.js";
import { share } from "./share.js";
import { cue } from "./sound.js";

const SLOW_MS = 250; // a quicker answer needs no word about waiting
let sending = null; // the control whose request is under way
const waiting = []; // the ids of controls that were pressed since

onPress((control, event) => {
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  const isOurs = !control.matches("[data-plain]") && (control.matches("a") ? !opensElsewhere : control.form);
  if (control.dataset.remove) return removeGame(control);
  if (!isOurs) return control.id === "print" ? print() : share(control);
  event.preventDefault();
  if (!isEnabled(control)) return explainRefusal(control);
  if (!sending) sendInTurn(control);
  else if (canWait(control, event.detail === 0)) waiting.push(control.id);
});

// Where it is not plain why a square cannot be played, the server's refusal says why.
function explainRefusal(control) {
  const isPuzzling = control.matches("[formaction]:is(.closed, .fading)") && firstOpenCell();
  if (isPuzzling && !sending) send((sending = control)).then(() => sendInTurn());
}

function canWait(control, byKey) {
  if (control.id === (waiting.at(-1) ?? sending.id)) return control.matches("#undo, .repeatable");
  if (byKey || !control.matches(".cell")) return true;
  // A tap picks a square of the board that is in view. It holds only if no surprise is on its way.
  return sending.matches(".cell") ? !one("[data-opponent]") : sending.matches("#hint, #undo, .repeatable");
}

async function sendInTurn(first) {
  if (first) waiting.unshift(first.id);
  while (waiting.length) {
    sending = document.getElementById(waiting.shift());
    if (sending && isEnabled(sending)) await send(sending);
  }
  sending = null;
}

async function send(control) {
  const { url, options } = requestOf(control);
  const attempt = Math.random().toString(36).slice(2);
  options?.body.append("attempt", attempt);
  noteAttempt(options ? attempt : "");
  say("");
  one("main").setAttribute("aria-busy", "true");
  const drawn = showMark(control);
  const stopWaiting = showWaiting(control);
  try {
    const [page] = await Promise.all([fetchPage(url, options), drawn]).finally(stopWaiting);
    noteAttempt("");
    showPage(page);
  } catch {
    if (options) await findOutWhatWasSaved(attempt, one("main").dataset.refresh ?? one("#to-game").href);
    else sayNotLoaded();
    if (control.isConnected && drawn) control.lastChild.remove(); // its mark
    noteAttempt("");
    waiting.length = 0; // they were pressed in the belief that this one had worked
  }
  one("main").removeAttribute("aria-busy");
}

function requestOf(control) {
  if (control.matches("a")) return { url: control.href };
  const url = control.getAttribute("formaction") ?? control.form.action;
  const fields = new URLSearchParams(new FormData(control.form));
  if (control.name) fields.append(control.name, control.value);
  if ((control.formMethod || control.form.method) !== "post") return { url: `${url}?${fields}` };
  return { url, options: { method: "POST", body: fields } };
}

// Draws the player's mark at once, before the server has answered. It resolves once drawn.
function showMark(control) {
  if (!control.matches(".cell") || !isEnabled(control)) return null;
  const mark = control.appendChild(icon(one(".board").dataset.toMove));
  one(".last")?.classList.remove("last");
  one(".fading .icon")?.remove();
  control.classList.add("last");
  cue("move");
  one("#undo")?.removeAttribute("disabled"); // there is now a move to take back
  return Promise.allSettled(mark.getAnimations({ subtree: true }).map((animation) => animation.finished));
}

// Says what the player is waiting for, and returns the function that stops saying it.
function showWaiting(control) {
  const headline = one("h1");
  const before = headline.textContent;
  const aiReplies = one("[data-opponent=ai]") && control.matches(".cell, #rematch, #try-again");
  const text = aiReplies ? words.thinking : (control.dataset.wait ?? words.moment);
  const timer = setTimeout(() => {
    if (headline.closest(".status")) headline.textContent = text;
    control.classList.add("waiting");
    announce(text);
  }, SLOW_MS);
  return () => {
    clearTimeout(timer);
    headline.textContent = before;
    control.classList.remove("waiting");
  };
}

// Back and Forward must show the game as it is now.
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
revealCurrentMove();
// Browsers offer this only under HTTPS and on localhost. Without it there is no offline play.
// It cannot be set up while the API is down, so each new page tries again.
function setUpOfflinePlay() {
  navigator.serviceWorker?.register(document.documentElement.dataset.worker).catch(() => {});
}
addEventListener("page-shown", () => navigator.serviceWorker?.controller || setUpOfflinePlay());
setUpOfflinePlay();

// A first game needs neither of these, so they come with the first page that keeps itself up to date.
onEveryPage(() => {
  if (!one("main:is([data-room], [data-refresh], [data-watch], [data-first-look])")) return;
  Promise.all([import("./room.js"), import("./clock.js")]).catch(sayNotLoaded);
});
