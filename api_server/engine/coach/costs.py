"""Checks a review's suggestions with the search that gives hints, so that both tell one story."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from api_server.engine.coach.analysis import MOVES_SHARE
from api_server.engine.coach.grades import drop_after
from api_server.engine.core.limits import Limits
from api_server.engine.core.record import GameRecord
from api_server.engine.search.engine import Engine, Searcher
from api_server.engine.search.result import SearchResult

COSTLY = 0.05  # of the points; a smaller drop may be no more than the search's own noise
MARKED_A_SIDE, MOST_CHECKS = 3, 7
Results = dict[int, SearchResult]  # by ply


def plies_to_check(game: GameRecord, results: Results, end: int) -> Iterator[int]:
    """Yield the plies before `end` at which the chances swung most, up or down.

    They come one at a time, since a closer look at one may change the next.
    """

    def drop(ply: int) -> float:
        return drop_after(game.moves[ply], results[ply], results.get(ply + 1))

    left, marked = [ply for ply in sorted(results) if ply < end], Counter[int]()
    for _ in range(MOST_CHECKS):
        ply = max(left, key=lambda ply: abs(drop(ply)), default=None)
        if ply is None or abs(drop(ply)) < COSTLY:
            return
        yield ply
        marked[ply % 2] += drop(ply) >= COSTLY
        left = [other for other in left if other != ply and marked[other % 2] < MARKED_A_SIDE]


def search_as_a_hint(game: GameRecord, results: Results, ply: int, limits: Limits) -> int:
    """Search this ply as a hint would, and pass what that proves back. Give the hint's move."""
    before = results[ply]
    hinted = Searcher(Engine(), limits).search(before.position, MOVES_SHARE)
    results[ply] = hinted.knowing({cell: before.value_of(cell) for cell in before.ranking})
    while ply - 1 in results:
        ply -= 1
        results[ply] = results[ply].knowing(
            {game.moves[ply]: results[ply + 1].value.for_opponent()}
        )
    return hinted.ranking[0]


def check_suggestions(
    game: GameRecord, results: Results, tested: dict[int, int | None], hinting: Limits | None
) -> dict[int, int | None]:
    """Choose the move to suggest at the `tested` plies, and before them at the costliest.

    It is the hint's move, unless that was played or is known to lose.
    """
    choices = {ply: [cell] for ply, cell in tested.items() if cell is not None}
    swings = plies_to_check(game, results, max(tested, default=len(game.moves)))
    for ply in chain(list(choices), (ply for ply in swings if ply not in tested)):
        favourite = results[ply].ranking[0]
        if hinting and results[ply].value.outcome == "unknown":
            favourite = search_as_a_hint(game, results, ply, hinting)
        if hinting or ply not in tested:
            choices[ply] = [favourite, *choices.get(ply, ())]

    suggested: dict[int, int | None] = dict.fromkeys(tested)
    for ply, cells in choices.items():
        result, played = results[ply], game.moves[ply]
        others = (cell for cell in cells if played not in result.symmetric_to(cell))
        if ply in tested or drop_after(played, result, results.get(ply + 1)) >= COSTLY:
            suggested[ply] = next((c for c in others if result.value_of(c).outcome != "loss"), None)
    return suggested
