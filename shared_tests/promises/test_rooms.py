"""Stores that releases wrote, and their players' cookies. Never edit those files."""

import json
import shutil
import time
from pathlib import Path

import pytest

from shared_tests.guest import Guest, run_sql
from shared_tests.in_process import web_app


@pytest.mark.parametrize(("name", "count", "asked"), [("rooms_1", 8, 1), ("release_2", 9, 0)])
def test_every_room_and_seat_opens_whole(api, tmp_path, name, count, asked):
    frozen = Path(__file__).with_name(name)
    store = f"sqlite:///{shutil.copy(frozen / 'rooms.sqlite3', tmp_path)}"
    run_sql(store, f"UPDATE rooms SET changed_at = {int(time.time())}")  # or they would expire
    with web_app(
        api.url, ROOMS_URL=store, FLASK_SECRET_KEY="a rotated secret, unlike theirs"
    ) as web:
        guests = []
        for player in map(json.loads, (frozen / "players.jsonl").read_text().splitlines()):
            guests.append(guest := Guest(web.url, player["room"]))
            guest.session.cookies.update(player["cookies"])
            assert player["state"].items() <= guest.state().items()
            assert guest.look().response.ok
        assert len(guests) == count
        guests[asked].act("takeback")
        assert guests[asked + 1].state()["moves"] == [112]
