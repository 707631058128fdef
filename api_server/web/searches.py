"""Lets long searches share a worker with short requests.

A search runs in its own request and steps aside every millisecond. Its deadline is on
the wall clock, so searches that overlap get shallower instead of later.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from flask import Flask, current_app
from werkzeug.exceptions import ServiceUnavailable

from api_server.engine.game.rules import Rules
from api_server.engine.search.limits import DEFAULT_TIME_LIMIT_MS, NO_DEADLINE, Deadline, Pacer

RETRY_AFTER_SECONDS = 1
_NO_SLOT_NEEDED = nullcontext(NO_DEADLINE)


def init_app(app: Flask, max_searches: int) -> None:
    app.extensions["search_slots"] = threading.BoundedSemaphore(max_searches)


def search_slot(rules: Rules, time_limit_ms: int | None) -> AbstractContextManager[Deadline]:
    """Admit a search and give it its deadline, or answer 503. 3x3 is always admitted."""
    if rules.is_3x3:
        return _NO_SLOT_NEEDED
    limit = time_limit_ms or DEFAULT_TIME_LIMIT_MS
    return _slot(Deadline.for_search(rules, limit, Pacer(_step_aside)))


@contextmanager
def _slot(deadline: Deadline) -> Iterator[Deadline]:
    slots = current_app.extensions["search_slots"]
    if not slots.acquire(blocking=False):
        raise ServiceUnavailable(retry_after=RETRY_AFTER_SECONDS)
    try:
        yield deadline
    finally:
        slots.release()


def _step_aside() -> None:
    # Not sleep(0): gevent would come straight back without looking at the sockets.
    time.sleep(1e-6)
