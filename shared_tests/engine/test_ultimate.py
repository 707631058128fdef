"""Ultimate, held to an independent implementation. Effort is counted, not timed."""

import random
from collections import Counter
from functools import reduce
from itertools import pairwise

import pytest

from api_server.engine import InputError, analyze, read_board, review
from api_server.engine.catalogue import LEVELS
from api_server.engine.core.board import Board
from api_server.engine.core.limits import Limits
from api_server.engine.core.players import random_player
from api_server.engine.core.record import GameRecord
from api_server.engine.levels.turn import as_player
from shared_tests.other_games import ultimate_state, ultimate_wins_within
from shared_tests.playing import play_out

START = read_board("." * 81, variant="ultimate")
CENTRE_WON = [40, 30, 10, 31, 13, 32]  # by O, whose last move names the top right board


def play(x, o, seed):
    return play_out(GameRecord.replay(START), {"X": x, "O": o}, random.Random(seed))


def test_its_rules_are_those_of_the_independent_implementation():
    seen = Counter()
    for seed in range(400):
        game = play(random_player, random_player, seed)
        for ply, board in enumerate(game.boards):
            results = [board.winner_of(small.result) for small in board.position.small_boards()]
            assert (board.winner, results, board.legal_moves) == ultimate_state(game.moves[:ply])
        seen.update([game.board.winner, *(f"small {result}" for result in results)])
        line = game.board.winning_line or ()
        assert {game.board.cells[cell] for cell in line} == {game.board.winner} - {"tie"}
    assert min(seen[kind] for kind in ("X", "O", "tie", "small tie")) > 20


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        (
            [40, 0],
            "to another small board. The cells that may be played are 30, 31, 32, 39, 41,",
        ),
        ([40, 40], "already taken. The cells that may be played are 30, "),
        ([*CENTRE_WON, 16, 39], "its small board has been won"),
    ],
)
def test_an_illegal_move_is_told_why_and_what_may_be_played(moves, words):
    with pytest.raises(InputError, match=words):
        review(moves, variant="ultimate")


def test_whoever_is_sent_to_a_closed_board_may_pick_any_open_one():
    assert reduce(Board.play, [*CENTRE_WON, 16], START).boards_in_play == [0, 1, 2, 3, 5, 6, 7, 8]
    assert review(CENTRE_WON, variant="ultimate").moves[-1].effect == "wins_small_board"


def test_what_it_proves_holds_and_the_rest_is_an_estimate():
    claims = Counter()
    for seed in range(25):
        game = play(random_player, random_player, seed)
        for ply in range(len(game.moves) - 8, len(game.moves), 2):
            board = game.boards[ply]
            for move in analyze(board, time_limit_ms=None, max_nodes=1500).moves:
                claims[move.outcome] += 1
                line, sides = [*game.moves[:ply], move.cell], (board.mover, board.opponent)
                if move.outcome == "unknown":
                    assert move.estimate not in (0, 0.5, 1)
                elif move.outcome == "draw":
                    assert not any(ultimate_wins_within(line, 81, side) for side in sides)
                elif move.plies <= 5:
                    winner = sides[move.outcome == "loss"]
                    assert ultimate_wins_within(line, move.plies - 1, winner)
                    sooner = move.plies > 2 and ultimate_wins_within(line, move.plies - 3, winner)
                    assert not (sooner and move.plies_exact)
                if move.effect in ("misses_block", "allows_win"):
                    assert ultimate_wins_within(line, 1, board.opponent)
    assert min(claims[outcome] for outcome in ("win", "draw", "loss", "unknown")) > 10


@pytest.mark.parametrize(("lower", "higher"), list(pairwise(LEVELS)))
@pytest.mark.slow
def test_each_level_beats_the_one_below(lower, higher):
    weak, strong = (
        as_player(LEVELS[key].strategy, Limits(nodes=12_000)) for key in (lower, higher)
    )
    winners = [play(strong, weak, seed).board.winner == "X" for seed in range(3)]
    winners += [play(weak, strong, seed).board.winner == "O" for seed in range(3)]
    assert sum(winners) >= 4


def test_a_board_with_its_last_move_is_the_position_that_the_moves_lead_to():
    for seed in range(40):
        start = GameRecord.replay(Board.new_game(START.position, "XO"[seed % 2]))
        game = play_out(start, dict.fromkeys("XO", random_player), random.Random(seed))
        for board, cell in zip(game.boards[1:], game.moves, strict=True):
            found = read_board(board.cells, variant="ultimate", last_move=cell)
            assert (found, vars(found.position)) == (board, vars(board.position))


@pytest.mark.parametrize(
    ("marks", "last_move", "cause"),
    [
        ("X", 1, "which has no mark"),
        ("XXX......OOOX", 12, "Both sides have a line"),
        ("XXX......OO.......X", 18, "was over before last_move"),
    ],
)
def test_a_last_move_that_cannot_have_been_played_is_refused(marks, last_move, cause):
    with pytest.raises(InputError, match=cause):
        read_board(marks.ljust(81, "."), variant="ultimate", last_move=last_move)


def test_a_board_that_was_sent_one_small_board_at_a_time_gets_a_warning():
    boards = [[""] * 9 for _ in range(9)]
    boards[4][0], boards[0][4] = "X", "O"
    (warning,) = read_board(boards, variant="ultimate", last_move=4).warnings
    assert "not one small board at a time" in warning
