"""Exactly k in a row, as in tournament Gomoku: a longer row wins nothing."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache, reduce
from operator import or_

from api_server.engine.core.bits import Bits, bits_of, holds, listed, members
from api_server.engine.core.grid import GRIDS_CACHED, Grid, lines_of
from api_server.engine.core.position import Parts
from api_server.engine.games.in_a_row.rules import parts_for
from api_server.engine.games.line_game import NUMBERS, LineGame
from api_server.engine.search.bitboard.tactics import Tactics
from api_server.engine.search.bitboard.tallies import Node, Tally
from api_server.engine.search.threats.search import ThreatSpaceSearch


class ExactRow(LineGame):
    def parts(self) -> Parts:
        return parts_for(self, ThreatSpaceSearch(self, ExactTactics))

    def lines_for(self, marks: Bits) -> Sequence[Bits]:
        """Leave out each line that one of these marks would stretch into an overline."""
        return [line for line, flanks in _flanks(self.grid).items() if not flanks & marks]

    def overlines(self) -> Bits:
        longer = lines_of(self.grid._replace(win_length=self.grid.win_length + 1))
        filled = (row for row in longer if row in (row & self.mine, row & self.theirs))
        return reduce(or_, filled, 0)

    def goal(self) -> str:
        return f"Only {self.line_name()} wins"

    def how_to_play(self) -> str:
        too_many = NUMBERS.get(self.grid.win_length + 1, "one more").capitalize()
        return f"Get exactly {self.line_name()} to win. {too_many} or more do not count."


class ExactTactics(Tactics):
    """Where a longer row wins nothing, a mark spoils its own side's lines that end beside it."""

    @cached_property
    def _spoilt_by(self) -> list[Tally]:
        """For each cell, the lines that end beside it, on every level."""
        flanks = _flanks(self.grid).values()
        return [
            self.every_level * bits_of(n for n, ends in enumerate(flanks) if holds(ends, cell))
            for cell in range(self.grid.size)
        ]

    def unspoilt(self, marks: Bits) -> Tally:
        tally = super().unspoilt(marks)
        for cell in members(marks):
            tally &= ~self._spoilt_by[cell]
        return tally

    def play(self, node: Node, cell: int) -> Node:
        empty, their_tally, my_tally = super().play(node, cell)
        return empty, their_tally, my_tally & ~self._spoilt_by[cell]

    def ordered_moves(self, node: Node, cells: Bits, first: int | None) -> Iterable[int]:
        """Order the cells but prune none: a mark can do harm, so no cell dominates another."""
        return self._in_order(node, cells, first)


@lru_cache(GRIDS_CACHED)
def _flanks(grid: Grid) -> dict[Bits, Bits]:
    """Map each line to the cells just past its ends."""
    flanks = dict.fromkeys(lines_of(grid), 0)
    for longer in lines_of(grid._replace(win_length=grid.win_length + 1)):
        for end in (listed(longer)[0], listed(longer)[-1]):
            flanks[longer ^ 1 << end] |= 1 << end
    return flanks
