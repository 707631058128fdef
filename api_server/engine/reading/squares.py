"""Moves as people write them: a cell's number, or a column's letter and a row, such as h8."""

import re
from collections.abc import Iterable, Mapping, Set
from string import ascii_lowercase

from api_server.engine.core.board import Board
from api_server.engine.core.grid import Grid
from api_server.engine.core.record import GameRecord
from api_server.engine.errors import FieldError, InputError, integer, is_integer, quote, unwrapped
from api_server.engine.reading.move_lists import NO_MOVE_YET, as_squares, split_moves

_MOVE = re.compile(r"([a-z]?)([0-9]{1,9})", re.IGNORECASE | re.ASCII)
_FROM_1 = 'If yours count from 1, subtract 1 from each, or put "cells from 1:" before the text.'


def read_game(start: Board, moves: object) -> GameRecord:
    """The game after these moves: a list, or one text such as "h8h7", "H8, H7" or "4,0,8"."""
    moves, grid = unwrapped(moves), start.position.grid
    if isinstance(moves, str):
        moves = split_moves(moves.removeprefix("\ufeff"), start.position)
    elif isinstance(moves, list | tuple) and moves and all(map(_is_pair, moves)):
        pairs = [(int(row), int(column)) for row, column in moves]
        moves = as_squares(pairs[pairs[0] == NO_MOVE_YET :], grid, base=0)
    if not isinstance(moves, Iterable) or isinstance(moves, Mapping | Set):
        raise FieldError(f'moves is {quote(moves)}; use a list, or a text such as "b2 a1".')
    game = GameRecord.replay(start)
    for ply, move in enumerate(moves):
        which = f"Move {ply + 1} (moves[{ply}])"
        cell = read_cell(grid, which, move)
        try:
            game = game.play(cell)
        except InputError as error:
            named = f", {quote(move)}," if isinstance(move, str) and not move.isdigit() else ""
            remedy = _FROM_1 if cell == grid.size else "Correct or remove it."
            raise InputError(error.code, f"{which}{named} is illegal. {error} {remedy}") from None
    return game


def _is_pair(move: object) -> bool:
    return isinstance(move, list | tuple) and len(move) == 2 and all(map(is_integer, move))


def read_cell(grid: Grid, name: str, move: object) -> int:
    """A cell's number, or a square. `name` is for the messages."""
    if not isinstance(move, str):
        return integer(name, move)
    which, last = f"{name} is {quote(move)}", grid.size - 1
    span = f"a1 to {grid.square_name(last)}"
    if not (match := _MOVE.fullmatch(move.strip())):
        raise FieldError(f"{which}. Write a cell from 0 to {last}, or a square from {span}.")
    letter, number = match[1].lower(), int(match[2])
    if not letter:
        return number
    row, column = number - 1, ascii_lowercase.index(letter)
    if not (0 <= row < grid.rows and column < grid.columns):
        raise InputError(
            "illegal_move", f"{which}, but squares run from {span}. Correct it, or the game."
        )
    return row * grid.columns + column
