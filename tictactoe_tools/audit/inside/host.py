"""Answers the auditor's requests, one line of JSON each way. A request names a method of Host."""

import ast
import json
import os
import reprlib
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tictactoe_tools.audit.convention import PLACED, Convention
from tictactoe_tools.audit.inside import cs50, limits
from tictactoe_tools.audit.inside.calling import Caller, readings_of
from tictactoe_tools.audit.inside.detecting import Detector, Probe
from tictactoe_tools.audit.inside.holders import COUNTER
from tictactoe_tools.audit.inside.loading import Loader, OutOfTime, describe_error
from tictactoe_tools.audit.inside.source import Function, Source

Reply = dict[str, Any]
SMALLEST_CACHE = 10


class Forgetful(dict[Any, Any]):
    """Keeps only its latest entry, so that `table[key] = value; return table[key]` still works."""

    def __setitem__(self, key: Any, value: Any) -> None:
        self.clear()
        super().__setitem__(key, value)


class Host:
    def __init__(self, root: str, seconds: float, in_class: bool) -> None:
        self._seconds, self._is_in_class = seconds, in_class
        self._loader = Loader(Path(root), statement_seconds=seconds / 3)
        self._loader.install()
        if in_class:
            limits.apply()

    def detect(
        self,
        files: list[str],
        name: str | None,
        is_one_file: bool,
        wanted: list[str],
        probes: list[Any],
    ) -> Reply:
        paths = list(map(Path, files))
        source = Source(paths)
        if name:
            functions = self._named(source, paths[0], name)
        else:  # a file that only runs a bot from beside it has none of its own
            functions = (source.candidates(paths[0]) if is_one_file else []) or source.candidates()
        detector = Detector(source, self._loader, [Probe(*probe) for probe in probes], wanted)
        try:
            if self._is_in_class or not functions:
                found = detector.detect(functions, self._seconds / 2)
            else:
                found = detector.detect_named(functions[0], self._seconds / 2)
        except OutOfTime:
            return {"timeout": "gave no answer on a nearly full board; --timeout allows more"}
        problems = [*source.problems, *self._loader.skipped]
        return {
            "convention": found and asdict(found),
            # A fault in one of these would go unseen, so the report names them.
            "passed_over": [
                f.name
                for f in functions
                if found and f.name in detector.tried and f.name != found.function
                if found.function in {reached.name for reached in source.reached_from(f)}
            ],
            "unknown_state": self._unknown_state(source, functions, found) if found else [],
            "uses_chance": source.uses_chance,
            "tried": [f"{function} {what}" for function, what in detector.tried.items()],
            "cut_short": sorted(detector.cut_short),
            "problems": list(dict.fromkeys(problems))[:4],
        }

    def _unknown_state(
        self, source: Source, functions: list[Function], how: Convention
    ) -> list[str]:
        """Counters that the game keeps beside the board, and that our call does not set."""
        path = self._loader.root / how.file
        values = vars(self._loader.load(path))
        return sorted(
            name
            for function in functions
            if (function.path, function.name) == (path, how.function)
            for name in source.game_state_behind(function)
            if COUNTER.search(name.lower()) and isinstance(values.get(name), int)
            if f"{name} = " not in how.before
        )

    def _named(self, source: Source, path: Path, name: str) -> list[Function]:
        """The name may be that of a function, a class, a method, or anything else callable."""
        own = [f for f in source.functions if f.path == path]
        if found := [f for f in own if f.name == name] or [f for f in own if f.node.name == name]:
            return found
        if found := [f for f in source.candidates() if f.owner == name]:
            return found
        if path in source.trees and callable(vars(self._loader.load(path)).get(name)):
            stand_in = ast.parse(f"def {name}(): pass").body[0]
            assert isinstance(stand_in, ast.FunctionDef)
            return [Function(path, stand_in)]
        if path in source.trees:
            source.problems.append(f"{path.name} has no attribute {name!r} that can be called")
        return []

    def use(self, convention: dict[str, Any]) -> Reply:
        self._how = how = Convention(**convention)
        self._module = self._loader.load(self._loader.root / how.file)
        if "import" in how.before:  # the class of its board may be in another folder
            sys.path += {str(path.parent) for path in self._loader.root.glob("*/*.py")}
        self._caller = Caller(self._module, how)
        self._sizes = {id(table): len(table) for _, _, table in self._tables()}
        return {}

    def ask(self, board: str, mark: str) -> Reply:
        outcome = self._caller.call(board, mark)
        cell = readings_of(outcome).get((self._how.part, self._how.reply))
        if cell is not None:
            return {"cell": cell}
        if self._how.reply == PLACED:
            return {"illegal_move": "did not put one mark on the board"}
        returned = reprlib.repr(outcome.returned)[:60]
        return {"illegal_move": f"returned {returned}, which is not a cell"}

    def check_helpers(self) -> Reply:
        return {"faults": cs50.check_helpers(self._module, self._how)}

    def switch_off_caches(self) -> Reply:
        """Each dict that has grown since the bot was loaded stops remembering."""
        names = []
        for place, name, table in self._tables():
            if len(table) >= self._sizes.get(id(table), 0) + SMALLEST_CACHE:
                place[name] = Forgetful()
                names.append(name)
        return {"names": sorted(set(names))}

    def _tables(self) -> list[tuple[dict[str, Any], str, dict[Any, Any]]]:
        places = [vars(module) for module in self._loader.modules.values()]
        places.append(getattr(vars(self._module).get("the_bot"), "__dict__", {}))
        return [
            (place, name, value)
            for place in places
            for name, value in place.items()
            if type(value) is dict and not name.startswith("__")
        ]


def main(settings: str) -> None:
    sys.dont_write_bytecode = True  # from here on, so that our own modules are compiled only once
    # Keep the real streams for the auditor; the bot may print, and reads nothing.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    # The student may have a package of the same name as ours.
    ours = ("api_server", "tictactoe_tools")
    for name in [name for name in sys.modules if name.partition(".")[0] in ours]:
        del sys.modules[name]
    host, process = Host(**json.loads(settings)), os.getpid()
    for request in map(json.loads, requests):
        try:
            reply = getattr(host, request.pop("do"))(**request)
        except BaseException as error:  # sys.exit() too
            reply = {"crash": describe_error(error)}
        if os.getpid() != process:
            os._exit(0)  # a copy that the bot forked must not answer as well
        replies.write(json.dumps(reply) + "\n")
