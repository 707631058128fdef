"""Reads a list or a list of rows, as Python, NumPy, JSON, Java, C or MATLAB prints it."""

import re
from collections.abc import Iterator
from itertools import groupby

from api_server.engine.errors import BoardError, quote
from api_server.engine.reading.layouts import Table
from api_server.engine.reading.symbols import Spellings

_START = re.compile(r"""\s*(?:[\w.]+\s*=\s*)?(?:[\w.]+\()?[\[({]""")
_QUOTED_ROWS = re.compile(r"""(?:[\s,]*+(?:"[^"\n]?"|'[^'\n]?'))++[\s,]*""")
_NOISE = re.compile(r"""dtype=[^)]*|(?:np|numpy)\.\w{1,9}\(([^()\[]{0,20})\)""")
_PART = re.compile(r"""'([^']*)'|"([^"]*)"|([\[\]()\n])|([^\s,\[\]()]+)""")
# Without quotes a blank cell leaves only its commas. After the last one, Python has no cell.
_BLANK = re.compile(r"(?<=[\[,]) *(?=,)")
_LAST_BLANK = re.compile(r"(?<=,) +(?=\])")


def printed(text: str, spellings: Spellings) -> Iterator[Table]:
    if _QUOTED_ROWS.fullmatch(text):
        text = "".join(f"[{line}]" for line in text.splitlines() if line.strip())
    start = _START.match(text)
    if not start or any(bracket in spellings for bracket in "[](){};"):
        return
    text = _NOISE.sub(lambda noise: noise[1] or "", text[start.end() - 1 :])
    text = text.translate(str.maketrans({"{": "[", "}": "]", ";": "]["})).removesuffix("][")
    readings = [text]
    if "'" not in text and '"' not in text:
        text = _BLANK.sub("''", text)
        readings = [text, _LAST_BLANK.sub("''", text)]
    yield from filter(None, map(_rows, dict.fromkeys(readings)))


def _rows(text: str) -> Table:
    groups: list[tuple[int, list[str]]] = []  # the innermost brackets, each with its line
    group: list[str] | None = None
    line, outside = 0, []
    for part in _PART.finditer(text):
        if part[3] == "\n":
            line += 1
        elif part[3] in ("[", "("):
            outside += group or []
            group = []
        elif part[3] and group is not None:
            groups.append((line, group))
            group = None
        elif not part[3]:
            value = _value(part[4]) if part[4] else part[1] or part[2] or ""
            (outside if group is None else group).append(value)
    has_rows = any(len(cells) > 1 for _, cells in groups)
    if outside := [word for word in outside + (group or []) if word]:
        if not has_rows:
            return []  # a drawing that only begins with a bracket
        raise BoardError(
            f"{quote(outside[0])} stands outside the brackets of a row. Remove it, or move it in."
        )
    if has_rows:
        return [cells for _, cells in groups]
    # Each pair of brackets holds one cell, as in [X][ ][O].
    lines = groupby(groups, key=lambda found: found[0])
    return [["".join(cells) for _, cells in row] for _, row in lines]


def _value(word: str) -> str:
    if word in ("None", "null"):
        return ""
    whole = re.sub(r"(?<=[0-9])\.0*$", "", word)
    return "0" if whole == "-0" else whole
