"""Which game a caller means: an entry of the catalogue, or a shape of their own."""

import math
from dataclasses import replace
from typing import NamedTuple

from api_server.engine.catalogue import variant_named
from api_server.engine.core.grid import MIN_SIDE, check_sides, make_grid
from api_server.engine.core.position import Position
from api_server.engine.errors import ShapeError, optional_boolean, optional_integer, quote
from api_server.engine.games.in_a_row.rules import CLASSIC
from api_server.engine.games.misere.rules import Misere


class Shape(NamedTuple):
    """What a caller said of the game. A board that comes with it may settle the rest."""

    rules: Position = CLASSIC  # a position of the rule set that is meant
    rows: int | None = None
    columns: int | None = None
    win_length: int | None = None

    def start(self) -> Position:
        return replace(self.rules, grid=make_grid(self.rows, self.columns, self.win_length))

    def chosen(self) -> Position | None:
        return None if self == _NOTHING_SAID else self.start()

    def admits(self, rows: int, columns: int) -> bool:
        """Whether a board of that size could be meant. Without a win length, only 3x3 can."""
        longer = max(rows, columns)
        has_room = longer >= self.win_length if self.win_length else longer == MIN_SIDE
        return has_room and self.rows in (None, rows) and self.columns in (None, columns)

    def size_of(self, count: int) -> tuple[int, int]:
        """The rows and columns that a flat board of so many cells must have."""
        side = max(math.isqrt(count), MIN_SIDE)
        rows = self.rows or (count // self.columns if self.columns else side)
        return rows, self.columns or (count // self.rows if self.rows else side)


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
        check_sides(asked["rows"], asked["columns"])
        return Shape(Misere() if misere else CLASSIC, **asked)
    start = variant_named(variant).start
    actual = shape_fields(start)
    for name, value in (*asked.items(), ("misere", misere)):
        if value not in (None, actual[name]):
            raise ShapeError(
                f"The variant {quote(variant)} has {name} {str(actual[name]).lower()}, "
                f"not {quote(value).lower()}. Leave {name} out, or the variant."
            )
    return Shape(start, *start.grid)


def shape_fields(position: Position) -> dict[str, int]:
    """The fields that describe a game without naming a variant."""
    return {**position.grid._asdict(), "misere": isinstance(position, Misere)}
