import os
import shutil

import pytest
from playwright.sync_api import Error, expect, sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # imitating one costs more than drawing
USUAL = {"service_workers": "block", "reduced_motion": "reduce"}
WORKER_BLOCKED = (
    "Service Worker registration blocked"  # by us, in all but the tests of offline play
)

HUNG_MS = 120_000  # only a guard against a hang, so long enough for a very busy machine
expect.set_options(timeout=HUNG_MS)


@pytest.fixture(scope="session")
def chromium():
    # The shell is Chromium without its windows and menus, and takes a third less CPU.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=path, args=QUIET + NO_GPU)
        except Error:
            pytest.skip(
                "No browser. Install Chromium (apt install chromium-headless-shell), run "
                "`.venv/bin/playwright install chromium`, or set CHROMIUM to its path."
            )
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium):
    """Opens pages. The test fails if one logs an unexpected error or calls another host."""
    contexts, problems = [], []

    def open_page(url, expected_errors=(), **options):
        context = chromium.new_context(base_url=url, **USUAL | options)
        context.set_default_timeout(HUNG_MS)
        contexts.append(context)

        def on_console(message):
            expected = any(text in message.text for text in (*expected_errors, WORKER_BLOCKED))
            if message.type in ("error", "warning") and not expected:
                problems.append(message.text)

        def on_request(request):
            if not request.url.startswith((url, "data:")):
                problems.append(request.url)

        context.on("console", on_console)
        context.on("request", on_request)
        context.on("weberror", lambda error: problems.append(error.error))
        page = context.new_page()
        page.goto("/")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not problems
