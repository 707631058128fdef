"""The `tictactoe audit` command."""

import signal
import sys
import time
from contextlib import ExitStack
from dataclasses import asdict
from json import dumps

import click

from api_server.engine.levels import DEFAULT_LEVEL, LEVELS
from api_server.tools.audit.bots import Bot, CannotAuditError, EngineBot
from api_server.tools.audit.findings import judge
from api_server.tools.audit.process_bots import CommandBot, PythonBot
from api_server.tools.audit.report import describe
from api_server.tools.audit.url_bot import UrlBot
from api_server.tools.audit.walk import Plan, Walk
from api_server.tools.options import MARKS, json_option

REPEATS = 24  # a fault that shows one time in four then escapes one audit in a thousand
QUIET_SECONDS = 1
PROGRESS_STEPS = 1000


@click.command()
@click.option("--url", metavar="URL", help="A server that speaks /predict_move.")
@click.option("--python", metavar="FILE:FUNCTION", help="A function of the cells and the mark.")
@click.option("--command", metavar="COMMAND", help="A program: one line in, one line out.")
@click.option("--difficulty", type=click.Choice(list(LEVELS)), help="One of our own levels.")
@click.option("--mark", type=MARKS, help="For a bot that plays only this mark.")
@click.option(
    "--first",
    type=click.Choice(["bot", "opponent"]),
    help="For a bot that only opens, or only replies.",
)
@click.option("--one-based", is_flag=True, help="For a bot that counts cells from 1.")
@click.option(
    "--repeats",
    type=click.IntRange(1),
    default=REPEATS,
    show_default=True,
    help="How often to ask each position.",
)
@click.option("--all-positions", is_flag=True, help="Also those that its own play never reaches.")
@click.option(
    "--timeout",
    type=click.FloatRange(0.05, 3600),
    default=10,
    show_default=True,
    help="Seconds to wait for a move.",
)
@click.option("--seed", type=int, help="Fixes the order of the questions.")
@json_option
def audit(
    url: str | None,
    python: str | None,
    command: str | None,
    difficulty: str | None,
    mark: str | None,
    first: str | None,
    one_based: bool,
    repeats: int,
    all_positions: bool,
    timeout: float,
    seed: int | None,
    as_json: bool,
) -> None:
    """Prove that a bot cannot lose, or show how to beat it.

    With no target, audits our own engine. Exits 0 when the bot is sound, 1 when it has
    a fault, and 2 when the audit could not run.
    """
    if sum(target is not None for target in (url, python, command, difficulty)) > 1:
        raise click.UsageError("Give only one of --url, --python, --command and --difficulty.")
    own_level = None
    bot: Bot
    if url is not None:
        bot = UrlBot(url, timeout)
    elif python is not None:
        bot = PythonBot(python, timeout)
    elif command is not None:
        bot = CommandBot(command, timeout)
    else:
        own_level = difficulty or DEFAULT_LEVEL
        bot = EngineBot(LEVELS[own_level])
    plan = Plan(
        marks=(mark,) if mark else ("X", "O"),
        openers=(first,) if first else ("bot", "opponent"),
        repeats=1 if own_level else repeats,
        all_positions=all_positions,
        first_cell=int(one_based and not own_level),
        patience=max(2 * timeout, 5),
    )
    walk = Walk(bot, plan, seed)
    _run(walk, bot)
    report = judge(walk)
    click.echo(dumps(asdict(report)) if as_json else describe(report, plan.first_cell, own_level))
    sys.exit(0 if report.sound else 1)


def _run(walk: Walk, bot: Bot) -> None:
    """Walk, with a progress bar once it takes a while, and stop the bot whatever happens."""
    for name in ("SIGTERM", "SIGHUP"):
        if number := getattr(signal, name, None):
            signal.signal(number, signal.default_int_handler)
    bar = click.progressbar(length=PROGRESS_STEPS, label="Asking", file=sys.stderr, show_eta=False)
    show_from = time.monotonic() + QUIET_SECONDS
    with ExitStack() as cleanup:
        cleanup.callback(bot.stop)

        def progress(calls: int, expected: int) -> None:
            # The total grows as positions are found, so the bar waits instead of going back.
            steps = PROGRESS_STEPS * calls // expected - bar.pos
            if steps > 0 and time.monotonic() > show_from and sys.stderr.isatty():
                if not bar.entered:
                    cleanup.enter_context(bar)
                bar.update(steps)

        try:
            walk.run(progress)
        except KeyboardInterrupt:
            raise CannotAuditError("The audit was interrupted.") from None
        progress(1, 1)
