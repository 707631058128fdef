"""No game is lost on time while the site cannot take a move. These use the real clock."""

import sqlite3
import time
from contextlib import closing, contextmanager

import psycopg
import pytest

from shared_tests.guest import play, seated
from shared_tests.services import api_service, wait_until, web_service

pytestmark = pytest.mark.slow
ROOMS, CLOCK_SECONDS, OUTAGE_SECONDS = 50, 10, 15


@contextmanager
def locked(store):
    if store.startswith("sqlite"):
        with closing(sqlite3.connect(store.removeprefix("sqlite:///"), timeout=30)) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield
    else:
        with psycopg.connect(store) as connection:
            connection.execute("LOCK TABLE rooms, room_uptime")
            yield


@contextmanager
def stopped(*services):
    for service in services:
        service.kill()
    yield
    for service in services:
        service.start()


def test_time_in_an_outage_is_given_back_and_a_late_player_still_loses(new_store):
    store = new_store()
    with (
        api_service(WEB_CONCURRENCY=1) as api,
        web_service(api.url, ROOMS_URL=store, WEB_CONCURRENCY=2) as web,
    ):
        rooms = [seated(web.url, clock=CLOCK_SECONDS, variant="4x4") for _ in range(ROOMS)]
        for players in rooms:
            players[0].act("move/0")

        def move_everywhere(ply, cell):
            # Without the pages, so that even a busy machine gets round well within the clock.
            for players in rooms:
                mover = players[ply % 2]
                mover.session.post(f"{web.url}{mover.room}/move/{cell}", allow_redirects=False)

        outages = [stopped(web), locked(store), stopped(api), stopped(api, web)]
        for ply, outage in enumerate(outages, start=1):
            move_everywhere(ply, ply)
            with outage:
                time.sleep(OUTAGE_SECONDS)
        move_everywhere(5, 5)
        states = [players[0].state() for players in rooms]
        assert [len(state["moves"]) for state in states] == [6] * ROOMS

        late = seated(web.url, clock=CLOCK_SECONDS)
        play(late, 0, 4)
        wait_until(lambda: late[1].state()["timed_out"], 120)
