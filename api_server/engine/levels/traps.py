"""Traps: among equal moves, those that leave a careless opponent the most ways to lose.

Only a tiny game has few enough positions to count them.
"""

from fractions import Fraction
from functools import lru_cache

from api_server.engine.core.position import Position, canonical
from api_server.engine.search.engine import Engine
from api_server.engine.search.result import SearchResult

# A tiny game is always solved, so every engine gives the same answers, and they can be kept.
TINY_ENGINE = Engine()


def best_traps(result: SearchResult) -> list[int]:
    """Narrow the search's choices to those that most often beat random play."""
    if result.value.outcome == "win":
        return list(result.leaders)
    after = {cell: canonical(result.position.play(cell)) for cell in result.choices}
    chances = {cell: _chance_on_their_turn(position) for cell, position in after.items()}
    return [cell for cell, chance in chances.items() if chance == max(chances.values())]


@lru_cache(4096)
def _chance_on_their_turn(position: Position) -> Fraction:
    """The chance of beating a random player who is to move."""
    if end := position.ending():
        return Fraction(end.result < 0)
    replies = [canonical(position.play(cell)) for cell in position.moves()]
    return sum(map(_chance_on_our_turn, replies), Fraction()) / len(replies)


@lru_cache(4096)
def _chance_on_our_turn(position: Position) -> Fraction:
    if end := position.ending():
        return Fraction(end.result > 0)
    result = TINY_ENGINE.search(position)
    if result.value.outcome == "win":
        return Fraction(1)
    return _chance_on_their_turn(canonical(position.play(best_traps(result)[0])))
