"""What a first visit costs on a slow phone connection, with no proxy to compress anything."""

import shutil
import time

from playwright.sync_api import sync_playwright

from shared_tests.services import api_service, web_service

SLOW_3G = {"offline": False, "latency": 400, "downloadThroughput": 50_000, "uploadThroughput": -1}


def main() -> None:
    with api_service() as api, web_service(api.url) as web, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium-headless-shell")
        )
        context = browser.new_context(viewport={"width": 375, "height": 553}, has_touch=True)
        page, requests = context.new_page(), []
        context.on("requestfinished", lambda request: requests.append(request))  # noqa: PLW0108
        context.new_cdp_session(page).send("Network.emulateNetworkConditions", SLOW_3G)
        began = time.monotonic()

        def report(what: str, by_the_worker: bool = False) -> None:
            seconds = time.monotonic() - began
            sizes = [r.sizes() for r in list(requests) if bool(r.service_worker) == by_the_worker]
            received = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
            print(f"{what}: {received / 1000:.0f} kB in {len(sizes)} requests, {seconds:.1f} s")

        page.goto(web.url)
        report("The page has loaded")
        page.tap("#cell-4")
        page.locator(".cell.last:not(#cell-4)").wait_for()
        report("The AI has replied")
        page.evaluate("navigator.serviceWorker.ready")
        report("Offline play, fetched in the background", by_the_worker=True)
