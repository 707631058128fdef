import random

import pytest

from api_server.engine import InputError, analyze, read_board, review
from shared_tests import oracle
from shared_tests.oracle import OTHER, Shape, finishing_cells, with_mark


def fork_cells(text, mark, shape):
    return [
        cell
        for cell in oracle.empty_cells(text)
        if len(finishing_cells(with_mark(text, cell, mark), mark, shape)) > 1
    ]


def true_reason(text, cell, mark, shape):
    """The documented definitions, in their documented order."""
    if wins := finishing_cells(text, mark, shape):
        return "wins" if cell in wins else "misses_win"
    if blocks := finishing_cells(text, OTHER[mark], shape):
        return "blocks" if cell in blocks else "misses_block"
    after = with_mark(text, cell, mark)
    threats = finishing_cells(after, mark, shape)
    if len(threats) > 1:
        return "forks"
    if oracle.move_value(text, cell, mark, shape) == (-1, 4):
        assert fork_cells(after, OTHER[mark], shape)
        return "allows_fork"
    if threats:
        return "threat"
    if fork_cells(text, OTHER[mark], shape) and not fork_cells(after, OTHER[mark], shape):
        return "blocks_fork"
    return None


@pytest.mark.parametrize(
    ("shape", "positions"),
    [
        (Shape(), oracle.unfinished),
        (Shape(4, 4, 3), lambda: oracle.quiet_positions(Shape(4, 4, 3), 8, 10, seed=1)),
    ],
)
def test_every_reason_is_true_of_its_position(shape, positions):
    for text, mark in positions():
        for move in analyze(read_board(text, mark, **shape._asdict())).moves:
            assert move.reason == true_reason(text, move.cell, mark, shape), (text, move)


def test_in_misere_the_only_reason_is_completing_a_line():
    moves = analyze(read_board("XX.OO....", misere=True)).moves
    assert {move.cell: move.reason for move in moves if move.reason} == {2: "completes_line"}


@pytest.mark.parametrize("shape", [Shape(), Shape(misere=True), Shape(3, 4, 3)])
@pytest.mark.slow
def test_reviews_of_random_games_agree_with_the_oracle(shape):
    rng = random.Random(7)
    for _ in range(150):
        first = mark = rng.choice("XO")
        text, cells, expected = "." * (shape.rows * shape.columns), [], []
        while not oracle.winner(text, shape):
            cell = rng.choice(oracle.empty_cells(text))
            best = oracle.best_moves(text, mark, shape)
            kept = (
                oracle.move_value(text, cell, mark, shape)[0] == oracle.value(text, mark, shape)[0]
            )
            grade = "best" if cell in best else "inaccuracy" if kept else "mistake"
            cells.append(cell)
            expected.append((mark, grade, sorted(best)))
            text, mark = with_mark(text, cell, mark), OTHER[mark]

        found = review(cells, first, **shape._asdict(), time_limit_ms=3000)
        assert [(move.mark, move.grade, move.best_moves) for move in found.moves] == expected
        loser = OTHER.get(oracle.winner(text, shape))
        mistakes = [i for i, move in enumerate(expected) if move[:2] == (loser, "mistake")]
        assert found.turning_point == max(mistakes, default=None)


def test_an_unfinished_game_has_no_turning_point():
    found = review([0, 1])
    assert (found.moves[1].grade, found.turning_point) == ("mistake", None)


@pytest.mark.parametrize(
    ("moves", "complaint"),
    [
        ([4, 4], r"Move 2 \(moves\[1\]\).*O cannot play cell 4: it is already taken"),
        ([9], "Move 1 .* from 0 to 8"),
        ([-1], "Move 1 .* from 0 to 8"),
        ([0, 3, 1, 4, 2, 5], "Move 6 .* already over"),
    ],
)
def test_an_illegal_move_is_named(moves, complaint):
    with pytest.raises(InputError, match=complaint):
        review(moves)


def test_against_two_threats_a_block_is_listed_first():
    analysis = analyze(read_board(".O./O.X/X.X", "O"))
    assert all(move.best for move in analysis.moves)
    assert ([move.cell for move in analysis.moves], analysis.best_line) == ([2, 7, 0, 4], [2, 7])
