"""What the API can answer. A reply is checked before anything relies on it."""

from typing import Literal, Protocol

from msgspec import Struct

from client_app.api.history import EMPTY, History, Mark, Winner, fit

Cause = Literal["down", "slow", "busy", "nonsense"]
Outcome = Literal["win", "draw", "loss", "unknown"]


class ApiError(Exception):
    """The API gave no answer that can be used. Asking again may help."""

    def __init__(self, cause: Cause, reference: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.reference = reference  # the request id that is in the log


class IllegalError(Exception):
    """The API says that no game goes like this."""


class RefusedError(Exception):
    """An action that changes nothing. Its argument is a key of wording.NOTICES."""


class State(Struct):
    board: list[str]
    winner: Winner | None
    winning_line: list[int] | None

    def fits(self, history: History) -> bool:
        """Whether this can be an answer about that position."""
        return (
            fit(history.moves, history.variant)
            and self.board == history.cells
            and fit(self.winning_line or [], history.variant)
            and (self.winner is not None or EMPTY in self.board)
        )


class Reply(State):
    ai_move_index: int | None

    def fits(self, history: History) -> bool:
        if self.ai_move_index is None:
            return self.winner is not None and super().fits(history)
        return super().fits(history.then(self.ai_move_index))


class Value(Struct):
    outcome: Outcome
    plies: int | None
    plies_exact: bool | None


class MoveValue(Value):
    index: int
    proven_best: bool | None
    estimate: float | None


class Hint(Struct):
    index: int
    effect: str | None
    prospect: str
    equals: list[int]


class Analysis(State):
    evaluation: Value | None
    moves: list[MoveValue]
    hint: Hint | None

    def fits(self, history: History) -> bool:
        return (
            super().fits(history)
            and fit([*history.moves, *(move.index for move in self.moves)], history.variant)
            and bool(self.winner) != bool(self.moves and self.evaluation and self.hint)
            and (not self.hint or fit([self.hint.index], history.variant))
        )


class GradedMove(Struct):
    index: int
    mark: Mark
    grade: Literal["best", "inaccuracy", "mistake", "unknown"]
    best_moves: list[int]
    outcome: Outcome
    best_outcome: Outcome
    estimate: float | None
    effect: str | None
    verdict: str
    better: list[int]


class Lesson(Struct):
    place: int
    kind: str
    better: list[int]
    refutation: list[int]

    def fits(self, history: History) -> bool:
        return (
            self.place in range(len(history.moves))
            and fit(self.better, history.variant)
            and fit([*history.moves[: self.place + 1], *self.refutation], history.variant)
        )


class EarlierChance(Struct):
    place: int
    index: int

    def fits(self, history: History) -> bool:
        return self.place in range(len(history.moves)) and fit(
            [*history.moves[: self.place], self.index], history.variant
        )


class Review(State):
    moves: list[GradedMove]
    lesson: Lesson | None
    earlier_chance: EarlierChance | None = None
    cut_short: bool = False

    def fits(self, history: History) -> bool:
        return (
            super().fits(history)
            and tuple(move.index for move in self.moves) == history.moves
            and all(fit(move.better, history.variant) for move in self.moves)
            and all(fit(move.best_moves, history.variant) for move in self.moves)
            and (not self.lesson or self.lesson.fits(history))
            and (not self.earlier_chance or self.earlier_chance.fits(history))
        )


class SolvedPosition(Struct):
    board: str
    winner: Winner | None
    winning_line: list[int] | None
    levels: dict[str, list[int]]


class Positions(Struct):
    positions: list[SolvedPosition]


class Referee(Protocol):
    """What a game needs of the API. Either call may raise ApiError or IllegalError."""

    def state(self, history: History) -> State: ...

    def reply(self, history: History, difficulty: str, seed: int) -> Reply: ...
