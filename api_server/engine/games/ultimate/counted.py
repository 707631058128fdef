"""Ultimate as CodinGame scores it: with no line, whoever has won more small boards wins."""

from api_server.engine.core.position import DRAWN, LOST, WON, Ending, Parts
from api_server.engine.games.ultimate.reasons import TERMS, UltimateExplainer
from api_server.engine.games.ultimate.rules import Ultimate

BOARD_AHEAD = 40  # the worth of each, where 100 is a clear lead
# Here every board counts to the end.
COUNTED_TERMS = {key: rule for key, rule in TERMS.items() if key != "send_useless"}


class CountedUltimate(Ultimate):
    def parts(self) -> Parts:
        return Parts(explainer=CountedExplainer)

    def ending(self) -> Ending | None:
        if not self.end or self.end.result != DRAWN:
            return self.end
        lead = sum(small.result or 0 for small in self.small_boards())
        return Ending(WON if lead > 0 else LOST if lead < 0 else DRAWN)

    def heuristic(self) -> int:
        lead = sum(self.my_chances) - sum(self.their_chances)
        return super().heuristic() + int(BOARD_AHEAD * lead)

    def goal(self) -> str:
        return "A line, or most boards"

    def how_to_play(self) -> str:
        return "Play as in Ultimate. If nobody gets three boards in a row, most boards wins."


class CountedExplainer(UltimateExplainer):
    terms = COUNTED_TERMS
