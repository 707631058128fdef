"""What the auditor needs of a bot, and our own engine as one."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

import click

from api_server.engine.games.board import Board
from api_server.engine.games.players import Weights
from api_server.engine.levels.turn import Strategy, as_player

FailureKind = Literal["illegal_move", "crash", "timeout"]
QUOTED_LENGTH = 160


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

    def stop(self) -> None:
        """Let go of the bot. The next question starts it afresh."""


class EngineBot(Bot):
    def __init__(self, strategy: Strategy) -> None:
        self._player = as_player(strategy)

    def __call__(self, board: Board) -> Weights:
        return self._player(board)


class Watchdog:
    """Interrupts a blocking call that takes too long, without a thread or a timer per call."""

    def __init__(self, seconds: float, interrupt: Callable[[], None]) -> None:
        self._seconds = seconds
        self._interrupt = interrupt
        self._due: float | None = None
        self._lock = threading.Lock()
        threading.Thread(target=self._watch, daemon=True).start()

    @contextmanager
    def timing(self) -> Iterator[None]:
        self._due = time.monotonic() + self._seconds
        try:
            yield
        finally:
            with self._lock:
                interrupted, self._due = self._due is None, None
            if interrupted:
                # Whatever the interrupted call raised, this is the cause.
                raise BotError("timeout", f"gave no answer in {self._seconds:g} s")

    def _watch(self) -> None:
        while True:
            time.sleep(0.05)
            with self._lock:
                if self._due is not None and time.monotonic() > self._due:
                    self._due = None
                    self._interrupt()
