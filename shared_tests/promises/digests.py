"""Every 3x3 analysis and seeded move, boiled down to a few hashes."""

import hashlib

from api_server.engine import analyze, choose_move, read_board
from shared_tests import oracle


def digests():
    found = {}
    for game, misere in (("classic", False), ("misere", True)):
        positions = oracle.unfinished(oracle.Shape(misere=misere), openers="X")
        boards = [read_board(text, mark, misere=misere) for text, mark in positions]
        found[f"{game} analyses"] = _digest(map(analyze, boards))
        for level in ("easy", "medium", "hard", "unbeatable"):
            moves = (choose_move(board, level, seed=seed) for board in boards for seed in range(3))
            found[f"{game} {level}"] = _digest(moves)
    return found


def _digest(results):
    return hashlib.sha256(repr(list(results)).encode()).hexdigest()
