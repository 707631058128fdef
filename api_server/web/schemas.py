"""Requests and replies. These classes both validate requests and make the OpenAPI document.

A request field's description is also the remedy that its error message gives.
"""

from typing import Annotated, Any, Literal, Self

from msgspec import Meta, Struct

from api_server.engine.coach.analysis import Analysis
from api_server.engine.coach.reasons import Reason
from api_server.engine.coach.reviews import Grade, Review
from api_server.engine.game.board import Board
from api_server.engine.game.rules import MAX_SIDE, MIN_SIDE
from api_server.engine.levels import DEFAULT_LEVEL, LEVELS
from api_server.engine.search import values as scores
from api_server.engine.search.limits import DEFAULT_TIME_LIMIT_MS, MAX_TIME_LIMIT_MS

_CELL = {"type": ["string", "integer", "null"]}
_ITEMS = {"items": {"anyOf": [_CELL, {"type": "array", "items": _CELL}]}}
BoardField = Annotated[
    str | Annotated[list[Any], Meta(extra_json_schema=_ITEMS)],
    Meta(description='A list of cells, a list of rows, or one string such as "X...O....".'),
]
Length = Annotated[int, Meta(ge=MIN_SIDE, le=MAX_SIDE)]
_LENGTHS = f"A whole number from {MIN_SIDE} to {MAX_SIDE}"
TimeLimit = Annotated[
    Annotated[int, Meta(ge=1, le=MAX_TIME_LIMIT_MS)] | None,
    Meta(
        description=f"A whole number of milliseconds from 1 to {MAX_TIME_LIMIT_MS} for the whole "
        f"request; {DEFAULT_TIME_LIMIT_MS} by default. 3x3 is always exact."
    ),
]


class Request(Struct, kw_only=True):
    """The fields that every route takes. A null counts as left out."""

    rows: Annotated[Length | None, Meta(description=f"{_LENGTHS}.")] = None
    columns: Annotated[Length | None, Meta(description=f"{_LENGTHS}.")] = None
    win_length: Annotated[
        Length | None,
        Meta(description=f"{_LENGTHS}, at most the longer side. Required for anything but 3x3."),
    ] = None
    misere: Annotated[
        bool | None, Meta(description="A boolean: true if whoever completes a line loses.")
    ] = None
    strict: Annotated[
        bool | None, Meta(description="A boolean: true turns any warning into a 400.")
    ] = None


class MoveRequest(Request, kw_only=True):
    """A board on which the AI is to move."""

    board: BoardField
    ai_symbol: Annotated[str, Meta(description='One character that is not blank, such as "O".')]
    opponent_symbol: Annotated[
        str | None, Meta(description="One other character. Optional when ai_symbol is X or O.")
    ] = None
    difficulty: Annotated[
        Annotated[str, Meta(extra_json_schema={"enum": list(LEVELS)})] | None,
        Meta(description=f"One of {', '.join(LEVELS)}; {DEFAULT_LEVEL} by default."),
    ] = None
    seed: Annotated[
        int | None, Meta(description="An integer. The same request then gets the same move.")
    ] = None
    time_limit_ms: TimeLimit = None


class StateRequest(Request, kw_only=True):
    """A board of X and O."""

    board: BoardField
    to_move: Annotated[
        str | None,
        Meta(description='"X" or "O". By default the side with fewer marks, or X when level.'),
    ] = None


class AnalysisRequest(StateRequest, kw_only=True):
    """A board of X and O to search."""

    time_limit_ms: TimeLimit = None


class ReviewRequest(Request, kw_only=True):
    """A game from its first move, finished or not."""

    moves: Annotated[
        list[int], Meta(description="A list of the cells played, in order, as integers from 0.")
    ]
    first: Annotated[str | None, Meta(description='"X" (the default) or "O".')] = None
    time_limit_ms: TimeLimit = None


class Evaluation(Struct):
    """A value for the mover with best play. `plies` counts both sides' moves to the end."""

    outcome: scores.Outcome
    plies: int | None


class MoveReply(Struct):
    """The board after the AI's move, if there was one to make."""

    board: list[str]
    ai_move_index: int | None
    status: Literal["success", "game_over"]
    message: str
    game_over: bool
    winner: str | None
    winning_line: tuple[int, ...] | None
    evaluation: Evaluation | None
    warnings: list[str]


class GameState(Struct):
    """Whose turn it is, or how the game ended. `winner` is a symbol, "tie" or null."""

    board: list[str]
    to_move: str | None
    game_over: bool
    winner: str | None
    winning_line: tuple[int, ...] | None
    warnings: list[str]


def state_of(board: Board, warnings: list[str]) -> dict[str, Any]:
    """The fields of GameState, for it and for the replies that extend it."""
    return {
        "board": board.cells,
        "to_move": board.to_move,
        "game_over": board.game_over,
        "winner": board.winner,
        "winning_line": board.winning_line,
        "warnings": warnings,
    }


class MoveValue(Struct):
    """One legal move, from the mover's side."""

    index: int
    outcome: scores.Outcome
    plies: int | None
    best: bool
    reason: Reason | None


class AnalysisReply(GameState):
    """The state, with every legal move's value, best first."""

    evaluation: Evaluation | None
    moves: list[MoveValue]
    best_line: list[int]

    @classmethod
    def of(cls, board: Board, analysis: Analysis, warnings: list[str]) -> Self:
        return cls(
            **state_of(board, warnings),
            evaluation=Evaluation(*analysis.evaluation) if analysis.evaluation else None,
            moves=[MoveValue(*move) for move in analysis.moves],
            best_line=analysis.best_line,
        )


class GradedMove(Struct):
    """`outcome` is the value of the move played; `best_outcome` that of `best_moves`."""

    index: int
    mark: str
    grade: Grade
    reason: Reason | None
    best_moves: list[int]
    outcome: scores.Outcome
    best_outcome: scores.Outcome


class ReviewReply(GameState):
    """The final state, with grades. `turning_point` and `lost_from` are places in `moves`."""

    moves: list[GradedMove]
    turning_point: int | None
    lost_from: int | None

    @classmethod
    def of(cls, review: Review, warnings: list[str]) -> Self:
        return cls(
            **state_of(review.board, warnings),
            moves=[GradedMove(*move) for move in review.moves],
            turning_point=review.turning_point,
            lost_from=review.lost_from,
        )


class Health(Struct):
    """The process is up."""

    status: Literal["ok"]


class Error(Struct):
    """A sentence for a person and a word for a program."""

    error: str
    code: str


REQUEST_EXAMPLES: dict[type[Request], dict[str, Any]] = {
    MoveRequest: {"board": list(" X OX   O"), "ai_symbol": "O", "opponent_symbol": "X"},
    StateRequest: {"board": "XXX/OO./..."},
    AnalysisRequest: {"board": "X...O...X"},
    ReviewRequest: {"moves": [0, 1, 4, 8, 6, 3, 2], "first": "X"},
}
