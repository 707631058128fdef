"""Which game a caller means: an entry of the catalogue, or a shape of their own."""

from dataclasses import replace
from typing import NamedTuple

from api_server.engine.catalogue import variant_named
from api_server.engine.errors import InputError, optional_boolean, optional_integer, quote
from api_server.engine.games.board import CLASSIC
from api_server.engine.games.grid import MAX_SIDE, MIN_SIDE, Grid
from api_server.engine.games.misere import Misere
from api_server.engine.games.position import Position


class Shape(NamedTuple):
    """What a caller said of the game. A board that comes with it may settle the rest."""

    rules: Position = CLASSIC  # a position of the rule set that is meant
    rows: int | None = None
    columns: int | None = None
    win_length: int | None = None

    def start(self) -> Position:
        return replace(self.rules, grid=make_grid(self.rows, self.columns, self.win_length))


_NOTHING_SAID = Shape()


def read_shape(
    variant: object = None,
    rows: object = None,
    columns: object = None,
    win_length: object = None,
    misere: object = None,
) -> Shape:
    if variant is rows is columns is win_length is misere is None:
        return _NOTHING_SAID
    asked = {
        "rows": optional_integer("rows", rows),
        "columns": optional_integer("columns", columns),
        "win_length": optional_integer("win_length", win_length),
    }
    misere = optional_boolean("misere", misere)
    if variant is None:
        return Shape(Misere() if misere else CLASSIC, **asked)
    start = variant_named(variant).start
    actual = shape_fields(start)
    for name, value in (*asked.items(), ("misere", misere)):
        if value not in (None, actual[name]):
            raise InputError(
                "invalid_shape",
                f"The variant {quote(variant)} has {name} {str(actual[name]).lower()}, "
                f"not {quote(value).lower()}. Leave {name} out, or the variant.",
            )
    return Shape(start, *start.grid)


def shape_fields(position: Position) -> dict[str, int]:
    """The fields that describe a game without naming a variant."""
    return {**position.grid._asdict(), "misere": isinstance(position, Misere)}


def make_grid(rows: int | None, columns: int | None, win_length: int | None) -> Grid:
    """One side alone means a square."""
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
    return Grid(rows, columns, win_length)


def check_side(name: str, length: int) -> None:
    if not MIN_SIDE <= length <= MAX_SIDE:
        raise InputError(
            "invalid_shape",
            f"The number of {name} is {quote(length)}; use from {MIN_SIDE} to {MAX_SIDE}.",
        )
