import pytest
from playwright.sync_api import expect

from shared_tests.browser.steps import MOVING, board, finish, play, settled, start

pytestmark = pytest.mark.slow


@pytest.fixture
def page(open_page, web):
    page = open_page(web.url, expected_errors=["ERR_"], **MOVING)
    page.clock.install()
    start(page)
    return page


def test_a_move_that_hangs_times_out_and_is_taken_back(page):
    page.route("**/move/*", lambda _route: None)
    page.click("#cell-0")
    expect(page.locator("#cell-0 .icon-x")).to_be_visible()
    expect(page.locator("h1")).to_have_text("The AI is thinking…")
    page.clock.fast_forward(13_000)
    expect(page.locator("#connection")).to_contain_text("did not get through")
    expect(page.locator("#cell-0 .icon")).to_have_count(0)
    expect(page.locator("h1")).to_have_text("Your turn")
    page.unroute("**/move/*")
    finish(page)


def test_a_move_that_was_saved_is_never_said_to_be_lost(page):
    def save_and_lose_the_answer(route):
        page.request.post(route.request.url, form=route.request.post_data_json, max_redirects=0)
        page.context.set_offline(True)
        route.abort()

    page.route("**/move/*", save_and_lose_the_answer)
    page.click("#cell-0")
    expect(page.locator("#connection")).to_contain_text("checking whether that was saved")
    expect(page.get_by_role("link", name="Play offline")).to_be_hidden()  # nothing is kept
    page.context.set_offline(False)
    expect(page.locator("#connection")).to_contain_text("but that was saved")
    settled(page)
    assert board(page) == "X...O...."


def test_a_change_in_another_tab_does_not_pass_for_the_lost_move(page):
    other_tab = page.context.new_page()
    other_tab.goto("/")
    play(other_tab, 8)
    page.route("**/move/*", lambda route: route.abort())
    page.click("#cell-0")
    expect(page.locator("#connection")).to_contain_text("did not get through")
    assert board(page) == "....O...X"


def test_a_reload_that_cuts_a_move_off_says_so_once(page):
    page.route("**/move/*", lambda _route: None)
    page.click("#cell-0")
    page.reload()
    expect(page.locator("#connection")).to_contain_text("did not get through")
    page.unroute("**/move/*")
    play(page, 0)
    page.reload()
    expect(page.locator("#connection")).to_be_hidden()


def test_a_proxys_error_page_is_not_shown_as_ours(page):
    page.route("**/hint*", lambda route: route.fulfill(body="<main>Bad Gateway</main>"))
    page.click("#hint")
    expect(page.locator("#connection")).to_contain_text("could not be loaded")
    assert board(page) == "." * 9
