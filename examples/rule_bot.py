"""A bot that looks unbeatable and is not: win, block, centre, corner, edge."""

from bot import LINES


def choose_move(cells: list[str], mark: str) -> int:
    for side in (mark, "O" if mark == "X" else "X"):
        for line in LINES:
            marks = [cells[cell] for cell in line]
            if marks.count(side) == 2 and " " in marks:
                return line[marks.index(" ")]
    return next(cell for cell in (4, 0, 2, 6, 8, 1, 3, 5, 7) if cells[cell] == " ")
