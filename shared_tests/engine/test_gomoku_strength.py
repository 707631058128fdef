"""Tactics, proofs and a match on 15x15. Effort is counted, so no result depends on the machine."""

import random

import pytest

from api_server.engine import choose_move, read_board
from api_server.engine.core.limits import NO_LIMITS, Budget, Limits
from api_server.engine.search.engine import Engine
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.threats.prover import Prover
from api_server.engine.search.threats.shapes import shapes_of
from shared_tests import five_in_a_row
from shared_tests.five_in_a_row import CELLS, LINES_THROUGH, RefutedError, check_win
from shared_tests.oracle import claimed

# The plies within which the side to move wins, and the moves so far. From the engine's own games.
FORCED_WINS = [
    (5, "129 112 99 80 113 64 128 48 96 16 32 127"),
    (7, "128 98 84 80 114 100 99 69 115 153"),
    (7, "81 125 111 128 96 126 127 95 82 110 66 51 80 83 94 140 155 52"),
    (9, "81 141 82 80 67 112 52 37 53 95 51 50 65 96 64 66"),
    (11, "111 83 96 128 110 126 95 143 125 140 98 97"),
    (11, "126 95 141 98 127 125 142 97 96 111 139 140 110 94"),
    (11, "84 128 144 82 142 129 143 145 127 140 157 172 111 95 110 97"),
    (13, "142 114 98 143 126 112 110 158 96 173 128 97 82 124"),
    (15, "126 97 144 114 158 113 142 110 172 186 112 81"),
]


def stones(moves):
    """Those of the side to move, and the other side's."""
    cells = [int(cell) for cell in moves.split()][::-1]
    return frozenset(cells[1::2]), frozenset(cells[::2])


def board_of(own, other):
    cells = ["X" if cell in own else "O" if cell in other else "." for cell in range(225)]
    return read_board(cells, "X", win_length=5)


def engine_move(own, other, nodes=20_000):
    return choose_move(board_of(own, other), seed=1, time_limit_ms=None, max_nodes=nodes)


@pytest.mark.parametrize(("plies", "moves"), FORCED_WINS, ids=range(len(FORCED_WINS)))
def test_forced_wins_are_found(plies, moves):
    assert engine_move(*stones(moves)).evaluation.outcome == "win"


@pytest.mark.parametrize(("plies", "moves"), FORCED_WINS[:7], ids=range(7))
def test_a_claimed_win_holds_against_every_defence(plies, moves):
    engine = Engine()  # one for the whole proof, so that it follows the win that it claimed

    def search(own, other):
        return engine.search(board_of(own, other).position, Limits(nodes=20_000), every_move=False)

    claim = search(*stones(moves)).evaluation
    check_win(*stones(moves), claim.plies, lambda own, other: search(own, other).ranking[0])


def test_a_win_that_begins_with_a_quiet_move_holds_against_every_defence():
    prover = Prover(TranspositionTable(10**6), Budget(NO_LIMITS))
    attacker, defender = stones("109 85 127 98 113 157 140 80 82 65")

    def first_move(own, other):
        plies_left = 7 - 2 * (len(own) - len(attacker))
        return prover.attack(shapes_of(board_of(own, other).position), 9, plies_left).line[0]

    after = attacker | {first_move(attacker, defender)}
    assert not five_in_a_row.wins_in_three_plies(after, defender)  # it is no open three
    check_win(attacker, defender, 7, first_move)


def test_a_long_victory_by_fours_takes_hardly_any_search():
    moves = "100 96 144 124 86 85 174 170 171 48 145 68 82 53 142 51 156 126 67 143 140 64 55 161"
    assert claimed(engine_move(*stones(moves), nodes=200).evaluation) == ("win", 13)


def test_the_checker_refutes_false_claims():
    two_twos, corners = frozenset({110, 111, 82, 97}), frozenset({0, 14, 210, 224})
    check_win(two_twos, corners, 5, lambda *_: 112)
    for own, other, plies, cell in [
        (two_twos, corners, 3, 112),  # too soon
        (two_twos, corners, 5, 109),  # only one three
        (two_twos, corners | {1, 2, 3}, 5, 112),  # the defender makes five first
        (two_twos, corners | {4, 5, 6}, 5, 112),  # the defender has an open three
    ]:
        with pytest.raises(RefutedError):
            check_win(own, other, plies, lambda *_, cell=cell: cell)


def greedy_move(own, other, rng):
    """The baseline: it looks at no reply, and takes the cell on the fullest open lines."""

    def worth(cell):
        total = rng.random()
        for line in LINES_THROUGH[cell]:
            ours, theirs = len(line & own), len(line & other)
            if not (ours and theirs):
                total += (7, 35, 800, 15_000, 800_000)[ours] + (0, 15, 400, 1800, 100_000)[theirs]
        return total

    return max(sorted(CELLS - own - other), key=worth)


def engine_beats_greedy(seed):
    rng = random.Random(seed)
    middle = [row * 15 + column for row in range(5, 10) for column in range(5, 10)]
    engine, greedy = ({cell} for cell in rng.sample(middle, 2))
    for turn in range(seed % 2, 80):
        if turn % 2:
            if five_in_a_row.fives(greedy, engine):
                return False
            greedy.add(greedy_move(greedy, engine, rng))
        else:
            move = engine_move(engine, greedy, nodes=1500)
            if claimed(move.evaluation) == ("win", 1):
                return True
            engine.add(move.cell)
    return False


@pytest.mark.slow
def test_it_beats_a_greedy_player():
    assert sum(map(engine_beats_greedy, range(12))) >= 10
