"""The one match loop. A player that fails loses that game, and the match goes on."""

import os
import signal
import sys
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial
from itertools import combinations
from multiprocessing import Pool
from random import Random
from typing import Any, Literal, NamedTuple

from api_server.engine.catalogue import LEVELS
from api_server.engine.core.board import Board
from api_server.engine.core.limits import Limits
from api_server.engine.core.players import pick
from api_server.engine.core.position import Position
from api_server.engine.core.record import GameRecord
from api_server.engine.errors import quote
from api_server.engine.levels.turn import as_player
from tictactoe_tools.audit.bots import BotError, FailureKind
from tictactoe_tools.audit.child import end_marked
from tictactoe_tools.machine import STOP_SIGNALS, usable_cpus
from tictactoe_tools.matches.openings import even_openings

Seat = Callable[[GameRecord], int]  # it is asked for each of its moves in one game that X opened


class Entrant(NamedTuple):
    name: str
    sit: Callable[[Random], AbstractContextManager[Seat]]  # it must pickle, to reach a worker
    takes_openings: bool = True


class Pairing(NamedTuple):
    x: Entrant
    o: Entrant
    start: Position
    opening: Sequence[int] = ()
    seed: object = 0


class Played(NamedTuple):
    x: str
    o: str
    moves: tuple[int, ...]
    winner: str
    ending: Literal["rules", FailureKind] = "rules"
    why: str = ""  # it was lost
    lost_at: int | None = None  # the place in `moves` of the move that lost it
    better: Sequence[int] = ()

    @property
    def loser(self) -> str | None:
        return {"X": self.o, "O": self.x}.get(self.winner)

    def points_of(self, name: str) -> float:
        return 0.5 if self.winner == "tie" else float(name != self.loser)


def _level_seat(level: str, limits: Limits, rng: Random) -> AbstractContextManager[Seat]:
    player = as_player(LEVELS[level].strategy, limits)
    return nullcontext(lambda game: pick(player(game.board), rng))


def _random_seat(rng: Random) -> AbstractContextManager[Seat]:
    return nullcontext(lambda game: rng.choice(game.board.legal_moves))


def our_level(level: str, limits: Limits) -> Entrant:
    return Entrant(level, partial(_level_seat, level, limits))


RANDOM = Entrant("random", _random_seat)


def play_game(pairing: Pairing, rng: Random | None = None) -> Played:
    """Play one game. Its luck comes from its seed, unless several games share an `rng`."""
    x, o, start, opening, seed = pairing
    game, rng = GameRecord.replay(Board.new_game(start), opening), rng or Random(str(seed))
    with ExitStack() as stack:
        seats: dict[str, Seat] = {}
        try:
            while mark := game.board.to_move:
                if mark not in seats:
                    seats[mark] = stack.enter_context((x if mark == "X" else o).sit(rng))
                game = game.play(checked(seats[mark](game), game.board))
        except BotError as error:
            winner = game.board.opponent
            return Played(x.name, o.name, game.moves, winner, error.kind, f"It {error}.")
    return Played(x.name, o.name, game.moves, str(game.board.winner))


def checked(cell: int, board: Board) -> int:
    if cell in board.legal_moves:
        return cell
    grid = board.position.grid
    if cell not in range(grid.size):
        raise BotError("illegal_move", f"played {quote(cell)}, but cells run to {grid.size - 1}")
    square = f"{grid.square_name(cell)}, which is cell {cell}"
    raise BotError("illegal_move", f"played {square}, but {board.position.why_not(cell)}")


def round_robin(
    entrants: Sequence[Entrant],
    start: Position,
    games: int,
    seed: int,
    openings: Iterable[Sequence[int]] | None = None,
) -> Iterator[Pairing]:
    """Pair everybody a game at a time, so that a match that is cut short is still fair."""
    openings = iter(openings or even_openings(start, Random(seed)))
    for number in range(games):
        if number % 2 == 0:  # each opening is played with both colours
            opening = next(openings)
        for pair, ((i, one), (j, other)) in enumerate(combinations(enumerate(entrants), 2)):
            # Pairs differ in who begins as X, so that an odd game favours no place in the list.
            x, o = (one, other) if (number + i + j) % 2 else (other, one)
            moves = opening if x.takes_openings and o.takes_openings else ()
            yield Pairing(x, o, start, moves, (seed, number, pair))


def play_games(
    pairings: Iterable[Pairing],
    play: Callable[[Pairing], Any] = play_game,
) -> Generator[Any, None, None]:
    """Play on every core, and yield each result as it comes. Leaving early ends the games."""
    try:
        with Pool(usable_cpus(), _leave_tidily) as pool:
            yield from pool.imap_unordered(play, pairings)
            # Let the workers leave by themselves. One that is about to wait can miss a SIGTERM.
            pool.close()
            pool.join()
    finally:
        end_marked(f"{os.getpid()} ")  # a worker may have been ended just as it started a bot


def _leave_tidily() -> None:
    """A worker that the pool ends must first end its bots. Ctrl-C is the parent's to handle."""
    for stop in STOP_SIGNALS - {signal.SIGTERM}:
        signal.signal(stop, lambda *_: None)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
