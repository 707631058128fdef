"""What a search can know: a `Value` is proven, and an `Estimate` is a guess.

Both are made of scores, always from the side that moves. A win scores WIN plus the plies
that were left when it happened, so a faster win scores more, and a loss is the same below zero.
That depends on the position alone, so a stored score stays true for every later search.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import tanh
from typing import Literal, NamedTuple

from api_server.engine.core.position import Ending

Score = int
WIN: Score = 10**8
DRAW: Score = 0
INFINITY: Score = 2 * WIN
GUESS_LIMIT: Score = WIN // 2  # weighing up a position never gives more than this
LEAD_UNIT: Score = 128  # this much more guessed lead makes the mover's odds e times as good

Outcome = Literal["win", "draw", "loss", "unknown"]
POINTS: dict[Outcome, float] = {"win": 1.0, "draw": 0.5, "loss": 0.0}


@dataclass(frozen=True)
class Evaluation:
    """A value for the mover, with best play. `plies` counts both sides' moves to the end."""

    outcome: Outcome
    plies: int | None
    plies_exact: bool | None  # False where the end may come sooner


class Value(NamedTuple):
    """The true score lies from `lower` to `upper`. With equal ends it is known exactly."""

    lower: Score = -INFINITY
    upper: Score = INFINITY

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper

    @property
    def outcome(self) -> Outcome:
        if self.lower > DRAW:
            return "win"
        if self.upper < DRAW:
            return "loss"
        return "draw" if self.is_exact else "unknown"

    def for_opponent(self) -> "Value":
        return Value(-self.upper, -self.lower)

    def narrowed(self, other: "Value") -> "Value":
        """Intersect these bounds with other proven bounds on the same score."""
        return Value(max(self.lower, other.lower), min(self.upper, other.upper))

    def evaluation(self, plies_left: int) -> Evaluation:
        if self.outcome in ("draw", "unknown"):
            return Evaluation(self.outcome, None, None)
        slowest = self.lower if self.outcome == "win" else -self.upper
        plies = plies_left - (slowest - WIN)
        return Evaluation(self.outcome, plies, self.is_exact)


UNKNOWN = Value()


def final_score(ending: Ending, plies_left: int) -> Score:
    return ending.result * (WIN + plies_left)


def best_of(values: Iterable[Value]) -> Value:
    """Bound the value of a choice between moves that have these values."""
    lowers, uppers = zip(*values, strict=True)
    return Value(max(lowers), max(uppers))


@dataclass(frozen=True, order=True)
class Estimate:
    """A guessed score. It is no number and has no outcome, so it cannot pass for a proof."""

    guess: Score

    @property
    def looks_lost(self) -> bool:
        return self.guess < -GUESS_LIMIT


def expected_points(guess: Score) -> float:
    """Turn a guess into points by the logistic curve, written so that it cannot overflow."""
    return (1 + tanh(guess / LEAD_UNIT / 2)) / 2


def share_of_points(value: Value, estimate: Estimate | None, confidence: float = 1) -> float | None:
    """Give the mover's expected points: 0, 0.5 or 1 only if proven, and None if unsearched."""
    if value.outcome != "unknown":
        return POINTS[value.outcome]
    if estimate is None:
        return None
    share = round(expected_points(round(estimate.guess * confidence)), 3)
    if value.upper <= DRAW or (share < 0.5 and value.lower < DRAW):
        return min(max(share, 0.001), 0.499)
    return min(max(share, 0.501), 0.999)
