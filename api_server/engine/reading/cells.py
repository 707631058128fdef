"""A board in any form, read into the cells of each side."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeGuard

from api_server.engine.core.bits import Bits
from api_server.engine.core.board import EMPTY
from api_server.engine.core.grid import MIN_SIDE, Grid, check_sides, make_grid
from api_server.engine.core.position import MINE, NOBODY, THEIRS
from api_server.engine.errors import BoardError, InputError, ShapeError, quote, unwrapped
from api_server.engine.reading.drawings import Drawing, read_drawing
from api_server.engine.reading.layouts import SEPARATORS
from api_server.engine.reading.shapes import Shape
from api_server.engine.reading.symbols import Spellings, characters, plain, spellings_of, strays_in

CLASSIC_SIZE = 9


class Marks(NamedTuple):
    grid: Grid
    mine: Bits  # the cells of the first symbol
    theirs: Bits
    movers: set[int]  # each side that a drawing says is to move
    warnings: list[str]


def read_marks(board: object, symbols: tuple[str, str], shape: Shape, symbol_fields: str) -> Marks:
    """`symbol_fields` are those in which the caller could name other symbols, if there are any."""
    spellings = spellings_of(symbols)
    if _is_plain(board, spellings):
        cells, movers, warnings = board, set[int](), list[str]()
    else:
        rows, movers, warnings = _in_rows(board, spellings, shape)
        if len(rows) != 1:
            shape = _shape_of(rows, shape)
        written = (cell for row in rows for cell in row)
        cells = [_plain_value(index, cell) for index, cell in enumerate(written)]
    grid = _grid(len(cells), shape)
    if cells is not board and (strays := strays_in(cells, spellings)):
        raise _unknown_signs({at: cells[at] for at in strays}, symbols, symbol_fields)
    marks = [0, 0, 0]
    for index, cell in enumerate(cells):
        marks[spellings.get(cell, NOBODY)] |= 1 << index
    return Marks(grid, marks[MINE], marks[THEIRS], movers, warnings)


def _is_plain(board: object, spellings: Spellings) -> TypeGuard[Sequence[object]]:
    """The usual board, one run of known cells, needs no closer look."""
    if not isinstance(board, (str, list)) or "-1" in spellings:
        return False
    if isinstance(board, str) and EMPTY in board and len(board) != CLASSIC_SIZE:
        return False  # the spaces may be gaps
    try:
        return spellings.keys() >= set(board)
    except TypeError:  # a list of rows
        return False


def _plain_value(index: int, cell: object) -> str:
    cell = unwrapped(cell)
    if cell is None or isinstance(cell, str):
        return plain(cell or "")
    if isinstance(cell, int) and not isinstance(cell, bool):
        return quote(cell)
    kinds = {bool: "a boolean", dict: "an object", list: "a list"}
    raise InputError(
        "invalid_cell",
        f"Cell {index} holds {kinds.get(type(cell)) or quote(cell)}. "
        'Put a symbol there, or " " for an empty cell.',
    )


def _unknown_signs(strays: dict[int, object], symbols: tuple[str, str], fields: str) -> InputError:
    sign, *others = dict.fromkeys(map(quote, strays.values()))
    message = f"Cell {next(iter(strays))} holds {sign}, which is neither "
    message += f"{quote(symbols[0])} nor {quote(symbols[1])}. "
    message += f"Other cells hold {', '.join(others[:3])}. " * bool(others)
    message += "Write those marks, and a dot for an empty cell."
    message += f" Or name your own marks in {fields}." * bool(fields)
    if sign.strip('"').isdigit():
        message += " Numbers stand for empty cells only if every one has its own, in order."
    return InputError("invalid_cell", message)


def _in_rows(board: object, spellings: Spellings, wanted: Shape) -> Drawing:
    board = unwrapped(board)
    if isinstance(board, str):
        return read_drawing(board, spellings, wanted)
    if not isinstance(board, list | tuple):
        raise BoardError(
            'The board must be a list of cells, a list of rows, or a string such as "X...O....".'
        )
    items: list[Any] = [unwrapped(item) for item in board]
    if not _is_written_in_rows(items, spellings, wanted):
        return Drawing([items], set(), [])
    if all(isinstance(row, str) for row in items):
        return read_drawing(items, spellings, wanted)
    return Drawing([characters(row) if isinstance(row, str) else row for row in items], set(), [])


def _shape_of(rows: Sequence[Any], wanted: Shape) -> Shape:
    for number, row in enumerate(rows, 1):
        if not isinstance(row, list | tuple):
            raise BoardError(
                f"Row {number} is not a list or a string. Send only rows, or one flat list."
            )
        if len(row) != len(rows[0]):
            raise BoardError(
                f"The rows differ in length: row 1 has {len(rows[0])} cells and row {number} has "
                f"{len(row)}. Give every row the same number, with a dot in each empty cell."
            )
    for name, length in (("rows", len(rows)), ("columns", len(rows[0]))):
        if (asked := getattr(wanted, name)) not in (None, length):
            raise ShapeError(
                f"The board has {length} {name}, but the game has {quote(asked)}. "
                "Correct the board, or choose a game of its size."
            )
    check_sides(len(rows), len(rows[0]))
    return Shape(wanted.rules, len(rows), len(rows[0]), wanted.win_length)


def _is_written_in_rows(items: Sequence[object], spellings: Spellings, wanted: Shape) -> bool:
    """Nine strings may be nine rows, or the cells of a 3x3 board: padded (" X ") or words."""
    if any(isinstance(item, list | tuple) for item in items):
        return True
    texts = [item for item in items if isinstance(item, str) and len(characters(item)) >= MIN_SIDE]
    could_be_flat = wanted.rows != len(items) == math.prod(wanted.size_of(len(items)))
    are_padded = all(len(text) == MIN_SIDE and len(text.strip()) <= 1 for text in texts)
    are_words = not any(set(text) <= {*spellings, *SEPARATORS} for text in texts)
    return 2 * len(texts) > len(items) and not (could_be_flat and (are_padded or are_words))


@lru_cache(64)
def _grid(count: int, shape: Shape) -> Grid:
    rows, columns = shape.size_of(count)
    if rows * columns == count:
        return make_grid(rows, columns, shape.win_length)
    raise BoardError(
        f"The board has {count} cells. Send {rows * columns} for {rows}x{columns}, "
        "or choose a game of its size, or give its rows and columns."
    )
