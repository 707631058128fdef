"""Small changes to a search. One that makes a wrong bot right has shown where its bug is."""

import ast
import re
from collections.abc import Iterator

from tictactoe_tools.audit.inside.source import Function, Source, name_of

# The cause that it would show, what it changes, and each node's fields that make the change.
Edit = tuple[str, str, list[tuple[ast.AST, dict[str, object]]]]
CACHE = "Its cache is wrong: look for a bound stored as an exact score, or a key that lacks a part."
PRUNING = "Its pruning is wrong: a search may stop only once alpha >= beta."
SIDE = "Its search starts with the wrong side: after its own move, it is the opponent's turn."
SIGN = "A sign is swapped: it takes a loss for a win."


def edits(source: Source, bot: Function, marks: tuple[str, str]) -> Iterator[Edit]:
    functions = sorted(source.parts_of(bot), key=lambda f: f.node.lineno)
    nodes = [node for function in functions for node in function.nodes]
    stores = [n for n in nodes if isinstance(n, ast.Subscript) and isinstance(n.ctx, ast.Store)]
    tests = [node for node in nodes if isinstance(node, ast.Compare)]
    stored = {name_of(store.value) for store in stores} - {""}
    tests = [test for test in tests if isinstance(test.ops[0], ast.In | ast.NotIn)]
    if lookups := [test for test in tests if name_of(test.comparators[0]) in stored]:
        change = f"its cache ({name_of(lookups[0].comparators[0])}) switched off"
        yield CACHE, change, [(test, {"comparators": [_code("()")]}) for test in lookups]
    ifs = [node for node in nodes if isinstance(node, ast.If)]
    cuts = [node for node in ifs if isinstance(node.body[-1], ast.Break | ast.Return)]
    if cuts := [cut for cut in cuts if re.search(r"alpha|beta|\b[ab] [<>]", ast.unparse(cut.test))]:
        change = f"its pruning (line {' and '.join(str(cut.lineno) for cut in cuts)}) switched off"
        yield PRUNING, change, [(cut, {"test": _code("False")}) for cut in cuts]
    for function in functions:
        returns = [n for n in function.nodes if isinstance(n, ast.Return) and n.value]
        scores = [r for r in returns if re.search(r"\b10*\b(?!\])", ast.unparse(r))]
        for some in dict.fromkeys(filter(None, [tuple(scores), *zip(scores)])):  # all, then each
            change = f"the other sign on line {' and '.join(str(r.lineno) for r in some)}"
            yield SIGN, change, [(r, {"value": _code(f"-({ast.unparse(r)[7:]})")}) for r in some]
    searches = {function.node.name for function in functions if source.is_search(function)}
    searching = [n for n in nodes if isinstance(n, ast.Call) and name_of(n.func) in searches]
    words = {text for call in searching for text in map(ast.unparse, call.args) if text[0] == "'"}
    pairs = [("True", "False"), marks, *[tuple(words)] * (len(words) == 2)]
    others = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
    calls = [n for f in functions if not source.is_search(f) for n in f.nodes]
    for call in (call for call in searching if call in calls):
        for at, given in enumerate(map(ast.unparse, call.args)):
            swapped = _code(f"{{{', '.join(map(': '.join, others.items()))}}}[{given}]")
            arguments = [*call.args[:at], swapped, *call.args[at + 1 :]]
            if not re.search(r"^-?\d|board|inf|alpha|beta|depth", given):
                yield SIDE, f"the other side on line {call.lineno}", [(call, {"args": arguments})]


def _code(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body
