// The network always comes first, so nothing is stale online. The cache is only for when it fails.
// A new release changes the name below; the browser then installs this worker afresh.
const CACHE = "tictactoe-{{ release() }}";
const HEALTH = {{ url_for("basics.health") | tojson }};
const OFFLINE_PAGE = {{ url_for("offline.game") | tojson }};
const OFFLINE_ROOM = {{ url_for("offline.room") | tojson }};
const MANIFEST = {{ url_for("offline.manifest") | tojson }};
const FILES = {{ files | tojson }};
const LANGUAGES = {{ languages | list | tojson }};
const SETTINGS = "tictactoe"; // a cache that outlasts releases
const PATIENCE_MS = 1800;
const HEALTH_MS = 6000; // a site that is only slow must not be taken for one that is gone
const DOWN_MS = 5000; // long enough for the offline page to load its files
let downUntil = 0;

async function keepFiles() {
  const cache = await caches.open(CACHE);
  const worded = [OFFLINE_PAGE, OFFLINE_ROOM, MANIFEST].flatMap((path) => LANGUAGES.map((code) => `${path}?in=${code}`));
  await cache.addAll([...worded, ...FILES].map((url) => new Request(url, { cache: "no-cache" })));
  await skipWaiting();
}

async function dropOlderReleases() {
  const ours = (await caches.keys()).filter((name) => name.startsWith("tictactoe-"));
  await Promise.all(ours.filter((name) => name !== CACHE).map((name) => caches.delete(name)));
  await clients.claim();
}

// Every page says which language it is in, so the reader's latest choice is known offline.
async function keepLanguage(tag) {
  await (await caches.open(SETTINGS)).put("language", new Response(tag.replaceAll("-", "_")));
}

async function offlinePageFor({ pathname, searchParams }) {
  const latest = await (await caches.match("language", { cacheName: SETTINGS }))?.text();
  const language = [searchParams.get("lang"), latest, LANGUAGES[0]].find((code) => LANGUAGES.includes(code));
  return `${pathname.includes("/room/") ? OFFLINE_ROOM : OFFLINE_PAGE}?in=${language}`;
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
    await Promise.race([answer, fromUs(HEALTH, { signal: AbortSignal.timeout(HEALTH_MS) })]);
  }
}

async function fromNetworkOr(request, fallback) {
  const kept = async () => caches.match(await fallback, { cacheName: CACHE, ignoreVary: true });
  if (request.mode !== "navigate" && Date.now() < downUntil) return (await kept()) ?? fetch(request);
  const giveUp = new AbortController();
  try {
    const response = await unlessHung(fromUs(request, { signal: giveUp.signal }));
    downUntil = 0;
    return response;
  } catch {
    giveUp.abort(); // or the next request would wait behind this one
    downUntil = Date.now() + DOWN_MS;
    return (await kept()) ?? Response.error();
  }
}

addEventListener("install", (event) => event.waitUntil(keepFiles()));
addEventListener("activate", (event) => event.waitUntil(dropOlderReleases()));
addEventListener("message", (event) => event.waitUntil(keepLanguage(event.data)));
addEventListener("fetch", (event) => {
  const { request } = event;
  const url = new URL(request.url);
  if (request.method !== "GET") return;
  if ([MANIFEST, ...FILES].includes(url.pathname)) event.respondWith(fromNetworkOr(request, url.href));
  else if (request.mode === "navigate") event.respondWith(fromNetworkOr(request, offlinePageFor(url)));
});
