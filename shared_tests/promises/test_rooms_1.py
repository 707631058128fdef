"""A store of schema 1, and its players' cookies. Never edit the files in rooms_1/."""

import json
import shutil
import time
from pathlib import Path

from shared_tests.guest import Guest, run_sql
from shared_tests.services import web_service

FROZEN = Path(__file__).with_name("rooms_1")


def test_every_room_and_seat_opens_whole(api, tmp_path):
    store = f"sqlite:///{shutil.copy(FROZEN / 'rooms.sqlite3', tmp_path)}"
    run_sql(store, f"UPDATE rooms SET changed_at = {int(time.time())}")  # or they would expire
    with web_service(
        api.url, ROOMS_URL=store, FLASK_SECRET_KEY="a rotated secret, unlike theirs"
    ) as web:
        guests = []
        for player in map(json.loads, (FROZEN / "players.jsonl").read_text().splitlines()):
            guests.append(guest := Guest(web.url, player["room"]))
            guest.session.cookies.update(player["cookies"])
            assert player["state"].items() <= guest.state().items()
            assert guest.look().response.ok
        assert len(guests) == 8
        guests[1].act("takeback")
        assert guests[2].state()["moves"] == [112]
