"""What the benchmarks of strength share."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import sqrt

import click

from api_server.engine.catalogue import LEVELS
from api_server.engine.core.limits import Limits
from api_server.engine.core.position import Position
from tictactoe_tools.matches.referee import Entrant, our_level, play_games, round_robin
from tictactoe_tools.matches.table import standings


def ours(level: str) -> Entrant:
    positions = click.get_current_context().params["positions"]
    return our_level(level, Limits(nodes=positions) if positions else Limits(seconds=0.5))


def report(
    we: Entrant, they: Entrant, start: Position, openings: Iterable[Sequence[int]] | None = None
) -> None:
    games = click.get_current_context().params["games"]
    played = list(play_games(round_robin([we, they], start, games, 1, openings)))
    if forfeited := [game for game in played if game.ending != "rules"]:
        raise click.ClickException(f"A game was not played out. {forfeited[0].why}")
    (row,) = (row for row in standings([we.name, they.name], played) if row.name == we.name)
    share = row.points / games
    click.echo(
        f"{we.name} against {they.name}: {row.wins} won, {row.draws} drawn, {row.losses} lost; "
        f"{share:.0%} of the points (standard error {sqrt(share * (1 - share) / games):.0%})"
    )


def report_ladder(start: Position) -> None:
    for lower, higher in pairwise(LEVELS):
        report(ours(higher), ours(lower), start)
