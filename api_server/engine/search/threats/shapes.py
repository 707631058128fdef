"""A position as the patterns that each side could make on each cell.

A move changes patterns only on the four straights through it, and the same changes come up
again and again. So they are worked out once, and a move just applies them.
"""

from dataclasses import dataclass
from functools import cache, lru_cache, partial

from api_server.engine.core.bits import Bits, bits_of, members
from api_server.engine.core.grid import GRIDS_CACHED, Grid
from api_server.engine.core.position import Position
from api_server.engine.search.table import GAME_BITS, game_number
from api_server.engine.search.threats import patterns
from api_server.engine.search.threats.patterns import FIVE, NOTHING, OPEN_FOUR, Goal

# For each place whose pattern changes, the table that gives its new crossing.
Changes = tuple[tuple[int, tuple[int, ...]], ...]


@dataclass(frozen=True, eq=False)  # compared by identity, which is the quickest to look up
class Spot:
    """A place on any straight of this length."""

    place: int
    length: int
    goal: Goal


_spot = cache(Spot)


class Layout:
    """The straights of one board shape: its rows, columns and diagonals."""

    def __init__(self, grid: Grid, goal: Goal) -> None:
        self.goal = goal
        self.size = grid.size
        self.cells = range(grid.size)
        self.game = game_number(grid, goal)
        self.straights = _straights(grid)
        # For each straight through each cell: its number, the cell's bit and spot, and its cells.
        self.through: list[list[tuple[int, Bits, Spot, tuple[int, ...]]]] = [[] for _ in self.cells]
        # For each cell, the cells that share a line with it.
        self.in_line_with: list[set[int]] = [set() for _ in self.cells]
        reach = grid.win_length - 1
        for number, cells in enumerate(self.straights):
            for place, cell in enumerate(cells):
                spot = _spot(place, len(cells), goal)
                self.through[cell].append((number, 1 << place, spot, cells))
                self.in_line_with[cell].update(cells[max(0, place - reach) : place + reach + 1])


def _straights(grid: Grid) -> list[tuple[int, ...]]:
    found: dict[tuple[str, int], list[int]] = {}
    for cell in range(grid.size):
        row, column = divmod(cell, grid.columns)
        for name in (("-", row), ("|", column), ("\\", row - column), ("/", row + column)):
            found.setdefault(name, []).append(cell)
    return [tuple(cells) for cells in found.values() if len(cells) >= grid.win_length]


@dataclass(slots=True, init=False, eq=False)
class Shapes:
    """`mine` and `theirs` hold a crossing's number for each cell; a taken cell has 0.

    A move makes a new object, so a search never has to take one back.
    """

    layout: Layout
    mine: bytearray
    theirs: bytearray
    my_marks: Bits
    their_marks: Bits
    my_fives: Bits  # the cells that complete a line
    their_fives: Bits
    my_straights: list[Bits]  # the marks on each straight
    their_straights: list[Bits]

    def after_pass(self) -> "Shapes":
        """Make a null move: keep the marks, and give the turn to the other side."""
        other = Shapes()
        other.layout = self.layout
        other.mine, other.theirs = self.theirs, self.mine
        other.my_marks, other.their_marks = self.their_marks, self.my_marks
        other.my_fives, other.their_fives = self.their_fives, self.my_fives
        other.my_straights, other.their_straights = self.their_straights, self.my_straights
        return other

    def play(self, cell: int) -> "Shapes":
        """The position after a move, from the next mover's side."""
        layout, their_straights = self.layout, self.their_straights
        mine, theirs, my_straights = self.mine[:], self.theirs[:], self.my_straights[:]
        my_fives = self.my_fives
        for number, bit, spot, cells in layout.through[cell]:
            own = my_straights[number]
            my_straights[number] = own | bit
            my_changes, their_changes, new_fives = _effects(spot, own, their_straights[number])
            for changed, swap in my_changes:
                at = cells[changed]
                mine[at] = swap[mine[at]]
            for changed, swap in their_changes:
                at = cells[changed]
                theirs[at] = swap[theirs[at]]
            for changed in new_fives:
                my_fives |= 1 << cells[changed]

        mark = 1 << cell
        after = Shapes()
        after.layout = layout
        after.mine, after.theirs = theirs, mine
        after.my_marks, after.their_marks = self.their_marks, self.my_marks | mark
        after.my_fives = self.their_fives and self.their_fives & ~mark
        after.my_straights, after.their_straights = their_straights, my_straights
        # The mark may have taken a cell that finished a line, or made that row too long.
        after.their_fives = after._their_fives_among(my_fives) if self.my_fives else my_fives
        return after

    def _their_fives_among(self, cells: Bits) -> Bits:
        own, other, along = self.their_straights, self.my_straights, patterns.patterns_along
        return bits_of(
            {
                cell
                for cell in members(cells)
                for number, _, spot, _ in self.layout.through[cell]
                if along(own[number], other[number], spot.length, spot.goal)[spot.place] == FIVE
            }
        )

    def key(self) -> int:
        """Make the position's key for the transposition table."""
        marks = self.my_marks << self.layout.size | self.their_marks
        return marks << GAME_BITS | self.layout.game

    def their_forks(self) -> list[list[int]]:
        """Each cell where the other side would fork, followed by the cells it would finish on."""
        forks, own, other = [], self.their_straights, self.my_straights
        for cell in flagged(self.theirs.translate(patterns.MAKES_FORK)):
            forks.append(fork := [cell])
            for number, _, spot, cells in self.layout.through[cell]:
                for finish in _effects(spot, own[number], other[number])[2]:
                    fork.append(cells[finish])
        return forks

    def answers_to(self, forks: list[list[int]]) -> set[int]:
        """Every move that does not lose to these forks: it spoils them all, or makes a four."""
        answers = set(forks[0])
        for fork in forks:
            # Blocking one finish of three still leaves a fork.
            answers.intersection_update(fork if len(fork) == 3 else fork[:1])
        answers.update(flagged(self.mine.translate(patterns.MAKES_FOUR)))
        return answers


def flagged(facts: bytearray) -> list[int]:
    """The cells whose byte is 1. It is quicker than `itertools.compress` if they are few."""
    cells, cell = [], facts.find(1)
    while cell >= 0:
        cells.append(cell)
        cell = facts.find(1, cell + 1)
    return cells


def strongest(crossings: bytearray) -> int:
    """The strength of a side's best cell."""
    return max(crossings.translate(patterns.STRENGTH, patterns.QUIET_CROSSINGS) or b"\0")


def shapes_of(position: Position) -> Shapes:
    shapes = _empty_board(type(position), position.grid)
    for cell in members(position.mine):
        shapes = shapes.play(cell).after_pass()
    for cell in members(position.theirs):
        shapes = shapes.after_pass().play(cell)
    return shapes


@lru_cache(GRIDS_CACHED)
def _empty_board(rules: type[Position], grid: Grid) -> Shapes:
    # Only where a longer row wins nothing can a mark spoil a line of its own side.
    is_exact = len(rules(grid).lines_for(bits_of([0]))) < len(rules(grid).lines())
    shapes = Shapes()
    shapes.layout = layout = Layout(grid, Goal(grid.win_length, is_exact))
    shapes.mine = shapes.theirs = crossings = bytearray(grid.size)
    shapes.my_marks = shapes.their_marks = shapes.my_fives = shapes.their_fives = 0
    shapes.my_straights = shapes.their_straights = [0] * len(layout.straights)
    for cells in layout.straights:
        along = patterns.patterns_along(0, 0, len(cells), layout.goal)
        for cell, pattern in zip(cells, along, strict=True):
            crossings[cell] = patterns.swap_table(NOTHING, pattern)[crossings[cell]]
    return shapes


@lru_cache(32768)
def _effects(spot: Spot, own: Bits, other: Bits) -> tuple[Changes, Changes, tuple[int, ...]]:
    """What a mark does to a straight: to its own side, to the other, and the fives it offers."""
    along = partial(patterns.patterns_along, length=spot.length, goal=spot.goal)
    marked = own | 1 << spot.place
    before, after = along(own, other), along(marked, other)
    return (
        _changes(before, after),
        _changes(along(other, own), along(other, marked)),
        tuple(place for place, new in enumerate(after) if before[place] != new == FIVE),
    )


def _changes(before: bytes, after: bytes) -> Changes:
    return tuple(
        _change(place, old, new)
        for place, (old, new) in enumerate(zip(before, after, strict=True))
        if old != new
    )


@lru_cache(1024)
def _change(place: int, old: int, new: int) -> tuple[int, tuple[int, ...]]:
    """Describe one place's change. The cache lets thousands of effects share a few objects."""
    return place, patterns.swap_table(min(old, OPEN_FOUR), min(new, OPEN_FOUR))
