"""The value of every move in a position, a hint, and the line that best play follows."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from api_server.engine.coach.explainer import HARMFUL, Effect, Effects, Reason, reason_for
from api_server.engine.coach.lines import Line
from api_server.engine.coach.principles import illustrate, principle_beyond_3x3, principle_of
from api_server.engine.core.limits import Limits
from api_server.engine.core.position import Position
from api_server.engine.core.values import DRAW, Evaluation, Outcome, share_of_points
from api_server.engine.extras import WithExtras
from api_server.engine.games.in_a_row.classic import Principle
from api_server.engine.games.in_a_row.gomoku import is_gomoku
from api_server.engine.search.engine import Engine, Searcher
from api_server.engine.search.result import SearchResult
from api_server.engine.search.threats.search import is_always_solved

Prospect = Literal["win", "draw", "at_least_draw", "slowest_loss", "loss", "unknown"]
MOVES_SHARE = 0.95  # the rest is for the best line


class _Hint(NamedTuple):
    cell: int
    effect: Effect | None
    prospect: Prospect
    equals: list[int]


class Hint(_Hint, WithExtras):
    """`equals` are the cells to point out beside `cell`, itself included."""

    principle: Principle | None = None
    lines: Sequence[Line] = ()
    is_cornered: bool = False  # every move completes a line, and so loses at once


class _MoveValue(NamedTuple):
    cell: int
    outcome: Outcome
    plies: int | None
    best: bool
    reason: Reason | None


class MoveValue(_MoveValue, WithExtras):
    """One legal move, from the mover's side."""

    plies_exact: bool | None = None
    proven_best: bool | None = None  # None where the bounds do not settle it
    estimate: float | None = None
    effect: Effect | None = None
    principle: Principle | None = None


class _Analysis(NamedTuple):
    evaluation: Evaluation | None
    moves: list[MoveValue]
    best_line: list[int]


class Analysis(_Analysis, WithExtras):
    """`moves` is best first. A finished game has none, no evaluation and no hint."""

    hint: Hint | None = None


def analyze_position(engine: Engine, position: Position, limits: Limits) -> Analysis:
    if position.ending():
        return Analysis(None, [], [])
    searcher = Searcher(engine, limits)
    result = searcher.search(position, MOVES_SHARE)
    effects = Effects(position)
    moves = [_move_value(result, cell, effects) for cell in result.ranking]
    line = [moves[0].cell]
    if result.value.outcome != "unknown":
        line += result.proof_after(line[0]) or proven_line(searcher, position.play(line[0]))
    return Analysis(result.evaluation, moves, line).with_extras(hint=_hint(result, moves))


def _move_value(result: SearchResult, cell: int, effects: Effects) -> MoveValue:
    evaluation, effect = result.evaluation_of(cell), effects.of(cell)
    move = MoveValue(cell, *evaluation, cell in result.leaders, reason_for(effect))
    return move.with_extras(
        plies_exact=evaluation.plies_exact,
        proven_best=result.is_best(cell),
        estimate=share_of_points(result.value_of(cell), result.estimate_of(cell)),
        effect=effect,
        principle=principle_of(result, cell, effect),
    )


def _hint(result: SearchResult, moves: list[MoveValue]) -> Hint:
    best = moves[0]
    if moves[-1].outcome == "loss":  # there is a way to go wrong, so a rule is worth having
        best = next((move for move in moves if move.principle), best)
    # The best move does harm only where all do, and that is no reason for it.
    effect = None if best.effect in HARMFUL else best.effect
    prospect: Prospect = best.outcome
    if best.outcome == "loss" and best.proven_best:
        prospect = "slowest_loss"
    elif best.outcome == "unknown" and result.value_of(best.cell).lower == DRAW:
        prospect = "at_least_draw"
    principle = best.principle
    if is_gomoku(result.position):  # its words say what a move does, so they serve in defeat too
        principle = principle_beyond_3x3(result.position, best.cell, effect)
    return Hint(best.cell, effect, prospect, result.advised()).with_extras(
        principle=principle,
        is_cornered=best.effect == "completes_line",
        lines=illustrate(result.position, best.cell, principle, effect),
    )


def proven_line(searcher: Searcher, position: Position) -> list[int]:
    """Best play to the end of the game, or as far as its outcome is proven within the limits."""
    line: list[int] = []
    while not position.ending() and searcher.can_search(position):
        result = searcher.search(position, every_move=is_always_solved(position))
        if result.value.outcome == "unknown":
            break
        line.append(result.ranking[0])
        if proof := result.proof_after(line[-1]):
            return [*line, *proof]
        position = position.play(line[-1])
    return line
