"""The server's policy on searches: how long, how many, and how they share a worker.

A search runs in its own request and steps aside every millisecond. Its time limit is on
the wall clock, so searches that overlap get shallower instead of later.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from flask import Flask, current_app
from werkzeug.exceptions import ServiceUnavailable

from api_server.engine.game.rules import Rules
from api_server.engine.public import DEFAULT_TIME_LIMIT_MS, read_limits
from api_server.engine.search.engine import Engine
from api_server.engine.search.limits import NO_LIMITS, Limits

ENGINE = Engine()  # one for each worker, so that its requests share what has been proven
MAX_TIME_LIMIT_MS = 3000
SLICE_SECONDS = 0.001
RETRY_AFTER_SECONDS = 1
_NO_SLOT_NEEDED = nullcontext(NO_LIMITS)


def init_app(app: Flask, max_searches: int) -> None:
    app.extensions["search_slots"] = threading.BoundedSemaphore(max_searches)


def search_slot(
    rules: Rules, time_limit_ms: int | None, max_nodes: int | None
) -> AbstractContextManager[Limits]:
    """Admit a search and give it its limits, or answer 503. 3x3 is always admitted."""
    if rules.is_3x3:
        return _NO_SLOT_NEEDED
    limits = read_limits(time_limit_ms or DEFAULT_TIME_LIMIT_MS, max_nodes)
    return _slot(limits._replace(stop=Pacer()))


@contextmanager
def _slot(limits: Limits) -> Iterator[Limits]:
    slots = current_app.extensions["search_slots"]
    if not slots.acquire(blocking=False):
        raise ServiceUnavailable(retry_after=RETRY_AFTER_SECONDS)
    try:
        yield limits
    finally:
        slots.release()


class Pacer:
    """A stop signal that never says stop, but lets the worker's other requests run."""

    def __init__(self) -> None:
        self._due = time.monotonic() + SLICE_SECONDS

    def __call__(self) -> bool:
        if time.monotonic() >= self._due:
            # Not sleep(0): gevent would come straight back without looking at the sockets.
            time.sleep(1e-6)
            self._due = time.monotonic() + SLICE_SECONDS
        return False
