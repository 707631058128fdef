// Every page works without this script. It saves page loads, and adds keys and announcements.
"use strict";

const one = (selector) => document.querySelector(selector);
const cell = (index) => document.getElementById(`cell-${index}`);
const UNSENT = "That did not get through, so nothing changed. Check your connection and try again.";
let busy = false;

function announce(parts) {
  one("#announcer").replaceChildren(parts.map((part) => part.textContent.trim()).join(" "));
}

// Tab would need 225 stops to cross a large board, so there it makes one and arrows do the rest.
function keepOneTabStop(stop) {
  for (const button of document.querySelectorAll(".frame-large button")) {
    button.tabIndex = button === stop ? 0 : -1;
  }
}

// Centres `item` in `box`. A box that the player has scrolled moves only if it has to.
function reveal(box, item, always) {
  if (!box || !item) return;
  const [outer, inner] = [box.getBoundingClientRect(), item.getBoundingClientRect()];
  const down = inner.top + inner.height / 2 - (outer.top + outer.height / 2);
  const across = inner.left + inner.width / 2 - (outer.left + outer.width / 2);
  if (always || Math.max(Math.abs(down), Math.abs(across)) > outer.height / 2 - inner.height) {
    box.scrollBy(across, down);
  }
}

function settle(fresh) {
  const notable = cell(one(".board")?.dataset.focus);
  reveal(one(".frame-large"), notable, fresh);
  reveal(one(".moves"), one(".moves [aria-current]"));
  keepOneTabStop(document.activeElement.closest(".cell") ?? notable);
}

function show(main, url) {
  const focused = document.activeElement.id;
  const { scrollLeft = 0, scrollTop = 0 } = one(".frame") ?? {};
  const last = main.querySelector(".last");
  if (last && document.getElementById(last.id)?.querySelector(".icon")) last.classList.add("seen");
  main.querySelector("[autofocus]")?.removeAttribute("autofocus");
  one("main").replaceWith(main);

  const address = new URL(main.dataset.url ?? url, location).href;
  if (address !== location.href) history.pushState(null, "", address);
  one(".frame")?.scrollTo(scrollLeft, scrollTop);
  if (focused) {
    const same = document.getElementById(focused);
    (same && !same.disabled ? same : one("#headline"))?.focus({ preventScroll: true });
  }
  settle(false);
  one("#notice:not([hidden]), #outage, #advice")?.scrollIntoView({ block: "nearest" });
  announce([...main.querySelectorAll("[data-announce]")]);
}

async function load(url, options, pressed) {
  if (busy) return;
  busy = true;
  one("main").setAttribute("aria-busy", "true");
  const mark = pressed?.matches(".cell") && one("#next-mark")?.content.firstChild.cloneNode(true);
  const previous = one(".last");
  if (mark) {
    previous?.classList.remove("last");
    pressed.classList.add("last");
    pressed.append(mark);
  }
  try {
    const drawing = mark ? mark.getAnimations({ subtree: true }).map((a) => a.finished) : [];
    const [response] = await Promise.all([fetch(url, options), Promise.allSettled(drawing)]);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!page.querySelector("#announcer")) throw new Error("not one of our pages");
    document.title = page.title;
    show(page.querySelector("main"), response.url);
  } catch {
    if (mark) {
      mark.remove();
      pressed.classList.remove("last");
      previous?.classList.add("last", "seen");
    }
    Object.assign(one("#notice"), { hidden: false, textContent: UNSENT });
    announce([one("#notice")]);
  } finally {
    one("main").removeAttribute("aria-busy");
    busy = false;
  }
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-swap]")) return;
  event.preventDefault();
  if (submitter.matches("[aria-disabled]")) return;
  const url = submitter.getAttribute("formaction") ?? form.action;
  const fields = new URLSearchParams(new FormData(form));
  if (submitter.name) fields.append(submitter.name, submitter.value);
  if (form.method === "post") load(url, { method: "POST", body: fields }, submitter);
  else load(`${url}?${fields}`);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-swap]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  load(link.href);
});

document.addEventListener("keydown", (event) => {
  if (!one("button.cell") || event.ctrlKey || event.metaKey || event.altKey) return;
  const side = Number(one(".board").dataset.side);
  const arrow = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
  if (side === 3 && /^[1-9]$/.test(event.key)) {
    cell(event.key - 1).focus();
    cell(event.key - 1).click();
  } else if (arrow && event.target.matches(".cell")) {
    const index = Number(event.target.id.slice("cell-".length));
    const within = (line) => Math.max(0, Math.min(side - 1, line));
    const next = cell(within(Math.floor(index / side) + arrow[0]) * side + within((index % side) + arrow[1]));
    keepOneTabStop(next);
    next.focus();
  } else {
    return;
  }
  event.preventDefault();
});

// Back and Forward must show the game as it is now.
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
settle(true);
