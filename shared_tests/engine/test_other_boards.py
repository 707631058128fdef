"""Larger boards and misère. Searches here end by proof or by a count of nodes."""

import pytest

from api_server.engine import analyze, choose_move, read_board, review
from api_server.engine.catalogue import LEVELS
from api_server.engine.core.limits import Limits
from api_server.engine.core.values import WIN
from api_server.engine.search.bitboard import search as solving
from api_server.engine.search.engine import Engine
from shared_tests import oracle
from shared_tests.oracle import Shape, claimed

GOMOKU = Shape(15, 15, 5)
ENGINE = Engine()


def nodes(count=10_000):
    return {"time_limit_ms": None, "max_nodes": count}


def board_of(text, mark, shape):
    return read_board(text, mark, **shape._asdict())


def assert_exact(text, mark, shape):
    position = board_of(text, mark, shape).position
    result = ENGINE.search(position)
    claims = {cell: claimed(result.evaluation_of(cell)) for cell in result.ranking}
    assert claims == oracle.evaluations(text, mark, shape), (text, mark)
    quick = ENGINE.search(position, every_move=False)
    assert set(quick.choices) <= oracle.best_moves(text, mark, shape), (text, mark)
    assert_nothing_false(quick, text, mark, shape)


def assert_nothing_false(result, text, mark, shape):
    best = oracle.best_moves(text, mark, shape)
    for cell, (outcome, plies) in oracle.move_values(text, mark, shape).items():
        value = result.value_of(cell)
        assert value.lower <= outcome * (WIN + text.count(".") - plies) <= value.upper, (text, cell)
        assert result.is_best(cell) in (None, cell in best)


@pytest.mark.parametrize(
    "shape", [Shape(misere=True), pytest.param(Shape(3, 4, 3), marks=pytest.mark.slow)], ids=str
)
def test_every_position_is_exact(shape):
    for text, mark in reversed(oracle.unfinished(shape, openers="X")):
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
@pytest.mark.slow
def test_sampled_positions_are_exact(shape, empty, count):
    for text, mark in oracle.quiet_positions(shape, empty, count, seed=3):
        assert_exact(text, mark, shape)


@pytest.mark.slow
def test_without_the_solver_nothing_false_is_claimed(monkeypatch):
    monkeypatch.setattr(solving, "SOLVABLE_CELLS", 0)
    long_claims = set()
    for shape, empty, count in [*SAMPLES, (Shape(3, 4, 3), 11, 8), (Shape(4, 5, 3), 10, 5)]:
        for text, mark in oracle.quiet_positions(shape, empty, count, seed=3):
            result = Engine().search(board_of(text, mark, shape).position, Limits(nodes=2000))
            assert_nothing_false(result, text, mark, shape)
            claims = map(result.evaluation_of, result.ranking)
            long_claims |= {claim.outcome for claim in claims if (claim.plies or 0) > 4}
    assert long_claims == {"win", "loss"}


@pytest.mark.parametrize("every_move", [True, False])
def test_a_search_cut_off_at_any_moment_claims_nothing_false(every_move):
    shape = Shape(4, 4, 3, True)
    ((text, mark),) = oracle.quiet_positions(shape, 10, 1, seed=3)
    position, engine = board_of(text, mark, shape).position, Engine()
    outcomes = []
    for limit in range(1, 80):
        result = engine.search(position, Limits(nodes=limit), every_move=every_move)
        assert_nothing_false(result, text, mark, shape)
        assert result.nodes <= limit
        outcomes.append(result.value.outcome)
    assert outcomes[0] == "unknown" != outcomes[-1]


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
    board = board_of("." * (shape.rows * shape.columns), "X", shape)
    assert choose_move(board, **nodes(60_000)).evaluation.outcome == outcome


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
    win = choose_move(gomoku(four, FAR_APART, "X"), time_limit_ms=1)
    assert (win.cell, claimed(win.evaluation)) == (line[2], ("win", 1))
    position = gomoku(four, FAR_APART[:3], "O").position
    assert Engine().search(position, Limits(seconds=0)).choices == (line[2],)


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_wins_where_it_could_also_block(level):
    board = gomoku([0, 1, 2, 3], [30, 31, 32, 33], "X")
    assert {choose_move(board, level, seed=seed).cell for seed in range(5)} == {4}


@pytest.mark.parametrize("line", STRAIGHTS, ids=str)
def test_an_open_three_is_turned_into_a_win_or_answered(line):
    attack = choose_move(gomoku(line[2:5], FAR_APART[:3], "X"))
    assert attack.cell in (line[1], line[5])
    assert claimed(attack.evaluation) == ("win", 3)
    assert choose_move(gomoku(line[2:5], FAR_APART[:2], "O"), **nodes(500)).cell in (
        line[1],
        line[5],
    )


def test_a_double_three_is_made_and_prevented():
    two_twos, corners = [110, 111, 67 + 15, 67 + 30], [0, 14, 210, 224]
    assert claimed(choose_move(gomoku(two_twos, corners, "X"), **nodes()).evaluation) == ("win", 5)
    board = gomoku(two_twos, corners[:3], "O")
    defended = board.play(choose_move(board, **nodes()).cell)
    assert claimed(choose_move(defended, **nodes()).evaluation) != ("win", 5)


def test_medium_avoids_completing_a_line_in_misere():
    board = read_board("XX.OO....", misere=True)
    assert {choose_move(board, "medium", seed=seed).cell for seed in range(60)} == {5, 6, 7, 8}


def test_a_review_without_proof_says_where_the_loss_began_but_names_no_turning_point():
    found = review([110, 0, 111, 14, 112, 210, 113, 224, 114], **GOMOKU._asdict(), **nodes())
    lost = found.moves[found.lost_from]
    assert (lost.mark, lost.grade, lost.outcome) == ("O", "unknown", "loss")
    assert found.turning_point is None
    assert found.moves[5].reason == "allows_fork"


def after(*moves):
    board = gomoku([], [], "X")
    for cell in moves:
        board = board.play(cell)
    return board


@pytest.mark.parametrize(
    ("moves", "blocks"),
    [
        ("80 112 144 113 36 99 170 84 200 114", {69, 111, 115}),
        ("155 127 125 111 95 141 110 140 65 80 126 142 143 156 139 172", {124, 157, 188}),
        ("0 112 14 113 210 114 224 115", {111, 116}),
    ],
)
def test_where_every_move_loses_the_blocks_come_first(moves, blocks):
    analysis = analyze(after(*map(int, moves.split())), **nodes())
    assert analysis.evaluation.outcome == "loss"
    assert (analysis.hint.prospect, analysis.hint.cell in blocks) == ("slowest_loss", True)
    assert (
        set(analysis.hint.equals) == {move.cell for move in analysis.moves[: len(blocks)]} == blocks
    )


def test_losing_moves_near_the_play_come_before_the_empty_middle():
    ranking = [move.cell for move in analyze(gomoku([1, 2, 3, 4], [16, 17, 19], "O")).moves]
    assert ranking.index(33) < ranking.index(112) < ranking.index(224)


@pytest.mark.parametrize("effort", [1, 300, 10**6])
def test_on_an_empty_5x5_board_the_hint_is_the_centre(effort):
    assert analyze(read_board("." * 25, win_length=4), **nodes(effort)).hint.cell == 12


def test_a_distance_that_is_only_a_bound_says_so():
    board = after(126, 97, 144, 114, 158, 113, 142, 110, 172, 186, 112, 81)
    analysis = analyze(board, **nodes(20_000))
    top = analysis.moves[0]
    assert (analysis.evaluation.outcome, analysis.evaluation.plies_exact) == ("win", False)
    assert (top.plies_exact, top.best, top.proven_best, top.estimate) == (False, True, None, 1)


def test_estimates_are_never_passed_off_as_proofs():
    moves = analyze(after(112, 113), **nodes()).moves
    assert {(move.outcome, move.plies_exact, move.proven_best) for move in moves} == {
        ("unknown", None, None)
    }
    estimates = [move.estimate for move in moves]
    assert estimates == sorted(estimates, reverse=True)
    assert 1 > estimates[0] > estimates[-1] > 0
    assert analyze(after(112, 113), **nodes(1)).moves[-1].estimate is None


def test_a_hurried_review_never_calls_a_won_position_drawn():
    moves = [19, 16, 4, 14, 9, 10, 21, 12, 11, 24, 3]
    found = {
        review(moves, rows=5, win_length=4, **nodes(2**power)).moves[-1].best_outcome
        for power in range(16)
    }
    assert found == {"win"}


def test_a_move_that_nobody_looked_at_is_never_said_to_look_stronger():
    moves = [0, 3, 12, 7, 15, 4, 8, 6, 11, 14, 13, 1, 2, 10]
    shape = {"rows": 4, "win_length": 3, "misere": True}
    for effort in (5, 10, 20, 30):
        move = review(moves, "O", **shape, **nodes(effort)).moves[9]
        assert move.better == [], effort
