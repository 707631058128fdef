"""What the readers of saved games share, and the reader of Gomocup's .psq files."""

import re
from string import ascii_lowercase
from typing import NamedTuple

from api_server.engine.catalogue import VARIANTS
from api_server.engine.errors import InputError, quote

# What Gomocup and Gomoku programs call the rules.
RULES = {"freestyle": "gomoku", "free": "gomoku", "fastgame": "gomoku", "standard": "exact_five"}
_PSQ_HEADER = re.compile(r"\s*Piskvorky +([0-9]{1,3})x([0-9]{1,3})\b", re.IGNORECASE)
_PSQ_MOVE = re.compile(r"([0-9]{1,3}) *, *([0-9]{1,3})(?: *, *-?[0-9]+)?")
_MISTYPED_MOVE = re.compile(r"[0-9]+[,;. ]+[0-9]|\w{0,3},\w{0,3},")
_PSQ_LEAGUE = re.compile(r"-?[0-9],(freestyle|fastgame|standard|renju|caro)", re.IGNORECASE)


class Written(NamedTuple):
    """A game as a file gives it. Its moves are squares, which are yet to be checked."""

    rows: int
    columns: int
    moves: list[str]
    first: str
    variant: str | None
    warnings: list[str]


def refusal(line: int, message: str) -> InputError:
    return InputError("invalid_record", f"Line {line}: {message}")


def variant_of_rule(rule: str) -> str:
    if (key := RULES.get(rule.lower(), rule.lower())) in VARIANTS:
        return key
    raise InputError(
        "invalid_record",
        f"The game was played by the rule {quote(rule)}, for which our advice would be wrong. "
        "To review it as freestyle all the same, remove that word from the file.",
    )


def is_psq(text: str) -> bool:
    return text.lstrip().lower().startswith("piskvorky")


def read_psq(text: str) -> Written:
    """A header, a line of column,row,milliseconds for each move, and then names and a result."""
    (number, first), *lines = (
        (number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()
    )
    if not (header := _PSQ_HEADER.match(first)):
        raise refusal(number, 'The header has no size. Begin it as "Piskvorky 15x15".')
    columns, rows = int(header[1]), int(header[2])
    moves, variant, end = [], None, None
    for number, line in lines:
        move = _PSQ_MOVE.fullmatch(line)
        if league := _PSQ_LEAGUE.match(line):
            variant = variant_of_rule(league[1])
        elif (move and end) or (not move and _MISTYPED_MOVE.match(line)):
            place, found = end or (number, line)
            raise refusal(place, f"{quote(found)} is no move. Write it as column,row,time.")
        elif not move:
            end = end or (number, line)
        elif 1 <= int(move[1]) <= min(columns, len(ascii_lowercase)) and 1 <= int(move[2]) <= rows:
            moves.append(f"{ascii_lowercase[int(move[1]) - 1]}{move[2]}")
        else:
            raise refusal(number, f"{quote(line)} is off the board. Count from 1 to {columns}.")
    return Written(rows, columns, moves, "X", variant, [])
