"""Each move's label in a review, and the chart of both sides' chances."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from client_app.game.replies import GradedMove

BIG_DROP = 0.25  # of the points, in one move
HOPELESS = 0.15  # with less than this, no move is said to look fine


class Point(NamedTuple):
    step: int
    x_share: float
    is_drop: bool


def big_drops(moves: Sequence[GradedMove]) -> set[int]:
    """Find the plies of the moves after which the mover's chances look much worse."""
    return {
        ply
        for ply, (before, move) in enumerate(pairwise(moves), start=1)
        if before.estimate is not None
        and move.estimate is not None
        and (1 - before.estimate) - move.estimate >= BIG_DROP
    }


def labels(moves: Sequence[GradedMove], set_up: int, blamed: int | None) -> list[str]:
    """Choose a key of wording.GRADES for each move."""
    drops = big_drops(moves)
    return [
        "set_up" if ply < set_up else _label(move, ply == blamed, ply in drops)
        for ply, move in enumerate(moves)
    ]


def _label(move: GradedMove, is_blamed: bool, is_drop: bool) -> str:
    if move.best_outcome == "loss":
        return "already_lost"  # the slowest way to lose deserves no praise
    if is_blamed:
        return "losing" if move.grade == "mistake" else "lost_by_here"
    if move.grade != "unknown":
        return move.grade
    if move.verdict == "better_wins":
        return "missed_win"
    if move.verdict == "better_was_a_chance":
        return "chance"
    if move.outcome in ("win", "loss"):
        return move.outcome
    if is_drop or move.fault:
        return "looks_weak"
    return "no_drop" if (move.estimate or 0) > HOPELESS else "unknown"


def chart(moves: Sequence[GradedMove]) -> list[Point]:
    """List X's share of the points after each move, unless the game is proven throughout."""
    if all(move.outcome != "unknown" for move in moves):
        return []
    drops = big_drops(moves)
    points = [
        Point(ply + 1, move.estimate if move.mark == "X" else 1 - move.estimate, ply in drops)
        for ply, move in enumerate(moves)
        if move.estimate is not None
    ]
    return points if len(points) > 1 else []
