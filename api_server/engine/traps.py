"""Traps: among equal moves, those that leave a careless opponent the most ways to lose."""

from fractions import Fraction
from functools import lru_cache

from api_server.engine.game.rules import Position, ending, members
from api_server.engine.search.limits import NO_DEADLINE
from api_server.engine.search.survey import Survey
from api_server.engine.search.values import DRAW


def best_traps(survey: Survey) -> list[int]:
    """Narrow the best moves of a 3x3 position to those that most often beat random play.

    Larger boards have too many games to count, so there the moves on the most open
    lines stand in for them.
    """
    position, score = survey.position, survey.score
    if not position.rules.is_3x3 or score is None:
        return survey.most_promising
    if score > DRAW:
        return survey.best
    # In a lost position a block still leaves the opponent fewer ways to win.
    cells = [cell for cell in survey.best if survey.blocks >> cell & 1] or survey.best
    chances = {cell: _chance_after(position.play(cell).canonical()) for cell in cells}
    top = max(chances.values())
    return [cell for cell in cells if chances[cell] == top]


@lru_cache(4096)
def _chance_after(position: Position) -> Fraction:
    """The chance of beating a random player who is to move."""
    if end := ending(position):
        return Fraction(end.result < 0)
    replies = [_chance(position.play(cell).canonical()) for cell in members(position.empty)]
    return sum(replies, Fraction()) / len(replies)


@lru_cache(4096)
def _chance(position: Position) -> Fraction:
    """The same chance, on the trap setter's turn."""
    if end := ending(position):
        return Fraction(end.result > 0)
    survey = Survey(position, NO_DEADLINE, every_move=True)
    if (survey.score or DRAW) > DRAW:
        return Fraction(1)
    return _chance_after(position.play(best_traps(survey)[0]).canonical())
