"""A text of moves as sites print it: numbered or not, in squares, cells or row,column pairs."""

import re
from itertools import pairwise
from string import ascii_lowercase

from api_server.engine.core.grid import Grid
from api_server.engine.core.position import Position
from api_server.engine.errors import FieldError, InputError, quote

SMALL_BOARD = 16  # cells; people name those of a larger board as squares
NO_MOVE_YET = (-1, -1)  # what CodinGame tells the opener; its pairs count from 0
_BETWEEN_MOVES = re.compile(r"[\s,;]+|(?<=[0-9])[-_]?(?=[a-zA-Z])")
_NUMBER = re.compile("[0-9]{1,9}")
_BARE_NUMBER = re.compile(r"(?<![^\s,;])([0-9]{1,3})(?=[ \t]+[a-zA-Z][0-9])")
_MOVE_NUMBER = re.compile(r"(?<![^\s,;])([0-9]{1,3})(?:\.+|[):])(?![0-9])")
_LINE_START = re.compile(r"^[ \t]*([0-9]+)[ \t,;]+[0-9]", re.MULTILINE)
_NOTATION = re.compile(
    r"\s*(?:(?P<cells>cells )?from (?P<base>[01])\b:?|-1[ ,]+-1\b[,;]?)", re.IGNORECASE
)
_ENDING = re.compile(
    r"(?:(?<=[0-9])#|[\s,]+(?:(?:black|white|x|o) )?(?:resign(?:s|ed)?|wins)"
    r"|\s+(?:1-0|0-1|1/2-1/2|½-½|\*))+\Z",
    re.IGNORECASE,
)
_LONGEST_ENDING = 40  # characters
# Each way to write a pair, with what may stand between two of them.
_PAIRS = [
    (re.compile(pair.replace("N", "([0-9]{1,3})")), re.compile(between))
    for pair, between in (
        (r"[(\[] *N(?: *, *| +)N *[)\]]", r"[\s,;\[\]()]*"),
        ("N-N", r"[\s,;\[\]]*"),
        ("N,N", r"[\s;]*"),
        ("N(?:[ \t]{0,9},[ \t]{0,9}|[ \t]{1,9})N", r"\s*"),
    )
]


def split_moves(text: str, start: Position) -> list[str]:
    """Each move as a cell's number or a square's name, which is yet to be checked."""
    grid, notation = start.grid, _NOTATION.match(text)
    text = text[notation.end() if notation else 0 :].strip()
    says_pairs = bool(notation and not notation["cells"])
    text = _without_move_numbers(_without_ending(text, says_pairs), grid)
    words = [word for word in _BETWEEN_MOVES.split(text.strip().strip("[]")) if word]
    numbers = list(map(int, words)) if all(map(_NUMBER.fullmatch, words)) else []
    pairs = _pairs(text, at_least=1 if notation or text.startswith("(") else 2)
    lines_count_up = _LINE_START.findall(text)[:2] in (["0", "1"], ["1", "2"])
    words_count_up = not notation and [1, 2, 3] in (numbers[:5:2], numbers[:7:3])
    if not pairs and (lines_count_up or (words_count_up and grid.size > SMALL_BOARD)):
        raise FieldError(
            "Some of the numbers may only count the moves. Write the moves alone on one line, "
            'after "cells from 0:" for cells, or "from 0:" or "from 1:" for pairs.'
        )
    if not notation:
        _refuse_doubtful_numbers(text, numbers, pairs, start)
        return as_squares(pairs, grid) if pairs else words
    base = int(notation["base"] or 0)
    if notation["cells"]:
        if len(numbers) == len(words) and all(0 <= n - base < grid.size for n in numbers):
            return [str(number - base) for number in numbers]
        raise FieldError(f"Those cells must be numbers from {base} to {grid.size - 1 + base}.")
    has_odd_line = any(len(_NUMBER.findall(line)) % 2 for line in text.splitlines())
    if not pairs and (len(numbers) != len(words) or has_odd_line):
        raise FieldError(f'Those are not pairs like 7,7. Before cells, put "cells from {base}:".')
    return as_squares(pairs or list(zip(numbers[::2], numbers[1::2], strict=True)), grid, base)


def _without_ending(text: str, says_pairs: bool) -> str:
    """A last move's #, a resignation or a result. Among pairs such as 2-2, 1-0 is a move."""
    ending = _ENDING.search(text, max(0, len(text) - _LONGEST_ENDING))
    moves = text[: ending.start()] if ending else text
    may_have_dashes = re.search("[0-9]-[0-9]", moves) or says_pairs
    return text if ending and "-" in ending[0] and may_have_dashes else moves


def _refuse_doubtful_numbers(
    text: str, numbers: list[int], pairs: list[tuple[int, int]], start: Position
) -> None:
    """Where the text does not name its notation, only one may fit."""
    each_names_the_next = all(one[1] == other[0] for one, other in pairwise(pairs[:3]))
    if pairs and start.small_boards() and each_names_the_next:
        raise FieldError(
            "These look like pairs of a small board and a square in it, which we do not read. "
            'Write squares such as e5. Before rows and columns, put "from 0:" or "from 1:".'
        )
    grid, parts = start.grid, text.split()
    are_small = grid.size > SMALL_BOARD and max(numbers, default=0) <= max(grid.rows, grid.columns)
    has_a_pair = len(parts) > 1 and any(re.fullmatch("[0-9]+,[0-9]+", part) for part in parts)
    if not pairs and len(numbers) > 1 and (are_small or has_a_pair):
        raise FieldError(
            "The numbers could be cells, or pairs of a row and a column. Before them put "
            '"cells from 0:" for cells, or "from 0:" or "from 1:" for pairs.'
        )


def _without_move_numbers(text: str, grid: Grid) -> str:
    """Those such as 1. and 2), or bare ones among squares. But on 3x3 "1 b2" is two moves."""
    bare = _BARE_NUMBER.findall(text) if _BARE_NUMBER.match(text) else []
    if bare[:2] in (["1", "2"], ["1", "3"]) or (bare and grid.size > SMALL_BOARD):
        text = _BARE_NUMBER.sub(r"\1.", text)
    numbered = list(_MOVE_NUMBER.finditer(text))
    if re.search(r"[(\[]\s*[0-9]+[\s,]+[0-9]+\)", text):  # there, a bracket closes a pair
        numbered = [number for number in numbered if not number[0].endswith(")")]
    if not numbered:
        return text
    ends = [number.start() for number in numbered[1:]] + [len(text)]
    turns = [text[number.end() : end].strip() for number, end in zip(numbered, ends, strict=True)]
    if before := text[: numbered[0].start()].strip():
        raise FieldError(f"{quote(before)} stands before the first move's number. Remove it.")
    counts = [
        len(_pairs(turn, at_least=1) or _BETWEEN_MOVES.split(turn.strip(",;"))) if turn else 0
        for turn in turns
    ]
    _check_numbering([int(number[1]) for number in numbered], counts)
    return " ".join(turns)


def _check_numbering(numbers: list[int], counts: list[int]) -> None:
    """A gap or a short turn would give later stones to the wrong side."""
    # Some sites number each turn of two moves 1, 3, 5.
    step = 2 if numbers[1:2] == [3] and counts[0] == 2 else 1
    for turn, (number, count) in enumerate(zip(numbers, counts, strict=True)):
        if number != (due := 1 + turn * step):
            raise FieldError(
                f"The moves are numbered, but {number} stands where {due} is due. "
                "Give the whole game from its first move, and no cell's number among squares."
            )
        is_last = turn == len(numbers) - 1
        if counts[0] not in (1, 2) or count > counts[0] or (count < counts[0] and not is_last):
            raise FieldError(
                f"The number {number} has {count} moves after it. "
                "Give one game, in which every number has one move, or every number two."
            )


def _pairs(text: str, at_least: int) -> list[tuple[int, int]]:
    """Empty unless the whole text is pairs. One pair alone is two cells."""
    for pair, between in _PAIRS:
        found = [(int(row), int(column)) for row, column in pair.findall(text)]
        is_whole = len(found) >= at_least and all(map(between.fullmatch, pair.split(text)[::3]))
        # With spaces both within and between them, only a line for each shows that they are pairs.
        is_spaced = pair is _PAIRS[-1][0]
        if is_whole and (not is_spaced or len(found) == len(text.strip().splitlines()) > 1):
            return found
    return []


def as_squares(pairs: list[tuple[int, int]], grid: Grid, base: int | None = None) -> list[str]:
    """Without a base, a 0 or the length of a side must show what the pairs count from."""
    if base is None:
        base = 0 if any(0 in pair for pair in pairs) else 1
        if base and all(row < grid.rows and column < grid.columns for row, column in pairs):
            raise FieldError(
                "The moves are pairs of a row and a column, which could count from 0 or from 1. "
                'Put "from 0:" or "from 1:" before them, or write squares such as b2.'
            )
    for ply, (row, column) in enumerate(pairs):
        if not (0 <= row - base < grid.rows and 0 <= column - base < grid.columns):
            raise InputError(
                "illegal_move",
                f"Move {ply + 1} is {quote(row)},{quote(column)}: a row and a column from {base}, "
                f"off the {grid.rows}x{grid.columns} board. Check it, its base and the game.",
            )
    return [f"{ascii_lowercase[column - base]}{row - base + 1}" for row, column in pairs]
