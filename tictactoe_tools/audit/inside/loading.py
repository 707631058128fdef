"""Loads a student's files, even those that start a game or open a window as they are imported.

A file runs one top-level statement at a time. One that waits for a person, fails or never
ends is left behind, and the definitions after it are still made.
"""

import __future__

import _thread
import ast
import builtins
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
from contextlib import contextmanager
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import ModuleType
from typing import Any, ClassVar, NoReturn

from tictactoe_tools.audit.convention import OUR_DOING
from tictactoe_tools.audit.inside.confinement import REFUSAL
from tictactoe_tools.audit.inside.source import parse, stored

WINDOW_MODULES = {"pygame", "tkinter", "turtle", "customtkinter", "pyglet", "PyQt5", "PyQt6"}
EVENT_LOOPS = {"mainloop", "done", "exitonclick", "exec", "exec_"}
WAITS_FOR_A_PERSON = {*EVENT_LOOPS, "get", "poll", "showinfo", "askyesno", "askquestion"}
Trees = dict[Path, ast.Module]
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
    if isinstance(error, PermissionError) or REFUSAL in str(error):
        return f"tried to use the network, another program or others' files{where}{OUR_DOING}"
    if isinstance(error, FileNotFoundError | ModuleNotFoundError):
        missing = Path(str(getattr(error, "filename", None) or getattr(error, "name", ""))).name
        return f"needs {missing}, which is not there"[:120] + where + OUR_DOING
    if StandIn.__name__ in str(error):
        return f"needs its window{where}{OUR_DOING}"
    name = error.name if isinstance(error, NameError | AttributeError) else None
    if name and theirs and name in stored(ast.walk(parse(Path(theirs[-1].filename)))):
        return f"needs {name}{where}, which another part of it sets{OUR_DOING}"
    return f"raised {type(error).__name__}: {error}"[:160] + where


class StandIn(ModuleType):
    """Takes the place of a window library, and of everything in it."""

    __all__: ClassVar[list[str]]

    def __init__(self, name: object, *_: object, **__: object) -> None:
        if isinstance(name, str):  # or a subclass is calling `tk.Frame.__init__(self)`
            super().__init__(name)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return StandIn(name)

    def __call__(self, *_: object, **__: object) -> "StandIn":
        return _raise(AskedForInput) if self.__name__ in WAITS_FOR_A_PERSON else StandIn("result")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, StandIn) and self.__name__ == other.__name__

    def __hash__(self) -> int:
        return hash(self.__name__)

    def _measure(self, *_: object) -> int:
        """Sizes and places in a window may be anything."""
        return 1

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __truediv__ = __floordiv__ = _measure
    __setitem__ = __getitem__ = __lt__ = __le__ = __gt__ = __ge__ = _measure
    __iter__ = None

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        methods = {"__init__": lambda *_, **__: None, "__getattr__": StandIn.__getattr__}
        return (type("Widget", (), methods),)


class Loader:
    """Also an import hook, so that the files which the bot imports are loaded the same way."""

    def __init__(
        self, root: Path, seconds: float, seed: int | None = None, edited: Trees | None = None
    ) -> None:
        """Each statement may take `seconds`. With a `seed`, somebody will play the program."""
        self.root, self.seconds, self.seed = root, seconds, seed
        self.skipped: list[str] = []  # why statements were left behind, other than for input
        self.edited = edited or {}  # to run in place of these files
        self.modules: dict[Path, ModuleType] = {}

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        signal.signal(signal.SIGINT, lambda *_: _is_late() and _raise(OutOfTime))
        threading.Thread(target=_watch_the_time, daemon=True).start()
        vars(builtins).update(_Interrupt=Interrupt, input=lambda *_: _raise(AskedForInput))
        sleep = time.sleep
        # Pausing "to think" and clearing or colouring the screen only cost time here.
        vars(time)["sleep"] = lambda seconds: sleep(seconds * (seconds > DRAMATIC_PAUSE_SECONDS))
        vars(os)["system"] = lambda _command: 0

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
        self.modules.setdefault(path, module)  # a program may be imported again as it runs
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

    def _run(self, statement: ast.stmt, module: ModuleType, path: Path) -> None:
        is_idle = isinstance(statement, ast.While) and self.seed is None
        # Each statement is compiled alone, so it would miss a `from __future__` above it.
        flags = __future__.annotations.compiler_flag * ("annotations" in vars(module))
        try:
            code = compile(ast.Module([statement], []), str(path), "exec", flags)
            with time_limit(GAME_LOOP_SECONDS if is_idle else self.seconds):
                exec(code, vars(module))
        except (AskedForInput, EOFError, SystemExit):
            pass
        except OutOfTime:
            self.skipped.append(f"{path.name}, line {statement.lineno}, did not end in time")
        except Exception as error:
            self.skipped.append(f"loading {describe_error(error)}")

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    def load(self, path: Path, name: str = "") -> ModuleType:
        if path not in self.modules:
            sys.path[:0] = [str(path.parent), str(self.root)]
            sys.argv = [str(path), *["X"] * ((self.seed or 0) % 2)]  # it may want its mark there
            if (path.parent / "__init__.py").exists() and path.parent != self.root and not name:
                # so that its relative imports work
                name = ".".join(path.relative_to(self.root).with_suffix("").parts)
            name = name or (path.stem if path.stem not in sys.modules else f"student_{path.stem}")
            spec = importlib.util.spec_from_file_location(name, path, loader=self)  # type: ignore[arg-type]
            assert spec is not None
            random.seed(self.seed or 0)  # a toss for its mark must come out the same again
            self.exec_module(sys.modules.setdefault(name, importlib.util.module_from_spec(spec)))
        return self.modules[path]

    def run_as_program(self, path: Path) -> None:
        """Run a file from its start, with fresh copies of the files that it imports."""
        before = {
            name: sys.modules.pop(name)
            for name, module in list(sys.modules.items())
            if name == "__main__" or isinstance(getattr(module, "__loader__", None), Loader)
        }
        sys.meta_path.insert(0, self)
        try:
            self.load(path, "__main__")
        finally:
            sys.meta_path.remove(self)
            sys.modules.update(before)
