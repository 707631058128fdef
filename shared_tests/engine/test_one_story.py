"""On large boards the lesson, the grades, the hint and the analysis agree, in Gomoku's words."""

import random
from dataclasses import astuple

import pytest

from api_server.engine import analyze
from api_server.engine.catalogue import LEVELS, VARIANTS
from api_server.engine.coach import reviews
from api_server.engine.coach.explainer import explainer_for
from api_server.engine.core.board import Board
from api_server.engine.core.limits import Limits
from api_server.engine.core.record import GameRecord
from api_server.engine.levels.turn import as_player
from api_server.engine.reading.squares import read_game
from api_server.engine.search.engine import Engine
from shared_tests.five_in_a_row import fives, gaps, wins_in_three_plies
from shared_tests.playing import play_out


@pytest.fixture(autouse=True)
def only_counts_of_positions_limit_a_review(monkeypatch):
    monkeypatch.setattr(reviews, "LONGEST_SECONDS", 3600)


def game_of(moves, key="gomoku"):
    return GameRecord.replay(Board.new_game(VARIANTS[key].start), moves)


def played(seed, key="gomoku"):
    levels = random.Random(seed).choices(["easy", "medium", "medium", "hard"], k=2)
    players = [as_player(LEVELS[level].strategy, Limits(nodes=500)) for level in levels]
    return play_out(game_of([], key), dict(zip("XO", players, strict=True)), random.Random(seed))


def in_full(game):
    return reviews.review_game(Engine(), game, Limits(seconds=0.001), in_full=True)


@pytest.mark.parametrize("key", ["gomoku", "exact_five", "5x5"])
@pytest.mark.slow
def test_over_many_games_nothing_contradicts_the_lesson(key, monkeypatch):
    monkeypatch.setattr(reviews, "NODES_IN_FULL", 8000)
    monkeypatch.setattr(reviews, "HINT_NODES", 3000)
    suggested = same = 0
    for game in (played(seed, key) for seed in range(24)):
        if not (found := in_full(game)).lesson:
            continue
        blamed = found.moves[found.lost_from]
        assert (blamed.outcome, found.cut_short) == ("loss", False)
        assert list(blamed.better) == found.lesson.better or found.lesson.kind == "already_lost"
        ply, *cells = (
            astuple(chance)
            if (chance := found.earlier_chance)
            else (found.lost_from, *found.lesson.better)
        )
        analysis = analyze(game.boards[ply], time_limit_ms=None, max_nodes=3000)
        outcomes = {move.cell: move.outcome for move in analysis.moves}
        assert outcomes[game.moves[ply]] in (found.moves[ply].outcome, "unknown", "loss")
        if cells:
            assert list(found.moves[ply].better) == cells
            assert "loss" not in [outcomes[cell] for cell in cells]
            suggested, same = suggested + 1, same + (analysis.hint.cell in cells)
    # The hint is passed over only where it is the move played, or the review has beaten it.
    assert same >= 0.75 * suggested > 3


def test_where_the_solver_can_prove_a_better_move_the_lesson_names_it():
    lesson = in_full(game_of([12, 0, 16, 1, 8, 2, 4], "5x5")).lesson
    assert astuple(lesson)[:3] == (1, "better_draws", [6, 8, 16, 18])


def test_the_last_missed_block_is_the_lesson_and_a_missed_win_is_called_one():
    found = in_full(game_of([105, 0, 106, 2, 107, 4, 109, 6, 110, 8, 108]))
    assert (found.moves[8].verdict, found.moves[8].better) == ("better_wins", [108])
    assert (found.lost_from, found.lesson.better, found.moves[9].missed) == (9, [108], "stop_four")


@pytest.mark.slow
def test_the_lesson_shows_the_short_win_though_the_winner_took_a_long_one():
    moves = "h8 i7 i8 j8 h9 j7 h6 h7 k7 i6 g8 j5 j6 k4 l3 h5 k8 i4 g9 j3 f10 g6 f8 f7"
    lesson = in_full(read_game(game_of([]).board, moves)).lesson
    assert (lesson.place, len(lesson.steps), lesson.steps[0].principle) == (18, 5, "four_three")


def test_the_empty_boards_best_move_is_its_centre():
    assert analyze(game_of([]).board, time_limit_ms=None, max_nodes=3000).hint.equals == [112]


def test_a_hint_names_a_double_three_and_draws_both():
    board = game_of([112, 0, 113, 14, 84, 210, 99, 224]).board
    hint = analyze(board, time_limit_ms=None, max_nodes=3000).hint
    assert (hint.cell, hint.principle, hint.prospect) == (114, "double_three", "win")
    assert sorted(hint.lines) == [(84, 99, 114), (112, 113, 114)]


def open_threes(own, other, cell, exact):
    """The directions in which one more stone would give this one's row two ways to five."""
    found = set()
    for extra in {c for gap in gaps(own, other, 2, exact) for c in gap}:
        for step in (1, 14, 15, 16):
            row = {c for c in own | {extra} if (c - cell) % step == 0 and abs(c - cell) < 6 * step}
            if extra in row and len(fives(row, other, exact) - fives(row - {cell}, other)) > 1:
                found.add(step)
    return found


def test_stopping_a_double_four_is_not_called_blocking_an_open_three():
    # Two closed threes of X's cross at h8, which is cell 112.
    moves = [109, 108, 110, 52, 111, 0, 67, 14, 82, 210, 97]
    position = GameRecord.replay(Board.new_game(VARIANTS["gomoku"].start), moves).board.position
    assert explainer_for(position).name_move(112, "blocks_fork").principle == "stop_double"


@pytest.mark.parametrize("key", ["gomoku", "exact_five"])
def test_each_word_is_true_by_a_checker_that_shares_no_code(key):
    seen, exact = set(), key == "exact_five"
    for game in (played(seed, key) for seed in range(25)):
        for ply, (board, cell) in enumerate(zip(game.boards, game.moves, strict=False)):
            before, other = (
                set(game.moves[ply % 2 : ply : 2]),
                set(game.moves[1 - ply % 2 : ply : 2]),
            )
            own = before | {cell}
            explainer = explainer_for(board.position)
            word, lines = explainer.name_move(cell, explainer.effect_of(cell))
            seen.add(word)
            fours = len(fives(own, other, exact))
            truths = {
                "stop_four": cell in fives(other, before, exact) and not fives(other, own, exact),
                "open_four": fours >= 2,
                "double_four": fours >= 2,
                "four": fours == 1,
                "stop_three": wins_in_three_plies(other, before, exact)
                and not wins_in_three_plies(other, own, exact),
                "open_two": not fours,
            }
            assert truths.get(word, True), (word, game.moves[: ply + 1])
            if threes := {"open_three": 1, "four_three": 1, "double_three": 2}.get(word):
                assert len(open_threes(own, other, cell, exact)) >= threes
                assert fours == (word == "four_three")
                assert [cell in line for line in lines] >= [True] * threes
    assert seen >= {"stop_four", "open_four", "four", "stop_three", "open_three", "double_three"}
