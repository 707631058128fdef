"""The reviews of large boards that all workers share: waiting, running and done.

Nothing here watches the queue. Each page that waits asks again, and whichever worker finds that
game's turn has come starts it. So a game whose reader has left, or whose worker has died, lapses.
"""

import time
from typing import Literal, NamedTuple

from client_app.store.rooms import Store

LAPSE_SECONDS = 10
KEPT_AT_MOST = 2000
Stage = Literal["waiting", "running", "done"]


class Place(NamedTuple):
    answer: str | None = None
    ahead: int = 0  # games that must be done before this one can start
    must_start: bool = False  # its turn has come, and the caller is the one to search it


def _now(plus_seconds: float = 0) -> int:
    """Return the time, `plus_seconds` from now, in milliseconds since 1970."""
    return round(1000 * (time.time() + plus_seconds))


class ReviewQueue:
    """The queue limits how many reviews run at once. Any method may raise StoreError."""

    def __init__(self, store: Store, at_once: int) -> None:
        self._store = store
        self._at_once = at_once

    def look(self, game: str) -> Place:
        """Put a game in the queue, or keep it there, and return its place."""
        with self._store.session() as session:
            sql = "SELECT stage, answer, expires_at FROM reviews WHERE game = ? AND expires_at > ?"
            rows = session.execute(sql, [game, _now()]).fetchall()
        stage, answer, expires_at = rows[0] if rows else ("waiting", None, 0)
        if stage != "waiting":
            return Place(answer)
        if expires_at < _now(LAPSE_SECONDS / 2):
            self._join(game)
        with self._store.session() as session:
            ((before,),) = session.execute(
                "SELECT COUNT(*) FROM reviews WHERE expires_at > ? AND (stage = 'running' OR "
                "stage = 'waiting' AND asked_at < (SELECT asked_at FROM reviews WHERE game = ?))",
                [_now(), game],
            ).fetchall()
        if before >= self._at_once:
            return Place(ahead=before - self._at_once + 1)
        return Place(must_start=self.move(game, "waiting", "running"))

    def move(
        self,
        game: str,
        before: Stage,
        after: Stage,
        seconds: float = LAPSE_SECONDS,
        answer: str | None = None,
    ) -> bool:
        """Move a game from one stage to another. Return False if another worker was first."""
        with self._store.session(write=True) as session:
            moved = session.execute(
                "UPDATE reviews SET stage = ?, expires_at = ?, answer = ? "
                "WHERE game = ? AND stage = ?",
                [after, _now(seconds), answer, game, before],
            )
            return bool(moved.rowcount)

    def _join(self, game: str) -> None:
        with self._store.session(write=True) as session:
            session.execute(
                "DELETE FROM reviews WHERE expires_at <= ? OR stage = 'done' AND game NOT IN "
                "(SELECT game FROM reviews ORDER BY asked_at DESC LIMIT ?)",
                [_now(), KEPT_AT_MOST],
            )
            session.execute(
                "INSERT INTO reviews VALUES (?, ?, ?, 'waiting', NULL) ON CONFLICT (game) "
                "DO UPDATE SET expires_at = excluded.expires_at WHERE reviews.stage = 'waiting'",
                [game, _now(), _now(LAPSE_SECONDS)],
            )
