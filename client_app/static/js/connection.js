// After a request is lost, nobody knows whether it was saved. This finds out, and then says so.
import { announce, one, recall, remember, words } from "./dom.js";
import { fetchPage, showPage } from "./pages.js";

const RETRY_MS = 2000;

export function say(text, { isConnected = true } = {}) {
  one("#connection").hidden = !text;
  one("#connection p").textContent = text;
  // The offline board needs the service worker, and is no way to carry on with a friend.
  one("#play-offline").hidden = isConnected || !navigator.serviceWorker?.controller || Boolean(one("[data-room]"));
  one("#to-news").hidden = text !== words.friendWaits;
  one("#dismiss").hidden = text === words.checking;
  if (text) announce(text);
}

export const sayNotLoaded = () => say(words.notLoaded, { isConnected: false });

// The name of the form that is on its way. It outlasts a reload, which loses the request.
export const noteAttempt = (name) => remember("attempt", name, "sessionStorage");
const gotThrough = (attempt) => one("main").dataset.attempts.split(" ").includes(attempt);

// `whereItLeads` is the page that would have followed the request.
export async function findOutWhatWasSaved(attempt, whereItLeads) {
  say(words.checking, { isConnected: false });
  for (;;) {
    const page = await fetchPage(whereItLeads).catch(() => null);
    if (page?.isFinal) {
      showPage(page);
      return say(gotThrough(attempt) ? words.saved : words.unsaved);
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

const interrupted = recall("attempt", "sessionStorage");
if (interrupted && !gotThrough(interrupted)) say(words.unsaved);
noteAttempt("");
one("#dismiss").addEventListener("click", () => say(""));
