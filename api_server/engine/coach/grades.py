"""Judges one move that was played, from the bounds alone."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from api_server.engine.coach.explainer import HARMFUL, Effect, Effects, Reason, reason_for
from api_server.engine.coach.lines import Line
from api_server.engine.coach.principles import (
    PRINCIPLES,
    illustrate,
    principle_beyond_3x3,
    principle_of,
)
from api_server.engine.core.board import Board
from api_server.engine.core.position import Position
from api_server.engine.core.values import DRAW, Estimate, Outcome, Value, share_of_points
from api_server.engine.extras import WithExtras
from api_server.engine.games.in_a_row.classic import Principle
from api_server.engine.games.in_a_row.gomoku import GOMOKU
from api_server.engine.search.result import SearchResult
from api_server.engine.search.threats.search import is_k_in_a_row, tactics_for

Grade = Literal["best", "inaccuracy", "mistake", "unknown"]
# What is known of a move and its alternatives; docs/api.md spells each word out.
Verdict = Literal[
    "none_better",
    "already_lost",
    "better_wins",
    "better_draws",
    "better_avoids_loss",
    "better_wins_sooner",
    "better_lasts_longer",
    "better_looks_stronger",
    "better_was_a_chance",
    "wins",
    "loses",
    "unproven",
]
# What a bad move did, or allowed.
Fault = Literal[Effect, "allows_trap", "allows_squeeze", "gives_up_win"]


class _GradedMove(NamedTuple):
    cell: int
    mark: str
    grade: Grade
    reason: Reason | None
    best_moves: list[int]
    outcome: Outcome
    best_outcome: Outcome


class GradedMove(_GradedMove, WithExtras):
    """`outcome` is the value of the move played; `best_outcome` that of `best_moves`."""

    estimate: float | None = None
    effect: Effect | None = None
    verdict: Verdict = "unproven"
    better: Sequence[int] = ()  # the cells that a verdict which starts with "better" is about
    principle: Principle | None = None
    fault: Fault | None = None
    missed: Principle | None = None  # the rule that leads to one of the `better` cells
    lines: Sequence[Line] = ()


def grade_move(
    board: Board,
    cell: int,
    effect: Effect | None,
    result: SearchResult,
    reply: SearchResult | None = None,
) -> GradedMove:
    """`reply` is the search of the next position, which sees one move further."""
    played, best = result.value_of(cell), result.value
    grade = _grade(played, best, result.is_best(cell))
    verdict = _verdict(played, best, grade)
    favourite = result.estimate_of(result.ranking[0])
    if verdict == "better_looks_stronger" and (favourite is None or favourite.looks_lost):
        verdict = "loses"  # nobody looked at the other moves, or they look no better
    guess = result.estimate_of(cell)
    if reply and (reply_guess := reply.estimate_of(reply.ranking[0])):
        guess = Estimate(-reply_guess.guess)
    elif reply and reply.value.lower == DRAW:
        guess = Estimate(DRAW)  # the other side has a sure draw, and no more was found
    leaders, principle = list(result.leaders), principle_of(result, cell, effect)
    if principle in GOMOKU and played.outcome == "unknown":
        principle = None  # a review's glance is no ground for praise
    better = result.advised() if verdict.startswith("better") else []
    fault = _fault(board.position, effect, grade, played)
    return GradedMove(
        cell, board.mover, grade, reason_for(effect), leaders, played.outcome, best.outcome
    ).with_extras(
        estimate=share_of_points(played, guess),
        effect=effect,
        verdict=verdict,
        better=better,
        principle=principle,
        fault=fault,
        missed=_missed(result, better),
        # What a mistake did well is beside the point.
        lines=illustrate(board.position, cell, principle if principle in GOMOKU else None, effect)
        if fault in (None, effect)
        else [],
    )


def suggest_only(move: GradedMove, position: Position, cell: int | None) -> None:
    """Put this one guess, or none, in place of the search's. What is proven stays."""
    if move.verdict not in ("better_looks_stronger", "loses", "unproven"):
        return
    loses = move.outcome == "loss"
    if cell is None:
        move.with_extras(verdict="loses" if loses else "unproven", better=[], missed=None)
    else:
        move.with_extras(
            verdict="better_looks_stronger" if loses else "better_was_a_chance",
            better=[cell],
            principle=None,
            missed=principle_beyond_3x3(position, cell, Effects(position).of(cell)),
        )


def unsearched_move(board: Board, cell: int, effect: Effect | None, played: Value) -> GradedMove:
    """A move that the budget did not reach. Later moves may still have proven its value."""
    wins, loses = played.outcome == "win", played.outcome == "loss"
    best_outcome: Outcome = "win" if wins else "unknown"
    return GradedMove(
        cell, board.mover, "unknown", reason_for(effect), [], played.outcome, best_outcome
    ).with_extras(
        estimate=share_of_points(played, None),
        effect=effect,
        better=[],
        fault=effect if effect in HARMFUL else None,
        verdict="wins" if wins else "loses" if loses else "unproven",
    )


def _fault(position: Position, effect: Effect | None, grade: Grade, played: Value) -> Fault | None:
    if effect in HARMFUL:
        return effect
    if grade != "mistake":
        return None
    if played.outcome != "loss":
        return "gives_up_win"
    if is_k_in_a_row(position):
        return "allows_trap"  # against the best defence, a win always ends in a fork
    return "allows_squeeze" if tactics_for(position) else None


def _missed(result: SearchResult, better: Sequence[int]) -> Principle | None:
    if not better:
        return None
    effects = Effects(result.position)
    found = {principle_of(result, cell, effects.of(cell)) for cell in better}
    return next((principle for principle in PRINCIPLES if principle in found), None)


def _grade(played: Value, best: Value, is_best: bool | None) -> Grade:
    if is_best:
        return "best"
    if played.upper <= DRAW < best.lower or played.upper < DRAW <= best.lower:
        return "mistake"
    if is_best is False and played.outcome == best.outcome != "unknown":
        return "inaccuracy"
    return "unknown"


def _verdict(played: Value, best: Value, grade: Grade) -> Verdict:
    if grade == "inaccuracy":
        return "better_wins_sooner" if played.outcome == "win" else "better_lasts_longer"
    if best.outcome == "loss":
        return "already_lost"
    if grade == "best":
        return "none_better"
    if played.outcome == "win":
        return "wins"
    if best.outcome == "win":
        return "better_wins"
    if played.outcome != "loss":
        return "unproven"
    if best.outcome == "draw":
        return "better_draws"
    return "better_avoids_loss" if best.lower == DRAW else "better_looks_stronger"
