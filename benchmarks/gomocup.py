"""A player that is another program, spoken to in the Gomocup protocol."""

import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import zip_longest

import click

from api_server.engine.core.bits import members
from api_server.engine.core.board import Board
from api_server.engine.core.players import Player, Weights

PAUSE_SECONDS = 0.02  # some programs miss a command that comes straight after their move
DEFAULT_SETTING = "timeout_turn 500"


@contextmanager
def gomocup_player(command: Sequence[str], side: int, settings: Sequence[str]) -> Iterator[Player]:
    """Start the program for one game. Each of `settings` is sent to it after `INFO`."""
    try:
        program = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
    except OSError as error:
        raise click.ClickException(f"Cannot start {command[0]}: {error.strerror}.") from error

    def ask(lines: list[str], answer: str) -> re.Match[str]:
        assert program.stdin
        assert program.stdout
        with suppress(BrokenPipeError):
            print(*lines, sep="\n", file=program.stdin, flush=True)
        for line in program.stdout:
            if line.startswith("ERROR"):
                raise click.ClickException(f"The rival refused {lines[0]}: {line.strip()!r}")
            if match := re.fullmatch(answer, line.strip()):
                return match
        raise click.ClickException(f"The rival ended without answering {lines[0]}.")

    def player(board: Board) -> Weights:
        mine, theirs = (
            [f"{cell % side},{cell // side},{owner}" for cell in members(marks)]
            for owner, marks in ((1, board.position.mine), (2, board.position.theirs))
        )
        # Programs expect the stones in turns, with the other side's last.
        stones = [s for pair in zip_longest(theirs, mine) for s in pair if s][::-1]
        time.sleep(PAUSE_SECONDS)
        info = [f"INFO {setting}" for setting in (DEFAULT_SETTING, *settings)]
        column, row = map(int, ask([*info, "BOARD", *stones, "DONE"], r"(\d+), ?(\d+)").groups())
        return {row * side + column: 1}

    with program:
        try:
            ask([f"START {side}"], "OK")
            yield player
        finally:
            program.kill()
            with suppress(BrokenPipeError):  # it would hide the error that says what went wrong
                assert program.stdin
                program.stdin.close()
