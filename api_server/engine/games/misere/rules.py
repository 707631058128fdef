"""Misère: k in a row, played to lose."""

from api_server.engine.core.bits import Bits
from api_server.engine.core.line_game import InARow
from api_server.engine.core.position import Ending

SAFE_CELL = 20  # what one is worth, where 100 is a clear lead


class Misere(InARow):
    def ending(self) -> Ending | None:
        ending = super().ending()
        return ending and Ending(-ending.result, ending.line)

    def heuristic(self) -> int:
        """Whoever runs out of safe cells first loses. Open lines will cost more of them later."""
        lead = self._deadly_cells(self.theirs) - self._deadly_cells(self.mine)
        return SAFE_CELL * lead - super().heuristic()

    def _deadly_cells(self, marks: Bits) -> int:
        """How many empty cells would complete a line of these marks."""
        gaps, empty = {line & ~marks for line in self.lines()}, self.empty
        return sum(gap.bit_count() == 1 for gap in gaps if gap & empty)

    def goal(self) -> str:
        return f"{self.line_name().capitalize()} loses"

    def how_to_play(self) -> str:
        return f"Be careful: whoever makes {self.line_name()} loses."
