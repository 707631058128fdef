"""Ultimate: nine small boards, in which each move names the board for the next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import log
from typing import Self

from api_server.engine.core.bits import Bits, holds, listed, members
from api_server.engine.core.grid import Grid
from api_server.engine.core.position import DRAWN, LOST, WON, Ending, Parts, Position, SmallBoard
from api_server.engine.errors import BoardError
from api_server.engine.games.ultimate.layout import (
    ALL_BOARDS,
    BOARDS,
    CORNERS,
    FIRST_BOARD,
    PLACES,
    SMALL_LINES,
    THREES,
)
from api_server.engine.games.ultimate.reasons import UltimateExplainer

# The heuristic's weights were fitted to the results of the engine's games against itself.
LINE_WITH_ONE, FIRST_THREAT, FURTHER_THREAT = 3.25, 14.4, 5.7  # an empty line counts 1
HINDRANCE, DEADLOCK = 0.54, 16.7  # what the other side's grip, and a draw, take from a chance
LEAD, TURN, FREE_CHOICE = 234, 15, 47  # the worth of each, where 100 is a clear lead
FAINT_HOPE = 0.36  # is added to both sides' lines, so that a small edge counts for little
FIRST_CHANCE = len(THREES) / (len(THREES) * (1 + HINDRANCE) + DEADLOCK)


@dataclass(frozen=True)
class Ultimate(Position):
    grid: Grid = Grid(9, 9, 3)  # noqa: RUF009 (a tuple cannot change)
    in_play: Bits = ALL_BOARDS  # the cells of the small boards where the mover may play
    # The rest follows from the marks. It is carried along, since a move changes little of it.
    closed: Bits = field(default=0, compare=False)
    my_chances: tuple[float, ...] = field(default=(FIRST_CHANCE,) * 9, compare=False)
    their_chances: tuple[float, ...] = field(default=(FIRST_CHANCE,) * 9, compare=False)
    end: Ending | None = field(default=None, compare=False)

    confidence = 1.5

    def parts(self) -> Parts:
        return Parts(explainer=UltimateExplainer)

    def moves(self) -> Sequence[int]:
        return listed(self.in_play & ~(self.mine | self.theirs))

    def play(self, cell: int) -> Self:
        (board, square), mine, theirs = PLACES[cell], self.mine | 1 << cell, self.theirs
        corner, closed, end = CORNERS[board], self.closed, None
        my_chances, their_chances = list(self.my_chances), list(self.their_chances)
        result, my_chances[board], their_chances[board] = _judge(
            mine >> corner & FIRST_BOARD, theirs >> corner & FIRST_BOARD
        )
        if result is not None:
            closed |= BOARDS[board]
            end = _ending(mine, my_chances, closed)
        in_play = BOARDS[square] & ~closed or ALL_BOARDS & ~closed
        return type(self)(
            self.grid, theirs, mine, in_play, closed, tuple(their_chances), tuple(my_chances), end
        )

    def with_marks(self, mine: Bits, theirs: Bits, last_move: int | None) -> Self:
        """Set up the position before the last move, and then play that."""
        if last_move is None:
            raise BoardError(
                "An Ultimate board does not show where the next move must go. Send its moves "
                "in place of the board. Or add last_move, if your request has that field."
            )
        before = replace(self, mine=theirs ^ 1 << last_move, theirs=mine)
        own, other = ([m >> at & FIRST_BOARD for at in CORNERS] for m in (before.mine, mine))
        results, my_chances, their_chances = zip(*map(_judge, own, other), strict=True)
        closed = sum(b for b, result in zip(BOARDS, results, strict=True) if result is not None)
        if any(_judge(o, 0)[0] == _judge(t, 0)[0] == WON for o, t in zip(own, other, strict=True)):
            raise BoardError(
                "Both sides have a line in one small board. Remove a mark from one line."
            )
        was_over = _ending(0, my_chances, closed) or _ending(0, their_chances, closed)
        if was_over or holds(closed, last_move):
            raise BoardError(
                "The game or its small board was over before last_move. Name another cell."
            )
        before = replace(before, closed=closed, my_chances=my_chances, their_chances=their_chances)
        return before.play(last_move)

    def why_unreachable(self) -> str | None:
        """Each move to an open small board's square was answered in that board, but the last."""

        def unanswered(own: Bits, other: Bits) -> int:
            sent = Counter(PLACES[cell][1] for cell in members(own))
            sent -= Counter(PLACES[cell][0] for cell in members(other))
            return sum(times for board, times in sent.items() if not self.closed & BOARDS[board])

        if unanswered(self.mine, self.theirs) or unanswered(self.theirs, self.mine) > 1:
            return (
                "No game reaches this board: a side did not play where it was sent. The cells "
                "must run along the rows of the whole board, and not one small board at a time."
            )
        return super().why_unreachable()

    def ending(self) -> Ending | None:
        return self.end

    def small_boards(self) -> list[SmallBoard]:
        mine, theirs = self.mine, self.theirs
        return [
            SmallBoard(cells, _judge(mine >> at & FIRST_BOARD, theirs >> at & FIRST_BOARD)[0])
            for cells, at in zip(BOARDS, CORNERS, strict=True)
        ]

    def why_not(self, cell: int) -> str:
        if not holds(self.empty, cell):
            return super().why_not(cell)
        if holds(self.closed, cell):
            return "its small board has been won"
        return "the last move sent play to another small board"

    def heuristic(self) -> int:
        """Guess the lead from each side's chances of the small boards along the large lines."""
        mine, theirs = _along_lines(self.my_chances), _along_lines(self.their_chances)
        lead = LEAD * log((mine + FAINT_HOPE) / (theirs + FAINT_HOPE))
        return int(lead) + TURN + FREE_CHOICE * (self.in_play.bit_count() > 9)

    def goal(self) -> str:
        return "Nine boards in one"

    def how_to_play(self) -> str:
        return (
            "Win three small boards in a row. "
            "Take a top left square, and they must play in the top left board, and so on."
        )


@cache  # there are fewer than 3 ** 9 small boards
def _judge(mine: Bits, theirs: Bits) -> tuple[int | None, float, float]:
    """Give the result of a small board shifted to the top left, and each side's chance of it."""
    for marks, result in ((mine, WON), (theirs, LOST)):
        if any(line & marks == line for line in SMALL_LINES):
            return result, float(result == WON), float(result == LOST)
    my_grip, their_grip = _grip(mine, theirs), _grip(theirs, mine)
    return (
        DRAWN if mine | theirs == FIRST_BOARD else None,
        my_grip / (my_grip + HINDRANCE * their_grip + DEADLOCK),
        their_grip / (their_grip + HINDRANCE * my_grip + DEADLOCK),
    )


def _grip(own: Bits, other: Bits) -> float:
    gaps = [line & ~own for line in SMALL_LINES if not line & other]
    threats = len({gap for gap in gaps if gap.bit_count() == 1})
    building = sum({3: 1, 2: LINE_WITH_ONE}.get(gap.bit_count(), 0) for gap in gaps)
    return building + (threats and FIRST_THREAT + FURTHER_THREAT * (threats - 1))


def _ending(marks: Bits, chances: Sequence[float], closed: Bits) -> Ending | None:
    """Say how the game ended after a move by `marks`. Only a won board has a chance of 1."""
    for three in THREES:
        if chances[three[0]] == chances[three[1]] == chances[three[2]] == 1:
            lines = (line << CORNERS[board] for board in three for line in SMALL_LINES)
            cells = {cell for line in lines if line & marks == line for cell in members(line)}
            return Ending(LOST, tuple(sorted(cells)))
    return Ending(DRAWN) if closed == ALL_BOARDS else None


def _along_lines(chances: tuple[float, ...]) -> float:
    """Sum the eight lines' products. It is written out because it runs at every leaf."""
    a, b, c, d, e, f, g, h, i = chances
    return e * (a * i + c * g + b * h + d * f) + a * (b * c + d * g) + i * (c * f + g * h)
