"""Installing, and playing with no connection. Here the server is really stopped."""

import gzip
import shutil
import sys
import threading
from fractions import Fraction

import pytest
import requests
from playwright.sync_api import expect

from shared_tests import oracle
from shared_tests.browser.steps import board, finish, invite, play, press, start
from shared_tests.services import ROOT, Relay, Service, free_port, stand_in, wait_until, web_service

pytestmark = pytest.mark.slow

# Plays every game that a person can against the top level, with the lowest and highest lots.
EVERY_GAME = """async (lot) => {
    Math.random = () => lot;
    const cells = [...document.querySelectorAll(".cell")];
    const markOf = (cell) => cell.ariaLabel.split(", ")[1].replace("empty", ".");
    const read = () => cells.map(markOf).join("");
    const steps = [];
    (function explore() {
        const before = read();
        for (const [index, cell] of cells.entries()) {
            if (cell.ariaDisabled) continue;
            cell.click();
            steps.push([before, index, read(), document.querySelector("h1").textContent]);
            explore();
            document.querySelector("#undo").click();
        }
    })();
    return steps;
}"""
# The browser looks for a new worker when it sees fit. This asks it to, until one has taken over.
IS_RENEWED = """async (oldCache) => {
    const registration = await navigator.serviceWorker.ready;
    if (registration.installing || registration.waiting) return false;
    if (await caches.has(oldCache)) return registration.update().then(() => false, () => false);
    const { controller } = navigator.serviceWorker;
    return controller === registration.active && controller.state === "activated";
}"""
HEADLINES = {None: "Your turn", "tie": "It's a draw", "O": "The AI wins", "X": "You win!"}


def visit(open_page, url):
    page = open_page(url, service_workers="allow", expected_errors=["ERR_"])
    page.wait_for_function("() => navigator.serviceWorker.controller")
    return page


def test_the_browser_finds_it_installable(open_page, web):
    page = visit(open_page, web.url)
    session = page.context.new_cdp_session(page)
    assert session.send("Page.getAppManifest")["errors"] == []
    problems = session.send("Page.getInstallabilityErrors")["installabilityErrors"]
    assert {problem["errorId"] for problem in problems} <= {"in-incognito"}
    manifest = page.request.get("/manifest.webmanifest").json()
    assert "maskable" in [icon.get("purpose") for icon in manifest["icons"]]
    for icon in manifest["icons"]:
        width = int.from_bytes(page.request.get(icon["src"]).body()[16:20])
        assert icon["sizes"] == f"{width}x{width}"


def test_the_offline_page_is_in_the_language_that_was_read_last(open_page, api):
    with web_service(api.url, WEB_CONCURRENCY=1) as web:
        page = visit(open_page, web.url)
        for name, code, turn in [("Español", "es", "Tu turno"), ("English", "en", "Your turn")]:
            press(page, name, "link")
            page.goto("/new")
            web.stop()
            page.goto("/")
            expect(page.locator("#to-online")).to_be_visible()
            expect(page.locator("html")).to_have_attribute("lang", code)
            page.locator(".cell:not([aria-disabled])").first.click()
            expect(page.locator("h1")).to_have_text(turn)
            web.start()
            page.goto("/")


def test_after_one_visit_it_plays_offline_as_the_oracle_would(open_page, api):
    with web_service(api.url, WEB_CONCURRENCY=1) as web:
        page = visit(open_page, web.url)
        start(page)
        play(page, 8)
        web.stop()
        page.click("#hint")
        expect(page.get_by_role("link", name="Play offline")).to_be_visible()
        page.goto("/")
        expect(page.locator("main")).to_contain_text("You are offline")
        expect(page.locator("#undo")).to_be_disabled()
        page.select_option("#level", "unbeatable")
        for _opener in ("you", "the AI"):
            steps = page.evaluate(EVERY_GAME, 0) + page.evaluate(EVERY_GAME, 0.999)
            assert len(steps) > 100
            for before, cell, after, headline in steps:
                mine = oracle.with_mark(before, cell, "X")
                replies = () if oracle.winner(mine) else oracle.best_moves(mine, "O")
                assert after in ([oracle.with_mark(mine, c, "O") for c in replies] or [mine])
                assert headline == HEADLINES[oracle.winner(after)] != "You win!"
            while page.locator("#rematch").is_disabled():
                play(page, board(page).index("."))
            press(page, "Play again")

        page.select_option("#level", "easy")
        headlines = set()
        for before, _, after, headline in page.evaluate(EVERY_GAME, 0):
            assert (headline, after != before) == (HEADLINES[oracle.winner(after)], True)
            headlines.add(headline)
        assert "You win!" in headlines

        play(page, board(page).index("."))
        before = board(page)
        page.reload()
        expect(page.locator("#undo")).to_be_enabled()
        assert board(page) == before

        press(page, "Restart")
        page.select_option("#level", "unbeatable")
        page.select_option("#side", "O")
        assert (board(page).count("X"), board(page).count("O")) == (1, 0)
        play(page, 1)
        while page.locator("#rematch").is_disabled():
            play(page, board(page).index("."))
        assert oracle.winner(board(page)) == "X"
        assert len(page.locator(".strike polyline").get_attribute("points").split()) == 3
        expect(page.locator("header a")).to_have_count(1)

        web.start()
        press(page, "Go online", "link")
        assert board(page) == "....O...X"
        finish(page)
        assert page.locator(".score dd").all_inner_texts().count("0") == 2


class Proxy:
    """Passes pages on, until it is told to answer 502 or to hang."""

    def __init__(self, url):
        self.url, self.fault, self.thaw = url, None, threading.Event()

    def __call__(self, handler, _body):
        if self.fault == "hangs":
            self.thaw.wait(60)
        if self.fault:
            return 502, b"<h1>Bad Gateway</h1>"
        response = requests.get(self.url + handler.path)
        lines = [b"HTTP/1.0 200 OK", b"Content-Type: " + response.headers["Content-Type"].encode()]
        handler.wfile.write(b"\r\n".join([*lines, b"", response.content]))
        return None


@pytest.mark.parametrize("fault", ["502", "hangs"])
def test_behind_a_proxy_that_fails_the_offline_board_opens(open_page, web, fault):
    with stand_in(proxy := Proxy(web.url)) as url:
        page = visit(open_page, url)
        proxy.fault = fault
        page.goto("/")
        expect(page.locator("#undo")).to_be_disabled()
        play(page, 0)
        assert board(page).count("O") == 1
        proxy.thaw.set()


def test_offline_play_is_set_up_later_if_the_api_was_down_at_first(open_page, api):
    relay = Relay(api.url)
    relay.fault = "down"
    with stand_in(relay) as url, web_service(url, WEB_CONCURRENCY=1) as web:
        page = open_page(web.url, service_workers="allow")
        wait_until(lambda: "/positions" in [route for route, _, _ in relay.calls])
        wait_until(
            lambda: not page.evaluate("navigator.serviceWorker.getRegistration().then(Boolean)")
        )
        relay.fault = None
        play(page, 0)
        page.wait_for_function("() => navigator.serviceWorker.controller")


def test_the_table_is_small_and_has_each_levels_true_odds(web):
    response = requests.get(f"{web.url}/offline/table.json", stream=True)
    on_the_wire = response.raw.read()
    assert len(on_the_wire) <= 40_000 < len(gzip.decompress(on_the_wire))
    table = requests.get(response.url).json()
    entries = dict(
        zip(table["boards"], (table["entries"][n] for n in table["entry_of"]), strict=True)
    )
    assert len(entries) == 5478
    for text, mark in oracle.unfinished(openers="X"):
        played = {
            level: {
                cell
                for cell, weight in zip(oracle.empty_cells(text), weights, strict=True)
                if weight
            }
            for level, weights in entries[text].items()
        }
        assert played["unbeatable"] <= oracle.best_moves(text, mark)
        assert played["unbeatable"] <= played["hard"] == played["medium"] <= played["easy"]
    hard = entries["X........"]["hard"]
    assert Fraction(hard[3], sum(hard)) == Fraction(4, 5) + Fraction(1, 5) / 8


@pytest.fixture
def own_copy(api, tmp_path):
    """A web client whose files the test may change, and whose offline table it may hold back."""
    shutil.copytree(ROOT / "client_app", tmp_path / "client_app")
    port, relay, held_back = free_port(), Relay(api.url), set()
    with stand_in(
        lambda asked, body: None if asked.path in held_back else relay(asked, body)
    ) as url:
        command = [sys.executable, "client_app/client_app.py", "--port", port, "--api-url", url]
        with Service(command, port, tmp_path, WEB_CONCURRENCY=1) as web:
            yield web, tmp_path / "client_app", held_back


def test_a_new_release_replaces_the_open_page_and_the_kept_files(open_page, own_copy):
    web, files, held_back = own_copy
    page = visit(open_page, web.url)
    start(page)
    (old_cache,) = set(page.evaluate("caches.keys()")) - {"tictactoe"}
    web.stop()
    with (files / "static/style.css").open("a") as styles:
        styles.write("h1 { opacity: 0.75; }")
    # Under Playwright, a worker that is replaced while it serves a file can stick for good. So
    # the new one gets its table, and can take over, only once the page has loaded everything.
    held_back.add("/positions")
    web.start()
    page.click("#cell-0")
    expect(page.locator("h1")).to_have_css("opacity", "0.75")
    assert board(page) == "X...O...."
    page.wait_for_load_state("networkidle")
    held_back.clear()
    wait_until(lambda: page.evaluate(IS_RENEWED, old_cache))
    web.stop()
    page.reload()
    expect(page.locator("main")).to_contain_text("You are offline")
    expect(page.locator("h1")).to_have_css("opacity", "0.75")


def test_a_room_that_is_reloaded_offline_says_so_and_comes_back(open_page, api):
    with web_service(api.url, WEB_CONCURRENCY=1) as web:
        page = open_page(web.url, service_workers="allow", expected_errors=["ERR_", "WebSocket"])
        page.wait_for_function("() => navigator.serviceWorker.controller")
        invite(page)
        web.stop()
        page.reload()
        expect(page.locator("main")).to_contain_text("Your game is safe")
        web.start()
        expect(page.locator("h1")).to_have_text("Send this link to a friend")
