"""The geometry of a board: its lines, its symmetries and its distances."""

from functools import lru_cache
from string import ascii_lowercase
from typing import NamedTuple

from api_server.engine.core.bits import Bits, bits_of
from api_server.engine.errors import ShapeError, quote

MIN_SIDE = 3
MAX_SIDE = 20
GRIDS_CACHED = 32


class Grid(NamedTuple):
    rows: int = 3
    columns: int = 3
    win_length: int = 3

    @property
    def size(self) -> int:
        return self.rows * self.columns

    def square_name(self, cell: int) -> str:
        """A column's letter and a row's number from the top, such as h8."""
        row, column = divmod(cell, self.columns)
        return f"{ascii_lowercase[column]}{row + 1}"


@lru_cache(GRIDS_CACHED)
def lines_of(grid: Grid) -> tuple[Bits, ...]:
    """Every run of `win_length` cells: across, down and on both diagonals."""
    rows, columns, length = grid
    lines = []
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        run = bits_of(step * (down * columns + across) for step in range(length))
        for row in range(rows - down * (length - 1)):
            for column in range(columns):
                if 0 <= column + across * (length - 1) < columns:
                    lines.append(run << row * columns + column)
    return tuple(lines)


@lru_cache(GRIDS_CACHED)
def symmetries(grid: Grid) -> tuple[tuple[int, ...], ...]:
    """List where each rotation or reflection of the board sends each cell."""
    rows, columns = range(grid.rows), range(grid.columns)
    maps = []
    for down in (rows, rows[::-1]):
        for across in (columns, columns[::-1]):
            maps.append(tuple(row * grid.columns + column for row in down for column in across))
            if grid.rows == grid.columns:
                maps.append(tuple(column * grid.rows + row for row in down for column in across))
    return tuple(maps)


def near_marks(grid: Grid, empty: Bits) -> Bits:
    """The empty cells within two steps of a mark."""
    board, not_left_edge, not_right_edge = _borders(grid)
    near = board & ~empty
    for _ in range(2):
        leftwards, rightwards = (near & not_left_edge) >> 1, (near & not_right_edge) << 1
        near |= leftwards | rightwards
        upwards, downwards = near >> grid.columns, near << grid.columns & board
        near |= upwards | downwards
    return near & empty


def distance_from_centre(grid: Grid, cell: int) -> int:
    row, column = divmod(cell, grid.columns)
    return (2 * row - grid.rows + 1) ** 2 + (2 * column - grid.columns + 1) ** 2


@lru_cache(GRIDS_CACHED)
def _borders(grid: Grid) -> tuple[Bits, Bits, Bits]:
    board = bits_of(range(grid.size))
    left_edge = bits_of(range(0, grid.size, grid.columns))
    right_edge = bits_of(range(grid.columns - 1, grid.size, grid.columns))
    return board, board & ~left_edge, board & ~right_edge


def make_grid(rows: int | None, columns: int | None, win_length: int | None) -> Grid:
    """Make a grid from checked sizes. If only one side is given, the grid is square."""
    if rows is None:
        rows = MIN_SIDE if columns is None else columns
    if columns is None:
        columns = rows
    check_sides(rows, columns)
    longer = max(rows, columns)
    if win_length is None:
        if longer > MIN_SIDE:
            raise ShapeError(
                f"A {rows}x{columns} board needs win_length: "
                f"say how many in a row win, from {MIN_SIDE} to {longer}. "
                "Or choose the variant that it belongs to, such as ultimate or gomoku."
            )
        win_length = MIN_SIDE
    if not MIN_SIDE <= win_length <= longer:
        raise ShapeError(
            f"win_length is {quote(win_length)}, but on a {rows}x{columns} board "
            f"it must be from {MIN_SIDE} to {longer}. For another board, give rows and columns."
        )
    return Grid(rows, columns, win_length)


def check_sides(rows: int | None, columns: int | None) -> None:
    for name, length in (("rows", rows), ("columns", columns)):
        if length is not None and not MIN_SIDE <= length <= MAX_SIDE:
            raise ShapeError(
                f"The number of {name} is {quote(length)}; use from {MIN_SIDE} to {MAX_SIDE}."
            )
