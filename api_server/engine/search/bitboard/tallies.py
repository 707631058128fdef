"""Tallies: how far one side has come on every line, in one integer.

A tally is a stack of levels, with one bit a line in each. Level n holds the lines
on which the side has n marks or more and the other side has none:

    X . .     X's tally    rows    columns  diagonals
    . X .     level 2      . . .   . . .    1 .
    . O .     level 1      1 1 .   1 . .    1 1
              level 0      1 1 .   1 . 1    1 1

A mark lifts its lines one level in its own tally and wipes them from the other, so
a move costs a few integer operations on a board of any size.
"""

from functools import cached_property

from api_server.engine.core.bits import Bits, bits_of, members
from api_server.engine.core.grid import symmetries
from api_server.engine.core.position import Position
from api_server.engine.search.table import GAME_BITS, game_number

Tally = int
# What the search knows of a position: the empty cells, the mover's tally, the other tally.
Node = tuple[Bits, Tally, Tally]


class Tallies:
    """The lines of one game, and every operation on their tallies."""

    def __init__(self, start: Position) -> None:
        self.grid = grid = start.grid
        self._cells_of_line = start.lines()
        if any(line.bit_count() != grid.win_length for line in self._cells_of_line):
            raise ValueError(f"Each line of {type(start).__name__} must have win_length cells.")
        self.level_size = len(self._cells_of_line)
        self._level_zero = (1 << self.level_size) - 1
        self._one_short = (grid.win_length - 1) * self.level_size
        self._two_short = (grid.win_length - 2) * self.level_size
        self._game = game_number(start)
        self._cell_count = grid.size

        crossing = [0] * grid.size
        for line, cells in enumerate(self._cells_of_line):
            for cell in members(cells):
                crossing[cell] |= 1 << line
        self.every_level = bits_of(level * self.level_size for level in range(grid.win_length))
        # `tally & through[cell]` keeps the lines that cross the cell, on every level.
        self.through = [lines * self.every_level for lines in crossing]

    @cached_property
    def symmetries(self) -> list[tuple[int, ...]]:
        """These are the rotations and reflections of the board that send every line to a line."""
        lines = set(self._cells_of_line)
        return [
            symmetry
            for symmetry in symmetries(self.grid)[1:]
            if all(bits_of(symmetry[cell] for cell in members(line)) in lines for line in lines)
        ]

    def node(self, position: Position) -> Node:
        return (
            position.empty,
            self._tally(position.mine, position.theirs),
            self._tally(position.theirs, position.mine),
        )

    def unspoilt(self, marks: Bits) -> Tally:
        """Level 0 of the lines that would count for the side with these marks."""
        return self._level_zero

    def _tally(self, own_marks: Bits, other_marks: Bits) -> Tally:
        tally = self.unspoilt(own_marks)
        for cell in members(other_marks):
            tally &= ~self.through[cell]
        for cell in members(own_marks):
            tally |= (tally & self.through[cell]) << self.level_size
        return tally

    def play(self, node: Node, cell: int) -> Node:
        """The node after a move, from the next mover's side."""
        empty, my_tally, their_tally = node
        through = self.through[cell]
        lifted = (my_tally & through) << self.level_size
        blocked = their_tally & through
        return empty ^ 1 << cell, their_tally ^ blocked, my_tally | lifted

    def key(self, node: Node) -> int:
        """Make the node's key for the transposition table.

        The empty cells and the lines still open decide the rest of the game, so positions
        that differ only in marks on blocked lines share a key.
        """
        empty, my_tally, their_tally = node
        my_open_lines = my_tally & self._level_zero
        their_open_lines = their_tally & self._level_zero
        open_lines = my_open_lines << self.level_size | their_open_lines
        return (open_lines << self._cell_count | empty) << GAME_BITS | self._game

    def with_marks(self, tally: Tally, marks: int) -> Tally:
        """The part of a tally from this many marks up."""
        return tally >> marks * self.level_size

    def can_finish(self, tally: Tally) -> bool:
        return tally >> self._one_short != 0

    def finishing_cells(self, tally: Tally, empty: Bits) -> Bits:
        """The cells where one more mark completes a line."""
        cells = 0
        lines = tally >> self._one_short
        while lines:  # `members`, written out because this runs at every node
            line = lines.bit_length() - 1
            cells |= self._cells_of_line[line]
            lines ^= 1 << line
        return cells & empty

    def gaps(self, tally: Tally, empty: Bits) -> set[Bits]:
        """The pair of empty cells on each line that is two marks short.

        A mark on either cell threatens to finish on the other. The tally must hold
        no line that is one mark short.
        """
        pairs = set()
        lines = tally >> self._two_short
        while lines:
            line = lines.bit_length() - 1
            pairs.add(self._cells_of_line[line] & empty)
            lines ^= 1 << line
        return pairs

    def is_harmless(self, tally: Tally, free_moves: int) -> bool:
        """Say whether the Erdős-Selfridge criterion shows that these lines can all be blocked.

        Their potential is the sum over open lines of 2 ** marks. Right play keeps it from
        growing over a pair of moves, and a move that gets no answer at most doubles it.
        If it stays below that of one complete line, no line is completed.
        """
        limit = 1 << (self.grid.win_length - free_moves)
        # A line of n marks has a bit on levels 0 to n, and 1 + 1 + 2 + 4 + ... makes 2 ** n.
        potential = tally.bit_count()
        tally >>= 2 * self.level_size
        weight = 1
        while tally and potential < limit:
            potential += weight * tally.bit_count()
            tally >>= self.level_size
            weight *= 2
        return potential < limit
