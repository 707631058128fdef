// After a request is lost, nobody knows whether it was saved. This finds out, and then says so.
import { announce, one } from "./dom.js";
import { fetchPage, showPage } from "./pages.js";

const RETRY_MS = 2000;
const CHECKING = "The connection was lost. We are checking whether that was saved…";
const SAVED = "The connection was lost for a moment, but that was saved.";
const UNSAVED = "That did not get through, so nothing changed. Please try again.";
const NOT_LOADED = "That could not be loaded. Check your connection and try again.";

export function say(text, { isConnected = true } = {}) {
  one("#connection").hidden = !text;
  one("#connection p").textContent = text;
  // The offline board needs the service worker, and is no way to carry on with a friend.
  one("#play-offline").hidden = isConnected || !navigator.serviceWorker?.controller || Boolean(one("[data-room]"));
  one("#dismiss").hidden = text === CHECKING;
  if (text) announce(text);
}

export const sayNotLoaded = () => say(NOT_LOADED, { isConnected: false });

// `whereItLeads` is the page that would have followed the request.
export async function findOutWhatWasSaved(whereItLeads) {
  say(CHECKING, { isConnected: false });
  for (;;) {
    const page = await fetchPage(whereItLeads).catch(() => null);
    if (page?.isFinal) {
      const wasSaved = page.main.dataset.saved !== one("main").dataset.saved;
      if (wasSaved) showPage(page);
      return say(wasSaved ? SAVED : UNSAVED);
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

one("#dismiss").addEventListener("click", () => say(""));
