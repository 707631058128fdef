"""The value of every move in a position, a hint, and the line that best play follows."""

from api_server.engine.coach.explainer import HARMFUL, Explainer, explainer_for, reason_for
from api_server.engine.core.limits import Limits
from api_server.engine.core.position import Position
from api_server.engine.core.results import Analysis, Hint, MoveValue, Prospect
from api_server.engine.core.values import DRAW, share_of_points
from api_server.engine.search.engine import Engine, Searcher
from api_server.engine.search.general import search_for
from api_server.engine.search.result import SearchResult

MOVES_SHARE = 0.95  # the rest is for the best line


def analyze_position(engine: Engine, position: Position, limits: Limits) -> Analysis:
    if position.ending():
        return Analysis(None, [], [], None)
    searcher = Searcher(engine, limits)
    result = searcher.search(position, MOVES_SHARE)
    explainer = explainer_for(position)
    moves = [_move_value(result, cell, explainer) for cell in result.ranking]
    line = [moves[0].cell]
    if result.value.outcome != "unknown":
        line += result.proof_after(line[0]) or proven_line(searcher, position.play(line[0]))
    return Analysis(result.evaluation, moves, line, _hint(result, moves, explainer))


def _move_value(result: SearchResult, cell: int, explainer: Explainer) -> MoveValue:
    evaluation, effect = result.evaluation_of(cell), explainer.effect_of(cell)
    return MoveValue(
        cell=cell,
        outcome=evaluation.outcome,
        plies=evaluation.plies,
        best=cell in result.leaders,
        reason=reason_for(effect),
        plies_exact=evaluation.plies_exact,
        proven_best=result.is_best(cell),
        estimate=share_of_points(
            result.value_of(cell), result.estimate_of(cell), result.position.confidence
        ),
        effect=effect,
        principle=explainer.principle_of(result, cell, effect),
    )


def _hint(result: SearchResult, moves: list[MoveValue], explainer: Explainer) -> Hint:
    by_cell = {move.cell: move for move in moves}
    best = by_cell[explainer.by_principle({move.cell: move.principle for move in moves})[0]]
    # The best move does harm only where all do, and that is no reason for it.
    effect = None if best.effect in HARMFUL else best.effect
    prospect: Prospect = best.outcome
    if best.outcome == "loss" and best.proven_best:
        prospect = "slowest_loss"
    elif best.outcome == "unknown" and result.value_of(best.cell).lower == DRAW:
        prospect = "at_least_draw"
    # A game's own terms say what a move does, so they serve in defeat too.
    principle = explainer.describe(best.cell, effect) if explainer.terms else best.principle
    if best.outcome == "win" and principle in explainer.slight_terms:
        principle = None
    lines = explainer.illustrate(best.cell, principle, effect)
    is_cornered = best.effect == "completes_line"
    return Hint(best.cell, effect, prospect, result.advised(), principle, lines, is_cornered)


def proven_line(searcher: Searcher, position: Position) -> list[int]:
    """Follow the principal variation to the end, or as far as the limits can prove it."""
    line: list[int] = []
    while not position.ending() and searcher.can_search(position):
        result = searcher.search(position, every_move=search_for(position).ignores_limits)
        if result.value.outcome == "unknown":
            break
        line.append(result.ranking[0])
        if proof := result.proof_after(line[-1]):
            return [*line, *proof]
        position = position.play(line[-1])
    return line
