"""Options that several commands share."""

from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from api_server.engine.catalogue import DEFAULT_LEVEL, LEVELS, VARIANTS, variant_key
from api_server.engine.core.board import OPPONENTS
from api_server.engine.core.grid import MAX_SIDE
from api_server.engine.public import DEFAULT_TIME_LIMIT_MS, read_limits
from api_server.engine.reading.shapes import read_shape
from service_common.settings import Command
from tictactoe_tools.machine import scratch_folder
from tictactoe_tools.matches.referee import Entrant
from tictactoe_tools.sitting import Setup

MARKS = click.Choice(["X", "O"], case_sensitive=False)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Make one decorator that adds all these options, in this order."""

    def add_options(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add_options


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
difficulty_option = click.option(
    "--difficulty",
    type=click.Choice(list(LEVELS), case_sensitive=False),
    default=DEFAULT_LEVEL,
    show_default=True,
)
variant_option = click.option(
    "--variant",
    type=click.Choice(list(VARIANTS), case_sensitive=False),
    help="The game. `tictactoe variants` describes them.",
)
misere_option = click.option(
    "--misere", is_flag=True, default=None, help="Whoever completes a line loses."
)
board_options = _together(
    variant_option,
    click.option("--rows", type=int, help=f"From 3 to {MAX_SIDE}."),
    click.option("--columns", type=int, help=f"From 3 to {MAX_SIDE}."),
    click.option("--win-length", type=int, help="How many in a row win; needed beyond 3x3."),
    misere_option,
    click.option(
        "--time-limit-ms",
        type=click.IntRange(1),
        default=DEFAULT_TIME_LIMIT_MS,
        show_default=True,
        help="How long a search may take beyond 3x3.",
    ),
)
sitting_options = _together(
    click.option("--two-player", is_flag=True, help="Two people, no AI."),
    click.option("--against", metavar="PLAYER", help="Play this bot: see tictactoe match --help."),
    click.option("--mark", type=MARKS, default="X", show_default=True, help="Your mark."),
    click.option(
        "--first",
        type=click.Choice(["player", "human", "ai", "X", "O"], case_sensitive=False),
        help="Who opens every game. By default X opens, then the sides take turns.",
    ),
    difficulty_option,
    board_options,
)


def read_setup(
    two_player: bool,
    against: str | None,
    mark: str,
    first: str | None,
    difficulty: str,
    time_limit_ms: int,
    **shape: Any,
) -> Setup:
    openers: dict[str | None, str] = {"player": mark, "human": mark, "ai": OPPONENTS[mark]}
    start = read_shape(**shape).start()
    if against and against in LEVELS:
        difficulty, against = against, None
    return Setup(
        start,
        human=mark,
        level=None if two_player else difficulty,
        first=openers.get(first, first),
        limits=read_limits(time_limit_ms),
        against=None if against is None else _read_bot(against, variant_key(start), two_player),
    )


def _read_bot(player: str, variant: str | None, two_player: bool) -> Entrant:
    from tictactoe_tools.matches.entrants import read_entrants  # late, since few games need it

    if two_player or not variant:
        raise click.UsageError("--against needs one person, and a game that --variant can name.")
    context = click.get_current_context()
    scratch = context.with_resource(scratch_folder())
    is_given = context.get_parameter_source("time_limit_ms") == ParameterSource.COMMANDLINE
    limit = context.params["time_limit_ms"] if is_given else None
    (bot, *others), _ = read_entrants([player], variant, limit, scratch)
    if others:
        raise click.UsageError("That path holds several bots. Give --against the file of one.")
    return bot
