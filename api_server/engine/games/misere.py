"""Misère: k in a row, played to lose."""

from api_server.engine.games.in_a_row import InARow
from api_server.engine.games.position import Ending


class Misere(InARow):
    def ending(self) -> Ending | None:
        ending = super().ending()
        return ending and Ending(-ending.result, ending.line)

    def heuristic(self) -> int:
        return -super().heuristic()

    def goal(self) -> str:
        return f"{self.line_name().capitalize()} loses"

    def how_to_play(self) -> str:
        return f"Be careful: whoever makes {self.line_name()} loses."
