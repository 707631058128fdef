"""A room, and what each action does to it. Nothing here knows Flask or the store.

Stored rooms must keep opening: give a new field a default, and for any other change
raise store.SCHEMA and migrate.
"""

from typing import Literal

from msgspec import Struct, field

from client_app.api.replies import IllegalError, Referee, RefusedError
from client_app.game.catalogue import Winner
from client_app.game.history import OTHER, Mark
from client_app.game.record import Record


class Offer(Struct):
    kind: Literal["rematch", "takeback"]
    by: Mark
    declined: bool = False  # kept until the next change, so that whoever asked is told


class Room(Record, kw_only=True):
    board: str
    seats: dict[Mark, str]  # a hash of each holder's secret
    version: int = 1
    resigned: bool = False
    offer: Offer | None = None
    just_took_back: bool = False
    score: dict[Winner, int] = field(default_factory=dict)
    last_attempts: dict[Mark, str] = field(default_factory=dict)  # as the script named them
    last_requests: dict[Mark, str] = field(
        default_factory=dict
    )  # tells a repeated request from a new one

    @property
    def variant_key(self) -> str:
        return self.board

    @property
    def is_waiting(self) -> bool:
        return len(self.seats) < len(OTHER)

    @property
    def open_offer(self) -> Offer | None:
        return self.offer if self.offer and not self.offer.declined else None

    def mark_of(self, seat: str | None) -> Mark | None:
        return next((mark for mark, holder in self.seats.items() if holder == seat), None)

    def last_ply_of(self, mark: Mark) -> int | None:
        """Where in `moves` this side's latest move is."""
        plies = range(len(self.moves))
        return max((ply for ply in plies if self.mark_at(ply) == mark), default=None)


def join(room: Room, seat: str) -> Mark:
    if not room.is_waiting:
        raise RefusedError("room_full")
    (taken,) = room.seats
    room.seats[OTHER[taken]] = seat
    return OTHER[taken]


def move(room: Room, mark: Mark, cell: int, referee: Referee) -> None:
    _require_play(room)
    if room.to_move != mark:
        raise RefusedError("not_your_turn")
    room.play(cell, referee.catalogue())
    _consult(room, referee)
    room.offer, room.just_took_back = None, False  # moving on is an answer too
    if room.winner:
        _end(room, room.winner)


def resign(room: Room, mark: Mark) -> None:
    _require_play(room)
    room.resigned = True
    _end(room, OTHER[mark])


def takeback(room: Room, mark: Mark, referee: Referee) -> None:
    """Ask to take one's last move back, or agree to the other player's request."""
    _require_play(room)
    if room.offer == Offer("takeback", OTHER[mark]):
        room.rewind(room.last_ply_of(OTHER[mark]) or 0)
        _consult(room, referee)
        room.offer, room.just_took_back = None, True
    elif room.last_ply_of(mark) is None:
        raise RefusedError("no_undo")
    else:
        _offer(room, Offer("takeback", mark))


def rematch(room: Room, mark: Mark, referee: Referee) -> None:
    """Offer another game, or agree to the other player's offer."""
    if not room.winner:
        raise RefusedError("not_over")
    if room.offer == Offer("rematch", OTHER[mark]):
        variant = room.variant(referee.catalogue())
        room.rewind(0)
        room.note(variant.start, variant)
        room.first, room.resigned, room.offer = OTHER[room.first], False, None
    else:
        _offer(room, Offer("rematch", mark))


def decline(room: Room, mark: Mark) -> None:
    """Refuse the other player's offer, or withdraw one's own."""
    if not (offer := room.open_offer):
        raise RefusedError("no_offer")
    room.offer = None if offer.by == mark else Offer(offer.kind, offer.by, declined=True)


def _consult(room: Room, referee: Referee) -> None:
    history = room.history(referee.catalogue())
    try:
        room.note(referee.state(history), history.variant)
    except IllegalError:
        raise RefusedError("closed") from None


def _offer(room: Room, offer: Offer) -> None:
    if room.offer == offer:
        raise RefusedError("already_asked")
    room.offer = offer


def _require_play(room: Room) -> None:
    if room.is_waiting:
        raise RefusedError("no_friend_yet")
    if room.winner:
        raise RefusedError("room_over")


def _end(room: Room, winner: Winner) -> None:
    room.winner, room.offer, room.just_took_back = winner, None, False
    room.score[winner] = room.score.get(winner, 0) + 1
