"""A six wins nothing: in the rules, the solver, the prover and the coach."""

import random
from functools import cache

import pytest

from api_server.engine import analyze, choose_move, read_board, review
from api_server.engine.core.bits import bits_of, members
from api_server.engine.core.grid import Grid
from api_server.engine.core.limits import NO_LIMITS, Budget
from api_server.engine.core.values import WIN
from api_server.engine.games.in_a_row.exact import ExactRow
from api_server.engine.search.engine import Engine
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.threats import patterns
from api_server.engine.search.threats.prover import Prover
from api_server.engine.search.threats.shapes import shapes_of
from shared_tests import five_in_a_row
from shared_tests.five_in_a_row import RefutedError, check_win

QUICK = {"time_limit_ms": None, "max_nodes": 300}
FAR_AWAY = [37, 187, 106, 118, 21]
# Six cells: across, down and on both slants, in the middle and against the edges.
SIXES = [
    range(start, start + 6 * step, step)
    for step, starts in {
        1: (0, 95, 219),
        15: (0, 50, 149),
        16: (0, 64, 144),
        14: (14, 70, 140),
    }.items()
    for start in starts
]


def board_of(own, other, variant="exact_five"):
    cells = ["X" if cell in own else "O" if cell in other else "." for cell in range(225)]
    return read_board(cells, "X", variant=variant)


def position_of(own, other):
    return ExactRow(Grid(15, 15, 5), bits_of(own), bits_of(other))


@pytest.mark.parametrize("six", SIXES, ids=lambda six: f"{six.start}+{six.step}")
def test_five_win_and_six_do_not(six):
    gap, stones = six[2], set(six) - {six[2]}
    assert board_of(stones, FAR_AWAY, "gomoku").play(gap).winner == "X"
    assert board_of(stones, FAR_AWAY).play(gap).winner is None
    for five in (six[1:], six[:-1]):
        assert board_of(set(five) - {gap}, FAR_AWAY[:4]).play(gap).winning_line == tuple(five)

    mine, theirs = (
        analyze(board_of(stones, FAR_AWAY), **QUICK),
        analyze(board_of(FAR_AWAY, stones), **QUICK),
    )
    assert mine.evaluation.outcome == theirs.evaluation.outcome == "unknown"
    assert not {move.reason for move in mine.moves + theirs.moves} & {"wins", "blocks"}
    for level in ("easy", "medium", "hard", "unbeatable"):
        assert choose_move(board_of(stones, FAR_AWAY), level, **QUICK).evaluation.outcome != "win"


def test_a_row_does_not_run_on_over_the_edge():
    assert board_of({10, 11, 12, 13, 15}, FAR_AWAY).play(14).winner == "X"


def test_a_five_wins_though_the_same_stone_makes_a_six_as_well():
    across, down = {109, 110, 111, 113, 114}, {52, 67, 82, 97}
    board = board_of(across | down, range(0, 15, 2)).play(112)
    assert board.winning_line == (52, 67, 82, 97, 112)


def test_a_review_calls_no_six_a_win_or_a_missed_one():
    found = review([105, 0, 106, 2, 107, 4, 109, 6, 110, 8, 108], variant="exact_five", **QUICK)
    assert found.board.winner is None
    assert found.moves[8].effect == "misses_win"  # 108 made five then
    assert found.moves[10].effect not in ("wins", "misses_win")


def crowded(seed, marks):
    """Few stones in a narrow band, where sixes get in the way all the time."""
    rng = random.Random(seed)
    cells = rng.sample([row * 15 + column for row in range(5, 9) for column in range(2, 13)], marks)
    return frozenset(cells[: marks * 3 // 5]), frozenset(cells[marks * 3 // 5 :])


def test_fives_fours_and_forks_are_those_that_counting_finds():
    differences = 0
    for seed in range(150):
        own, other = crowded(seed, 26)
        shapes, fives = shapes_of(position_of(own, other)), five_in_a_row.fives(own, other, True)
        assert set(members(shapes.my_fives)) == fives
        pairs = five_in_a_row.gaps(own, other, 2, True)
        for cell in set(range(225)) - fives:
            finishes = sum(cell in pair for pair in pairs)
            assert patterns.MAKES_FOUR[shapes.mine[cell]] == (finishes > 0)
            assert patterns.MAKES_FORK[shapes.mine[cell]] == (finishes > 1)
        differences += fives != five_in_a_row.fives(own, other)
    assert differences > 20


def wins_by_the_prover(own, other):
    """The plies that it claims, if it finds a win, and a function that plays that win."""
    prover = Prover(TranspositionTable(10**5), Budget(NO_LIMITS))

    def proof_for(attacker, defender, effort=6):
        within = 7 - 2 * (len(attacker) - len(own))
        return prover.attack(shapes_of(position_of(attacker, defender)), effort, within)

    proof = proof_for(own, other, effort=4)
    return proof and proof.plies, lambda *stones: (proof := proof_for(*stones)) and proof.line[0]


def test_where_a_six_would_win_sooner_a_claimed_win_holds_against_every_defence():
    checked = 0
    for seed in range(4000):
        own, other = crowded(seed, 16)
        soon = [
            five_in_a_row.fives(own, other, exact)
            or five_in_a_row.wins_in_three_plies(own, other, exact)
            for exact in (False, True)
        ]
        if soon[0] and not soon[1] and not position_of(own, other).ending():
            plies, attack = wins_by_the_prover(own, other)
            if plies:
                check_win(own, other, plies, attack, exact=True)
                checked += 1
    assert checked > 15


def test_the_checker_refutes_a_win_by_six():
    own, other = frozenset({0, 1, 2, 4, 5}), frozenset(FAR_AWAY)
    check_win(own, other, 1, None)
    with pytest.raises(RefutedError):
        check_win(own, other, 1, None, exact=True)


@cache
def true_score(position):
    if ending := position.ending():
        return ending.result * (WIN + position.plies_left())
    return max(-true_score(position.play(cell)) for cell in position.moves())


@pytest.mark.parametrize("grid", [Grid(3, 6, 3), Grid(4, 5, 3), Grid(4, 6, 4)], ids=str)
def test_on_small_boards_the_solver_agrees_with_plain_minimax(grid):
    solved = 0
    for seed in range(150):
        position = ExactRow(grid)
        for cell in random.Random(seed).sample(range(grid.size), grid.size - 7):
            position = position.play(cell)
        if not position.ending():
            result = Engine().search(position)
            for cell in position.moves():
                assert set(result.value_of(cell)) == {-true_score(position.play(cell))}
            solved += 1
    assert solved > 10
