// The network always comes first, so nothing is stale online. The cache is only for when it fails.
// A new release changes the name below; the browser then installs this worker afresh.
const CACHE = "tictactoe-{{ release() }}";
const HEALTH = {{ url_for("basics.health") | tojson }};
const OFFLINE_PAGE = {{ url_for("offline.game") | tojson }};
const OFFLINE_ROOM = {{ url_for("offline.room") | tojson }};
const FILES = {{ files | tojson }};
const PATIENCE_MS = 1800;
const DOWN_MS = 5000; // long enough for the offline page to load its files
let downUntil = 0;

async function keepFiles() {
  const cache = await caches.open(CACHE);
  await cache.addAll([OFFLINE_PAGE, ...FILES].map((url) => new Request(url, { cache: "no-cache" })));
  await skipWaiting();
}

async function dropOlderReleases() {
  const ours = (await caches.keys()).filter((name) => name.startsWith("tictactoe-"));
  await Promise.all(ours.filter((name) => name !== CACHE).map((name) => caches.delete(name)));
  await clients.claim();
}

// Our own error pages carry a request id. Any other is a proxy's, so we are out of reach.
async function fromUs(request, options) {
  const response = await fetch(request, options);
  if (response.status >= 500 && !response.headers.has("X-Request-ID")) throw new Error("a proxy answered");
  return response;
}

// Some pages take seconds to make, so silence counts only if a quick question gets none too.
async function unlessHung(answer) {
  const pause = () => new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  for (;;) {
    const response = await Promise.race([answer, pause()]);
    if (response) return response;
    await Promise.race([answer, fromUs(HEALTH, { signal: AbortSignal.timeout(PATIENCE_MS) })]);
  }
}

async function fromNetworkOr(request, fallback) {
  const kept = () => caches.match(fallback, { cacheName: CACHE, ignoreVary: true });
  if (request.mode !== "navigate" && Date.now() < downUntil) return (await kept()) ?? fetch(request);
  try {
    const response = await unlessHung(fromUs(request));
    downUntil = 0;
    return response;
  } catch {
    downUntil = Date.now() + DOWN_MS;
    return (await kept()) ?? Response.error();
  }
}

addEventListener("install", (event) => event.waitUntil(keepFiles()));
addEventListener("activate", (event) => event.waitUntil(dropOlderReleases()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.method !== "GET") return;
  if (FILES.includes(path)) event.respondWith(fromNetworkOr(request, path));
  else if (request.mode === "navigate") event.respondWith(fromNetworkOr(request, path.includes("/room/") ? OFFLINE_ROOM : OFFLINE_PAGE));
});
