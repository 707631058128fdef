"""Openings that favour neither side, so that two fixed bots do not play one game over and over."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle
from random import Random

from api_server.engine.coach.grades import points_after
from api_server.engine.core.grid import distance_from_centre
from api_server.engine.core.limits import Limits
from api_server.engine.core.position import Position
from api_server.engine.search.engine import Engine

CENTRAL_CELLS = 49
SMALL_CELLS, FEW_PLIES, MORE_PLIES = 25, 2, 5
NODES, MOST_LEAD = 2000, 0.1
PATIENCE = 300  # after so many tries in vain, there are taken to be no more


def even_openings(start: Position, rng: Random) -> Iterator[tuple[int, ...]]:
    """Yield random moves near the centre, if a short search finds them even. It never ends."""
    found: list[tuple[int, ...]] = []
    tried, in_vain = set(), 0
    while (in_vain := in_vain + 1) < PATIENCE:
        position, moves = start, []
        for _ in range(FEW_PLIES if start.grid.size <= SMALL_CELLS else MORE_PLIES):
            central = sorted(position.moves(), key=partial(distance_from_centre, start.grid))
            moves.append(rng.choice(central[:CENTRAL_CELLS]))
            position = position.play(moves[-1])
        if position not in tried and not position.ending():
            tried.add(position)
            result = Engine().search(position, Limits(nodes=NODES), every_move=False)
            if abs((points_after(result.ranking[0], result, None) or 0) - 0.5) < MOST_LEAD:
                found.append(tuple(moves))
                in_vain = 0
                yield found[-1]
    yield from cycle(found or [()])
