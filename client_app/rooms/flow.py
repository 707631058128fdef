"""Applies an action to a stored room: once, and only to the version that it was meant for."""

from collections.abc import Callable
from typing import NamedTuple

from client_app.api.replies import RefusedError
from client_app.game.history import Mark
from client_app.rooms import room as actions
from client_app.rooms.room import Room
from client_app.rooms.store import Store

Action = Callable[[Room, Mark], None]


class Attempt(NamedTuple):
    seat: str | None  # the hash of the caller's secret
    version: str | None  # of the page that it came from; a script may not say
    fingerprint: str  # the same when a proxy or a double tap repeats the request
    name: str  # by which the sender's script will ask whether it got through


def join(store: Store, code: str, seat: str, name: str) -> None:
    while not (room := store.load(code)).mark_of(seat):
        room.last_attempts[actions.join(room, seat)] = name
        if store.save(code, room):
            return


def act(store: Store, code: str, attempt: Attempt, action: Action) -> None:
    while True:  # again, if somebody else was quicker to save the room
        room = store.load(code)
        if not (mark := room.mark_of(attempt.seat)):
            raise RefusedError("watching")
        if room.last_requests.get(mark) == attempt.fingerprint:
            return
        if attempt.version not in (None, str(room.version)):
            raise RefusedError("room_changed")
        action(room, mark)
        room.last_requests[mark] = attempt.fingerprint
        room.last_attempts[mark] = attempt.name
        if store.save(code, room):
            return
