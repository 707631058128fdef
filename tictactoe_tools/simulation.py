"""The engine's games against a random player, and their chart. matplotlib is optional."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from random import Random

import click

from api_server.engine.core.position import Position
from tictactoe_tools.matches.referee import RANDOM, Entrant, Pairing, play_game

RESULTS = {1: "wins", 0: "losses", 0.5: "draws"}
COLOURS = {"wins": "#2a7f62", "losses": "#c2410c", "draws": "#7b8794"}
FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def play(games: int, first: str, start: Position, ai: Entrant, seed: int | None) -> Iterator[str]:
    """Yield each game's result for the AI. `first` is "ai", "random" or "alternate"."""
    rng = Random(seed)
    for number in range(games):
        ai_opens = number % 2 == 0 if first == "alternate" else first == "ai"
        pairing = Pairing(ai, RANDOM, start) if ai_opens else Pairing(RANDOM, ai, start)
        yield RESULTS[play_game(pairing, rng).points_of(ai.name)]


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
