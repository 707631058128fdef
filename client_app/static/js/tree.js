// On the page that draws the search: the arrow keys step, and Auto keeps stepping.
import { one, onEveryPage } from "./dom.js";

const STEP_MS = 1200;
const CUT_OFF_MS = 4000; // there is more to read
let isRunning = false;
let timer = null;

function carryOn() {
  clearTimeout(timer);
  isRunning &&= Boolean(one(".tree a#next"));
  one("#run")?.setAttribute("aria-pressed", isRunning);
  const isCutOff = one("li:has(> [aria-current]) + .skipped");
  if (isRunning) timer = setTimeout(() => one("#next").click(), isCutOff ? CUT_OFF_MS : STEP_MS);
}

addEventListener("click", (event) => {
  if (!event.isTrusted || !event.target.closest("a, button")) return;
  isRunning = event.target.id === "run" && !isRunning;
  carryOn();
});
addEventListener("keydown", (event) => {
  const [back, forward] = document.dir === "rtl" ? ["ArrowRight", "ArrowLeft"] : ["ArrowLeft", "ArrowRight"];
  const id = { [back]: "previous", [forward]: "next" }[event.key];
  if (id && !event.altKey && !event.metaKey) one(`.tree a#${id}`)?.click();
});
onEveryPage(() => one(".node[aria-current]")?.scrollIntoView({ block: "nearest" }));
addEventListener("page-shown", carryOn);
