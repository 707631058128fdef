"""Answers the auditor's requests, one line of JSON each way. A request names a method of Host."""

import ast
import json
import os
import reprlib
import sys
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, cast

from tictactoe_tools.audit.convention import BUSIEST, KEEP_OUTPUT, PLACED, Convention
from tictactoe_tools.audit.inside import cs50
from tictactoe_tools.audit.inside.calling import Caller, readings_of
from tictactoe_tools.audit.inside.confinement import confine
from tictactoe_tools.audit.inside.detecting import Detector, Probe
from tictactoe_tools.audit.inside.edits import edits
from tictactoe_tools.audit.inside.loading import Loader, OutOfTime, describe_error
from tictactoe_tools.audit.inside.parameters import LEVEL
from tictactoe_tools.audit.inside.source import Function, Source
from tictactoe_tools.audit.inside.watching import replayed

Reply = dict[str, Any]
OUR_PACKAGES = ("api_server", "tictactoe_tools")
PASSED_OVER = "Only this function was audited: its caller {} gave no legal move."


class Host:
    def __init__(self, root: str, files: list[str], seconds: float, private: str | None) -> None:
        """`files` lie in `root`. The bot is confined to the `private` folder, if it has one."""
        self._files, self._seconds = [Path(root, file) for file in files], seconds
        self._confinement = confine(Path(private)) if private else ""
        self._loader = Loader(Path(root), seconds / 3)
        self._loader.install()

    def greet(self) -> Reply:
        return {"confinement": self._confinement}

    def detect(self, name: str | None, among: list[str], wanted: list[str], probes: Any) -> Reply:
        """`among` are the functions to try, each after its file's name."""
        source = Source(self._files)
        by_name = {f"{self._loader.name_of(f.path)}:{f.name}": f for f in source.functions}
        functions = self._named(source, name) if name else [by_name[n] for n in among]
        probes = [Probe(*probe) for probe in probes]
        detector = Detector(source, self._loader, probes, wanted, is_named=bool(name))
        try:
            if self._confinement or not functions:
                found = detector.detect(functions, self._seconds / 2)
            else:
                found = detector.detect_named(functions[0], self._seconds / 2)
        except OutOfTime:
            return {"timeout": "gave no answer on a nearly full board; --timeout allows more"}
        callers = []
        if found and not found.start:
            bot = next(f for f in functions if f.name == found.function)
            found = replace(found, settings=self._settings(source, bot))
            # A fault in one of its callers would go unseen, so the report names them.
            callers = [f.name for f in functions if bot in source.reached_from(f) - {f}]
        return {
            "convention": found and asdict(found),
            "passed_over": [PASSED_OVER.format(name) for name in callers if name in detector.tried],
            "uses_chance": source.uses_chance,
            "tried": [f"Tried: {function} {what}" for function, what in detector.tried.items()],
            "problems": list(dict.fromkeys([*source.problems, *self._loader.skipped]))[:4],
        }

    def _settings(self, source: Source, bot: Function) -> str:
        """Each level that the bot reads and that we left as the program set it."""
        values = vars(self._loader.load(bot.path))
        values = values | getattr(values.get("the_bot"), "__dict__", {})
        arguments = bot.node.args
        defaults = zip(arguments.args[::-1], arguments.defaults[::-1], strict=False)
        values |= {given.arg: getattr(default, "value", None) for given, default in defaults}
        read = {name for f in source.parts_of(bot) for name in f.names - f.calls}
        levels = sorted(name for name in read & values.keys() if LEVEL.search(name.lower()))
        return ", ".join(f"{name} = {reprlib.repr(values[name])}" for name in levels)

    def _named(self, source: Source, name: str) -> list[Function]:
        """The name may be that of a function, a class, a method, or anything else callable."""
        path = self._files[0]
        own = [f for f in source.functions if f.path == path]
        if found := [f for f in own if f.name == name] or [f for f in own if f.node.name == name]:
            return found
        if found := [f for f in source.candidates() if f.owner == name]:
            return found
        if path in source.trees and callable(vars(self._loader.load(path)).get(name)):
            return [Function(path, cast(ast.FunctionDef, ast.parse(f"def {name}(): 0").body[0]))]
        if path in source.trees:
            source.problems.append(f"{path.name} has no attribute {name!r} that can be called")
        return []

    def use(self, convention: dict[str, Any], edit: int) -> Reply:
        """With an `edit`, it says what was changed. Nothing was, once they have run out."""
        self._how = how = Convention(**convention)
        said = ""
        source, path = Source(self._files), self._loader.root / how.file
        bots = [f for f in source.functions if (f.path, f.name) == (path, how.function)]
        if edit:
            found = [e for bot in bots for e in edits(source, bot, (how.x, how.o))]
            for cause, change, nodes in found[edit - 1 : edit]:
                said = f"{cause} With {change}"
                for node, fields in nodes:
                    vars(node).update(fields)
            self._loader.edited = source.trees
        if how.start:
            self._module = replayed(source, self._loader, bots[0], how.start)
        else:
            self._module = self._loader.load(path)
        if "import" in how.before:  # the class of its board may be in another folder
            sys.path += {str(path.parent) for path in self._loader.root.glob("*/*.py")}
        self._caller = Caller(self._module, how)
        return {"edit": said}

    def ask(self, board: str, mark: str, seed: int) -> Reply:
        outcome = self._caller.call(board, mark, seed)
        cell = readings_of(outcome).get((self._how.part, self._how.reply))
        if cell is not None:
            return {"cell": cell, "litters": self._caller.litters}
        if self._how.reply == PLACED:
            return {"illegal_move": "did not put one mark on the board"}
        returned = reprlib.repr(outcome.returned)[:60]
        return {"illegal_move": f"returned {returned}, which is not a cell"}

    def check_helpers(self) -> Reply:
        return {"faults": cs50.check_helpers(self._module, self._how)}


def main(settings: str, kind: type[Host] = Host, hidden: Sequence[str] = OUR_PACKAGES) -> None:
    sys.dont_write_bytecode = True  # from here on, so that our own modules are compiled only once
    # Keep the real streams for the auditor; the bot may print, and reads nothing.
    requests, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w", buffering=1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2 if KEEP_OUTPUT in os.environ else nowhere, 1)
    # The student may have a package of the same name as ours.
    for name in [name for name in sys.modules if name.partition(".")[0] in hidden]:
        del sys.modules[name]
    host, process = kind(*json.loads(settings)), os.getpid()
    for request in map(json.loads, requests):
        cpu, wall = time.process_time(), time.monotonic()
        try:
            reply = getattr(host, request.pop("do"))(**request)
        except BaseException as error:  # sys.exit() too
            reply = {"crash": describe_error(error)}
        if os.getpid() != process:
            os._exit(0)  # a copy that the bot forked must not answer as well
        reply["seconds"] = max(time.process_time() - cpu, (time.monotonic() - wall) / BUSIEST)
        replies.write(json.dumps(reply) + "\n")
