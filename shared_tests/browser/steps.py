"""What a person does on the pages."""

import math
import time

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}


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


def click(page, target):
    """One deliberate click: never so soon on the same spot that it makes a double one."""
    spot = centre(target)
    last_spot, when = getattr(page, "last_click", ((-99, -99), 0))
    if math.dist(spot, last_spot) < 30:
        time.sleep(max(0, when + 0.65 - time.monotonic()))
    target.click()
    settled(page)
    page.last_click = spot, time.monotonic()


def press(page, name, role="button"):
    click(page, page.get_by_role(role, name=name, exact=True))


def start(page, **choices):
    page.goto("/")
    defaults = {"mode": "ai", "variant": "classic", "player_symbol": "X", "first": "player"}
    for name, value in (defaults | choices).items():
        page.locator(f"[name={name}][value='{value}']").evaluate("input => input.checked = true")
    press(page, "Start a new game")


def play(page, *cells):
    for cell in cells:
        click(page, page.locator(f"#cell-{cell}"))


def board(page):
    names = page.locator(".cell").evaluate_all("cells => cells.map(cell => cell.ariaLabel)")
    return "".join(name.split(", ")[1].replace("empty", ".") for name in names)


def finish(page):
    while not page.locator("#rematch").count():
        play(page, board(page).index("."))


def lose(page):
    """The AI opens in a corner, and an edge in reply loses by force."""
    start(page, player_symbol="O", first="opponent", difficulty="unbeatable")
    play(page, 1)
    finish(page)
