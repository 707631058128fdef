"""The clock that stops a search."""

import math
from collections.abc import Callable
from time import monotonic

from api_server.engine.errors import InputError, quote
from api_server.engine.game.rules import Rules

DEFAULT_TIME_LIMIT_MS = 500
MAX_TIME_LIMIT_MS = 3000
SLICE_SECONDS = 0.001


class OutOfTimeError(Exception):
    """Unwinds a search whose time is up."""


class Pacer:
    """Calls `pause` once a slice, so that a server can do other work during a search."""

    def __init__(self, pause: Callable[[], None]) -> None:
        self._pause = pause
        self.due = monotonic() + SLICE_SECONDS

    def pause(self) -> None:
        self._pause()
        self.due = monotonic() + SLICE_SECONDS


class Deadline:
    """A moment to stop at. Every look at it is also a chance to pause."""

    def __init__(self, seconds: float = math.inf, pacer: Pacer | None = None) -> None:
        self._end = monotonic() + seconds
        self._pacer = pacer

    @classmethod
    def for_search(cls, rules: Rules, time_limit_ms: int, pacer: Pacer | None = None) -> "Deadline":
        if not 1 <= time_limit_ms <= MAX_TIME_LIMIT_MS:
            raise InputError(
                "invalid_field",
                f"time_limit_ms is {quote(time_limit_ms)}; use from 1 to {MAX_TIME_LIMIT_MS}.",
            )
        return NO_DEADLINE if rules.is_3x3 else cls(time_limit_ms / 1000, pacer)

    def passed(self) -> bool:
        now = monotonic()
        if now >= self._end:
            return True
        if self._pacer and now >= self._pacer.due:
            self._pacer.pause()
        return False

    def check(self) -> None:
        if self.passed():
            raise OutOfTimeError

    def share(self, fraction: float) -> "Deadline":
        """An earlier deadline, after this part of the time that is left."""
        return Deadline((self._end - monotonic()) * fraction, self._pacer)


NO_DEADLINE = Deadline()
