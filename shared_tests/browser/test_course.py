"""The course in a real browser."""

import re

from playwright.sync_api import expect

from shared_tests.browser.steps import board, pause, play, press, settled
from shared_tests.pupils import finishing, safe_moves


def press_key(page, key):
    pause(page)
    page.keyboard.press(key)
    settled(page)


def test_the_test_is_passed_by_keyboard_and_its_certificate_prints_on_one_page(open_page, web):
    page = open_page(web.url)
    page.goto("/learn/test")
    while not page.locator("#certificate").count():
        text = board(page)
        moves = safe_moves(text, "X" if text.count(".") % 2 else "O")
        press_key(page, str(1 + (4 if 4 in moves else moves[0])))
        if not page.locator("#certificate").count():
            expect(page.locator("#announcer")).to_contain_text("last move")
    for paper in ("A4", "Letter"):
        printed = page.pdf(format=paper, margin=dict.fromkeys(("top", "bottom"), "2cm"))
        assert len(re.findall(rb"/Type /Page\b", printed)) == 1
    page.emulate_media(media="print")
    expect(page.locator("#pocket-card li").first).to_be_visible()
    expect(page.get_by_role("button")).to_have_count(0)


def test_a_lesson_is_taken_by_keyboard(open_page, web):
    page = open_page(web.url)
    page.goto("/learn/win")
    for _ in range(3):
        text = board(page)
        press_key(page, str(1 + finishing(text, "X" if text.count(".") % 2 else "O")[0]))
        press_key(page, "Enter")
    expect(page.locator("#settings")).to_contain_text("Block")


def test_the_mark_chosen_on_the_analysis_board_is_the_one_played(open_page, web):
    for has_script in (True, False):
        page = open_page(web.url, java_script_enabled=has_script)
        page.goto("/analysis")
        page.select_option("#side", "O")
        play(page, 0, 4)
        press(page, "Play on")
        expect(page.locator(".side-o")).to_contain_text("You")
