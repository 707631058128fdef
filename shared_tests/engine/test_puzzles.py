"""Every puzzle is proven by an independent checker, and so is the marking of answers."""

import random
from itertools import combinations

import pytest

from api_server.engine.catalogue import VARIANTS, puzzles_of
from api_server.engine.coach.puzzles import Judge
from api_server.engine.core.board import Board
from api_server.engine.core.limits import Limits
from api_server.engine.core.position import canonical
from api_server.engine.core.record import GameRecord
from shared_tests.puzzle_checker import can_win
from training.puzzles import find_puzzle

KINDS = [(key, wins_in) for key in VARIANTS for wins_in in puzzles_of(key)]
LARGE = ["ultimate", "ultimate_count", "gomoku", "exact_five"]


def puzzles(key, wins_in):
    start = Board.new_game(VARIANTS[key].start)
    return [GameRecord.replay(start, map(int, text.split())) for text in puzzles_of(key)[wins_in]]


@pytest.mark.parametrize("step", [40, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("key", "wins_in"), KINDS)
def test_a_puzzle_has_its_win_and_no_quicker_one(key, wins_in, step):
    for puzzle in puzzles(key, wins_in)[::step]:
        assert can_win(key, puzzle.moves, wins_in), puzzle.moves
        assert not can_win(key, puzzle.moves, wins_in - 1), puzzle.moves


def still_wins(key, game, turns):
    """Whether the side that has just moved wins against every defence."""
    if game.board.game_over:
        return game.board.winner == game.board.opponent
    replies = map(game.play, game.board.legal_moves)
    return all(
        after.board.winner == after.board.mover
        if after.board.game_over
        else turns and can_win(key, after.moves, turns)
        for after in replies
    )


@pytest.mark.parametrize(("key", "wins_in"), [kind for kind in KINDS if kind[1] < 4])
def test_answers_are_marked_and_defended_as_the_checker_says(key, wins_in):
    rng, judge, answers = random.Random(key), Judge(Limits()), []
    game = puzzle = rng.choice(puzzles(key, wins_in))
    for left in reversed(range(wins_in)):
        cells = game.board.legal_moves
        right = [cell for cell in cells if judge.is_right(game.board.position, cell, left + 1)]
        for cell in {*right, *rng.sample(cells, min(len(cells), 9))}:
            line, status = judge.mark(puzzle, wins_in, [*answers, cell])
            after = GameRecord.replay(puzzle.board, line).board
            assert (status != "failed") == bool(still_wins(key, game.play(cell), left))
            assert (status == "solved") == (cell in right and not left)
            # The defence refutes a wrong answer, and makes a right one take all its moves.
            if not after.game_over and (turns := left - (status == "open")):
                assert not can_win(key, (*puzzle.moves, *line), turns)
        answers.append(right[0])
        line, status = judge.mark(puzzle, wins_in, answers)
        game = GameRecord.replay(puzzle.boards[0], (*puzzle.moves, *line))
    assert (status, game.board.winner) == ("solved", puzzle.board.mover)


@pytest.mark.parametrize("key", ["vanishing", "ultimate"])
def test_no_first_answer_leaves_a_quicker_win_than_the_defence_could_help(key):
    for puzzle in puzzles(key, 3)[:30]:
        for cell in puzzle.board.legal_moves[:4]:
            line, status = Judge(Limits()).mark(puzzle, 3, [cell])
            assert not can_win(key, (*puzzle.moves, *line), 1 if status == "open" else 2)


@pytest.mark.parametrize("key", [key for key in VARIANTS if puzzles_of(key)])
def test_no_two_puzzles_are_alike(key):
    boards = [p.board.position for wins_in in puzzles_of(key) for p in puzzles(key, wins_in)]
    assert len(set(map(canonical, boards))) == len(boards) >= (300 if key in LARGE else 20)
    for one, other in combinations(boards, 2) if key in LARGE else ():
        assert (one.mine ^ other.mine).bit_count() + (one.theirs ^ other.theirs).bit_count() > 3


def test_the_miner_finds_a_puzzle_with_one_way_to_begin():
    found = (find_puzzle(VARIANTS["vanishing"].start, 3, seed) for seed in range(20))
    puzzle = next(filter(None, found))
    right = [c for c in puzzle.board.legal_moves if still_wins("vanishing", puzzle.play(c), 2)]
    assert len(right) == 1
