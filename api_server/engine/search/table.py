"""The transposition table: what is known of positions that a search may meet again."""

from collections.abc import Hashable
from functools import cache
from itertools import count
from typing import Any, TypeVar

Entry = TypeVar("Entry")
GAME_BITS = 16  # room for every grid, under each rule set
_numbers = count()


class TranspositionTable(dict[Hashable, Entry]):
    """The table empties itself when it is full, so that it cannot grow without end."""

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self._capacity = capacity

    def store(self, key: Hashable, entry: Entry) -> None:
        if len(self) >= self._capacity:
            self.clear()
        self[key] = entry


@cache
def game_number(*game: Hashable) -> int:
    """Number a game. The number goes into each key, so that games can share one table."""
    return next(_numbers)


class Tables(dict[str, TranspositionTable[Any]]):
    """The tables that outlive a search, each made when it is first wanted."""

    def named(self, name: str, capacity: int) -> TranspositionTable[Any]:
        return self.setdefault(name, TranspositionTable(capacity))
