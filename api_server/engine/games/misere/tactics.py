"""What the solver can prove of misère without trying moves."""

from functools import cached_property

from api_server.engine.core.bits import Bits, members
from api_server.engine.core.values import DRAW, WIN
from api_server.engine.search.bitboard.tactics import Assessment, Tactics
from api_server.engine.search.bitboard.tallies import Node
from api_server.engine.search.one_move import Threats


class MisereTactics(Tactics):
    """In misère, a side's open lines are a danger to it."""

    def threats(self, node: Node) -> Threats:
        return Threats(losses=super().threats(node).wins)

    def their_forks(self, node: Node) -> Bits:
        return 0

    def assess(self, node: Node) -> Assessment:
        empty, my_tally, their_tally = node
        left = empty.bit_count()
        if not left:
            return DRAW, DRAW, 0
        win = WIN + left
        safe = empty & ~self.finishing_cells(my_tally, empty)
        if not safe:
            return 1 - win, 1 - win, 0
        # Taking the lightest cell keeps one's own potential down, but for the game's last move.
        i_move_last = left % 2
        lower = DRAW if self.is_harmless(my_tally, i_move_last) else 3 - win
        upper = DRAW if self.is_harmless(their_tally, 1 - i_move_last) else win - 2
        return lower, upper, safe

    def cells_in_play(self, node: Node) -> Bits:
        return self.assess(node)[2]

    def weigh_cells(self, node: Node, cells: Bits) -> list[tuple[int, int]]:
        _, my_tally, their_tally = node
        through = self.through
        return [
            (-(my_tally & (lines := through[c])).bit_count() - (their_tally & lines).bit_count(), c)
            for c in members(cells)
        ]

    @cached_property
    def assets(self) -> list[Bits]:
        """A cell's assets in misère are the lines that do not cross it."""
        every_line = (1 << self.level_size * self.grid.win_length) - 1
        return [every_line ^ lines for lines in self.through]
