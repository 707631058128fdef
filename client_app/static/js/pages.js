// Fetches a page and puts its <main> in place of this one's, keeping the focus where it was.
import { aimAt } from "./aim.js";
import { announce, firstOpenCell, one } from "./dom.js";
import { cellInPlay, keepOneTabStop } from "./keys.js";
import { screenChanged } from "./presses.js";
import { cue } from "./sound.js";

const TIMEOUT_MS = 12_000; // the server gives up on the API after 5 s, and may ask it twice

// Throws if no page of ours arrives in time. A page may come without its lesson, unless it is
// wanted `whole` and the lesson is ready within two seconds.
export async function fetchPage(url, options, { whole = false } = {}) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  try {
    const headers = { "X-Lesson-Later": whole ? "2" : "0" };
    const response = await fetch(url, { ...options, headers, signal: giveUp.signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.querySelector("#announcer")) throw new Error("not one of our pages");
    const main = page.querySelector("main");
    const address = new URL(main.dataset.url ?? response.url, location).href;
    const links = page.querySelectorAll("header a, footer a");
    return { main, address, links, edition: editionOf(page), title: page.title, isFinal: response.status < 500 };
  } finally {
    clearTimeout(timer);
  }
}

// A new release needs its own script and styles, and another language its own words.
const editionOf = ({ documentElement: html }) => `${html.dataset.release} ${html.lang}`;

export function showPage({ main, address, links, title, edition }) {
  if (edition !== editionOf(document)) return location.assign(address);

  const old = one("main");
  const isSameKind = old.className === main.className && !document.activeElement.matches(".tile, header *");
  const [focused, aimed, listScroll] = [document.activeElement.id, one(".aimed")?.id, one(".moves")?.scrollTop];
  const last = main.querySelector(".last");
  const isNewMark = last && !document.getElementById(last.id)?.querySelector(".icon:not(.ghost)");
  if (last && !isNewMark) last.classList.add("seen");
  if (old.querySelector(".confetti")) main.querySelector(".confetti")?.remove(); // once is enough
  keepChosenOptions(old, main);

  old.replaceWith(main);
  document.title = title;
  for (const link of links) Object.assign(one(`#${link.id}`) ?? {}, { href: link.getAttribute("href"), ariaCurrent: link.ariaCurrent });
  const isAnotherPage = new URL(address).pathname !== location.pathname;
  // Back must not bring a private link into the address again.
  if (address !== location.href) history["isPrivate" in old.dataset ? "replaceState" : "pushState"](null, "", address);
  if (!isSameKind || (isAnotherPage && one(".stage")?.getBoundingClientRect().top < 0)) scrollTo(0, 0);
  screenChanged();
  restoreFocus(isSameKind ? focused : "");
  keepOneTabStop();
  revealCurrentMove(listScroll);
  if (isSameKind && aimed && firstOpenCell()) aimAt(document.getElementById(aimed));
  if (isSameKind && one(".status")) playCue(old, isNewMark);
  announce([...main.querySelectorAll("[data-announce]")].map((part) => part.textContent.trim()).join(" "));
  dispatchEvent(new Event("page-shown"));
}

// A menu keeps what was picked in it, unless the new page itself picks something else.
function keepChosenOptions(old, main) {
  const preset = (menu) => menu.querySelector("[selected]")?.value;
  for (const menu of old.querySelectorAll("select[id]")) {
    const same = main.querySelector(`#${menu.id}`);
    if (same && preset(same) === preset(menu)) same.value = menu.value;
  }
  for (const { id } of old.querySelectorAll("details[id][open]")) main.querySelector(`#${id}`)?.setAttribute("open", "");
}

// After a game the focus goes to "Play again", so that it is one key away.
function restoreFocus(id) {
  let same = id && document.getElementById(id);
  if (same && same.matches(".cell[aria-disabled]")) same = cellInPlay() ?? same;
  const target = one("main [autofocus]") ?? (same && !same.disabled ? same : one("h1"));
  target?.focus({ preventScroll: true });
}

function playCue(old, isNewMark) {
  const state = one(".status")?.dataset.icon;
  const hasEnded = ["win", "star", "loss", "draw"].includes(state) && state !== old.querySelector(".status").dataset.icon;
  if (hasEnded || isNewMark) cue(hasEnded ? state : "move");
}

// Scrolls the review's list, but not the page, and only if the current move is out of sight.
export function revealCurrentMove(scrolled = 0) {
  const [list, item] = [one(".moves"), one(".moves [aria-current]")];
  if (!item) return;
  const lowest = item.offsetTop + item.offsetHeight - list.clientHeight;
  list.scrollTop = Math.max(lowest, Math.min(scrolled, item.offsetTop));
}
