"""What the auditor needs of a bot, and our own engine as one."""

import time
from typing import Literal

import click

from api_server.engine.core.board import Board
from api_server.engine.core.players import Weights
from api_server.engine.levels.turn import Strategy, as_player

FailureKind = Literal["illegal_move", "crash", "timeout"]
QUOTED_LENGTH = 160
PYTHON_SECONDS = 60  # a search with no pruning can need 20 s for its first move
OTHER_SECONDS = 10


class CannotAuditError(click.ClickException):
    """The audit could not run, which says nothing about how the bot plays."""

    exit_code = 2


class BotError(Exception):
    """The bot gave no move. The message is safe to print."""

    def __init__(self, kind: FailureKind, message: str) -> None:
        super().__init__(message)
        self.kind = kind


class Bot:
    """A player that may have to be stopped. A bot that we can only ask gives one cell a call."""

    def __call__(self, board: Board) -> Weights:
        """Cells are as the bot counts them, and may be illegal."""
        raise NotImplementedError

    def clock(self) -> float:
        """Seconds by which to compare its calls."""
        return time.monotonic()

    def stop(self) -> None:
        """Let go of the bot. The next question starts it afresh."""


class EngineBot(Bot):
    def __init__(self, strategy: Strategy) -> None:
        self._player = as_player(strategy)

    def __call__(self, board: Board) -> Weights:
        return self._player(board)
