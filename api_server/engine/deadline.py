"""The clock that stops a search."""

import math
from collections.abc import Callable
from time import monotonic

from api_server.engine.errors import InputError, quote
from api_server.engine.rules import Rules

DEFAULT_TIME_LIMIT_MS = 500
MAX_TIME_LIMIT_MS = 3000
SLICE_SECONDS = 0.001


class OutOfTimeError(Exception):
    """Unwinds a search whose time is up."""


class Deadline:
    """A moment to stop at. `pause` is called once a slice, so a server can do other work."""

    def __init__(self, seconds: float = math.inf, pause: Callable[[], None] | None = None) -> None:
        now = monotonic()
        self._end = now + seconds
        self._pause = pause
        self._next_pause = now + SLICE_SECONDS if pause else math.inf

    @classmethod
    def for_search(
        cls, rules: Rules, time_limit_ms: int, pause: Callable[[], None] | None = None
    ) -> "Deadline":
        if not 1 <= time_limit_ms <= MAX_TIME_LIMIT_MS:
            raise InputError(
                "invalid_field",
                f"time_limit_ms is {quote(time_limit_ms)}; use from 1 to {MAX_TIME_LIMIT_MS}.",
            )
        return NO_DEADLINE if rules.is_3x3 else cls(time_limit_ms / 1000, pause)

    @property
    def passed(self) -> bool:
        return monotonic() >= self._end

    def share(self, fraction: float) -> "Deadline":
        """An earlier deadline, after this part of the time that is left."""
        return Deadline((self._end - monotonic()) * fraction, self._pause)

    def check(self) -> None:
        now = monotonic()
        if now >= self._end:
            raise OutOfTimeError
        if now >= self._next_pause and self._pause:
            self._pause()
            self._next_pause = monotonic() + SLICE_SECONDS


NO_DEADLINE = Deadline()
