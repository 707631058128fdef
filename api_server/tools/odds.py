"""Each level's exact odds on 3x3, summed over every choice that it can make."""

from collections import Counter
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from api_server.engine.game.rules import Position, Rules, ending
from api_server.engine.levels import LEVELS, Level, easy, tickets
from api_server.engine.search.limits import NO_DEADLINE
from api_server.engine.search.survey import Survey
from api_server.engine.search.values import DRAW


class Odds(NamedTuple):
    win: Fraction
    loss: Fraction


def odds(level: Level, *, opens: bool, against_perfect: bool) -> Odds:
    """A perfect opponent never risks a loss, and otherwise wins as often as can be."""

    @cache
    def from_here(position: Position, level_moves: bool) -> Odds:
        if end := ending(position):
            result = end.result if level_moves else -end.result
            return Odds(Fraction(result > 0), Fraction(result < 0))
        if against_perfect and not level_moves:
            scores = Survey(position, NO_DEADLINE, every_move=True).proven
            safe = [cell for cell, score in scores.items() if score >= DRAW]
            return max((from_here(position.play(c), True) for c in safe), key=lambda o: o.loss)
        cells = Counter(tickets(position, level if level_moves else easy))
        win = loss = Fraction()
        for cell, copies in cells.items():
            after = from_here(position.play(cell), not level_moves)
            win += after.win * copies
            loss += after.loss * copies
        return Odds(win / cells.total(), loss / cells.total())

    return from_here(Position(Rules()), opens)


def odds_table() -> str:
    """The table in docs/levels.md. What is neither won nor lost is drawn."""
    lines = [
        "| Level | Role | Beats random play | Loses to random play | Loses to perfect play |",
        "|---|---|---|---|---|",
    ]
    for name, level in LEVELS.items():
        for role, opens in (("opens", True), ("replies", False)):
            chances = (
                *odds(level, opens=opens, against_perfect=False),
                odds(level, opens=opens, against_perfect=True).loss,
            )
            cells = [f"{float(chance):.2%} ({chance})" if chance else "0" for chance in chances]
            lines.append(f"| {' | '.join([name, role, *cells])} |")
    return "\n".join(lines)
