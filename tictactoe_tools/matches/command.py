"""The `tictactoe match` command."""

import json
import random
import signal
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import click

from api_server.engine.catalogue import VARIANTS
from api_server.engine.coach.reviews import review_game
from api_server.engine.core.board import TIE, Board
from api_server.engine.core.limits import Limits
from api_server.engine.core.position import Position
from api_server.engine.core.record import GameRecord
from api_server.engine.search.engine import Engine
from tictactoe_tools.advice import lesson_in_words
from tictactoe_tools.drawing import CellNames, count, progress
from tictactoe_tools.matches import table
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
            place, better = lesson.place, lesson.better
            if chance := found.earlier_chance:
                place, better = chance.place, [chance.cell]
            why = " ".join(lesson_in_words(found, CellNames(pairing.start.grid, start=0)))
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
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        signal.signal(getattr(signal, name, signal.SIGINT), signal.default_int_handler)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        entrants = read_entrants(players, variant, time_limit_ms, Path(scratch).resolve())
        if len(entrants) < 2:
            raise click.UsageError("A match needs two players. Add another, such as random.")
        total = games * len(entrants) * (len(entrants) - 1) // 2
        pairings = round_robin(
            entrants, start, games, random.getrandbits(32) if seed is None else seed
        )
        results, by_seed = play_games(pairings, play_and_review), dict[Any, Played]()
        with suppress(KeyboardInterrupt), closing(results), progress(results, total) as bar:
            by_seed.update(bar)
    played = [by_seed[number] for number in sorted(by_seed)]
    if len(played) < total:
        click.echo(f"Interrupted after {len(played)} of {count(total, 'game')}.", err=True)
    rows = table.standings([entrant.name for entrant in entrants], played)
    if as_json:
        lists = {"players": [r._asdict() for r in rows], "games": [g._asdict() for g in played]}
        click.echo(json.dumps(lists))
    else:
        click.echo("\n".join([table.table_in_words(rows), *_first_losses(rows, played, start)]))
    if html:
        _write_html(html, variant, rows, played)


def _first_losses(
    rows: Sequence[table.Row], played: Sequence[Played], start: Position
) -> Iterator[str]:
    """Tell of one loss of each player's, by a failure if there is one."""
    name_of = CellNames(start.grid, start=0).name
    for row in rows:
        lost = [g for g in played if row.name in (g.x, g.o) and not g.points_of(row.name)]
        if game := min(lost, key=lambda game: game.ending == "rules", default=None):
            mark, rival = ("X", game.o) if game.x == row.name else ("O", game.x)
            moves = " ".join(map(name_of, game.moves)) or "no moves"
            yield f"\n{row.name} lost as {mark} to {rival}, after {moves}.\n{game.why}"


def _write_html(
    path: Path, variant: str, rows: Sequence[table.Row], played: Sequence[Played]
) -> None:
    import jinja2

    start, scores = VARIANTS[variant].start, defaultdict[tuple[str, str], float](float)
    for game in played:
        scores[game.x, game.o] += game.points_of(game.x)
        scores[game.o, game.x] += game.points_of(game.o)
    boards = (GameRecord.replay(Board.new_game(start), game.moves).boards for game in played)
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        title=VARIANTS[variant].name,
        start=start,
        names=list(map(CellNames(start.grid, start=0).name, range(start.grid.size))),
        rows=list(zip(rows, table.could_be_chance(rows), strict=True)),
        chance=table.CHANCE,
        scores=scores,
        games=[
            game._asdict() | {"fading": {n: b.fading for n, b in enumerate(each) if b.fading}}
            for game, each in zip(played, boards, strict=True)
        ],
    )
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise click.FileError(str(path), error.strerror) from None
