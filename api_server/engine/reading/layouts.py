"""The ways in which lines of text may lay a board out. Each function offers grids of cells."""

import re
from collections.abc import Iterator
from itertools import groupby

from api_server.engine.core.grid import MIN_SIDE
from api_server.engine.core.position import NOBODY
from api_server.engine.errors import BoardError
from api_server.engine.reading.shapes import Shape
from api_server.engine.reading.symbols import Spellings, cells_in, characters, plain

Table = list[list[str]]

WIDEST_PITCH = 5  # the characters from one cell to the next
BARS = "|│┃║¦"
SEPARATORS = BARS + ",;\t"
_JUNCTIONS = frozenset("+=~:\u2013\u2014") | frozenset(map(chr, range(0x2500, 0x2580))) - set(BARS)
_RULE_PARTS = _JUNCTIONS | frozenset("-_ \t" + BARS)


def drawn(lines: list[str], spellings: Spellings, wanted: Shape) -> Iterator[Table]:
    """Every layout of a drawing, the plainest first."""
    # A sign that stands among the marks may be the blank, so it does not prove a line a rule.
    in_rows = "".join(line for line in lines if not _may_be_rule(line, spellings))
    spellings = dict.fromkeys(_JUNCTIONS.intersection(in_rows), NOBODY) | spellings
    separator = _separator_of(lines, spellings)
    if wanted.rules.small_boards():  # gaps, bars and rules may also part the small boards
        for is_rule in (_is_rule, _may_be_rule):
            rows = (line for line in lines if line.strip() and not is_rule(line, spellings))
            yield [cells_in(re.sub(rf"[\s{BARS}]", "", row), spellings) for row in rows]
    # A tab may only indent, and on a single line a comma may be a stray cell.
    if separator in (None, "\t") or len(lines) == 1:
        rows_and_dashes = [line for line in lines if not _is_rule(line, spellings)]
        for chosen in _with_and_without_dashes(rows_and_dashes, spellings):
            yield from _unseparated(chosen, spellings, wanted)
    if separator and separator in BARS and (inside := _inside_frame(lines, separator, spellings)):
        yield from _unseparated(inside, spellings, wanted)
    elif separator:
        yield from _separated(lines, separator, spellings)


def _separator_of(lines: list[str], spellings: Spellings) -> str | None:
    """A row of three cells holds its separator at least twice."""
    for separator in SEPARATORS:
        rows = sum(line.count(separator) >= 2 for line in lines)
        if separator not in spellings and rows >= min(2, len(lines)):
            return separator
    return None


def _inside_frame(lines: list[str], bar: str, spellings: Spellings) -> list[str]:
    """The rows of a drawing that has a bar at each side and none between its cells."""
    rows = [line.strip() for line in lines if line.strip() and not _is_rule(line, spellings)]
    rows = [row for row in rows if bar in row or not _may_be_rule(row, spellings)]
    if not all(row.count(bar) == 2 and row[0] == row[-1] == bar for row in rows):
        return []
    inside = [row[1:-1] for row in rows]
    # Two bars may also part three cells, of which the outer ones are blank.
    is_one_column = all(re.fullmatch(r"( *)\S*\1 ?", row) for row in inside)
    if is_one_column and (len(rows) == MIN_SIDE or all(len(row) < len(rows) for row in inside)):
        return []
    is_spaced = all(len(row) == 2 * len(rows) + 1 and row[::2].isspace() for row in inside)
    return [row[1::2] for row in inside] if is_spaced else inside


def _separated(lines: list[str], separator: str, spellings: Spellings) -> Iterator[Table]:
    """Cells with bars, commas or tabs between them."""
    # In _X_|___|_O_ underscores are padding. Elsewhere a run of them is a rule.
    is_underlined = any(re.search(f"_[^ _{SEPARATORS}]", line) for line in lines)
    padding = " _" if is_underlined and spellings["_"] == NOBODY else " "

    def is_rule(line: str) -> bool:
        if separator not in line:
            return _may_be_rule(line, spellings) or not line.strip()
        has_run = "--" in line or ("__" in line and not is_underlined)
        return _is_rule(line, spellings) or (has_run and _may_be_rule(line, spellings))

    def cells(line: str) -> list[str]:
        parts = re.split(f"[{BARS}]", line) if separator == "│" else line.split(separator)
        return [part.strip().strip(padding) for part in parts]

    bands = [list(band) for rule, band in groupby(lines, is_rule) if not rule]
    rows = [line for band in bands for line in band]
    width = len(cells(rows[0])) if rows else 0
    marked = [[line for line in band if any(cells(line))] or band[:1] for band in bands]
    if [len(band) for band in bands] == [1, width - 2] and not any(cells(rows[0])):
        rows = bands[1]  # a Markdown table must have a heading, which people leave blank
    elif MIN_SIDE <= len(bands) in (width, width - 2) and set(map(len, marked)) == {1}:
        rows = [band[0] for band in marked]  # a tall drawing spends several lines on a row
    for chosen in _with_and_without_dashes(rows, spellings) if rows else ():
        yield from _with_and_without_border(list(map(cells, chosen)), chosen, separator, spellings)


def _with_and_without_border(
    grid: Table, lines: list[str], separator: str, spellings: Spellings
) -> list[Table]:
    """A border leaves an empty cell at the end of every row, and so does an empty column."""
    left, right = (all(not row[end] for row in grid) for end in (0, -1))
    inner = [row[left : len(row) - right] for row in grid]
    cells = [cell for row in inner for cell in row]
    if separator in BARS and left and right and not any(line.endswith("  ") for line in lines):
        is_at_margin = all(line[0] == separator != line[1:2] for line in lines)
        if len(inner[0]) == len(inner) or (is_at_margin and len(inner[0]) >= MIN_SIDE):
            return [inner]
    if all(len(row) == len(grid) for row in grid) and not _shows_blanks(cells, spellings):
        return [grid]
    return [inner, grid] if separator in BARS or all(cells) else [grid]


def _unseparated(lines: list[str], spellings: Spellings, wanted: Shape) -> list[Table]:
    """Cells side by side, or with spaces between them."""
    grid = [cells_in(line, spellings) for line in lines]
    filled = [line for line in lines if line.strip()]
    has_gaps = any(len(line.split()) > 1 for line in filled)
    packed = [line.split() if has_gaps else cells_in(line.strip(), spellings) for line in filled]
    is_exact = all(len(row) == (wanted.columns or len(grid)) for row in grid)
    if _shows_blanks(_visible(grid), spellings):
        return [packed, grid] if is_exact or len(lines) == 1 else [packed]
    if len(lines) == 1:
        return [grid] if "  " in lines[0] else [grid, packed]
    if is_exact:
        return [grid]
    if packed and _are_aligned(lines) and len(packed[0]) >= MIN_SIDE:  # the marks fill a board
        return [packed] if has_gaps else [packed, grid]
    return [packed if any("\t" in line for line in lines) else _by_column(grid, wanted)]


def _by_column(grid: Table, wanted: Shape) -> Table:
    """Where the empty cells are spaces, gaps and margins look like cells. One reading must fit."""
    readings = [] if wanted.columns else [grid]
    for pitch in range(2, WIDEST_PITCH + 1):
        for spread in ([row[start::pitch] for row in grid] for start in range(pitch)):
            keeps_the_marks = _visible(spread) == _visible(grid) and spread not in readings
            if keeps_the_marks and all(len(row) == (wanted.columns or len(grid)) for row in spread):
                readings.append(spread)
    if len(readings) == 1 and len(set(map(len, grid))) == 1:
        return readings[0]
    raise BoardError(
        "It is not clear which of the spaces are empty cells, and which are gaps between cells. "
        "Write a dot in each empty cell, or give columns and rows of one length."
    )


def _visible(grid: Table) -> list[str]:
    return [cell for row in grid for cell in row if cell != " "]


def _shows_blanks(cells: list[str], spellings: Spellings) -> bool:
    """Whether something that can be seen, and is no mark, stands for the empty cells."""
    return any(cell.strip() and spellings.get(plain(cell), NOBODY) == NOBODY for cell in cells)


def _with_and_without_dashes(lines: list[str], spellings: Spellings) -> Iterator[list[str]]:
    """A line such as --- is a row of empty cells, or a rule between the rows or around them."""
    yield lines
    filled = [line for line in lines if line.strip() or len(line) >= MIN_SIDE]
    for rows, rules in (
        (filled[::2], filled[1::2]),
        (filled[1::2], filled[::2]),
        (filled[1:-1], filled[:1] + filled[-1:]),
    ):
        look_alike = _are_aligned(filled) and set("".join(rows)) & set("".join(rules)) & set("-_")
        are_rules = all(_may_be_rule(line, spellings) for line in rules)
        if len(rows) >= MIN_SIDE and are_rules and not look_alike:
            yield rows


def _are_aligned(lines: list[str]) -> bool:
    return len({tuple(map(str.isspace, characters(line.rstrip()))) for line in lines}) == 1


def _may_be_rule(line: str, spellings: Spellings) -> bool:
    chars = set(line)
    holds_a_mark = any(spellings.get(char, NOBODY) != NOBODY for char in chars)
    return bool(chars - set(BARS + " \t+:")) and chars <= _RULE_PARTS and not holds_a_mark


def _is_rule(line: str, spellings: Spellings) -> bool:
    return _may_be_rule(line, spellings) and not spellings.keys() >= _JUNCTIONS & set(line)
