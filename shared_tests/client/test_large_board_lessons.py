"""Gomoku lessons on the pages. The relay gives the review, so a busy machine cannot change it."""

from dataclasses import astuple
from functools import cache
from types import SimpleNamespace

import pytest

from api_server.engine import review
from api_server.web.parsing import to_json
from api_server.web.routes.review import ReviewReply
from client_app.game.catalogue import Variant
from client_app.game.history import History, roles_for
from client_app.game.replies import State, Step
from client_app.pages import playout

MOVES = [140, 112, 124, 92, 138, 110, 139, 137, 156, 108, 109, 154]
MOVES += [141, 142, 126, 111, 125, 114, 113, 127, 157, 93, 173]


@pytest.fixture
def web(relayed_web):
    return relayed_web


@cache
def reviewed():
    found = review(MOVES, rows=15, win_length=5, time_limit_ms=None, max_nodes=50_000)
    return ReviewReply.of(found, [])


def test_with_no_move_to_suggest_the_lesson_and_the_retry_go_further_back(player, relay):
    player.start(mode="two_player", variant="gomoku")
    player.play(*MOVES[:-1])
    player.session.post(f"{player.url}/move/{MOVES[-1]}", allow_redirects=False)
    relay.fault = 200, to_json(reviewed())
    page = player.get()
    place, cell = astuple(reviewed().earlier_chance)
    square = f"{'abcdefghijklmno'[cell % 15]}{cell // 15 + 1}"
    assert f"On move {reviewed().lost_from + 1}, O took" in page.text
    assert f"Our guess is that {square} was better on move {place + 1}." in page.text
    assert f'action="/retry/{place}"' in page.response.text
    relay.fault = None
    step = player.get(f"/review?step={place + 1}")
    assert f"guess {square} was better" in step.text.replace("guess is that", "guess")
    assert ("Looks fine It" in step.text, step.action("retry")) == (False, f"/retry/{place}")
    assert len(player.post(f"/retry/{place}").board.replace(".", "")) == place


@pytest.mark.parametrize("listed", [2, 3])
def test_a_forced_line_that_breaks_off_says_so_at_its_last_stone(listed, monkeypatch):
    gomoku = Variant.blank("gomoku", 15, 15)
    api = SimpleNamespace(state=lambda shown: State(board=shown.marks_on(gomoku.start.board)))
    monkeypatch.setattr(playout, "current_api", lambda: api)
    steps = [Step(cell, None, [], None) for cell in MOVES[6 : 6 + listed]]
    *_, said = playout.played_out(History(gomoku, "X", tuple(MOVES[:6])), steps, 2, roles_for("O"))
    assert ("X can win from here, but we had no time" in said.text) == (listed == 2)
