"""What the store needs of a database. `sqlite.py` and `postgres.py` each provide it."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, Protocol

Trouble = Literal["unreachable", "unwritable", "full", "newer"]


class StoreError(Exception):
    """The store cannot be used just now. The message is for the log."""

    def __init__(self, trouble: Trouble, detail: str) -> None:
        super().__init__(detail)
        self.trouble = trouble


class Cursor(Protocol):
    @property
    def rowcount(self) -> int: ...

    def fetchall(self) -> list[Any]: ...


class Session(Protocol):
    def execute(self, sql: str, values: Sequence[object] = (), /) -> Cursor:
        """Run `sql`, in which each ? stands for one of the values."""

    def announce(self, message: str, /) -> None:
        """Send the message to every listener, once this transaction is stored."""

    def prepare(self) -> None:
        """Lock other workers out of the set-up, and add the tables that this database needs."""


class Database(Protocol):
    """A database connects when it is first used, and again after any error."""

    def session(self, *, write: bool) -> AbstractContextManager[Session]:
        """Open a session. With `write` it is one transaction, stored when the `with` ends."""

    def announcements(self) -> Iterator[set[str] | None]:
        """Yield the announced messages for ever, or None when some may have been missed."""
