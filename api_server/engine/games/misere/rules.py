"""The rules of misère."""

from api_server.engine.core.bits import Bits
from api_server.engine.core.position import Ending, Parts
from api_server.engine.games.line_game import LineGame
from api_server.engine.games.misere.reasons import MisereExplainer, TinyMisereExplainer
from api_server.engine.games.misere.tactics import MisereTactics
from api_server.engine.levels.strategies import (
    careful,
    hard,
    medium,
    mostly_best,
    setting_traps,
    unbeatable,
)
from api_server.engine.search.bitboard.search import SolverSearch

SAFE_CELL = 20  # what one is worth, where 100 is a clear lead


class Misere(LineGame):
    def parts(self) -> Parts:
        search = SolverSearch(self, MisereTactics)
        # The heuristic is too rough to make a level of, so these hold on any size of board.
        levels = {medium: careful, hard: mostly_best}
        if search.is_tiny:
            return Parts(search, TinyMisereExplainer, levels | {unbeatable: setting_traps})
        return Parts(search, MisereExplainer, levels)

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
