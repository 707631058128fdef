"""The main paths through both real services, and the faults that only a socket can have."""

import time

import pytest

from shared_tests.player import Player
from shared_tests.services import Relay, stand_in, web_service


def test_a_whole_game_with_a_hint_an_undo_and_a_review(real_web):
    player = Player(real_web.url)
    player.start()
    assert "Try " in player.get("/hint").text
    assert player.play(0).board == "X...O...."
    assert player.post("/undo").board == "." * 9
    page = player.lose()
    assert ("The AI wins" in page.text, page.score) == (True, {"lost": 1})
    assert "/retry/1" in player.get(page.link("review")).response.text


def test_a_gomoku_move_brings_its_reply(real_web):
    player = Player(real_web.url)
    player.start(variant="gomoku", difficulty="easy")
    assert sorted(player.play(112).board.replace(".", "")) == ["O", "X"]


def test_forwarded_headers_are_not_believed_by_default(real_web):
    page = Player(real_web.url).post("/start", {"X-Forwarded-Proto": "https"})
    assert "Secure" not in page.response.history[0].headers["Set-Cookie"]


def test_a_trusted_proxy_is_believed_and_http_proxy_is_not_used_to_reach_the_api(real_api):
    proxied = []
    with (
        stand_in(lambda handler, _: proxied.append(handler.path)) as proxy,
        web_service(real_api.url, TRUSTED_PROXIES=1, HTTP_PROXY=proxy, WEB_CONCURRENCY=1) as web,
    ):
        assert "X" in Player(web.url).start(player_symbol="O").board
        page = Player(web.url).post("/start", {"X-Forwarded-Proto": "https"})
    assert ("Secure" in page.response.history[0].headers["Set-Cookie"], proxied) == (True, [])


class TestThroughARelay:
    @pytest.fixture(scope="class")
    @classmethod
    def _relayed(cls, real_api):
        relay = Relay(real_api.url)
        with (
            stand_in(relay) as url,
            web_service(url, API_TIMEOUT_SECONDS=3, WEB_CONCURRENCY=1) as web,
        ):
            yield relay, web

    @pytest.fixture
    def player(self, relayed_web):
        player = Player(relayed_web.url)
        player.start()
        return player

    def test_a_move_costs_one_call_over_a_kept_connection(self, player, relay):
        relay.calls.clear()
        player.play(0, 1)
        player.get()
        assert [route for route, _, _ in relay.calls] == ["/predict_move"] * 2
        assert len({address for _, address, _ in relay.calls}) == 1

    @pytest.mark.parametrize(
        ("fault", "words"), [("down", "cannot be reached"), ("slow", "took too long")]
    )
    def test_a_fault_is_told_and_logged(self, player, relay, relayed_web, fault, words):
        relay.fault = fault
        page = player.play(0)
        assert (page.board, page.paused, words in page.text) == ("X........", True, True)
        assert f"request_id={relay.calls[-1][2]}" in relayed_web.output
        relay.fault = None
        assert player.post("/ai_turn").board == "X...O...."


@pytest.mark.slow
def test_a_reply_that_trickles_in_for_ever_counts_as_slow():
    def trickle(handler, _body):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n")
        for _ in range(400):
            handler.wfile.write(b" ")
            time.sleep(0.1)

    with stand_in(trickle) as url, web_service(url, request_seconds=2, WEB_CONCURRENCY=1) as web:
        player = Player(web.url)
        player.start()
        page = player.play(0)
    assert (page.board, "took too long" in page.text) == ("X........", True)
