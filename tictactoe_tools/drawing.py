"""Boards, cells and values as the terminal shows them."""

import re
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

import click

from api_server.engine.core.bits import members
from api_server.engine.core.board import EMPTY, TIE, Board
from api_server.engine.core.grid import Grid
from api_server.engine.core.results import Fault
from api_server.engine.core.values import Outcome

COLOURS = {"X": "cyan", "O": "yellow"}
EFFECTS: dict[Fault | None, str] = {
    "wins": "completes a line",
    "misses_win": "passes up a win in one move",
    "blocks": "blocks a line",
    "blocks_one_of_several": "blocks one line, but leaves another",
    "misses_block": "leaves a line unblocked",
    "allows_win": "opens the way for the other side to complete a line",
    "forks": "makes two threats at once",
    "allows_fork": "allows two threats at once",
    "threat": "threatens to win",
    "blocks_fork": "keeps the other side from making two threats at once",
    "wins_small_board": "wins a small board",
    "completes_line": "completes a line, which loses",
    "allows_trap": "allows a trap that ends in two threats at once",
    "allows_squeeze": "lets the other side leave only squares that complete a line",
    "gives_up_win": "lets a sure win slip away",
    "gives_free_move": "gives the other side a free move",
    "gives_small_board": "lets the other side win a small board",
    "allows_line_on_oldest": "lets the other side line up with a mark that is about to vanish",
}


@dataclass(frozen=True)
class CellNames:
    """Cells go by number on small boards, and by coordinates such as h8 on large ones."""

    grid: Grid
    start: int = 1

    @property
    def numbered(self) -> bool:
        return self.grid.size <= 16

    @property
    def span(self) -> str:
        return f"{self.name(0)}-{self.name(self.grid.size - 1)}"

    def name(self, cell: int) -> str:
        return str(cell + self.start) if self.numbered else self.grid.square_name(cell)

    def either(self, cells: Iterable[int]) -> str:
        *others, last = map(self.name, cells)
        return f"{', '.join(others)} or {last}" if others else last

    def some_of(self, cells: Sequence[int]) -> str:
        if len(cells) <= 9:
            return self.either(cells)
        return f"an open one, such as {self.name(cells[0])}"

    def in_full(self, cell: int) -> str:
        row, column = (at + self._first_line for at in divmod(cell, self.grid.columns))
        square = self.grid.square_name(cell)
        name = f"{self.name(cell)} ({square})" if self.numbered else square
        return f"{name}: row {row}, column {column}"

    def ways_to_type(self) -> str:
        cell, first = 1, self._first_line
        ways = {
            self.name(cell): "its number",
            self.grid.square_name(cell): "a letter for the column, then the row from the top",
            f"{first} {first + 1}": f"the row, then the column, from {first}; a comma works too",
        }
        return "\n".join(f"  {example:10}{meaning}" for example, meaning in ways.items())

    @property
    def _first_line(self) -> int:
        """Return the number of the first row and column: the first cell's, or 1 on large boards."""
        return self.start if self.numbered else 1

    def read(self, text: str) -> int:
        """Read the cell that a player typed, or raise ValueError with a message for them."""
        if match := re.fullmatch(r"([a-z]) ?(\d{1,8})", text):
            row, column = int(match[2]) - 1, ascii_lowercase.index(match[1])
            span = f"a1-{self.grid.square_name(self.grid.size - 1)}"
            remedy = f"Type one of {span}."
        elif match := re.fullmatch(r"\(?(\d{1,8})(?: *, *| +)(\d{1,8})\)?", text):
            first = self._first_line
            row, column = int(match[1]) - first, int(match[2]) - first
            last_row, last_column = self.grid.rows - 1 + first, self.grid.columns - 1 + first
            remedy = f"Rows run {first}-{last_row}, and columns {first}-{last_column}."
        elif self.numbered:
            return self._read_number(text)
        else:
            example = self.name(self.grid.size // 2)
            raise ValueError(f"That is not a square. Type a column and a row, such as {example}.")
        if 0 <= row < self.grid.rows and 0 <= column < self.grid.columns:
            return row * self.grid.columns + column
        raise ValueError(f"That square is out of range. {remedy}")

    def _read_number(self, text: str) -> int:
        if not re.fullmatch(r"[+-]?\d+", text):
            raise ValueError(f"That is not a number. Type one of {self.span}, or help.")
        if len(text) < 9 and 0 <= (cell := int(text) - self.start) < self.grid.size:
            return cell
        raise ValueError(f"That number is out of range. Type one of {self.span}.")


def draw(
    board: Board,
    names: CellNames,
    labels: Mapping[int, str] | None = None,
    stressed: Sequence[int] = (),
) -> str:
    """Draw the board, with `labels` on its empty squares; by default their numbers, or dots.

    By default, too, a dash marks an empty square that the rules close for now.
    """
    grid = board.position.grid
    if labels is None:
        is_open = set(board.legal_moves or range(grid.size))
        labels = {
            cell: "-" if cell not in is_open else names.name(cell) if names.numbered else "."
            for cell in range(grid.size)
        }
    texts = [
        labels.get(cell, ".") if mark == EMPTY else mark for cell, mark in enumerate(board.cells)
    ]
    for cell in board.fading:
        texts[cell] = texts[cell].lower()
    width = max(map(len, [".", *labels.values()]))
    cells = [
        click.style(
            text.rjust(width),
            fg=COLOURS.get(text),
            bold=text in COLOURS or None,
            dim=text not in COLOURS or None,
            reverse=cell in stressed or None,
        )
        for cell, text in enumerate(texts)
    ]
    rows = [cells[start : start + grid.columns] for start in range(0, grid.size, grid.columns)]
    if names.numbered:
        rule = "+".join(["-" * (width + 2)] * grid.columns)
        lines = [f"\n{rule}\n".join(" " + " | ".join(row) for row in rows)]
    else:
        letters = [letter.rjust(width) for letter in ascii_lowercase[: grid.columns]]
        lines = _with_edges(board, letters, rows, width)
    for cell in board.fading:
        lines.append(f"\nThe {texts[cell]} on {names.name(cell)} is fading: it vanishes next.")
    for cell in board.fading_later:
        lines.append(f"The {board.opponent} on {names.name(cell)} is that side's oldest.")
    if len(in_play := board.boards_in_play) == 1:
        first, *_, last = members(board.position.small_boards()[in_play[0]].cells)
        span = f"{names.name(first)}-{names.name(last)}"
        lines.append(f"\n{board.mover} must play in {span}. A - is out of play.")
    elif in_play:
        lines.append(f"\n{board.mover} may play in any open small board.")
    return "\n".join(lines)


def _with_edges(board: Board, letters: list[str], rows: list[list[str]], width: int) -> list[str]:
    """Draw the rows with their coordinates, and any small boards with a map of their winners."""
    results = [board.winner_of(small.result) for small in board.position.small_boards()]
    if not results:
        return [
            f"   {' '.join(letters)}",
            *(f"{n:2} {' '.join(row)}" for n, row in enumerate(rows, 1)),
        ]

    def in_threes(cells: list[str], gap: str) -> str:
        return gap.join(" ".join(cells[at : at + 3]) for at in (0, 3, 6))

    lines = [f"{number:2} {in_threes(row, ' | ')}" for number, row in enumerate(rows, 1)]
    signs = [{None: ".", TIE: "="}.get(result, str(result)) for result in results]
    for row in range(3):
        lines[row] += f"     {' '.join(signs[3 * row : 3 * row + 3])}"
    rule = "   " + "-+-".join(["-" * (3 * width + 2)] * 3)
    heading = f"   {in_threes(letters, '   ')}     Small boards"
    return [heading, *lines[:3], rule, *lines[3:6], rule, *lines[6:]]


def draw_advice(
    board: Board, names: CellNames, suggested: Collection[int], lines: Iterable[Iterable[int]]
) -> str:
    """Draw the board with a * on each suggested square, and a ! on the rest of `lines`."""
    on_lines = [cell for line in lines for cell in line]
    labels = dict.fromkeys(on_lines, "!") | dict.fromkeys(suggested, "*")
    return draw(board, names, labels, on_lines)


def value_in_words(outcome: Outcome, plies: int | None, plies_exact: bool | None) -> str:
    if plies is None:
        return "a draw" if outcome == "draw" else "not proven"
    return f"a {outcome} {'in' if plies_exact else 'within'} {count(plies, 'move')}"


def estimate_in_words(estimate: float) -> str:
    """Put an estimate into words, but never as 0% or 100%, which would read as a proof."""
    if 0.01 <= estimate <= 0.99:
        return f"estimated at {estimate:.0%}"
    return "estimated under 1%" if estimate < 0.01 else "estimated over 99%"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def result_in_words(board: Board) -> str:
    return f"Player {board.winner} wins!" if board.winner != TIE else "It's a draw!"


def progress(games: Iterable[Any], total: int) -> Any:
    hidden = not sys.stderr.isatty()
    return click.progressbar(games, total, "Playing", hidden, show_pos=True, file=sys.stderr)
