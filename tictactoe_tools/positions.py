"""`tictactoe positions`: the whole solved 3x3 game, as a data set."""

import csv
from typing import NamedTuple, TextIO

from api_server.engine.core.board import Board, reachable_from
from api_server.engine.core.position import Position
from api_server.engine.errors import InputError
from api_server.engine.search.engine import Engine
from api_server.engine.search.general import search_for


class Row(NamedTuple):
    """`outcome` is for the side to move. A finished game has only a board and a winner."""

    board: str
    to_move: str | None
    winner: str | None
    outcome: str | None = None
    plies: int | None = None
    best_moves: tuple[int, ...] = ()


def solved_positions(start: Position) -> list[Row]:
    if not search_for(start).is_tiny:
        raise InputError("invalid_shape", "Only classic and misere are listed. Choose one of them.")
    engine, rows = Engine(), []
    for board in reachable_from(Board.new_game(start)):
        if board.game_over:
            rows.append(Row(board.text, None, board.winner))
        else:
            result = engine.search(board.position)
            outcome, plies = result.evaluation.outcome, result.evaluation.plies
            rows.append(Row(board.text, board.mover, None, outcome, plies, result.leaders))
    return rows


def write_csv(rows: list[Row], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(Row._fields)
    writer.writerows([*row[:-1], " ".join(map(str, row.best_moves))] for row in rows)
