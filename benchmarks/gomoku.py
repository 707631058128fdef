"""Each level against the one below, and the top level against a Gomocup program if one is named."""

import random
import shlex
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import islice, pairwise
from math import sqrt
from pathlib import Path

import click
import msgspec

from api_server.engine.catalogue import LEVELS, VARIANTS
from api_server.engine.core.board import TIE, Board
from api_server.engine.core.grid import Grid, symmetries
from api_server.engine.core.limits import Limits
from api_server.engine.core.players import Player, play_out
from api_server.engine.core.position import Position
from api_server.engine.core.record import GameRecord
from api_server.engine.core.values import share_of_points
from api_server.engine.errors import InputError
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.levels.strategies import unbeatable
from api_server.engine.levels.turn import as_player
from api_server.engine.search.engine import Engine
from benchmarks.gomocup import gomocup_player

GOMOKU = Grid(15, 15, 5)
LIMITS = Limits(seconds=0.5)
Entrant = Callable[[], AbstractContextManager[Player]]  # gives a new player for each game


def even_openings() -> Iterator[list[int]]:
    """Five random stones near the centre, kept if a short search favours neither side."""
    rng = random.Random(1)
    middle = [row * 15 + column for row in range(4, 11) for column in range(4, 11)]
    while True:
        cells = rng.sample(middle, 5)
        position = GameRecord.replay(Board.new_game(InARow(GOMOKU)), cells).board.position
        found = Engine().search(position, Limits(nodes=2000), every_move=False)
        best = found.ranking[0]
        if 0.4 < (share_of_points(found.value_of(best), found.estimate_of(best)) or 0) < 0.6:
            yield cells


def turned(openings: list[list[int]]) -> Iterator[list[int]]:
    """The openings as given, and then in each turn and mirror of the board."""
    while True:
        for symmetry in symmetries(GOMOKU):
            yield from ([symmetry[cell] for cell in cells] for cells in openings)


def match(ours: Entrant, theirs: Entrant, openings: Sequence[list[int]], empty: Position) -> str:
    """Each opening is played with both colours."""
    results: Counter[str] = Counter()
    for number, cells in enumerate(openings):
        for our_mark, their_mark in ("XO", "OX"):
            with ours() as we, theirs() as they:
                start = GameRecord.replay(Board.new_game(empty), cells)
                game = play_out(start, {our_mark: we, their_mark: they}, random.Random(number))
            results[{our_mark: "won", TIE: "drawn"}.get(str(game.board.winner), "lost")] += 1
    return in_words(results)


def in_words(results: Counter[str]) -> str:
    games = results.total()
    points = (results["won"] + results["drawn"] / 2) / games
    error = sqrt(points * (1 - points) / games)
    return (
        f"{results['won']} won, {results['drawn']} drawn, {results['lost']} lost; "
        f"{points:.0%} of the points (standard error {error:.0%})"
    )


def our_player(level: str) -> Player:
    positions = click.get_current_context().params["positions"]
    return as_player(LEVELS[level].strategy, Limits(nodes=positions) if positions else LIMITS)


def our(level: str) -> Entrant:
    return lambda: nullcontext(our_player(level))


def main() -> None:
    options = click.get_current_context().params
    source, empty = even_openings(), VARIANTS[options["variant"]].start
    try:
        if path := options["openings"]:
            source = turned(msgspec.json.decode(Path(path).read_bytes(), type=list[list[int]]))
        openings = list(islice(source, options["games"] // 2))
        if command := options["rival"]:
            rival = partial(gomocup_player, shlex.split(command), GOMOKU.rows, options["info"])
            click.echo(
                f"Against {command}: {match(our(unbeatable.__name__), rival, openings, empty)}"
            )
            return
    except (InputError, msgspec.DecodeError, IndexError) as error:
        raise click.ClickException(f"An opening or a rival's move is not legal: {error}") from None
    for lower, higher in pairwise(LEVELS):
        click.echo(f"{higher} against {lower}: {match(our(higher), our(lower), openings, empty)}")
