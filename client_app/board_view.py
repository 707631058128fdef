"""A board, ready for the template to draw."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from client_app import wording
from client_app.history import EMPTY, History
from client_app.replies import MoveValue

LARGEST_SIDE_THAT_FITS = 5  # at 44 px a cell, on a 320 px screen


@dataclass
class Cell:
    index: int
    mark: str | None
    name: str  # for screen readers
    states: list[str]
    value: MoveValue | None


@dataclass
class BoardView:
    history: History
    winning_line: Sequence[int] = ()
    suggested: Collection[int] = ()
    blunder: int | None = None
    values: dict[int, MoveValue] = field(default_factory=dict)

    @property
    def side(self) -> int:
        return self.history.variant.side

    @property
    def large(self) -> bool:
        return self.side > LARGEST_SIDE_THAT_FITS

    @property
    def last(self) -> int | None:
        return self.history.moves[-1] if self.history.moves else None

    @property
    def focus(self) -> int:
        """The cell that a large board scrolls to."""
        notable = [*self.suggested, *self.history.moves[-1:], self.history.variant.size // 2]
        return notable[0]

    @property
    def cells(self) -> list[Cell]:
        return [self._cell(index, mark) for index, mark in enumerate(self.history.cells)]

    def centre(self, index: int) -> tuple[float, float]:
        row, column = divmod(index, self.side)
        return column + 0.5, row + 0.5

    def _cell(self, index: int, mark: str) -> Cell:
        value = self.values.get(index)
        states = {
            "last": "last move" if index == self.last else None,
            "in-line": "in the completed line" if index in self.winning_line else None,
            "suggested": "suggested" if index in self.suggested else None,
            "blunder": "the losing move" if index == self.blunder else None,
        }
        name = [
            wording.square_label(self.history.variant, index),
            "empty" if mark == EMPTY else mark,
            wording.value(value) if value else None,
            *states.values(),
        ]
        return Cell(
            index,
            None if mark == EMPTY else mark,
            ", ".join(filter(None, name)),
            [state for state, holds in states.items() if holds],
            value,
        )
