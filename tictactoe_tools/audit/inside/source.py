"""Reads a student's files without running them: which function is the bot, and what it expects."""

import ast
import json
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

LARGEST_SOURCE_BYTES = 20_000_000  # a notebook holds its pictures too
SOUNDS_LIKE_A_BOT = re.compile(
    r"best|optimal|choose|pick|select|decide|^ai|_ai|comp|cpu|bot|agent|smart|move|turn|play|min.?max"
)
SOUNDS_STRONG = re.compile(r"best|optimal|smart|unbeat|impossible|hard|perfect|min.?max|prun")
SOUNDS_WEAK = re.compile(r"rand|easy|dumb|medium")
SOUNDS_LIKE_A_HELPER = re.compile(
    r"human|user|avail|possible|legal|valid|empty|undo|print|draw(?!_?move)|show|switch|^test|^main$|^__|simul"
)
SCORES = re.compile(r"max|min|alpha|score|best|value", re.IGNORECASE)
MAGIC = re.compile(r"^([ \t]*)(?:%%?[a-z]|![^=]).*", re.MULTILINE)
DRAWS = {"choice", "randint", "randrange", "sample", "shuffle"}
READS_INPUT = {"input", "raw_input", "mainloop"}


def parse(path: Path) -> ast.Module:
    with path.open("rb") as file:
        data = file.read(LARGEST_SOURCE_BYTES)
    text = data.decode(json.detect_encoding(data), "replace").replace("\r\n", "\n").rstrip("\x1a")
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(_code_cells(text) if path.suffix == ".ipynb" else text, str(path))


def _code_cells(notebook: str) -> str:
    """As in Jupyter, a cell that is not Python does not stop the others."""
    cells = []
    for cell in json.loads(notebook).get("cells", ()):
        code = MAGIC.sub(r"\1pass", "".join(cell["source"]) * (cell["cell_type"] == "code"))
        with suppress(SyntaxError):
            cells += [code] * bool(ast.parse(code).body)
    return "\n".join(cells)


def imported_names(tree: ast.Module) -> set[str]:
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    return {word for node in imports for word in re.findall(r"\w+", ast.unparse(node))} - {"import"}


def name_of(node: ast.AST) -> str:
    """Of a variable or an attribute. Anything else has none."""
    return getattr(node, "id", "") or getattr(node, "attr", "")


def stored(nodes: Iterable[ast.AST]) -> Counter[str]:
    """How often each variable or attribute is set."""
    return Counter(name_of(n) for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store))


def _assignments(nodes: Iterable[ast.AST]) -> list[tuple[ast.expr, ast.expr]]:
    return [(target, n.value) for n in nodes if isinstance(n, ast.Assign) for target in n.targets]


def put_in_cells(nodes: Iterable[ast.AST]) -> set[str]:
    return {ast.unparse(v) for t, v in _assignments(nodes) if isinstance(t, ast.Subscript)}


@dataclass(eq=False)
class Function:
    path: Path
    node: ast.FunctionDef
    owner: str | None = None  # its class

    @property
    def name(self) -> str:
        return f"{self.owner}.{self.node.name}" if self.owner else self.node.name

    @property
    def is_bound(self) -> bool:
        """Whether its first parameter is its object or its class."""
        return bool(self.owner) and "staticmethod" not in map(name_of, self.node.decorator_list)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    @cached_property
    def calls(self) -> set[str]:
        return {name_of(node.func) for node in self.nodes if isinstance(node, ast.Call)}

    @cached_property
    def names(self) -> set[str]:
        """Of the variables and attributes that it uses."""
        return set(map(name_of, self.nodes))

    @cached_property
    def globals_set(self) -> set[str]:
        declared = {name for n in self.nodes if isinstance(n, ast.Global) for name in n.names}
        return declared & stored(self.nodes).keys()

    @cached_property
    def searches_inside(self) -> bool:
        """Whether functions defined within it call themselves or each other."""
        inner = [n for n in self.nodes if isinstance(n, ast.FunctionDef)][1:]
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
            except (OSError, ValueError, RecursionError, LookupError, AttributeError) as error:
                self.problems.append(f"{path.name}: {error}")
        latest = {(p, f.name): f for p in self.trees for f in self._functions_of(p)}
        self.functions = list(latest.values())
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

    def parts_of(self, bot: Function) -> set[Function]:
        return {bot, *self.reached_from(bot)}

    def is_search(self, function: Function) -> bool:
        return function in self.reached_from(function) or function.searches_inside

    def bots(self, within: Path | None = None) -> list[list[Function]]:
        """The candidates, in one list for each search that they lead to."""
        ranked = self.candidates(within)
        searches = {f for f in ranked if self.is_search(f) and SCORES.search(" ".join(f.names))}
        # A window's inner functions call each other too, but leave the search to another.
        searches -= {f for f in searches if f.searches_inside and searches & self.reached_from(f)}
        reach = {f: frozenset(searches & self.parts_of(f)) for f in ranked}
        tops = [f for f in ranked if f in searches or (reach[f] and "move" in f.name.lower())]
        whole = {reach[f] for f in tops if not any(reach[f] < reach[g] for g in tops)}
        groups = [[f for f in ranked if reach[f] and reach[f] <= search] for search in whole]
        return sorted(groups, key=lambda g: ranked.index(g[0])) if len(groups) > 1 else [ranked]

    def candidates(self, within: Path | None = None) -> list[Function]:
        """The functions that may be the bot, the likeliest first, perhaps of one file only."""
        reach = {function: self.reached_from(function) for function in self.functions}
        asking = {f for f in reach if f.calls & READS_INPUT}
        # A helper may ask again after an illegal move, so only a loop around one is ruled out.
        loops = {f for f in reach if ast.While in map(type, f.nodes) and reach[f] & asking}
        quiet = [f for f in reach if f not in asking | loops]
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
                not searching and any(function in reach[f] for f in found),  # only one of its rules
                not is_chooser,
                function in reach[function],  # its caller may hold the bug, and so comes first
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

    def is_played(self, function: Function) -> bool:
        """Whether it is used in a program that a person can play."""
        names = set(map(name_of, self.nodes))
        return function.node.name in names and bool(names & {*READS_INPUT, "event", "done"})

    def moves_without(self, function: Function) -> bool:
        """Whether the rest of the program draws lots, or sets a fixed cell."""
        rest = self._outside(function)
        cells = (t.slice for t, _ in _assignments(rest) if isinstance(t, ast.Subscript))
        sets_a_cell = any(ast.unparse(cell).isdigit() for cell in cells)
        return sets_a_cell or bool(DRAWS & set(map(name_of, rest)))

    def counters_read_by(self, function: Function) -> set[str]:
        """The variables that it reads, and that only the rest of the program counts up or down."""
        counted = {name_of(n.target) for n in self._outside(function) if type(n) is ast.AugAssign}
        return counted & self.names_used_by(function) - {"", *self.names_set_by(function)}

    def names_used_by(self, function: Function) -> set[str]:
        return {name for part in self.parts_of(function) for name in part.names}

    def names_set_by(self, function: Function) -> set[str]:
        """Its variables, its parameters, and any memo: a table that only it fills or reads."""
        inside = [node for part in self.parts_of(function) for node in part.nodes]
        parameters = (node.arg for node in inside if isinstance(node, ast.arg))
        filled = (name_of(t.value) for t, _ in _assignments(inside) if isinstance(t, ast.Subscript))
        uses_elsewhere = Counter(map(name_of, self._outside(function)))
        return {*stored(inside), *parameters, *(n for n in filled if uses_elsewhere[n] == 1)}

    def _outside(self, function: Function) -> list[ast.AST]:
        inside = {node for part in self.parts_of(function) for node in part.nodes}
        return [node for node in self.nodes if node not in inside]

    def compared_with(self, name: str) -> list[str]:
        """The constants that a variable or attribute of this name is compared with."""
        tests = (node for node in self.nodes if isinstance(node, ast.Compare))
        others = (test.comparators[0] for test in tests if name in ast.unparse(test.left))
        return list(dict.fromkeys(repr(n.value) for n in others if isinstance(n, ast.Constant)))

    @property
    def uses_chance(self) -> bool:
        attributes = {node.attr for node in self.nodes if isinstance(node, ast.Attribute)}
        return bool({"random", "secrets", "urandom", "time"} & (self.imports | attributes))
