"""Seats for other people's programs, which speak the Gomocup protocol or CodinGame's."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from random import Random
from typing import NamedTuple

from api_server.engine.core.grid import Grid
from api_server.engine.core.record import GameRecord
from api_server.engine.errors import quote
from tictactoe_tools.audit.bots import BotError
from tictactoe_tools.audit.child import Child
from tictactoe_tools.audit.convention import OUR_DOING
from tictactoe_tools.matches.referee import Seat, checked

START_SECONDS = 5  # more for the first answer, since the program must start
PAUSE_SECONDS = 0.02  # some programs miss a command that comes straight after their move
CHATTER = re.compile(rb"\A(?:(?:MESSAGE|DEBUG|UNKNOWN).*\n|\s*\n)+")
NO_LIMIT = 2**31 - 1  # the Gomocup protocol's word for it


class Clock(NamedTuple):
    told_ms: int  # what a player is told that it has for a move
    seconds: float  # the CPU time after which it loses


def with_last_words(seat: Seat, last_words: Callable[[], str]) -> Seat:
    """Make a seat whose every failure also tells what the bot last printed."""

    def telling(game: GameRecord) -> int:
        try:
            return checked(seat(game), game.board)
        except BotError as error:
            time.sleep(PAUSE_SECONDS)  # for the thread that listens to it
            problem = str(error).removesuffix(last_words()).replace(OUR_DOING, "")
            raise BotError(error.kind, problem + last_words()) from None

    return telling


def _ask(program: Child, lines: Sequence[str], answer: str, seconds: float) -> tuple[str, ...]:
    line = program.ask("".join(f"{line}\n" for line in lines), seconds, "")
    if not (match := re.fullmatch(answer, line)):
        raise BotError("illegal_move", f"answered {quote(line, 80)}")
    return match.groups()


def _cell(grid: Grid, row: str, column: str) -> int:
    if int(row) not in range(grid.rows) or int(column) not in range(grid.columns):
        raise BotError("illegal_move", f"played off the board, in row {row} and column {column}")
    return int(row) * grid.columns + int(column)


@contextmanager
def gomocup_seat(
    command: list[str], grid: Grid, settings: Sequence[str], clock: Clock, _rng: Random
) -> Iterator[Seat]:
    """Each of `settings` is sent after INFO. A point is its column, and then its row."""
    info = ["timeout_match 0", f"timeout_turn {clock.told_ms}", *settings]

    def point(cell: int) -> str:
        return f"{cell % grid.columns},{cell // grid.columns}"

    def seat(game: GameRecord) -> int:
        moves = game.moves
        lines = [f"TURN {point(moves[-1])}" if moves else "BEGIN"]
        if info and len(moves) > 1:  # it has not moved yet, so it has not seen the opening
            stones = (f"{point(c)},{1 + (len(moves) - ply) % 2}" for ply, c in enumerate(moves))
            lines = ["BOARD", *stones, "DONE"]
        lines[:0] = (f"INFO {setting}" for setting in (*info, f"time_left {NO_LIMIT}"))
        info.clear()
        time.sleep(PAUSE_SECONDS)
        column, row = _ask(program, lines, r"(-?\d{1,9}) ?, ?(-?\d{1,9})", clock.seconds)
        return _cell(grid, row, column)

    with closing(Child(command, chatter=CHATTER)) as program:
        _ask(program, [f"START {grid.rows}"], "OK.*", clock.seconds + START_SECONDS)
        yield with_last_words(seat, program.last_words)


@contextmanager
def codingame_seat(command: list[str], grid: Grid, clock: Clock, _rng: Random) -> Iterator[Seat]:
    def square(cell: int) -> str:
        return f"{cell // grid.columns} {cell % grid.columns}"

    def seat(game: GameRecord) -> int:
        last, legal = square(game.moves[-1]) if game.moves else "-1 -1", game.board.legal_moves
        lines = [last, str(len(legal)), *map(square, legal)]
        seconds = clock.seconds + START_SECONDS * (len(game.moves) < 2)
        row, column = _ask(program, lines, r"(-?\d{1,9}) +(-?\d{1,9})(?: .*)?", seconds)
        return _cell(grid, row, column)

    with closing(Child(command)) as program:
        yield with_last_words(seat, program.last_words)
