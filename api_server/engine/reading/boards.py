"""A board from whatever a caller sends, with a warning if no game reaches it."""

from dataclasses import fields, replace
from functools import lru_cache, reduce
from operator import and_
from typing import SupportsIndex

from api_server.engine.errors import InputError
from api_server.engine.games.bits import Bits
from api_server.engine.games.board import Board
from api_server.engine.games.grid import Grid
from api_server.engine.games.in_a_row import InARow
from api_server.engine.games.position import Position
from api_server.engine.reading.cells import read_marks
from api_server.engine.reading.shapes import read_shape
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
) -> Board:
    """Read a flat list, a list of rows, an array, or a text that draws or prints the board.

    The symbols are X and O, unless `x_symbol` and `o_symbol`, or `to_move` and `opponent`,
    name others. Without `to_move`, the side with fewer marks moves, or X when they are level.
    """
    if isinstance(board, Board):
        raise InputError("invalid_board", "That board has been read already. Use it as it is.")
    if opponent is None:
        sides = read_sides(x_symbol, o_symbol)
        symbols = sides if to_move is None else in_turn(sides, to_move)
    elif x_symbol is not None or o_symbol is not None:
        raise InputError("invalid_field", "Give opponent, or x_symbol and o_symbol, but not both.")
    elif to_move is None:
        raise InputError("missing_field", "to_move is missing. Add it, or leave opponent out.")
    else:
        symbols = read_symbols(to_move, opponent)
    shape = read_shape(variant, rows, columns, win_length, misere)
    grid, mine, theirs, warnings = read_marks(board, symbols, shape)
    if to_move is None and mine.bit_count() > theirs.bit_count():
        mine, theirs, symbols = theirs, mine, (symbols[1], symbols[0])
    position, doubt = _set_up(shape.rules, grid, mine, theirs)
    if doubt:
        warnings.append(doubt.format(mover=symbols[0], opponent=symbols[1]))
    return Board(position, *symbols, tuple(warnings))


@lru_cache(16384)
def _set_up(rules: Position, grid: Grid, mine: Bits, theirs: Bits) -> tuple[Position, str | None]:
    if (mine or theirs) and len(fields(rules)) > len(fields(Position)):
        raise InputError(
            "invalid_board",
            "This game depends on the order of play, which a board does not show. "
            "Send its moves in place of the board.",
        )
    position = replace(rules, grid=grid, mine=mine, theirs=theirs)
    return position, _doubt(position) if isinstance(position, InARow) else None


def _doubt(position: InARow) -> str | None:
    """Why no game reaches this position with this side to move, if none does."""
    mine, theirs = position.mine, position.theirs
    my_lines, their_lines = position.completed_lines(mine), position.completed_lines(theirs)
    if my_lines and their_lines:
        raise InputError(
            "invalid_board",
            "Both sides have a line, but a game ends at the first. Remove a mark from one line.",
        )
    lead = mine.bit_count() - theirs.bit_count()
    counts = f"{{mover}} has {mine.bit_count()} and {{opponent}} has {theirs.bit_count()}"
    if abs(lead) > 1:
        return f"No game reaches these mark counts: {counts}, but the sides take turns."
    if lines := my_lines or their_lines:
        if lead == (-1 if my_lines else 1):
            return f"No game reaches this board: a mark was added after the line ({counts})."
        if not reduce(and_, lines):
            return "No game reaches this board: no one move could have completed all its lines."
    elif lead > 0 and position.empty:
        return f"By the mark counts it is {{opponent}}'s turn, not {{mover}}'s: {counts}."
    return None
