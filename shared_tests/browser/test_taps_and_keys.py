"""A press that was not meant does nothing, and one that was meant is never lost.

These tests keep real time: they need a machine that delivers a tap within a third of a second.
"""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from shared_tests.browser.steps import (
    MOVING,
    PHONE,
    board,
    centre,
    lose,
    pause,
    play,
    press,
    settled,
    start,
)

pytestmark = pytest.mark.slow

with_and_without_script = pytest.mark.parametrize("script", [True, False], ids=["js", "no-js"])


@pytest.fixture
def open_page(open_page):
    """The page's clock stands still, so that only the test says how far apart two presses are."""

    def open_with_a_stopped_clock(*arguments, **options):
        page = open_page(*arguments, **MOVING | options)  # a press may come as a mark is drawn
        page.context.add_init_script("performance.now = () => 0")
        page.reload()
        return page

    return open_with_a_stopped_clock


def tap_repeatedly(page, selector, times, gap_ms):
    """On one spot. Each tap meets the screen that the one before it brought."""
    spot = centre(page.locator(selector))
    pause(page)
    for _ in range(times):
        page.touchscreen.tap(*spot)
        settled(page)
        pause(page, gap_ms)


def double_tap(page, selector):
    if page.locator("html.scripted").count():
        return tap_repeatedly(page, selector, 2, gap_ms=250)
    # With no script, an animation keeps taps off each new page. Hold that at its start.
    while page.evaluate("getComputedStyle(document.querySelector('main')).pointerEvents") == "none":
        page.wait_for_timeout(20)
    spot, devtools = centre(page.locator(selector)), page.context.new_cdp_session(page)
    devtools.send("Animation.enable")
    devtools.send("Animation.setPlaybackRate", {"playbackRate": 0})
    with page.expect_navigation():
        page.touchscreen.tap(*spot)
    page.touchscreen.tap(*spot)
    devtools.send("Animation.setPlaybackRate", {"playbackRate": 1})
    return settled(page)


@contextmanager
def unanswered(page):
    """No request of the page's leaves until the `with` ends."""
    page.evaluate(
        """() => {
            const [send, held] = [fetch, new Promise((resolve) => (window.release = resolve))];
            window.fetch = (...args) => held.then(() => send(...args));
        }"""
    )
    yield
    page.evaluate("release()")


@with_and_without_script
def test_a_double_tap_acts_once_on_every_control(open_page, web, script):
    page = open_page(web.url, java_script_enabled=script, **PHONE)
    double_tap(page, "#level-unbeatable")
    assert board(page) == "." * 9
    play(page, 0, 1)
    double_tap(page, "#undo")
    assert board(page) == "X...O...."
    lose(page)
    double_tap(page, "#retry")
    assert board(page).count(".") == 8
    expect(page.locator("#score-lost")).to_have_text("1")
    lose(page)
    double_tap(page, "#rematch")
    assert (board(page), page.locator("#advice").count()) == ("." * 9, 0)
    double_tap(page, "#clear-score")
    expect(page.locator("#score-lost")).to_have_text("0")
    press(page, "Bring the score back")
    expect(page.locator("#score-lost")).to_have_text("2")


@with_and_without_script
def test_a_stale_start_page_loses_no_game(open_page, web, script):
    stale = open_page(web.url, java_script_enabled=script)
    page = stale.context.new_page()
    start(page)
    play(page, 0)
    press(stale, "Medium")
    press(stale, "Bring it back")
    assert board(stale) == "X...O...."


def test_on_small_squares_a_finger_aims_first(open_page, web):
    page = open_page(web.url, **PHONE)
    start(page, variant="gomoku", mode="two_player")
    for cell in (0, 112):
        page.tap(f"#cell-{cell}")
    expect(page.locator(".aimed")).to_have_id("cell-112")
    assert set(board(page)) == {"."}
    page.get_by_role("button", name="Aim right").tap()
    page.get_by_role("button", name="Place i8").tap()
    settled(page)
    tap_repeatedly(page, "#cell-20", 2, gap_ms=120)  # too quick to be meant, so it only aims
    tap_repeatedly(page, "#cell-97", 2, gap_ms=450)
    assert {cell: mark for cell, mark in enumerate(board(page)) if mark != "."} == {
        113: "X",
        97: "O",
    }
    page.tap("#cell-112")
    page.get_by_role("button", name="Aim right").tap()
    expect(page.locator("#place")).to_be_disabled()
    assert page.evaluate("scrollY") == 0

    start(page, variant="5x5", mode="two_player")
    page.tap("#cell-12")
    expect(page.locator("h1")).to_have_text("O's turn")


@pytest.mark.parametrize("address", ["/game", "/analysis?moves="])
@pytest.mark.parametrize("by", ["keys", "clicks"])
def test_quick_moves_are_kept_in_order(open_page, web, address, by):
    page = open_page(web.url)
    start(page, mode="two_player")
    page.goto(address)
    spots = [centre(page.locator(f"#cell-{cell}")) for cell in range(9)]
    with unanswered(page):
        for cell in (0, 3, 1, 4, 2):
            if by == "keys":
                page.keyboard.press(str(cell + 1))
            else:
                page.mouse.click(*spots[cell])
            pause(page, 150)
    expect(page.locator("h1")).to_contain_text("X wins")
    assert board(page) == "XXXOO...."


def test_a_tap_made_before_the_ais_reply_was_seen_plays_nothing(open_page, web):
    page = open_page(web.url)
    start(page)
    with unanswered(page):
        for cell in (0, 8):
            page.click(f"#cell-{cell}")
        expect(page.locator("h1")).to_have_text("The AI is thinking…")
    settled(page)
    assert board(page) == "X...O...."


def test_taps_half_a_second_apart_all_count(open_page, web):
    page = open_page(web.url, **PHONE)
    start(page, mode="two_player")
    play(page, 0, 1, 2, 3)
    tap_repeatedly(page, "#undo", 3, gap_ms=450)
    expect(page.locator(".cell .icon")).to_have_count(1)


def test_a_square_that_comes_under_the_finger_is_played_by_the_next_deliberate_tap(open_page, web):
    page = open_page(web.url, **PHONE)
    press(page, "New", "link")
    tap_repeatedly(page, "#two-players", 4, gap_ms=500)
    expect(page.locator(".cell .icon")).to_have_count(1)


def test_a_triple_tap_acts_once_too(open_page, web):
    page = open_page(web.url, **PHONE)
    lose(page)
    tap_repeatedly(page, "#review", 4, gap_ms=250)
    expect(page.locator("h1")).to_contain_text("Move 2 of")


def test_a_press_waits_for_a_hint_an_undo_or_the_first_move(open_page, web):
    page = open_page(web.url)
    start(page, mode="two_player")
    with unanswered(page):
        for control in ("cell-0", "undo", "cell-8", "hint", "cell-2"):
            page.click(f"#{control}")
            pause(page, 350)
    settled(page)
    assert board(page) == "..O.....X"


def test_quick_presses_of_next_all_count(open_page, web):
    page = open_page(web.url)
    page.goto("/review?moves=0,4,8,1,7,6,2,5,3&step=1")
    with unanswered(page):
        page.mouse.click(*centre(page.locator("#next")), click_count=4)
    expect(page.locator("h1")).to_have_text("Move 5 of 9")


def test_a_double_enter_on_the_last_move_does_not_skip_the_result(open_page, web):
    page = open_page(web.url, reduced_motion="reduce")
    start(page, mode="two_player")
    play(page, 0, 3, 1, 4)
    page.locator("#cell-2").press("Enter")
    page.wait_for_function("() => document.activeElement.id === 'rematch'")
    page.keyboard.press("Enter")
    settled(page)
    expect(page.locator("h1")).to_have_text("X wins!")
