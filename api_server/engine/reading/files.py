"""What the readers of saved games share, and the reader of Gomocup's .psq files."""

import re
from string import ascii_lowercase
from typing import NamedTuple

from api_server.engine.catalogue import VARIANTS
from api_server.engine.core.grid import MAX_SIDE
from api_server.engine.errors import InputError, RecordError, quote

# What Gomocup and Gomoku programs call the rules.
RULES = dict.fromkeys(("0", "free", "freestyle", "fastgame"), "gomoku")
RULES |= dict.fromkeys(("1", "standard"), "exact_five")
_PSQ_HEADER = re.compile(r"\s*Piskvorky +([0-9]{1,3})x([0-9]{1,3})\b", re.IGNORECASE)
_PSQ_MOVE = re.compile(r"([0-9]{1,3}) *, *([0-9]{1,3})(?: *, *-?[0-9]+)?")
# After the moves come two names or none, a result, and from Gomocup its league.
_PSQ_ENDING = re.compile(
    r"(?:(?:(?!-?[0-9]+[\n,;]|[0-9]+[. ]+[0-9]|\w{0,3},\w{0,3},).+\n){2})?"
    r"(?:-?[0-9]\n)?(?:-?[0-9],([A-Za-z]+).*\n)?"
)


class Written(NamedTuple):
    """A game as a file gives it. Its moves are squares, which are yet to be checked."""

    rows: int
    columns: int
    moves: list[str]
    first: str | None  # None where the file does not say
    variant: str | None  # the same. It is "" for a mere list, which is of the chosen game
    warnings: list[str]


def refusal(line: int, message: str) -> InputError:
    return RecordError(f"Line {line}: {message}")


def variant_of_rule(rule: str) -> str:
    if (key := RULES.get(rule.lower(), rule.lower())) in VARIANTS:
        return key
    raise RecordError(
        f"The game was played by the rule {quote(rule)}, for which our advice would be wrong. "
        "To review it as freestyle all the same, remove that rule from the file."
    )


def read_psq(text: str) -> Written:
    """A header, a line of column,row,milliseconds for each move, and then names and a result."""
    (number, first), *lines = (
        (number, line.strip()) for number, line in enumerate(text.splitlines(), 1) if line.strip()
    )
    if not (header := _PSQ_HEADER.match(first)):
        raise refusal(number, 'The header has no size. Begin it as "Piskvorky 15x15".')
    columns, rows = int(header[1]), int(header[2])
    moves = []
    for number, line in lines:
        if not (move := _PSQ_MOVE.fullmatch(line)):
            break
        if not (1 <= int(move[1]) <= min(columns, MAX_SIDE) and 1 <= int(move[2]) <= rows):
            raise refusal(number, f"{quote(line)} is off the board. Use 1,1 to {columns},{rows}.")
        moves.append(f"{ascii_lowercase[int(move[1]) - 1]}{move[2]}")
    rest = lines[len(moves) :]
    if not (ending := _PSQ_ENDING.fullmatch("".join(f"{line}\n" for _, line in rest))):
        raise refusal(
            rest[0][0],
            f"{quote(rest[0][1])} is no move. Write it as column,row,time. "
            "After the moves there may be only two names, a result and a league.",
        )
    return Written(rows, columns, moves, None, ending[1] and variant_of_rule(ending[1]), [])
