"""Which rule of thumb explains a good move. On 3x3 it is given only where proven right."""

from functools import cache

from api_server.engine.coach.explainer import Effect
from api_server.engine.coach.lines import Line, lines_to_draw
from api_server.engine.core.bits import Bits, bits_of, holds
from api_server.engine.core.position import Position
from api_server.engine.games.in_a_row.classic import CLASSIC, MISERE, RULES, Principle
from api_server.engine.games.in_a_row.gomoku import GOMOKU, is_gomoku, name_move
from api_server.engine.search.result import SearchResult
from api_server.engine.search.threats.search import is_k_in_a_row, is_plain_3x3

PRINCIPLES = RULES | GOMOKU
# These need no rules of 3x3's own, so they serve in any game.
OF_EFFECTS: dict[Effect | None, Principle] = {"wins": "win", "blocks": "block", "forks": "fork"}


@cache  # there are some thousands of 3x3 positions
def fitting(position: Position, principle: Principle) -> Bits:
    return RULES[principle].fits(position)


def principle_of(result: SearchResult, cell: int, effect: Effect | None) -> Principle | None:
    """The first rule that fits this best move, and fits no move that loses."""
    position = result.position
    if cell not in result.leaders or result.value_of(cell).outcome == "loss":
        return None
    if not is_plain_3x3(position):
        return principle_beyond_3x3(position, cell, effect)
    losing = bits_of(move for move in result.ranking if result.value_of(move).outcome == "loss")
    for principle in CLASSIC if is_k_in_a_row(position) else MISERE:
        if holds(cells := fitting(position, principle), cell) and not cells & losing:
            return principle
    return None


def principle_beyond_3x3(position: Position, cell: int, effect: Effect | None) -> Principle | None:
    named = name_move(position, cell, effect).principle if is_gomoku(position) else None
    return named or OF_EFFECTS.get(effect)


def illustrate(
    position: Position, cell: int, principle: Principle | None, effect: Effect | None
) -> list[Line]:
    """The lines of the move's rule if it has one, and otherwise of what it does."""
    if principle in GOMOKU:
        return name_move(position, cell, effect).lines
    return lines_to_draw(position, cell, RULES[principle].shows if principle else effect)
