"""Every 3x3 analysis and seeded move, boiled down to a few hashes."""

import hashlib
import random

from api_server.engine import analyze, choose_move, read_board, review
from shared_tests import oracle

GAMES = ("classic", "misere")


def digests(games=GAMES):
    found = {}
    for game in games:
        misere = game == "misere"
        positions = oracle.unfinished(oracle.Shape(misere=misere), openers="X")
        boards = [read_board(text, mark, misere=misere) for text, mark in positions]
        found[f"{game} analyses"] = _digest(map(analyze, boards))
        for level in ("easy", "medium", "hard", "unbeatable"):
            moves = (choose_move(board, level, seed=seed) for board in boards for seed in range(3))
            found[f"{game} {level}"] = _digest(moves)
    return found


def advice_digests(games=GAMES):
    """The facts that ride beside the tuples, which `repr` leaves out."""
    found = {}
    for game in games:
        misere = game == "misere"
        positions = oracle.unfinished(oracle.Shape(misere=misere), openers="X")
        analyses = [analyze(read_board(text, mark, misere=misere)) for text, mark in positions]
        found[f"{game} hints"] = _digest(
            # The hint may name any of its equals where a rule explains it better.
            (
                analysis.hint.equals,
                analysis.hint.prospect,
                [(m.plies_exact, m.proven_best, m.estimate) for m in analysis.moves],
            )
            for analysis in analyses
        )
        reviews = [review(moves, misere=misere) for moves in _random_games(misere)]
        found[f"{game} reviews"] = _digest(
            (*game[1:], game.lesson, [(m.effect, m.verdict, m.better) for m in game.moves])
            for game in reviews
        )
    return found


def _random_games(misere):
    rng = random.Random(1)
    for _ in range(300):
        board, moves = read_board("." * 9, misere=misere), []
        while not board.game_over:
            moves.append(rng.choice(board.legal_moves))
            board = board.play(moves[-1])
        yield moves


def _digest(results):
    return hashlib.sha256(repr(list(results)).encode()).hexdigest()
