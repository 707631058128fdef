"""A match's results, for the terminal and as one page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from api_server.engine.catalogue import VARIANTS
from api_server.engine.core.bits import listed
from api_server.engine.core.board import Board
from api_server.engine.core.position import Position
from api_server.engine.core.record import GameRecord
from tictactoe_tools.drawing import CellNames
from tictactoe_tools.matches.referee import Played
from tictactoe_tools.matches.table import Row, could_be_chance

CHANCE = "~ means that any lead over the next player could be chance. More games may tell."


def table_in_words(rows: Sequence[Row]) -> Iterator[str]:
    width, marks = max(len(row.name) for row in rows), could_be_chance(rows)
    yield f"{'':{width}}   Won Drawn  Lost  Points    Elo"
    for row, is_close in zip(rows, marks, strict=True):
        games = f"{row.wins:5} {row.draws:5} {row.losses:5} {row.points:7g}"
        rating = f"{row.elo:+6} +-{row.elo_error}{' ~' * is_close}"
        forfeits = f"  ({row.forfeits} forfeited)" if row.forfeits else ""
        yield f"{row.name:{width}} {games} {rating}{forfeits}"
    yield from [CHANCE] * any(marks)


def losses(rows: Sequence[Row], played: Sequence[Played], start: Position) -> Iterator[str]:
    """Tell of one loss of each player's, by a failure if there is one."""
    names = CellNames(start.grid, start=0)
    yield from [f"Cells count {names.span}, row by row."] * names.numbered
    for row in rows:
        lost = (game for game in played if game.loser == row.name)
        if game := min(lost, key=lambda game: game.ending == "rules", default=None):
            mark, rival = ("X", game.o) if game.x == row.name else ("O", game.x)
            moves = " ".join(map(names.name, game.moves)) or "no moves"
            yield f"\n{row.name} lost as {mark} to {rival}, after {moves}.\n{game.why}"


def _for_the_page(game: Played, start: Position) -> dict[str, object]:
    """Add what the page cannot work out: by ply, the marks that go and the small boards won."""
    boards = GameRecord.replay(Board.new_game(start), game.moves).boards
    won: dict[tuple[int, ...], tuple[int, str | None]] = {}
    for ply, board in enumerate(boards):
        for cells, result in board.position.small_boards():
            if result:
                won.setdefault(listed(cells), (ply, board.winner_of(result)))
    fading = {ply: board.fading for ply, board in enumerate(boards) if board.fading}
    extras = {"fading": fading, "won": list(won.items()), "line": boards[-1].winning_line or ()}
    return game._asdict() | extras


def write_html(
    path: Path, variant: str, rows: Sequence[Row], played: Sequence[Played], notes: Sequence[str]
) -> None:
    import jinja2

    start, scores = VARIANTS[variant].start, defaultdict[tuple[str, str], float](float)
    for game in played:
        scores[game.x, game.o] += game.points_of(game.x)
        scores[game.o, game.x] += game.points_of(game.o)
    source = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        title=VARIANTS[variant].name,
        start=start,
        names=list(map(CellNames(start.grid, start=0).name, range(start.grid.size))),
        rows=list(zip(rows, could_be_chance(rows), strict=True)),
        notes=[*notes, CHANCE],
        scores=scores,
        games=[_for_the_page(game, start) for game in played],
    )
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise click.FileError(str(path), error.strerror) from None
