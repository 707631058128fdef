import re

import pytest
from playwright.sync_api import expect

from shared_tests.browser.steps import (
    MOVING,
    board,
    click,
    hint,
    lose,
    pause,
    play,
    press,
    settled,
    start,
)
from shared_tests.services import ROOT

with_and_without_script = pytest.mark.parametrize("script", [True, False], ids=["js", "no-js"])


@with_and_without_script
def test_the_front_door_plays_a_whole_game_on_a_board_that_never_moves(open_page, web, script):
    viewport = {"width": 320, "height": 900}
    page = open_page(web.url, java_script_enabled=script, viewport=viewport, **MOVING)
    play(page, 4)
    assert (board(page)[4], board(page).count("O")) == ("X", 1)
    press(page, "Unbeatable")
    box = page.locator(".board").bounding_box()
    assert box["width"] == pytest.approx(box["height"], abs=1)
    press(page, "Hint")
    while not page.locator("#rematch").count():
        assert page.locator(".board").bounding_box() == box
        play(page, board(page).index("."))
    assert page.locator(".board").bounding_box() == box
    expect(page.locator("h1")).to_have_text("The AI wins")
    expect(page.locator(".in-line")).to_have_count(3)
    page.reload()
    expect(page.locator("#score-lost")).to_have_text("1")
    press(page, "Play again")
    assert sorted(board(page)) == sorted("O........")


@with_and_without_script
def test_review_and_retry(open_page, web, script):
    page = open_page(web.url, java_script_enabled=script)
    lose(page)
    press(page, "See why", "link")
    expect(page.locator("#lesson")).to_contain_text("A sure way to draw was the centre")
    press(page, "Next", "link")
    expect(page.locator("h1")).to_contain_text("Move 3")
    press(page, "Previous", "link")
    press(page, "Retry")
    assert (page.url, board(page).count(".")) == (f"{web.url}/game", 8)
    while not page.locator("#rematch").count():
        hint(page)
        click(page, page.locator(".suggested"))
    expect(page.locator("h1")).to_have_text("It's a draw")
    expect(page.locator("#score-drawn")).to_have_text("0")


@with_and_without_script
def test_the_analysis_board_is_in_its_address_and_leaves_the_game_alone(open_page, web, script):
    page = open_page(web.url, java_script_enabled=script)
    start(page)
    play(page, 0)
    press(page, "Analyse", "link")
    assert board(page) == "X...O...."
    press(page, "Clear board", "link")
    play(page, 4, 1, 8)
    press(page, "Go back", "link")
    friend = open_page(web.url)
    friend.goto(page.url)
    assert board(friend) == board(page) == ".O..X...."
    page.go_back()
    expect(page.locator("#cell-8")).to_have_attribute("aria-label", re.compile(", X"))
    page.goto("/game")
    assert board(page) == "X...O...."


@with_and_without_script
def test_an_outage_keeps_the_move(open_page, relayed_web, relay, script):
    page = open_page(relayed_web.url, java_script_enabled=script)
    start(page)
    relay.fault = "down"
    play(page, 0)
    expect(page.locator("#outage")).to_contain_text("Your game is saved")
    relay.fault = None
    press(page, "Try again")
    assert board(page) == "X...O...."


@with_and_without_script
def test_a_stale_tab_is_told_so(open_page, web, script):
    page = open_page(web.url, java_script_enabled=script)
    start(page)
    other_tab = page.context.new_page()
    other_tab.goto("/game")
    play(page, 0)
    play(other_tab, 8)
    expect(other_tab.locator("#notice")).to_contain_text("out of date")
    assert board(other_tab) == "X...O...."


@with_and_without_script
def test_a_double_click_plays_one_move_and_back_shows_the_game_as_it_is(open_page, web, script):
    page = open_page(web.url, java_script_enabled=script, **MOVING)
    start(page)
    page.dblclick("#cell-0")
    expect(page.locator("#cell-4 .icon")).to_be_visible()
    press(page, "Analyse", "link")
    page.go_back()
    expect(page.locator("#hint")).to_be_visible()
    assert board(page) == "X...O...."


def test_blocked_cookies_are_named(open_page, web):
    page = open_page(web.url, expected_errors=["status of 400"])
    page.context.clear_cookies()
    play(page, 0)
    expect(page.locator("h1")).to_have_text("Cookies are turned off")


def test_a_game_by_keyboard_alone_keeps_focus_and_is_announced(open_page, web):
    page = open_page(web.url)

    def keys(*names):
        for name in names:
            page.keyboard.press(name)
            settled(page)

    page.evaluate("window.sameDocument = true")
    page.locator("#level-unbeatable").focus()
    keys("Enter")
    keys("ArrowDown", "ArrowRight", "ArrowUp", "ArrowUp", "ArrowLeft", "ArrowLeft", "Enter")
    expect(page.locator("#cell-0")).to_be_focused()
    expect(page.locator("#cell-0")).to_have_accessible_name("Top left, X")
    expect(page.get_by_role("status")).to_have_text("The AI took the centre. Your turn")
    keys("5", "2", "4")
    assert board(page) == "XXOXO.O.."
    expect(page.get_by_role("status")).to_contain_text("The AI took the bottom left. The AI wins")
    expect(page.locator("#rematch")).to_be_focused()
    pause(page)
    keys("Enter")
    assert (board(page).count("."), page.evaluate("window.sameDocument")) == (8, True)


@pytest.mark.parametrize(("motion", "animation"), [("no-preference", "draw"), ("reduce", "none")])
@pytest.mark.slow
def test_marks_are_animated_unless_motion_is_reduced(open_page, web, motion, animation):
    page = open_page(web.url, reduced_motion=motion)
    start(page)
    play(page, 0)
    expect(page.locator("#cell-4 path")).to_have_css("animation-name", animation)


def test_the_top_level_is_called_strongest_where_play_is_not_proven(open_page, web):
    page = open_page(web.url, java_script_enabled=False)
    expect(page.locator("#level-unbeatable")).to_have_text("Unbeatable")
    click(page, page.locator("#board-gomoku"))
    expect(page.locator("#level-unbeatable")).to_have_text("Strongest")


@pytest.mark.slow
def test_sounds_are_off_until_switched_on_and_then_stay_on(open_page, web):
    page = open_page(web.url)
    page.add_init_script(
        """window.heard = [];
        navigator.vibrate = (pattern) => heard.push(`buzz ${pattern}`);
        OscillatorNode.prototype.start = function () { heard.push(this.frequency.value); };
        OscillatorNode.prototype.stop = () => {};"""
    )
    page.reload()
    start(page, mode="two_player")
    play(page, 0)
    assert page.evaluate("heard") == []
    press(page, "Sound")
    page.reload()
    play(page, 3)
    assert page.evaluate("heard") == ["buzz 15", 520]
    play(page, 1, 4, 2)
    assert page.evaluate("heard")[-4:] == [523, 659, 784, 1047]
    lose(page)
    assert page.evaluate("heard")[-4:] == ["buzz 220", 392, 311, 233]


def test_sound_that_is_switched_off_is_off_in_every_tab(open_page, web):
    page = open_page(web.url)
    press(page, "Sound")
    other_tab = page.context.new_page()
    other_tab.goto("/")
    press(other_tab, "Sound")
    expect(page.locator("#sound")).to_have_attribute("aria-pressed", "false")


def test_the_keys_are_explained_only_to_somebody_who_has_some(open_page, web):
    page = open_page(web.url)
    expect(page.locator(".keys")).to_be_hidden()
    page.keyboard.press("Tab")
    expect(page.locator(".keys")).to_be_visible()


@pytest.mark.parametrize(("motion", "animation"), [("no-preference", "burst"), ("reduce", "none")])
@pytest.mark.slow
def test_a_win_is_celebrated_unless_motion_is_reduced(open_page, web, motion, animation):
    page = open_page(web.url, reduced_motion=motion)
    start(page, mode="two_player")
    play(page, 0, 3, 1, 4, 2)
    expect(page.locator(".confetti i").first).to_have_css("animation-name", animation)


def test_a_first_visit_plays_within_100_kb(open_page, web):
    page = open_page(web.url)
    play(page, 0)
    sizes = page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
    assert 10_000 < sum(sizes) < 100_000
    assert page.request.get("/favicon.ico").ok


@pytest.mark.slow
def test_the_api_docs_work_offline(open_page, api):
    page = open_page(api.url)
    page.get_by_text("Make the AI's move.").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("AI (O) moved to position 7.")


def test_the_fetch_example_works_from_another_origin(chromium, api):
    example = re.search(r"```js\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.S)[1]
    script = example.replace("127.0.0.1:5000", f"127.0.0.1:{api.port}")
    with chromium.new_page() as page:
        page.goto(f"http://localhost:{api.port}/health")
        with page.expect_console_message(lambda message: message.type == "log") as logged:
            page.evaluate(f"async () => {{ {script} }}")
    assert logged.value.text == example.rpartition("// ")[2].strip()


def test_finished_games_are_listed_with_their_reviews_and_can_be_removed(open_page, web):
    page = open_page(web.url)
    for _ in range(2):
        lose(page)
    press(page, "Games", "link")
    finished = page.locator("#finished .entry")
    expect(finished).to_have_count(2)
    expect(finished.first).to_contain_text("The AI wins")
    finished.first.get_by_text("Remove", exact=True).click()
    click(page, finished.first.get_by_role("button", name="Yes, remove"))
    page.goto("/game")  # which still shows the game that was removed
    page.goto("/games")
    expect(finished).to_have_count(1)
    click(page, finished.get_by_role("link"))
    expect(page.locator("h1")).to_contain_text("Move 2 of")


def test_removing_an_unfinished_game_asks_first(open_page, web):
    page = open_page(web.url)
    play(page, 0)
    press(page, "Games", "link")
    page.get_by_text("Remove", exact=True).click()
    expect(page.locator("#resume-classic")).to_be_visible()
    press(page, "Yes, remove")
    expect(page.locator("#resume-classic")).to_have_count(0)


def test_back_does_not_bring_an_earlier_language_back(open_page, web):
    page = open_page(web.url)
    for language in ("es", "zh"):
        click(page, page.locator(f"#in-{language}"))
        expect(page.locator("html")).to_have_attribute("lang", language)
    page.go_back()
    page.reload()
    expect(page.locator("html")).to_have_attribute("lang", "zh")
