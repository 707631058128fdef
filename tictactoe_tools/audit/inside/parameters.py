"""What to pass for each parameter of a function, judged by its name."""

import ast
import inspect
import re
from collections.abc import Callable
from typing import Any

from tictactoe_tools.audit.inside.source import Source

BOARD = re.compile(r"board|state|^pos|grid|game|cells|^b$|^s$|field|table|config|squares|matrix")
FLAG = re.compile(r"^is|max|flag")
OPPONENT = re.compile(r"opp|human|other|enemy|user|rival")
MARK = re.compile(r"mark|player|letter|symbol|turn|role|^ai|comp|side|colou?r|sign|piece|char|^me$")
LEVEL = re.compile(r"mode|difficulty|level")
WINDOW = re.compile(r"^win(dow)?$|^root$|master|screen|surface|canvas|display")
NO_WINDOW = "__import__('unittest.mock').mock.MagicMock()"
FLAGS = ["<is_x>", "<is_o>", "True", "False"]


def needed_parameters(function: Callable[..., Any], skip_self: bool = False) -> list[str]:
    found = list(inspect.signature(function).parameters.values())[skip_self:]
    needed = [p for p in found if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return [
        p.name
        for n, p in enumerate(needed)
        if p.default is p.empty or (n == 0 and BOARD.search(p.name))
    ]


def usual_arguments(source: Source, name: str, beside: list[str]) -> list[str] | None:
    """What a parameter of this name usually gets."""
    name = name.lower()
    if name in ("alpha", "beta"):
        return ["-float('inf')" if name == "alpha" else "float('inf')"]
    if re.search("depth|ply", name):
        text = " ".join(ast.unparse(f.node) for f in source.functions)
        return ["0", "<left>"] if "depth + 1" in text else ["<left>", "0"]
    if LEVEL.search(name):
        known = source.compared_with(name)[::-1]
        numbers = [int(level) for level in known if level.isdecimal()]
        return [str(max(numbers, default=8) + 1), *known]  # the top level is often an `else`
    if WINDOW.search(name):
        return [NO_WINDOW]
    if re.search("memo|cache", name):
        return ["{}"]
    if OPPONENT.search(name):
        return ["<other>"]
    if FLAG.search(name):
        return [*FLAGS, "<mark>"]
    if name.startswith("player") and any(re.search("^ai|comp|bot", p.lower()) for p in beside):
        return ["<other>"]
    return ["<mark>", *FLAGS] if MARK.search(name) else None
