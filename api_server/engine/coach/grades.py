"""Judges one move that was played, from the bounds alone."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from api_server.engine.coach.reasons import Effect, Reason, reason_for
from api_server.engine.extras import WithExtras
from api_server.engine.games.board import Board
from api_server.engine.search.result import SearchResult
from api_server.engine.search.values import DRAW, Estimate, Outcome, Value, share_of_points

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
    "wins",
    "loses",
    "unproven",
]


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
    leaders = list(result.leaders)
    return GradedMove(
        cell, board.mover, grade, reason_for(effect), leaders, played.outcome, best.outcome
    ).with_extras(
        estimate=share_of_points(played, guess),
        effect=effect,
        verdict=verdict,
        better=result.advised() if verdict.startswith("better") else [],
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
        verdict="wins" if wins else "loses" if loses else "unproven",
    )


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
