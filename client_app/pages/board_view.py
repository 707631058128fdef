"""A board, ready for the template to draw."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import isqrt
from statistics import multimode
from string import ascii_lowercase
from typing import Any, NamedTuple

from flask_babel import get_translations, gettext, ngettext
from markupsafe import Markup, escape

from client_app.api_client import current_catalogue
from client_app.game.catalogue import EMPTY, Picture, Variant, Winner
from client_app.game.history import OTHER, History
from client_app.game.record import Record
from client_app.game.replies import MoveValue
from client_app.pages import wording
from client_app.pages.advice import Advice

THUMBNAIL_SIDE = 7
KEPT_CELLS = 20_000
COUNTDOWN = 10  # moves before a limit on them


@dataclass
class Cell:
    index: int
    mark: str | None
    name: str  # for screen readers
    is_open: bool
    states: list[str]
    value: MoveValue | None
    number: int | None
    sends_to: Sequence[int]

    @cached_property
    def attributes(self) -> str:
        classes = " ".join(["cell", *self.states, *(f"to-{part}" for part in self.sends_to)])
        return f'id="cell-{self.index}" class="{classes}" aria-label="{escape(self.name)}"'

    def drawn(self, content: str, press: str, disabled: str, may_play: bool) -> str:
        """Draw the cell from pieces of markup. A template takes too long over 225 of them."""
        if not press:
            return f'<span role="img" {self.attributes}>{content}</span>'
        state = "" if may_play and self.is_open else disabled
        return f'<button {self.attributes} {press}{self.index}"{state}>{content}</button>'


# Most squares show only a mark or none, and are the same on every page of their language.
_PLAIN_CELLS: dict[tuple[object, ...], Cell] = {}


class Part(NamedTuple):
    """A part is one small board, measured in cells."""

    left: int
    top: int
    side: int
    winner: Winner | None


def cropped(variant: Variant, marks: list[str] | None) -> tuple[list[str] | None, int, int]:
    """Cut a large board down to the square around its marks. Gives the marks, rows and columns."""
    rows, columns = variant.rows, variant.columns
    if variant.start.small_boards or min(rows, columns) <= THUMBNAIL_SIDE:
        return marks, rows, columns
    taken = [divmod(cell, columns) for cell, mark in enumerate(marks or ()) if mark != EMPTY]
    spans = [(min(along), max(along) + 1) for along in zip(*taken or [(0, 0)], strict=True)]
    side = min(rows, columns, max(THUMBNAIL_SIDE, *(end - start for start, end in spans)))
    top, left = (
        min(max(0, (start + end - side) // 2), length - side)
        for (start, end), length in zip(spans, (rows, columns), strict=True)
    )
    cells = ((top + row) * columns + left + n for row in range(side) for n in range(side))
    return marks and [marks[cell] for cell in cells], side, side


@dataclass
class BoardView:
    history: History
    picture: Picture
    suggested: Collection[int] = ()
    blunder: int | None = None
    values: dict[int, MoveValue] = field(default_factory=dict)
    numbered: Sequence[int] = ()  # the stones of a forced line, or the best candidates
    lines: Sequence[Sequence[int]] = ()  # those that the advice is about
    safe: Collection[int] = ()  # in misère, those to tick

    @classmethod
    def of(cls, record: Record) -> "BoardView":
        return cls(record.history(current_catalogue()), record.picture(current_catalogue()))

    @property
    def winning_line(self) -> Sequence[int]:
        return self.picture.winning_line or ()

    @property
    def strike(self) -> list[tuple[float, float]]:
        """Return the points of the stroke through the winning cells, or their small boards."""
        won = [s.cells for s in self.picture.small_boards if set(s.cells) & set(self.winning_line)]
        middles = [cells[len(cells) // 2] for cells in won]
        return [self.centre(cell) for cell in middles or self.winning_line]

    @property
    def parts(self) -> list[Part]:
        parts = []
        for small in self.picture.small_boards:
            top, left = divmod(small.cells[0], self.variant.columns)
            parts.append(Part(left, top, isqrt(len(small.cells)), small.winner))
        return parts

    @property
    def parts_in_play(self) -> list[int]:
        moves = set(self.picture.legal_moves or ()) if not self.picture.winner else set()
        return [n for n, small in enumerate(self.picture.small_boards) if moves & set(small.cells)]

    @property
    def outlook(self) -> str:
        """Say which mark vanishes next, or in which small board the next move must be."""
        if fading := self.picture.fading:
            mark, name = self.history.to_move, wording.square(self.variant, fading[0])
            return str(gettext("The %(mark)s on %(square)s vanishes next.", mark=mark, square=name))
        return wording.where_to_play(self.parts_in_play)

    @property
    def news(self) -> str:
        """Say what a player could miss in an unfinished game. Pages show it in place of rules."""
        said, moves = [], self.history.moves
        latest = set(moves[-2:])
        for small in self.picture.small_boards:
            if latest & set(small.cells) and small.winner in OTHER and self.last is not None:
                said.append(gettext("%(mark)s won a small board.", mark=small.winner))
        if latest & set(self.picture.overlines):
            said.append(gettext("That row is too long, so it does not win."))
        if moves and len(self.parts_in_play) > 1:
            said.append(gettext("That leads to a finished board, so any yellow board is allowed."))
        left = self.variant.most_moves - len(moves)
        if self.variant.most_moves > self.variant.size and left <= COUNTDOWN:
            said.append(
                ngettext(
                    "It is a draw after %(num)d more move.",
                    "It is a draw after %(num)d more moves.",
                    left,
                )
            )
        return " ".join(said)

    @cached_property
    def _empty(self) -> str:
        return str(gettext("empty"))

    @property
    def variant(self) -> Variant:
        return self.history.variant

    @property
    def is_dense(self) -> bool:
        """Tell whether the board's squares are too small for tiles and words."""
        return max(self.variant.rows, self.variant.columns) > 6

    @cached_property
    def mostly_loses(self) -> bool:
        """Tell whether most moves on a dense board lose, so that the others should stand out."""
        losing = sum(value.outcome == "loss" for value in self.values.values())
        return self.is_dense and 2 * losing > len(self.values)

    @cached_property
    def has_win(self) -> bool:
        return any(value.outcome == "win" for value in self.values.values())

    @property
    def letters(self) -> str:
        return ascii_lowercase[: self.variant.columns]

    @property
    def line_loses(self) -> bool:
        owners = {self.picture.board[cell] for cell in self.winning_line}
        return OTHER.get(self.picture.winner or "") in owners

    @property
    def last(self) -> int | None:
        return self.history.moves[-1] if self.history.moves and self.history.in_order else None

    @property
    def cells(self) -> list[Cell]:
        on_guides = {cell for _, line in self.guides for cell in line}
        picture, cells = self.picture, []
        special = {*on_guides, *self.values, *self.numbered, *self.suggested, *self.winning_line}
        special |= {*self.history.moves[-1:], *picture.fading, *picture.fading_later, *self.safe}
        page = get_translations(), self.variant.rows, self.variant.columns, bool(picture.winner)
        legal = set(picture.legal_moves or ())
        for index, mark in enumerate(picture.board):
            is_special = index in special or index == self.blunder
            if is_special or picture.small_boards or picture.legal_moves is None:
                cells.append(self._cell(index, mark, index in on_guides))
                continue
            if (key := (page, index, mark, index in legal)) not in _PLAIN_CELLS:
                if len(_PLAIN_CELLS) > KEPT_CELLS:
                    _PLAIN_CELLS.clear()
                _PLAIN_CELLS[key] = self._cell(index, mark, is_on_guide=False)
            cells.append(_PLAIN_CELLS[key])
        return cells

    def drawn_cells(
        self, marks: dict[str | None, str], labelled: Callable[..., str], **button: Any
    ) -> Markup:
        contents = (
            (cell, labelled(cell, self) if cell.value or cell.number else marks[cell.mark])
            for cell in self.cells
        )
        return Markup("\n".join(cell.drawn(content, **button) for cell, content in contents))

    @property
    def guides(self) -> list[tuple[str, Sequence[int]]]:
        """List the advice's lines, each with the mark that holds most of it, or both if level."""
        board, lines = self.picture.board, () if self.picture.winner else self.lines
        return [
            ("".join(multimode(board[cell] for cell in line if board[cell] != EMPTY)), line)
            for line in lines
            if line and self.variant.has(line)
        ]

    @property
    def described(self) -> str:
        """Say where the marks are, so that a screen reader need not visit every square."""
        return " ".join(f"{cell.name}." for cell in self.cells if cell.mark or cell.states)

    def point_out(self, advice: Advice) -> None:
        """Mark every square that the advice names."""
        self.suggested, self.lines = advice.squares, advice.lines
        if advice.ply is not None:
            self.blame(advice.ply)

    def blame(self, ply: int) -> None:
        """Mark the move that lost, unless its mark has left the board."""
        cell, *later = self.history.moves[ply:]
        if cell not in later and self.picture.board[cell] != EMPTY:
            self.blunder = cell

    def centre(self, index: int) -> tuple[float, float]:
        row, column = divmod(index, self.variant.columns)
        return column + 0.5, row + 0.5

    def _cell(self, index: int, mark: str, is_on_guide: bool) -> Cell:
        value = self.values.get(index)
        number = {cell: n for n, cell in enumerate(self.numbered, 1)}.get(index)
        is_open = self.picture.is_open(index)
        may_hold = value and self.mostly_loses and value.outcome == "unknown" and not self.has_win
        is_closed = mark == EMPTY and not (is_open or self.picture.winner)
        is_oldest = index in self.picture.fading_later
        states = {
            "closed": gettext("not in play") if is_closed else None,
            "fading": gettext("fading: it vanishes next") if index in self.picture.fading else None,
            "oldest": gettext("oldest: it goes after that") if is_oldest else None,
            "last": gettext("last move") if index == self.last else None,
            "in-line": gettext("in the completed line") if index in self.winning_line else None,
            "on-guide": gettext("on a marked line") if is_on_guide else None,
            "holds": gettext("may hold") if may_hold else None,
            "safe": gettext("safe") if index in self.safe else None,
            "suggested": gettext("suggested") if index in self.suggested else None,
            "blunder": gettext("the losing move") if index == self.blunder else None,
        }
        name = [
            wording.square_label(self.variant, index),
            self._empty if mark == EMPTY else mark,
            wording.value(value) if value else None,
            gettext("number %(number)d", number=number) if number else None,
            *states.values(),
            *self._small_board_words(index),
        ]
        return Cell(
            index,
            None if mark == EMPTY else mark,
            ", ".join(filter(None, name)),
            is_open,
            [state for state, holds in states.items() if holds],
            value,
            number,
            self.picture.boards_after(index),
        )

    def _small_board_words(self, index: int) -> Iterator[str]:
        for small in self.picture.small_boards:
            if index in small.cells and small.winner in OTHER:
                yield gettext("in a board that %(mark)s won", mark=small.winner)
        if self.picture.sends_to and self.picture.is_open(index):
            yield wording.sends(OTHER[self.history.to_move], self.picture.boards_after(index))
