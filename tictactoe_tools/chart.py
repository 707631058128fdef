"""A simulation's results as a pie chart. matplotlib is an optional extra."""

from collections.abc import Mapping
from pathlib import Path

import click

COLOURS = {"wins": "#2a7f62", "losses": "#c2410c", "draws": "#7b8794"}
FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")


def check_chart(path: Path) -> None:
    """Refuse before the games are played, not after."""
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
