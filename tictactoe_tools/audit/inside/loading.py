"""Loads a student's files, even those that start a game or open a window as they are imported.

A file runs one top-level statement at a time. One that waits for a person, fails or never
ends is left behind, and the definitions after it are still made.
"""

import __future__

import ast
import builtins
import copy
import importlib.util
import os
import signal
import sys
import time
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

from tictactoe_tools.audit.inside.source import parse

WINDOW_MODULES = {"pygame", "tkinter", "turtle", "customtkinter", "pyglet", "PyQt5", "PyQt6"}
WAITS_FOR_A_PERSON = {"mainloop", "done", "exitonclick", "get", "wait", "poll", "exec", "exec_"}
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


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """In CPU time, so that a busy machine changes nothing. Windows has no such timer."""
    if sys.platform == "win32":
        yield
        return
    outer = signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *outer)


def describe_error(error: BaseException) -> str:
    if isinstance(error, AskedForInput):
        return "asked a person for input"
    ours = (str(Path(__file__).parent), "<", sys.base_prefix, sys.prefix)
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    where = f" ({Path(theirs[-1].filename).name}, line {theirs[-1].lineno})" if theirs else ""
    return f"raised {type(error).__name__}: {error}"[:160] + where


def _snapshot(value: Any) -> object:
    """A copy of anything small enough to be a board."""
    with suppress(Exception):
        if len(value) <= 10:
            return copy.deepcopy(value)
    return value


class StandIn(ModuleType):
    """Takes the place of a window library, and of everything in it."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return ["Tk", "Button", "Label", "Frame", "Canvas", "StringVar", "messagebox"]
        if name.startswith("__"):
            raise AttributeError(name)
        return StandIn(name)

    def __call__(self, *_: object, **__: object) -> "StandIn":
        return _raise(AskedForInput) if self.__name__ in WAITS_FOR_A_PERSON else StandIn("result")

    def __mro_entries__(self, _bases: object) -> tuple[()]:
        return ()


class Loader:
    """Also an import hook, so that the files which the bot imports are loaded the same way."""

    def __init__(self, root: Path, statement_seconds: float) -> None:
        self.root = root
        self.skipped: list[str] = []  # why statements were left behind, other than for input
        self.modules: dict[Path, ModuleType] = {}
        # Each file's variables as they were first set, before any game was played on them.
        self.first_values: dict[Path, dict[str, object]] = {}
        self._seconds = statement_seconds

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, lambda *_: _raise(OutOfTime))
        vars(builtins).update(_Interrupt=Interrupt, input=lambda *_: _raise(AskedForInput))
        sleep = time.sleep
        # Pausing "to think" and clearing the screen only cost time here.
        vars(time)["sleep"] = lambda seconds: sleep(seconds * (seconds > DRAMATIC_PAUSE_SECONDS))
        system = os.system
        vars(os)["system"] = lambda command: 0 if command in ("cls", "clear") else system(command)

    def find_spec(
        self, name: str, path: Sequence[str] | None, _target: object = None, /
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in WINDOW_MODULES:
            return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader) and self._is_theirs(spec.origin):
            spec.loader = self  # type: ignore[assignment]
            return spec
        return None

    def _is_theirs(self, origin: str | None) -> bool:
        path = Path(origin or "")
        return path.is_relative_to(self.root) and "site-packages" not in path.parts

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return None if spec.origin else StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        if isinstance(module, StandIn):
            return
        path = Path(str(module.__file__))
        self.modules[path] = module
        tree = parse(path)
        for node in ast.walk(tree):
            if isinstance(node, ast.Try):
                interrupt = ast.Name("_Interrupt", ast.Load())
                node.handlers.insert(0, ast.ExceptHandler(interrupt, None, [ast.Raise()]))
        for statement in ast.fix_missing_locations(tree).body:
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
            where = f"{path.name}, line {statement.lineno}"
            self.skipped.append(f"{where}, did not end in {seconds:.3g} s")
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
            self.exec_module(sys.modules.setdefault(name, importlib.util.module_from_spec(spec)))
        return self.modules[path]
