"""Larger boards and misère. Searches here end by proof or by a count of clock readings."""

import itertools

import pytest

from api_server.engine import analyze, choose_move, read_board, review
from api_server.engine.coach.reviews import review_until
from api_server.engine.search import limits as deadline
from api_server.engine.search import solver as search
from api_server.engine.search import survey
from api_server.engine.search.limits import NO_DEADLINE, Deadline, Pacer
from api_server.engine.search.survey import Survey
from api_server.engine.search.values import evaluation
from shared_tests import oracle
from shared_tests.oracle import Shape

GOMOKU = Shape(15, 15, 5)


@pytest.fixture(autouse=True)
def counted_clock(monkeypatch):
    """A clock that moves 50 µs each time it is read, so no result depends on the machine."""
    readings = itertools.count()
    monkeypatch.setattr(deadline, "monotonic", lambda: next(readings) * 50e-6)


def board_of(text, mark, shape):
    return read_board(text, mark, **shape._asdict())


def claims(found):
    left = found.position.empty.bit_count()
    return {cell: evaluation(score, left) for cell, score in found.proven.items()}


def assert_exact(text, mark, shape):
    position = board_of(text, mark, shape).position
    truth = oracle.evaluations(text, mark, shape)
    assert claims(Survey(position, NO_DEADLINE, every_move=True)) == truth, (text, mark)
    quick = Survey(position, NO_DEADLINE, every_move=False)
    assert set(quick.most_promising) <= oracle.best_moves(text, mark, shape), (text, mark)


@pytest.mark.parametrize("shape", [Shape(misere=True), Shape(3, 4, 3)], ids=str)
def test_every_position_is_exact(shape):
    for text, mark in oracle.unfinished(shape, openers="X"):
        assert_exact(text, mark, shape)


SAMPLES = [
    (Shape(4, 4, 3), 11, 6),
    (Shape(4, 4, 4), 9, 20),
    (Shape(4, 4, 3, True), 10, 12),
    (Shape(4, 4, 4, True), 9, 20),
    (Shape(4, 3, 4), 8, 10),
    (Shape(5, 5, 4), 9, 40),
    (Shape(5, 5, 4, True), 8, 20),
]


@pytest.mark.parametrize(("shape", "empty", "count"), SAMPLES, ids=str)
def test_sampled_positions_are_exact(shape, empty, count):
    for text, mark in oracle.quiet_positions(shape, empty, count, seed=3):
        assert_exact(text, mark, shape)


@pytest.mark.parametrize("width", [1, 3])
def test_a_search_of_only_some_moves_claims_nothing_false(monkeypatch, width):
    monkeypatch.setattr(survey, "SOLVABLE_EMPTY_CELLS", 0)
    monkeypatch.setattr(survey, "WIDTH", width)
    outcomes = set()
    for shape, empty, count in SAMPLES:
        for text, mark in oracle.quiet_positions(shape, empty, count, seed=3):
            truth = oracle.evaluations(text, mark, shape)
            found = Survey(board_of(text, mark, shape).position, NO_DEADLINE, every_move=True)
            for cell, claim in claims(found).items():
                assert claim.outcome == truth[cell][0], (text, mark, cell)
                assert (claim.plies or 0) >= (truth[cell][1] or 0)
                outcomes.add(claim.outcome)
    assert outcomes >= {"win", "loss"}


def test_a_search_cut_off_at_any_moment_claims_nothing_false():
    shape = Shape(4, 4, 3, True)
    ((text, mark),) = oracle.quiet_positions(shape, 10, 1, seed=3)
    truth = oracle.evaluations(text, mark, shape)
    search.PROOFS.clear()
    proven_counts = set()
    for limit in range(1, 40):
        moves = analyze(board_of(text, mark, shape), time_limit_ms=limit).moves
        proven = [move for move in moves if move.outcome != "unknown"]
        assert all(move.outcome == truth[move.cell][0] for move in proven)
        proven_counts.add(len(proven))
    assert min(proven_counts) < max(proven_counts) == len(truth)


@pytest.mark.parametrize(
    ("shape", "outcome"),
    [
        (Shape(3, 4, 3), "win"),
        (Shape(4, 4, 3), "win"),
        (Shape(15, 15, 3), "win"),
        (Shape(4, 4, 4), "draw"),
        (Shape(4, 5, 4), "draw"),
        (Shape(5, 5, 4), "draw"),
        (Shape(5, 6, 4), "win"),
        (Shape(6, 6, 4), "win"),
        (Shape(15, 15, 15), "draw"),
        (GOMOKU, "unknown"),
    ],
    ids=str,
)
def test_known_results(shape, outcome):
    search.PROOFS.clear()
    board = board_of("." * (shape.rows * shape.columns), "X", shape)
    assert choose_move(board, time_limit_ms=3000).evaluation.outcome == outcome


def test_in_misere_only_the_centre_opening_holds():
    moves = analyze(read_board("." * 9, misere=True)).moves
    assert [(move.cell, move.outcome) for move in moves if move.outcome != "loss"] == [(4, "draw")]


def gomoku(crosses, noughts, mark):
    cells = ["."] * 225
    for symbol, marks in (("X", crosses), ("O", noughts)):
        for cell in marks:
            cells[cell] = symbol
    return board_of(cells, mark, GOMOKU)


# Seven cells in a straight: along each edge, and both diagonals in the middle and at a corner.
STRAIGHTS = [
    range(start, start + 7 * step, step)
    for start, step in (
        (0, 1),
        (218, 1),
        (60, 15),
        (134, 15),
        (64, 16),
        (70, 14),
        (0, 16),
        (14, 14),
    )
]
FAR_APART = [154, 187, 190, 145]


@pytest.mark.parametrize("line", STRAIGHTS, ids=str)
def test_with_no_time_at_all_it_wins_at_once_or_blocks(line):
    four = [line[0], line[1], line[3], line[4]]
    assert choose_move(gomoku(four, FAR_APART, "X"), time_limit_ms=1) == (line[2], ("win", 1))
    position = gomoku(four, FAR_APART[:3], "O").position
    assert Survey(position, Deadline(0), every_move=False).most_promising == [line[2]]


@pytest.mark.parametrize("line", STRAIGHTS, ids=str)
def test_an_open_three_is_turned_into_a_win_or_answered(line):
    attack = choose_move(gomoku(line[2:5], FAR_APART[:3], "X"))
    assert attack.cell in (line[1], line[5])
    assert attack.evaluation == ("win", 3)
    assert choose_move(gomoku(line[2:5], FAR_APART[:2], "O")).cell in (line[1], line[5])


def test_a_double_three_is_made_and_prevented():
    two_twos, corners = [110, 111, 67 + 15, 67 + 30], [0, 14, 210, 224]
    assert choose_move(gomoku(two_twos, corners, "X")).evaluation.outcome == "win"
    board = gomoku(two_twos, corners[:3], "O")
    defended = board.play(choose_move(board).cell)
    double_three = next((move for move in analyze(defended).moves if move.cell == 112), None)
    assert double_three is None or double_three.outcome != "win"


def test_medium_avoids_completing_a_line_in_misere():
    board = read_board("XX.OO....", misere=True)
    assert {choose_move(board, "medium", seed=seed).cell for seed in range(60)} == {5, 6, 7, 8}


def test_a_review_without_proof_says_where_the_loss_began_but_names_no_turning_point():
    found = review([110, 0, 111, 14, 112, 210, 113, 224, 114], **GOMOKU._asdict())
    lost = found.moves[found.lost_from]
    assert (lost.mark, lost.grade, lost.outcome) == ("O", "unknown", "loss")
    assert found.turning_point is None
    assert found.moves[5].reason == "allows_fork"


def test_a_long_search_steps_aside_about_every_millisecond():
    pauses = []
    Survey(
        gomoku([112], [], "O").position,
        Deadline(0.1, Pacer(lambda: pauses.append(1))),
        every_move=False,
    )
    assert 80 <= len(pauses) <= 100


def test_a_review_made_of_many_tiny_searches_steps_aside_too():
    pauses = []
    two_open_fours = [110, 140, 111, 141, 112, 142, 113, 143]
    moves = [*two_open_fours, *range(30), *range(195, 225)]
    review_until(gomoku([], [], "X"), moves, Deadline(0.02, Pacer(lambda: pauses.append(1))))
    assert len(pauses) >= 17
