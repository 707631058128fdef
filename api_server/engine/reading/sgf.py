"""The Smart Game Format, in which GM[4] is Gomoku. Black is X. Names and comments are skipped."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from api_server.engine.catalogue import variant_key
from api_server.engine.core.board import OPPONENTS, TIE
from api_server.engine.core.grid import Grid
from api_server.engine.core.position import Position
from api_server.engine.core.record import GameRecord
from api_server.engine.errors import RecordError, quote
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.reading.files import Written, refusal, variant_of_rule

MARKS = {"B": "X", "W": "O"}
# In Shift JIS a letter can end in a backslash, and there that escapes nothing.
_TOKEN = re.compile(
    r"\s*(?:([();])|([a-z]*[A-Z][A-Za-z]*)((?:\s*\[(?:\ufffd\\|\\.|[^\]\\])*+\])+))", re.DOTALL
)


def read_sgf(text: str, chosen: Position | None) -> Written:
    properties, warnings = _main_line(text)
    root = {name: value for _, name, value in reversed(properties)}
    for line, name, value in properties:
        if name in ("GM", "SZ", "RU") and value != root[name]:
            raise refusal(line, f"{name} is given twice, with different values. Remove one.")
    if not (size := re.fullmatch("([0-9]{1,3})(?::([0-9]{1,3}))?", root.get("SZ", "15"))):
        raise RecordError(f"SZ is {quote(root['SZ'])}. Give a size, as SZ[15].")
    rows, columns = int(size[2] or size[1]), int(size[1])
    # Without GM a file is of Go, unless the user chose a game of its size.
    if root.get("GM", "4" if chosen and chosen.grid[:2] == (rows, columns) else "") != "4":
        game = f"GM is {quote(root['GM'])}" if "GM" in root else "it has no GM"
        raise RecordError(f"This SGF is not Gomoku: {game}. Send one with GM[4].")
    moves: list[str] = []
    first = due = None  # the mark that opens, and the one whose turn it is
    for line, name, value in properties:
        if name in ("AB", "AW", "AE") and value:
            raise refusal(line, f"{name} sets up stones that nobody played. Paste the board.")
        mark = MARKS.get(value if name == "PL" else name)  # PL names the player to move
        if not mark or (value == "resign" and line == properties[-1][0]):
            continue
        if due not in (None, mark):
            raise refusal(line, f"Move {len(moves) + 1} is given to the wrong side. Correct it.")
        first, due = first or mark, mark
        if name == "PL":
            continue
        if not re.fullmatch("[a-z]{2}", value):
            raise refusal(line, f"Move {len(moves) + 1} is {quote(value)}. Write it as {name}[hh].")
        moves.append(f"{value[0]}{ascii_lowercase.index(value[1]) + 1}")
        due = OPPONENTS[mark]
    variant = variant_of_rule(root["RU"]) if root.get("RU") else None
    return Written(rows, columns, moves, first, variant, warnings)


def _main_line(text: str) -> tuple[list[tuple[int, str, str]], list[str]]:
    """Each property with its line in the file. The main line ends at the first closing bracket."""
    properties, depth, lines_ended, previous = [], 0, 0, ""
    for line, token in _tokens(text):
        if depth == 0 and lines_ended:
            raise refusal(line, "The file goes on after its game. Send one game at a time.")
        depth += (token[1] == "(") - (token[1] == ")")
        lines_ended += token[1] == ")" != previous
        previous = token[1]
        if token[2] and not lines_ended:
            # Old files spell names out, as GaMe.
            properties.append((line, re.sub("[a-z]", "", token[2]), token[3].strip()[1:-1].strip()))
    if depth:
        raise refusal(line, "The file ends before its closing bracket. Send it whole.")
    return properties, ["Only the main line was read, and no variation."] * (lines_ended > 1)


def _tokens(text: str) -> Iterator[tuple[int, re.Match[str]]]:
    text, at, line = text.rstrip(), 0, 1
    while at < len(text):
        if not (token := _TOKEN.match(text, at)):
            rest = text[at:].lstrip()
            line += text.count("\n", at, len(text) - len(rest))
            raise refusal(line, f"{quote(rest)} is not SGF. Check its capitals and its brackets.")
        at, line = token.end(), line + token[0].count("\n")
        yield line, token


def write_sgf(game: GameRecord) -> str | None:
    """RU holds the variant's key, so that every game of the catalogue can be read back.

    None for a shape of one's own, unless it is five in a row.
    """
    start = game.boards[0].position
    rows, columns, _ = start.grid
    rule = variant_key(start)
    if not rule and start != InARow(Grid(rows, columns, 5)):
        return None
    size = f"{columns}" if rows == columns else f"{columns}:{rows}"
    colours = {mark: colour for colour, mark in MARKS.items()}
    result = {"X": "RE[B+]", "O": "RE[W+]", TIE: "RE[0]"}.get(game.board.winner or "", "")
    moves = ""
    for board, cell in zip(game.boards, game.moves, strict=False):
        row, column = divmod(cell, columns)
        moves += f";{colours[board.mover]}[{ascii_lowercase[column]}{ascii_lowercase[row]}]"
    return f"(;FF[4]GM[4]SZ[{size}]RU[{rule or 'gomoku'}]{result}\n{moves})\n"
