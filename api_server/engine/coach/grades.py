"""Judges one move that was played, from the bounds alone."""

from dataclasses import replace

from api_server.engine.coach.explainer import BASICS, HARMFUL, Explainer, explainer_for, reason_for
from api_server.engine.core.board import Board
from api_server.engine.core.position import Position
from api_server.engine.core.results import Effect, Fault, Grade, GradedMove, Principle, Verdict
from api_server.engine.core.values import DRAW, Estimate, Value, share_of_points
from api_server.engine.search.result import SearchResult


def grade_move(
    board: Board,
    cell: int,
    effect: Effect | None,
    result: SearchResult,
    reply: SearchResult | None = None,
) -> GradedMove:
    """Grade a move. `reply` is the search of the next position, which sees one ply further."""
    explainer, played, best = explainer_for(board.position), result.value_of(cell), result.value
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
    principle = explainer.principle_of(result, cell, effect)
    if principle in explainer.terms and played.outcome == "unknown":
        principle = None  # a review's glance is no ground for praise
    better = result.advised() if verdict.startswith("better") else []
    fault = _fault(explainer, effect, grade, played)
    lines = explainer.illustrate(cell, principle if principle in explainer.terms else None, effect)
    return replace(
        unsearched_move(board, cell, effect, played),
        grade=grade,
        best_moves=list(result.leaders),
        best_outcome=best.outcome,
        estimate=share_of_points(played, guess),
        verdict=verdict,
        better=better,
        principle=principle,
        fault=fault,
        missed=_missed_principle(explainer, result, better),
        lines=lines if fault in (None, effect) else [],  # what a mistake did well is no matter
    )


def with_suggestion(move: GradedMove, position: Position, cell: int | None) -> GradedMove:
    """Replace the search's suggestion with this cell, or with none. A proven verdict stays."""
    if move.verdict not in ("better_looks_stronger", "loses", "unproven"):
        return move
    loses = move.outcome == "loss"
    if cell is None:
        return replace(move, verdict="loses" if loses else "unproven", better=[], missed=None)
    explainer = explainer_for(position)
    return replace(
        move,
        verdict="better_looks_stronger" if loses else "better_was_a_chance",
        better=[cell],
        principle=None,
        missed=explainer.describe(cell, explainer.effect_of(cell)),
    )


def unsearched_move(board: Board, cell: int, effect: Effect | None, played: Value) -> GradedMove:
    """Describe a move whose alternatives were not searched. Its own value may be proven."""
    wins, loses = played.outcome == "win", played.outcome == "loss"
    return GradedMove(
        cell=cell,
        mark=board.mover,
        grade="unknown",
        reason=reason_for(effect),
        best_moves=[],
        outcome=played.outcome,
        best_outcome="win" if wins else "unknown",
        estimate=share_of_points(played, None),
        effect=effect,
        verdict="wins" if wins else "loses" if loses else "unproven",
        better=[],
        principle=None,
        fault=effect if effect in HARMFUL else None,
        missed=None,
        lines=[],
    )


def _fault(explainer: Explainer, effect: Effect | None, grade: Grade, value: Value) -> Fault | None:
    if effect in HARMFUL:
        return effect
    if grade != "mistake":
        return None
    return explainer.fault_of_a_loss if value.outcome == "loss" else "gives_up_win"


def _missed_principle(
    explainer: Explainer, result: SearchResult, better: list[int]
) -> Principle | None:
    """Find the most basic principle that leads to one of the better cells."""
    found = {explainer.principle_of(result, cell, explainer.effect_of(cell)) for cell in better}
    in_order = (*BASICS.values(), *explainer.rules_of_thumb, *explainer.terms)
    return next((principle for principle in in_order if principle in found), None)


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
