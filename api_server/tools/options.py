"""Options that several commands share."""

import click

from api_server.engine.levels import DEFAULT_LEVEL, LEVELS
from api_server.engine.public import DEFAULT_TIME_LIMIT_MS
from service_common.settings import Command

MARKS = click.Choice(["X", "O"], case_sensitive=False)

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
difficulty_option = click.option(
    "--difficulty",
    type=click.Choice(list(LEVELS), case_sensitive=False),
    default=DEFAULT_LEVEL,
    show_default=True,
)
_BOARD_OPTIONS = (
    click.option("--rows", type=int, help="From 3 to 15."),
    click.option("--columns", type=int, help="From 3 to 15."),
    click.option("--win-length", type=int, help="How many in a row win; needed beyond 3x3."),
    click.option("--misere", is_flag=True, help="Whoever completes a line loses."),
    click.option(
        "--time-limit-ms",
        type=click.IntRange(1),
        default=DEFAULT_TIME_LIMIT_MS,
        show_default=True,
        help="How long a search may take beyond 3x3.",
    ),
)


def board_options(command: Command) -> Command:
    for option in reversed(_BOARD_OPTIONS):
        command = option(command)
    return command
