"""The moves of a game, as the API is asked about them."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from client_app.game.catalogue import Variant

Mark = Literal["X", "O"]
OTHER: dict[str, Mark] = {"X": "O", "O": "X"}

# Who a mark is to the reader of a page.
Role = Literal["you", "ai", "friend", "mark"]
Roles = Mapping[str, Role]


def roles_for(you: Mark | None, opponent: Role = "ai") -> Roles:
    return {you: "you", OTHER[you]: opponent} if you else {"X": "mark", "O": "mark"}


class History(NamedTuple):
    """A history holds the moves of one game, from the first."""

    variant: Variant
    first: Mark
    moves: tuple[int, ...]
    in_order: bool = True  # False for a board of marks, where the order is made up
    gave_up: Mark | None = None  # the side that resigned here, or ran out of time

    def marks_on(self, board: list[str], first_ply: int = 0) -> list[str]:
        """Return `board` with each move's mark on its cell. Only the API knows other effects."""
        marks = {cell: self.mark_at(ply) for ply, cell in enumerate(self.moves) if ply >= first_ply}
        return [marks.get(cell, mark) for cell, mark in enumerate(board)]

    @property
    def to_move(self) -> Mark:
        return self.mark_at(len(self.moves))

    def mark_at(self, ply: int) -> Mark:
        return OTHER[self.first] if ply % 2 else self.first

    def up_to(self, length: int) -> "History":
        return History(self.variant, self.first, self.moves[:length])

    def with_marks_swapped(self) -> "History":
        return self._replace(first=OTHER[self.first])

    def then(self, cell: int) -> "History":
        return History(self.variant, self.first, (*self.moves, cell))
