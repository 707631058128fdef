"""Points, and Elo ratings with their errors."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import hypot, log, sqrt
from typing import NamedTuple

from tictactoe_tools.matches.referee import Played

ELO_UNIT = 400 / log(10)
NINETY_FIVE = 1.96  # standard errors


class Row(NamedTuple):
    name: str
    wins: int
    draws: int
    losses: int
    points: float
    elo: int  # the mean is 0
    elo_error: int  # either way, 19 times in 20
    forfeits: int  # of the losses, those by a crash, a hang or an illegal move


def standings(names: Sequence[str], games: Sequence[Played]) -> list[Row]:
    """Fit Bradley-Terry strengths. Each pair gets one made-up draw, so that a sweep is finite."""
    met = Counter(frozenset((game.x, game.o)) for game in games)
    results = {n: Counter(g.points_of(n) for g in games if n in (g.x, g.o)) for n in names}
    points = {name: results[name][1] + results[name][0.5] / 2 for name in names}
    rivals = {n: {o: met[frozenset((n, o))] + 1 for o in names if o != n} for n in names}
    strength = dict.fromkeys(names, 1.0)
    for _ in range(500):  # Zermelo's iteration
        for name in names:
            exposure = sum(n / (strength[name] + strength[o]) for o, n in rivals[name].items())
            strength[name] = (points[name] + len(rivals[name]) / 2) / exposure
    mean, rows = sum(map(log, strength.values())) / len(names), []
    for name, own in strength.items():
        chances = ((n, own / (own + strength[other])) for other, n in rivals[name].items())
        error = (1 - 1 / len(names)) / sqrt(sum(n * p * (1 - p) for n, p in chances))
        elo = round(ELO_UNIT * (log(own) - mean)), round(ELO_UNIT * NINETY_FIVE * error)
        wins, draws, losses = (results[name][share] for share in (1, 0.5, 0))
        forfeits = sum(game.ending != "rules" and game.loser == name for game in games)
        rows.append(Row(name, wins, draws, losses, points[name], *elo, forfeits))
    return sorted(rows, key=lambda row: (-row.points, -row.elo))


def could_be_chance(rows: Sequence[Row]) -> list[bool]:
    """Say for each row whether its lead over the next could be chance."""
    # Ratings share a mean, so with few players their errors pull in opposite directions.
    widening = sqrt(len(rows) / (len(rows) - 1))
    leads = ((a.elo - b.elo, hypot(a.elo_error, b.elo_error)) for a, b in pairwise(rows))
    return [*(lead <= widening * error for lead, error in leads), False]
