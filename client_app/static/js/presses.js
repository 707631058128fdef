// Decides which presses are meant. The second half of a double tap is not: it was aimed at the
// screen that the first half replaced, and whatever is under the finger now must not act.
import { afterAiming } from "./aim.js";

const DOUBLE_PRESS_MS = 400;
const REACTION_MS = 300; // nobody sees a new screen and answers it faster than this
const SAME_SPOT_PX = 24;

let last = null; // the latest press that counted: where, and on what
let pressedAt = 0; // the latest of any
let changedAt = 0;

export const screenChanged = () => (changedAt = performance.now());

function isEcho(press, now) {
  if (!last || press.byKey !== last.byKey) return false;
  // A new screen surprises only a press that finds another control than before.
  const isSurprised = press.id !== last.id && now - changedAt < REACTION_MS;
  if (now - pressedAt > DOUBLE_PRESS_MS && !isSurprised) return false;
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
    const control = event.target.closest("a[href], button");
    if (!control) return;
    const byKey = event.detail === 0;
    const press = { control, id: control.id, byKey, x: event.clientX, y: event.clientY };
    const isUnmeant = isEcho(press, performance.now());
    pressedAt = performance.now();
    if (isUnmeant) return event.preventDefault();
    const meant = afterAiming(control, byFinger && !byKey);
    last = press;
    if (meant) act(meant, event);
    else event.preventDefault();
  });
}
