"""The ways in which a text may lay a board out. Each function offers grids; none chooses."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from api_server.engine.games.position import NOBODY
from api_server.engine.reading.symbols import Spellings, characters

Table = list[list[str]]

WIDEST_PITCH = 5
BARS = "|│┃║¦"
SEPARATORS = BARS + ",;\t"
_JUNCTIONS = frozenset("+=~:\u2013\u2014") | frozenset(map(chr, range(0x2500, 0x2580))) - set(BARS)
_RULE_PARTS = _JUNCTIONS | frozenset("-_ \t" + BARS)


class Layout(NamedTuple):
    grid: Table
    stretch: int = 0  # how much had to be assumed; a layout that needs less is preferred


def drawn(lines: list[str], spellings: Spellings) -> Iterator[Layout]:
    """Every layout of a drawing. The first is the plainest: one cell for each character."""
    separator = _separator_of(lines, spellings)
    # A tab may only indent, and on a single line a comma may be a stray cell.
    if separator in (None, "\t") or len(lines) == 1:
        yield from _unseparated(lines, spellings)
    if separator is None:
        return
    rows = [line.strip() for line in lines if separator in line and not _is_rule(line, spellings)]
    may_be_framed = all(
        row.count(separator) == 2 and row[0] == row[-1] == separator for row in rows
    )
    if not (rows and may_be_framed and _has_no_room_beside(rows[0], lines)):
        yield from _separated(lines, separator, spellings)
    if may_be_framed:
        yield from _unseparated([row[1:-1] for row in rows], spellings)


def _has_no_room_beside(row: str, lines: list[str]) -> bool:
    """Whether two bars must be a frame. They could also part three cells, two of them blank."""
    filled = [line for line in lines if line.strip()]
    margin = max(len(line) - len(line.lstrip()) for line in filled)
    lid = filled[0].strip()
    has_lid = row[0] not in lid and len(lid) == len(row)
    return len(row) > len("| X |") and (has_lid or margin < len(row) // 2)


def under_heading(heading: str, rows: list[str]) -> Table | None:
    """Each row's words, by the label that they stand under. None if one stands under none."""
    labels = list(re.finditer(r"\S+", heading))
    grid = []
    for row in rows:
        cells = [""] * len(labels)
        for word in re.finditer(r"\S+", row):
            above = [
                column
                for column, label in enumerate(labels)
                if label.start() < word.end() and word.start() < label.end()
            ]
            if len(above) != 1 or cells[above[0]]:
                return None
            cells[above[0]] = word[0]
        grid.append(cells)
    return grid


def _separator_of(lines: list[str], spellings: Spellings) -> str | None:
    """A row of three cells holds its separator at least twice."""
    for separator in SEPARATORS:
        rows = sum(line.count(separator) >= 2 for line in lines)
        if separator not in spellings and rows >= min(2, len(lines)):
            return separator
    return None


def _separated(lines: list[str], separator: str, spellings: Spellings) -> Iterator[Layout]:
    """Cells with bars, commas or tabs between them."""
    # In _X_|___|_O_ underscores are padding. Elsewhere a run of them is a rule.
    is_underlined = any(re.search(f"_[^ _{SEPARATORS}]", line) for line in lines)
    padding = " _" if is_underlined and spellings["_"] == NOBODY else " "

    def is_rule(line: str) -> bool:
        has_run = "--" in line or ("__" in line and not is_underlined)
        if separator not in line:  # a heading, unless it is a row that has lost its separators
            return (
                _may_be_rule(line, spellings)
                or not spellings.keys() >= set(line)
                or not line.strip()
            )
        return _is_rule(line, spellings) or (has_run and _may_be_rule(line, spellings))

    def cells(line: str) -> list[str]:
        parts = re.split(f"[{BARS}]", line) if separator == "│" else line.split(separator)
        return [part.strip().strip(padding) for part in parts]

    bands = [list(band) for rule, band in groupby(lines, is_rule) if not rule]
    rows = [line for band in bands for line in band]
    if not rows:
        yield Layout([])
        return
    for chosen, stretch in _with_and_without_dashes(rows, spellings):
        yield from _with_and_without_border(list(map(cells, chosen)), stretch, rows)
    # A Markdown table must have a heading, which people leave blank.
    if len(bands) == 2 and len(bands[0]) == 1 and not any(cells(rows[0])):
        below = _with_and_without_border(list(map(cells, bands[1])), -1, rows)
        yield from (found for found in below if len(found.grid[0]) == len(found.grid))
    # A tall drawing spends several lines on a row, and has its marks on one of them.
    marked = [[line for line in band if any(cells(line))] or band[:1] for band in bands]
    if 3 <= len(bands) < len(rows) and all(len(band) == 1 for band in marked):
        yield from _with_and_without_border([cells(band[0]) for band in marked], -1, rows)


def _with_and_without_border(grid: Table, stretch: int, lines: list[str]) -> Iterator[Layout]:
    """A border leaves an empty cell at the end of every row, and so does an empty column."""
    left, right = (all(not row[end] for row in grid) for end in (0, -1))
    inner = [row[left : len(row) - right] for row in grid]
    is_flush = all(line[-1] in BARS for line in lines)
    has_no_other_blank = all(cell for row in inner for cell in row)
    is_square = all(len(row) == len(grid) for row in grid) and not (
        has_no_other_blank and left and right
    )
    is_border = has_no_other_blank or (left and right and (is_flush or len(inner[0]) == len(grid)))
    yield Layout(grid, stretch + (inner != grid and is_border and not is_square))
    if inner != grid:
        yield Layout(inner, stretch + (is_square or not (is_border or (left and right))))


def _unseparated(lines: list[str], spellings: Spellings) -> Iterator[Layout]:
    lines = [line for line in lines if not _is_rule(line, spellings)]
    if len(lines) == 1 or not any("\t" in line for line in lines):
        yield from _with_spaces_as_cells(lines, spellings)
    yield from _with_spaces_as_gaps([line for line in lines if line.strip()], spellings)


def _with_spaces_as_cells(lines: list[str], spellings: Spellings) -> Iterator[Layout]:
    for chosen, stretch in _with_and_without_dashes(lines, spellings):
        grid = [cells_in(line, spellings) for line in chosen]
        empties = {cell for row in grid for cell in row if spellings.get(cell) == NOBODY}
        # A drawing that has another spelling for empty hardly uses spaces for it as well.
        yield Layout(grid, stretch + 2 * (empties > {" "}))
        if empties <= {" "}:
            for spread in (grid, *_evenly_spaced_columns(grid)):
                is_square = all(len(row) == len(spread) for row in spread)
                yield Layout(spread, stretch + (not is_square))
                yield from (Layout(square, stretch + 1) for square in _squared(spread))


def _with_spaces_as_gaps(lines: list[str], spellings: Spellings) -> Iterator[Layout]:
    for chosen, stretch in _with_and_without_dashes(lines, spellings):
        grid = [cells_in(line.strip(), spellings) for line in chosen]
        if any(cell.isspace() for row in grid for cell in row):
            is_aligned = len({re.sub(r"\S+", "x", line.rstrip()) for line in chosen}) == 1
            yield Layout([line.split() for line in chosen], stretch + (-1 if is_aligned else 1))
        else:
            yield Layout(grid, stretch - all(line.startswith("  ") for line in chosen))


def _evenly_spaced_columns(grid: Table) -> Iterator[Table]:
    """A board printed with spaces between its cells, whose empty cells are spaces too."""
    used = {column for row in grid for column, cell in enumerate(row) if cell != " "}
    for pitch in range(2, WIDEST_PITCH + 1):
        for start in range(pitch):
            last = start + pitch * (len(grid) - 1)
            # Wide gaps need more evidence, or any sparse oblong board would seem to have them.
            is_likely = pitch == 2 or (len(used) > 1 and max(map(len, grid)) == last + 1)
            if is_likely and all(column % pitch == start for column in used):
                yield [row[start::pitch] for row in grid]


def _squared(grid: Table) -> Iterator[Table]:
    """Spaces that an editor stripped from the ends of lines, or a margin that it added."""
    side = len(grid)
    used = [column for row in grid for column, cell in enumerate(row) if cell != " "]
    start = max(0, max(used, default=0) + 1 - side)
    if start <= min(used, default=0) and any(len(row) != side for row in grid):
        yield [(row[start:] + [" "] * side)[:side] for row in grid]
    side = len(grid[0]) if grid else 0
    if 0 < side < len(grid) and not any(cell.strip() for row in grid[side:] for cell in row):
        yield grid[:side]


def cells_in(line: str, spellings: Spellings) -> list[str]:
    """One cell for each character, but -1 is one cell where it is a symbol."""
    cells: list[str] = []
    for char in characters(line):
        if cells and cells[-1] == "-" and f"-{char}" in spellings:
            cells[-1] += char
        else:
            cells.append(char)
    return cells


def _with_and_without_dashes(
    lines: list[str], spellings: Spellings
) -> Iterator[tuple[list[str], int]]:
    """A line such as --- is a row of empty cells, or a rule between the rows or around them."""
    yield lines, 0
    if len(lines) < 5:
        return
    for start in (0, 1):
        if all(_may_be_rule(line, spellings) for line in lines[1 - start :: 2]):
            rows = lines[start::2]
            # Where dashes are the empty cells, a few rows without a mark are nothing strange.
            yield rows, int(any(set(row) & set(lines[1 - start]) & set("-_") for row in rows))
    if _may_be_rule(lines[0], spellings) and _may_be_rule(lines[-1], spellings):
        yield lines[1:-1], 1


def _may_be_rule(line: str, spellings: Spellings) -> bool:
    chars = set(line)
    holds_a_mark = any(spellings.get(char, NOBODY) != NOBODY for char in chars)
    return bool(chars - set(BARS + " \t+:")) and chars <= _RULE_PARTS and not holds_a_mark


def _is_rule(line: str, spellings: Spellings) -> bool:
    return _may_be_rule(line, spellings) and not _JUNCTIONS.isdisjoint(line)
