"""Loads a student's files, even those that start a game or open a window as they are imported.

A file runs one top-level statement at a time. One that waits for a person, fails or never
ends is left behind, and the definitions after it are still made.
"""

import __future__

import _thread
import ast
import builtins
import copy
import importlib.util
import math
import os
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, NoReturn

from tictactoe_tools.audit.convention import OUR_DOING
from tictactoe_tools.audit.inside.source import parse, stored

WINDOW_MODULES = {"pygame", "tkinter", "turtle", "customtkinter", "pyglet", "PyQt5", "PyQt6"}
WAITS_FOR_A_PERSON = {"mainloop", "done", "exitonclick", "get", "wait", "poll", "exec", "exec_"}
LOOK_SECONDS = 0.02
GAME_LOOP_SECONDS = 1
DRAMATIC_PAUSE_SECONDS = 5


class Interrupt(BaseException):
    """Ends the student's code from outside. Not even a bare `except:` of theirs catches it."""


class AskedForInput(Interrupt):
    pass


class OutOfTime(Interrupt):
    pass


def _raise(kind: type[Interrupt]) -> NoReturn:
    raise kind


_deadlines = [math.inf]


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """In CPU time, so that a busy machine changes nothing."""
    _deadlines.append(time.process_time() + seconds)
    try:
        yield
    finally:
        _deadlines.pop()


def _is_late() -> bool:
    return time.process_time() > _deadlines[-1]


def _watch_the_time() -> None:
    """A thread, because Windows has no timer that interrupts."""
    while not threading.Event().wait(LOOK_SECONDS):
        if _is_late():
            _thread.interrupt_main()


def describe_error(error: BaseException) -> str:
    if isinstance(error, AskedForInput):
        return f"asked a person for input{OUR_DOING}"
    ours = (str(Path(__file__).parent), "<", sys.base_prefix, sys.prefix)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    where = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    if StandIn.__name__ in str(error):
        return f"needs its window{where}{OUR_DOING}"
    name = error.name if isinstance(error, NameError | AttributeError) else None
    if name and theirs and name in stored(ast.walk(parse(Path(theirs[-1].filename)))):
        return f"needs {name}{where}, which another part of it sets{OUR_DOING}"
    return f"raised {type(error).__name__}: {error}"[:160] + where


def _snapshot(value: Any) -> object:
    """A copy of anything small enough to be a board."""
    with suppress(Exception):
        if len(value) <= 10:
            return copy.deepcopy(value)
    return value


class StandIn(ModuleType):
    """Takes the place of a window library, and of everything in it."""

    __all__: ClassVar[list[str]]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return StandIn(name)

    def __call__(self, *_: object, **__: object) -> "StandIn":
        return _raise(AskedForInput) if self.__name__ in WAITS_FOR_A_PERSON else StandIn("result")

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        methods = {"__init__": lambda *_, **__: None, "__getattr__": StandIn.__getattr__}
        return (type("Widget", (), methods),)


class Loader:
    """Also an import hook, so that the files which the bot imports are loaded the same way."""

    def __init__(self, root: Path, statement_seconds: float) -> None:
        self.root = root
        self.skipped: list[str] = []  # why statements were left behind, other than for input
        self.edited: dict[Path, ast.Module] = {}  # to run in place of these files
        self.modules: dict[Path, ModuleType] = {}
        # Each file's variables as they were first set, before any game was played on them.
        self.first_values: dict[Path, dict[str, object]] = {}
        self._seconds = statement_seconds

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        signal.signal(signal.SIGINT, lambda *_: _is_late() and _raise(OutOfTime))
        threading.Thread(target=_watch_the_time, daemon=True).start()
        vars(builtins).update(_Interrupt=Interrupt, input=lambda *_: _raise(AskedForInput))
        sleep = time.sleep
        # Pausing "to think" and clearing the screen only cost time here.
        vars(time)["sleep"] = lambda seconds: sleep(seconds * (seconds > DRAMATIC_PAUSE_SECONDS))
        system = os.system
        vars(os)["system"] = lambda command: 0 if command in ("cls", "clear") else system(command)

    def find_spec(self, name: str, path: Any, _target: object = None, /) -> ModuleSpec | None:
        if name.partition(".")[0] in WINDOW_MODULES:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        spec = PathFinder.find_spec(name, path)
        file = Path((spec and spec.origin) or "")
        is_theirs = self.root in file.parents and "site-packages" not in file.parts
        if not (spec and is_theirs and file.suffix == ".py"):
            return None
        spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return None if spec.origin else StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if isinstance(module, StandIn):
            return
        path = Path(str(module.__file__))
        self.modules[path] = module
        tree = self.edited.get(path) or parse(path)
        # What `from tkinter import *` brings: every name that the file does not make itself.
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        used -= {*stored(ast.walk(tree)), *dir(builtins)}
        for node in ast.walk(tree):
            if isinstance(node, ast.Try):
                interrupt = ast.Name("_Interrupt", ast.Load())
                node.handlers.insert(0, ast.ExceptHandler(interrupt, None, [ast.Raise()]))
        for statement in ast.fix_missing_locations(tree).body:
            StandIn.__all__ = sorted(used - vars(module).keys())
            self._run(statement, module, path)
            first = self.first_values.setdefault(path, {})
            for name in sorted(vars(module).keys() - first.keys()):
                first[name] = _snapshot(vars(module)[name])

    def _run(self, statement: ast.stmt, module: ModuleType, path: Path) -> None:
        seconds = GAME_LOOP_SECONDS if isinstance(statement, ast.While) else self._seconds
        # Each statement is compiled alone, so it would miss a `from __future__` above it.
        flags = __future__.annotations.compiler_flag * ("annotations" in vars(module))
        try:
            code = compile(ast.Module([statement], []), str(path), "exec", flags)
            with time_limit(seconds):
                exec(code, vars(module))
        except (AskedForInput, EOFError, SystemExit):
            pass
        except OutOfTime:
            self.skipped.append(f"{path.name}, line {statement.lineno}, did not end in time")
        except Exception as error:
            self.skipped.append(f"loading {describe_error(error)}")

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def load(self, path: Path) -> ModuleType:
        if path not in self.modules:
            sys.path[:0] = [str(path.parent), str(self.root)]
            sys.argv = [str(path)]
            is_in_package = (path.parent / "__init__.py").exists() and path.parent != self.root
            name = path.stem if path.stem not in sys.modules else f"student_{path.stem}"
            if is_in_package:  # so that its relative imports work
                name = ".".join(path.relative_to(self.root).with_suffix("").parts)
            spec = importlib.util.spec_from_file_location(name, path, loader=self)  # type: ignore[arg-type]
            assert spec is not None
            random.seed(0)  # a program that tosses for its mark must get the same one each time
            self.exec_module(sys.modules.setdefault(name, importlib.util.module_from_spec(spec)))
            random.seed()
        return self.modules[path]
