"""The engine's games against a random player, and their chart. matplotlib is optional."""

import random
from collections.abc import Iterator, Mapping
from pathlib import Path

import click

from api_server.engine.core.board import TIE, Board
from api_server.engine.core.players import Player, play_out, random_player
from api_server.engine.core.position import Position
from api_server.engine.core.record import GameRecord

RESULTS: dict[str | None, str] = {"X": "wins", "O": "losses", TIE: "draws"}  # the AI is X
COLOURS = {"wins": "#2a7f62", "losses": "#c2410c", "draws": "#7b8794"}
FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def play_games(
    games: int, first: str, start: Position, ai: Player, seed: int | None
) -> Iterator[str]:
    """Yield each game's result for the AI. `first` is "ai", "random" or "alternate"."""
    rng = random.Random(seed)
    for number in range(games):
        ai_opens = number % 2 == 0 if first == "alternate" else first == "ai"
        game = GameRecord.replay(Board.new_game(start, "X" if ai_opens else "O"))
        yield RESULTS[play_out(game, {"X": ai, "O": random_player}, rng).board.winner]


def check_chart(path: Path) -> None:
    """Refuse a chart that cannot be saved, before any game is played."""
    if path.suffix.lower() not in FORMATS:
        raise click.UsageError(f"End the name of the --chart file in one of {', '.join(FORMATS)}.")
    if not path.parent.is_dir():
        raise click.UsageError(f"The folder {str(path.parent)!r} for --chart does not exist.")
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise click.UsageError(
            "--chart needs matplotlib. Install it beside this command: pip install matplotlib"
        ) from None


def save_chart(path: Path, title: str, results: Mapping[str, int]) -> None:
    from matplotlib.figure import Figure  # not pyplot, which looks for a display

    total = sum(results.values())
    labels = {
        name: f"{name.capitalize()}: {count:,} ({count / total:.1%})"
        for name, count in results.items()
    }
    figure = Figure(figsize=(7, 5), layout="constrained")
    axes = figure.subplots()
    axes.pie(
        list(results.values()),
        labels=[labels[name] if count else "" for name, count in results.items()],
        colors=[COLOURS[name] for name in results],
        wedgeprops={"edgecolor": "white"},
    )
    figure.legend(axes.patches, list(labels.values()), loc="outside lower center", ncols=3)
    axes.set_title(title)
    try:
        figure.savefig(path, dpi=150)
    except OSError as error:
        raise click.UsageError(
            f"Cannot write {str(path)!r}: {error.strerror}. Give --chart another file."
        ) from None
