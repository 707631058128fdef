// The network always comes first, so nothing is stale online. The cache is only for when it fails.
// A new release changes the name below; the browser then installs this worker afresh.
const CACHE = "tictactoe-{{ release() }}";
const OFFLINE_PAGE = {{ url_for("offline.game") | tojson }};
const FILES = {{ files | tojson }};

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

async function fromNetworkOr(request, fallback) {
  const kept = () => caches.match(fallback, { cacheName: CACHE, ignoreVary: true });
  return fetch(request).catch(async () => (await kept()) ?? Response.error());
}

addEventListener("install", (event) => event.waitUntil(keepFiles()));
addEventListener("activate", (event) => event.waitUntil(dropOlderReleases()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const path = new URL(request.url).pathname;
  if (request.method !== "GET") return;
  if (FILES.includes(path)) event.respondWith(fromNetworkOr(request, path));
  else if (request.mode === "navigate") event.respondWith(fromNetworkOr(request, OFFLINE_PAGE));
});
