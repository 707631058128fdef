"""The rules: a board's shape, positions on it, and how a game ends."""

from functools import lru_cache
from typing import NamedTuple

from api_server.engine.errors import InputError, quote
from api_server.engine.games.bits import Bits, bits_of, has_several, members

MIN_SIDE = 3
MAX_SIDE = 15
SMALL_BOARD_CELLS = 16
SHAPES_CACHED = 32


class Rules(NamedTuple):
    """Which game is played. In misère, whoever completes a line loses."""

    rows: int = 3
    columns: int = 3
    win_length: int = 3
    misere: bool = False

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def is_3x3(self) -> bool:
        return self.rows == self.columns == 3

    @property
    def is_small(self) -> bool:
        """Whether any position can be solved while a person waits."""
        return self.size <= SMALL_BOARD_CELLS


def make_rules(
    rows: int | None = None,
    columns: int | None = None,
    win_length: int | None = None,
    misere: bool = False,
) -> Rules:
    """Check a shape that somebody asked for. One side alone means a square."""
    if rows is None:
        rows = MIN_SIDE if columns is None else columns
    if columns is None:
        columns = rows
    check_side("rows", rows)
    check_side("columns", columns)
    longer = max(rows, columns)
    if win_length is None:
        if longer > MIN_SIDE:
            raise InputError(
                "invalid_shape",
                f"A {rows}x{columns} board needs win_length: "
                f"say how many in a row win, from {MIN_SIDE} to {longer}.",
            )
        win_length = MIN_SIDE
    if not MIN_SIDE <= win_length <= longer:
        raise InputError(
            "invalid_shape",
            f"win_length is {quote(win_length)}, but on a {rows}x{columns} board "
            f"it must be from {MIN_SIDE} to {longer}.",
        )
    return Rules(rows, columns, win_length, misere)


def check_side(name: str, length: int) -> None:
    if not MIN_SIDE <= length <= MAX_SIDE:
        raise InputError(
            "invalid_shape",
            f"The number of {name} is {quote(length)}; use from {MIN_SIDE} to {MAX_SIDE}.",
        )


@lru_cache(SHAPES_CACHED)
def line_masks(rules: Rules) -> tuple[Bits, ...]:
    """Every run of `win_length` cells: across, down and on both diagonals."""
    rows, columns, length, _ = rules
    masks = []
    for down, across in ((0, 1), (1, 0), (1, 1), (1, -1)):
        run = bits_of(step * (down * columns + across) for step in range(length))
        for row in range(rows - down * (length - 1)):
            for column in range(columns):
                if 0 <= column + across * (length - 1) < columns:
                    masks.append(run << row * columns + column)
    return tuple(masks)


@lru_cache(SHAPES_CACHED)
def symmetries(rules: Rules) -> tuple[tuple[int, ...], ...]:
    """Where each turn or mirror of the board sends each cell."""
    rows, columns = range(rules.rows), range(rules.columns)
    maps = []
    for down in (rows, rows[::-1]):
        for across in (columns, columns[::-1]):
            maps.append(tuple(row * rules.columns + column for row in down for column in across))
            if rules.rows == rules.columns:
                maps.append(tuple(column * rules.rows + row for row in down for column in across))
    return tuple(maps)


def completed_lines(rules: Rules, marks: Bits) -> list[Bits]:
    return [line for line in line_masks(rules) if line & marks == line]


class Position(NamedTuple):
    """The marks of the side to move and of the other side. Symbols play no part."""

    rules: Rules
    mine: Bits = 0
    theirs: Bits = 0

    @property
    def empty(self) -> Bits:
        return ((1 << self.rules.size) - 1) & ~(self.mine | self.theirs)

    def play(self, cell: int) -> "Position":
        return Position(self.rules, self.theirs, self.mine | 1 << cell)

    def mapped(self, symmetry: tuple[int, ...]) -> "Position":
        return Position(
            self.rules,
            bits_of(symmetry[cell] for cell in members(self.mine)),
            bits_of(symmetry[cell] for cell in members(self.theirs)),
        )

    def canonical(self) -> "Position":
        """The one position that stands for all its turns and mirrors."""
        return min(self.mapped(symmetry) for symmetry in symmetries(self.rules))


class Ending(NamedTuple):
    """How a game ended. `result` is 1, 0 or -1 for the side that would move next."""

    result: int
    line: tuple[int, ...] | None


@lru_cache(8192)
def ending(position: Position) -> Ending | None:
    """How the game ended, or None while it goes on."""
    rules = position.rules
    for marks, result in ((position.theirs, -1), (position.mine, 1)):
        if lines := completed_lines(rules, marks):
            return Ending(-result if rules.misere else result, _whole_run(lines))
    return None if position.empty else Ending(0, None)


def _whole_run(lines: list[Bits]) -> tuple[int, ...]:
    """The first line, with any marks that carry it on past the winning length."""
    run = lines[0]
    for line in lines[1:]:
        # Two lines that share two cells lie on one straight.
        if has_several(line & run):
            run |= line
    return tuple(members(run))
