"""Reads a drawn or printed board. A text that two positions would fit is refused."""

import re
from typing import NamedTuple

from api_server.engine.core.grid import MAX_SIDE, MIN_SIDE
from api_server.engine.core.position import NOBODY
from api_server.engine.errors import BoardError, ShapeError, quote
from api_server.engine.reading import layouts
from api_server.engine.reading.captions import OTHER, without_captions
from api_server.engine.reading.labels import under_labels, without_labels
from api_server.engine.reading.layouts import Table
from api_server.engine.reading.prints import printed
from api_server.engine.reading.shapes import Shape
from api_server.engine.reading.symbols import Spellings, cells_in, plain, strays_in

LONGEST_DRAWING = 8000  # 20x20 in wide boxes takes about 5,000 characters
MOST_LINES = 100

_UNSEEN = re.compile(r"\A\ufeff|\x1b\[[0-9;]{0,20}m")  # a byte order mark, or a colour's code
# Markdown's rule under a table's first row may have single dashes, where no other row has any.
_MARKDOWN_RULE = re.compile(r"\A([^-\n]+\n)(?=.*\|)(?:[|: ]*+-){3,}[|: ]*(?=(?:\n[^-\n]+){2,}\Z)")
_WORD = re.compile(r"[^\W\d_]{3,}")
_RINGED = re.compile(r"[(\[](\S)[)\]]")  # the last move, in some programs


class Drawing(NamedTuple):
    rows: Table  # a flat board is one row
    movers: set[int]  # each side that the text says is to move
    warnings: list[str]


def read_drawing(text: str | list[str], spellings: Spellings, wanted: Shape) -> Drawing:
    """A list holds the lines of the text."""
    lines = re.split(r"\r\n?|\n", _UNSEEN.sub("", text)) if isinstance(text, str) else text
    if sum(map(len, lines)) > LONGEST_DRAWING or len(lines) > MOST_LINES:
        raise BoardError(
            f"The board has over {LONGEST_DRAWING:,} characters or {MOST_LINES} lines. "
            "Send one board alone."
        )
    if ">" not in spellings and all(line.startswith(">") for line in lines if line):
        lines = [re.sub("^>+ ?", "", line) for line in lines]  # quoted in a mail
    lines, movers = without_captions(lines, spellings, wanted.rules.how_to_play())
    text = _MARKDOWN_RULE.sub(r"\1---", "\n".join(lines).strip("\n"))
    grids, labelled, warnings = list(printed(text, spellings)), list[Table](), list[str]()
    if not grids:
        if len(rings := _RINGED.findall(text)) == 1 and spellings.get(rings[0]):
            text = _RINGED.sub(r" \1 ", text)
            movers.add(OTHER[spellings[rings[0]]])
        lines = text.split("\n") if "/" in spellings else re.split("/?\n|/", text.strip("/"))
        labelled, warnings = _inside_labels(lines, spellings, wanted)
        grids = [*labelled, *layouts.drawn(lines, spellings, wanted)]
    for (parts,) in [grid for grid in grids if len(grid) == 1]:
        if len(parts) >= MIN_SIDE and min(map(len, parts)) >= MIN_SIDE:  # as in "XO. .X. ..O"
            grids.append([cells_in(part, spellings) for part in parts])
    grid = _the_one([grid for grid in grids if grid] or [[[]]], text, spellings, wanted)
    if len(grid) > 1 and _size(grid, wanted) and len(grid) != len(grid[0]):
        _refuse_false_oblong(grid, text, wanted)
    return Drawing(grid, movers, warnings if grid in labelled else [])


def _inside_labels(
    lines: list[str], spellings: Spellings, wanted: Shape
) -> tuple[list[Table], list[str]]:
    """The layouts that are left if what looks like labels is no cells, and any warning of them."""
    lines = [line for line in lines if line.strip()]
    bare, warnings = without_labels(lines)
    if bare in (lines, []):
        return [], []
    table = under_labels(lines[0], lines[1:], bare)
    # Beside dots, a blank is no empty cell but a missing one.
    if table and all(spellings.get(cell) for row in table for cell in row if cell):
        return [table], warnings
    return list(layouts.drawn(bare, spellings, wanted)), warnings


def _size(grid: Table, wanted: Shape) -> tuple[int, int] | None:
    """None unless the cells make a board."""
    rows, columns = wanted.size_of(len(grid[0])) if len(grid) == 1 else (len(grid), len(grid[0]))
    is_whole = rows * columns == sum(map(len, grid)) and len(set(map(len, grid))) == 1
    is_board = is_whole and all(MIN_SIDE <= side <= MAX_SIDE for side in (rows, columns))
    return (rows, columns) if is_board else None


def _the_one(grids: list[Table], text: str, spellings: Spellings, wanted: Shape) -> Table:
    """The only position that accounts for every cell, or else the layout with the least wrong."""

    def faults(grid: Table) -> tuple[bool, int, bool, bool]:
        size, cells = _size(grid, wanted), [plain(cell) for row in grid for cell in row]
        mixes_blanks = len({cell for cell in cells if spellings.get(cell) == NOBODY}) > 1
        is_unwanted = not (size and wanted.admits(*size))
        return not size, len(strays_in(cells, spellings)), mixes_blanks, is_unwanted

    def position(grid: Table) -> list[object]:
        return [_size(grid, wanted), *(spellings.get(plain(c), NOBODY) for r in grid for c in r)]

    best = min(grids, key=faults)
    is_misshapen, strays, _, is_unwanted = faults(best)
    for line in text.splitlines() if is_misshapen or (strays and len(best) > 1) else ():
        if any(not spellings.keys() >= set(word) for word in _WORD.findall(line)):
            raise BoardError(
                f"The line {quote(line.strip(), 40)} is not part of a board. Remove it, and choose "
                'any game that it names. To say whose turn it is, write a mark and "to move".'
            )
    for rival in () if strays or is_unwanted else grids:
        if faults(rival) == faults(best) and position(rival) != position(best):
            raise BoardError(
                f"The board could be {len(best)}x{len(best[0])} or {len(rival)}x{len(rival[0])}. "
                "Write only its cells, with a dot in each empty one, or give rows and columns."
            )
    return grids[0] if is_misshapen and len(best) > 1 else best


def _refuse_false_oblong(grid: Table, text: str, wanted: Shape) -> None:
    """An oblong board may be several square ones, or one with a spreadsheet's spare cells."""
    rows, columns = len(grid), len(grid[0])
    paragraphs = [part for part in re.split(r"\n\s*\n", text) if part.count("\n") >= columns - 1]
    if len(paragraphs) * columns == rows != wanted.rows:
        raise BoardError(f"That could be {len(paragraphs)} boards. Send one, with no blank line.")
    across = grid if rows > columns else list(zip(*grid, strict=True))
    if not wanted.admits(rows, columns) and {""} in (set(across[0]), set(across[-1])):
        raise ShapeError(
            f"The board is {rows}x{columns} with the empty rows or columns at its edge. "
            "Remove those that are no part of it, or choose a game of that size."
        )
