"""Each state of each page, on five screens. SCREENSHOTS=folder saves them, light and dark."""

import os
from itertools import pairwise
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from client_app.pages.languages import LANGUAGES
from shared_tests.browser.states import visit_every_state
from shared_tests.browser.steps import lose

pytestmark = pytest.mark.slow

# One walk through the states for each layout. It acts in its first view, and looks in all.
WALKS = [
    [(320, 568, "light"), (375, 553, "dark"), (390, 664, "light")],
    [(844, 340, "light")],
    [(1366, 650, "dark")],
]
AXE_VIEWS = [(320, 568, "light"), (1366, 650, "dark")]  # it is slow, so once for each scheme
if os.environ.get("SCREENSHOTS"):
    WALKS = [[(*view[:2], "light"), (*view[:2], "dark")] for views in WALKS for view in views]

# Small squares are allowed: a finger aims at those first.
SMALL_TARGETS = """() => [...document.querySelectorAll(
        "a, button:not(.dense .cell), select, input:not([type=hidden])")]
    .map((element) => [element.outerHTML.slice(0, 80), element.getBoundingClientRect()])
    .filter(([, box]) => box.width && Math.min(box.width, box.height) < 43.99)
    .map(([name]) => name)"""
AXE_VIOLATIONS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .map(({id, nodes}) => [id, nodes.map((node) => node.html)])"""
SIDEWAYS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"
CUT_OFF = """() => [...document.querySelectorAll(
        ".banner, .frame, .status > *, .table .controls, .message")]
    .filter((part) => {
        const box = part.getBoundingClientRect();
        const spills = !part.querySelector(".aimed")  // its cross-hairs are clipped on purpose
            && (part.scrollHeight > part.clientHeight + 2 || part.scrollWidth > part.clientWidth);
        return spills || box.top < 0 || box.left < 0
            || box.bottom > innerHeight || box.right > innerWidth;
    }).map((part) => part.className || part.id)"""
BOARD_IS_MIRRORED = """() => [".cell", ".letters i"].some((part) => {
    const [first, second] = document.querySelectorAll(part);
    return first && first.getBoundingClientRect().x > second.getBoundingClientRect().x;
})"""
PLACES = """() => ["header nav", ".banner", ".frame", ".table .controls"].map((part) =>
    JSON.stringify(document.querySelector(part)?.getBoundingClientRect()))"""


def show_in(page, width, height, scheme):
    page.set_viewport_size({"width": width, "height": height})
    page.emulate_media(color_scheme=scheme)


def faults_of(page, places, with_axe):
    checks = {
        "axe": with_axe and page.evaluate(AXE_VIOLATIONS),
        "scrolls sideways": page.evaluate(SIDEWAYS),
        "small targets": page.evaluate(SMALL_TARGETS),
        "cut off": page.evaluate(CUT_OFF),
    }
    if "/tree" in page.url:  # it scrolls to its present step
        page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    layout, now = page.locator("main").get_attribute("class"), page.evaluate(PLACES)
    checks["moved"] = places.setdefault(layout, now[1:]) != now[1:] and now
    is_offline = page.locator("#to-online").count()
    checks["navigation moved"] = places.setdefault(is_offline, now[0]) != now[0]
    return [(check, found) for check, found in checks.items() if found]


@pytest.mark.parametrize("views", WALKS, ids=lambda views: str(views[0][0]))
def test_every_state_is_accessible_and_fits(open_page, relayed_web, relay, views):
    is_phone, folder = views[0][0] < 1000, os.environ.get("SCREENSHOTS")
    page = open_page(
        relayed_web.url,
        expected_errors=("status of 400", "status of 404", "status of 503", "ERR_FAILED"),
        has_touch=is_phone,
        is_mobile=is_phone,
        device_scale_factor=2 if folder else 1,
    )
    show_in(page, *views[0])
    page.add_init_script(Axe().axe_script)
    page.reload()
    places, faults = {view: {} for view in views}, []
    for name, text in visit_every_state(page, relay):
        expect(page.locator("main")).to_contain_text(text)
        for view, next_view in pairwise([*views, views[0]]):
            if folder:
                page.mouse.move(0, 0)
                page.screenshot(path=Path(folder, f"{view[0]}-{view[2]}-{name}.png"))
            found = faults_of(page, places[view], with_axe=view in AXE_VIEWS)
            faults += [(name, view, *fault) for fault in found]
            if next_view != view:
                show_in(page, *next_view)
    assert not faults, "\n".join(map(str, faults))


def test_every_state_fits_the_smallest_screen_in_every_language(open_page, relayed_web, relay):
    """The walk is in English, and a second tab shows each address. LANGUAGES=es picks one."""
    errors = ("status of 400", "status of 404", "status of 503", "ERR_FAILED")
    view = {"viewport": {"width": 320, "height": 568}, "has_touch": True, "is_mobile": True}
    page = open_page(relayed_web.url, expected_errors=errors, **view)
    tab, faults = page.context.new_page(), []
    languages = os.environ.get("LANGUAGES", "").split() or sorted(set(LANGUAGES) - {"en"})
    for name, text in visit_every_state(page, relay):
        expect(page.locator("main")).to_contain_text(text)
        for language in languages:
            tab.goto(f"{page.url}{'&' if '?' in page.url else '?'}in={language}")
            if folder := os.environ.get("SCREENSHOTS"):
                tab.screenshot(path=Path(folder, f"{language}-{name}.png"))
            checks = (SIDEWAYS, SMALL_TARGETS, CUT_OFF, BOARD_IS_MIRRORED)
            faults += [(name, language, found) for found in map(tab.evaluate, checks) if found]
        tab.goto("about:blank")
    assert not faults, "\n".join(map(str, faults))


CLIPPED = """() => [...document.querySelectorAll(
        "header *, main :not(.unseen, .cell, .cell *, .board, svg *)")]
    .filter((part) => part.clientWidth && part.scrollWidth > part.clientWidth + 8
        || getComputedStyle(part).overflowY === "hidden" && part.scrollHeight > part.clientHeight)
    .map((part) => part.outerHTML.slice(0, 80))"""


@pytest.mark.parametrize("width", [375, 1366])
def test_large_text_and_forced_colours_cut_nothing_off(open_page, web, width):
    page = open_page(web.url, viewport={"width": width, "height": 650}, forced_colors="active")
    page.context.new_cdp_session(page).send("Page.setFontSizes", {"fontSizes": {"standard": 32}})
    page.add_init_script(Axe().axe_script)
    lose(page)
    assert page.evaluate("getComputedStyle(document.body).fontSize") == "32px"
    for path in ("/", "/new", "/review", "/analysis?moves=0,1", "/offline"):
        page.goto(path)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder, f"{width}-large-{path[1:7]}.png"), full_page=True)
        found = [page.evaluate(check) for check in (CLIPPED, SIDEWAYS, AXE_VIOLATIONS)]
        assert found == [[], False, []], path
