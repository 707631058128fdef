"""The reviews of large boards that all workers share: waiting, running and done.

Nothing here watches the queue. Each page that waits asks again, and whichever worker finds that
game's turn has come starts it. So a game whose reader has left, or whose worker has died, lapses.
"""

import time
from collections import Counter
from typing import Literal, NamedTuple

from client_app.store.rooms import Store

LAPSE_SECONDS = 10
SLOW_SECONDS = 3
FIRST_LOOK = "first look "  # begins the name of a quick review
KEPT_AT_MOST = 2000
Stage = Literal["waiting", "running", "done"]


class Place(NamedTuple):
    answer: str | None = None
    is_slow: bool = False  # it was first asked for some seconds ago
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

    def look(self, game: str, visitor: str) -> Place:
        """Put a game in the queue, or keep it there, and return its place."""
        with self._store.session() as session:
            sql = "SELECT stage, answer, asked_at, expires_at FROM review_jobs WHERE game = ?"
            rows = session.execute(f"{sql} AND expires_at > ?", [game, _now()]).fetchall()
        stage, answer, asked_at, expires_at = rows[0] if rows else ("waiting", None, _now(), 0)
        is_slow = asked_at < _now(-SLOW_SECONDS)
        if stage != "waiting":
            return Place(answer, is_slow)
        if expires_at < _now(LAPSE_SECONDS / 2):
            self._join(game, visitor)
        with self._store.session() as session:
            jobs = session.execute(
                "SELECT game, visitor, stage FROM review_jobs "
                "WHERE expires_at > ? AND stage != 'done' ORDER BY asked_at, game",
                [_now()],
            ).fetchall()
        if (ahead := self._count_ahead(game, visitor, jobs)) > 0:
            return Place(None, is_slow, ahead)
        return Place(None, is_slow, must_start=self.move(game, "waiting", "running"))

    def _count_ahead(self, game: str, visitor: str, jobs: list[tuple[str, str, Stage]]) -> int:
        """Visitors take turns. A first look waits only for its own visitor's earlier ones."""
        if game.startswith(FIRST_LOOK):
            own = [name for name, by, _ in jobs if by == visitor and name.startswith(FIRST_LOOK)]
            return own.index(game) if game in own else 0
        asked, turns = Counter[str](), {}
        for name, by, stage in jobs:
            if not name.startswith(FIRST_LOOK):
                asked[by] += 1
                turns[name] = 0 if stage == "running" else asked[by]
        in_order = sorted(turns, key=turns.__getitem__)
        return in_order.index(game) - self._at_once + 1 if game in turns else 0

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
                "UPDATE review_jobs SET stage = ?, expires_at = ?, answer = ? "
                "WHERE game = ? AND stage = ?",
                [after, _now(seconds), answer, game, before],
            )
            return bool(moved.rowcount)

    def _join(self, game: str, visitor: str) -> None:
        with self._store.session(write=True) as session:
            session.execute(
                "DELETE FROM review_jobs WHERE expires_at <= ? OR stage = 'done' AND game NOT IN "
                "(SELECT game FROM review_jobs ORDER BY asked_at DESC LIMIT ?)",
                [_now(), KEPT_AT_MOST],
            )
            session.execute(
                "INSERT INTO review_jobs VALUES (?, ?, ?, ?, 'waiting', NULL) "
                "ON CONFLICT (game) DO UPDATE SET expires_at = excluded.expires_at "
                "WHERE review_jobs.stage = 'waiting'",
                [game, visitor, _now(), _now(LAPSE_SECONDS)],
            )
