"""Rooms in PostgreSQL, for replicas on several machines. It needs the `postgres` extra."""

import atexit
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

import psycopg
from psycopg_pool import ConnectionPool

from client_app.store.database import StoreError, Trouble
from service_common.logs import log_to_standard_output

CHANNEL = "tictactoe_rooms"
SET_UP_LOCK = 0x7474  # any number that all replicas agree on
POOL_SIZE = 8
WAIT_SECONDS = 2
QUIET_SECONDS = 10
TRUSTED_SECONDS = 0.2
# A server that stops answering must not hold a request for minutes.
OPTIONS: dict[str, Any] = {"autocommit": True, "connect_timeout": 3, "tcp_user_timeout": 5000}
TROUBLES: dict[type, Trouble] = {
    psycopg.errors.DiskFull: "full",
    psycopg.errors.ReadOnlySqlTransaction: "unwritable",
    psycopg.errors.InsufficientPrivilege: "unwritable",
}


@contextmanager
def _as_store_errors() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        trouble = TROUBLES.get(type(error), "unreachable")
        raise StoreError(trouble, f"PostgreSQL: {error}") from None


class PostgresSession:
    def __init__(self, connection: psycopg.Connection[Any]) -> None:
        self._connection = connection

    def execute(self, sql: str, values: Sequence[object] = ()) -> psycopg.Cursor[Any]:
        return self._connection.execute(sql.replace("?", "%s").encode(), values)

    def announce(self, message: str) -> None:
        self.execute("SELECT pg_notify(?, ?)", [CHANNEL, message])

    def prepare(self) -> None:
        self.execute("SELECT pg_advisory_xact_lock(?)", [SET_UP_LOCK])


class PostgresDatabase:
    def __init__(self, url: str) -> None:
        self._url = url
        self._trusted_until = 0.0
        self._pool = ConnectionPool(
            url,
            kwargs=OPTIONS,
            min_size=0,
            max_size=POOL_SIZE,
            timeout=WAIT_SECONDS,
            reconnect_timeout=WAIT_SECONDS,  # the next request tries again, with no long back-off
            configure=self._configure,
            check=self._check,
            open=True,
        )
        atexit.register(self._pool.close, timeout=0)  # a later close would fail loudly
        log_to_standard_output("psycopg.pool", logging.WARNING)  # it says why it cannot connect

    @staticmethod
    def _configure(connection: psycopg.Connection[Any]) -> None:
        connection.execute("SET statement_timeout = '3s'")

    def _check(self, connection: psycopg.Connection[Any]) -> None:
        """Check that a kept connection still lives. Under load, now and then is enough."""
        if time.monotonic() < self._trusted_until:
            return
        try:
            ConnectionPool.check_connection(connection)
        except psycopg.Error:
            self._pool.check()  # after a restart the others are dead too, so drop them at once
            raise
        self._trusted_until = time.monotonic() + TRUSTED_SECONDS

    @contextmanager
    def session(self, *, write: bool) -> Iterator[PostgresSession]:
        with (
            _as_store_errors(),
            self._pool.connection() as connection,
            connection.transaction() if write else nullcontext(),
        ):
            yield PostgresSession(connection)

    def announcements(self) -> Iterator[set[str] | None]:
        with _as_store_errors(), psycopg.connect(self._url, **OPTIONS) as connection:
            connection.execute(f"LISTEN {CHANNEL}")
            yield None
            while True:
                notices = connection.notifies(timeout=QUIET_SECONDS, stop_after=1)
                if messages := {notice.payload for notice in notices}:
                    yield messages
                else:
                    connection.execute("SELECT 1")  # silence may be a dead connection
