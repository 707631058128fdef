"""The two symbols of a game, and every way in which a cell may be spelt."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from api_server.engine.core.board import EMPTY, OPPONENTS
from api_server.engine.core.position import MINE, NOBODY, THEIRS
from api_server.engine.errors import InputError, is_integer, quote

EMPTY_SPELLINGS = (EMPTY, "", ".", "-", "\u2013", "\u2014", "_", "·", "⬜", None)
SYMBOL_REMEDY = 'use one character that is not blank, such as "X", or an integer'
LONGEST_SYMBOL = 16  # code points; the longest emoji has 10

# Who holds a cell that is written so. MINE is for the first symbol.
Spellings = dict[object, int]

INTEGER = re.compile(r"0|-?[1-9][0-9]{0,8}")
_X_OR_O = set("0×✕✖✗✘❌⭕○◯〇ОоХхΟοΧχＸＯ")  # noqa: RUF001
_JOINER = "\u200d"
_SELECTORS = dict.fromkeys([0xFE0E, 0xFE0F])  # they choose between a plain and a coloured look
_FLAG_HALF = re.compile("[\U0001f1e6-\U0001f1ff]")
_TONE_OR_TAG = re.compile("[\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f]")


def characters(text: str) -> list[str]:
    """The characters as a person sees them: an emoji keeps its selector, tone and joined parts."""
    found: list[str] = []
    for char in text:
        if found and _continues(found[-1], char):
            found[-1] += char
        else:
            found.append(char)
    return found


def _continues(character: str, char: str) -> bool:
    return bool(
        char == _JOINER
        or (character[-1] == _JOINER and char.isprintable())
        or unicodedata.category(char).startswith("M")
        or _TONE_OR_TAG.match(char)
        or (_FLAG_HALF.match(char) and _FLAG_HALF.fullmatch(character))
    )


def plain(text: str) -> str:
    """One spelling for all the texts that look alike."""
    text = text.strip()
    return unicodedata.normalize("NFC", text.translate(_SELECTORS)) or text


def read_symbol(name: str, value: object) -> str:
    """An integer becomes its text."""
    if is_integer(value) and abs(int(value)) < 10**9:
        return str(int(value))
    symbol = value.strip() if isinstance(value, str) else ""
    is_character = (
        0 < len(symbol) <= LONGEST_SYMBOL
        and len(characters(symbol)) == 1
        and unicodedata.category(symbol[0]) not in ("Cc", "Cf", "Cs")
        and not symbol.endswith(_JOINER)
    )
    if not (is_character or INTEGER.fullmatch(symbol)):
        raise InputError("invalid_symbol", f"{name} is {quote(value)}; {SYMBOL_REMEDY}.")
    return str(symbol)


def read_mark(name: str, text: object) -> str:
    """X or O, in either case."""
    mark = text.strip().upper() if isinstance(text, str) else ""
    if mark not in ("X", "O"):
        raise InputError("invalid_symbol", f'{name} is {quote(text)}; use "X" or "O".')
    return mark


def read_symbols(first: object, second: object, names: tuple[str, str]) -> tuple[str, str]:
    """The second may be None where the first is X or O. `names` are for the messages."""
    if type(first) is type(second) is str and OPPONENTS.get(first) == second:
        return first, OPPONENTS[first]
    one = read_symbol(names[0], first)
    if second is None:
        if one not in OPPONENTS:
            raise InputError(
                "missing_field",
                f"{names[1]} is missing. Add it: {names[0]} is {quote(one)}, not X or O.",
            )
        return one, OPPONENTS[one]
    other = read_symbol(names[1], second)
    if plain(one) == plain(other):
        raise InputError(
            "invalid_symbol",
            f"{names[0]} and {names[1]} are both {quote(one)}; use two different ones.",
        )
    return one, other


def read_sides(x_symbol: object, o_symbol: object) -> tuple[str, str]:
    """What stands for X and for O. Each is itself by default."""
    x, o = ("X" if x_symbol is None else x_symbol), ("O" if o_symbol is None else o_symbol)
    return read_symbols(x, o, ("x_symbol", "o_symbol"))


def in_turn(sides: tuple[str, str], to_move: object, name: str = "to_move") -> tuple[str, str]:
    """The mover's symbol and the other. `to_move` is one of the symbols, or else X or O."""
    if type(to_move) is str and to_move == sides[0]:
        return sides
    names = [plain(side) for side in sides]
    if sides != ("X", "O") and (symbol := plain(read_symbol(name, to_move))) in names:
        x_moves = symbol == names[0]
    else:
        x_moves = read_mark(name, to_move) == "X"
    return sides if x_moves else (sides[1], sides[0])


@lru_cache(64)
def spellings_of(symbols: tuple[str, str]) -> Spellings:
    """Every way to write a cell. Later entries win: a symbol may be a dot, or 'x' beside 'X'."""
    spellings: Spellings = dict.fromkeys(EMPTY_SPELLINGS, NOBODY)
    if all(map(INTEGER.fullmatch, symbols)):
        spellings["0"] = NOBODY
    for holder, symbol in zip((MINE, THEIRS), symbols, strict=True):
        spellings[plain(symbol).swapcase()] = holder
    for holder, symbol in zip((MINE, THEIRS), symbols, strict=True):
        spellings[plain(symbol)] = holder
    return spellings


def strays_in(cells: Sequence[object], spellings: Spellings) -> list[int]:
    """The places of the cells that are neither a mark nor surely empty, the oddest first."""
    unmarked = {at: cell for at, cell in enumerate(cells) if not spellings.get(cell)}
    misnumbered = min(
        ([at for at, cell in unmarked.items() if cell != str(at + start)] for start in (0, 1)),
        key=len,
    )
    has_both_marks = {MINE, THEIRS} <= set(map(spellings.get, cells))
    signs = set(unmarked.values())  # one that fills the rest is the blank, unless it is like a mark
    if not misnumbered or (has_both_marks and len(unmarked) > len(signs) == 1 and signs - _X_OR_O):
        return []
    return [at for at in dict.fromkeys([*misnumbered, *unmarked]) if cells[at] not in spellings]


def cells_in(line: str, spellings: Spellings) -> list[str]:
    """One cell for each character, but -1 is one cell where it is a symbol."""
    cells: list[str] = []
    for char in characters(line):
        if cells and cells[-1] == "-" and f"-{char}" in spellings:
            cells[-1] += char
        else:
            cells.append(char)
    return cells
