"""Plays a student's whole program by typing and clicking at random, and spies on its bot."""

import ast
import builtins
import enum
import inspect
import random
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple
from unittest.mock import patch

from tictactoe_tools.audit.inside.calling import cells_of
from tictactoe_tools.audit.inside.holders import layout_of, written
from tictactoe_tools.audit.inside.loading import EVENT_LOOPS, AskedForInput, Loader, StandIn
from tictactoe_tools.audit.inside.source import Function, Source, name_of, parse

MOST_ACTIONS = 150
DIGITS = ["012", "123", "012345678", "123456789"]
PAIRS = [[f"{r}{gap}{c}" for r in n for c in n] for n in ("012", "123") for gap in " ,"]
SQUARES = [letter + number for letter in "abcABC" for number in "123"]
WORDS = ["y", "n", "yes", "no", "X", "O"]
NEWEST = 10  # most clicks go to so many buttons, since a menu's are soon gone
SCREENS = [(0, 300), (0, 600), (-250, 250), (-3, 3)]  # where a click may land


class SeenBoard(NamedTuple):
    layout: str
    cells: tuple[str, ...]
    keys: str  # as in a Convention


# What the bot could read at one moment, by the expression that names each variable.
# A plain value is kept as its code, and any other as its text inside a tuple.
Look = dict[str, SeenBoard | str | tuple[str]]


def as_seen(value: object) -> SeenBoard | str | tuple[str]:
    cells = tuple(map(written, cells_of(value) or ()))
    is_word = isinstance(value, str) and len(set(cells)) > 3
    if cells and not is_word and "<" not in "".join(cells):
        keys = repr(sorted(value, key=str)[-9:]) if isinstance(value, dict) else ""
        return SeenBoard(layout_of(value), cells, keys)
    if value is None or type(value) in (bool, int, float, str) or isinstance(value, enum.Enum):
        return re.sub(r"^(-?)inf$", r"\g<1>1e999", written(value))
    return (re.sub(r" at 0x\w+", "", repr(value)),)


class Button(dict[str, object]):
    """It remembers its options, since a program may read its board from the buttons' texts."""

    config = configure = dict.update
    cget = dict.get

    def __getattr__(self, name: str) -> Any:
        return getattr(StandIn(name), name)

    __hash__, __eq__, __repr__ = object.__hash__, object.__eq__, object.__repr__  # type: ignore


class Player:
    """One run of a program, up to the bot's last call. The loader's seed fixes all its luck."""

    def __init__(self, source: Source, function: Function, loader: Loader, calls: int) -> None:
        self.actions = 0
        self._function, self._loader, self._rng = function, loader, random.Random(loader.seed)
        self._screen = SCREENS[(loader.seed or 0) % len(SCREENS)]
        self._looks: list[Look] = []
        self._most_looks = 2 * calls - 1
        self._used = source.names_used_by(function)
        words = sorted(t[1:-1] for t in source.literals if re.fullmatch(r"'[\w-]{1,10}'", t))
        splits = "split" in map(name_of, source.nodes)
        self._kinds = [*DIGITS, *PAIRS * (1 + splits), SQUARES, WORDS, words or WORDS]
        self._keys = sorted({n for n in map(name_of, source.nodes) if n.startswith("K_")})
        self._handlers: list[Callable[..., object]] = []
        self._answers: dict[int, Sequence[str]] = {}  # for each line that asks, the kind to give

    def play(self, program: Path) -> list[Look]:
        """Look at each call, and at the next turn. The last call's arguments stay in its module."""
        path = self._function.path
        for node in ast.walk(self._loader.edited.setdefault(path, parse(path))):
            if isinstance(node, ast.FunctionDef) and node.lineno == self._function.node.lineno:
                node.body[:0] = ast.parse("_spy and _spy(globals(), locals())").body
        vars(builtins)["_spy"] = self._spy
        with (
            patch("builtins.input", self._type),
            patch.object(StandIn, "__call__", lambda part, *a, **k: self._use(part.__name__, a, k)),
        ):
            self._loader.run_as_program(program)
        vars(builtins)["_spy"] = None
        return self._looks

    def _spy(self, names: dict[str, Any], arguments: dict[str, Any]) -> None:
        vars(builtins)["_spy"] = None  # until the person's turn, so a search runs at full speed
        self._names, self._arguments = names, {f"the_{n}": v for n, v in arguments.items()}
        names.update(self._arguments)
        self._look()

    def _look(self) -> None:
        found = self._arguments | {n: v for n, v in self._names.items() if n in self._used}
        for _ in range(2):  # as far as self.game.board
            found = {n: v for n, v in found.items() if not (callable(v) or inspect.ismodule(v))}
            for name, value in list(found.items()):
                parts = getattr(value, "__dict__", {}).keys() & self._used
                found |= {f"{name}.{part}": getattr(value, part) for part in sorted(parts)}
        self._looks.append({name: as_seen(value) for name, value in found.items()})
        if len(self._looks) >= self._most_looks:
            self.actions += MOST_ACTIONS
            raise AskedForInput

    def _act(self) -> None:
        self.actions += 1
        if self.actions > MOST_ACTIONS:
            raise AskedForInput
        if len(self._looks) % 2:
            self._look()
        vars(builtins)["_spy"] = self._spy

    def _type(self, _prompt: object = "") -> str:
        """A question mostly gets the kind of answer that it, or the one before it, has had."""
        self._act()
        line = sys._getframe(1).f_lineno
        is_new = line not in self._answers
        if is_new or (not self._looks and self._rng.random() < 0.5):
            earlier = [*self._answers.values()][-1:] * len(self._kinds) if is_new else []
            self._answers[line] = self._rng.choice(self._kinds + earlier)
        return self._rng.choice(self._answers[line])

    def _use(self, name: str, given: tuple[Any, ...], named: dict[str, Any]) -> object:
        """Stand in for a call to tkinter, turtle or pygame, and click where it waits for that."""
        x, y = (self._rng.randint(*self._screen) for _ in "xy")
        event = SimpleNamespace(x=x, y=y, pos=(x, y), button=1)
        handlers: list[Any] = [h for h in (*given, *named.values()) if _is_handler(h)]
        if name.endswith("Var"):
            held = [named.get("value", "")]
            return SimpleNamespace(get=lambda: held[-1], set=held.append)
        if name == "Radiobutton" and "variable" in named:
            handlers.append(partial(named["variable"].set, named.get("value")))
        if name == "after" and handlers:
            return handlers[0](*given[2:])
        self._handlers += handlers
        while name in EVENT_LOOPS and self._handlers:
            self._act()
            handler = self._rng.choice(self._handlers[-NEWEST if self.actions % 4 else 0 :])
            parameters = inspect.signature(handler).parameters.values()
            needs = sum(p.default is p.empty for p in parameters)
            with suppress(Exception):  # a window outlives an error in a handler
                handler(*([event] if needs == 1 else event.pos[:needs]))
        if name == "get":  # pygame's events: perhaps a key, then clicks with a pause between
            self._act()
            is_key = self._keys and self.actions == 1 and self._rng.random() < 0.7
            kind = self._rng.choice(["KEYDOWN"] if is_key else ["MOUSEBUTTONDOWN", "MOUSEBUTTONUP"])
            event.type, event.key = StandIn(kind), StandIn(self._rng.choice(self._keys or [""]))
            return [event][: self.actions % 2]
        answers = {"get_pos": event.pos, "collidepoint": self._rng.random() < 0.2}
        return Button(named) if name == "Button" else answers.get(name, StandIn("result"))


def _is_handler(value: object) -> bool:
    return inspect.isroutine(value) or isinstance(value, partial)
