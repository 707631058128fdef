"""A board from whatever a caller sends, with a warning if no game reaches it."""

from dataclasses import replace
from functools import lru_cache
from typing import SupportsIndex

from api_server.engine.core.bits import Bits, holds, listed
from api_server.engine.core.board import Board
from api_server.engine.core.grid import Grid
from api_server.engine.core.position import MINE, THEIRS, Position
from api_server.engine.errors import BoardError, FieldError, InputError, quote
from api_server.engine.reading.cells import Marks, read_marks
from api_server.engine.reading.shapes import read_shape
from api_server.engine.reading.squares import read_cell
from api_server.engine.reading.symbols import in_turn, read_sides, read_symbols

Symbol = str | SupportsIndex


def read_board(
    board: object,
    to_move: Symbol | None = None,
    *,
    opponent: Symbol | None = None,
    x_symbol: Symbol | None = None,
    o_symbol: Symbol | None = None,
    variant: str | None = None,
    rows: SupportsIndex | None = None,
    columns: SupportsIndex | None = None,
    win_length: SupportsIndex | None = None,
    misere: bool | None = None,
    last_move: SupportsIndex | str | None = None,
) -> Board:
    """Read a flat list, a list of rows, an array, or a text that draws or prints the board.

    The symbols are X and O, unless `x_symbol` and `o_symbol`, or `to_move` and `opponent`,
    name others. If nothing says whose turn it is, the side with fewer marks moves, or else X.
    An Ultimate board needs its `last_move`, which says where the next one must go.
    """
    if isinstance(board, Board):
        raise BoardError("That board has been read already. Use it as it is.")
    if opponent is None:
        sides, fields = read_sides(x_symbol, o_symbol), "x_symbol or o_symbol"
        symbols = sides if to_move is None else in_turn(sides, to_move)
    elif x_symbol is not None or o_symbol is not None:
        raise FieldError("Give opponent, or x_symbol and o_symbol, but not both.")
    elif to_move is None:
        raise InputError("missing_field", "to_move is missing. Add it, or leave opponent out.")
    else:
        names = "to_move", "opponent"
        symbols, fields = read_symbols(to_move, opponent, names), " or ".join(names)
    shape = read_shape(variant, rows, columns, win_length, misere)
    marks = read_marks(board, symbols, shape, fields)
    return board_of(marks, symbols, shape.rules, to_move, last_move)


def board_of(
    marks: Marks, symbols: tuple[str, str], rules: Position, to_move: object, last_move: object
) -> Board:
    """Settle whose turn it is, and set the marks up. Any `to_move` means the first symbol."""
    grid, mine, theirs, movers, warnings = marks
    last = None if last_move is None else read_cell(grid, "last_move", last_move)
    if last is not None:
        if last not in listed(mine | theirs):
            raise FieldError(f"last_move is {quote(last_move)}, which has no mark. Correct it.")
        movers.add(MINE if holds(theirs, last) else THEIRS)
    if to_move is not None:
        movers.add(MINE)
    if len(movers) > 1:
        raise FieldError(
            f"It is said to be the turn of {symbols[0]}, and also of {symbols[1]}. Make the side "
            f"to move agree with {'the text of the board' if last is None else 'last_move'}."
        )
    if THEIRS in movers or (not movers and mine.bit_count() > theirs.bit_count()):
        mine, theirs, symbols = theirs, mine, (symbols[1], symbols[0])
    position, doubt = _set_up(rules, grid, mine, theirs, last)
    if doubt:
        warnings.append(doubt.format(mover=symbols[0], opponent=symbols[1]))
    return Board(position, *symbols, tuple(warnings))


@lru_cache(16384)
def _set_up(
    rules: Position, grid: Grid, mine: Bits, theirs: Bits, last_move: int | None
) -> tuple[Position, str | None]:
    start = replace(rules, grid=grid)
    position = start.with_marks(mine, theirs, last_move) if mine or theirs else start
    return position, position.why_unreachable()
