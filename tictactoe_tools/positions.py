"""`tictactoe positions`: the whole solved 3x3 game, as a data set."""

import csv
import json
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from api_server.engine.games.board import Board, reachable_from
from api_server.engine.games.rules import Rules
from api_server.engine.search.engine import Engine


class Row(NamedTuple):
    """`outcome` is for the side to move. A finished game has only a board and a winner."""

    board: str
    to_move: str | None
    winner: str | None
    outcome: str | None = None
    plies: int | None = None
    best_moves: tuple[int, ...] = ()


def solved_positions(misere: bool) -> Iterator[Row]:
    engine = Engine()
    for board in reachable_from(Board.new_game(Rules(misere=misere))):
        if board.game_over:
            yield Row(board.text, None, board.winner)
        else:
            result = engine.search(board.position)
            yield Row(board.text, board.mover, None, *result.evaluation, result.leaders)


def write_csv(rows: Iterator[Row], file: TextIO) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(Row._fields)
    writer.writerows([*row[:-1], " ".join(map(str, row.best_moves))] for row in rows)


def write_json(rows: Iterator[Row], file: TextIO) -> None:
    print(json.dumps([row._asdict() for row in rows]), file=file)
