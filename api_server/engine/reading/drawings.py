"""Reads a drawn or printed board as a person sees it.

A text often allows several layouts. The one that leaves the fewest cells unexplained wins,
then the one that fits the shape asked for, then the one that assumes least, then a square.
"""

import math
import re
from collections.abc import Iterator, Mapping
from string import ascii_lowercase
from typing import NamedTuple

from api_server.engine.games.grid import MAX_SIDE, MIN_SIDE
from api_server.engine.games.position import NOBODY
from api_server.engine.reading import layouts
from api_server.engine.reading.layouts import Layout, Table
from api_server.engine.reading.prints import printed
from api_server.engine.reading.shapes import Shape
from api_server.engine.reading.symbols import Spellings, plain

LONGEST_DRAWING = 8000  # 20x20 in wide boxes takes about 5,000 characters
MOST_LINES = 100

_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")
_WORD = re.compile(r"[A-Za-z]{4,}|```")
_ROW_LABEL = re.compile(
    r" {0,20}([|│] {0,3})?([0-9]{1,2}|[A-Za-z])[:)]?(?=[ \t|│,;])(?(1)|[\t,;]?)"
)
_QUOTED = re.compile(r"^>+ ?")
_RINGED = re.compile(r"[(\[](\S)[)\]]")  # the last move, in some programs


class _Reading(NamedTuple):
    """The fields are in the order of their weight. In each, less is better."""

    is_misshapen: bool
    strays: int
    disagrees: bool
    lacks_win_length: bool
    stretch: int
    is_oblong: bool
    shape: tuple[int, int]
    grid: Table


def read_drawing(
    text: str | list[str], spellings: Spellings, wanted: Shape
) -> tuple[Table, list[str]]:
    """The rows of cells, and a warning if another reading remains. A flat board is one row."""
    readings = [_judge(layout, spellings, wanted) for layout in _layouts(text, spellings)]
    plainest = readings[0]
    if not (plainest.is_misshapen or plainest.is_oblong or plainest.strays or plainest.stretch):
        # It is a whole board as it stands, so a missing win_length is no reason to doubt it.
        readings = [reading._replace(lacks_win_length=False) for reading in readings]
    best = min(readings, key=lambda reading: reading[:6])
    rivals = [
        reading
        for reading in readings
        if reading[:3] == best[:3]
        and reading.stretch <= best.stretch
        and _marks(reading, spellings) != _marks(best, spellings)
    ]
    if best is readings[0] and not best.is_oblong:
        rivals = [rival for rival in rivals if not rival.is_oblong]
    if best.is_misshapen:
        return best.grid, []
    doubts = [_doubt(best, rivals[0])] if rivals else _several_boards(text, best)
    return best.grid, doubts + _renumbered(text)


def _marks(reading: _Reading, spellings: Spellings) -> tuple[tuple[int, int], list[int]]:
    return reading.shape, [spellings.get(plain(c), NOBODY) for row in reading.grid for c in row]


def _doubt(best: _Reading, rival: _Reading) -> str:
    (rows, columns), (other_rows, other_columns) = best.shape, rival.shape
    if best.shape == rival.shape:
        return "It is not clear which cells the marks are in. Write a dot in each empty cell."
    return (
        f"The board was read as {rows}x{columns}, but it could also be {other_rows}x"
        f"{other_columns}. Write a dot in each empty cell, or give rows and columns."
    )


def _renumbered(text: str | list[str]) -> list[str]:
    lines = text.splitlines() if isinstance(text, str) else text
    labels = (_ROW_LABEL.match(f"{_QUOTED.sub('', line)} ") for line in lines)
    names = [label[2] for label in labels if label and label[2].isdigit()]
    warnings = []
    if any(_counts_up(names[first:last][::-1]) for first in (0, 1) for last in (None, -1)):
        warnings.append(
            "The rows are numbered from the bottom, but we count them from the top. "
            "So what we call row 1 is the top row of the drawing."
        )
    if any(re.search(r"\bh\W+j\b", line, re.IGNORECASE) for line in lines):
        warnings.append("The columns skip the letter i, but ours do not: your j is our i.")
    return warnings


def _several_boards(text: str | list[str], best: _Reading) -> list[str]:
    """A program that prints the board after each move leaves a blank line between them."""
    rows, columns = best.shape
    if not isinstance(text, str) or rows == columns:
        return []
    paragraphs = re.split(r"\n\s*\n", text.strip())
    blocks = sum(len(paragraph.splitlines()) >= columns for paragraph in paragraphs)
    if blocks * columns != rows:
        return []
    return [f"It was read as one {rows}x{columns} board, but it could be {blocks}. Send only one."]


def misfits(strays: Mapping[int, object]) -> list[int]:
    """The cells that hold neither a symbol nor their own number, counted from 0 or from 1."""
    return min(
        (
            [i for i, cell in strays.items() if cell not in (i + start, str(i + start))]
            for start in (0, 1)
        ),
        key=len,
    )


def _layouts(text: str | list[str], spellings: Spellings) -> Iterator[Layout]:
    if isinstance(text, str):
        for grid in printed(text, spellings) if len(text) <= LONGEST_DRAWING else ():
            yield from _as_rows_too(Layout(grid), spellings)
        lines = _split_lines(_COLOUR_CODE.sub("", text), "/" in spellings)
    else:
        lines = text
    if sum(map(len, lines)) > LONGEST_DRAWING or len(lines) > MOST_LINES:
        yield Layout([list(line) for line in lines])
        return
    for layout in layouts.drawn(lines, spellings):
        yield from _as_rows_too(layout, spellings)
    undecorated = [_RINGED.sub(r" \1 ", _QUOTED.sub("", line)) for line in lines]
    board = _without_prose(undecorated, spellings)
    if by_labels := _by_labels(board, spellings):
        yield Layout(by_labels)
    elif (bare := _without_labels(board)) not in (lines, []):
        yield from (Layout(grid, stretch + 2) for grid, stretch in layouts.drawn(bare, spellings))


def _split_lines(text: str, slash_is_symbol: bool) -> list[str]:
    if slash_is_symbol:
        return re.split(r"\r\n?|\n", text.strip("\r\n"))
    return re.split(r"/?(?:\r\n?|\n)|/", text.strip("\r\n/"))


def _as_rows_too(layout: Layout, spellings: Spellings) -> Iterator[Layout]:
    """On one line, as in "XO. .X. ..O", the parts may be whole rows."""
    yield layout
    parts = layout.grid[0] if len(layout.grid) == 1 else []
    if len(parts) >= MIN_SIDE and all(len(part) >= MIN_SIDE for part in parts):
        yield Layout([layouts.cells_in(part, spellings) for part in parts], layout.stretch)


def _without_prose(lines: list[str], spellings: Spellings) -> list[str]:
    """The longest run of lines between prompts and messages; of equal ones, the last."""
    runs: list[list[str]] = [[]]
    for line in lines:
        if any(not spellings.keys() >= set(word) for word in _WORD.findall(line)):
            runs.append([])
        elif line.strip():
            runs[-1].append(line)
    return max(reversed(runs), key=len)


def _by_labels(lines: list[str], spellings: Spellings) -> Table | None:
    """Where only spaces part the cells, the labels show which column a lone mark is in."""
    if not lines or not _counts_up(lines[0].split()):
        return None
    lines = [f"{line} " for line in lines]  # or a label with no marks beside it would be missed
    heading, *rows = lines
    bare = _without_labels(lines)
    # Tabs and wide characters take up more room than their count.
    if len(bare) != len(rows) or not all(line.isascii() and "\t" not in line for line in lines):
        return None
    in_place = [row.rjust(len(labelled)) for row, labelled in zip(bare, rows, strict=True)]
    grid = layouts.under_heading(heading, in_place)
    # Beside dots, a blank is no empty cell but a missing one.
    empties = {cell for row in grid or () for cell in row if spellings.get(cell) == NOBODY}
    return None if empties > {""} else grid


def _without_labels(lines: list[str]) -> list[str]:
    """Without the letters or numbers that name the columns and the rows."""
    for edge in (0, -1):
        if lines and _counts_up(re.findall(r"[^\s|│,;]+", lines[edge])):
            lines = lines[1:] if edge == 0 else lines[:-1]
    labels = [_ROW_LABEL.match(line) for line in lines]
    names = [label[2] for label in labels if label]
    if not (_counts_up(names) or _counts_up(names[::-1])):
        return lines
    rows = list(zip(lines, labels, strict=True))
    is_repeated = all(line.split()[1:][-1:] == [label[2]] for line, label in rows if label)
    return [
        (line.rstrip().removesuffix(label[2]) if is_repeated else line)[label.end() :]
        if label
        else line
        for line, label in rows
    ]


def _counts_up(names: list[str]) -> bool:
    counts = (
        [str(number) for number in range(MAX_SIDE)],
        [str(number) for number in range(1, MAX_SIDE + 1)],
        list(ascii_lowercase),
        list(ascii_lowercase.replace("i", "")),
    )
    return len(names) >= MIN_SIDE and any(
        [n.lower() for n in names] == c[: len(names)] for c in counts
    )


def _flat_shape(count: int, wanted: Shape) -> tuple[int, int]:
    if wanted.rows:
        return wanted.rows, count // wanted.rows
    if wanted.columns:
        return count // wanted.columns, wanted.columns
    return math.isqrt(count), math.isqrt(count)


def _judge(layout: Layout, spellings: Spellings, wanted: Shape) -> _Reading:
    grid = layout.grid or [[]]
    cells = [plain(cell) for row in grid for cell in row]
    rows, columns = _flat_shape(len(cells), wanted) if len(grid) == 1 else (len(grid), len(grid[0]))
    is_whole = rows * columns == len(cells) and len(set(map(len, grid))) == 1
    return _Reading(
        is_misshapen=not (is_whole and all(MIN_SIDE <= n <= MAX_SIDE for n in (rows, columns))),
        strays=len(misfits({i: cell for i, cell in enumerate(cells) if cell not in spellings})),
        disagrees=wanted.rows not in (None, rows) or wanted.columns not in (None, columns),
        lacks_win_length=max(rows, columns) < wanted.win_length
        if wanted.win_length
        else (rows, columns) != (MIN_SIDE, MIN_SIDE),
        stretch=layout.stretch,
        is_oblong=rows != columns,
        shape=(rows, columns),
        grid=grid,
    )
