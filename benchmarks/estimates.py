"""What the side to move went on to score, by the estimate that a review gives its position."""

from collections import defaultdict
from contextlib import nullcontext
from itertools import islice
from random import Random
from statistics import mean

import click

from api_server.engine.catalogue import VARIANTS
from api_server.engine.coach.grades import points_after
from api_server.engine.coach.reviews import GLANCE_NODES
from api_server.engine.core.limits import Limits
from api_server.engine.core.record import GameRecord
from api_server.engine.search.engine import Engine
from tictactoe_tools.matches.openings import even_openings
from tictactoe_tools.matches.referee import RANDOM, Entrant, Pairing, play_game, play_games


def estimates_and_points(pairing: Pairing) -> list[tuple[float, float]]:
    """Play both sides with the search that a review spends on each move."""
    said = []

    def seat(game: GameRecord) -> int:
        found = Engine().search(game.board.position, Limits(nodes=GLANCE_NODES), every_move=False)
        if found.value.outcome == "unknown" and (
            share := points_after(found.ranking[0], found, None)
        ):
            said.append((game.board.mover, share))
        return found.ranking[0]

    x, o = (Entrant(mark, lambda _: nullcontext(seat)) for mark in "XO")
    played = play_game(pairing._replace(x=x, o=o))
    return [(share, played.points_of(mark)) for mark, share in said]


def main() -> None:
    for key in ("ultimate", "gomoku"):
        start, games = VARIANTS[key].start, click.get_current_context().params["games"]
        openings = islice(even_openings(start, Random(1)), games)
        pairings = (Pairing(RANDOM, RANDOM, start, opening) for opening in openings)
        by_tenth = defaultdict(list)
        for game in play_games(pairings, estimates_and_points):
            for share, points in game:  # 30% for one side is 70% for the other
                tenth = round(max(share, 1 - share), 1)
                by_tenth[tenth].append(points if share > 0.5 else 1 - points)
        for share, scored in sorted(by_tenth.items()):
            click.echo(
                f"{key}: {len(scored):,} positions called {share:.0%} scored {mean(scored):.0%}"
            )
