"""No latency is checked here; `make bench` has those.

Two tests do need a few requests to fit into a real limit: a search's 3 s, and a body's 15 s.
"""

import json
import selectors
import socket
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack

import pytest
import requests

from shared_tests.nginx import nginx_service
from shared_tests.player import Player
from shared_tests.services import (
    api_service,
    free_port,
    is_gone,
    wait_until,
    web_service,
)

pytestmark = pytest.mark.slow

LONG_SEARCH = {"board": "." * 225, "win_length": 5, "ai_symbol": "X", "time_limit_ms": 3000}
HALF_REQUESTS = [
    b"",
    b"POST /ROUTE HTTP/1.1\r\nHost:",
    b"POST /ROUTE HTTP/1.1\r\nHost: x\r\nContent-Type: application/x-www-form-urlencoded\r\n"
    b"Content-Length: 99\r\n\r\n{",
]


def test_stalled_connections_block_nobody_and_are_dropped(api, web, player):
    with ExitStack() as stack:
        stalled = []
        for port, route in ((api.port, b"predict_move"), (web.port, b"start")):
            for number in range(200):
                connection = stack.enter_context(socket.create_connection(("127.0.0.1", port), 60))
                connection.sendall(HALF_REQUESTS[number % 3].replace(b"ROUTE", route))
                stalled.append((number % 3, connection))
        player.start()
        assert player.finish().over
        with selectors.DefaultSelector() as still_held:
            still_held.register(stalled[2][1], selectors.EVENT_READ)
            assert not still_held.select(0), "the game ended only after they were dropped"
        for kind, connection in stalled:
            heard = stack.enter_context(connection.makefile("rb")).read()
            assert heard.startswith(b"HTTP/1.1 408") if kind == 2 else heard == b""


def test_searches_beyond_the_limit_get_503_while_short_requests_go_on():
    with (
        api_service(WEB_CONCURRENCY=1) as api,
        web_service(api.url, WEB_CONCURRENCY=1) as web,
        ThreadPoolExecutor(9) as pool,
    ):
        player = Player(web.url)
        player.start(variant="gomoku")
        url = f"{api.url}/predict_move"
        searches = [pool.submit(requests.post, url, json=LONG_SEARCH) for _ in range(9)]
        refused = next(as_completed(searches)).result()
        assert (refused.status_code, refused.json()["code"]) == (503, "busy")
        assert refused.headers["Retry-After"] == "1"
        assert "Retry-After" in refused.headers["Access-Control-Expose-Headers"]
        assert refused.headers["Access-Control-Allow-Origin"] == "*"

        assert requests.post(url, json={"board": "X........", "ai_symbol": "O"}).ok
        page = player.play(112)
        assert ("busy, try again" in page.text, page.board[112]) == (True, "X")
        assert sum(search.done() for search in searches) == 1
        assert sorted(search.result().status_code for search in searches) == [200] * 8 + [503]
        assert "O" in player.post("/ai_turn").board


def test_200_players_at_once_finish_their_own_games(web):
    everyone = threading.Barrier(200)

    def play(number):
        player = Player(web.url)
        game = player.start(difficulty="easy").stamp["game"]
        everyone.wait(120)
        assert player.play(number % 9).board[number % 9] == "X"
        page = player.finish()
        assert (page.stamp["game"], sum(page.score.values())) == (game, 1)
        return game

    with ThreadPoolExecutor(200) as pool:
        assert len(set(pool.map(play, range(200)))) == 200


def test_a_game_outlives_killed_workers_and_restarts():
    with api_service(WEB_CONCURRENCY=1) as api, web_service(api.url, WEB_CONCURRENCY=1) as web:
        player = Player(web.url)
        player.start(mode="two_player")
        player.play(0)
        for worker in api.descendants + web.descendants:
            worker.kill()
        assert player.play(4).board == "X...O...."
        api.stop()
        assert player.play(8).paused
        web.stop()
        web.start()
        api.start()
        assert not player.post("/ai_turn").paused
        assert player.finish().board[::4] == "XOX"


def test_sigterm_finishes_the_request_in_flight_despite_idle_connections():
    with (
        api_service(WEB_CONCURRENCY=1) as api,
        socket.create_connection(("127.0.0.1", api.port)),
        ThreadPoolExecutor(1) as pool,
    ):
        (worker,) = api.descendants
        idle = worker.cpu_times().user
        search = pool.submit(requests.post, f"{api.url}/predict_move", json.dumps(LONG_SEARCH))
        wait_until(lambda: worker.cpu_times().user > idle + 0.1)
        api.process.terminate()
        assert search.result().json()["status"] == "success"
        assert api.process.wait(10) == 0
        assert is_gone(worker)
        assert "timeout" not in api.output


def test_behind_nginx_no_game_is_lost_when_replicas_die(tmp_path):
    api_port, https_port = free_port(), free_port()
    with ExitStack() as stack:
        apis = [stack.enter_context(api_service(WEB_CONCURRENCY=1)) for _ in range(2)]
        webs = [
            stack.enter_context(
                web_service(f"http://127.0.0.1:{api_port}", TRUSTED_PROXIES=1, WEB_CONCURRENCY=1)
            )
            for _ in range(2)
        ]
        ports = dict(zip((5010, 5020, 5011, 5021), (s.port for s in apis + webs), strict=True))
        stack.enter_context(nginx_service(tmp_path, {**ports, 5000: api_port, 443: https_port}))

        players = [Player(f"https://127.0.0.1:{https_port}") for _ in range(30)]
        for player in players:
            player.session.verify = str(tmp_path / "fullchain.pem")
            player.session.headers["Origin"] = player.url
            player.start()
            assert player.play(0).board == "X...O...."
            assert all(cookie.secure for cookie in player.session.cookies)
        for replica in apis + webs:
            assert replica.descendants[0].net_connections()[1:], "not in use"

        with ThreadPoolExecutor(10) as pool:
            games = [pool.submit(player.finish_patiently) for player in players]
            next(as_completed(games))
            apis[0].kill()
            webs[0].kill()
            assert not all(game.done() for game in games)
            assert [game.result().score for game in games] == [{"lost": 1}] * 30


@pytest.mark.parametrize(("service", "route"), [("api", "/predict_move"), ("web", "/start")])
@pytest.mark.parametrize(
    ("chunks", "status"),
    [(b"zz\r\n", b"400"), (b"11000\r\n" + b"a" * 0x11000 + b"\r\n0\r\n\r\n", b"413")],
    ids=["garbled", "oversized"],
)
def test_bad_chunked_bodies_get_a_4xx(request, service, route, chunks, status):
    head = (
        f"POST {route} HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n"
        "Content-Type: application/x-www-form-urlencoded\r\n\r\n"
    )
    port = request.getfixturevalue(service).port
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(head.encode() + chunks)
        assert connection.recv(999).split()[1] == status
