"""The parts that several requests and replies share.

A request class both validates a request and documents it. A field's description is also
the remedy that its error message gives.
"""

from typing import Annotated, Any, ClassVar

from msgspec import UNSET, Meta, Struct, UnsetType

from api_server.engine.catalogue import VARIANTS
from api_server.engine.core.bits import listed
from api_server.engine.core.board import Board
from api_server.engine.core.grid import MAX_SIDE, MIN_SIDE
from api_server.engine.public import DEFAULT_TIME_LIMIT_MS
from api_server.engine.reading.shapes import Shape, read_shape
from api_server.web.searches import MAX_TIME_LIMIT_MS

_CELL = {"type": ["string", "integer", "null"]}
_ITEMS = {"items": {"anyOf": [_CELL, {"type": "array", "items": _CELL}]}}
_Length = Annotated[int, Meta(ge=MIN_SIDE, le=MAX_SIDE)]
_LENGTHS = f"A whole number from {MIN_SIDE} to {MAX_SIDE}"

BOARD_HELP = 'list of cells, a list of rows, or one string such as "X...O...."'
MOVES_HELP = (
    'list of the moves in order, as integers from 0, squares such as "b2" or [row, column] pairs '
    "from 0, or one text"
)
Moves = str | list[int | str | list[int]]
VariantKey = Annotated[str, Meta(extra_json_schema={"enum": list(VARIANTS)})]
First = Annotated[
    str | None, Meta(description='"X" (the default) or "O": who made the first move.')
]
Symbol = Annotated[
    str | int | None,
    Meta(description="One character or an integer, if that side's mark is written otherwise."),
]
TimeLimit = Annotated[
    Annotated[int, Meta(ge=1, le=MAX_TIME_LIMIT_MS)] | None,
    Meta(
        description=f"A whole number of milliseconds from 1 to {MAX_TIME_LIMIT_MS} for the whole "
        f"request; {DEFAULT_TIME_LIMIT_MS} by default. 3x3 is always exact."
    ),
]
NodeLimit = Annotated[
    Annotated[int, Meta(ge=1)] | None,
    Meta(
        description="A whole number of positions to search, 1 or more. Unless the time runs out "
        "first, the same request then always gets the same reply."
    ),
]


class Asked(Struct, kw_only=True):
    """What every route takes. A null counts as left out."""

    example: ClassVar[dict[str, Any]]
    most_bytes: ClassVar[int] = 64 * 1024

    strict: Annotated[
        bool | None, Meta(description="A boolean: true turns any warning into a 400.")
    ] = None


class Request(Asked, kw_only=True):
    """A request about some game."""

    variant: Annotated[
        VariantKey | None,
        Meta(description=f"One of {', '.join(VARIANTS)}, in place of the next four fields."),
    ] = None
    rows: Annotated[_Length | None, Meta(description=f"{_LENGTHS}.")] = None
    columns: Annotated[_Length | None, Meta(description=f"{_LENGTHS}.")] = None
    win_length: Annotated[
        _Length | None,
        Meta(description=f"{_LENGTHS}, at most the longer side. Required for anything but 3x3."),
    ] = None
    misere: Annotated[
        bool | None, Meta(description="A boolean: true if whoever completes a line loses.")
    ] = None

    def shape(self) -> Shape:
        return read_shape(self.variant, self.rows, self.columns, self.win_length, self.misere)


class PositionRequest(Request, kw_only=True):
    """A position, given as a `board` or as `moves`."""

    board: Annotated[
        str | Annotated[list[Any], Meta(extra_json_schema=_ITEMS)] | UnsetType | None,
        Meta(description=f"A {BOARD_HELP}. Or leave it out, and send moves."),
    ] = UNSET
    moves: Annotated[Moves | None, Meta(description=f"A {MOVES_HELP}, in place of board.")] = None
    first: First = None
    to_move: Annotated[
        str | int | None,
        Meta(
            description='"X" or "O", or its symbol. By default it is the side with fewer marks, '
            "or X when they are level. On /predict_move it must agree with ai_symbol."
        ),
    ] = None
    last_move: Annotated[
        str | int | None,
        Meta(description="The cell played last, beside a board. An Ultimate board needs it."),
    ] = None


class SmallBoard(Struct):
    """One of the nine small boards in Ultimate."""

    cells: tuple[int, ...]
    winner: str | None


class Picture(Struct, kw_only=True, omit_defaults=True):
    """All that a player sees."""

    board: list[str]
    game_over: bool
    winner: str | None
    winning_line: tuple[int, ...] | None
    legal_moves: list[int]
    warnings: list[str]
    fading: list[int] = []
    fading_later: list[int] = []
    overlines: list[int] = []
    safe_cells: tuple[int, ...] | None = None
    small_boards: list[SmallBoard] = []
    sends_to: list[list[int]] = []


class GameState(Picture):
    """The board, and whose turn it is or how the game ended."""

    to_move: str | None


def picture_of(board: Board, warnings: list[str]) -> dict[str, Any]:
    """Give the fields of a Picture of this board, for the replies that extend Picture."""
    winner, moves, small = board.winner, board.legal_moves, board.position.small_boards()
    safe = board.position.safe_cells()
    return {
        "board": board.cells,
        "game_over": winner is not None,
        "winner": winner,
        "winning_line": board.winning_line if winner else None,
        "legal_moves": moves,
        "fading": board.fading,
        "fading_later": board.fading_later,
        "overlines": list(listed(board.position.overlines())),
        "safe_cells": None if safe is None or winner else listed(safe),
        "small_boards": [SmallBoard(listed(cells), board.winner_of(end)) for cells, end in small],
        "sends_to": [board.play(cell).boards_in_play for cell in moves] if small else [],
        "warnings": warnings,
    }


def state_of(board: Board, warnings: list[str]) -> dict[str, Any]:
    """Give the fields of a GameState of this board, for the replies that extend GameState."""
    return {**picture_of(board, warnings), "to_move": board.to_move}


class Error(Struct):
    """A sentence for a person and a word for a program."""

    error: str
    code: str
