from collections import Counter
from fractions import Fraction

import pytest

from api_server.engine import analyze, choose_move, read_board
from api_server.engine.core.players import evenly, repeated_by_weight
from api_server.engine.levels import strategies
from api_server.engine.levels.turn import as_player
from shared_tests import oracle
from shared_tests.services import ROOT
from tictactoe_tools.odds import odds, odds_table

easy, medium, hard, unbeatable = map(
    as_player, (strategies.easy, strategies.medium, strategies.hard, strategies.unbeatable)
)


def plain_minimax(board):
    return evenly(move.cell for move in analyze(board).moves if move.best)


@pytest.mark.parametrize(
    ("level", "opening", "replying"),
    [
        (unbeatable, "191/192", "866/945"),
        (plain_minimax, "75257/77760", "2645/3402"),
        (easy, "737/1260", "121/420"),
    ],
)
def test_known_win_rates_against_random_play(level, opening, replying):
    assert odds(level, opens=True, against_perfect=False).win == Fraction(opening)
    assert odds(level, opens=False, against_perfect=False).win == Fraction(replying)


def test_hard_loses_10_to_30_percent_to_a_perfect_opener():
    assert 0.1 <= odds(hard, opens=False, against_perfect=True).loss <= 0.3


def test_medium_wins_else_blocks_else_plays_anywhere():
    for text, mark in oracle.unfinished(openers="X"):
        expected = (
            oracle.finishing_cells(text, mark)
            or oracle.finishing_cells(text, oracle.OTHER[mark])
            or oracle.empty_cells(text)
        )
        assert medium(read_board(text, mark)) == evenly(expected)


def test_moves_are_really_drawn_with_the_odds_that_are_summed():
    board = read_board("X........")
    summed = Counter(repeated_by_weight(hard(board)))
    assert summed[4] / summed.total() == pytest.approx(4 / 5 + 1 / 5 / 8)
    drawn = Counter(choose_move(board, "hard", seed=seed).cell for seed in range(4000))
    assert drawn[4] / 4000 == pytest.approx(0.825, abs=0.02)


@pytest.mark.slow
def test_the_table_in_the_docs_is_true():
    assert odds_table() in (ROOT / "docs/levels.md").read_text()
