// The buttons that copy or share a link.
import { announce, one, onEveryPage, words } from "./dom.js";

async function copy(button) {
  const box = document.getElementById(button.dataset.copy);
  box.select();
  // The clipboard's own interface exists only under HTTPS, and a home network has none.
  const viaClipboard = await navigator.clipboard?.writeText(box.value).then(() => true, () => false);
  const isCopied = viaClipboard || document.execCommand("copy");
  if (isCopied) button.textContent = words.copied;
  announce(isCopied ? words.copied : words.selected);
}

export function share(control) {
  if (control.dataset.copy) copy(control);
  if (control.dataset.share) navigator.share({ url: document.getElementById(control.dataset.share).value }).catch(() => {});
}

onEveryPage(() => one("#share")?.toggleAttribute("hidden", !navigator.share));
