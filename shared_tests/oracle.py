"""Plain minimax on strings: no pruning, no bitboards, and nothing from the engine."""

import random
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

OTHER = {"X": "O", "O": "X"}
OUTCOMES = {1: "win", 0: "draw", -1: "loss"}


class Shape(NamedTuple):
    rows: int = 3
    columns: int = 3
    win_length: int = 3
    misere: bool = False


CLASSIC = Shape()


@cache
def lines(shape):
    found = []
    for row in range(shape.rows):
        for column in range(shape.columns):
            for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
                squares = [(row + i * down, column + i * across) for i in range(shape.win_length)]
                if all(0 <= r < shape.rows and 0 <= c < shape.columns for r, c in squares):
                    found.append([r * shape.columns + c for r, c in squares])
    return found


def lines_through(shape, cell):
    return [line for line in lines(shape) if cell in line]


@cache
def _line_readers(shape):
    return [itemgetter(*line) for line in lines(shape)]


def has_line(board, mark, shape=CLASSIC):
    return (mark,) * shape.win_length in [read(board) for read in _line_readers(shape)]


def completes_line(board, cell, mark, shape=CLASSIC):
    rest = (mark,) * (shape.win_length - 1)
    return any(read(board) == rest for read in _rest_of_lines(shape, cell))


@cache
def _rest_of_lines(shape, cell):
    """For each line through the cell, a function that gives its other marks."""
    return [itemgetter(*(c for c in line if c != cell)) for line in lines_through(shape, cell)]


def winner(board, shape=CLASSIC):
    for mark in "XO":
        if has_line(board, mark, shape):
            return OTHER[mark] if shape.misere else mark
    return None if "." in board else "tie"


def empty_cells(board):
    return [cell for cell, content in enumerate(board) if content == "."]


def with_mark(board, cell, mark):
    return board[:cell] + mark + board[cell + 1 :]


def finishing_cells(board, mark, shape=CLASSIC):
    return [cell for cell in empty_cells(board) if completes_line(board, cell, mark, shape)]


def preference(value):
    """Fast wins, then draws, then slow losses."""
    result, plies = value
    return result, -result * plies


def move_value(board, cell, mark, shape=CLASSIC):
    """(1, 0 or -1 for the mover; the plies to the end)."""
    if completes_line(board, cell, mark, shape):
        return -1 if shape.misere else 1, 1
    result, plies = value(with_mark(board, cell, mark), OTHER[mark], shape)
    return -result, plies + 1


@lru_cache(20_000)
def move_values(board, mark, shape=CLASSIC):
    return {cell: move_value(board, cell, mark, shape) for cell in empty_cells(board)}


@cache
def value(board, mark, shape=CLASSIC):
    return max(move_values(board, mark, shape).values(), key=preference, default=(0, 0))


def in_words(value):
    result, plies = value
    return OUTCOMES[result], plies if result else None


def evaluations(board, mark, shape=CLASSIC):
    return {cell: in_words(found) for cell, found in move_values(board, mark, shape).items()}


def best_moves(board, mark, shape=CLASSIC):
    best = in_words(value(board, mark, shape))
    return {cell for cell, found in evaluations(board, mark, shape).items() if found == best}


@cache
def reachable(first="X", shape=CLASSIC):
    """Every (board, side to move) of every game, finished ones included."""
    layer = {("." * (shape.rows * shape.columns), first)}
    found = []
    while layer:
        found += sorted(layer)
        layer = {
            (with_mark(board, cell, mark), OTHER[mark])
            for board, mark in layer
            if not winner(board, shape)
            for cell in empty_cells(board)
        }
    return found


@cache
def unfinished(shape=CLASSIC, openers="XO"):
    return [
        (board, mark)
        for first in openers
        for board, mark in reachable(first, shape)
        if not winner(board, shape)
    ]


def quiet_positions(shape, empty, count, seed):
    """Random positions with this many empty cells, in which no mark completes a line."""
    rng = random.Random(seed)
    while count:
        board, mark = "." * (shape.rows * shape.columns), "X"
        while board.count(".") > empty:
            cell = rng.choice(empty_cells(board))
            if completes_line(board, cell, mark, shape):
                break
            board, mark = with_mark(board, cell, mark), OTHER[mark]
        else:
            if not any(finishing_cells(board, side, shape) for side in "XO"):
                count -= 1
                yield board, mark


def claimed(found):
    """What the engine says of a position or a move, in the form that `in_words` gives."""
    return found.outcome, found.plies
