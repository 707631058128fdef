// Decides which presses are meant. The second half of a double tap is not: it was aimed at the
// screen that the first half replaced, and whatever is under the finger now must not act.
import { afterAiming } from "./aim.js";

const DOUBLE_PRESS_MS = 600;
const REACTION_MS = 300; // nobody sees a new screen and answers it faster than this
const SAME_SPOT_PX = 24;

let last = null; // the latest press that counted: where, on what, and until when it can echo

export function screenChanged() {
  if (last) last.echoesUntil = Math.max(last.echoesUntil, performance.now() + REACTION_MS);
}

function isEcho(press) {
  if (!last || performance.now() > last.echoesUntil || press.byKey !== last.byKey) return false;
  // Stepping through moves is done by pressing one button quickly.
  if (press.id === last.id && press.control.matches(".repeatable")) return false;
  // A key has no spot. Its echo lands on the control that has been given the focus.
  if (press.byKey) return press.id !== last.id && press.control.matches("[autofocus]");
  return Math.hypot(press.x - last.x, press.y - last.y) < SAME_SPOT_PX;
}

// Calls `act(control, event)` for each press of a link or a button that was meant.
export function onPress(act) {
  document.documentElement.classList.add("scripted");
  let byFinger = false;
  addEventListener("pointerdown", (event) => (byFinger = event.pointerType === "touch"));
  addEventListener("click", (event) => {
    const control = event.target.closest("a[href], button, label");
    if (!control) return;
    const byKey = event.detail === 0;
    const press = { control, id: control.id, byKey, x: event.clientX, y: event.clientY };
    if (isEcho(press)) {
      last.echoesUntil = performance.now() + DOUBLE_PRESS_MS; // a third tap may follow
      return event.preventDefault();
    }
    if (control.matches("label")) return;
    const meant = afterAiming(control, byFinger && !byKey);
    if (!meant) return event.preventDefault();
    last = { ...press, echoesUntil: performance.now() + DOUBLE_PRESS_MS };
    act(meant, event);
  });
}
