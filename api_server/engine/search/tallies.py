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

from functools import lru_cache

from api_server.engine.game.rules import SHAPES_CACHED, Position, Rules, line_masks, members

# What the search knows of a position: the empty cells, the mover's tally, the other tally.
Node = tuple[int, int, int]


class Lines:
    """The lines of one board shape, and the operations on their tallies."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.masks = line_masks(rules)
        self.count = len(self.masks)
        self.level_zero = (1 << self.count) - 1
        self.one_short = (rules.win_length - 1) * self.count
        self.two_short = (rules.win_length - 2) * self.count

        crossing = [0] * rules.size
        for line, mask in enumerate(self.masks):
            for cell in members(mask):
                crossing[cell] |= 1 << line
        every_level = sum(1 << level * self.count for level in range(rules.win_length))
        self.through = [lines * every_level for lines in crossing]

    def node(self, position: Position) -> Node:
        return (
            position.empty,
            self._tally(position.mine, position.theirs),
            self._tally(position.theirs, position.mine),
        )

    def _tally(self, own: int, other: int) -> int:
        tally = self.level_zero
        for cell in members(other):
            tally ^= tally & self.through[cell]
        for cell in members(own):
            tally |= (tally & self.through[cell]) << self.count
        return tally

    def play(self, empty: int, mine: int, theirs: int, cell: int) -> Node:
        """The node after a move, from the next mover's side."""
        through = self.through[cell]
        return empty ^ 1 << cell, theirs ^ theirs & through, mine | (mine & through) << self.count

    def finishing_cells(self, tally: int, empty: int) -> int:
        """The cells where one more mark completes a line."""
        cells = 0
        lines = tally >> self.one_short
        while lines:
            line = lines.bit_length() - 1
            cells |= self.masks[line]
            lines ^= 1 << line
        return cells & empty

    def gaps(self, tally: int, empty: int) -> set[int]:
        """The pair of empty cells on each line that is two marks short.

        A mark on either cell threatens to finish on the other. The tally must hold
        no line that is one mark short.
        """
        pairs = set()
        lines = tally >> self.two_short
        while lines:
            line = lines.bit_length() - 1
            pairs.add(self.masks[line] & empty)
            lines ^= 1 << line
        return pairs

    def is_harmless(self, tally: int, free_moves: int) -> bool:
        """Whether these lines can be kept from completion (Erdős and Selfridge).

        Their potential is the sum over open lines of 2 ** marks. Right play keeps it from
        growing over a pair of moves, and a move that gets no answer at most doubles it.
        If it stays below that of one complete line, no line is completed.
        """
        limit = 1 << self.rules.win_length - free_moves
        total = tally.bit_count()
        tally >>= 2 * self.count
        weight = 1
        while tally and total < limit:
            total += weight * tally.bit_count()
            tally >>= self.count
            weight *= 2
        return total < limit


@lru_cache(SHAPES_CACHED)
def lines_of(rules: Rules) -> Lines:
    return Lines(rules)
