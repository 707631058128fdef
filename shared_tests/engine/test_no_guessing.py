"""One token more, or another, gives the same position, the position that it means, or a refusal.

Each sample is built from tokens whose meaning is known, so the right answer needs no reader.
"""

import random

import pytest

from api_server.engine import InputError, read_board
from api_server.engine.catalogue import VARIANTS
from api_server.engine.reading.records import read_record

ROUNDS = 400
JUNK = ["0", "7", "Z", "?", "*", "❌", "●", "cross", "XO", "misère", "4x4", "@"]
CAPTIONS = {"O to move": "O", "X's turn": "X", "Next: O": "O", "Board:": None}
ODD_LINES = ["noughts to play", "O moved last", "misère", "4 in a row", "juega O", "O", "? ? ?"]
DRAWINGS = {
    "rows": lambda rows: rows,
    "flat": lambda rows: [cell for row in rows for cell in row],
    "slashes": lambda rows: "/".join(map("".join, rows)),
    "packed": lambda rows: "\n".join(map("".join, rows)),
    "blanks": lambda rows: "\n".join(map("".join, rows)).replace(".", " "),
    "spaced": lambda rows: "\n".join(map(" ".join, rows)),
    "csv": lambda rows: "\n".join(map(",".join, rows)).replace(".", ""),
    "bars": lambda rows: "\n---+---+---\n".join(map(" | ".join, rows)).replace(".", " "),
    "printed": repr,
    "labelled": lambda rows: "\n".join(
        [
            "  " + " ".join("abcde"[: len(rows)]),
            *(f"{n} {' '.join(r)}" for n, r in enumerate(rows, 1)),
        ]
    ),
}


def unless_refused(read, *arguments, **keywords):
    try:
        return read(*arguments, **keywords)
    except InputError:
        return None


@pytest.mark.parametrize("style", DRAWINGS)
def test_a_board_with_one_token_changed_or_added(style):
    rng, read, refused = random.Random(style), 0, 0
    for _ in range(ROUNDS):
        side = rng.choice([3, 3, 4, 5])
        shape = rng.choice([{"win_length": side}, {"win_length": side, "rows": side}])
        cells = list("XOXO"[: rng.choice([0, 2, 4])].ljust(side * side, "."))
        rng.shuffle(cells)
        rows = [cells[at : at + side] for at in range(0, len(cells), side)]
        assert read_board(DRAWINGS[style](rows), **shape).text == "".join(cells)

        row, column = rng.choice(rows), rng.randrange(side)
        change, line, mover = rng.choice(["cell", "junk", "extra", "line"]), None, None
        if change == "cell":
            row[column] = rng.choice("XO.xo")
        elif change == "junk":
            row[column] = rng.choice(JUNK)
        elif change == "extra":
            row.insert(column, rng.choice(["X", "O", *JUNK]))
        board = DRAWINGS[style](rows)
        if change == "line" and isinstance(board, str):
            line = rng.choice([*CAPTIONS, *ODD_LINES])
            board, mover = rng.choice([f"{line}\n{board}", f"{board}\n{line}"]), CAPTIONS.get(line)

        if found := unless_refused(read_board, board, **shape):
            assert change in ("cell", "line"), board
            assert line not in ODD_LINES, board
            assert found.text == "".join(map("".join, rows)).upper(), board
            assert mover in (None, found.mover), board
        read, refused = read + bool(found), refused + (not found)
    assert min(read, refused) > ROUNDS / 5


def square(cell):
    return f"{'abcdefghijklmno'[cell % 15]}{cell // 15 + 1}"


def sgf_point(cell):
    return "abcdefghijklmno"[cell % 15] + "abcdefghijklmno"[cell // 15]


def numbered(moves):
    return " ".join(f"{ply // 2 + 1}. " * (ply % 2 == 0) + move for ply, move in enumerate(moves))


# How each notation writes one move, and a list of them.
RECORDS = {
    "squares": (square, " ".join),
    "numbered": (square, numbered),
    "cells": (str, ", ".join),
    "pairs": (lambda c: f"{c // 15},{c % 15}", lambda moves: f"from 0: {' '.join(moves)}"),
    "codingame": (lambda c: f"{c // 15} {c % 15}", lambda moves: "\n".join(["-1 -1", *moves])),
    "psq": (
        lambda c: f"{c % 15 + 1},{c // 15 + 1},250",
        lambda moves: "\n".join(["Piskvorky 15x15, 11:11, 0", *moves, "a.zip", "b.zip", "-1"]),
    ),
    "sgf": (
        sgf_point,
        lambda moves: "(;GM[4]" + "".join(map(";{}[{}]".format, "BW" * 9, moves)) + ")",
    ),
}
ODD_MOVES = ["pass", "--", "h", "z99", "8.5", "-3", "undo", "h8x", "?", "swap", "1/2", "999", "p1"]


@pytest.mark.parametrize("notation", RECORDS)
def test_a_record_with_one_move_changed_or_added(notation):
    rng, (write, join), gomoku = (
        random.Random(notation),
        RECORDS[notation],
        VARIANTS["gomoku"].start,
    )
    read = refused = 0
    for _ in range(ROUNDS):
        cells = rng.sample(range(16, 225), rng.randint(2, 8))
        moves = list(map(write, cells))
        assert read_record(join(moves), gomoku).game.moves == tuple(cells)

        at, taken = rng.randrange(len(cells)), rng.randint(0, 1)
        meant = rng.choice([rng.randrange(225), rng.choice(cells), None, None])
        cells[at : at + taken] = [meant]
        moves[at : at + taken] = [rng.choice(ODD_MOVES) if meant is None else write(meant)]

        if found := unless_refused(read_record, join(moves), gomoku):
            assert (found.start, found.game.moves) == (gomoku, tuple(cells)), join(moves)
        read, refused = read + bool(found), refused + (not found)
    assert min(read, refused) > ROUNDS / 5
