"""Quick games of the look-ahead against itself, kept as examples to learn from."""

import math
import random
from contextlib import nullcontext, suppress
from typing import NamedTuple

from api_server.engine.core.bits import only_member
from api_server.engine.core.grid import Grid
from api_server.engine.core.limits import Budget, Limits, OutOfBudgetError
from api_server.engine.core.record import GameRecord
from api_server.engine.core.values import INFINITY, Score, expected_points
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.threats.evaluator import Evaluator, LearntWeights
from api_server.engine.search.threats.patterns import FORK
from api_server.engine.search.threats.selective import SelectiveSearch, SelectiveTable
from api_server.engine.search.threats.shapes import Shapes, shapes_of, strongest
from tictactoe_tools.audit.bots import BotError
from tictactoe_tools.matches.referee import Entrant, Pairing, play_game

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


def random_opening(rng: random.Random) -> list[int]:
    """A few stones close together, anywhere but at the very edge."""
    row, column, spread = rng.randint(3, 11), rng.randint(3, 11), rng.randint(2, 3)
    steps = range(-spread, spread + 1)
    near = [(row + down) * GOMOKU.columns + column + across for down in steps for across in steps]
    return rng.sample(near, rng.randint(2, 6))


def examples_of_a_game(weights: LearntWeights, nodes: int, seed: int) -> list[Example]:
    rng, evaluator = random.Random(seed), Evaluator(weights)
    turns: list[tuple[int, Example, bool]] = []

    def seat(game: GameRecord) -> int:
        shapes = shapes_of(game.board.position)
        if fives := shapes.my_fives or shapes.their_fives:
            return only_member(fives)
        cell, score = think(shapes, evaluator, nodes)
        if cell is None or len(game.moves) > MAX_MOVES:
            raise BotError("timeout", "has nothing more to teach")
        moves = [move for move, _ in evaluator.candidates(shapes, strongest(shapes.theirs) == FORK)]
        points = expected_points(score)
        example = Example(bytes(shapes.mine), bytes(shapes.theirs), bytes(moves), cell, points)
        strays = rng.random() < STRAY_CHANCE
        turns.append((len(game.moves), example, strays))
        return rng.choice(moves[:12]) if strays else cell

    learner = Entrant("learner", lambda _: nullcontext(seat))
    play_game(Pairing(learner, learner, InARow(GOMOKU), random_opening(rng)))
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
