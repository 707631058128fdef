"""K in a row, with the search, the reasons and the levels that suit each size of board."""

from api_server.engine.coach.lines import LineExplainer
from api_server.engine.core.position import Parts
from api_server.engine.games.in_a_row import levels
from api_server.engine.games.in_a_row.classic import ClassicExplainer
from api_server.engine.games.in_a_row.gomoku import GomokuExplainer
from api_server.engine.games.line_game import LineGame
from api_server.engine.levels import strategies
from api_server.engine.search.general import Search
from api_server.engine.search.threats.search import ThreatSpaceSearch

# Where a random move would land far from the play, each level plays as a person would.
HUMANLIKE_LEVELS = {
    strategies.easy: levels.beginner,
    strategies.medium: levels.casual,
    strategies.hard: levels.practised,
}


class InARow(LineGame):
    def parts(self) -> Parts:
        return parts_for(self, ThreatSpaceSearch(self))


def parts_for(start: LineGame, search: Search) -> Parts:
    if search.is_tiny:
        return Parts(search, ClassicExplainer, {strategies.unbeatable: strategies.setting_traps})
    explainer = GomokuExplainer if start.grid.win_length == 5 else LineExplainer
    return Parts(search, explainer, {} if search.is_small else HUMANLIKE_LEVELS)


CLASSIC = InARow()
