"""Calls a bot by a convention, and reads the cell out of whatever comes back."""

import operator
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from tictactoe_tools.audit.convention import PLACED, REPLIES, Convention
from tictactoe_tools.audit.inside.loading import AskedForInput

_compiled = cache(compile)
FIELD_PAIRS = (("row", "col"), ("row", "column"), ("r", "c"), ("x", "y"), ("i", "j"))
Readings = dict[tuple[str, str], int]


class Outcome(NamedTuple):
    before: list[Any]
    after: list[Any] | None  # the board that the bot was given, once it has returned
    returned: Any
    own: Any  # how the bot's mark is written


class Caller:
    def __init__(self, module: ModuleType, convention: Convention) -> None:
        self._names = vars(module)
        self._convention = convention
        self._bots: dict[str, object] = {}
        self.litters = False  # whether it has left more than one new mark on its board
        self._filled = cache(convention.fill)  # each position is asked many times
        if convention.layout.startswith("numpy"):
            self._names["numpy"] = import_module("numpy")

    def call(self, text: str, mark: str, seed: int = 0) -> Outcome:
        how, names = self._convention, self._names
        random.seed(0)  # an object that tosses for its mark must get the same one each time
        if how.once:
            if mark not in self._bots:
                exec(self._filled(how.once, text, mark), names)
                self._bots[mark] = names["the_bot"]
            names["the_bot"] = self._bots[mark]
        setting_up = self._filled(how.setting_up, text, mark)
        exec(_compiled(setting_up, "<audit>", "exec"), names)
        holder = _compiled(how.holder, "<audit>", "eval")
        before = cells_of(eval(holder, names)) or []
        for name in {"random", "numpy.random"} & sys.modules.keys():
            sys.modules[name].seed(seed)
        try:
            returned = eval(_compiled(self._filled(how.call, text, mark), "<audit>", "eval"), names)
        except (SystemExit, AskedForInput):
            # Having made the game's last move, many a program quits or offers another game.
            if cells_of(eval(holder, names)) == before:
                raise
            returned = None
        after = cells_of(eval(holder, names))
        self.litters |= sum(map(operator.ne, before, after or ())) > 1
        return Outcome(before, after, returned, eval(how.x if mark == "X" else how.o, names))


def _plain(value: Any) -> Any:
    numpy = sys.modules.get("numpy")
    return value.tolist() if numpy and isinstance(value, numpy.ndarray) else value


def cells_of(board: Any) -> list[Any] | None:
    """The nine cells of a board in any layout, or None if it is not one."""
    board = _plain(board)
    if isinstance(board, dict):
        board = [board[key] for key in sorted(board, key=str)]
    if not isinstance(board, list | tuple | str):
        return None
    if len(board) == 3 and all(isinstance(row, list | tuple) and len(row) == 3 for row in board):
        return [cell for row in board for cell in row]
    return list(board[-9:]) if len(board) in (9, 10) else None


def _whole_number(value: Any) -> int | None:
    if isinstance(value, str):
        return int(value) if value.isdecimal() and len(value) < 9 else None
    with suppress(TypeError):
        return None if isinstance(value, bool) else operator.index(value)
    return None


def _written(value: Any) -> object:
    """A reply as REPLIES writes it: a number, a pair of numbers, or None."""
    value = _plain(value)
    if isinstance(value, list | tuple):
        return tuple(map(_whole_number, value)) if len(value) == 2 else None
    for first, second in FIELD_PAIRS:
        if hasattr(value, first) and hasattr(value, second):
            return _whole_number(getattr(value, first)), _whole_number(getattr(value, second))
    return _whole_number(value)


def parts_of(returned: Any) -> Iterator[tuple[str, Any]]:
    """Each place where the move may be, beside a score."""
    yield "", returned
    returned = _plain(returned)
    if isinstance(returned, list | tuple) and 1 <= len(returned) <= 4:
        yield from ((f"[{place}]", item) for place, item in enumerate(returned))
        if len(returned) > 2:
            yield from (("[:2]", returned[:2]), ("[1:3]", returned[1:3]))
        elif isinstance(returned[-1], list | tuple):
            yield "[-1][:2]", returned[-1][:2]
        if isinstance(returned[0], tuple) and returned[0]:
            yield "[0][-1]", returned[0][-1]
    elif isinstance(returned, dict):
        yield from ((f"[{key!r}]", item) for key, item in list(returned.items())[:5])
    elif hasattr(returned, "__dict__"):
        yield from ((f".{name}", item) for name, item in list(vars(returned).items())[:9])


def readings_of(outcome: Outcome) -> Readings:
    """The cell that the bot means, for each (part, form of reply) that makes sense of it."""
    found: Readings = {}
    for part, value in parts_of(outcome.returned):
        written = _written(value)
        found |= {(part, form): c.index(written) for form, c in REPLIES.items() if written in c}
        for board in (cells_of(value), None if part else outcome.after):
            changed = [n for n, cell in enumerate(board or ()) if cell != outcome.before[n]]
            if board and len(changed) == 1 and board[changed[0]] == outcome.own:
                found.setdefault((part, PLACED), changed[0])
    return found
