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
        """Each ? in `sql` stands for one of the values."""

    def announce(self, message: str, /) -> None:
        """Tell every listener, once this transaction is stored."""

    def prepare(self) -> None:
        """Keep other workers from setting up at the same time, and add own tables."""


class Database(Protocol):
    """It connects when it is first used, and again after any error."""

    def session(self, *, write: bool) -> AbstractContextManager[Session]:
        """With `write`, one transaction, which is safely stored when the `with` ends."""

    def announcements(self) -> Iterator[set[str] | None]:
        """What is announced, for ever. None means that something may have been missed."""
