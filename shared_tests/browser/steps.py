"""What a person does on the pages."""

from playwright.sync_api import expect


def settled(page):
    page.wait_for_load_state()
    expect(page.locator("main")).not_to_have_attribute("aria-busy", "true", timeout=20_000)


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()
    settled(page)


def start(page, **choices):
    page.goto("/")
    defaults = {"mode": "ai", "variant": "classic", "player_symbol": "X", "first": "player"}
    for name, value in (defaults | choices).items():
        page.check(f"[name={name}][value='{value}']")
    press(page, "Start a new game")


def play(page, *cells):
    for cell in cells:
        page.click(f"#cell-{cell}")
        settled(page)


def board(page):
    names = page.locator(".cell").evaluate_all("cells => cells.map(cell => cell.ariaLabel)")
    return "".join(name.split(", ")[1].replace("empty", ".") for name in names)


def finish(page):
    while not page.locator("#rematch").count():
        play(page, board(page).index("."))


def lose(page):
    """The AI opens in a corner, and an edge in reply loses by force."""
    start(page, player_symbol="O", first="opponent")
    play(page, 1)
    finish(page)
