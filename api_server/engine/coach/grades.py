"""Judges one move that was played, from the bounds alone."""

from dataclasses import replace

from api_server.engine.coach.explainer import HARMFUL, Explainer, explainer_for, reason_for
from api_server.engine.core.board import Board
from api_server.engine.core.position import Position
from api_server.engine.core.results import Effect, Fault, Grade, GradedMove, Verdict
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
    principle = explainer.principle_of(result, cell, effect)
    if principle in explainer.terms and played.outcome == "unknown":
        principle = None  # a review's glance is no ground for praise
    advised = result.advised() if verdict.startswith("better") else []
    principles = {c: explainer.principle_of(result, c, explainer.effect_of(c)) for c in advised}
    better = explainer.by_principle(principles)
    own_fault, missed = None, principles[better[0]] if better else None
    if better and explainer.terms:
        own_fault, missed = explainer.contrast(cell, better[0])
        missed = None if best.outcome == "win" and missed in explainer.slight_terms else missed
    # A game's own fault says how a move allowed a win.
    is_plain = effect in HARMFUL and not (own_fault and effect == "allows_win")
    fault = effect if is_plain else own_fault or _fault(explainer, grade, played)
    lines = explainer.illustrate(cell, principle if principle in explainer.terms else None, effect)
    # What a mistake did well is no matter, so it gets only the lines of its harm.
    return replace(
        unsearched_move(board, cell, effect, played),
        grade=grade,
        best_moves=list(result.leaders),
        best_outcome=best.outcome,
        best_plies=result.evaluation.plies,
        estimate=points_after(cell, result, reply),
        cost=0.0 if cell in result.leaders else max(0.0, drop_after(cell, result, reply)),
        verdict=verdict,
        better=better,
        principle=principle,
        fault=fault,
        missed=missed,
        lines=lines if fault is None or effect in HARMFUL else [],
    )


def points_after(cell: int, result: SearchResult, reply: SearchResult | None) -> float | None:
    """Give the mover's share of the points after this move, by the deeper of the two searches."""
    guess = result.estimate_of(cell)
    if reply and (reply_guess := reply.estimate_of(reply.ranking[0])):
        guess = Estimate(-reply_guess.guess)
    elif reply and reply.value.lower == DRAW:
        guess = Estimate(DRAW)  # the other side has a sure draw, and no more was found
    return share_of_points(result.value_of(cell), guess, result.position.confidence)


def drop_after(cell: int, result: SearchResult, reply: SearchResult | None) -> float:
    """Give the share of the points by which this move fell short of what the search expected."""
    before, after = points_after(result.ranking[0], result, None), points_after(cell, result, reply)
    return 0.0 if before is None or after is None else round(before - after, 3)


def with_suggestion(
    move: GradedMove, position: Position, cell: int | None, is_chance: bool
) -> GradedMove:
    """Replace the search's suggestion with this cell, or with none. A proven verdict stays."""
    if move.verdict not in ("better_looks_stronger", "loses", "unproven"):
        return move
    loses = move.outcome == "loss"
    if cell is None:
        return replace(move, verdict="loses" if loses else "unproven", better=[], missed=None)
    fault, missed = explainer_for(position).contrast(move.cell, cell)
    return replace(
        move,
        verdict="better_was_a_chance" if is_chance and not loses else "better_looks_stronger",
        better=[cell],
        principle=None,
        fault=move.fault or fault,
        missed=missed,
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
        best_plies=None,
        estimate=share_of_points(played, None),
        cost=0.0 if wins else None,
        effect=effect,
        verdict="wins" if wins else "loses" if loses else "unproven",
        better=[],
        principle=None,
        fault=effect if effect in HARMFUL else None,
        missed=None,
        lines=[],
    )


def _fault(explainer: Explainer, grade: Grade, value: Value) -> Fault | None:
    if grade != "mistake":
        return None
    return explainer.fault_of_a_loss if value.outcome == "loss" else "gives_up_win"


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
