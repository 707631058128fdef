"""A board, ready for the template to draw."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

from client_app.api.history import EMPTY, History
from client_app.api.replies import MoveValue
from client_app.pages import wording
from client_app.pages.advice import Advice


@dataclass
class Cell:
    index: int
    mark: str | None
    name: str  # for screen readers
    states: list[str]
    value: MoveValue | None
    number: int | None


@dataclass
class BoardView:
    history: History
    winning_line: Sequence[int] = ()
    suggested: Collection[int] = ()
    blunder: int | None = None
    values: dict[int, MoveValue] = field(default_factory=dict)
    numbered: Sequence[int] = ()  # the stones of a forced line, or the best candidates

    @property
    def side(self) -> int:
        return self.history.variant.side

    @property
    def has_coordinates(self) -> bool:
        return self.side > 3

    @property
    def letters(self) -> str:
        return ascii_lowercase[: self.side]

    @property
    def last(self) -> int | None:
        return self.history.moves[-1] if self.history.moves else None

    @property
    def cells(self) -> list[Cell]:
        return [self._cell(index, mark) for index, mark in enumerate(self.history.cells)]

    def point_out(self, advice: Advice) -> None:
        """Mark every square that the advice names."""
        self.suggested = advice.squares
        if advice.ply is not None:
            self.blunder = self.history.moves[advice.ply]

    def centre(self, index: int) -> tuple[float, float]:
        row, column = divmod(index, self.side)
        return column + 0.5, row + 0.5

    def _cell(self, index: int, mark: str) -> Cell:
        value = self.values.get(index)
        number = self.numbered.index(index) + 1 if index in self.numbered else None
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
            f"number {number}" if number else None,
            *states.values(),
        ]
        return Cell(
            index,
            None if mark == EMPTY else mark,
            ", ".join(filter(None, name)),
            [state for state, holds in states.items() if holds],
            value,
            number,
        )
