"""Each state of each page, light and dark, narrow and wide. SCREENSHOTS=folder saves them."""

import os
from pathlib import Path
from urllib.parse import urljoin

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from shared_tests.browser.steps import lose, play, press, start

SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, input:not([type=hidden])")]
    .map((element) => [element.outerHTML.slice(0, 80), element.getBoundingClientRect()])
    .filter(([, box]) => box.width && Math.min(box.width, box.height) < 43.99)
    .map(([name]) => name)"""
SIDEWAYS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"


def visit_every_state(page, relay):
    """Yields a name for each state, and a text that shows it was reached."""
    yield "start", "Start a new game"
    start(page)
    yield "empty", "Your turn"
    play(page, 0)
    press(page, "Hint")
    yield "hint", "it will be a draw."
    page.goto("/")
    yield "resume", "You have a game in progress"
    page.goto("/game")
    relay.fault = "down"
    play(page, 8)
    yield "outage", "cannot be reached"
    page.goto("/analysis")
    yield "analysis-outage", "Please try again"
    relay.fault = None
    lose(page)
    yield "loss", "Where it went wrong"
    press(page, "Review", "link")
    yield "review-mistake", "Move 2 of"
    press(page, "Next", "link")
    yield "review", "No move was better."
    start(page, mode="two_player")
    play(page, 0, 4, 8, 1, 7, 6, 2, 5, 3)
    yield "draw", "It's a draw"
    page.goto("/analysis?moves=0,3,1,4")
    press(page, "Play the AI from here")
    play(page, 2)
    yield "win", "You win!"
    page.goto("/analysis?moves=0,1")
    yield "analysis", "wins in 5 moves"
    page.goto("/analysis?moves=0,3,1,4,2")
    yield "analysis-over", "X wins"
    page.goto("/analysis?variant=5x5&moves=12,0,11")
    yield "analysis-5x5", "O to move"
    page.goto("/analysis?moves=4,4")
    yield "bad-address", "different squares"
    page.goto("/nowhere")
    yield "not-found", "There is no such page"
    start(page, mode="two_player", variant="gomoku")
    play(page, 112, 113, 96, 97, 128, 81, 144)
    yield "gomoku", "O's turn"
    play(page, 80, 160)
    press(page, "Review", "link")
    yield "gomoku-review", "Where it went wrong"
    page.goto("/analysis?variant=gomoku&moves=112,113,96,97,128")
    yield "gomoku-analysis", "O to move"
    page.context.add_cookies(
        [{"name": "tictactoe", "value": "junk", "url": urljoin(page.url, "/")}]
    )
    page.goto("/game")
    yield "damaged-cookie", "could not be read"


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize(("width", "height"), [(320, 640), (1200, 800)])
def test_every_state_is_accessible_and_fits(open_page, relayed_web, relay, scheme, width, height):
    page = open_page(
        relayed_web.url,
        expected_errors=("status of 400", "status of 404", "status of 503"),
        color_scheme=scheme,
        viewport={"width": width, "height": height},
        has_touch=width < 500,
        is_mobile=width < 500,
        device_scale_factor=2 if os.environ.get("SCREENSHOTS") else 1,
        reduced_motion="reduce",
    )
    for name, text in visit_every_state(page, relay):
        expect(page.locator("main")).to_contain_text(text)
        if folder := os.environ.get("SCREENSHOTS"):
            page.mouse.move(0, 0)
            page.screenshot(path=Path(folder, f"{width}-{scheme}-{name}.png"), full_page=True)
        findings = Axe().run(page)
        assert not findings.violations_count, f"{name}: {findings.generate_report()}"
        assert not page.evaluate(SIDEWAYS), name
        assert not page.evaluate(SMALL_TARGETS), name
