"""Reviews and levels on large boards. Effort is counted, so no result depends on the machine."""

import random
from dataclasses import astuple
from functools import cache
from itertools import pairwise

import pytest

from api_server.engine import analyze, review
from api_server.engine.catalogue import LEVELS
from api_server.engine.core.board import Board
from api_server.engine.core.grid import Grid
from api_server.engine.core.limits import Limits
from api_server.engine.core.record import GameRecord
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.levels.turn import as_player
from shared_tests import five_in_a_row
from shared_tests.playing import play_out
from tictactoe_tools.advice import lesson_in_words
from tictactoe_tools.drawing import CellNames
from tictactoe_tools.sitting import Setup, Sitting

GOMOKU = InARow(Grid(15, 15, 5))
# Games whose lessons once blamed a move made when all was lost, or changed from load to load.
BLAMED_TOO_LATE = {
    "112,96,113,111,126,98,127,97,99,85,125,124,129,128,144,114,141,155,142,143,157,172,173,189,109": 11,  # noqa: E501
    "112,126,113,111,96,128,97,127,129,145,95,94,67,81,99,98,114,144,115,116,83,131,51": 11,
}
UNSTEADY = "67,127,95,125,81,109,53,39,141,112,126,111,110,97,142,139,83,153"
HOPELESS_AT_THE_TURN = (
    "140,112,124,92,138,110,139,137,156,108,109,154,141,142,126,111,125,114,113,127,157,93,173"
)


@cache
def reviewed(moves):
    return review(moves, rows=15, win_length=5, time_limit_ms=None, max_nodes=50_000)


def board_after(cells, rules=GOMOKU):
    return GameRecord.replay(Board.new_game(rules), cells).board


@pytest.mark.parametrize(("moves", "too_late"), BLAMED_TOO_LATE.items(), ids=range(2))
def test_the_review_goes_back_past_moves_that_were_already_lost(moves, too_late):
    assert reviewed(moves).lost_from < too_late


@pytest.mark.parametrize("moves", [*BLAMED_TOO_LATE, UNSTEADY], ids=range(3))
def test_the_lesson_shows_the_whole_win_and_suggests_a_move_that_stands(moves):
    found = reviewed(moves)
    place, kind, better, refutation, *_ = astuple(found.lesson)
    cells = [move.cell for move in found.moves]
    assert board_after(cells[: place + 1] + refutation).winner == found.board.winner
    assert (found.moves[place].outcome, found.moves[place].best_outcome) == ("loss", "unknown")
    assert (kind, len(better)) in (("better_looks_stronger", 1), ("loses", 0))
    for cell in better:
        reply = analyze(board_after([*cells[:place], cell]), time_limit_ms=None, max_nodes=10_000)
        assert reply.evaluation.outcome != "win"
    assert None not in [move.estimate for move in found.moves]


def test_some_lessons_do_suggest_a_move():
    assert any(reviewed(moves).lesson.better for moves in [*BLAMED_TOO_LATE, UNSTEADY])


def test_where_no_move_is_worth_suggesting_it_goes_further_back_for_one_that_stands():
    found = reviewed(HOPELESS_AT_THE_TURN)
    cells = [move.cell for move in found.moves]
    place, cell = astuple(found.earlier_chance)
    assert (found.lesson.better, (found.lost_from - place) % 2) == ([], 0)
    assert place < found.lost_from
    assert cell != cells[place]
    reply = analyze(board_after([*cells[:place], cell]), time_limit_ms=None, max_nodes=10_000)
    assert reply.evaluation.outcome == "unknown"

    names = CellNames(GOMOKU.grid)
    words = f"Further back, {names.name(cell)} at move {place + 1} looks stronger, though"
    assert words in " ".join(lesson_in_words(found, names))
    match = Sitting(Setup(GOMOKU, human="O"))
    for played in cells:
        match.play(played)
    match.review = found
    assert (match.undo(), match.game.moves) == (True, tuple(cells[:place]))


def test_the_review_is_the_same_on_a_slow_clock_and_on_a_stopped_one(monkeypatch):
    def review_with(tick):
        clock = iter(range(10**9))
        monkeypatch.setattr("api_server.engine.core.limits.monotonic", lambda: next(clock) * tick)
        found = review(UNSTEADY, rows=15, win_length=5, time_limit_ms=400)
        return found.cut_short, found, found.lesson, [move.estimate for move in found.moves]

    assert review_with(0) == review_with(2e-5)
    assert (review_with(0)[0], review_with(1e-3)[0]) == (False, True)


def games(first, second, count, rules=GOMOKU):
    for seed in range(count):
        one, other = (
            as_player(LEVELS[name].strategy, Limits(nodes=4000)) for name in (first, second)
        )
        mark, other_mark = ("XO", "OX")[seed % 2]
        start = GameRecord.replay(Board.new_game(rules))
        yield mark, play_out(start, {mark: one, other_mark: other}, random.Random(seed))


@pytest.mark.parametrize(("lower", "higher"), list(pairwise(LEVELS))[:2])
def test_each_level_beats_the_one_below(lower, higher):
    assert sum(game.board.winner == mark for mark, game in games(higher, lower, 12)) >= 9


@pytest.mark.parametrize(
    "rules", [GOMOKU, InARow(Grid(9, 12, 4)), InARow(Grid(12, 12, 7))], ids=range(3)
)
@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_the_lower_levels_stay_near_the_play(level, rules):
    for _, game in games(level, "easy", 2, rules):
        spots = [divmod(cell, rules.grid.columns) for cell in game.moves]
        for place, (row, column) in enumerate(spots[1:], 1):
            steps = min(max(abs(row - r), abs(column - c)) for r, c in spots[:place])
            assert steps <= 2 + (rules.grid.win_length > 5)


def test_a_beginner_who_only_extends_lines_and_blocks_beats_easy():
    def beginner(board):
        own, other = (
            frozenset(cell for cell, mark in enumerate(board.cells) if mark == side)
            for side in (board.mover, board.opponent)
        )
        for side, against, lacking in [
            (0, 1, 1),
            (1, 0, 1),
            (0, 1, 2),
            (1, 0, 2),
            (0, 1, 3),
            (0, 1, 4),
        ]:
            sides = own, other
            if gaps := five_in_a_row.gaps(sides[side], sides[against], lacking):
                cells = [cell for gap in gaps for cell in gap]
                most = max(map(cells.count, cells))
                return {cell: 1 for cell in cells if cells.count(cell) == most}
        return {min(board.legal_moves, key=lambda cell: abs(cell - 112)): 1}

    start = GameRecord.replay(Board.new_game(GOMOKU))
    players = {"X": beginner, "O": as_player(LEVELS["easy"].strategy)}
    winners = [play_out(start, players, random.Random(seed)).board.winner for seed in range(20)]
    assert winners.count("X") >= 12
