"""The `tictactoe match` command."""

import json
import random
import signal
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import click

from api_server.engine.catalogue import VARIANTS
from api_server.engine.coach.reviews import review_game
from api_server.engine.core.board import TIE, Board
from api_server.engine.core.limits import Limits
from api_server.engine.core.record import GameRecord
from api_server.engine.search.engine import Engine
from tictactoe_tools.advice import lesson_in_words
from tictactoe_tools.drawing import CellNames, count, progress
from tictactoe_tools.machine import on_stop, scratch_folder
from tictactoe_tools.matches import report, table
from tictactoe_tools.matches.entrants import KINDS, read_entrants
from tictactoe_tools.matches.referee import Pairing, Played, play_game, play_games, round_robin
from tictactoe_tools.options import json_option, variant_option

REVIEW_NODES = 30_000


def play_and_review(pairing: Pairing) -> tuple[Any, Played]:
    """Give the game with its seed, by which the games are put back in order."""
    played = play_game(pairing)
    if played.ending == "rules" and played.winner != TIE:
        game = GameRecord.replay(Board.new_game(pairing.start), played.moves)
        found = review_game(Engine(), game, Limits(nodes=REVIEW_NODES))
        if lesson := found.lesson:
            names, place = CellNames(pairing.start.grid, start=0), lesson.place
            why = " ".join(lesson_in_words(found, names))
            # The lesson's own move may have had no better one, so take the latest that had.
            place = next((p for p in range(place, -1, -2) if found.moves[p].better), place)
            better = found.moves[place].better
            if better and place != lesson.place and not found.earlier_chance:
                why += f" At move {place + 1}, {names.either(better)} looks better."
            played = played._replace(why=why, lost_at=place, better=better)
    return pairing.seed, played


@click.command(epilog=f"A PLAYER is {KINDS}")
@click.argument("players", nargs=-1, required=True, metavar="PLAYER PLAYER...")
@variant_option
@click.option("--games", type=click.IntRange(1), default=10, help="For each pair; 10 by default.")
@click.option("--seed", type=int, help="Fixes the openings and our players' luck.")
@click.option(
    "--time-limit-ms",
    type=click.IntRange(1, 3_600_000),
    help="For a move. By default ours think for 500 ms, and others lose only if they hang.",
)
@click.option(
    "--html",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Save the table and every game, in one file.",
)
@json_option
def match(
    players: tuple[str, ...],
    variant: str | None,
    games: int,
    seed: int | None,
    time_limit_ms: int | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Let everybody play everybody, and say why each game was lost."""
    if html and not (html.parent.is_dir() and html.suffix.lower() in (".html", ".htm")):
        raise click.UsageError("Give --html a name that ends in .html, in a folder that exists.")
    start = VARIANTS[variant := variant or "classic"].start
    on_stop(signal.default_int_handler)
    with scratch_folder() as scratch:
        entrants, notes = read_entrants(players, variant, time_limit_ms, scratch)
        for note in notes:
            click.echo(note, err=True)
        if len(entrants) < 2:
            raise click.UsageError("A match needs two players. Add another, such as random.")
        total = games * len(entrants) * (len(entrants) - 1) // 2
        seed = random.getrandbits(32) if seed is None else seed
        pairings = round_robin(entrants, start, games, seed)
        results, by_seed = play_games(pairings, play_and_review), dict[Any, Played]()
        with suppress(KeyboardInterrupt), closing(results), progress(results, total) as bar:
            by_seed.update(bar)
    played = [by_seed[number] for number in sorted(by_seed)]
    if len(played) < total:
        notes.append(f"The match was interrupted after {len(played)} of {count(total, 'game')}.")
        click.echo(notes[-1], err=True)
    rows = table.standings([entrant.name for entrant in entrants], played)
    if as_json:
        lists = {"players": [r._asdict() for r in rows], "games": [g._asdict() for g in played]}
        click.echo(json.dumps(lists))
    else:
        click.echo("\n".join([*report.table_in_words(rows), *report.losses(rows, played, start)]))
    if html:
        report.write_html(html, variant, rows, played, notes)
