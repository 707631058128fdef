"""Moves as people write them: a cell's number, or a column's letter and a row, such as h8."""

import re
from collections.abc import Iterable, Mapping, Set
from string import ascii_lowercase

from api_server.engine.errors import InputError, integer, quote, unwrapped, wrong_type
from api_server.engine.games.board import Board
from api_server.engine.games.grid import Grid
from api_server.engine.games.record import GameRecord

_MOVE = re.compile(r"([a-z]?)([0-9]{1,9})", re.IGNORECASE | re.ASCII)
_BETWEEN_MOVES = re.compile(r"[\s,;]+|(?<=[0-9])(?=[a-zA-Z])")


def square_name(grid: Grid, cell: int) -> str:
    row, column = divmod(cell, grid.columns)
    return f"{ascii_lowercase[column]}{row + 1}"


def read_game(start: Board, moves: object) -> GameRecord:
    """The game after these moves: a list, or one text such as "h8h7", "H8, H7" or "4,0,8"."""
    moves = unwrapped(moves)
    if isinstance(moves, str):
        moves = [move for move in _BETWEEN_MOVES.split(moves.strip("[] ")) if move]
    if not isinstance(moves, Iterable) or isinstance(moves, Mapping | Set):
        raise wrong_type("moves", moves, 'a list in order, or a text such as "b2 a1"')
    cells = (
        _read_move(start.position.grid, ply, move)
        if isinstance(move, str)
        else integer(f"Move {ply + 1} (moves[{ply}])", move)
        for ply, move in enumerate(moves)
    )
    return GameRecord.replay(start, cells)


def _read_move(grid: Grid, ply: int, text: str) -> int:
    which = f"Move {ply + 1} (moves[{ply}]) is {quote(text)}"
    span = f"a1 to {square_name(grid, grid.size - 1)}"
    if not (match := _MOVE.fullmatch(text.strip())):
        raise InputError(
            "invalid_field",
            f"{which}. Write a cell from 0 to {grid.size - 1}, or a square from {span}.",
        )
    letter, number = match[1].lower(), int(match[2])
    if not letter:
        return number
    row, column = number - 1, ascii_lowercase.index(letter)
    if not (0 <= row < grid.rows and column < grid.columns):
        raise InputError("illegal_move", f"{which}, but squares run from {span}. Correct it.")
    return row * grid.columns + column
