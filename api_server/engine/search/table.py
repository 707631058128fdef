"""A memory of positions that cannot grow without end."""

from typing import TypeVar

Entry = TypeVar("Entry")


class TranspositionTable(dict[int, Entry]):
    """Maps a node's key to what is known of it. When it is full it starts again."""

    def __init__(self, capacity: int) -> None:
        super().__init__()
        self._capacity = capacity

    def store(self, key: int, entry: Entry) -> None:
        if len(self) >= self._capacity:
            self.clear()
        self[key] = entry
