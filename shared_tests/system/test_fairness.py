"""One caller must not hold up the rest.

The tests check order and outcomes, but a long search lasts 3 s by the clock, and what they
do meanwhile must fit into that.
"""

import json
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import islice

import pytest
import requests

from shared_tests.player import Player
from shared_tests.services import (
    TICTACTOE,
    Service,
    api_service,
    free_port,
    wait_until,
)

pytestmark = pytest.mark.slow

GOMOKU = {"moves": [112, 113], "rows": 15, "win_length": 5}
LONG = {**GOMOKU, "time_limit_ms": 3000}


def raw_post(route, fields, extra_length=0):
    body = fields if isinstance(fields, bytes) else json.dumps(fields).encode()
    kind = "Content-Type: application/x-www-form-urlencoded"
    head = (
        f"POST {route} HTTP/1.1\r\nHost: x\r\n{kind}\r\nContent-Length: {len(body) + extra_length}"
    )
    return head.encode() + b"\r\n\r\n" + body


def connect(service):
    return socket.create_connection(("127.0.0.1", service.port), 60)


@pytest.fixture
def one_worker():
    with api_service(WEB_CONCURRENCY=1, MAX_SEARCHES=2) as api:
        yield api


def status_of(api, route, fields):
    return requests.post(api.url + route, json=fields).status_code


@contextmanager
def full_of_analyses(api):
    with ExitStack() as stack:
        callers = [stack.enter_context(connect(api)) for _ in range(2)]
        for caller in callers:
            caller.sendall(raw_post("/analyze", LONG))
        assert requests.get(f"{api.url}/health").ok
        assert status_of(api, "/analyze", LONG) == 503
        yield callers


def is_answered(caller):
    caller.setblocking(False)
    try:
        return bool(caller.recv(1, socket.MSG_PEEK))
    except BlockingIOError:
        return False
    finally:
        caller.settimeout(60)


def test_a_caller_is_answered_in_the_middle_of_anothers_pipeline(one_worker):
    count, heard = 6000, []
    with connect(one_worker) as greedy, ThreadPoolExecutor(2) as pool:

        def listen():
            with greedy.makefile("rb") as lines:
                heard.extend(islice((line for line in lines if b"200 OK" in line), count))

        pool.submit(greedy.sendall, b"GET /health HTTP/1.1\r\nHost: x\r\n\r\n" * count)
        listening = pool.submit(listen)
        wait_until(lambda: heard)
        assert requests.get(f"{one_worker.url}/health").ok
        assert len(heard) < count / 2
        listening.result()
        assert len(heard) == count


def test_a_search_ends_when_its_caller_leaves(one_worker):
    with full_of_analyses(one_worker):
        pass
    for _ in range(3):  # turns for the searches to notice in
        requests.get(f"{one_worker.url}/health")
    assert status_of(one_worker, "/analyze", GOMOKU) == 200


def test_a_quick_search_needs_no_slot_and_a_move_takes_an_analysiss(one_worker):
    with full_of_analyses(one_worker) as callers:
        quick = {"moves": [5], "rows": 4, "win_length": 4}
        assert [status_of(one_worker, r, quick) for r in ("/predict_move", "/analyze")] == [200] * 2
        assert not any(map(is_answered, callers))
        assert status_of(one_worker, "/predict_move", GOMOKU) == 200
        assert sum(map(is_answered, callers)) == 1
        assert [caller.recv(12) for caller in callers] == [b"HTTP/1.1 200"] * 2


def own_server(code, port):
    """Our server around an app that the code makes, after the code has had its say."""
    script = (
        "from service_common import lifetime, server\n"
        f"listener = server.listen('127.0.0.1', {port}, '', '')\n{code}\n"
        "server.serve('It', create_app, listener)"
    )
    return Service([sys.executable, "-c", script], port, WEB_CONCURRENCY=1)


EARLY_CALLER = """
import socket, flask
early = socket.create_connection(listener.getsockname())
early.sendall(b"GET /early HTTP/1.1\\r\\nHost: x\\r\\n\\r\\n")
def create_app():
    app, seen = flask.Flask("test"), []
    def note():
        connection = flask.request.environ["gunicorn.socket"]
        seen.append(bool(connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))
        return ""
    app.add_url_rule("/early", "early", note)
    app.add_url_rule("/health", "health", lambda: seen)
    return app
"""


def test_a_connection_made_during_the_start_sends_without_delay():
    with own_server(EARLY_CALLER, free_port()) as service:
        wait_until(lambda: requests.get(f"{service.url}/health").json())
        assert requests.get(f"{service.url}/health").json() == [True]


def test_a_slow_body_does_not_use_up_the_time_for_its_search():
    code = (
        "lifetime.REQUEST_SECONDS = 5\n"
        "def create_app(): import api_server.web.factory as f; return f.create_app()"
    )
    with own_server(code, free_port()) as api, connect(api) as caller:
        request = raw_post("/predict_move", LONG)
        caller.sendall(request[:-1])
        time.sleep(2.5)
        caller.sendall(request[-1:])
        assert caller.recv(12) == b"HTTP/1.1 200"


def test_a_body_shorter_than_its_length_is_not_acted_on(api, web):
    for service, route, body in [
        (api, "/game_state", {"board": "." * 9}),
        (web, "/start", b"player_symbol=X"),
    ]:
        with connect(service) as caller:
            caller.sendall(raw_post(route, body, extra_length=5))
            caller.shutdown(socket.SHUT_WR)
            assert caller.recv(12) == b"HTTP/1.1 400"


def test_300_moves_at_once_with_room_for_256_open_files():
    port = free_port()
    command = ["sh", "-c", f"ulimit -n 256; exec {TICTACTOE} serve"]
    settings = {"API_PORT": free_port(), "WEB_PORT": port, "WEB_CONCURRENCY": 1}
    with Service(command, port, **settings) as site:
        wait_until(lambda: "to play" in site.output)
        player = Player(site.url)
        player.start()
        move = f"POST /move/0 HTTP/1.0\r\nCookie: tictactoe={player.cookie}\r\n\r\n".encode()
        with ExitStack() as stack:
            callers = [stack.enter_context(connect(site)) for _ in range(300)]
            for caller in callers:
                caller.sendall(move)
            assert {caller.recv(12)[9:] for caller in callers} == {b"303"}
        assert "ERROR" not in site.output
        assert "Too many open files" not in site.output
