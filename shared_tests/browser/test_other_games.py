"""What Ultimate and Vanishing show, and how fingers and keys play them."""

import pytest
from playwright.sync_api import expect

from shared_tests.browser.steps import PHONE, board, pause, play, press, settled, start

pytestmark = pytest.mark.slow

SMALLEST = PHONE | {"viewport": {"width": 320, "height": 568}}
PREVIEWED = """() => [...document.querySelectorAll(".part .next")]
    .flatMap((ring, number) => getComputedStyle(ring).stroke === "none" ? [] : [number])"""


def tap(page, cell):
    pause(page)
    page.tap(f"#cell-{cell}", force=True)
    settled(page)


def test_a_finger_sees_where_a_move_leads_before_it_is_made(open_page, web):
    page = open_page(web.url, **SMALLEST)
    start(page, variant="ultimate", mode="two_player")
    tap(page, 32)
    assert (page.evaluate(PREVIEWED), board(page).count(".")) == ([2], 81)
    expect(page.locator("#leads-to")).to_have_text("f4 sends O to the board at the top right")
    press(page, "Stop aiming")
    expect(page.locator(".aimed")).to_have_count(0)
    tap(page, 50)
    press(page, "Place f6")
    expect(page.locator(".in-play")).to_have_class("part part-8 in-play")
    tap(page, 0)
    expect(page.locator("#notice")).to_contain_text("cannot play in that small board")
    assert board(page).count(".") == 80


def test_keys_follow_the_play_and_labels_say_what_the_colours_do(open_page, web):
    page = open_page(web.url)
    start(page, variant="ultimate", mode="two_player")
    play(page, 40, 30, 10, 31, 13, 32)
    expect(page.locator(".won-o")).to_have_class("part part-4 won-o")
    expect(page.locator("#announcer")).to_contain_text("next move is in the board at the top right")
    expect(page.locator("#announcer")).to_contain_text("O won a small board.")
    expect(page.locator("#cell-6")).to_be_focused()
    expect(page.locator("#cell-6")).to_have_accessible_name(
        "g1, empty, sends O to the board at the top left"
    )
    expect(page.locator("#cell-39")).to_have_accessible_name(
        "d5, empty, not in play, in a board that O won"
    )
    page.mouse.move(0, 0)
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_have_accessible_name("h2, empty, lets O pick a board")
    assert page.evaluate(PREVIEWED) == [0, 1, 2, 3, 5, 6, 7, 8]


def test_the_mark_that_goes_next_fades_and_then_is_gone(open_page, web):
    page = open_page(web.url, **PHONE)
    start(page, variant="vanishing", mode="two_player")
    play(page, 0, 4, 1, 2, 6, 3)
    expect(page.locator(".fading")).to_have_accessible_name("Top left, X, fading: it vanishes next")
    expect(page.locator(".fading .icon")).to_have_css("opacity", "0.4")
    tap(page, 0)
    expect(page.locator("#notice")).to_contain_text("vanishes only after you move")
    play(page, 5)
    assert board(page) == ".XOOOXX.."
    press(page, "Undo")
    assert board(page) == "XXOOO.X.."


def test_the_paste_box_follows_the_tile(open_page, web):
    page = open_page(web.url)
    page.goto(f"{web.url}/analysis")
    page.click("#board-gomoku")
    expect(page.locator("#usual")).to_have_value("gomoku")
    page.click("#paste summary")
    page.fill("#text", "1. i8 h7")
    page.click("#open")
    expect(page).to_have_url(f"{web.url}/review?variant=gomoku&first=X&moves=113,97")


def test_the_apis_own_page_can_show_every_position(open_page, real_api):
    page = open_page(real_api.url)
    page.click('[data-path="/positions"]')
    page.get_by_role("button", name="Execute").click()
    reply = page.locator(".live-responses-table")
    expect(reply).to_contain_text("20 of the 5478 positions", timeout=30_000)
    assert len(reply.inner_text()) < 100_000
