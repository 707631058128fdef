"""Exactly k in a row, as in tournament Gomoku: a longer row wins nothing."""

from collections.abc import Sequence
from functools import lru_cache

from api_server.engine.core.bits import Bits, listed
from api_server.engine.core.grid import GRIDS_CACHED, Grid, lines_of
from api_server.engine.core.line_game import NUMBERS, InARow


class ExactRow(InARow):
    def lines_for(self, marks: Bits) -> Sequence[Bits]:
        """A mark of one's own just past either end would make the row too long."""
        return [line for line, flanks in _flanks(self.grid).items() if not flanks & marks]

    def goal(self) -> str:
        return f"Only {self.line_name()} wins"

    def how_to_play(self) -> str:
        too_many = NUMBERS.get(self.grid.win_length + 1, "one more").capitalize()
        return f"Get exactly {self.line_name()} to win. {too_many} or more do not count."


@lru_cache(GRIDS_CACHED)
def _flanks(grid: Grid) -> dict[Bits, Bits]:
    """For each line, the cells just past its ends."""
    flanks = dict.fromkeys(lines_of(grid), 0)
    for longer in lines_of(grid._replace(win_length=grid.win_length + 1)):
        for end in (listed(longer)[0], listed(longer)[-1]):
            flanks[longer ^ 1 << end] |= 1 << end
    return flanks
