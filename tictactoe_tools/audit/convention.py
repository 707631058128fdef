"""How to call one Python bot. The code that we run is the code that the student is shown."""

import re
from ast import literal_eval
from dataclasses import dataclass

LAYOUTS = {
    "flat": "a list of nine",
    "nested": "three lists of three",
    "string": "a string of nine",
    "tuple": "a tuple of nine",
    "dict": "a dict with keys 1-9",
    "dict0": "a dict with keys 0-8",
    "flat1": "a list of ten (place 0 is unused)",
    "numpy": "a 3x3 NumPy array",
    "numpy-flat": "a NumPy array of nine",
}
CELLS = {
    "xo": ("'X'", "'O'"),
    "lowercase": ("'x'", "'o'"),
    "signs": ("1", "-1"),
    "numbers": ("1", "2"),
}
# How each form of reply writes the cells from 0 to 8.
REPLIES: dict[str, list[object]] = {
    "index0": list(range(9)),
    "index1": list(range(1, 10)),
    "pair0": [(cell // 3, cell % 3) for cell in range(9)],
    "pair1": [(cell // 3 + 1, cell % 3 + 1) for cell in range(9)],
    "xy0": [(cell % 3, cell // 3) for cell in range(9)],
    "xy1": [(cell % 3 + 1, cell // 3 + 1) for cell in range(9)],
}
PLACED = "placed"  # the bot gives no cell, but puts its mark on the board
REPLY_WORDS = {
    "index0": "a cell from 0",
    "index1": "a cell from 1",
    "pair0": "(row, column) from 0",
    "pair1": "(row, column) from 1",
    "xy0": "(column, row) from 0",
    "xy1": "(column, row) from 1",
    PLACED: "the board with its mark added",
}
KEEP_OUTPUT = "TICTACTOE_KEEP_OUTPUT"  # where this variable is set, what a bot prints is heard
OUR_DOING = "; that may be the audit's doing"
CS50 = "cs50"
BUSIEST = 20  # a bot that gets less than one part in so many of a CPU is taken to be waiting
NAMES = (CS50, *LAYOUTS, *CELLS, *REPLY_WORDS)


def empty_cell(empty: str, cell: int) -> str:
    return empty.replace("<0>", str(cell)).replace("<1>", str(cell + 1))


@dataclass(frozen=True)
class Convention:
    """Every text here is Python. `<board>`, `<mark>` and the like are filled in for each call."""

    file: str
    function: str
    call: str
    layout: str = "flat"
    x: str = "'X'"
    o: str = "'O'"
    empty: str = "' '"  # may use <0> or <1>, the cell's number from 0 or from 1
    keys: str = ""  # a list of a dict's keys, where its own program showed them
    before: str = ""  # statements that put the position in place
    once: str = ""  # a statement that makes the bot, run once for each mark
    holder: str = "the_board"  # where the board is after the call
    reply: str = "index0"
    part: str = ""  # where the move is in what the bot returns, such as [1]
    marks: str = "XO"
    is_told_its_mark: bool = True
    is_cs50: bool = False
    has_guessed_state: bool = False  # we gave it a counter, a level or an argument on a hunch
    settings: str = ""  # the levels that it was left at
    # These come from watching its own program.
    start: str = ""  # the seed and the file of a run that leads to its first call
    roles: str = ""  # its mark and the opener's, such as "OX", for each way its program uses it
    examples: tuple[tuple[str, str, int], ...] = ()  # a board, its mark, and the cell it got
    doubt: str = ""  # a key of auditing.DOUBTS

    @property
    def setting_up(self) -> str:
        return self.before or "the_board = <board>"

    def board(self, text: str) -> str:
        marks = {"X": self.x, "O": self.o}
        cells = [marks.get(mark) or empty_cell(self.empty, cell) for cell, mark in enumerate(text)]
        flat = f"[{', '.join(cells)}]"
        nested = f"[{', '.join('[' + ', '.join(cells[row : row + 3]) + ']' for row in (0, 3, 6))}]"
        keys = literal_eval(self.keys) if self.keys else range(self.layout == "dict", 10)
        keyed = "{" + ", ".join(f"{k!r}: {c}" for k, c in zip(keys, cells, strict=False)) + "}"
        return {
            "flat": flat,
            "nested": nested,
            "string": "'" + "".join(cell.strip("'") for cell in cells) + "'",
            "tuple": f"({flat[1:-1]})",
            "dict": keyed,
            "dict0": keyed,
            "flat1": f"[{self.empty.replace('<0>', '0').replace('<1>', '0')}, {flat[1:]}",
            "numpy": f"numpy.array({nested})",
            "numpy-flat": f"numpy.array({flat})",
        }[self.layout]

    def fill(self, code: str, text: str, mark: str) -> str:
        own, other = (self.x, self.o) if mark == "X" else (self.o, self.x)
        values = {"mark": own, "other": other, "is_x": mark == "X", "is_o": mark == "O"}
        values |= {"left": text.count("."), "made": 9 - text.count(".")}
        values["free"] = [cell for cell, sign in enumerate(text) if sign == "."]
        for name, value in values.items():
            code = code.replace(f"<{name}>", str(value))
        return code.replace("<board>", self.board(text)) if "<board>" in code else code

    def snippet(self, text: str, mark: str) -> str:
        """Code for the student to paste below their own."""
        call = self.call + self.part
        # An argument is filled in place here, but the student's code has yet to make it.
        setting_up = re.sub(r"(?m)^(the_\w+)(\[:\] = |\.update)", r"\1 = ", self.setting_up)
        made = re.findall(r"(the_\w+) =", self.once + setting_up)
        for name in sorted(set(re.findall(r"the_\w+", call)) - set(made)):
            setting_up = f"{name} = ...  # the object that your program uses\n{setting_up}"
        lines = ["import numpy" * self.layout.startswith("numpy"), self.once, setting_up]
        if self.reply == PLACED or self.before:
            is_on_board = self.reply == PLACED and not self.part
            lines += [call, f"print({self.holder})"] if is_on_board else [f"print({call})"]
        else:
            lines = [*lines[:2], f"print({call.replace('the_board', '<board>')})"]
        return self.fill("\n".join(filter(None, lines)), text, mark)

    def answer(self, cell: int) -> str:
        """A cell as this bot would write it."""
        if self.reply == PLACED:
            row, column = ("top", "middle", "bottom"), ("left", "middle", "right")
            return "the centre" if cell == 4 else f"the {row[cell // 3]} {column[cell % 3]}"
        return str(REPLIES[self.reply][cell])

    def describe(self) -> str:
        call = re.sub("the_bot|the_self", self.function.partition(".")[0], self.call)
        call = re.sub("the_|[<>]", "", call)
        plays = "both marks" if len(self.marks) == 2 else f"{self.marks} only"
        cells = f"{self.x}, {self.o} and {'numbers' if '<' in self.empty else self.empty}"
        layout = "a dict" if self.keys else LAYOUTS[self.layout]
        level = self.settings and f", at {self.settings.replace('the_', '')}"
        return (
            f"{self.file}: {call}{self.part}{' (CS50)' * self.is_cs50}, on {layout} "
            f"of {cells}; it gives {REPLY_WORDS[self.reply]} and plays {plays}{level}"
        )
