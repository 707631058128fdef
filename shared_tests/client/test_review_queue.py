"""Reviews of large boards wait their turn in the store. Two web clients stand for two workers."""

import json
import threading
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from api_server.engine.coach import reviews as engine_reviews
from api_server.engine.coach.reviews import HINT_NODES
from client_app import api_client as calls
from client_app import reviews
from client_app.store import review_queue as queue
from shared_tests.in_process import InstantRelay, web_app
from shared_tests.player import Player
from shared_tests.services import wait_until

LOST = [105, 0, 106, 2, 107, 4, 108, 6, 109]
AS_A_BROWSER = {"Accept": "text/html"}


class Gate(InstantRelay):
    """Holds every full review until it is opened. `refusals` are the answers to give first."""

    def __init__(self, api):
        super().__init__(api)
        self.is_open, self.reviews, self.refusals = threading.Event(), [], {}
        self.gives_first_looks = False

    def answer(self, request):
        route = urlsplit(request.url).path
        if route == "/review":
            if not json.loads(request.body)["in_full"]:
                return super().answer(request) if self.gives_first_looks else (503, [], b"{}")
            self.reviews.append(json.loads(request.body))
            self.is_open.wait(60)
        if self.refusals.get(route):
            return self.refusals[route].pop(), [], b"{}"
        return super().answer(request)


@pytest.fixture
def site(api, new_store, monkeypatch):
    monkeypatch.setattr(engine_reviews, "NODES_IN_FULL", 2000)
    monkeypatch.setattr(engine_reviews, "HINT_NODES", 500)
    monkeypatch.setattr(reviews, "LOOK_SECONDS", 0.01)
    monkeypatch.setattr(calls, "BUSY_PATIENCE", -1)
    monkeypatch.setattr(reviews, "PATIENCE_SECONDS", 60)
    with ExitStack() as stack:
        gate, store = stack.enter_context(Gate(api)), new_store()
        workers = [stack.enter_context(web_app(gate.url, ROOMS_URL=store)) for _ in range(2)]
        stack.callback(gate.is_open.set)
        yield gate, [Player(worker.url) for worker in workers]


def address(number=0):
    return f"/review?variant=gomoku&moves={','.join(map(str, [*LOST[:-2], 30 + number, 109]))}"


def look(player, path):
    player.session.headers.update(AS_A_BROWSER)
    page = player.get(path)
    player.session.headers["Accept"] = "*/*"
    return page


def test_the_last_stone_shows_at_once_and_the_lesson_follows(site):
    gate, (player, _) = site
    player.start(mode="two_player", variant="gomoku")
    player.play(*LOST[:-1])
    page = player.post(f"/move/{LOST[-1]}", AS_A_BROWSER)
    assert (page.over, page.board[109], page.has_lesson) == (True, "X", False)
    assert all(part in page.response.text for part in ("data-incomplete", "<progress", "refresh"))
    gate.is_open.set()
    assert "e8 was better" in player.get().text
    assert [asked["in_full"] for asked in gate.reviews] == [True]


def test_a_review_is_searched_once_whichever_worker_is_asked(site):
    gate, players = site
    for player in players:
        assert "Looking at the game" in look(player, address()).text
    gate.is_open.set()
    for step in range(1, 7):
        assert f"Move {step} of 9" in players[step % 2].get(f"{address()}&step={step}").text
    assert len(gate.reviews) == 1


def test_many_wait_in_order_see_their_place_and_are_all_served(site):
    gate, players = site
    texts = [look(players[number % 2], address(number)).text for number in range(6)]
    assert ["first" in text for text in texts] == [False] * 2 + [True] * 4
    assert ("1 other game comes" in texts[2], "4 other games come" in texts[5]) == (True, True)
    wait_until(lambda: len(gate.reviews) == 2)
    gate.is_open.set()
    assert all("Move 8 of 9" in players[0].get(address(number)).text for number in range(6))
    assert len(gate.reviews) == 6


def test_a_visitor_who_asks_for_many_holds_nobody_else_up(site):
    _, (greedy, pupil) = site
    for player in (greedy, pupil):
        player.get("/")  # which gives each browser its key
    for number in range(12):
        look(greedy, address(number))
    assert "1 other game comes" in look(pupil, address(13)).text


def test_a_game_that_must_wait_gets_a_first_look_and_then_the_full_review(site):
    gate, (player, _) = site
    gate.gives_first_looks = True
    for number in range(2):
        look(player, address(number))
    first = player.get(address(2))
    assert (first.has_lesson, "data-first-look" in first.response.text) == (True, True)
    gate.is_open.set()
    wait_until(lambda: "data-first-look" not in player.get(address(2)).response.text)
    assert "Quick review" not in player.get(address(2)).text


def test_a_browser_gets_a_first_look_while_its_own_review_is_slow(site, monkeypatch):
    gate, (player, _) = site
    gate.gives_first_looks = True
    assert not look(player, address()).has_lesson
    now = queue._now
    monkeypatch.setattr(queue, "_now", lambda plus=0: now(plus + queue.SLOW_SECONDS))
    wait_until(lambda: look(player, address()).has_lesson)
    assert "data-first-look" in look(player, address()).response.text


def test_the_place_of_a_worker_that_died_lapses(site, monkeypatch):
    gate, (player, _) = site
    monkeypatch.setattr(reviews, "_start", lambda *_: None)
    for number in range(3):
        look(player, address(number))
    monkeypatch.undo()
    monkeypatch.setattr(engine_reviews, "NODES_IN_FULL", 2000)
    now = queue._now
    monkeypatch.setattr(queue, "_now", lambda plus=0: now(plus + queue.LAPSE_SECONDS + 1))
    assert "first" not in look(player, address(2)).text
    wait_until(lambda: len(gate.reviews) == 1)


def test_a_busy_api_delays_a_review_and_a_move_but_refuses_neither(site, monkeypatch):
    gate, (player, _) = site
    monkeypatch.setattr(calls, "BUSY_PAUSE_SECONDS", 0)
    monkeypatch.setattr(calls, "BUSY_PATIENCE", 10)
    player.start(variant="gomoku", difficulty="easy")
    gate.refusals = {"/predict_move": [503] * 2}
    assert not player.play(112).paused
    monkeypatch.setattr(calls, "BUSY_PATIENCE", -1)
    gate.refusals = {"/review": [503] * 2}
    gate.is_open.set()
    assert ("of 9" in player.get(address()).text, len(gate.reviews)) == (True, 3)


def test_a_failure_is_told_once_and_then_tried_again(site):
    gate, (player, other) = site
    gate.refusals = {"/review": [502]}
    gate.is_open.set()
    assert "cannot be reached" in player.get(address()).text
    assert "of 9" in other.get(address()).text


def test_without_a_store_a_review_is_still_made(api, tmp_path):
    (tmp_path / "file").touch()
    with web_app(api.url, ROOMS_URL=f"sqlite:///{tmp_path}/file/rooms") as web:
        assert "of 9" in Player(web.url).get(address()).text


def test_the_pages_search_as_much_as_the_review_did_for_its_suggestion():
    assert calls.ANALYSIS_NODES == HINT_NODES
