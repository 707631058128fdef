"""The patterns and the prover on many shapes, held to counting by hand and to the exact solver."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

from api_server.engine import read_board
from api_server.engine.core.bits import members
from api_server.engine.core.grid import Grid
from api_server.engine.core.limits import NO_LIMITS, Budget, Limits, OutOfBudgetError
from api_server.engine.core.values import WIN
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.search.bitboard.solver import Solver
from api_server.engine.search.general import search_for
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.threats import patterns
from api_server.engine.search.threats.prover import EVERYWHERE, Prover, cells_of
from api_server.engine.search.threats.shapes import shapes_of
from shared_tests import oracle


def random_positions(grid, marks, count):
    rng = random.Random(marks)
    while count:
        position = InARow(grid)
        for cell in rng.sample(range(grid.size), marks + count % 2):
            position = position.play(cell)
        if not position.ending():
            count -= 1
            yield position


@pytest.mark.parametrize(
    ("straight", "pattern"),
    [
        ("XXXX*..", patterns.FIVE),
        (".XXX*..", patterns.OPEN_FOUR),
        ("X.X*X.X", patterns.OPEN_FOUR),
        ("OXXX*..", patterns.FOUR),
        ("..XX*..", patterns.OPEN_THREE),
        (".X.X*.O", patterns.OPEN_THREE),
        ("O.XX*.O", patterns.THREE),
        ("..X*...", patterns.OPEN_TWO),
        ("OX*....", patterns.TWO),
        ("OXX*.O.", patterns.NOTHING),
    ],
)
def test_patterns_have_their_usual_names(straight, pattern):
    own, other = (sum(1 << at for at, c in enumerate(straight) if c == mark) for mark in "XO")
    assert patterns.patterns_along(own, other, 7, patterns.Goal(5))[straight.index("*")] == pattern


@pytest.mark.parametrize(
    ("shape", "marks"),
    [((15, 15, 5), 90), ((7, 9, 4), 18), ((3, 15, 4), 12), ((6, 6, 3), 5), ((10, 10, 6), 60)],
)
def test_fives_fours_and_forks_are_those_that_counting_finds(shape, marks):
    seen = set()
    for position in random_positions(Grid(*shape), marks, 25):
        shapes, own, other = (
            shapes_of(position),
            *(set(members(m)) for m in (position.mine, position.theirs)),
        )
        lines = [set(line) for line in oracle.lines(oracle.Shape(*shape))]
        gaps = [line - own for line in lines if not line & other]
        fives = {cell for gap in gaps if len(gap) == 1 for cell in gap}
        assert set(members(shapes.my_fives)) == fives
        for cell in set(range(position.grid.size)) - fives:
            finishes = len({min(gap - {cell}) for gap in gaps if len(gap) == 2 and cell in gap})
            crossing = shapes.mine[cell]
            assert patterns.MAKES_FOUR[crossing] == (finishes > 0)
            assert patterns.MAKES_FORK[crossing] == (finishes > 1)
            builds = any(len(gap) <= 3 and cell in gap for gap in gaps)
            assert patterns.MAKES_THREE[crossing] == builds
            seen.add(min(finishes, 2))
    assert seen == {0, 1, 2}


def proofs(grid, marks, count):
    for position in random_positions(grid, marks, count):
        prover = Prover(TranspositionTable(10**5), Budget(Limits(nodes=1500)))
        with suppress(OutOfBudgetError):
            for effort in range(1, 12):
                if proof := prover.attack(shapes_of(position), effort):
                    yield position, proof
                    break


def solver_wins_within(position, plies):
    tallies, needed = search_for(position).tactics, WIN + position.empty.bit_count() - plies
    solver = Solver(tallies, TranspositionTable(10**6), Budget(NO_LIMITS))
    return solver.value(tallies.node(position), needed - 1, needed).lower >= needed


@pytest.mark.parametrize(("shape", "marks"), [((5, 6, 4), 6), ((6, 6, 4), 10), ((8, 8, 5), 26)])
@pytest.mark.slow
def test_the_solver_confirms_every_proof_and_its_zone(shape, marks):
    found = [pair for pair in proofs(Grid(*shape), marks, 250) if 3 < pair[1].plies <= 13]
    assert len(found) > 20
    for position, proof in found:
        assert solver_wins_within(position, proof.plies)
        for cell in cells_of(EVERYWHERE ^ proof.zone, shapes_of(position)):
            hindered = replace(position, theirs=position.theirs | 1 << cell)
            assert not hindered.ending()
            assert solver_wins_within(hindered, proof.plies)


def test_a_proofs_line_is_a_legal_win():
    lengths = set()
    for position, proof in proofs(Grid(9, 9, 5), 20, 120):
        board = read_board("." * 81, win_length=5)._replace(position=position)
        for cell in proof.line:
            board = board.play(cell)
        assert board.winner == "X"
        lengths.add(proof.plies)
    assert max(lengths) > 11
