"""Each .po file is whole and current, and each reader gets their own language."""

import re
from collections import Counter

import pytest

import translating
from client_app.pages import languages
from shared_tests.guest import Guest, play, seated

TRANSLATED = sorted(set(languages.LANGUAGES) - {"en"})
PLACEHOLDER = re.compile(r"%(?:\(\w+\)[sd])?")


def said(language, text):
    return languages.translations_of(language).gettext(text)


def language_of(page):
    return re.search(r'<html lang="(\w+)" dir="(\w+)"', page.response.text).groups()


@pytest.fixture(scope="module")
def texts():
    return {(message.context, message.id) for message in translating.texts() if message.id}


@pytest.mark.parametrize("language", TRANSLATED)
def test_no_text_is_missing_or_stale(language, texts):
    catalog = translating.read(language)
    have = {(message.context, message.id) for message in catalog if message.id}
    assert (texts - have, have - texts) == (set(), set()), "Run `make translations`."
    for message in filter(lambda message: message.id, catalog):
        forms = message.string if message.pluralizable else [message.string]
        assert len(forms) == (catalog.num_plurals if message.pluralizable else 1), message.id
        assert all(forms), message.id
        assert not message.fuzzy, message.id


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_translation_has_the_parts_of_its_text_and_no_markup(language):
    for message in filter(lambda message: message.id, translating.read(language)):
        source = message.id[1] if message.pluralizable else message.id
        wanted = set(PLACEHOLDER.findall(source))
        # A language may have a word for "one move" or "two moves".
        optional = {"%(num)d", "%(count)s"} if message.pluralizable else set()
        *others, last = message.string if message.pluralizable else [message.string]
        assert set(PLACEHOLDER.findall(last)) == wanted, source
        for form in (*others, last):
            assert wanted - optional <= set(PLACEHOLDER.findall(form)) <= wanted, source
            assert not set(form) & set('<>&"'), source


@pytest.mark.parametrize("language", TRANSLATED)
def test_squares_and_levels_can_be_told_apart(language):
    for names in (
        [f"{row} {side}" for row in ("Top", "Middle", "Bottom") for side in ("left", "right")],
        ["Easy", "Medium", "Hard", "Strongest", "Unbeatable"],
        ["W", "D", "L"],
    ):
        found = Counter(said(language, name) for name in names)
        assert len(found) == len(names)
        assert "," not in "".join(found)  # the scripts split a square's label at its commas


@pytest.mark.parametrize(
    ("accepted", "expected"),
    [
        ("es-MX,en;q=0.9", ("es", "ltr")),
        ("fr,ar-EG;q=0.8,en;q=0.5", ("ar", "rtl")),
        ("en;q=0.1,zh-Hans-CN", ("zh", "ltr")),
        ("es;q=0,fr", ("en", "ltr")),
        ("../es,*", ("en", "ltr")),
    ],
)
def test_the_browsers_language_decides(player, accepted, expected):
    player.session.headers["Accept-Language"] = accepted
    page = player.get("/")
    assert language_of(page) == expected
    assert said(expected[0], "Your turn") in page.text
    assert page.response.headers["Content-Language"] == expected[0]
    assert {"Accept-Language", "Cookie"} <= set(page.response.headers["Vary"].split(", "))


def test_the_switch_keeps_the_page_and_is_remembered(player):
    player.session.headers["Accept-Language"] = "es"
    link = player.get("/analysis?moves=0&moves=4&lang=en").link("in-ar")
    page = player.get(f"/analysis{link}")
    assert language_of(page)[0] == "ar"
    assert link == "?moves=0&moves=4&lang=ar"
    assert language_of(player.get("/offline?in=zh"))[0] == "zh"
    assert [language_of(player.get(path))[0] for path in ("/nowhere", "/?lang=xx")] == ["ar"] * 2


def test_the_manifest_is_in_the_pages_language_without_a_cookie(player):
    address = re.search(r'rel="manifest" href="([^"]*)', player.get("/?lang=ar").response.text)[1]
    manifest = Guest(player.url).get(address).response.json()
    assert (manifest["name"], manifest["dir"]) == (said("ar", "Tic-tac-toe"), "rtl")
    assert manifest["name"] != "Tic-tac-toe"


def test_two_friends_each_read_their_own(web):
    maker, friend = players = seated(web.url)
    maker.get("/?lang=es")
    friend.get("/?lang=zh")
    play(players, 0, 3, 1, 4, 2)
    assert said("es", "You win!") in maker.look().text
    assert said("zh", "Your friend wins") in friend.look().text
    assert said("es", "Play again") not in friend.look().text


def test_an_error_of_the_api_is_worded_from_its_code(player):
    page = player.post("/analysis?lang=es", text="b2 b2")
    assert (
        said("es", "One of those moves is not allowed. Check the moves, and the game.") in page.text
    )


@pytest.mark.parametrize("extra", ["in=en", "utm_source=school"])
def test_a_field_that_names_no_position_leaves_the_board_as_it_was(web, extra):
    guest = Guest(web.url)
    guest.start(variant="gomoku")
    assert guest.get(f"/analysis?{extra}").board == "." * 225
    assert guest.get(f"/tree?{extra}").text == guest.get("/tree").text
