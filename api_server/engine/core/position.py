"""What every game is: a position that knows its moves and its ending. See docs/extending.md."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self

from api_server.engine.core.bits import Bits, bits_of, holds, listed, members
from api_server.engine.core.grid import GRIDS_CACHED, Grid, symmetries
from api_server.engine.errors import BoardError

WON, DRAWN, LOST = 1, 0, -1
NOBODY, MINE, THEIRS = range(3)


class Ending(NamedTuple):
    result: int  # WON, DRAWN or LOST, for the side that would move next
    line: tuple[int, ...] | None = None  # the cells that decided it


class SmallBoard(NamedTuple):
    cells: Bits
    result: int | None  # as in an Ending, or None while it is open


class Parts(NamedTuple):
    """What a rule set brings of its own. Where it brings nothing, a default serves any game."""

    search: Any = None  # a Search, from search/general.py
    explainer: Any = None  # a subclass of Explainer, from coach/explainer.py
    levels: Mapping[Any, Any] = {}  # for a strategy in levels/strategies.py, its replacement


@dataclass(frozen=True, order=True)
class Position(ABC):
    """The marks of the side to move and of its opponent. Symbols play no part.

    A rule set is a subclass. It says how the game ends, and overrides whatever else differs.
    """

    grid: Grid = Grid()  # noqa: RUF009 (a tuple cannot change)
    mine: Bits = 0
    theirs: Bits = 0
    # A guessed lead is multiplied by this before it is shown, so that 70% does score about 70%.
    confidence: ClassVar[float] = 1

    @abstractmethod
    def ending(self) -> Ending | None:
        """How the game ended, or None while it goes on."""

    @abstractmethod
    def goal(self) -> str:
        """The rules in a few words, for a menu."""

    def how_to_play(self) -> str:
        """The rules in a sentence or two."""
        return f"{self.goal()}."

    def parts(self) -> Parts:
        """Name this game's own search, explainer and levels. A subclass does not inherit them."""
        return Parts()

    def lines(self) -> Sequence[Bits]:
        """The sets of cells that end the game once one side has filled them, if there are any."""
        return ()

    def lines_for(self, marks: Bits) -> Sequence[Bits]:
        """The lines that would count for the side that has these marks."""
        return self.lines()

    def moves(self) -> Sequence[int]:
        """The cells on which the mover may put a mark, unless the game has ended."""
        return listed(self.empty)

    def play(self, cell: int) -> Self:
        """The position after a legal move, from the next mover's side."""
        return replace(self, mine=self.theirs, theirs=self.mine | 1 << cell)

    def with_marks(self, mine: Bits, theirs: Bits, last_move: int | None) -> Self:
        """Set up this starting position with marks that were given as a board, not as moves."""
        if len(fields(self)) > len(fields(Position)):
            raise BoardError(
                "This game depends on the order of play, which a board does not show. "
                "Send its moves in place of the board."
            )
        return replace(self, mine=mine, theirs=theirs)

    def why_unreachable(self) -> str | None:
        """Say why no game reaches these marks, if none does, naming {mover} and {opponent}."""
        mine, theirs = self.mine.bit_count(), self.theirs.bit_count()
        counts = f"{{mover}} has {mine} and {{opponent}} has {theirs}"
        if abs(mine - theirs) > 1:
            return f"No game reaches these mark counts: {counts}, but the sides take turns."
        if mine > theirs and not self.ending():
            return f"By the mark counts it is {{opponent}}'s turn, not {{mover}}'s: {counts}."
        return None

    def cells(self) -> list[int]:
        """What a player sees in each cell: NOBODY's mark, MINE or THEIRS."""
        mine, theirs = self.mine, self.theirs
        return [
            MINE if mine >> cell & 1 else THEIRS if theirs >> cell & 1 else NOBODY
            for cell in range(self.grid.size)
        ]

    def fading(self, moves_before: int = 0) -> Bits:
        """The marks that the next move takes away, or the move that is `moves_before` later."""
        return 0

    def overlines(self) -> Bits:
        """Give the marks in rows that are too long to count."""
        return 0

    def safe_cells(self) -> Bits | None:
        """In a game where a line loses, give the moves that finish none."""
        return None

    def small_boards(self) -> Sequence[SmallBoard]:
        """The nine parts that are each won on their own, row by row, if the game has them."""
        return ()

    def why_not(self, cell: int) -> str:
        """Say why this cell is not a legal move."""
        return "the rules do not allow it now" if holds(self.empty, cell) else "it is already taken"

    def with_count_reset(self) -> Self:
        """This position with all the game's moves left, for a game in which positions repeat."""
        return self

    def plies_left(self) -> int:
        """The most moves that the game can still last. Every move must lower it by one."""
        return self.empty.bit_count()

    def heuristic(self) -> int:
        """A guess at the mover's lead, for games too large to solve. 100 is a clear lead."""
        return 0

    @property
    def empty(self) -> Bits:
        return ((1 << self.grid.size) - 1) & ~(self.mine | self.theirs)


def parts_of(position: Position) -> Parts:
    return _parts_of_game(type(position), position.grid)


@lru_cache(GRIDS_CACHED)
def _parts_of_game(rules: type[Position], grid: Grid) -> Parts:
    # A subclass has other rules, about which its parent's search could prove false things.
    return rules(grid).parts() if "parts" in vars(rules) else Parts()


def after_pass(position: Position) -> Position:
    """Make a null move: keep the marks, and give the turn to the other side."""
    return type(position)(position.grid, position.theirs, position.mine)


def mapped(position: Position, symmetry: Sequence[int]) -> Position:
    """Rotate or reflect the position by this symmetry."""
    mine, theirs = (
        bits_of(symmetry[cell] for cell in members(marks))
        for marks in (position.mine, position.theirs)
    )
    return type(position)(position.grid, mine, theirs)


def canonical(position: Position) -> Position:
    """Pick the one position that stands for all its rotations and reflections."""
    return min(mapped(position, symmetry) for symmetry in symmetries(position.grid))
