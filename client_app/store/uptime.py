"""Counts the time in which the site could not take a move, so that clocks can give it back.

While any clock runs, each worker notes twice a second that it, the API and the store all answer.
A longer gap between two notes is an outage. So nothing has to notice one while it lasts.
"""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from client_app.game.room import now_ms
from client_app.store.database import Session, StoreError

BEAT_MS, OUTAGE_MS = 500, 1000
SPARE_MS = 5000  # the notes go on this long after the last deadline, which spares many writes
MOST_FAILURES = 240  # the next look at a running clock starts the notes again


def lost_so_far(seen_at: int, lost_ms: int) -> int:
    """Add any outage that is still going on to the stored total."""
    gap = now_ms() - seen_at
    return lost_ms + (gap if gap > OUTAGE_MS else 0)


class Uptime:
    def __init__(
        self, session: Callable[..., AbstractContextManager[Session]], is_api_up: Callable[[], bool]
    ) -> None:
        self._session, self._is_api_up = session, is_api_up
        self._is_watching = threading.Lock()

    def note(self) -> bool:
        """Note that the site can take a move now, if it can."""
        if not self._is_api_up():
            return False
        with self._session(write=True) as session:
            now = now_ms()
            session.execute(
                "UPDATE room_uptime SET seen_at = ?, lost_ms = lost_ms + "
                "CASE WHEN seen_at < ? THEN ? - seen_at ELSE 0 END WHERE seen_at < ?",
                [now, now - OUTAGE_MS, now, now - BEAT_MS // 2],
            )
        return True

    def need_until(self, session: Session, deadline: int, lost_ms: int) -> None:
        """Ask every worker to go on with its notes until this deadline, however it is put off."""
        sql = "UPDATE room_uptime SET needed_until = ? WHERE needed_until < ?"
        session.execute(sql, [deadline - lost_ms + SPARE_MS, deadline - lost_ms])

    def watch(self) -> None:
        """Make the notes in the background, for as long as they are needed."""
        if self._is_watching.acquire(blocking=False):
            threading.Thread(target=self._watch, daemon=True).start()

    def _watch(self) -> None:
        failures = 0
        while failures < MOST_FAILURES:
            failures += 1
            with suppress(StoreError):
                with self._session() as session:
                    sql = "SELECT 1 FROM room_uptime WHERE seen_at - lost_ms < needed_until"
                    if not session.execute(sql).fetchall():
                        break
                failures = 0 if self.note() else failures
            time.sleep(BEAT_MS / 1000)
        self._is_watching.release()
