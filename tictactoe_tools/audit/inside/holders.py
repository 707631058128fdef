"""Finds the variables in which a program keeps its own board."""

import enum
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from tictactoe_tools.audit.convention import empty_cell
from tictactoe_tools.audit.inside.calling import cells_of

COUNTER = re.compile(
    r"count|moves|num|marked|filled|left|empty|remain|avail|free|history|round|turn|first"
)
NUMBERED = ("'<1>'", "<0>", "<1>", "'<0>'")


class Holder(NamedTuple):
    """Somewhere that the program keeps its own board, which shows what a board looks like."""

    making: str  # statements that make it
    place: str  # an expression for the board
    state: str  # statements that bring the rest of it into line
    layout: str
    empty: str
    has_counters: bool


def written(cell: object) -> str:
    return f"{type(cell).__name__}.{cell.name}" if isinstance(cell, enum.Enum) else repr(cell)


def _shape_of(board: Any) -> tuple[str, str] | None:
    """The layout and the empty cell, if this is an empty board."""
    if not (cells := cells_of(board)):
        return None
    texts = list(map(written, cells))
    numbered = [e for e in NUMBERED if texts == [empty_cell(e, cell) for cell in range(9)]]
    if not numbered and (len(set(texts)) > 1 or len(texts[0]) > 24 or texts[0][0] in "[<("):
        return None
    return layout_of(board), (numbered or texts)[0]


def layout_of(board: Any) -> str:
    if hasattr(board, "tolist"):
        return "numpy" if len(board) == 3 else "numpy-flat"
    if isinstance(board, dict):
        return "dict0" if 0 in board else "dict"
    by_length = {3: "nested", 9: "flat", 10: "flat1"}[len(board)]
    return {"str": "string", "tuple": "tuple"}.get(type(board).__name__, by_length)


def filling(place: str, layout: str) -> str:
    """Code that puts a position there. In place, since another name may hold the same board."""
    if layout.startswith("dict"):
        return f"{place}.update(<board>)"
    return f"{place}{'' if layout in ('string', 'tuple') else '[:]'} = <board>"


def holders_among(making: str, prefix: str, names: Any, used: set[str]) -> Iterator[Holder]:
    for name, board in names.items():
        if name.startswith(("the_", "__")) or not (shape := _shape_of(board)):
            continue
        state, has_counters = [], False
        for other, value in names.items():
            lower = other.lower()
            if other == name or other not in used or other.isupper() or callable(value):
                continue
            if re.search("turn|current|to_?move|next", lower) and value in [*"XOxo"]:
                state.append(f"{prefix}{other} = <mark>")
            elif COUNTER.search(lower) and isinstance(value, int | list | set):
                has_counters = True
                if value in (0, 9):
                    state.append(f"{prefix}{other} = {'<left>' if value else '<made>'}")
        yield Holder(making, prefix + name, "\n".join(state), *shape, has_counters)
