"""The rules of misère."""

from api_server.engine.coach.lines import finishing_cells
from api_server.engine.core.bits import Bits
from api_server.engine.core.position import Ending, Parts, after_pass
from api_server.engine.games.line_game import LineGame
from api_server.engine.games.misere.reasons import MisereExplainer, TinyMisereExplainer
from api_server.engine.games.misere.tactics import MisereTactics
from api_server.engine.levels import strategies
from api_server.engine.search.bitboard.search import SolverSearch

SAFE_CELL = 20  # the worth of one safe cell, where 100 is a clear lead


class Misere(LineGame):
    def parts(self) -> Parts:
        search = SolverSearch(self, MisereTactics)
        # The heuristic is too rough to make a level of, so these hold on any size of board.
        levels = {strategies.medium: strategies.careful, strategies.hard: strategies.mostly_best}
        if search.is_tiny:
            levels[strategies.unbeatable] = strategies.setting_traps
            return Parts(search, TinyMisereExplainer, levels)
        return Parts(search, MisereExplainer, levels)

    def ending(self) -> Ending | None:
        ending = super().ending()
        return ending and Ending(-ending.result, ending.line)

    def safe_cells(self) -> Bits:
        return self.empty & ~finishing_cells(self)

    def heuristic(self) -> int:
        """Whoever runs out of safe cells first loses. Open lines will cost more of them later."""
        lead = finishing_cells(after_pass(self)).bit_count() - finishing_cells(self).bit_count()
        return SAFE_CELL * lead - super().heuristic()

    def goal(self) -> str:
        return f"{self.line_name().capitalize()} loses"

    def how_to_play(self) -> str:
        return f"Be careful: whoever makes {self.line_name()} loses."
