"""Each rule of thumb, written again from its words alone, and held to the oracle."""

import pytest

from api_server.engine import analyze, read_board, review
from api_server.engine.catalogue import PRINCIPLES
from api_server.engine.games.in_a_row.gomoku import TERMS
from api_server.engine.games.in_a_row.topics import CARD
from shared_tests import oracle
from shared_tests.oracle import OTHER, Shape
from shared_tests.own_terms import ULTIMATE, VANISHING
from shared_tests.pupils import MEANINGS, by_the_card, can_be_beaten


def test_every_rule_has_a_meaning():
    assert {*MEANINGS, *TERMS, *ULTIMATE, *VANISHING} == set(PRINCIPLES)


@pytest.mark.parametrize(("misere", "expected"), [(False, 2755), (True, 1741)])
def test_where_it_matters_the_hint_has_a_rule_that_fits_no_losing_move(misere, expected):
    shape, count = Shape(misere=misere), 0
    for text, mark in oracle.unfinished(shape, openers="X"):
        values = oracle.move_values(text, mark, shape)
        losing = {cell for cell, (result, _) in values.items() if result < 0}
        analysis = analyze(board := read_board(text, mark, misere=misere))
        for move in (analysis.hint, *analysis.moves):
            if move.principle:
                fitted = set(MEANINGS[move.principle](text, mark))
                assert move.cell in fitted & oracle.best_moves(text, mark, shape), (text, move)
                assert {values[cell][0] for cell in fitted} == {values[move.cell][0]}, (text, move)
        if 0 < len(losing) < len(values):
            count += bool(analysis.hint.principle)
            assert analysis.hint.principle or misere, text
        # With O opening, the engine is asked about the very same position.
        swapped = text.translate(str.maketrans("XO", "OX"))
        assert read_board(swapped, OTHER[mark], misere=misere).position == board.position
    assert count == expected


def test_the_pocket_card_cannot_lose_whatever_it_opens_with():
    assert not can_be_beaten(lambda text, mark: by_the_card(text, mark, CARD))


@pytest.mark.parametrize("left_out", ["block", "force", "centre", "corner"])
def test_the_card_needs_its_rules(left_out):
    card = [rule for rule in CARD if rule != left_out]
    assert can_be_beaten(lambda text, mark: by_the_card(text, mark, card))


@pytest.mark.parametrize(
    ("text", "misere", "principle", "cell", "lines"),
    [
        ("X...O...X", False, "force", 1, [(1, 4, 7)]),
        ("X........", False, "centre", 4, []),
        ("XO..X...O", False, "fork", 3, [(0, 3, 6), (3, 4, 5)]),
        (".........", True, "mirror", 4, []),
        ("O...X....", True, "mirror", 8, []),
        ("XO..X...O", True, "mirror", 7, []),
        (".........", False, "centre", 4, []),
        ("X...O....", False, "corner", 2, []),
    ],
)
def test_known_hints(text, misere, principle, cell, lines):
    hint = analyze(read_board(text, misere=misere)).hint
    assert (hint.principle, hint.cell, sorted(hint.lines)) == (principle, cell, lines)


def test_a_lost_position_promises_nothing():
    cornered = analyze(read_board("OOXO..X.X", misere=True)).hint
    assert (cornered.is_cornered, cornered.principle) == (True, None)
    assert not analyze(read_board("X.O.O.X.X")).hint.principle


@pytest.mark.parametrize(
    ("moves", "topic", "fault", "told"),
    [
        ([0, 4, 1, 8, 2], "block", "misses_block", ["wins"]),
        ([0, 4, 8, 2, 6, 3, 7], "stop_fork", "allows_fork", ["forks", "blocks_one_of_several"]),
        ([0, 1, 4, 8, 6, 3, 2], "reply", "allows_trap", ["threat", "blocks", "forks"]),
    ],
)
def test_a_loss_is_told_and_leads_to_its_lesson(moves, topic, fault, told):
    found = review(moves)
    lesson = found.lesson
    assert (lesson.topic, found.moves[lesson.place].fault) == (topic, fault)
    assert [step.effect for step in lesson.steps][: len(told)] == told


def test_on_a_large_board_a_fork_is_named_and_both_its_lines_are_given():
    cells = ["."] * 225
    for cell in (110, 111, 112, 68, 83, 98):
        cells[cell] = "X"
    for cell in (109, 53, 0, 2, 4, 14):
        cells[cell] = "O"
    hint = analyze(read_board(cells, "X", variant="gomoku"), max_nodes=500).hint
    assert (hint.cell, hint.principle) == (113, "double_four")
    assert sorted(hint.lines) == [(68, 83, 98, 113, 128), (110, 111, 112, 113, 114)]


def test_the_rules_own_square_is_named_first():
    move = review([1, 3]).moves[1]
    assert (move.missed, move.better[0]) == ("centre", 4)
