"""Vanishing, held to an independent solver in every state."""

import random
import subprocess
import sys
from dataclasses import replace
from functools import reduce

import pytest

from api_server.engine import InputError, analyze, choose_move, read_board, review
from api_server.engine.core.board import Board
from api_server.engine.core.limits import NO_LIMITS, Budget, Limits
from api_server.engine.core.values import UNKNOWN
from api_server.engine.games.vanishing import Vanishing
from api_server.engine.search import retrograde
from api_server.engine.search.engine import Engine
from api_server.engine.search.root_moves import RootMoves
from shared_tests.oracle import claimed
from shared_tests.other_games import (
    vanishing_evaluations,
    vanishing_moves,
    vanishing_state,
    vanishing_values,
)

START = read_board("." * 9, variant="vanishing")
HURRIED = {"time_limit_ms": 1, "max_nodes": 1}


def after(moves):
    return reduce(Board.play, moves, START)


def position_of(state, moves_left):
    own, other = state
    moves = [side[-1 - age] for age in range(3) for side in (other, own) if age < len(side)]
    return replace(reduce(Vanishing.play, moves[::-1], Vanishing()), moves_left=moves_left)


def wandering_game(seed):
    """Nobody completes a line before the last few moves, if that can be helped."""
    rng, moves = random.Random(seed), []
    while not (board := after(moves)).game_over:
        quiet = [cell for cell in board.legal_moves if not board.play(cell).winning_line]
        moves.append(rng.choice((len(moves) < 5 + seed * 5 and quiet) or board.legal_moves))
    return moves


@pytest.mark.slow
def test_every_state_has_the_solvers_values_far_from_the_limit_and_right_at_it():
    scores = vanishing_values()[-1]
    assert (len(scores), max(100 - score for score in scores.values() if score > 0)) == (73_450, 17)
    for state, score in scores.items():
        if not (moves := vanishing_moves(state)):
            assert position_of(state, 9).ending().result == -1
            continue
        position, plies = position_of(state, 50), 100 - abs(score) if score else 2
        assert list(position.moves()) == list(moves)
        for moves_left in {50, max(1, plies - sum(state[0]) % 2)}:  # just enough, or one too few
            root = RootMoves(
                replace(position, moves_left=moves_left),
                dict.fromkeys(moves, UNKNOWN),
                {c: (c,) for c in moves},
                0,
            )
            retrograde.RetrogradeSearch().run(root, None, Budget(NO_LIMITS), every_move=True)
            claims = {
                cell: claimed(value.evaluation(moves_left)) for cell, value in root.values.items()
            }
            assert claims == vanishing_evaluations(state, moves_left), (state, moves_left)


def test_the_opener_wins_in_13_plies_and_only_from_a_side():
    analysis = analyze(START, **HURRIED)
    assert (claimed(analysis.evaluation), len(analysis.best_line)) == (("win", 13), 13)
    assert sorted(move.cell for move in analysis.moves if move.outcome == "win") == [1, 3, 5, 7]


@pytest.mark.parametrize("seed", range(13))
def test_in_whole_games_hints_moves_and_grades_are_proofs_whatever_the_limits(seed):
    moves = wandering_game(seed)
    found = review(moves, variant="vanishing", **HURRIED)
    assert not found.cut_short
    for ply, graded in enumerate(found.moves):
        truth = vanishing_evaluations(vanishing_state(moves[:ply]), 60 - ply)
        board = after(moves[:ply])
        analysis = analyze(board, **HURRIED)
        assert {move.cell: (move.outcome, move.plies) for move in analysis.moves} == truth
        best = claimed(analysis.evaluation)
        assert truth[analysis.hint.cell] == truth[choose_move(board, **HURRIED).cell] == best
        assert graded.outcome == truth[moves[ply]][0]
        assert (graded.grade == "mistake") == (graded.outcome != best[0])
        assert (graded.effect == "wins") == (truth[moves[ply]] == ("win", 1))
        if graded.effect in ("blocks", "misses_block", "allows_win"):
            assert (graded.effect != "blocks") == (truth[moves[ply]] == ("loss", 2))
            assert graded.lines
    if lesson := found.lesson:
        assert after([*moves[: lesson.place + 1], *lesson.refutation]).winner == found.board.winner


def test_the_sixtieth_move_ends_it():
    moves = wandering_game(12)
    assert (len(moves), after(moves).winner, after(moves).fading) == (60, "tie", [])


def test_the_oldest_mark_goes_and_its_square_is_closed_until_then():
    board = after([0, 4, 1, 2, 6, 3])
    assert (after([0, 4, 1, 2, 6]).fading, board.fading, board.fading_later) == ([], [0], [4])
    assert board.play(5).text == ".XOOOXX.."
    with pytest.raises(InputError, match=r"vanishes only after this move.*Any empty cell"):
        board.play(0)


def test_a_line_that_needs_the_vanishing_mark_wins_nothing():
    assert not after([0, 4, 1, 8, 6, 3, 2]).game_over


def test_it_is_solved_on_first_use_and_gives_way_while_it_is():
    code = "import api_server.web.factory, api_server.engine.search.retrograde as r\n"
    code += "print(r._solution_of.cache_info().currsize)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "0\n"
    retrograde._solution_of.cache_clear()
    turns, answers = [], []

    def another_request():
        turns.append(None)
        if len(turns) == 1000:
            answers.append(Engine().search(Vanishing()).evaluation)

    answers.append(Engine().search(Vanishing(), Limits(stop=another_request)).evaluation)
    assert ([*map(claimed, answers)], len(turns)) == ([("win", 13)] * 2, 1000)


def test_a_line_that_opens_as_ones_own_mark_vanishes_is_no_missed_block():
    found = review([0, 4, 1, 2, 6, 3, 5, 7, 8, 1, 2], variant="vanishing")
    assert (found.moves[9].effect, found.moves[9].lines) == ("allows_win", [(2, 5, 8)])
