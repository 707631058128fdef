"""Rooms in one file, for the workers of one machine."""

import itertools
import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from client_app.store.database import StoreError, Trouble

POLL_SECONDS = 0.025
BUSY_SECONDS = 3
CHANGES_KEPT = 10_000
WRITES_BETWEEN_CHECKPOINTS = 100
TROUBLES: dict[int, Trouble] = {
    sqlite3.SQLITE_FULL: "full",
    sqlite3.SQLITE_READONLY: "unwritable",
    sqlite3.SQLITE_CANTOPEN: "unwritable",
    sqlite3.SQLITE_IOERR: "unwritable",
}


def _error_code(error: Exception) -> int:
    """Return SQLite's primary code for an error, which is the low byte of the full one."""
    return int(getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CANTOPEN)) & 0xFF


class SqliteSession:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def execute(self, sql: str, values: Sequence[object] = ()) -> sqlite3.Cursor:
        # SQLite's own wait for a lock would stop every request in this worker. Sleeping does not.
        give_up = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                return self.connection.execute(sql, values)
            except sqlite3.OperationalError as error:
                if _error_code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                    raise
            time.sleep(0.001)

    def announce(self, message: str) -> None:
        number = self.execute("INSERT INTO changes (message) VALUES (?)", [message]).lastrowid or 0
        self.execute("DELETE FROM changes WHERE number <= ?", [number - CHANGES_KEPT])

    def prepare(self) -> None:
        self.execute(
            "CREATE TABLE IF NOT EXISTS changes (number INTEGER PRIMARY KEY, message TEXT)"
        )


class SqliteDatabase:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._idle: list[SqliteSession] = []
        self._sessions = threading.BoundedSemaphore(8)  # each holds open files
        self._writes = itertools.count()

    @contextmanager
    def session(self, *, write: bool) -> Iterator[SqliteSession]:
        if not self._sessions.acquire(timeout=BUSY_SECONDS):
            raise StoreError("unreachable", f"{self._path}: too many requests are waiting")
        session = None
        try:
            session = self._take()
            if write:
                if next(self._writes) % WRITES_BETWEEN_CHECKPOINTS == 0:
                    self._checkpoint(session)
                session.execute("BEGIN IMMEDIATE")
            yield session
            if write:
                session.execute("COMMIT")
            self._idle.append(session)
            session = None
        except (sqlite3.Error, OSError) as error:
            trouble = TROUBLES.get(_error_code(error), "unreachable")
            raise StoreError(trouble, f"{self._path}: {error}") from None
        finally:
            if session:
                session.connection.close()  # which undoes its unfinished transaction
            self._sessions.release()

    def _checkpoint(self, session: SqliteSession) -> None:
        """Copy the log into the file, with every writer locked out.

        SQLite would do it beside other writers, which before 3.51.3 can corrupt the file.
        """
        session.execute("BEGIN IMMEDIATE")
        with closing(self._take().connection) as other:
            other.execute("PRAGMA wal_checkpoint")
        session.execute("COMMIT")

    def _take(self) -> SqliteSession:
        try:
            return self._idle.pop()
        except IndexError:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        session = SqliteSession(
            sqlite3.connect(self._path, timeout=0, isolation_level=None, check_same_thread=False)
        )
        try:
            session.execute("PRAGMA journal_mode = WAL")  # readers and the writer never wait
            session.execute("PRAGMA wal_autocheckpoint = 0")  # see _checkpoint
            session.execute("PRAGMA synchronous = FULL")  # a commit outlasts a power cut
            session.execute("PRAGMA foreign_keys = ON")
        except sqlite3.Error:
            session.connection.close()
            raise
        return session

    def announcements(self) -> Iterator[set[str] | None]:
        """Poll the table of changes and yield new ones: SQLite cannot call other processes."""
        with self.session(write=False) as session:
            ((seen,),) = session.execute("SELECT COALESCE(MAX(number), 0) FROM changes").fetchall()
        yield None
        while True:
            time.sleep(POLL_SECONDS)
            with self.session(write=False) as session:
                sql = "SELECT number, message FROM changes WHERE number > ? ORDER BY number"
                rows = session.execute(sql, [seen]).fetchall()
            if rows:
                missed_some = rows[0][0] > seen + 1
                seen = rows[-1][0]
                yield None if missed_some else {message for _, message in rows}
