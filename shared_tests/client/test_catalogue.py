"""The pages list and draw what the API sends, and outlast an API that is down or older."""

import pytest

from api_server.engine import catalogue
from api_server.engine.catalogue import Variant
from api_server.engine.core.grid import MAX_SIDE, MIN_SIDE
from shared_tests.engine.test_any_game import Fading, KeepApart
from shared_tests.guest import play, seated
from shared_tests.in_process import InstantRelay, web_app
from shared_tests.player import Player
from shared_tests.services import ROOT


@pytest.fixture
def site(api):
    """A web client that has not yet heard from the API."""
    with InstantRelay(api) as relay, web_app(relay.url) as web:
        yield web, relay, Player(web.url)


@pytest.fixture
def with_other_games(monkeypatch):
    monkeypatch.setitem(catalogue.VARIANTS, "fading", Variant("Fading", Fading()))
    monkeypatch.setitem(catalogue.VARIANTS, "apart", Variant("Apart", KeepApart()))
    # The API keeps its first answer to /variants, so these come straight from the route.
    from msgspec.json import encode

    from api_server.web.routes.variants import variants

    answer = InstantRelay.answer
    monkeypatch.setattr(
        InstantRelay,
        "answer",
        lambda relay, request: (
            (200, [], encode(variants()))
            if request.url.endswith("/variants") and relay.fault is None
            else answer(relay, request)
        ),
    )


def test_the_start_page_opens_while_the_api_is_down_and_fills_up_when_it_is_back(site):
    _, relay, player = site
    relay.fault = "down"
    page = player.get("/")
    assert (page.board, "Gomoku" in page.text) == ("." * 9, False)
    assert len(relay.calls) == 2  # one try, and its repeat
    assert "cannot be reached" in player.get("/new").text
    assert player.start(variant="gomoku").response.status_code == 503
    player.start()
    assert (player.play(0).board, player.get().paused) == ("X........", True)
    relay.fault = None
    assert "Gomoku" in player.get("/").text
    assert player.post("/ai_turn").board == "X...O...."


def test_a_catalogue_that_is_due_but_cannot_be_renewed_stays_in_use(site, monkeypatch):
    _, relay, player = site
    player.get("/")
    relay.fault, relay.calls = "down", []
    monkeypatch.setattr("client_app.api_client.monotonic", lambda: 1e12)
    assert ["Gomoku" in player.get("/").text for _ in range(3)] == [True] * 3
    assert len({request_id for *_, request_id in relay.calls}) == 1


def test_a_worker_that_never_heard_the_catalogue_still_shows_and_keeps_a_move(site):
    web, relay, player = site
    player.start(variant="gomoku", mode="two_player")
    player.play(112)
    relay.fault = "down"
    web.restart()
    page = player.play(0)
    assert (page.board[0], page.board[112], len(page.board), page.paused) == ("O", "X", 225, True)


def test_marks_that_leave_are_drawn_as_the_api_says(with_other_games, site):
    web, relay, player = site
    moves = (0, 1, 2, 3, 5, 4, 7, 0)
    player.start(variant="fading", mode="two_player")
    assert player.play(*moves[:7]).board == ".OXOOX.X."
    relay.fault = "down"
    assert player.play(0).board == "OOXOOX.X."
    assert player.post("/undo").board == ".OXOOX.X."
    relay.fault = None
    assert player.play(0).board == "O.XOOX.X."
    assert player.post("/undo").board == ".OXOOX.X."
    address = f"variant=fading&moves={','.join(map(str, moves))}"
    assert player.get(f"/review?{address}&step=7").board == ".OXOOX.X."
    assert player.get(f"/analysis?{address}").board == "O.XOOX.X."
    maker, friend = players = seated(web.url, variant="fading")
    assert play(players, *moves).board == "O.XOOX.X."
    friend.act("takeback")
    assert maker.act("takeback").board == ".OXOOX.X."


def test_only_the_apis_legal_moves_can_be_played(with_other_games, site):
    *_, player = site
    player.start(variant="apart", mode="two_player")
    player.play(0)
    page = player.play(1)
    assert (page.board, "do not allow that square" in page.text) == ("X........", True)
    assert page.response.text.count('aria-disabled="true"') == 3
    assert "Top middle, empty, not in play" in page.response.text
    page = player.play(4, 2, 6, 8)
    assert ("X wins!" in page.text, page.has_lesson) == (True, True)


def test_the_stylesheet_knows_every_size_that_the_api_allows():
    styles = (ROOT / "client_app/static/board.css").read_text()
    for side in range(MIN_SIDE, MAX_SIDE + 1):
        for name in ("rows", "columns"):
            assert f".{name}-{side} {{ --{name}: {side}; }}" in styles
