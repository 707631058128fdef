"""Lists the ways in which a function might want to be called, the likeliest first."""

import ast
import enum
import inspect
import re
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from itertools import islice, permutations, product
from typing import NamedTuple

from tictactoe_tools.audit.convention import CELLS, Convention
from tictactoe_tools.audit.inside.holders import NUMBERED, Holder, filling, holders_among, written
from tictactoe_tools.audit.inside.loading import Loader, time_limit
from tictactoe_tools.audit.inside.parameters import (
    BOARD,
    LEVEL,
    needed_parameters,
    usual_arguments,
)
from tictactoe_tools.audit.inside.source import (
    Function,
    Source,
    imported_names,
    put_in_cells,
)

SIDE_NAME = re.compile(r"^[xo]$|ai|comp|cpu|bot|human|player|user|opp|cross|nought", re.I)
GAME_CLASS = re.compile(r"board|game|state|tic|grid|ttt", re.I)
EMPTIES = ("' '", "''", "None", "'-'", "'_'", "'.'", "0")
HUNCHES = ["<mark>", "None", "0"]
MOST_ARGUMENT_LISTS = 40
MAKING_SECONDS = 1


class Guess(NamedTuple):
    convention: Convention
    is_plain: bool  # it is given just a board and perhaps marks, so little can be misread
    may_ignore_its_mark: bool  # the mark goes to a parameter whose name tells us nothing


class Guesser:
    def __init__(self, source: Source, loader: Loader, function: Function) -> None:
        self._source, self._loader, self._function = source, loader, function
        self._names = vars(loader.load(function.path))
        self._used = source.names_used_by(function)
        self._put = put_in_cells(source.nodes)
        self._base = Convention(loader.name_of(function.path), function.name, "")

    def guesses(self) -> Iterator[Guess]:
        owner, name = self._function.owner, self._function.node.name
        target = self._names[owner or name]
        if not owner:
            yield from self._calls(name, needed_parameters(target), "", [])
            return
        method = inspect.getattr_static(target, name)
        parameters = needed_parameters(getattr(target, name), inspect.isfunction(method))
        if not inspect.isfunction(method):
            yield from self._calls(f"{owner}.{name}", parameters, "", [])
            return
        for making in self._ways_to_build(owner, target, not any(map(BOARD.search, parameters))):
            own = list(self._instance_holders("the_bot", f"the_bot = {making}"))
            yield from self._calls(f"the_bot.{name}", parameters, f"the_bot = {making}", own)

    def _calls(
        self, callee: str, parameters: list[str], once: str, own: list[Holder]
    ) -> Iterator[Guess]:
        usual = {name: usual_arguments(self._source, name, parameters) for name in parameters}
        unknown = [name for name in parameters if not usual[name]]
        boards = [name for name in parameters if BOARD.search(name.lower())]
        board = next(iter(boards or unknown), None)
        options = [["the_board"] if p == board else usual[p] or HUNCHES for p in parameters]
        are_marks = all(o[0] in ("the_board", "<mark>", "<other>") for o in options)
        has_unknown = any(name != board for name in unknown)
        held = [*holders_among("", "", self._names, self._used), *own, *self._object_holders()]
        for number, arguments in enumerate(islice(product(*options), MOST_ARGUMENT_LISTS)):
            base = replace(self._base, call=f"{callee}({', '.join(arguments)})", once=once)
            is_plain = are_marks and number == 0 and not re.search(r"\((?!<mark>\)|\))", once)
            is_a_hunch = any(
                value not in ("the_board", "<mark>")
                and (name in unknown or LEVEL.search(name.lower()) is not None)
                for name, value in zip(parameters, arguments, strict=True)
            )
            base = replace(base, has_guessed_state=is_a_hunch or bool(once and self._has_level()))
            for placed in self._placements(base, held, takes_board=bool(board)):
                # A variable that holds the turn is no sign that the bot reads it.
                told = placed.call + placed.once + re.sub(r".* = <mark>", "", placed.before)
                is_told = bool(re.search("<(mark|other|is_.)>", told))
                for x, o in self._symbols(placed.empty):
                    convention = replace(placed, x=x, o=o, is_told_its_mark=is_told)
                    is_certain = not (has_unknown or placed.has_guessed_state)
                    yield Guess(convention, is_plain and is_certain, has_unknown)

    def _has_level(self) -> bool:
        return any(map(LEVEL.search, needed_parameters(self._names[str(self._function.owner)])))

    def _placements(
        self, base: Convention, held: list[Holder], takes_board: bool
    ) -> Iterator[Convention]:
        """Each way of handing over the position: as an argument, or in the program's own place."""
        if takes_board or "the_board" in base.once:
            once, before = base.once, ""
            if "the_board" in once:
                once, before = "", f"the_board = <board>\n{once}"
            for layout, empty in self._shapes(held):
                yield replace(base, layout=layout, empty=empty, once=once, before=before)
        for holder in held:
            is_object = holder.place.startswith("the_game.")
            if is_object and not takes_board:
                continue
            argument = "the_game" if is_object else holder.place
            steps = (holder.making, filling(holder.place, holder.layout), holder.state)
            yield replace(
                base,
                call=base.call.replace("the_board", argument),
                once="" if holder.place.startswith("the_bot.") else base.once,
                before="\n".join(filter(None, steps)),
                holder=holder.place,
                layout=holder.layout,
                empty=holder.empty,
                has_guessed_state=base.has_guessed_state or holder.has_counters,
            )

    def _shapes(self, held: list[Holder]) -> list[tuple[str, str]]:
        literals = self._source.literals
        letters = sorted(t for t in literals - {*EMPTIES} if re.fullmatch(r"' *[^\dXOxo\\'] *'", t))
        usual = sorted(EMPTIES, key=lambda empty: empty not in literals)
        usual[:0] = sorted(
            text
            for text in literals
            if re.fullmatch("'  +'", text) and f"'{'X':^{len(text) - 2}}'" in literals
        )
        empties = [*usual, *NUMBERED, *letters[:6], *self._enum("empty|blank|none")]
        layouts = ["flat", "nested", "dict", "string", "tuple", "flat1", "dict0"]
        imported = imported_names(self._source.trees[self._function.path])
        if "numpy" in imported and find_spec("numpy"):
            layouts[2:2] = ["numpy", "numpy-flat"]
        shapes = [(holder.layout, holder.empty) for holder in held]
        shapes += [(layout, empty) for empty in empties for layout in layouts]
        return list(dict.fromkeys(shapes))

    def _enum(self, pattern: str) -> list[str]:
        kinds = [v for v in self._names.values() if isinstance(v, enum.EnumType)]
        members = [member for kind in kinds for member in kind]  # type: ignore[var-annotated]
        return [written(member) for member in members if re.fullmatch(pattern, member.name, re.I)]

    def _symbols(self, empty: str) -> list[tuple[str, str]]:
        """Pairs for X and O that the source gives some reason to expect."""
        literals = self._source.literals
        xs, os = self._enum("x|cross|human|player"), self._enum("o|nought|computer|ai")
        pairs = list(zip(xs, os, strict=False))
        # A program that pads its marks with spaces pads its blanks alike.
        xs = sorted(text for text in literals if re.fullmatch("' *[Xx] *'", text))
        xs.sort(key=lambda x: len(x) != max(len(empty), len("'X'")))
        letters = [
            (x, x.replace("X", big).replace("x", small)) for x in xs for big, small in ("Oo", "00")
        ]
        pairs += [(x, o) for x, o in letters if o in literals]
        named = [
            repr(v)
            for n, v in self._names.items()
            if (SIDE_NAME.search(n) and type(v) in (str, int)) or (type(v) is str and len(v) == 1)
        ]
        named_pairs = list(permutations(dict.fromkeys(t for t in named if len(t) <= 4), 2))[:6]
        numbers = [CELLS["signs"], CELLS["numbers"], ("-1", "1"), ("2", "1")]
        numbers.sort(key=lambda pair: not set(pair) <= self._put)
        if empty in ("0", "0.0"):
            pairs = [*(p for p in numbers if p in named_pairs), *numbers, *pairs]
        pairs += [*named_pairs, CELLS["xo"]]
        return [
            (x, o) for x, o in dict.fromkeys(pairs) if empty not in (x, o) and o.upper() != "'X'"
        ]

    def _ways_to_build(self, name: str, kind: type, has_board: bool = False) -> Iterator[str]:
        try:
            parameters = needed_parameters(kind)
        except (TypeError, ValueError):
            return
        options = [
            ["the_board"] if has_board and BOARD.search(p.lower())
            else usual_arguments(self._source, p, parameters) or ["<mark>", "3", "None"]
            for p in parameters
        ]  # fmt: skip
        yield from (f"{name}({', '.join(chosen)})" for chosen in islice(product(*options), 12))

    def _instance_holders(self, variable: str, steps: str) -> Iterator[Holder]:
        try:
            with time_limit(MAKING_SECONDS):
                exec(self._base.fill(steps, "." * 9, "X"), self._names)
            made = self._names[variable]
            attributes = {**vars(type(made)), **vars(made)}
            yield from holders_among(steps, f"{variable}.", attributes, self._used)
        except BaseException:
            return

    def _object_holders(self) -> Iterator[Holder]:
        """Instances of the program's own board class, for a bot that is handed one."""
        for path, tree in self._source.trees.items():
            classes = [node.name for node in tree.body if isinstance(node, ast.ClassDef)]
            for name in classes:
                if name == self._function.owner or not GAME_CLASS.search(name):
                    continue
                module = self._loader.load(path)
                importing = "" if name in self._names else f"from {module.__name__} import {name}\n"
                for making in islice(self._ways_to_build(name, vars(module).get(name, type)), 1):
                    yield from self._instance_holders("the_game", f"{importing}the_game = {making}")
