"""Each move's label in a review, and the chart of both sides' chances."""

from collections.abc import Sequence
from typing import NamedTuple

from client_app.game.replies import GradedMove

LOOKS_WEAK = 0.15  # of the points, in one move
HOPELESS = 0.15  # with less than this, no move is said to look fine
MARKED_A_SIDE = 3


class Point(NamedTuple):
    step: int
    x_share: float
    is_drop: bool


def costliest(moves: Sequence[GradedMove], set_up: int) -> list[int]:
    """List the plies of each side's few costliest moves, of those that had a better square."""
    costs = {ply: move.cost for ply, move in enumerate(moves) if move.cost and move.better}
    by_cost = sorted(costs.keys() - range(set_up), key=lambda ply: (-costs[ply], ply))
    sides = ([ply for ply in by_cost if ply % 2 == side][:MARKED_A_SIDE] for side in range(2))
    return sorted(ply for plies in sides for ply in plies)


def labels(moves: Sequence[GradedMove], set_up: int, blamed: int | None) -> list[str]:
    """Choose a key of wording.GRADES for each move."""
    drops = costliest(moves, set_up)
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
    if is_drop:
        return "costly"
    if move.fault or (move.cost or 0) >= LOOKS_WEAK:
        return "looks_weak"
    return "no_drop" if (move.estimate or 0) > HOPELESS else "unknown"


def chart(moves: Sequence[GradedMove], set_up: int) -> list[Point]:
    """List X's share of the points after each move, unless the game is proven throughout."""
    if all(move.outcome != "unknown" for move in moves):
        return []
    drops = costliest(moves, set_up)
    points = [
        Point(ply + 1, move.estimate if move.mark == "X" else 1 - move.estimate, ply in drops)
        for ply, move in enumerate(moves)
        if move.estimate is not None
    ]
    return points if len(points) > 1 else []
