"""How people of three strengths play on a large board: near the play, and seeing less far."""

from contextlib import suppress
from math import exp

from api_server.engine.core.bits import members
from api_server.engine.core.grid import distance_from_centre, near_marks
from api_server.engine.core.limits import Budget, OutOfBudgetError
from api_server.engine.core.players import Weights, evenly
from api_server.engine.core.position import Position
from api_server.engine.levels.strategies import nearly_best
from api_server.engine.levels.turn import Turn
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.threats.evaluator import EVALUATOR, PRIOR_UNIT
from api_server.engine.search.threats.patterns import FORK, MAKES_FORK
from api_server.engine.search.threats.selective import SelectiveSearch
from api_server.engine.search.threats.shapes import Shapes, flagged, shapes_of, strongest

BEGINNER_WIDTH = 10
CASUAL_WIDTH = 4
PRACTISED_WIDTH = 8
PRACTISED_DEPTH = 2
PRACTISED_NODES = 1500


def beginner(turn: Turn) -> Weights:
    """Finishes a line and blocks a four, but often overlooks an open three."""
    shapes = shapes_of(position := turn.position)
    if fives := shapes.my_fives or shapes.their_fives:
        return evenly(members(fives))
    return evenly(_candidates(position, shapes, is_threatened=False)[:BEGINNER_WIDTH])


def casual(turn: Turn) -> Weights:
    """Answers every threat and plays good shapes, but does not look ahead."""
    shapes = shapes_of(position := turn.position)
    if urgent := _urgent_moves(shapes):
        return urgent
    is_threatened = strongest(shapes.theirs) == FORK
    ideas = _candidates(position, shapes, is_threatened)[:CASUAL_WIDTH]
    priors = EVALUATOR.priors(shapes, is_threatened)
    odds = {cell: exp((priors[cell] - priors[ideas[0]]) / PRIOR_UNIT) for cell in ideas}
    return {cell: round(10 * chance) for cell, chance in odds.items() if chance >= 0.1}


def practised(turn: Turn) -> Weights:
    """Looks about two moves past each of its ideas, and follows forcing play further."""
    shapes = shapes_of(position := turn.position)
    if urgent := _urgent_moves(shapes):
        return urgent
    ideas = _candidates(position, shapes, strongest(shapes.theirs) == FORK)[:PRACTISED_WIDTH]
    nodes = min(PRACTISED_NODES, turn.limits.nodes or PRACTISED_NODES)
    selective = SelectiveSearch(
        shapes, TranspositionTable(nodes), Budget(turn.limits._replace(nodes=nodes))
    )
    guesses = {ideas[0]: 0}
    with suppress(OutOfBudgetError):
        for depth in range(PRACTISED_DEPTH + 1):
            guesses = {cell: selective.guess_move(cell, depth, 0, None) for cell in ideas}
    return nearly_best(guesses)


def _urgent_moves(shapes: Shapes) -> Weights:
    """Choose a win, else a block, else a fork, if the position has one."""
    fives = members(shapes.my_fives or shapes.their_fives)
    return evenly(fives) or evenly(flagged(shapes.mine.translate(MAKES_FORK)))


def _candidates(position: Position, shapes: Shapes, is_threatened: bool) -> list[int]:
    """List the candidate moves, the most likely first."""
    grid = position.grid
    likely = [cell for cell, _ in EVALUATOR.candidates(shapes, is_threatened)]
    if is_threatened:
        return likely or flagged(shapes.theirs.translate(MAKES_FORK))
    near = list(members(near_marks(grid, position.empty)))
    if not near:
        return [min(members(position.empty), key=lambda c: distance_from_centre(grid, c))]
    return [cell for cell in likely if cell in near] or near
