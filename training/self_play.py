"""Quick games of the look-ahead against itself, kept as examples to learn from."""

import math
import random
from contextlib import suppress
from typing import NamedTuple

from api_server.engine.core.bits import has_several, only_member
from api_server.engine.core.grid import Grid
from api_server.engine.core.limits import Budget, Limits, OutOfBudgetError
from api_server.engine.core.values import INFINITY, Score, expected_points
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.threats.evaluator import Evaluator, LearntWeights
from api_server.engine.search.threats.patterns import FORK
from api_server.engine.search.threats.selective import SelectiveSearch, SelectiveTable
from api_server.engine.search.threats.shapes import Shapes, shapes_of, strongest

GOMOKU = Grid(15, 15, 5)
MAX_MOVES = 90
STRAY_CHANCE = 0.08  # a search meets poor moves too, so the examples must hold some
HINDSIGHT = 0.7  # how much of an example's label comes from the moves after it


class Example(NamedTuple):
    mine: bytes
    theirs: bytes
    candidates: bytes
    best_cell: int
    points: float  # the share that the mover could expect


def think(shapes: Shapes, evaluator: Evaluator, nodes: int) -> tuple[int | None, Score]:
    table: SelectiveTable = TranspositionTable(10 * nodes)
    selective = SelectiveSearch(shapes, table, Budget(Limits(nodes=nodes)), evaluator)
    cell, score = None, 0
    with suppress(OutOfBudgetError):
        for depth in range(1, 20):
            score = selective.search(shapes, depth, -INFINITY, INFINITY)
            *_, cell = table.get(shapes.key(), [None])
    return cell, score


def random_opening(rng: random.Random) -> Shapes:
    """A few stones close together, anywhere but at the very edge."""
    shapes = shapes_of(InARow(GOMOKU))
    row, column, spread = rng.randint(3, 11), rng.randint(3, 11), rng.randint(2, 3)
    steps = range(-spread, spread + 1)
    near = [(row + down) * GOMOKU.columns + column + across for down in steps for across in steps]
    for cell in rng.sample(near, rng.randint(2, 6)):
        shapes = shapes.play(cell)
    return shapes


def play_game(weights: LearntWeights, nodes: int, seed: int) -> list[Example]:
    rng, evaluator = random.Random(seed), Evaluator(weights)
    shapes = random_opening(rng)
    turns: list[tuple[int, Example, bool]] = []
    for ply in range(MAX_MOVES):
        if shapes.my_fives or has_several(shapes.their_fives):
            break
        if shapes.their_fives:
            shapes = shapes.play(only_member(shapes.their_fives))
            continue
        cell, score = think(shapes, evaluator, nodes)
        if cell is None:
            break
        moves = [move for move, _ in evaluator.candidates(shapes, strongest(shapes.theirs) == FORK)]
        points = expected_points(score)
        example = Example(bytes(shapes.mine), bytes(shapes.theirs), bytes(moves), cell, points)
        strays = rng.random() < STRAY_CHANCE
        turns.append((ply, example, strays))
        shapes = shapes.play(rng.choice(moves[:12]) if strays else cell)
    return _with_hindsight(turns)


def _with_hindsight(turns: list[tuple[int, Example, bool]]) -> list[Example]:
    """Mix what later searches found into each label (temporal-difference learning)."""
    examples: list[Example] = []
    openers_points = math.nan
    for ply, example, strayed in reversed(turns):
        points = example.points
        is_settled = points in (0, 1)
        if examples and not strayed and not is_settled:
            later = 1 - openers_points if ply % 2 else openers_points
            points += HINDSIGHT * (later - points)
        openers_points = 1 - points if ply % 2 else points
        examples.append(example._replace(points=points))
    return examples
