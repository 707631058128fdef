"""The letters and numbers that name a drawing's rows and columns."""

import re
from string import ascii_lowercase

from api_server.engine.core.grid import MAX_SIDE, MIN_SIDE

OTHER_NAMES = (
    "The drawing's labels are not ours. Our rows count from 1 at the top, and our columns from a "
    "with no letter left out, so we give some squares other names."
)
SMALL_SIDE = 4  # up to here, we name cells by their numbers
_FROM_0, _FROM_1 = ([str(n + start) for n in range(MAX_SIDE + 1)] for start in (0, 1))
_LETTERS, _WITHOUT_I = list(ascii_lowercase), list(ascii_lowercase.replace("i", ""))
_ROW_LABEL = re.compile(
    r" {0,20}([|│] {0,3})?([0-9]{1,2}|[A-Za-z])[:)]?(?=[ \t|│,;])(?(1)|[\t,;]?)"
)


def without_labels(lines: list[str]) -> tuple[list[str], list[str]]:
    """The lines that are left, and a warning if the labels name squares otherwise than we do."""
    columns: list[str] = []
    for edge in (0, -1):
        if lines and _counts_up(names := re.findall(r"[^\s|│,;]+", lines[edge].lower())):
            columns, lines = names, lines[1:] if edge == 0 else lines[:-1]
    labels = {line: label for line in lines if (label := _ROW_LABEL.match(f"{line} "))}
    rows = [labels[line][2].lower() for line in lines if line in labels]
    if not (_counts_up(rows) or _counts_up(rows[::-1])):
        labels, rows = {}, []
    is_repeated = all(line.split()[1:][-1:] == [label[2]] for line, label in labels.items())
    bare = {
        line: (line.rstrip().removesuffix(label[2]) if is_repeated else line)[label.end() :]
        for line, label in labels.items()
    }
    are_ours = columns == _LETTERS[: len(columns)] and rows == _FROM_1[: len(rows)]
    name_squares = len(columns) > SMALL_SIDE and "a" in columns + rows
    differ = _counts_up(rows[::-1]) or (name_squares and not are_ours)
    return [bare.get(line, line) for line in lines], [OTHER_NAMES] if differ else []


def under_labels(heading: str, lines: list[str], bare: list[str]) -> list[list[str]]:
    """What stands under each label. Among blanks, only that shows a lone mark's column."""
    spans = [slice(*label.span()) for label in re.finditer(r"\S+", heading)]
    rows = [row.rjust(len(line)) for row, line in zip(bare, lines, strict=False)]
    grid, text = [[row[span].strip() for span in spans] for row in rows], "".join(rows)
    # Wide characters take up more room than their count.
    is_exact = text.isascii() and "".join(map("".join, grid)) == text.replace(" ", "")
    return grid if is_exact and _counts_up(heading.lower().split()) else []


def _counts_up(names: list[str]) -> bool:
    orders = (_FROM_0, _FROM_1, _LETTERS, _WITHOUT_I)
    return len(names) >= MIN_SIDE and any(names == order[: len(names)] for order in orders)
