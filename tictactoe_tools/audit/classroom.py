"""A class's results: a table for the terminal, and the files that a teacher keeps or hands back."""

import csv
import json
import re
from collections import Counter
from pathlib import Path

import click

from api_server.engine.errors import printable
from tictactoe_tools.audit.auditing import Result, Verdict
from tictactoe_tools.audit.report import BADGES, badge, describe, game_steps, summary
from tictactoe_tools.drawing import count

COLUMNS = "path verdict summary convention positions faulty_positions losing_game student score"
FULL_MARKS, MOST_FOR_A_FAIL = 100, 70


def table_row(result: Result, name_width: int) -> str:
    padding = " " * (len("TOO SLOW") - len(BADGES[result.verdict][0]))
    name = printable(result.path).ljust(name_width)
    return f"{badge(result.verdict)}{padding} {name}  {summary(result)}".rstrip()


def totals(results: list[Result]) -> str:
    tally: Counter[Verdict] = Counter(result.verdict for result in results)
    parts = [f"{tally[kind]} {BADGES[kind][0].lower()}" for kind in BADGES if tally[kind]]
    confinements = sorted({result.confinement for result in results} - {""})
    return " ".join([f"{count(len(results), 'bot')}: {', '.join(parts)}.", *confinements])


def score(work: list[Result]) -> int | None:
    """That of a student's weakest bot. None if no bot passed or failed, for a person to decide."""
    scores = [FULL_MARKS for result in work if result.verdict == "pass"]
    failed = (result.report for result in work if result.verdict == "fail")
    scores += [round(MOST_FOR_A_FAIL * report.skill) for report in failed if report]
    return min(scores, default=None)


def _work_of(student: str, results: list[Result]) -> list[Result]:
    return [result for result in results if result.student == student]


def _as_text(text: str) -> str:
    """A spreadsheet would run "=..." as a formula, and turn "007" or "1-2" into a number."""
    return f"'{text}" if text[:1] in tuple("=+-@\t\r") or text[:1].isdigit() else text


def write_csv(path: Path, results: list[Result]) -> None:
    # The byte-order mark tells Excel that the names are UTF-8.
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        table = csv.writer(file)
        table.writerow(COLUMNS.split())
        for result in results:
            report = result.report
            loss = report and report.shortest_loss
            convention = result.convention.describe() if result.convention else ""
            texts = [result.path, result.verdict, summary(result), convention]
            game = " ".join(caption for caption, _ in game_steps(loss)) if loss else ""
            numbers = [report.positions, report.faulty_positions] if report else ["", ""]
            marked = _as_text(printable(result.student)), score(_work_of(result.student, results))
            table.writerow([*(_as_text(printable(t)) for t in texts), *numbers, game, *marked])


def write_html(path: Path, results: list[Result]) -> None:
    import jinja2

    source = Path(__file__).with_name("class_report.html").read_text(encoding="utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        results=results,
        totals=totals(results),
        score=len({result.student for result in results}) == 1 and score(results),
        badges=BADGES,
        summary=summary,
        printable=printable,
        text_of=lambda result: click.unstyle(describe(result, draws_game=False)),
        steps_of=game_steps,
    )
    path.write_text(page, encoding="utf-8")


def write_reports(folder: Path, results: list[Result]) -> None:
    folder.mkdir(exist_ok=True)
    taken: Counter[str] = Counter()  # some disks take Ann and ann for one name
    for student in dict.fromkeys(result.student for result in results):
        name = re.sub(r"[^\w-]+", "_", student)[:80]
        taken[name.lower()] += 1
        again = f".{taken[name.lower()]}" * (taken[name.lower()] > 1)
        write_html(folder / f"{name}{again}.html", _work_of(student, results))


def write_gradescope(path: Path, results: list[Result]) -> None:
    points = score(results)
    said = "It could not be marked, so a teacher must look." if points is None else totals(results)
    tests = [
        {"name": printable(Path(result.path).name), "output": click.unstyle(describe(result))}
        | {"status": "passed" if result.verdict == "pass" else "failed"}
        for result in results
    ]
    path.write_text(json.dumps({"score": points or 0, "output": said, "tests": tests}))
