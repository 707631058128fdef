"""A board, ready for the template to draw."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from string import ascii_lowercase

from flask_babel import gettext

from client_app.api.calls import current_catalogue
from client_app.api.replies import MoveValue
from client_app.game.catalogue import EMPTY, Picture, Variant
from client_app.game.history import OTHER, History
from client_app.game.record import Record
from client_app.pages import wording
from client_app.pages.advice import Advice


@dataclass
class Cell:
    index: int
    mark: str | None
    name: str  # for screen readers
    is_open: bool
    states: list[str]
    value: MoveValue | None
    number: int | None


@dataclass
class BoardView:
    history: History
    picture: Picture
    suggested: Collection[int] = ()
    blunder: int | None = None
    values: dict[int, MoveValue] = field(default_factory=dict)
    numbered: Sequence[int] = ()  # the stones of a forced line, or the best candidates
    lines: Sequence[Sequence[int]] = ()  # those that the advice is about

    @classmethod
    def of(cls, record: Record) -> "BoardView":
        return cls(record.history(current_catalogue()), record.picture(current_catalogue()))

    @property
    def winning_line(self) -> Sequence[int]:
        return self.picture.winning_line or ()

    @property
    def variant(self) -> Variant:
        return self.history.variant

    @property
    def is_dense(self) -> bool:
        """Whether its squares are too small for tiles and words."""
        return max(self.variant.rows, self.variant.columns) > 6

    @property
    def letters(self) -> str:
        return ascii_lowercase[: self.variant.columns]

    @property
    def line_loses(self) -> bool:
        owners = {self.picture.board[cell] for cell in self.winning_line}
        return OTHER.get(self.picture.winner or "") in owners

    @property
    def last(self) -> int | None:
        return self.history.moves[-1] if self.history.moves else None

    @property
    def cells(self) -> list[Cell]:
        on_guides = {cell for _, line in self.guides for cell in line}
        marks = enumerate(self.picture.board)
        return [self._cell(index, mark, index in on_guides) for index, mark in marks]

    @property
    def guides(self) -> list[tuple[str, Sequence[int]]]:
        """Each line to draw, with the mark that has most of it."""
        board, lines = self.picture.board, () if self.picture.winner else self.lines
        return [
            (max(OTHER, key=[board[cell] for cell in line].count), line)
            for line in lines
            if line and self.variant.has(line)
        ]

    @property
    def described(self) -> str:
        """Where the marks are, so that a screen reader need not visit every square."""
        return " ".join(f"{cell.name}." for cell in self.cells if cell.mark or cell.states)

    def point_out(self, advice: Advice) -> None:
        """Mark every square that the advice names."""
        self.suggested, self.lines = advice.squares, advice.lines
        if advice.ply is not None:
            self.blunder = self.history.moves[advice.ply]

    def centre(self, index: int) -> tuple[float, float]:
        row, column = divmod(index, self.variant.columns)
        return column + 0.5, row + 0.5

    def _cell(self, index: int, mark: str, is_on_guide: bool) -> Cell:
        value = self.values.get(index)
        number = {cell: n for n, cell in enumerate(self.numbered, 1)}.get(index)
        is_open = self.picture.is_open(index)
        states = {
            "closed": gettext("closed")
            if mark == EMPTY and not (is_open or self.picture.winner)
            else None,
            "last": gettext("last move") if index == self.last else None,
            "in-line": gettext("in the completed line") if index in self.winning_line else None,
            "on-guide": gettext("on a marked line") if is_on_guide else None,
            "suggested": gettext("suggested") if index in self.suggested else None,
            "blunder": gettext("the losing move") if index == self.blunder else None,
        }
        name = [
            wording.square_label(self.variant, index),
            gettext("empty") if mark == EMPTY else mark,
            wording.value(value) if value else None,
            gettext("number %(number)d", number=number) if number else None,
            *states.values(),
        ]
        return Cell(
            index,
            None if mark == EMPTY else mark,
            ", ".join(filter(None, name)),
            is_open,
            [state for state, holds in states.items() if holds],
            value,
            number,
        )
