"""Runs a learner's function in a process of its own: `python_host.py FILE FUNCTION`.

It writes one JSON line when the file is loaded, then one for each question.
"""

import importlib.util
import json
import operator
import os
import reprlib
import sys
import traceback
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from pathlib import Path
from typing import Any

BotFunction = Callable[[list[str], str], Any]


def load(path: Path, name: str) -> BotFunction:
    sys.path.insert(0, str(path.parent))
    sys.argv = [str(path)]
    loader = SourceFileLoader(path.stem, str(path))
    spec = importlib.util.spec_from_loader(path.stem, loader)
    assert spec is not None
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    function: BotFunction = getattr(module, name)
    if not callable(function):
        raise TypeError(f"{name} is not a function")
    return function


def crash(error: BaseException) -> dict[str, object]:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    ours = frame.filename == __file__ or frame.filename.startswith("<")
    place = "" if ours else f" ({Path(frame.filename).name}, line {frame.lineno})"
    return {"crash": f"raised {type(error).__name__}: {error}"[:160] + place}


def answer(function: BotFunction, question: str) -> dict[str, object]:
    cells, mark = question.split()
    try:
        cell = function(list(cells.replace(".", " ")), mark)
    except BaseException as error:  # sys.exit() too
        return crash(error)
    if isinstance(cell, bool) or not hasattr(cell, "__index__") or abs(cell) > 10**9:
        return {"illegal_move": f"returned {reprlib.repr(cell)[:60]}, which is not a cell"}
    return {"cell": operator.index(cell)}


def main(file: str, name: str) -> None:
    # Keep the real streams for the auditor; the bot may print, and reads nothing.
    questions, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    try:
        function = load(Path(file).resolve(), name)
    except BaseException as error:
        replies.write(json.dumps(crash(error)) + "\n")
        return
    replies.write("{}\n")
    for question in questions:
        replies.write(json.dumps(answer(function, question)) + "\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
