"""Boards as people write them, read into cells and symbols."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, TypeGuard

from api_server.engine.errors import InputError, quote, unwrapped
from api_server.engine.games.bits import Bits
from api_server.engine.games.board import EMPTY
from api_server.engine.games.grid import MAX_SIDE, MIN_SIDE, Grid
from api_server.engine.games.position import MINE, THEIRS
from api_server.engine.reading.drawings import misfits, read_drawing
from api_server.engine.reading.layouts import SEPARATORS
from api_server.engine.reading.shapes import Shape, check_side, make_grid
from api_server.engine.reading.symbols import (
    Spellings,
    characters,
    plain,
    spellings_of,
)

CLASSIC_SIZE = 9
MOST_STRAY_SIGNS = 8
Rows = Sequence[Any]  # each is checked before it is used


def read_marks(
    board: object, symbols: tuple[str, str], shape: Shape
) -> tuple[Grid, Bits, Bits, list[str]]:
    """The board's grid, each symbol's cells, and warnings about cells."""
    _, rows, columns, win_length = shape
    spellings = spellings_of(symbols)
    doubts: list[str] = []
    if _is_plain(board, spellings):
        cells = board
    else:
        written, doubts = _in_rows(board, spellings, shape)
        cells, rows, columns = _flatten(written, rows, columns)
    grid = _grid(len(cells), rows, columns, win_length)

    marks = [0, 0, 0]
    strays = {}
    for index, cell in enumerate(cells):
        # The type is checked first: True and 1.0 equal 1, and a list has no hash.
        holder = spellings.get(cell) if cell.__class__ is str else None
        if holder is None:
            cell = _plain_value(index, cell)  # noqa: PLW2901
            holder = spellings.get(cell)
        if holder is None:
            strays[index] = cell
        else:
            marks[holder] |= 1 << index
    if strays and isinstance(board, str):
        _refuse_unknown_signs(strays, symbols, has_marks=bool(marks[MINE] or marks[THEIRS]))
    warnings = _judge_strays(strays, symbols) if strays else []
    return grid, marks[MINE], marks[THEIRS], doubts + warnings


def _is_plain(board: object, spellings: Spellings) -> TypeGuard[Sequence[object]]:
    """The usual board, one run of cells, needs no closer look."""
    if not isinstance(board, (str, list)) or "-1" in spellings:
        return False
    if isinstance(board, str) and EMPTY in board and len(board) != CLASSIC_SIZE:
        return False  # the spaces may be gaps
    try:
        return spellings.keys() >= set(board)
    except TypeError:  # a list of rows
        return False


def _plain_value(index: int, cell: object) -> object:
    cell = unwrapped(cell)
    if isinstance(cell, str):
        return plain(cell)
    if cell is None or (isinstance(cell, int) and not isinstance(cell, bool)):
        return cell
    kinds = {bool: "a boolean", dict: "an object", list: "a list"}
    raise InputError(
        "invalid_cell",
        f"Cell {index} holds {kinds.get(type(cell)) or quote(cell)}. "
        'Put a symbol there, or " " for an empty cell.',
    )


def _refuse_unknown_signs(
    strays: dict[int, object], symbols: tuple[str, str], has_marks: bool
) -> None:
    """One unknown sign may stand for an empty cell. More are the marks, or labels."""
    signs = list(dict.fromkeys(quote(strays[index]) for index in misfits(strays)))
    if len(signs) > 1 and not has_marks:
        raise InputError(
            "invalid_cell",
            f"The board holds {', '.join(signs[:3])}, but no {symbols[0]} or {symbols[1]}. "
            "Write the marks as those, or name yours in x_symbol and o_symbol.",
        )
    if len(signs) > MOST_STRAY_SIGNS:
        raise InputError(
            "invalid_cell",
            f"The board holds {', '.join(signs[:3])} and more that are no marks. If those are "
            "labels, they must run from 1 or from a: check that no row or column is missing.",
        )


def _judge_strays(strays: dict[int, object], symbols: tuple[str, str]) -> list[str]:
    """Pass cells that hold their own number, warn of other text, refuse other numbers."""
    known = f"{quote(symbols[0])} nor {quote(symbols[1])}"
    warnings = []
    for index in misfits(strays):
        found = f"Cell {index} holds {quote(strays[index])}, which is neither {known}"
        if isinstance(strays[index], int):
            raise InputError(
                "invalid_cell",
                f'{found}. Put a symbol there, or " " for an empty cell; '
                "or number the empty cells in order, all from 0 or all from 1. "
                "If numbers are your marks, give them as the two symbols.",
            )
        warnings.append(f"{found}, so it was read as empty.")
    return warnings


def _in_rows(board: object, spellings: Spellings, wanted: Shape) -> tuple[Rows, list[str]]:
    """The board's rows, of which a flat board has one, and any doubt about that reading."""
    if not isinstance(board, str | list | tuple):
        board = unwrapped(board)
    if isinstance(board, str):
        return read_drawing(board, spellings, wanted)
    if not isinstance(board, list | tuple):
        raise InputError(
            "invalid_board",
            'The board must be a list of cells, a list of rows, or a string such as "X...O....".',
        )
    if board and hasattr(board[0], "tolist"):
        board = [unwrapped(item) for item in board]
    if not _is_written_in_rows(board, spellings, wanted.rows, wanted.columns):
        return [board], []
    if all(isinstance(row, str) for row in board):
        return read_drawing([str(row) for row in board], spellings, wanted)
    return [characters(row) if isinstance(row, str) else unwrapped(row) for row in board], []


def _flatten(
    board: Rows, rows: int | None, columns: int | None
) -> tuple[Sequence[object], int | None, int | None]:
    """The cells in one run, with the shape where the board is written in rows."""
    if len(board) == 1:
        return board[0], rows, columns
    for number, row in enumerate(board, 1):
        if not isinstance(row, list | tuple):
            raise InputError(
                "invalid_board",
                f"Row {number} is not a list or a string. Send only rows, or one flat list.",
            )
        if len(row) != len(board[0]):
            raise InputError(
                "invalid_board",
                f"The rows differ in length: row 1 has {len(board[0])} cells and row {number} has "
                f"{len(row)}. Give every row the same number, in one flat list or all in rows.",
            )
    for name, asked, found in (("rows", rows, len(board)), ("columns", columns, len(board[0]))):
        if asked not in (None, found):
            raise InputError(
                "invalid_shape",
                f"The board has {found} {name}, but the game has {quote(asked)}. Make them agree.",
            )
    return [cell for row in board for cell in row], len(board), len(board[0])


def _is_written_in_rows(
    items: Sequence[object], spellings: Spellings, rows: int | None, columns: int | None
) -> bool:
    texts = []
    for item in items:
        if isinstance(item, str):
            if (
                len(item) >= MIN_SIDE
                and item not in spellings
                and len(characters(item)) >= MIN_SIDE
            ):
                texts.append(item)
        elif isinstance(item, list | tuple):
            return True
    if 2 * len(texts) <= len(items) or len(items) > MAX_SIDE:
        return False
    if len(items) == rows or len(items) < CLASSIC_SIZE:
        return True
    if len(items) != CLASSIC_SIZE:
        return rows is None and columns in (None, len(texts[0]), len(items))
    # Nine strings may be nine rows, or the cells of a 3x3 board: padded (" X ") or words.
    padded = all(len(text.strip()) <= 1 and len(text) == MIN_SIDE for text in texts)
    return (
        rows is None
        and not padded
        and any(set(text) <= {*spellings, *SEPARATORS} for text in texts)
    )


@lru_cache(64)
def _grid(count: int, rows: int | None, columns: int | None, win_length: int | None) -> Grid:
    for name, length in (("rows", rows), ("columns", columns)):
        if length is not None:
            check_side(name, length)
    square_side = max(math.isqrt(count), MIN_SIDE)
    height = rows or (count // columns if columns else square_side)
    width = columns or (count // rows if rows else square_side)
    if height * width != count:
        asked = " and ".join(
            f"{length} {name}" for name, length in (("rows", rows), ("columns", columns)) if length
        )
        raise InputError(
            "invalid_board",
            f"The board has {count} cells, which do not make {asked}. Send one cell a square."
            if asked
            else f"The board has {count} cells. Send 9 for 3x3; for other boards send a square "
            f"number of cells, or give rows and columns ({MIN_SIDE} to {MAX_SIDE} each).",
        )
    return make_grid(height, width, win_length)
