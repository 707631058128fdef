"""Moves as people write them: a cell's number, or a column's letter and a row, such as h8."""

import re
from collections.abc import Iterable, Mapping, Set
from string import ascii_lowercase

from api_server.engine.errors import InputError, integer, is_integer, quote, unwrapped, wrong_type
from api_server.engine.games.board import Board
from api_server.engine.games.grid import Grid
from api_server.engine.games.record import GameRecord
from api_server.engine.reading.move_lists import as_squares, split_moves

_MOVE = re.compile(r"([a-z]?)([0-9]{1,9})", re.IGNORECASE | re.ASCII)


def square_name(grid: Grid, cell: int) -> str:
    row, column = divmod(cell, grid.columns)
    return f"{ascii_lowercase[column]}{row + 1}"


def read_game(start: Board, moves: object) -> GameRecord:
    """The game after these moves: a list, or one text such as "h8h7", "H8, H7" or "4,0,8"."""
    moves = unwrapped(moves)
    if isinstance(moves, str):
        moves = split_moves(moves, start.position.grid)
    elif isinstance(moves, list | tuple) and moves and all(map(_is_pair, moves)):
        moves = as_squares([(int(row), int(column)) for row, column in moves], start.position.grid)
    if not isinstance(moves, Iterable) or isinstance(moves, Mapping | Set):
        raise wrong_type("moves", moves, 'a list in order, or a text such as "b2 a1"')
    game = GameRecord.replay(start)
    for ply, move in enumerate(moves):
        which = f"Move {ply + 1} (moves[{ply}])"
        is_text = isinstance(move, str)
        cell = _read_move(start.position.grid, which, move) if is_text else integer(which, move)
        try:
            game = game.play(cell)
        except InputError as error:
            named = f", {quote(move)}," if is_text and not move.isdigit() else ""
            message = f"{which}{named} is illegal. {error} Correct or remove it."
            raise InputError(error.code, message) from None
    return game


def _is_pair(move: object) -> bool:
    return isinstance(move, list | tuple) and len(move) == 2 and all(map(is_integer, move))


def _read_move(grid: Grid, which: str, text: str) -> int:
    which = f"{which} is {quote(text)}"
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
        raise InputError(
            "illegal_move", f"{which}, but squares run from {span}. Correct it, or the game."
        )
    return row * grid.columns + column
