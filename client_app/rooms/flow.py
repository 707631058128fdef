"""Applies an action to a stored room: once, and only to the version that it was meant for."""

from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

from client_app.game import room as changes
from client_app.game.history import Mark
from client_app.game.replies import ApiError, RefusedError
from client_app.game.room import Room
from client_app.store.rooms import Store

Action = Callable[[Room, Mark], None]


class Attempt(NamedTuple):
    seat: str | None  # the hash of the caller's secret
    version: str | None  # of the page that it came from; a script may not say
    fingerprint: str  # the same when a proxy or a double tap repeats the request
    name: str  # by which the sender's script will ask whether it got through


def load_room(store: Store, code: str) -> Room:
    """Load a room, and store a loss on time if one is due, since no timer does that."""
    room = store.load(code)
    if room.seconds_left == 0 and store.uptime.note():  # or an outage has only just begun
        while changes.run_clock(room := store.load(code)):
            store.save(code, room)
    return room


def join(store: Store, code: str, seat: str, nickname: str, attempt_name: str) -> None:
    while not (room := store.load(code)).mark_of(seat):
        room.last_attempts[changes.join(room, seat, nickname)] = attempt_name
        if store.save(code, room):
            return


def act(store: Store, code: str, attempt: Attempt, action: Action, is_move: bool = False) -> None:
    while True:  # again, if somebody else was quicker to save the room
        room = load_room(store, code)
        if not (mark := room.mark_of(attempt.seat)):
            raise RefusedError("watching")
        if room.last_requests.get(mark) == attempt.fingerprint:
            return
        # A move holds for as long as the board stays the same, whatever is offered meanwhile.
        oldest = (is_move and room.position_version) or room.version
        if attempt.version not in (None, *map(str, range(oldest, room.version + 1))):
            raise RefusedError("too_late" if room.timed_out else "room_changed")
        finished = deepcopy(room) if room.winner else None
        position = room.board, room.first, list(room.moves)
        try:
            action(room, mark)
        except ApiError:
            _give_time_back(store, code, room.version)
            raise
        is_same = position == (room.board, room.first, room.moves)
        room.position_version = (
            (room.position_version or room.version) if is_same else room.version + 1
        )
        room.last_requests[mark] = attempt.fingerprint
        room.last_attempts[mark] = attempt.name
        if store.save(code, room, earlier=finished if room.score and not room.winner else None):
            return


def _give_time_back(store: Store, code: str, version: int) -> None:
    """Nobody should lose on time because the API could not check their move."""
    if (room := store.load(code)).deadline and room.version == version:
        changes.restart_clock(room)
        store.save(code, room)
