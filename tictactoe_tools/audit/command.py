"""The `tictactoe audit` command."""

import json
import sys
import time
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from api_server.engine.catalogue import DEFAULT_LEVEL, LEVELS
from tictactoe_tools.audit import classroom, convention, report
from tictactoe_tools.audit.auditing import Auditor, Result
from tictactoe_tools.audit.bots import (
    OTHER_SECONDS,
    PYTHON_SECONDS,
    Bot,
    CannotAuditError,
    EngineBot,
)
from tictactoe_tools.audit.process_bots import CommandBot
from tictactoe_tools.audit.submissions import Collector, Submission, one_file
from tictactoe_tools.audit.walk import REPEATS, Plan
from tictactoe_tools.machine import on_stop, scratch_folder, usable_cpus
from tictactoe_tools.options import MARKS, json_option

NAMED_BOT_SECONDS = (120, 120)  # for its repeats
REDRAW_SECONDS = 0.2
FILE = click.Path(dir_okay=False, writable=True, path_type=Path)
FOLDER = click.Path(file_okay=False, writable=True, path_type=Path)
WRITERS = {
    "csv": classroom.write_csv,
    "html": classroom.write_html,
    "html_dir": classroom.write_reports,
    "gradescope": classroom.write_gradescope,
}

Job = tuple[str, Callable[[], Result]]  # a name, and the audit to run


def _read_convention(_context: object, _option: object, text: str | None) -> tuple[str, ...]:
    words = tuple((text or "").lower().replace(",", " ").split())
    if not set(words) <= set(convention.NAMES):
        raise click.BadParameter(f"Give some of these, with commas: {', '.join(convention.NAMES)}.")
    return words


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--url", multiple=True, metavar="URL", help="A server that speaks /predict_move.")
@click.option("--python", multiple=True, metavar="FILE:FUNCTION", help="Your own, unconfined.")
@click.option("--command", multiple=True, help="A program: one line in, one line out.")
@click.option("--difficulty", multiple=True, type=click.Choice(LEVELS), help="Our own engine.")
@click.option("--mark", type=MARKS, help="For a bot that plays only this mark.")
@click.option("--first", type=click.Choice(["bot", "opponent"]), help="This side always opens.")
@click.option("--opener", type=MARKS, help="This mark always opens. X, if the bot is told none.")
@click.option(
    "--convention",
    metavar="NAME",
    callback=_read_convention,
    help="Overrides what is detected: cs50, or words such as nested,signs,pair0.",
)
@click.option("--one-based", is_flag=True, help="For a bot that counts cells from 1.")
@click.option("--repeats", type=click.IntRange(1), help=f"Calls a position; by default {REPEATS}.")
@click.option("--all-positions", is_flag=True, help="Also those that its own play never reaches.")
@click.option(
    "--timeout",
    type=click.FloatRange(0.05, 3600),
    help=f"CPU seconds for a move: {PYTHON_SECONDS} for Python, or else {OTHER_SECONDS}.",
)
@click.option("--seed", type=int, help="Fixes the order of the questions.")
@click.option("--csv", type=FILE, help="Save the table for a spreadsheet.")
@click.option("--html", type=FILE, help="Save a report for each bot, in one file.")
@click.option("--html-dir", type=FOLDER, help="Save a report for each student, to hand back.")
@click.option("--gradescope", type=FILE, help="Save one submission's results.json.")
@click.option("--force", is_flag=True, help="Overwrite those files if they exist.")
@json_option
def audit(
    paths: tuple[str, ...],
    url: tuple[str, ...],
    python: tuple[str, ...],
    command: tuple[str, ...],
    difficulty: tuple[str, ...],
    timeout: float | None,
    force: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Find out whether a bot can lose, and show how to beat it.

    Each PATH is file.py, file.py:name, a folder or a zip. A folder of folders or of bots is
    a class. With no target, this audits our own engine. It exits 0 if all pass, 1 if any
    fails or is too slow, and otherwise 2.
    """
    if bool(paths or python) + len(url + command + difficulty) > 1:
        raise click.UsageError("Give only one of PATH or --python, --url, --command, --difficulty.")
    outputs = {kind: path for kind in WRITERS if (path := settings.pop(kind))}
    for folder in (path.parent for path in outputs.values() if not path.parent.is_dir()):
        raise click.UsageError(f"The folder {str(folder)!r} does not exist. Make it first.")
    for path in () if force else outputs.values():
        if path.is_file() or any(path.glob("*.html")):
            message = f"{str(path)!r} is there already. Name another, or add --force to replace it."
            raise click.UsageError(message)
    timeout = timeout or (PYTHON_SECONDS if paths or python else OTHER_SECONDS)
    auditor = Auditor()
    plan = Plan(timeout, patience=max(2 * timeout, 5), seconds=NAMED_BOT_SECONDS, **settings)
    own_level = None if paths or python or url or command else (*difficulty, DEFAULT_LEVEL)[0]

    with scratch_folder() as scratch:
        if paths or python:
            found = _submissions(paths, python, Collector(scratch), outputs)
            jobs = [(s.name, partial(auditor.audit_python, s, plan, c)) for s, c in found]
        else:
            name, bot = _other_bot(url, command, own_level, timeout)
            if own_level:  # its weights show every move that it may choose, so one call is enough
                plan = replace(plan, repeats=1, one_based=False)
            jobs = [(name, partial(auditor.audit_bot, name, bot, plan))]
        results = _run(auditor, jobs, shows_rows=len(jobs) > 1 and not as_json)

    if as_json:
        objects = list(map(report.as_json, results))
        click.echo(json.dumps(objects if paths or len(jobs) > 1 else objects[0], default=vars))
    elif len(results) == 1:
        click.echo(report.describe(results[0], own_level))
    else:
        more = " For a full report, audit one alone or add --html FILE."
        click.echo(f"\n{classroom.totals(results)}{'' if outputs.keys() - {'csv'} else more}")
    for kind, path in outputs.items():
        try:
            WRITERS[kind](path, results)
        except OSError as error:
            problem = f"Cannot write {str(path)!r}: {error.strerror}"
            raise CannotAuditError(f"{problem}. Close it, or name another file.") from None
    verdicts = {result.verdict for result in results}
    has_faults = verdicts & {"fail", "too_slow"} and not auditor.cancelled.is_set()
    sys.exit(0 if verdicts == {"pass"} else 1 if has_faults else 2)


def _submissions(
    paths: Sequence[str], named: Sequence[str], collector: Collector, outputs: Collection[str]
) -> list[tuple[Submission, bool]]:
    """Each with whether it runs under a class's limits."""
    is_one_student = "gradescope" in outputs
    found = [(path, s, True) for path in paths for s in collector.collect(path, is_one_student)]
    for target in named:
        file, _, function = target.rpartition(":")
        if not file or not function.isidentifier():
            raise CannotAuditError("Give --python a file and a function: bot.py:choose_move")
        found.append((file, one_file(target, Path(file), function)[0], False))
    if is_one_student and len({path for path, *_ in found}) > 1:
        raise click.UsageError("--gradescope is for one submission. Give one PATH.")
    return [(replace(s, student=s.student or path), in_class) for path, s, in_class in found]


def _other_bot(
    url: Sequence[str], command: Sequence[str], own_level: str | None, timeout: float
) -> tuple[str, Bot]:
    if own_level:
        return own_level, EngineBot(LEVELS[own_level].strategy)
    if url:
        # Imported late, or `tictactoe api` would load ssl before gevent has patched it.
        from tictactoe_tools.audit.url_bot import UrlBot

        return url[0], UrlBot(url[0], timeout)
    return command[0], CommandBot(command[0], timeout)


def _run(auditor: Auditor, jobs: Sequence[Job], shows_rows: bool) -> list[Result]:
    """Audit side by side, one bot a core. Ctrl-C ends the audits, and keeps what they found."""
    on_stop(lambda *_: auditor.cancelled.set())
    width, shown, began = max(len(name) for name, _ in jobs), 0, time.monotonic()
    with ThreadPoolExecutor(usable_cpus()) as pool:
        audits = [pool.submit(job) for _, job in jobs]
        while shown < len(audits):
            wait(audits[shown : shown + 1], REDRAW_SECONDS)
            if auditor.cancelled.is_set():
                auditor.cancel()
            _show_progress("")
            while shown < len(audits) and audits[shown].done():
                if shows_rows:
                    click.echo(classroom.table_row(audits[shown].result(), width))
                shown += 1
            if shown < len(audits) and time.monotonic() > began + 1:
                done = f"{sum(audit.done() for audit in audits)} of {len(audits)} done"
                _show_progress(f"Auditing: {done}, {auditor.calls:,} questions asked")
    return [audit.result() for audit in audits]


def _show_progress(text: str) -> None:
    if sys.stderr.isatty():
        click.echo(f"\r{text:70}\r{text}", nl=False, err=True)
