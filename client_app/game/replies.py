"""What the API can answer. A reply is checked before anything relies on it."""

from typing import Annotated, Literal, Protocol

from msgspec import Meta, Struct

from client_app.game.catalogue import EMPTY, Catalogue, Picture, Winner
from client_app.game.history import OTHER, History, Mark

Cause = Literal["down", "slow", "busy", "nonsense"]
Outcome = Literal["win", "draw", "loss", "unknown"]
Lines = list[list[int]]


class ApiError(Exception):
    """The API gave no answer that can be used. Asking again may help."""

    def __init__(self, cause: Cause, reference: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.reference = reference  # the request id that is in the log


class IllegalError(Exception):
    """The API says that no game goes like this. Its arguments are the API's code and message."""


class RefusedError(Exception):
    """An action that changes nothing. Its argument is a key of wording.NOTICES."""


class State(Picture, kw_only=True):
    def cells_named(self) -> list[int]:
        in_small_boards = (cell for small in self.small_boards for cell in small.cells)
        return [*(self.winning_line or ()), *(self.legal_moves or ()), *in_small_boards]

    def fits(self, history: History) -> bool:
        """Tell whether this reply can be about the position after `history`."""
        variant, last_move = history.variant, history.moves[-1:]
        return (
            self.legal_moves is not None
            and len(self.board) == variant.size
            and all(0 <= n < len(self.small_boards) for boards in self.sends_to for n in boards)
            and set(self.board) <= {EMPTY, *OTHER}
            and variant.has([*history.moves, *self.cells_named()])
            and all(self.board[cell] == OTHER[history.to_move] for cell in last_move)
            and (self.winner is not None or any(map(self.is_open, range(variant.size))))
        )


class Reply(State, kw_only=True):
    ai_move_index: int | None

    def fits(self, history: History) -> bool:
        if self.ai_move_index is None:
            return self.winner is not None and super().fits(history)
        return super().fits(history.then(self.ai_move_index))


class Value(Struct):
    outcome: Outcome
    plies: int | None
    plies_exact: bool | None

    @property
    def moves(self) -> int | None:
        """Count the moves to the end as people do: only the mover's own."""
        return self.plies and (self.plies + 1) // 2


class MoveValue(Value):
    index: int
    proven_best: bool | None
    estimate: float | None


class Hint(Struct):
    index: int
    effect: str | None
    prospect: str
    equals: list[int]
    principle: str | None
    lines: Lines
    is_cornered: bool


class Analysis(State, kw_only=True):
    evaluation: Value | None
    moves: list[MoveValue]
    hint: Hint | None

    def cells_named(self) -> list[int]:
        hinted = [self.hint.index] if self.hint else []
        return [*super().cells_named(), *(move.index for move in self.moves), *hinted]

    def fits(self, history: History) -> bool:
        has_advice = bool(self.moves and self.evaluation and self.hint)
        return super().fits(history) and has_advice != bool(self.winner)


class GradedMove(Struct):
    index: int
    mark: Mark
    grade: Literal["best", "inaccuracy", "mistake", "unknown"]
    outcome: Outcome
    best_outcome: Outcome
    estimate: float | None
    effect: str | None
    verdict: str
    better: list[int]
    principle: str | None
    fault: str | None
    missed: str | None
    lines: Lines
    best_plies: int | None
    cost: float | None


class Step(Struct):
    index: int
    effect: str | None
    lines: Lines
    principle: str | None


class Lesson(Struct):
    place: int
    kind: str
    better: list[int]
    steps: list[Step]
    topic: str | None


class EarlierChance(Struct):
    place: int
    index: int


class Review(State, kw_only=True):
    moves: list[GradedMove]
    lesson: Lesson | None
    earlier_chance: EarlierChance | None
    cut_short: bool
    is_first_look: bool = False  # ours, and not the API's: a full review is on its way

    def cells_named(self) -> list[int]:
        cells = [cell for move in self.moves for cell in move.better]
        if self.lesson:
            cells += [*self.lesson.better, *(step.index for step in self.lesson.steps)]
        cells += [self.earlier_chance.index] if self.earlier_chance else []
        return super().cells_named() + cells

    def fits(self, history: History) -> bool:
        plies = [advice.place for advice in (self.lesson, self.earlier_chance) if advice]
        return (
            super().fits(history)
            and tuple(move.index for move in self.moves) == history.moves
            and set(plies) <= set(range(len(history.moves)))
        )


class Pasted(State, kw_only=True):
    """This reply holds the game or the board that the API read in somebody's text."""

    variant: str | None
    rows: int
    columns: int
    to_move: Mark | None
    first: Mark | None
    moves: list[int] | None
    sgf: str | None
    warnings: list[str]

    def is_whole(self) -> bool:
        return len(self.board) == self.rows * self.columns


class Branch(Struct):
    index: Annotated[int, Meta(ge=0, le=8)] | None
    board: Annotated[str, Meta(pattern="^[XO.]{9}$")]
    state: Literal["to_come", "open", "done", "skipped"]
    first_step: int | None
    last_step: int | None
    value: Literal[-1, 0, 1] | None
    bound: Literal["exact", "at_least", "at_most"] | None


class OpenCall(Struct):
    node: Branch
    mover: Mark
    alpha: int | None
    beta: int | None
    best: int | None
    is_from_table: bool
    branches: list[Branch]


class Trace(Struct):
    value: Literal[-1, 0, 1]
    visited: int
    counts: dict[str, int]
    step: int
    path: Annotated[list[OpenCall], Meta(min_length=1)]


class Question(Struct):
    moves: list[int]
    principle: str | None
    is_example: bool
    cells: list[int]
    lines: Lines


class Answer(Struct):
    question: Question
    move: GradedMove
    is_right: bool
    steps: list[Step]
    topic: str | None


class Quiz(Struct):
    answer: Answer | None
    question: Question | None


class Puzzle(Struct):
    moves: list[int]
    wins_in: int
    line: list[int]
    status: Literal["open", "solved", "failed"]


class SolvedPosition(Struct):
    board: str
    winner: Winner | None
    winning_line: list[int] | None
    levels: dict[str, list[int]]


class Positions(Struct):
    positions: list[SolvedPosition]


class Referee(Protocol):
    """A game needs this much of the API. `state` and `reply` raise ApiError or IllegalError."""

    def catalogue(self) -> Catalogue: ...

    def state(self, history: History) -> State: ...

    def reply(self, history: History, difficulty: str, seed: int) -> Reply: ...
