"""Watching the search."""

from playwright.sync_api import expect

from shared_tests.browser.steps import click, press


def test_a_learner_steps_plays_opens_a_branch_and_shares_it(open_page, web):
    page = open_page(web.url)
    page.goto("/analysis?moves=2,4,3,8,5")
    press(page, "Watch the search", "link")
    story = page.locator("#story")
    page.keyboard.press("ArrowRight")
    expect(story).to_contain_text("O tries the top left. The game is over")
    press(page, "Auto")
    expect(story).to_contain_text("Beta is")
    click(page, page.locator("#node-1-1"))
    expect(page.locator("#run")).to_have_attribute("aria-pressed", "false")
    press(page, "Next", "link")
    press(page, "Finish branch", "link")
    expect(story).to_contain_text("Cut-off! X can get")
    expect(page.locator(".skipped")).to_have_count(2)
    shared = open_page(web.url, java_script_enabled=False)
    shared.goto(page.url)
    assert shared.locator("#story").inner_text() == story.inner_text()
    page.goto("/tree?step=99")
    expect(story).to_contain_text("O wins. So O takes the centre.")
    press(page, "The empty board", "link")
    expect(page.locator("#search-minimax")).to_contain_text("549,946 calls")
