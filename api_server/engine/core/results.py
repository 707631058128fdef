"""What the engine's public functions return. The API serves these same classes as JSON.

docs/api.md says what each field and each word means.
"""

from dataclasses import dataclass
from typing import Literal

from api_server.engine.core.board import Board
from api_server.engine.core.values import Evaluation, Outcome

Line = tuple[int, ...]  # the cells of a line to draw
Principle = str  # the key of a rule of thumb, or of a game's own term for a move
Reason = Literal[
    "wins",
    "misses_win",
    "blocks",
    "misses_block",
    "forks",
    "allows_fork",
    "threat",
    "blocks_fork",
    "completes_line",
]
# An effect is a reason that is fit to be put into a sentence: a block against several
# threats stops nothing, so it has a word of its own.
Effect = Literal[Reason, "blocks_one_of_several", "allows_win", "wins_small_board"]
# What a bad move did, or allowed.
Fault = Literal[
    Effect,
    "allows_trap",
    "allows_squeeze",
    "gives_up_win",
    "gives_free_move",
    "gives_small_board",
    "allows_line_on_oldest",
]
Prospect = Literal["win", "draw", "at_least_draw", "slowest_loss", "loss", "unknown"]
Grade = Literal["best", "inaccuracy", "mistake", "unknown"]
# What is known of a move and its alternatives.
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


@dataclass(frozen=True)
class Move:
    """A chosen cell and its value for the mover."""

    cell: int
    evaluation: Evaluation


@dataclass(frozen=True)
class MoveValue:
    """One legal move, from the mover's side."""

    cell: int
    outcome: Outcome
    plies: int | None
    best: bool
    reason: Reason | None
    plies_exact: bool | None
    proven_best: bool | None  # None where the bounds do not settle it
    estimate: float | None
    effect: Effect | None
    principle: Principle | None


@dataclass(frozen=True)
class Hint:
    """What to tell a player who asks for help."""

    cell: int
    effect: Effect | None
    prospect: Prospect
    equals: list[int]  # the cells to point out, `cell` among them
    principle: Principle | None
    lines: list[Line]
    is_cornered: bool  # every move completes a line, and so loses at once


@dataclass(frozen=True)
class Analysis:
    """`moves` is best first. A finished game has no moves, no evaluation and no hint."""

    evaluation: Evaluation | None
    moves: list[MoveValue]
    best_line: list[int]
    hint: Hint | None


@dataclass(frozen=True)
class GradedMove:
    """One move of a game. `outcome` is its value, and `best_outcome` that of `best_moves`."""

    cell: int
    mark: str
    grade: Grade
    reason: Reason | None
    best_moves: list[int]
    outcome: Outcome
    best_outcome: Outcome
    best_plies: int | None  # the best move wins or loses within so many
    estimate: float | None
    cost: float | None  # the share of the points that it gave up against the best move found
    effect: Effect | None
    verdict: Verdict
    better: list[int]  # the cells that a verdict which starts with "better" is about
    principle: Principle | None
    fault: Fault | None
    missed: Principle | None  # the rule that leads to one of the `better` cells
    lines: list[Line]


@dataclass(frozen=True)
class Step:
    """One move of a line of best play, what it does, and the lines that show that."""

    cell: int
    effect: Effect | None
    lines: list[Line]
    principle: Principle | None


@dataclass(frozen=True)
class Lesson:
    """The move to learn from, what is known of it, what to play instead, and how it loses."""

    place: int
    kind: Verdict
    better: list[int]
    refutation: list[int]
    steps: list[Step]  # the refutation, with what each of its moves does
    topic: str | None  # the lesson of the course that would have saved the game


@dataclass(frozen=True)
class EarlierChance:
    """A move that the loser could have made. It looks better, and no win against it was found."""

    place: int
    cell: int


@dataclass(frozen=True)
class Review:
    """`turning_point` and `lost_from` are places in `moves`, from 0.

    The loser's move at `lost_from` is proven to lose, and the engine saw no later chance. It
    is the turning point if it is also proven that another move would have held.
    """

    board: Board
    moves: list[GradedMove]
    turning_point: int | None = None
    lost_from: int | None = None
    lesson: Lesson | None = None
    earlier_chance: EarlierChance | None = None  # given where the lesson has no move to suggest
    cut_short: bool = False  # time ran out first, so the same call may give another review
