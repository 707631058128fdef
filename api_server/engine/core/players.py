"""A player is a function from a board to weighted cells.

Our levels, audited bots and the benchmarks' rivals are all players. Weights, rather than
one chosen cell, let the same function be played against, summed into odds, and audited.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise
from random import Random

from api_server.engine.core.board import Board

# {4: 3, 0: 1} plays cell 4 three times in four.
Weights = Mapping[int, int]
Player = Callable[[Board], Weights]


def evenly(cells: Iterable[int]) -> Weights:
    return dict.fromkeys(cells, 1)


def random_player(board: Board) -> Weights:
    return evenly(board.legal_moves)


def repeated_by_weight(weights: Weights) -> list[int]:
    """Repeat each cell as often as its weight, so that one random pick honours the weights.

    {4: 3, 0: 1} gives [4, 4, 0, 4]: the tallest part of the weights is dealt first. The
    order decides which move a seed picks, so it must not change.
    """
    dealt: list[int] = []
    for height, next_height in pairwise(sorted({0, *weights.values()}, reverse=True)):
        tall_enough = [cell for cell in sorted(weights) if weights[cell] >= height]
        dealt += tall_enough * (height - next_height)
    return dealt


def pick(weights: Weights, rng: Random) -> int:
    return rng.choice(repeated_by_weight(weights))
