"""Limits, outages and replicas."""

import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress

import psutil
import pytest
import requests
import websocket

from client_app.store import sqlite
from shared_tests.guest import Guest, hear, play, run_sql, seated
from shared_tests.in_process import web_app
from shared_tests.nginx import nginx_service
from shared_tests.postgres import Postgres
from shared_tests.services import free_port, wait_until, web_service

pytestmark = pytest.mark.slow


def assert_only_rooms_suffer(url, words):
    guest = Guest(url)
    page = guest.make_room()
    assert (page.response.status_code, words in page.text) == (503, True)
    guest.start()
    assert guest.play(0).board == "X...O...."


def test_rooms_for_each_caller_and_in_all_are_limited(api, new_store):
    limits = {"ROOMS_PER_CALLER": 2, "MAX_ROOMS": 5, "TRUSTED_PROXIES": 1}
    with web_app(api.url, ROOMS_URL=new_store(), **limits) as web:
        callers = ["203.0.113.1"] * 3 + [f"2001:db8::{n}" for n in (1, 2, 3)] + ["203.0.113.2"] * 2
        pages = [Guest(web.url).post("/rooms", {"X-Forwarded-For": caller}) for caller in callers]
        statuses = [page.response.status_code for page in pages]
        assert statuses == [200, 200, 429, 200, 200, 429, 200, 503]
        assert "is full" in pages[-1].text
        assert "Your turn" not in Guest(web.url, pages[0].path).act("join").text


def test_while_the_api_is_down_no_room_is_harmed(relayed_web, relay):
    maker, friend = seated(relayed_web.url)
    for fault in ("down", (200, b"{}"), (503, b"")):
        relay.fault = fault
        page = maker.act("move/0", version=2)
        assert (page.board, "was not made" in page.text) == ("." * 9, True)
    relay.fault = None
    assert maker.act("move/0", version=2).board == friend.look().board == "X........"


def test_the_default_store_lies_beside_the_secret_and_recovers_when_it_can_be_written(
    real_api, tmp_path
):
    obstacle = tmp_path / "rooms.sqlite3"
    obstacle.mkdir()  # permissions would not stop root
    with web_service(
        real_api.url, ROOMS_URL="", FLASK_SECRET_KEY_FILE=tmp_path / "secret_key"
    ) as web:
        assert_only_rooms_suffer(web.url, "cannot be written to")
        assert str(obstacle) in web.output
        obstacle.rmdir()
        players = seated(web.url)
        play(players, 0, 4)
        web.stop()
        web.start()
        assert play(players, 8).board == "X...O...X"
    assert obstacle.is_file()


def test_a_full_disk_loses_no_move_that_was_acknowledged(real_api, tmp_path):
    with web_service(
        real_api.url, ROOMS_URL=f"sqlite:///{tmp_path}/rooms", WEB_CONCURRENCY=1
    ) as web:
        maker, friend = seated(web.url)
        maker.act("move/0")
        (worker,) = web.descendants
        no_limit = worker.rlimit(psutil.RLIMIT_FSIZE)
        worker.rlimit(psutil.RLIMIT_FSIZE, (1, no_limit[1]))  # no file can be written to
        assert friend.act("move/4").response.status_code == 503
        assert_only_rooms_suffer(web.url, "cannot be written to")
        worker.rlimit(psutil.RLIMIT_FSIZE, no_limit)
        assert friend.act("move/8").board == "X.......O"


def test_a_store_from_a_newer_release_is_left_alone(api, new_store):
    store = new_store()
    run_sql(store, "CREATE TABLE room_schema (version BIGINT)")
    run_sql(store, "INSERT INTO room_schema VALUES (99)")
    with web_app(api.url, ROOMS_URL=store) as web:
        assert_only_rooms_suffer(web.url, "newer version")
    assert run_sql(store, "SELECT version FROM room_schema") == [(99,)]


def test_it_starts_without_postgres_and_open_sockets_outlast_its_restart(real_api):
    with Postgres(waits_for_disk=False) as postgres:
        store = postgres.new_database()
        postgres.stop()
        with web_service(real_api.url, ROOMS_URL=store) as web:
            assert_only_rooms_suffer(web.url, "cannot be reached")
            postgres.start()
            wait_until(lambda: Guest(web.url).make_room().response.ok)
            maker, friend = seated(web.url)
            with friend.listening() as socket:
                hear(socket, version=2)
                postgres.stop()
                page = maker.act("move/0")
                assert (page.response.status_code, "by itself" in page.text) == (503, True)
                postgres.start()
                wait_until(lambda: maker.act("move/0", version=2).board == "X........")
                hear(socket, version=3)


def test_behind_nginx_no_acknowledged_move_is_lost_when_a_replica_is_killed(
    real_api, postgres, tmp_path
):
    settings = {"ROOMS_URL": postgres.new_database(), "TRUSTED_PROXIES": 1, "WEB_CONCURRENCY": 1}
    port = free_port()
    with ExitStack() as stack:
        doomed, survivor = (
            stack.enter_context(web_service(real_api.url, **settings)) for _ in range(2)
        )
        ports = {5010: real_api.port, 5020: real_api.port, 5011: doomed.port, 5021: survivor.port}
        stack.enter_context(nginx_service(tmp_path, {**ports, 5000: free_port(), 443: port}))

        def through_nginx(guest):
            guest = guest.twin(f"https://127.0.0.1:{port}")
            guest.session.verify = str(tmp_path / "fullchain.pem")
            return guest

        rooms = [seated(survivor.url, variant="gomoku") for _ in range(6)]
        # Each maker listens on the replica that will die, and each friend on the other.
        makers = [stack.enter_context(maker.twin(doomed.url).listening()) for maker, _ in rooms]
        friends = [stack.enter_context(friend.listening()) for _, friend in rooms]
        cells = [row * 15 + column for row in range(0, 15, 2) for column in range(0, 12, 4)]
        halfway, killed = threading.Event(), threading.Event()

        def play_on(players, socket):
            for number, cell in enumerate(cells):
                if cell == cells[-2]:  # however fast a game goes, the kill comes within it
                    assert killed.wait(60)
                player = through_nginx(players[number % 2])

                def is_acknowledged(player=player, number=number, cell=cell):
                    with suppress(requests.RequestException):
                        return player.act(f"move/{cell}", version=2 + number).response.ok

                wait_until(is_acknowledged)
                assert player.state()["moves"] == cells[: number + 1]
                if number == 4:
                    with suppress(websocket.WebSocketException, OSError):
                        hear(socket, version=7)
                        halfway.set()

        with ThreadPoolExecutor(len(rooms)) as pool:
            games = list(map(pool.submit, [play_on] * len(rooms), rooms, makers))
            assert halfway.wait(60)
            doomed.kill()
            assert not any(game.done() for game in games)
            killed.set()
            for game in games:
                game.result()
        for (maker, _), socket in zip(rooms, friends, strict=True):
            hear(socket, version=2 + len(cells))
            with through_nginx(maker).listening() as reconnected:
                hear(reconnected, version=2 + len(cells), present=["O"])


def test_sqlites_log_stays_small_and_is_copied_only_while_nobody_can_write(tmp_path, monkeypatch):
    path, connect, could_write, opened = tmp_path / "rooms", sqlite3.connect, [], ExitStack()

    def notice(sql):
        if sql == "PRAGMA wal_checkpoint":
            could_write.append(False)
            with closing(connect(path, timeout=0)) as rival, suppress(sqlite3.OperationalError):
                could_write[-1] = bool(rival.execute("BEGIN IMMEDIATE"))

    def watched(*arguments, **options):
        connection = opened.enter_context(closing(connect(*arguments, **options)))
        connection.set_trace_callback(notice)
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    monkeypatch.setattr(sqlite, "WRITES_BETWEEN_CHECKPOINTS", 10)
    database = sqlite.SqliteDatabase(path)
    with opened:
        for _ in range(100):
            with database.session(write=True) as session:
                session.prepare()
                session.announce("a move")
                assert session.execute("PRAGMA wal_autocheckpoint").fetchall() == [(0,)]
        assert (tmp_path / "rooms-wal").stat().st_size < 20 * 4096
    assert could_write == [False] * 10
