"""A hint: the move to try, what it does, and what is known of where it leads."""

from typing import Literal, NamedTuple

from api_server.engine.coach.reasons import HARMFUL, Effect, Effects
from api_server.engine.search.result import SearchResult
from api_server.engine.search.values import DRAW

Prospect = Literal["win", "draw", "at_least_draw", "slowest_loss", "loss", "unknown"]


class Hint(NamedTuple):
    """`equals` are the cells to point out beside `cell`, itself included."""

    cell: int
    effect: Effect | None
    prospect: Prospect
    equals: list[int]


def hint_for(result: SearchResult) -> Hint:
    cell = result.ranking[0]
    effect = Effects(result.position).of(cell)
    if effect in HARMFUL:
        effect = None  # the best move does harm only where all do, and that is no reason for it
    return Hint(cell, effect, _prospect(result, cell), advised(result))


def advised(result: SearchResult) -> list[int]:
    """The leading moves. Where all lose, hundreds may tie, so only the sensible ones."""
    if result.value.outcome != "loss":
        return list(result.leaders)
    return [cell for cell in result.leaders if cell in result.blocks] or list(result.choices)


def _prospect(result: SearchResult, cell: int) -> Prospect:
    value = result.value_of(cell)
    if value.outcome == "loss" and result.is_best(cell):
        return "slowest_loss"
    if value.outcome == "unknown" and value.lower == DRAW:
        return "at_least_draw"
    return value.outcome
