"""Whole games between two browsers."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from shared_tests.browser.steps import PHONE, board, centre, click, invite, play, press
from shared_tests.guest import Guest, run_sql, seated
from shared_tests.services import web_service

SOON = {"timeout": 20_000}

NOTE_PARSING = """() => {
    const [parse, later] = [DOMParser.prototype.parseFromString, setTimeout];
    DOMParser.prototype.parseFromString = function (...args) {
        later(() => (window.hasParsed = true));
        return parse.apply(this, args);
    };
    window.setTimeout = (job, ms, ...args) => later(job, ms && 100 * ms, ...args);
}"""


def meet(open_page, url, **options):
    maker = open_page(url, **options)
    invite(maker)
    friend = open_page(url, **PHONE, **options)
    friend.goto(maker.input_value("#invitation"))
    press(friend, "Join the game")
    return maker, friend


def take_turns(players, *cells):
    for turn, cell in enumerate(cells):
        page = players[turn % 2]
        expect(page).to_have_title(re.compile("^Your turn"), **SOON)
        play(page, cell)


@pytest.mark.slow
def test_two_games_with_a_takeback_a_rematch_and_a_watcher(open_page, rooms_web):
    maker, friend = players = meet(open_page, rooms_web.url)
    watcher = open_page(rooms_web.url)
    watcher.goto(maker.url)
    maker.evaluate("window.sameDocument = true")
    expect(maker.get_by_text("Friend is here", exact=True)).to_be_visible()
    take_turns(players, 0, 8)
    expect(maker.get_by_role("status")).to_have_text("Your friend took the bottom right. Your turn")
    press(friend, "Take back")
    press(maker, "Yes")
    take_turns([friend, maker], 3, 1, 4, 2)
    for page, title in ((maker, "You win!"), (friend, "Your friend wins"), (watcher, "X wins!")):
        expect(page.locator("h1")).to_have_text(title)
        expect(page.locator("#lesson")).to_contain_text("On move 2")
    press(friend, "Review", "link")
    press(maker, "Play again")
    expect(friend.locator("#connection")).to_contain_text("Press Back to game")
    expect(maker.get_by_text("Friend is here", exact=True)).to_be_visible()
    click(friend, friend.locator("#step-1"))
    friend.locator("#connection").get_by_role("link", name="Back to game").click()
    press(friend, "Yes")
    take_turns([friend], 4)
    expect(watcher.locator("#cell-4 .icon-o")).to_be_visible()
    press(maker, "Give up", "link")
    press(maker, "Yes, give up")
    expect(friend.locator("h1")).to_have_text("You win!")
    assert friend.locator(".score dd").all_inner_texts() == ["1", "0", "1"]
    press(friend, "New", "link")
    expect(maker.get_by_text("Friend is away", exact=True)).to_be_visible()
    assert maker.evaluate("window.sameDocument")


@pytest.mark.slow
def test_two_who_press_play_again_together_get_their_game(open_page, web):
    maker, friend = players = meet(open_page, web.url, java_script_enabled=False)
    maker.reload()
    press(maker, "Give up", "link")
    press(maker, "Yes, give up")
    friend.reload()
    for page in players:
        press(page, "Play again")
    expect(friend.locator("h1")).to_have_text("Your turn")


def test_a_change_that_arrives_under_a_finger_does_not_swallow_its_tap(open_page, web):
    page = open_page(web.url)
    invite(page)
    friend = Guest(web.url, urlsplit(page.url).path)
    friend.act("join")
    take_turns([page], 0)
    page.mouse.move(*centre(page.locator("#resign")))
    page.mouse.down()
    # The page has the news once it has parsed it. It must then wait for the finger to lift.
    page.evaluate(NOTE_PARSING)
    friend.act("move/4")
    page.wait_for_function("() => window.hasParsed")
    page.mouse.up()
    expect(page.locator("#cell-4 .icon")).to_be_visible()
    expect(page.locator("#question")).to_contain_text("Give up this game?")


def test_a_slow_page_does_not_undo_the_news_that_the_friend_is_here(open_page, web):
    page = open_page(web.url)
    with page.expect_websocket() as opened:
        invite(page)
    friend, held = Guest(web.url, urlsplit(page.url).path), []
    page.route("**/room/*", lambda route: held.append((route, route.fetch())), times=1)
    friend.act("join")
    while not held:
        page.wait_for_timeout(50)
    ((route, response),) = held
    assert 'data-here="false"' in response.text()
    with friend.listening():
        opened.value.wait_for_event("framereceived", lambda message: '["O"]' in message)
        route.fulfill(response=response)
        expect(page.get_by_text("Friend is here", exact=True)).to_be_visible()


def test_a_game_without_javascript(open_page, web):
    maker, friend = players = meet(open_page, web.url, java_script_enabled=False)
    take_turns(players, 0, 3)  # each waiting page reloads by itself
    for turn, cell in enumerate((1, 4, 2)):
        players[turn % 2].reload()
        play(players[turn % 2], cell)
    expect(maker.locator("h1")).to_have_text("You win!")
    expect(friend.locator("h1")).to_have_text("Your friend wins", **SOON)


@pytest.mark.slow
def test_the_page_catches_up_after_a_restart_and_after_the_store_was_down(open_page, api, tmp_path):
    store = f"sqlite:///{tmp_path}/rooms"
    with web_service(api.url, ROOMS_URL=store, WEB_CONCURRENCY=1) as web:
        page = open_page(web.url, expected_errors=["ERR_", "WebSocket", "status of 503"])
        invite(page)
        friend = Guest(web.url, urlsplit(page.url).path)
        friend.act("join")
        take_turns([page], 0)
        web.stop()
        expect(page.get_by_text("Reconnecting")).to_be_visible(**SOON)
        web.start()
        friend.act("move/4")
        expect(page.locator("h1")).to_have_text("Your turn", **SOON)

        run_sql(store, "ALTER TABLE rooms RENAME TO hidden")
        play(page, 8)
        expect(page.locator("main")).to_contain_text("carry on by itself")
        run_sql(store, "ALTER TABLE hidden RENAME TO rooms")
        expect(page.locator("h1")).to_have_text("Your turn", **SOON)
        assert board(page) == "X...O...."


@pytest.mark.parametrize("socket", ["refused", "silent"])
@pytest.mark.slow
def test_without_a_working_socket_moves_still_arrive(open_page, web, socket):
    page = open_page(web.url)
    page.route_web_socket("**/live", lambda route: route.close() if socket == "refused" else None)
    page.clock.install()
    page.reload()
    invite(page)
    Guest(web.url, urlsplit(page.url).path).act("join")
    if socket == "silent":
        page.clock.fast_forward(61_000)
    expect(page.locator("h1")).to_have_text("Your turn", **SOON)


@pytest.mark.slow
def test_the_link_can_be_copied_without_https_and_a_seat_carried(open_page, web):
    page = open_page(web.url, permissions=["clipboard-read"])
    invite(page)
    page.evaluate("window.board = navigator.clipboard; delete Navigator.prototype.clipboard")
    click(page, page.locator("#invitation-copy"))
    assert page.evaluate("board.readText()") == page.url
    tablet = open_page(web.url)
    tablet.goto(page.input_value("#private-link"))
    press(tablet, "Play as X here")
    expect(tablet.locator("h1")).to_have_text("Send this link to a friend")
    assert "seat" not in tablet.url


def test_a_clock_counts_down_by_the_servers_word_and_both_see_it_run_out(open_page, web):
    maker = open_page(web.url)
    maker.clock.set_system_time("2001-01-01")  # the device's date is wrong
    invite(maker, "My friend", "10")
    friend = Guest(web.url, urlsplit(maker.url).path)
    friend.act("join")
    friend.act("move/4")
    expect(maker.locator("main")).to_contain_text("The clock starts once")
    expect(maker.locator("h1")).to_have_text("Your turn")
    play(maker, 0)
    friend.act("move/8")
    expect(maker.get_by_role("status")).to_have_text("Five seconds left.")
    expect(maker.locator("#detail")).to_contain_text("You ran out of time.")
    assert friend.state()["timed_out"]


def test_the_aim_covers_no_question(open_page, web):
    page = open_page(web.url, **PHONE)
    invite(page, "Gomoku", "My friend")
    friend = Guest(web.url, urlsplit(page.url).path)
    friend.act("join")
    friend.act("move/112")
    expect(page.locator("h1")).to_have_text("Your turn")
    page.tap("#cell-80")
    friend.act("takeback")
    expect(page).to_have_title(re.compile("^Your friend asks"))
    expect(page.locator("#place")).to_be_visible()
    press(page, "Yes")
    assert friend.state()["moves"] == []


@pytest.mark.slow
def test_a_watcher_who_goes_offline_is_told(open_page, web):
    maker, _ = seated(web.url)
    page = open_page(web.url, expected_errors=["ERR_INTERNET_DISCONNECTED", "WebSocket"])
    page.goto(maker.room)
    page.context.set_offline(True)
    expect(page.get_by_text("Reconnecting…")).to_be_visible()
