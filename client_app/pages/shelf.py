"""The rooms in which this browser has a seat. A cookie lists them, so there are no accounts."""

import re
from contextlib import suppress
from typing import NamedTuple

from flask import request

from client_app.game.history import Mark
from client_app.game.room import Room, run_clock
from client_app.pages import cookies, seats
from client_app.store.database import StoreError
from client_app.store.rooms import Store

LIST_COOKIE = "tictactoe_rooms"
LATEST_COOKIE = "tictactoe_room"  # release 1.1 kept only one code, in this
MOST_ROOMS = 30
SEAT_LETTERS = 8  # of a seat's hash: enough to tell it from the other, and no secret


class Listed(NamedTuple):
    code: str
    room: Room
    you: Mark | None


def _seats_by_code() -> dict[str, str]:
    text = request.cookies.get(LIST_COOKIE, "")
    found = dict(re.findall(f"({seats.CODE_PATTERN})([0-9a-f]{{{SEAT_LETTERS}}})", text))
    latest = request.cookies.get(LATEST_COOKIE, "")
    if not text and re.fullmatch(seats.CODE_PATTERN, latest):
        found[latest] = seats.seat(latest)[:SEAT_LETTERS]
    return dict(list(found.items())[:MOST_ROOMS])


def _keep(seats_by_code: dict[str, str]) -> None:
    cookies.set_helper(LIST_COOKIE, ".".join(map("".join, seats_by_code.items())) or ".")


def list_rooms(store: Store) -> tuple[list[Listed], int]:
    """List this browser's rooms, its turn first and finished last, and count those gone."""
    if not (mine := _seats_by_code()):
        return [], 0
    found = []
    for code, room in store.load_all(list(mine)).items():
        run_clock(room)
        marks = (mark for mark, seat in room.seats.items() if seat.startswith(mine[code]))
        found.append(Listed(code, room, next(marks, None)))
    found.sort(key=lambda entry: (not entry.room.waits_for(entry.you), bool(entry.room.winner)))
    return found, len(mine) - len(found)


def keep_only(rooms: list[Listed]) -> None:
    mine = _seats_by_code()
    _keep({code: mine[code] for code, *_ in rooms})


def add(store: Store, code: str, seat: str) -> bool:
    """Put a room on this browser's list, and tell whether another had to leave it."""
    mine, seat = _seats_by_code(), seat[:SEAT_LETTERS]
    if mine.get(code) == seat:
        return False
    if code not in mine and len(mine) == MOST_ROOMS:  # rooms that are gone make way first
        mine = {entry.code: mine[entry.code] for entry in list_rooms(store)[0]}
    is_full = code not in mine and len(mine) == MOST_ROOMS
    if is_full:
        mine.popitem()
    _keep(mine | {code: seat})
    return is_full


def remove(code: str) -> None:
    _keep({other: seat for other, seat in _seats_by_code().items() if other != code})


def rooms_that_wait(store: Store, apart_from: str = "") -> list[str] | None:
    """List the rooms in which it is this player's turn. None if there are no rooms to watch."""
    if not _seats_by_code().keys() - {apart_from}:
        return None
    with suppress(StoreError):
        rooms = list_rooms(store)[0]
        return [code for code, room, you in rooms if room.waits_for(you) and code != apart_from]
    return []
