"""Scores, always from the side to move, and what they tell a person.

A win scores WIN plus the cells left empty when it happens, so a faster win scores
more. That depends on the position alone, not on how deep the search was, so a stored
score stays true for every later search. Estimates stay within LIKELY.
"""

from typing import Literal, NamedTuple

WIN = 10**8
PROVEN = WIN // 2
LIKELY = PROVEN - 1
DRAW = 0
INFINITY = 2 * WIN

Outcome = Literal["win", "draw", "loss", "unknown"]


class Evaluation(NamedTuple):
    """A value with best play. `plies` counts both sides' moves to a win or a loss."""

    outcome: Outcome
    plies: int | None = None


def evaluation(score: int | None, empty_cells: int) -> Evaluation:
    """Put a proven score into words. None stands for a score that was not proven."""
    if score is None:
        return Evaluation("unknown")
    if score == DRAW:
        return Evaluation("draw")
    return Evaluation("win" if score > DRAW else "loss", empty_cells - (abs(score) - WIN))
