"""The moves of a game, and the marks that they put on the board."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from client_app.api.variants import Variant

EMPTY = " "

Mark = Literal["X", "O"]
Winner = Literal["X", "O", "tie"]
OTHER: dict[str, Mark] = {"X": "O", "O": "X"}

Names = Mapping[str, str]  # what the sentences call each mark


def names_for(you: Mark | None, opponent: str = "the AI") -> Names:
    return {you: "you", OTHER[you]: opponent} if you else {"X": "X", "O": "O"}


class History(NamedTuple):
    """Moves on a board, from the first."""

    variant: Variant
    first: Mark
    moves: tuple[int, ...]
    in_order: bool = True  # False for a board of marks, where the order is made up

    @property
    def cells(self) -> list[str]:
        cells = [EMPTY] * self.variant.size
        for ply, cell in enumerate(self.moves):
            cells[cell] = self.mark_at(ply)
        return cells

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


def fit(cells: Sequence[int], variant: Variant) -> bool:
    """Whether these are different cells of this board, and so can be drawn and stored.

    Whether moves are legal is for the API to say.
    """
    return len(set(cells)) == len(cells) and all(0 <= cell < variant.size for cell in cells)
