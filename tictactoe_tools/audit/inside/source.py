"""Reads a student's files without running them: which function is the bot, and what it expects."""

import ast
import io
import re
import tokenize
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

LARGEST_SOURCE_BYTES = 1_000_000
SOUNDS_LIKE_A_BOT = re.compile(
    r"best|optimal|choose|pick|select|decide|^ai|_ai|comp|cpu|bot|agent|smart|move|turn|play|min.?max"
)
SOUNDS_STRONG = re.compile(r"best|optimal|smart|unbeat|impossible|hard|perfect|min.?max|prun")
SOUNDS_WEAK = re.compile(r"rand|easy|dumb|medium")
SOUNDS_LIKE_A_HELPER = re.compile(
    r"human|user|avail|possible|legal|valid|empty|undo|print|draw|show|switch|^test|^main$|^__|simul"
)
READS_INPUT = {"input", "raw_input", "mainloop"}


def parse(path: Path) -> ast.Module:
    """Also reads what Windows editors save: a byte-order mark, UTF-16, or an ANSI code page."""
    with path.open("rb") as file:
        data = file.read(LARGEST_SOURCE_BYTES)
    try:
        if data.startswith((b"\xff\xfe", b"\xfe\xff")):
            text = data.decode("utf-16")
        else:
            text = data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
    except (SyntaxError, UnicodeError):
        text = data.decode("cp1252", errors="replace")
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text.replace("\r\n", "\n").rstrip("\x1a"), str(path))


def imported_names(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            dotted = [getattr(node, "module", None) or "", *(alias.name for alias in node.names)]
            names |= {part for name in dotted for part in name.split(".")}
    return names


def called_name(call: ast.Call) -> str:
    return getattr(call.func, "id", None) or getattr(call.func, "attr", "")


@dataclass(eq=False)
class Function:
    path: Path
    node: ast.FunctionDef
    owner: str | None = None  # its class

    @property
    def name(self) -> str:
        return f"{self.owner}.{self.node.name}" if self.owner else self.node.name

    @cached_property
    def calls(self) -> set[str]:
        return {called_name(node) for node in ast.walk(self.node) if isinstance(node, ast.Call)}

    @cached_property
    def loops(self) -> bool:
        return any(isinstance(node, ast.While) for node in ast.walk(self.node))

    @cached_property
    def names(self) -> set[str]:
        """Of the variables and attributes that it uses."""
        return {
            getattr(node, "id", "") or getattr(node, "attr", "") for node in ast.walk(self.node)
        }

    @cached_property
    def tested_globals(self) -> set[str]:
        """The variables in its conditions that are not its own."""
        nodes = list(ast.walk(self.node))
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        own -= {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        tests = [node.test for node in nodes if isinstance(node, ast.If | ast.IfExp | ast.While)]
        return {n.id for test in tests for n in ast.walk(test) if isinstance(n, ast.Name)} - own

    @cached_property
    def searches_inside(self) -> bool:
        """Whether functions defined within it call themselves or each other."""
        inner = [n for n in ast.walk(self.node) if isinstance(n, ast.FunctionDef)][1:]
        names = {node.name for node in inner}
        return any(Function(self.path, node).calls & names for node in inner)


class Source:
    """The files of one submission. Calls are matched by name alone, which is close enough."""

    def __init__(self, paths: list[Path]) -> None:
        self.trees: dict[Path, ast.Module] = {}
        self.problems: list[str] = []
        for path in paths:
            try:
                self.trees[path] = parse(path)
            except SyntaxError as error:
                self.problems.append(f"{path.name}, line {error.lineno}: {error.msg}")
            except (OSError, ValueError, RecursionError) as error:
                self.problems.append(f"{path.name}: {error}")
        self.functions = [found for path in self.trees for found in self._functions_of(path)]
        self.nodes = [node for tree in self.trees.values() for node in ast.walk(tree)]
        self.imports = {name for tree in self.trees.values() for name in imported_names(tree)}

    def _functions_of(self, path: Path) -> Iterator[Function]:
        for node in self.trees[path].body:
            if isinstance(node, ast.FunctionDef):
                yield Function(path, node)
            elif isinstance(node, ast.ClassDef):
                methods = [item for item in node.body if isinstance(item, ast.FunctionDef)]
                yield from (Function(path, method, node.name) for method in methods)

    def reached_from(self, start: Function) -> set[Function]:
        found: set[Function] = set()
        due = [start]
        while due:
            caller = due.pop()
            for name in caller.calls:
                named = [other for other in self.functions if other.node.name == name]
                # Of several with one name, the caller's own class or file is the likely one.
                own = [f for f in named if (f.path, f.owner) == (caller.path, caller.owner)]
                new = set(own or named) - found
                found |= new
                due += new
        return found

    def is_search(self, function: Function) -> bool:
        return function in self.reached_from(function) or function.searches_inside

    def game_state_behind(self, function: Function) -> set[str]:
        """Global variables that steer the bot, and that the rest of its program changes."""
        own = self.reached_from(function) | {function}
        inside = {node for f in own for node in ast.walk(f.node)}
        steering = {name for f in own for name in f.tested_globals}
        tree = self.trees.get(function.path, ast.Module([], []))
        stores = Counter(
            node.id
            for node in ast.walk(tree)
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node not in inside
        )
        return {name for name in steering if stores[name] > 1}  # the first only sets it up

    def candidates(self, within: Path | None = None) -> list[Function]:
        """The functions that may be the bot, the likeliest first, perhaps of one file only."""
        reach = {function: self.reached_from(function) for function in self.functions}
        asking = {f for f in reach if f.calls & READS_INPUT}
        # A helper may ask again after an illegal move, so only a loop around one is ruled out.
        quiet = [f for f in reach if f not in asking and not (f.loops and reach[f] & asking)]
        searches = set(filter(self.is_search, quiet))
        found = [f for f in quiet if not SOUNDS_LIKE_A_HELPER.search(f.node.name.lower())]
        found = [f for f in found if within in (None, f.path)]
        # Where there is a search, a function that never gets to it is only a sparring partner.
        if searching := [f for f in found if searches & {f, *reach[f]}]:
            found = searching
        else:
            found = [f for f in found if SOUNDS_LIKE_A_BOT.search(f.name.lower())]

        def rank(function: Function) -> tuple[object, ...]:
            name = function.name.lower()
            is_chooser = re.search("best|choose|pick|select|get_?move|find|decide", name)
            return (
                bool(SOUNDS_WEAK.search(name)),
                not is_chooser,
                function
                in reach[function],  # a search's caller may hold the bug, so it comes first
                not SOUNDS_LIKE_A_BOT.search(name),
                not SOUNDS_STRONG.search(f"{function.path.stem.lower()} {name}"),
                -len(reach[function]),
            )

        return sorted(found, key=rank)

    @cached_property
    def literals(self) -> set[str]:
        """The repr of every constant, and "-1" where that is written."""
        found = {repr(node.value) for node in self.nodes if isinstance(node, ast.Constant)}
        return found | {ast.unparse(node) for node in self.nodes if isinstance(node, ast.UnaryOp)}

    def passed_to(self, function: Function, position: int, parameter: str) -> list[ast.expr]:
        """What the program's own calls, from outside the search, give this parameter."""
        inner = {
            node for f in self.reached_from(function) | {function} for node in ast.walk(f.node)
        }
        found = []
        for call in self.nodes:
            if (
                isinstance(call, ast.Call)
                and called_name(call) == function.node.name
                and call not in inner
            ):
                found += call.args[position : position + 1]
                found += [keyword.value for keyword in call.keywords if keyword.arg == parameter]
        return found

    def compared_with(self, name: str) -> list[str]:
        """The constants that a variable or attribute of this name is compared with."""
        found = []
        for node in self.nodes:
            if isinstance(node, ast.Compare) and name in ast.unparse(node.left):
                with suppress(ValueError):
                    found.append(repr(ast.literal_eval(node.comparators[0])))
        return list(dict.fromkeys(found))

    @property
    def uses_chance(self) -> bool:
        attributes = {node.attr for node in self.nodes if isinstance(node, ast.Attribute)}
        return bool({"random", "secrets", "urandom", "time"} & (self.imports | attributes))
