"""The board: it draws a picture at any size, and turns clicks and keys into cells."""

import tkinter as tk
from collections.abc import Callable, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from api_server.engine.core.bits import listed
from api_server.engine.core.board import EMPTY, Board
from api_server.engine.core.grid import Grid
from tictactoe_tools.drawing import CellNames

PAGE, SURFACE, GRID, MUTED, ACCENT = "#f6f1e7", "#fffdf9", "#c4b9a1", "#5c6078", "#3d47b8"
LAST, SUGGESTED, BLUNDER, STRIKE = "#ece5d5", "#bfe8c8", "#f7b9ad", "#f5c443"
CLOSED = "#d9d2c3"
MARK_COLOURS = {"X": "#cc4327", "O": "#0c7a78"}
FADED_COLOURS = {"X": "#f0c4b8", "O": "#b5dad8"}
MARGIN = 24
STEPS = {"Left": (0, -1), "Right": (0, 1), "Up": (-1, 0), "Down": (1, 0)}
Box = tuple[float, float, float, float]  # left, top, right, bottom


class Picture(NamedTuple):
    board: Board
    last: int | None = None
    suggested: Sequence[int] = ()
    blunder: int | None = None
    lines: Sequence[Sequence[int]] = ()  # those that the advice is about


class BoardCanvas(tk.Canvas):
    def __init__(self, parent: tk.Misc, picture: Picture, choose: Callable[[int], None]) -> None:
        super().__init__(parent, width=480, height=480, bg=PAGE, highlightthickness=0, takefocus=1)
        self._choose = choose
        self.picture = picture
        self.cursor = self._centre_cell()
        self._shows_cursor = False  # until a key is used
        self.bind("<Configure>", lambda _: self._draw())
        self.bind("<Button-1>", self._on_click)
        self.bind("<Motion>", lambda event: self._preview(self._cell_at(event)))
        self.bind("<Key>", self._on_key)

    def show(self, picture: Picture) -> None:
        is_new_shape = picture.board.position.grid != self._grid
        self.picture = picture
        if is_new_shape:
            self.cursor = self._centre_cell()
        if picture.board.boards_in_play and self.cursor not in picture.board.legal_moves:
            self.cursor = picture.board.legal_moves[0]
        self._draw()

    @property
    def _grid(self) -> Grid:
        return self.picture.board.position.grid

    def _centre_cell(self) -> int:
        rows, columns, _ = self._grid
        return rows // 2 * columns + columns // 2

    def _frame(self) -> tuple[float, float, float]:
        """Return the board's left and top edges, and the side of a cell."""
        grid, width, height = self._grid, self.winfo_width(), self.winfo_height()
        side = max(1, min((width - 2 * MARGIN) / grid.columns, (height - 2 * MARGIN) / grid.rows))
        return (width - side * grid.columns) / 2, (height - side * grid.rows) / 2, side

    def centre_of(self, cell: int) -> tuple[float, float]:
        left, top, side = self._frame()
        row, column = divmod(cell, self._grid.columns)
        return left + (column + 0.5) * side, top + (row + 0.5) * side

    def _box(self, cell: int, share: float) -> Box:
        (x, y), reach = self.centre_of(cell), self._frame()[2] * share / 2
        return x - reach, y - reach, x + reach, y + reach

    def _cell_at(self, event: "tk.Event[tk.Canvas]") -> int | None:
        (left, top, side), grid = self._frame(), self._grid
        row, column = int((event.y - top) // side), int((event.x - left) // side)
        is_on_board = 0 <= row < grid.rows and 0 <= column < grid.columns
        return row * grid.columns + column if is_on_board else None

    def _on_click(self, event: "tk.Event[tk.Canvas]") -> None:
        self.focus_set()
        if (cell := self._cell_at(event)) is not None:
            self.cursor, self._shows_cursor = cell, False
            self._choose(cell)

    def _on_key(self, event: "tk.Event[tk.Canvas]") -> None:
        grid = self._grid
        if step := STEPS.get(event.keysym):
            row, column = divmod(self.cursor, grid.columns)
            row = min(max(row + step[0], 0), grid.rows - 1)
            column = min(max(column + step[1], 0), grid.columns - 1)
            self.cursor, self._shows_cursor = row * grid.columns + column, True
            self._draw()
        elif event.keysym in ("Return", "KP_Enter", "space"):
            self._shows_cursor = True
            self._choose(self.cursor)
        elif grid.size == 9 and event.char in tuple("123456789"):
            self._choose(int(event.char) - 1)

    def _draw(self) -> None:
        self.delete("all")
        board, last, suggested, blunder, lines = self.picture
        side = self._frame()[2]
        fills = {last: LAST} | dict.fromkeys(suggested, SUGGESTED) | {blunder: BLUNDER}
        playable = set(board.legal_moves)
        for cell, mark in enumerate(board.cells):
            is_closed = playable and mark == EMPTY and cell not in playable
            fill = fills.get(cell, CLOSED if is_closed else SURFACE)
            self.create_rectangle(self._box(cell, 1), fill=fill, outline=GRID)
        for guide in lines:
            ends = [self.centre_of(guide[0]), self.centre_of(guide[-1])]
            self.create_line(ends, fill=ACCENT, width=3, dash=(2, 6), tags="guide")
            for cell in guide:
                if board.cells[cell] == EMPTY and cell not in suggested:
                    self.create_oval(self._box(cell, 0.2), fill=STRIKE, outline=ACCENT)
        for cell, mark in enumerate(board.cells):
            is_fading = cell in board.fading
            self._draw_mark(self._box(cell, 0.56), mark, max(2, side / 10), is_fading)
        for cell in board.fading_later:
            left, _, right, bottom = self._box(cell, 0.68)
            self.create_text((left + right) / 2, bottom, text="oldest", fill=MUTED, anchor="n")
        self._draw_small_boards(side)
        if line := board.winning_line:
            parts = [listed(small.cells) for small in board.position.small_boards()]
            line = tuple(cells[4] for cells in parts if set(cells) & set(line)) or line
            path = [self.centre_of(cell) for cell in (line[0], *line)]  # Tk needs two points
            self.create_line(path, fill=STRIKE, width=side / 5, capstyle="round", tags="strike")
            self.tag_raise("mark")
        self._draw_names(side)
        if self._shows_cursor:
            self.create_rectangle(self._box(self.cursor, 0.94), outline=ACCENT, width=3)
            self._preview(self.cursor)

    def _draw_mark(self, box: Box, mark: str | None, width: float, is_fading: bool = False) -> None:
        left, top, right, bottom = box
        colour = (FADED_COLOURS if is_fading else MARK_COLOURS).get(mark or "", "")
        if mark == "O":
            self.create_oval(box, outline=colour, width=width, tags="mark")
        elif mark == "X":
            for ends in (box, (left, bottom, right, top)):
                self.create_line(ends, fill=colour, width=width, capstyle="round", tags="mark")
        if is_fading:
            middle = (left + right) / 2
            self.create_text(middle, bottom + width, text="vanishes next", fill=MUTED, anchor="n")

    def _around(self, small_board: int, share: float) -> Box:
        cells = listed(self.picture.board.position.small_boards()[small_board].cells)
        return self._box(cells[4], 3 * share)

    def _draw_small_boards(self, side: float) -> None:
        board = self.picture.board
        for number, small in enumerate(board.position.small_boards()):
            self.create_rectangle(self._around(number, 1), outline=MUTED, width=3)
            self._draw_mark(self._around(number, 0.7), board.winner_of(small.result), side / 4)
        for number in board.boards_in_play:
            self.create_rectangle(
                self._around(number, 0.97), outline=STRIKE, width=5, tags="in_play"
            )

    def _preview(self, cell: int | None) -> None:
        """Outline the small boards to which this move would send the other side."""
        self.delete("preview")
        board = self.picture.board
        if cell is not None and board.boards_in_play and cell in board.legal_moves:
            colour = MARK_COLOURS[board.opponent]
            for number in board.play(cell).boards_in_play:
                box = self._around(number, 0.88)
                self.create_rectangle(box, outline=colour, width=3, dash=(6, 4), tags="preview")

    def _draw_names(self, side: float) -> None:
        """Draw the squares' names: numbers in the cells, or else coordinates along the edges."""
        names, grid = CellNames(self._grid), self._grid
        font = ("TkDefaultFont", -int(min(max(side / 2, 7), 13)))

        def write(x: float, y: float, text: object) -> None:
            self.create_text(x, y, text=str(text), fill=MUTED, font=font)

        left, top, _ = self._frame()
        if names.numbered:
            for cell in range(grid.size):
                write(*self._box(cell, 0.8)[:2], names.name(cell))
            return
        for column in range(grid.columns):
            write(left + (column + 0.5) * side, top - MARGIN / 2, ascii_lowercase[column])
        for row in range(grid.rows):
            write(left - MARGIN / 2, top + (row + 0.5) * side, row + 1)
