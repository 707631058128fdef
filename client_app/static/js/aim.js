// Where squares are too small for a finger, the first touch only aims, and a second one places.
import { announce, icon, isEnabled, neighbour, one, words } from "./dom.js";

const FINGER_PX = 44;

// The control that a press acts on, or null if the press only moved the aim.
export function afterAiming(control, byFinger) {
  const aimed = one(".aimed");
  if (control.dataset.nudge) return aimAt(neighbour(aimed, control.dataset.nudge));
  const isSmall = control.matches(".cell") && control.offsetWidth < FINGER_PX && one("#aim");
  if (byFinger && isSmall && control !== aimed && isEnabled(control)) return aimAt(control);
  if (control.id === "no-aim") return aimAt(null);
  aimAt(null);
  return control.id === "place" ? aimed : control;
}

export function aimAt(cell) {
  one(".ghost")?.remove();
  one(".aimed")?.classList.remove("aimed");
  if (one("#aim")) one("#aim").hidden = !cell;
  if (!cell) return null;

  const label = cell.getAttribute("aria-label");
  const name = label.split(",")[0];
  cell.classList.add("aimed");
  Object.assign(one("#place"), { textContent: words.place.replace("{square}", name), disabled: !isEnabled(cell) });
  if (isEnabled(cell)) cell.appendChild(icon(one(".board").dataset.toMove)).classList.add("ghost");
  one("#leads-to")?.replaceChildren(cell.matches("[class*=to-]") ? `${name} ${label.split(", ").at(-1)}` : "");
  announce(words.aiming.replace("{square}", label));
  return null;
}
