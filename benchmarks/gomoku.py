"""Each level against the one below, or the top level against a Gomocup program if one is named."""

import shlex
from functools import partial
from itertools import cycle
from pathlib import Path

import click
import msgspec

from api_server.engine.catalogue import DEFAULT_LEVEL, VARIANTS
from api_server.engine.core.grid import symmetries
from benchmarks.matches import ours, report, report_ladder
from tictactoe_tools.matches.entrants import GOMOCUP_RULES
from tictactoe_tools.matches.programs import Clock, gomocup_seat
from tictactoe_tools.matches.referee import Entrant


def main() -> None:
    options = click.get_current_context().params
    start, openings = VARIANTS[options["variant"]].start, None
    if not (command := options["rival"]):
        return report_ladder(start)
    if path := options["openings"]:  # as given, and then in each turn and mirror of the board
        given = msgspec.json.decode(Path(path).read_bytes(), type=list[list[int]])
        openings = cycle(
            [turn[c] for c in cells] for turn in symmetries(start.grid) for cells in given
        )
    settings = [GOMOCUP_RULES[options["variant"]], *options["info"]]
    sit = partial(gomocup_seat, shlex.split(command), start.grid, settings, Clock(500, 60))
    return report(ours(DEFAULT_LEVEL), Entrant(command, sit), start, openings)
