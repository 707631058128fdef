"""A room, and what each action does to it. Nothing here knows Flask or the store.

Stored rooms must keep opening: give a new field a default, and for any other change
raise store.SCHEMA and migrate.
"""

import time
from typing import Literal

from msgspec import Struct, field
from msgspec.structs import replace

from client_app.game.catalogue import Catalogue, Winner
from client_app.game.history import OTHER, History, Mark
from client_app.game.record import Record
from client_app.game.replies import IllegalError, Referee, RefusedError

CLOCKS = (10, 30, 60)  # seconds a move


def now_ms() -> int:
    return round(time.time() * 1000)


class Offer(Struct):
    kind: Literal["rematch", "takeback"]
    by: Mark
    declined: bool = False  # kept until the next change, so that whoever asked is told
    board: str | None = None  # for a rematch on another one
    clock: int | None = None  # for a rematch with another one; 0 is no clock


class Room(Record, kw_only=True):
    board: str
    seats: dict[Mark, str]  # a hash of each holder's secret
    version: int = 1
    resigned: bool = False
    offer: Offer | None = None
    just_took_back: bool = False
    score: dict[Winner, int] = field(default_factory=dict)
    last_attempts: dict[Mark, str] = field(default_factory=dict)  # as the script named them
    last_requests: dict[Mark, str] = field(default_factory=dict)  # to recognise a repeat
    clock: int | None = None
    deadline: int | None = None  # in milliseconds since 1970, while the clock runs
    timed_out: bool = False
    lost_ms: int | None = None  # the site's total of outages that `deadline` allows for
    names: dict[Mark, str] = field(default_factory=dict)
    guest_has_played: bool = False  # even if that move was taken back
    position_version: int | None = None  # the version that last changed the board
    changed_at: int = 0  # in seconds since 1970; the store fills it in

    def give_back(self, lost_ms: int) -> None:
        """Put the deadline off by the outages since it was set."""
        if self.deadline and self.lost_ms is not None:
            self.deadline += lost_ms - self.lost_ms
        self.lost_ms = lost_ms

    @property
    def variant_key(self) -> str:
        return self.board

    @property
    def is_waiting(self) -> bool:
        return len(self.seats) < len(OTHER)

    @property
    def open_offer(self) -> Offer | None:
        return self.offer if self.offer and not self.offer.declined else None

    @property
    def seconds_left(self) -> float | None:
        return None if self.deadline is None else max(0, self.deadline - now_ms()) / 1000

    @property
    def has_earlier_games(self) -> bool:
        return sum(self.score.values()) > bool(self.winner)

    @property
    def free_to_leave(self) -> Mark | None:
        """The mark of the second to sit down, until they play or a game has a result."""
        *others, guest = self.seats
        has_played = self.guest_has_played or self.last_ply_of(guest) is not None
        return guest if others and not (has_played or self.score) else None

    def waits_for(self, mark: Mark | None) -> bool:
        if self.open_offer:
            return mark == OTHER[self.open_offer.by]
        return mark is not None and not self.is_waiting and mark == self.to_move

    def history(self, catalogue: Catalogue) -> History:
        loser = OTHER.get(self.winner or "") if self.resigned or self.timed_out else None
        return super().history(catalogue)._replace(gave_up=loser)

    def mark_of(self, seat: str | None) -> Mark | None:
        return next((mark for mark, holder in self.seats.items() if holder == seat), None)

    def last_ply_of(self, mark: Mark) -> int | None:
        """Return the index in `moves` of this side's latest move."""
        plies = range(len(self.moves))
        return max((ply for ply in plies if self.mark_at(ply) == mark), default=None)


def join(room: Room, seat: str, name: str) -> Mark:
    if not room.is_waiting:
        raise RefusedError("room_full")
    (taken,) = room.seats
    room.seats[OTHER[taken]] = seat
    room.names |= {OTHER[taken]: name} if name else {}
    return OTHER[taken]


def free_seat(room: Room, _mark: Mark, referee: Referee) -> None:
    """Free the guest's seat, for when the wrong person joined, such as the host's phone."""
    if not (guest := room.free_to_leave):
        raise RefusedError("seat_in_use")
    del room.seats[guest]
    room.names.pop(guest, None)
    _clear(room, referee)


def run_clock(room: Room) -> bool:
    """End the game if the mover's time is up, and tell whether that happened."""
    if room.seconds_left != 0 or not room.to_move:
        return False
    room.timed_out = True
    _end(room, OTHER[room.to_move])
    return True


def restart_clock(room: Room) -> None:
    is_running = len(room.moves) >= 2 and not room.winner  # so both sides have seen the board
    room.deadline = now_ms() + 1000 * room.clock if is_running and room.clock else None


def move(room: Room, mark: Mark, cell: int, referee: Referee) -> None:
    _require_play(room)
    if room.to_move != mark:
        raise RefusedError("not_your_turn")
    room.play(cell, referee.catalogue())
    _consult(room, referee)
    is_an_answer = room.offer == Offer("takeback", OTHER[mark])
    room.offer = Offer("takeback", OTHER[mark], declined=True) if is_an_answer else None
    room.just_took_back = False
    room.guest_has_played |= mark == list(room.seats)[-1]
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


def rematch(
    room: Room, mark: Mark, referee: Referee, board: str | None = None, clock: int | None = None
) -> None:
    """Offer another game, or agree to the other player's offer unless these terms differ."""
    if not room.winner:
        raise RefusedError("not_over")
    offer, present_clock = room.open_offer, room.clock or 0
    if offer and offer.by != mark:
        next_board = offer.board or room.board
        next_clock = present_clock if offer.clock is None else offer.clock
        if board in (None, next_board) and clock in (None, next_clock):
            if offer.board and not referee.catalogue().variant(offer.board):
                raise RefusedError("defaults_only")
            room.board, room.clock, room.first = next_board, next_clock or None, OTHER[room.first]
            _clear(room, referee)
            return
    other_board = None if board == room.board else board
    other_clock = None if clock == present_clock else clock
    _offer(room, Offer("rematch", mark, board=other_board, clock=other_clock))


def decline(room: Room, mark: Mark) -> None:
    """Refuse the other player's offer, or withdraw one's own."""
    if not (offer := room.open_offer):
        raise RefusedError("no_offer")
    room.offer = None if offer.by == mark else replace(offer, declined=True)


def _consult(room: Room, referee: Referee) -> None:
    history = room.history(referee.catalogue())
    try:
        room.store_picture(referee.state(history), history.variant)
    except IllegalError:
        raise RefusedError("closed") from None
    restart_clock(room)


def _clear(room: Room, referee: Referee) -> None:
    variant = room.variant(referee.catalogue())
    room.rewind(0)
    room.store_picture(variant.start, variant)
    room.resigned = room.timed_out = room.just_took_back = False
    room.offer = room.deadline = None


def _offer(room: Room, offer: Offer) -> None:
    if room.offer == offer:
        raise RefusedError("already_asked")
    room.offer = offer


def _require_play(room: Room) -> None:
    if room.is_waiting:
        raise RefusedError("no_friend_yet")
    if room.winner:
        raise RefusedError("too_late" if room.timed_out else "room_over")


def _end(room: Room, winner: Winner) -> None:
    room.winner, room.offer, room.just_took_back = winner, None, False
    room.deadline = None
    room.score[winner] = room.score.get(winner, 0) + 1
