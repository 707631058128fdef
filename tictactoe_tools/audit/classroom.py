"""A whole class's results: as a table for the terminal, as CSV, and as one HTML file."""

import csv
from collections import Counter
from pathlib import Path

import click

from api_server.engine.errors import printable
from tictactoe_tools.audit.auditing import Result, Verdict
from tictactoe_tools.audit.report import (
    BADGES,
    badge,
    count_positions,
    describe,
    game_steps,
    summary,
)
from tictactoe_tools.drawing import count

COLUMNS = (
    "path",
    "verdict",
    "summary",
    "convention",
    "positions",
    "faulty_positions",
    "losing_game",
)


def table_row(result: Result, name_width: int) -> str:
    padding = " " * (len("TOO SLOW") - len(BADGES[result.verdict][0]))
    name = printable(result.path).ljust(name_width)
    return f"{badge(result.verdict)}{padding} {name}  {summary(result)}".rstrip()


def totals(results: list[Result]) -> str:
    tally: Counter[Verdict] = Counter(result.verdict for result in results)
    parts = [
        f"{tally[verdict]} {word.lower()}"
        for verdict, (word, _) in BADGES.items()
        if tally[verdict]
    ]
    return f"{count(len(results), 'bot')}: {', '.join(parts)}."


def _as_text(text: str) -> str:
    """A spreadsheet would run "=..." as a formula, and turn "007" or "1-2" into a number."""
    return f"'{text}" if text[:1] in tuple("=+-@\t\r") or text[:1].isdigit() else text


def write_csv(path: Path, results: list[Result]) -> None:
    # The byte-order mark tells Excel that the names are UTF-8.
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        table = csv.writer(file)
        table.writerow(COLUMNS)
        for result in results:
            report = result.report
            loss = report and report.shortest_loss
            convention = result.convention.describe() if result.convention else ""
            texts = [result.path, result.verdict, summary(result), convention]
            game = " ".join(caption for caption, _ in game_steps(loss, str)) if loss else ""
            numbers = [report.positions, count_positions(report.faults)] if report else ["", ""]
            table.writerow([*(_as_text(printable(text)) for text in texts), *numbers, game])


def write_html(path: Path, results: list[Result]) -> None:
    import jinja2

    source = Path(__file__).with_name("class_report.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        results=results,
        totals=totals(results),
        badges=BADGES,
        summary=summary,
        printable=printable,
        text_of=lambda result: click.unstyle(describe(result, draws_game=False)),
        steps_of=lambda loss: game_steps(loss, lambda _cell: ""),
    )
    path.write_text(page, encoding="utf-8")
