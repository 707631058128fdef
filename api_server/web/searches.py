"""The server's policy on searches: how long, how many, and how they share a worker.

A search runs in its own request and steps aside every few milliseconds. Its time limit is on
the wall clock, so searches that overlap get shallower instead of later.
"""

import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial

from flask import Flask, current_app, request
from werkzeug.exceptions import ServiceUnavailable

from api_server.engine.core.limits import NO_LIMITS, Limits
from api_server.engine.core.position import Position
from api_server.engine.public import DEFAULT_TIME_LIMIT_MS, read_limits
from api_server.engine.search.engine import Engine
from api_server.engine.search.general import search_for

ENGINE = Engine()  # one for each worker, so that its requests share what has been proven
MAX_TIME_LIMIT_MS = 3000
SHORTEST_SLICE, LONGEST_SLICE = 0.001, 0.02
GIVE_WAY_SECONDS = 0.01  # an analysis pauses this long for each slice while a move is wanted
QUICK_SECONDS = 0.03  # of CPU time: a search that needs no more needs no slot
REST_AFTER_TRIAL = 0.3
RETRY_AFTER_SECONDS = 1
_NO_SLOT_NEEDED = nullcontext(NO_LIMITS)


def init_app(app: Flask, max_searches: int) -> None:
    app.extensions["search_slots"] = Slots(max_searches)


def search_slot(
    position: Position, time_limit_ms: int | None, max_nodes: int | None, *, is_move: bool = False
) -> AbstractContextManager[Limits]:
    """Admit a search and give it its limits, or answer 503. 3x3 is always admitted."""
    if search_for(position).is_tiny:
        return _NO_SLOT_NEEDED
    slots: Slots = current_app.extensions["search_slots"]
    limits = read_limits(time_limit_ms or DEFAULT_TIME_LIMIT_MS, max_nodes)
    return slots.admit(position, limits, is_move)


def step_aside(seconds: float = 0) -> None:
    # From sleep(0), gevent would come straight back without looking at the sockets.
    time.sleep(max(seconds, 1e-6))


def busy() -> ServiceUnavailable:
    return ServiceUnavailable(retry_after=RETRY_AFTER_SECONDS)


class Slots:
    """The long searches that one worker is running."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._lock = threading.Lock()
        self.running: list[Pacer] = []
        self._no_trial_before: dict[bool, float] = {}  # for small boards, and for large ones

    @contextmanager
    def admit(self, position: Position, limits: Limits, is_move: bool) -> Iterator[Limits]:
        pacer = Pacer(self, is_move, must_finish=limits.nodes is not None)
        search = search_for(position)
        if not self._take_slot(pacer, may_displace=is_move and not search.needs_little_time):
            yield limits._replace(stop=self._trial(search.is_small))
            return
        try:
            yield limits._replace(stop=pacer)
        finally:
            with self._lock:
                self.running = [other for other in self.running if other is not pacer]

    def _take_slot(self, pacer: "Pacer", may_displace: bool) -> bool:
        """Take a slot if there is room. A move in a game may displace an analysis."""
        with self._lock:
            analysis = next((other for other in self.running if not other.is_move), None)
            if len(self.running) >= self._count and may_displace and analysis:
                analysis.is_displaced = True  # it has run longest, so it has the most to show
                self.running.remove(analysis)
            if has_room := len(self.running) < self._count:
                self.running.append(pacer)
            return has_room

    def _trial(self, is_small: bool) -> Callable[[], bool]:
        """Make a stop signal that gives a search a moment to finish, and then answers 503.

        After one has failed, none is offered for a while, or a flood would fill the worker.
        """
        if time.monotonic() < self._no_trial_before.get(is_small, 0):
            raise busy()
        deadline = time.thread_time() + QUICK_SECONDS

        def stop() -> bool:
            if time.thread_time() > deadline:
                self._no_trial_before[is_small] = time.monotonic() + REST_AFTER_TRIAL
                raise busy()
            return False

        return stop


class Pacer:
    """A search's stop signal. It also lets the worker's other requests run."""

    def __init__(self, slots: Slots, is_move: bool, must_finish: bool) -> None:
        self.is_move = is_move
        self.is_displaced = False
        self._slots = slots
        self._must_finish = must_finish  # a count of nodes promises the same reply every time
        self._caller_has_left = watch_caller()
        self._is_stopped = False
        self._due = time.monotonic() + SHORTEST_SLICE

    def __call__(self) -> bool:
        if self._is_stopped or (paused_at := time.monotonic()) < self._due:
            return self._is_stopped
        running = self._slots.running
        gives_way = not self.is_move and any(other.is_move for other in running)
        step_aside(GIVE_WAY_SECONDS if gives_way else 0)
        # Beside hundreds of short requests a turn comes seldom, so it must last longer.
        now = time.monotonic()
        fair_share = 0 if gives_way else (now - paused_at) / (2 * len(running) + 2)
        self._due = now + min(max(fair_share, SHORTEST_SLICE), LONGEST_SLICE)
        self._is_stopped = self.is_displaced or self._caller_has_left()
        if self._is_stopped and self._must_finish:
            raise busy()
        return self._is_stopped


def watch_caller() -> Callable[[], bool]:
    """Make a function that says whether the caller has hung up, if the server can tell."""
    if connection := request.environ.get("gunicorn.socket"):
        return partial(_has_closed, connection)
    has_left: Callable[[], bool] = request.environ.get("waitress.client_disconnected", bool)
    return has_left


def _has_closed(connection: socket.socket) -> bool:
    timeout = connection.gettimeout()
    connection.settimeout(0)
    try:
        return connection.recv(1, socket.MSG_PEEK) == b""
    except (BlockingIOError, ValueError):  # nothing to read; or TLS, which cannot be peeked at
        return False
    except OSError:
        return True
    finally:
        connection.settimeout(timeout)
