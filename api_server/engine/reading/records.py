"""Whatever somebody pastes or saves: a .psq file, SGF, a list of moves or a board."""

import re
from typing import NamedTuple

from api_server.engine.catalogue import VARIANTS, variant_key
from api_server.engine.core.board import Board
from api_server.engine.core.grid import MIN_SIDE, make_grid
from api_server.engine.core.position import Position
from api_server.engine.core.record import GameRecord
from api_server.engine.errors import FieldError, InputError, RecordError, ShapeError
from api_server.engine.games.in_a_row.exact import ExactRow
from api_server.engine.games.in_a_row.rules import CLASSIC, InARow
from api_server.engine.reading.boards import board_of
from api_server.engine.reading.cells import read_marks
from api_server.engine.reading.files import Written, read_psq
from api_server.engine.reading.score_sheets import bare_moves, read_score_sheet
from api_server.engine.reading.sgf import read_sgf
from api_server.engine.reading.shapes import Shape
from api_server.engine.reading.squares import read_game

LONGEST_RECORD = 50_000  # characters
FIVE = 5
_ASSUMED = "The record names no rule, so it was read as "
# A mark that is no part of a square's name or a word; a run of empty cells; no digit at all;
# or three rows of 0, 1 and 2.
_DRAWN = re.compile(
    r"(?<![a-z0-9])[xo]+(?![a-z0-9]| resign| wins)|[.·_-](?:\s?[.·_-]){3}|\A\D*\Z"
    r"|\A(?:\W*+[012]([^\w\n]{0,3})[012](?:\1[012])++[^\w\n]*+(?:\n|\Z)){3}",
    re.IGNORECASE,
)


class Pasted(NamedTuple):
    start: Position
    board: Board
    game: GameRecord | None  # None for a board, which shows no order of play
    warnings: list[str]


def read_record(text: str, chosen: Position | None, first: str | None = None) -> Pasted:
    """Only a file can set the `chosen` game aside, and then there is a warning."""
    if len(text) > LONGEST_RECORD:
        raise RecordError(
            f"The record has over {LONGEST_RECORD:,} characters. Send one game, without comments."
        )
    text = text.replace("\ufeff", "")
    if not text.strip():
        raise RecordError("The record is empty. Send a game's moves or a board.")
    if re.match(r"\s*\(\s*;", text):
        return _played(read_sgf(text, chosen), chosen, first)
    if text.lstrip().lower().startswith("piskvorky"):
        return _played(read_psq(text), chosen, first)
    if _DRAWN.search(bare_moves(text)):
        return _read_drawing(text, chosen, first)
    if re.match(r"(?:\s*[0-9]+,[0-9]+,[0-9]+ *\r?\n){2}", text):
        raise RecordError('A .psq file needs a first line with its size, as "Piskvorky 20x20".')
    return _played(read_score_sheet(text, chosen or CLASSIC), chosen, first)


def _played(written: Written, chosen: Position | None, first: str | None) -> Pasted:
    start = _start_of(written, chosen or CLASSIC)
    is_freestyle = start == InARow(start.grid._replace(win_length=FIVE))
    may_be_exact = written.variant is None and is_freestyle
    try:
        game = _replay(written, start, first)
    except InputError:
        if not may_be_exact:
            raise
        game = _replay(written, ExactRow(start.grid), first)  # if play went on after a six
        start = _start_of(written._replace(variant="exact_five"), start)
    ends_in_six = may_be_exact and len(game.board.winning_line or ()) > FIVE
    warnings = list(written.warnings)
    if written.variant and chosen not in (None, start):
        warnings.append(f"The record is not of the game that was chosen, but of {_in_words(start)}")
    elif not written.variant and (start != (chosen or CLASSIC) or ends_in_six):
        warnings.append(_ASSUMED + _in_words(start))
    return Pasted(start, game.board, game, warnings)


def _replay(written: Written, start: Position, first: str | None) -> GameRecord:
    if first and written.first not in (None, first):
        raise FieldError(f"first is {first}, but the record says {written.first}. Leave it out.")
    return read_game(Board.new_game(start, written.first or first or "X"), written.moves)


def _in_words(start: Position) -> str:
    key = variant_key(start)
    name = VARIANTS[key].name if key else "a game on {}x{}".format(*start.grid)
    six = ", and so do six; if they should not, choose Exact five" if key == "gomoku" else ""
    return f"{name}. {start.goal()}{six}."


def _start_of(written: Written, usual: Position) -> Position:
    size = written.rows, written.columns
    if not written.variant:
        return usual if usual.grid[:2] == size else _usual_game_on(*size)
    if written.variant == "gomoku":
        return InARow(make_grid(*size, FIVE))
    name, start, _ = VARIANTS[written.variant]
    if start.grid[:2] != size:
        raise RecordError(
            f"The record is of {name} on {written.rows}x{written.columns}, which we play only on "
            f"{start.grid.rows}x{start.grid.columns}. Remove its rule, and any moves after a six."
        )
    return start


def _usual_game_on(rows: int, columns: int) -> Position:
    """The first game of that size in the catalogue, or else five in a row."""
    for _, start, _ in VARIANTS.values():
        if start == InARow(start.grid) and start.grid[:2] == (rows, columns):
            return start
    if min(rows, columns) < FIVE:
        raise ShapeError(
            f"The board is {rows}x{columns}, and no game of that size was chosen. "
            "Choose one, or remove any empty rows or columns that are no part of the board."
        )
    return InARow(make_grid(rows, columns, FIVE))


def _read_drawing(text: str, chosen: Position | None, first: str | None) -> Pasted:
    """A drawing shows no rules, so only where no game was chosen does its size pick one."""
    if first:
        raise FieldError('first goes only with moves. Write "O to move" instead.')
    start, warnings = chosen or CLASSIC, []
    try:
        marks = read_marks(text, ("X", "O"), Shape(start, *start.grid), "")
    except InputError:
        if chosen:
            raise
        marks = read_marks(text, ("X", "O"), Shape(win_length=MIN_SIDE), "")
        start = _usual_game_on(*marks.grid[:2])
        warnings = [_ASSUMED + _in_words(start)]
    board = board_of(marks._replace(grid=start.grid), ("X", "O"), start, None, None)
    return Pasted(start, board, None, [*warnings, *board.warnings])
