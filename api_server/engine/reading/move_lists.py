"""A text of moves as sites print it: numbered or not, in squares, cells or row,column pairs."""

import re
from itertools import groupby, pairwise
from string import ascii_lowercase

from api_server.engine.errors import InputError, quote
from api_server.engine.games.grid import Grid

SMALL_BOARD = 16  # cells; people name those of a larger board as squares
_BETWEEN_MOVES = re.compile(r"[\s,;]+|(?<=[0-9])[-_]?(?=[a-zA-Z])")
_NUMBER = re.compile("[0-9]{1,9}")
_SQUARE = re.compile("[a-zA-Z][0-9]")
_MOVE_NUMBER = re.compile(r"(?<![^\s,;])([0-9]{1,3})(?:\.+|[):])(?![0-9])")
_BASE = re.compile(r"\s*from ([01])\b:?", re.IGNORECASE)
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


def split_moves(text: str, grid: Grid) -> list[str]:
    """Each move as a cell's number or a square's name, which is yet to be checked."""
    base = _BASE.match(text)
    text = _without_marked_numbers(text[base.end() if base else 0 :])
    if pairs := _pairs(text, at_least=1 if base else 2):
        return as_squares(pairs, grid, int(base[1]) if base else None)
    if base:
        raise _refusal(f"{quote(base[0])} goes only with pairs of a row and a column, such as 7,7.")
    words = [word for word in _BETWEEN_MOVES.split(text.strip().strip("[]")) if word]
    return _without_bare_numbers(words, grid)


def _refusal(message: str) -> InputError:
    return InputError("invalid_field", message)


def _without_marked_numbers(text: str) -> str:
    """Those such as 1. and 2)"""
    numbered = list(_MOVE_NUMBER.finditer(text))
    if re.search(r"[(\[]\s*[0-9]+[\s,]+[0-9]+\)", text):  # there, a bracket closes a pair
        numbered = [number for number in numbered if not number[0].endswith(")")]
    if not numbered:
        return text
    ends = [number.start() for number in numbered[1:]] + [len(text)]
    turns = [text[number.end() : end].strip() for number, end in zip(numbered, ends, strict=True)]
    if before := text[: numbered[0].start()].strip():
        raise _refusal(f"{quote(before)} stands before the first move's number. Remove it.")
    counts = [
        len(_pairs(turn, at_least=1) or _BETWEEN_MOVES.split(turn.strip(",;"))) if turn else 0
        for turn in turns
    ]
    _check_numbering([int(number[1]) for number in numbered], counts)
    return " ".join(turns)


def _without_bare_numbers(words: list[str], grid: Grid) -> list[str]:
    """Among squares, numbers that count up from the start are no cells."""
    numbers = [int(word) for word in words if _NUMBER.fullmatch(word)]
    if not (len(words) > 1 and _NUMBER.fullmatch(words[0]) and _SQUARE.match(words[1])):
        return words
    if len(numbers) == 1 and (numbers != [1] or grid.size <= SMALL_BOARD):
        return words
    if numbers[0] != 1 and any(later != earlier + 1 for earlier, later in pairwise(numbers)):
        return words
    counts: list[int] = []
    for is_number, run in groupby(words, lambda word: bool(_NUMBER.fullmatch(word))):
        length = len(list(run))
        counts = [*counts, *[0] * length] if is_number else [*counts[:-1], length]
    _check_numbering(numbers, counts)
    return [word for word in words if not _NUMBER.fullmatch(word)]


def _check_numbering(numbers: list[int], counts: list[int]) -> None:
    """A gap or a short turn would give later stones to the wrong side."""
    # Some sites number each turn of two moves 1, 3, 5.
    step = 2 if numbers[1:2] == [3] and counts[0] == 2 else 1
    for turn, (number, count) in enumerate(zip(numbers, counts, strict=True)):
        if number != (due := 1 + turn * step):
            raise _refusal(
                f"The moves are numbered, but {number} stands where {due} is due. "
                "Give the whole game from its first move, and no cell's number among squares."
            )
        is_last = turn == len(numbers) - 1
        if counts[0] not in (1, 2) or count > counts[0] or (count < counts[0] and not is_last):
            raise _refusal(
                f"The number {number} has {count} moves after it. "
                "Give every number one move, or every number two."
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
    def misfit(start: int) -> int | None:
        rows, columns = range(start, start + grid.rows), range(start, start + grid.columns)
        return next(
            (n for n, (r, c) in enumerate(pairs) if r not in rows or c not in columns), None
        )

    misfits = {start: misfit(start) for start in (0, 1) if base in (None, start)}
    fitting = [start for start, ply in misfits.items() if ply is None]
    if len(fitting) > 1:
        raise _refusal(
            "The moves are pairs of a row and a column, but it is not clear whether those count "
            'from 0 or from 1. Put "from 0:" or "from 1:" before them, or write squares such as b2.'
        )
    if not fitting:
        ply = max(ply or 0 for ply in misfits.values())
        pair = ",".join(map(quote, pairs[ply]))
        raise InputError(
            "illegal_move",
            f"Move {ply + 1} is {pair}, a row and a column that are off the {grid.rows}x"
            f"{grid.columns} board if the others are on it. Correct it. "
            "If these are cells and not pairs, put only commas between them.",
        )
    return [f"{ascii_lowercase[c - fitting[0]]}{r - fitting[0] + 1}" for r, c in pairs]
