// Every page works without a script. This one saves page loads: it sends each link and form
// itself, one at a time and in order, and shows the page that comes back.
import { findOutWhatWasSaved, say, sayNotLoaded } from "./connection.js";
import { announce, icon, isEnabled, one } from "./dom.js";
import { fetchPage, revealCurrentMove, showPage } from "./pages.js";
import { onPress } from "./presses.js";
import "./room.js";
import { share } from "./share.js";
import { cue } from "./sound.js";

const SLOW_MS = 250; // a quicker answer needs no word about waiting
let sending = null; // the control whose request is under way
const waiting = []; // the ids of controls that were pressed since

onPress((control, event) => {
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  const isOurs = control.matches("a") ? !opensElsewhere && !control.matches("[data-plain]") : control.form;
  if (!isOurs) return share(control);
  event.preventDefault();
  if (!isEnabled(control)) return;
  if (!sending) sendInTurn(control);
  else if (canWait(control, event.detail === 0)) waiting.push(control.id);
});

function canWait(control, byKey) {
  if (control.id === (waiting.at(-1) ?? sending.id)) return control.matches(".repeatable");
  if (byKey || !control.matches(".cell")) return true;
  // A tap picks a square of the board that is in view. It holds only if no surprise is on its way.
  return sending.matches(".cell") ? !one("[data-opponent]") : sending.matches("#hint, #undo, .repeatable");
}

async function sendInTurn(first) {
  waiting.unshift(first.id);
  while (waiting.length) {
    sending = document.getElementById(waiting.shift());
    if (sending && isEnabled(sending)) await send(sending);
  }
  sending = null;
}

async function send(control) {
  const { url, options } = requestOf(control);
  say("");
  one("main").setAttribute("aria-busy", "true");
  const mark = showMark(control);
  const stopWaiting = showWaiting(control);
  try {
    const [page] = await Promise.all([fetchPage(url, options), mark?.drawn]).finally(stopWaiting);
    showPage(page);
  } catch {
    if (options) await findOutWhatWasSaved(one("main").dataset.refresh ?? one("#to-game").href);
    else sayNotLoaded();
    mark?.takeBack();
    waiting.length = 0; // they were pressed in the belief that this one had worked
  }
  one("main").removeAttribute("aria-busy");
}

function requestOf(control) {
  if (control.matches("a")) return { url: control.href };
  const url = control.getAttribute("formaction") ?? control.form.action;
  const fields = new URLSearchParams(new FormData(control.form));
  if (control.name) fields.append(control.name, control.value);
  if (control.form.method !== "post") return { url: `${url}?${fields}` };
  return { url, options: { method: "POST", body: fields } };
}

// Draws the player's mark at once, before the server has answered.
function showMark(control) {
  if (!control.matches(".cell")) return null;
  const previous = one(".last");
  const mark = control.appendChild(icon(one(".board").dataset.toMove));
  previous?.classList.remove("last");
  control.classList.add("last");
  cue("move");
  const lockedUndo = one("#undo:disabled"); // there is now a move to take back
  lockedUndo?.removeAttribute("disabled");
  return {
    drawn: Promise.allSettled(mark.getAnimations({ subtree: true }).map((animation) => animation.finished)),
    takeBack() {
      mark.remove();
      lockedUndo?.setAttribute("disabled", "");
      control.classList.remove("last");
      previous?.classList.add("last", "seen");
    },
  };
}

// Says what the player is waiting for, and returns the function that stops saying it.
function showWaiting(control) {
  const headline = one("h1");
  const before = headline.textContent;
  const aiReplies = one("[data-opponent=ai]") && control.matches(".cell, #rematch, #try-again");
  const words = aiReplies ? "The AI is thinking…" : (control.dataset.wait ?? "One moment…");
  const timer = setTimeout(() => {
    if (headline.closest(".status")) headline.textContent = words;
    control.classList.add("waiting");
    announce(words);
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
navigator.serviceWorker?.register(document.documentElement.dataset.worker).catch(() => {});
