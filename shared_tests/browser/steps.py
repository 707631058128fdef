"""What a person does on the pages."""

from contextlib import suppress

from playwright.sync_api import Error, expect

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}
MOVING = {"reduced_motion": "no-preference"}
# The page tells a double press from two presses by this clock.
SKIP = """(ms) => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + ms;
    return true;
}"""


def settled(page):
    page.wait_for_load_state()
    expect(page.locator("main")).not_to_have_attribute("aria-busy", "true", timeout=20_000)


def centre(target):
    return target.evaluate(
        """(element) => {
            element.scrollIntoView({block: "nearest"});
            const box = element.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2];
        }"""
    )


def pause(page, ms=1000):
    """Move the page's clock on. By default, the next press is then no echo of the last."""
    with suppress(Error):  # a page that has just reloaded itself remembers no press
        page.evaluate(SKIP, ms)


def click(page, target):
    pause(page)
    target.click()
    settled(page)


def press(page, name, role="button"):
    click(page, page.get_by_role(role, name=name, exact=True))


def start(page, **choices):
    """A short cut to any game. The tests of the chooser press its tiles."""
    page.request.post("/start", form=choices or {"mode": "ai"}, max_redirects=0)
    page.goto("/game")


def play(page, *cells):
    for cell in cells:
        click(page, page.locator(f"#cell-{cell}"))


def invite(page, *choices):
    press(page, "Send a link", "link")
    for choice in choices:
        page.get_by_role("radio", name=choice).check()
    press(page, "Make the link")


def hint(page):
    press(page, "Hint")
    if page.get_by_role("button", name="Show me").count():
        press(page, "Show me")


def board(page):
    names = page.evaluate("[...document.querySelectorAll('.cell')].map(cell => cell.ariaLabel)")
    return "".join(name.split(", ")[1].replace("empty", ".") for name in names)


def finish(page):
    while not page.locator("#rematch").count():
        play(page, board(page).index("."))


def lose(page):
    """The AI opens in a corner, and an edge in reply loses by force."""
    start(page, player_symbol="O", first="opponent", difficulty="unbeatable")
    play(page, 1)
    finish(page)
