"""The proof that the engine cannot lose on 3x3: every position, against the oracle."""

import random
from collections import Counter
from functools import cache

import pytest

from api_server.engine import analyze, choose_move, read_board
from api_server.engine.core.position import canonical
from api_server.engine.levels.strategies import unbeatable
from api_server.engine.levels.turn import as_player
from api_server.engine.search.bitboard import search as solving
from api_server.engine.search.engine import Engine
from shared_tests import oracle
from shared_tests.oracle import claimed


def assert_exact(engine, text, mark):
    result = engine.search(read_board(text, mark).position)
    best = {cell for cell in result.ranking if result.is_best(cell)}
    assert best == set(result.leaders) == oracle.best_moves(text, mark), (text, mark)
    return result.nodes


def test_best_moves_equal_the_oracles_from_a_cold_table():
    for text, mark in oracle.unfinished():
        assert_exact(Engine(), text, mark)


@pytest.mark.parametrize("seed", [1, 2])
def test_best_moves_equal_the_oracles_from_a_table_warmed_in_shuffled_order(seed):
    engine, positions = Engine(), oracle.unfinished()
    for text, mark in random.Random(seed).sample(positions, len(positions)):
        assert_exact(engine, text, mark)
    assert assert_exact(engine, "." * 9, "X") < assert_exact(Engine(), "." * 9, "X")


def test_a_table_that_keeps_overflowing_stays_small_and_right(monkeypatch):
    monkeypatch.setattr(solving, "SOLVER_CAPACITY", 5)
    engine = Engine()
    for text, mark in oracle.unfinished()[:400]:
        assert_exact(engine, text, mark)
        assert len(engine._tables["solver"]) <= 5


def test_traps_never_give_up_the_value_or_a_faster_win():
    player = as_player(unbeatable)
    for text, mark in oracle.unfinished():
        chosen = set(player(read_board(text, mark)))
        assert chosen
        assert chosen <= oracle.best_moves(text, mark), (text, mark)


def test_every_move_has_the_oracles_outcome_and_distance():
    checked = 0
    for text, mark in oracle.unfinished():
        analysis = analyze(read_board(text, mark))
        found = {move.cell: (move.outcome, move.plies) for move in analysis.moves}
        assert found == oracle.evaluations(text, mark), (text, mark)
        assert claimed(analysis.evaluation) == oracle.in_words(oracle.value(text, mark))
        assert {move.cell for move in analysis.moves if move.best} == oracle.best_moves(text, mark)
        ranks = [oracle.move_value(text, move.cell, mark) for move in analysis.moves]
        assert ranks == sorted(ranks, key=oracle.preference, reverse=True)
        checked += len(found)
    assert checked == 2 * 16_167


def test_the_best_line_is_best_play_to_the_end():
    for start in oracle.unfinished(openers="X"):
        text, mark = start
        for cell in analyze(read_board(text, mark)).best_line:
            assert cell in oracle.best_moves(text, mark), start
            text, mark = oracle.with_mark(text, cell, mark), oracle.OTHER[mark]
        assert oracle.winner(text), start


def test_the_known_counts_of_positions():
    layer, boards = {read_board("." * 9)}, set()
    while layer:
        boards |= layer
        layer = {board.play(cell) for board in layer for cell in board.legal_moves}
    assert len(boards) == len(oracle.reachable()) == 5478
    assert Counter(board.winner for board in boards) == {None: 4520, "X": 626, "O": 316, "tie": 16}
    assert len({canonical(board.position) for board in boards}) == 765


def test_the_known_counts_of_games():
    @cache
    def endings(board):
        if board.game_over:
            return Counter([board.winner])
        return sum((endings(board.play(cell)) for cell in board.legal_moves), Counter())

    assert endings(read_board("." * 9)) == {"X": 131_184, "O": 77_904, "tie": 46_080}


@pytest.mark.parametrize(
    ("text", "mark", "right"),
    [
        ("X........", "O", {4}),
        ("....X....", "O", {0, 2, 6, 8}),
        ("X...O...X", "O", {1, 3, 5, 7}),
        (".X.OX...O", "O", {7}),
        ("OX..O....", "X", {8}),
        ("X..X.O.O.", "X", {6}),
        ("XOX.O.X..", "O", {7}),
    ],
)
def test_positions_that_other_engines_got_wrong(text, mark, right):
    board = read_board(text, mark)
    assert {choose_move(board, seed=seed).cell for seed in range(60)} == right


def test_a_win_with_the_last_cell_is_no_draw():
    board = read_board("XOOXOXXXO")
    assert (board.winner, board.winning_line, board.to_move) == ("X", (0, 3, 6), None)


def test_games_vary_without_a_seed():
    assert len({choose_move(read_board("." * 9)).cell for _ in range(100)}) > 1
