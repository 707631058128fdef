"""Every word that a page shows or says goes through Flask-Babel."""

import html
import json
import re

import pytest

from client_app.pages import languages
from shared_tests.guest import Guest, play, seated
from shared_tests.promises.cookie_format import serializer
from shared_tests.services import ROOT, SECRET

# What is the same in every language: marks, squares such as h8, the board's letters, and ids.
NO_WORDS = re.compile(r"\b([XO\u03b1\u03b2]|[a-o]\d*|[0-9a-f]{12})\b|http\S+|[\W\d_]")
NAMES = {"win", "loss", "draw"}  # of icons
NAMES |= {word for it in languages.LANGUAGES.values() for word in it.display_name.title().split()}


class Bracketing:
    """A language that puts each text in brackets."""

    def ugettext(self, text):
        return f"⟦{text}⟧"

    def ungettext(self, one, several, count):
        return f"⟦{one if count == 1 else several}⟧"

    def upgettext(self, _context, text):
        return self.ugettext(text)

    gettext, ngettext = ugettext, ungettext


def untranslated(page):
    source = page.response.text
    words = json.loads(re.search(r'type="application/json">(.*?)</script>', source, re.S)[1])
    spoken = re.findall(
        r'(?:aria-label|title|data-wait|name="description" content)="([^"]*)"', source
    )
    text = " ".join([page.text, *map(html.unescape, spoken), *strings_in(words)])
    while (outside := re.sub("⟦[^⟦⟧]*⟧", " ", text)) != text:
        text = outside
    return set(NO_WORDS.sub(" ", text).split()) - NAMES


def strings_in(value):
    if isinstance(value, str):
        return [value]
    parts = value.values() if isinstance(value, dict) else value
    return [text for part in parts for text in strings_in(part)]


def many_pages(player, relay):
    yield from map(
        player.get, ("/", "/new", "/games", "/hint?ask=", "/hint", "/offline", "/nowhere")
    )
    player.start(player_symbol="O")
    yield player.play(1, 2, 3, 4, 5, 6, 7, 8)  # those that are taken are refused
    yield from map(
        player.get, ("/review", "/review?step=1", "/review?line=2", "/analysis?moves=0,1")
    )
    yield from (player.get(f"/tree?search=alpha_beta&step={step}") for step in (0, 1, 2, 9, 99))
    yield player.post("/clear_score")
    player.start(variant="4x4", mode="two_player")
    yield player.play(0, 0)
    yield player.start(variant="misere")
    yield player.get("/games")
    yield from map(player.get, ("/analysis?moves=4,4", "/analysis?board=X", "/analysis?first=Z"))
    yield player.get("/analysis?variant=gomoku&moves=112,113,96")
    yield player.get("/review?variant=gomoku&moves=112,113,96,97&step=3")
    yield from map(player.get, ("/learn", "/learn/fork", "/learn/test"))
    for cell in range(9):
        yield player.get(f"/learn/fork/marked?a={cell}&line={cell % 2}")
    player.cookie = serializer(SECRET).dumps({"format": 3, "passed": ["test"]})
    yield player.get("/learn/test")
    host = Guest(player.url)
    yield host.make_room()
    yield Guest(player.url, host.room).look()
    yield Guest(player.url).get(host.private_link())
    maker, friend = players = seated(player.url)
    play(players, 0, 3)
    yield maker.act("takeback")
    yield friend.look()
    yield play(players, 1, 4, 2)
    yield Guest(player.url, maker.room).look()
    yield player.get("/room/gone")
    relay.fault = "down"
    yield from (player.get("/hint"), player.play(4), player.get("/analysis"))


def test_no_page_has_a_word_that_cannot_be_translated(relayed_web, relay, monkeypatch):
    monkeypatch.setattr(languages, "translations_of", lambda _: Bracketing())
    for page in many_pages(Guest(relayed_web.url), relay):
        assert "⟦" in page.text
        assert not untranslated(page), page.response.url


@pytest.mark.parametrize(
    "script", sorted(ROOT.glob("client_app/static/js/*.js")), ids=lambda p: p.name
)
def test_no_script_holds_a_sentence(script):
    code = re.sub(r"//.*|new Error\(.*", "", script.read_text())
    assert not re.findall(r"""["`][A-Z][a-z]+ [^"`]*["`]""", code)
