"""A press that was not meant does nothing, and one that was meant is never lost.

These tests keep real time: they need a machine that delivers a tap within a third of a second.
"""

from functools import partial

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

with_and_without_script = pytest.mark.parametrize("script", [True, False], ids=["js", "no-js"])


@pytest.fixture
def open_page(open_page):
    return partial(open_page, **MOVING)  # a press may come while a mark is being drawn


def double_tap(page, selector, gap_ms=250):
    page.wait_for_timeout(650)
    spot = centre(page.locator(selector))
    page.touchscreen.tap(*spot)
    page.wait_for_timeout(gap_ms)
    page.touchscreen.tap(*spot)
    page.wait_for_timeout(700)  # for what must not happen
    settled(page)


def slow_down(page, seconds=0.3):
    page.evaluate(
        """(ms) => { const send = fetch; window.fetch = (...args) =>
            new Promise((resolve) => setTimeout(resolve, ms)).then(() => send(...args)); }""",
        seconds * 1000,
    )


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
    double_tap(page, "#cell-97")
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
    slow_down(page)
    spots = [centre(page.locator(f"#cell-{cell}")) for cell in range(9)]
    for cell in (0, 3, 1, 4, 2):
        if by == "keys":
            page.keyboard.press(str(cell + 1))
        else:
            page.mouse.click(*spots[cell])
        page.wait_for_timeout(150)
    expect(page.locator("h1")).to_contain_text("X wins")
    assert board(page) == "XXXOO...."


def test_a_tap_made_before_the_ais_reply_was_seen_plays_nothing(open_page, web):
    page = open_page(web.url)
    start(page)
    slow_down(page, 0.8)
    for cell in (0, 8):
        page.click(f"#cell-{cell}")
    expect(page.locator("h1")).to_have_text("The AI is thinking…")
    settled(page)
    assert board(page) == "X...O...."


def test_taps_half_a_second_apart_all_count(open_page, web):
    page = open_page(web.url, **PHONE)
    start(page, mode="two_player")
    play(page, 0, 1, 2, 3)
    spot = centre(page.locator("#undo"))
    pause(page)
    for _ in range(3):
        page.touchscreen.tap(*spot)
        page.wait_for_timeout(450)
    expect(page.locator(".cell .icon")).to_have_count(1)


def test_a_square_that_comes_under_the_finger_is_played_by_the_next_deliberate_tap(open_page, web):
    page = open_page(web.url, **PHONE)
    press(page, "New", "link")
    spot = centre(page.locator("#two-players"))
    pause(page)
    for _ in range(4):
        page.touchscreen.tap(*spot)
        page.wait_for_timeout(500)
    expect(page.locator(".cell .icon")).to_have_count(1)


def test_a_triple_tap_acts_once_too(open_page, web):
    page = open_page(web.url, **PHONE)
    lose(page)
    spot = centre(page.locator("#review"))
    for _ in range(4):
        page.touchscreen.tap(*spot)
        page.wait_for_timeout(250)
    expect(page.locator("h1")).to_contain_text("Move 2 of")


def test_a_press_waits_for_a_hint_an_undo_or_the_first_move(open_page, web):
    page = open_page(web.url)
    start(page, mode="two_player")
    slow_down(page, 0.5)
    for control in ("cell-0", "undo", "cell-8", "hint", "cell-2"):
        page.click(f"#{control}")
        page.wait_for_timeout(350)
    settled(page)
    assert board(page) == "..O.....X"


def test_quick_presses_of_next_all_count(open_page, web):
    page = open_page(web.url)
    page.goto("/review?moves=0,4,8,1,7,6,2,5,3&step=1")
    slow_down(page, 0.1)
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
