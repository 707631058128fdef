"""One worker's visitors: it tells them of changes, and tells the store that they are here."""

import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field

from client_app.store.database import StoreError
from client_app.store.rooms import Store, Visitors
from service_common.logs import log_background_error

HEARTBEAT_SECONDS = 5
RETRY_SECONDS = 1
GATHER_SECONDS = 0.05  # arrivals and departures within this time make one write
POLLER_STAYS_SECONDS = 45
ROOMS_AT_ONCE = 100  # keeps each query short, so that requests get their turn


@dataclass(eq=False)
class Listener:
    """A listener stands for one open socket. The hub leaves the latest news, and wakes it."""

    code: str
    role: str
    version: int = 0
    visitors: Visitors | None = None
    wake: threading.Event = field(default_factory=threading.Event)


class Hub:
    def __init__(self, store: Store) -> None:
        self.worker = secrets.token_hex(8)
        self.is_stopping = False
        self.sockets = 0
        self._store = store
        self._lock = threading.Lock()  # for the three collections below
        self._listeners: dict[str, set[Listener]] = {}
        self._pollers: dict[str, dict[str, float]] = {}  # code -> mark -> counts as here until
        self._unpublished: set[str] = set()
        self._has_work = threading.Event()
        self._has_started = False

    def add(self, listener: Listener) -> None:
        with self._lock:
            self._listeners.setdefault(listener.code, set()).add(listener)
            self.sockets += 1
            self._visitors_changed(listener.code)

    def remove(self, listener: Listener) -> None:
        with self._lock:
            self._listeners[listener.code].remove(listener)
            if not self._listeners[listener.code]:
                del self._listeners[listener.code]
            self.sockets -= 1
            self._visitors_changed(listener.code)

    def note_poll(self, code: str, mark: str) -> None:
        """Count a player who has no socket as present for a while."""
        with self._lock:
            marks = self._pollers.setdefault(code, {})
            if mark not in marks:
                self._visitors_changed(code)
            marks[mark] = time.monotonic() + POLLER_STAYS_SECONDS

    def visitors(self, code: str) -> Visitors:
        with self._lock:
            roles = [listener.role for listener in self._listeners.get(code, ())]
            return Counter([*roles, *self._pollers.get(code, ())])

    def stop(self) -> None:
        self.is_stopping = True
        for code in list(self._listeners):
            self._tell(code)
        if self._has_started:
            with suppress(StoreError):  # the other workers will notice the silence
                self._store.forget_worker(self.worker)

    def _visitors_changed(self, code: str) -> None:
        self._unpublished.add(code)
        self._has_work.set()
        if not self._has_started:  # so that solo play never touches the store
            self._has_started = True
            for job in (self._relay_changes, self._publish_visitors):
                threading.Thread(target=self._keep_trying, args=[job], daemon=True).start()

    def _keep_trying(self, job: Callable[[], None]) -> None:
        last_problem = ""
        while not self.is_stopping:
            try:
                job()
            except Exception as error:  # whatever it was, the sockets still need this job
                if repr(error) != last_problem:
                    log_background_error(last_problem := repr(error))
            time.sleep(RETRY_SECONDS)

    def _relay_changes(self) -> None:
        for changes in self._store.changes():
            with self._lock:
                to_look_at = set(self._listeners if changes is None else ())
            for change in changes or ():
                code, _, version = change.partition(" ")
                if version:
                    self._tell(code, int(version))
                elif code in self._listeners:
                    to_look_at.add(code)
            for batch in _batches(to_look_at):
                for code, status in self._store.statuses(batch).items():
                    self._tell(code, *status)

    def _tell(self, code: str, version: int = 0, visitors: Visitors | None = None) -> None:
        with self._lock:
            for listener in self._listeners.get(code, ()):
                listener.version = max(listener.version, version)
                if visitors is not None:
                    listener.visitors = visitors
                listener.wake.set()

    def _publish_visitors(self) -> None:
        next_heartbeat = 0.0
        while not self.is_stopping:
            if time.monotonic() >= next_heartbeat:
                next_heartbeat = time.monotonic() + HEARTBEAT_SECONDS
                self._note_who_left(was_forgotten=not self._store.heartbeat(self.worker))
            with self._lock:
                self._has_work.clear()
                codes, self._unpublished = self._unpublished, set()
            try:
                for batch in _batches(codes):
                    visitors = {code: self.visitors(code) for code in batch}
                    self._store.publish_visitors(self.worker, visitors)
            except StoreError:
                with self._lock:
                    self._unpublished |= codes
                raise
            self._has_work.wait(max(0, next_heartbeat - time.monotonic()))
            time.sleep(GATHER_SECONDS)

    def _note_who_left(self, was_forgotten: bool) -> None:
        with self._lock:
            if was_forgotten:
                self._unpublished |= self._listeners.keys() | self._pollers.keys()
            for code, marks in list(self._pollers.items()):
                for mark in [mark for mark, until in marks.items() if until < time.monotonic()]:
                    del marks[mark]
                    self._unpublished.add(code)
                if not marks:
                    del self._pollers[code]


def _batches(codes: Iterable[str]) -> Iterable[list[str]]:
    listed = list(codes)
    for start in range(0, len(listed), ROOMS_AT_ONCE):
        if start:
            time.sleep(0.001)
        yield listed[start : start + ROOMS_AT_ONCE]
