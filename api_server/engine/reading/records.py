"""Whatever somebody pastes or saves: a .psq file, SGF, a list of moves or a board."""

import re
from contextlib import suppress
from typing import NamedTuple

from api_server.engine.catalogue import VARIANTS, variant_key
from api_server.engine.errors import InputError, quote
from api_server.engine.games.board import Board
from api_server.engine.games.grid import MIN_SIDE
from api_server.engine.games.in_a_row import InARow
from api_server.engine.games.position import Position
from api_server.engine.games.record import GameRecord
from api_server.engine.reading.boards import read_board
from api_server.engine.reading.files import Written, is_psq, read_psq
from api_server.engine.reading.move_lists import split_moves
from api_server.engine.reading.cells import read_marks
from api_server.engine.reading.sgf import is_sgf, read_sgf
from api_server.engine.reading.shapes import Shape, make_grid
from api_server.engine.reading.squares import read_game
from api_server.engine.search.fast_path import is_k_in_a_row

LONGEST_RECORD = 50_000  # characters
# A mark that is no part of a square's name or a word; a run of empty cells; rows of 0, 1 and 2.
_DRAWN = re.compile(
    r"(?<![a-z0-9])[xo]+(?![a-z0-9])|[.·_-](?: ?[.·_-]){3}|\A\D*\Z|\A(?:\W*+[012]){9,}\W*\Z",
    re.IGNORECASE,
)
# What sites print around moves: tag lines, the sides' names, and ?!
_BESIDE_MOVES = re.compile(
    r'^[ \t]*\[\w+ "[^"\n]*"\]|\b(?:black|white)\b:?|(?<=[0-9])[?!]+',
    re.IGNORECASE | re.MULTILINE,
)
_RESULT = re.compile(r"\s(?:1-0|0-1|1/2-1/2|½-½)\s*\Z")


class Pasted(NamedTuple):
    start: Position
    board: Board
    game: GameRecord | None  # None for a board, which shows no order of play
    warnings: list[str]


def read_record(text: str, usual: Position, first: str = "X") -> Pasted:
    """`usual` is the game that is meant, unless the text gives another size or rule."""
    if len(text) > LONGEST_RECORD:
        raise InputError(
            "invalid_record",
            f"The record has over {LONGEST_RECORD:,} characters. Send one game, without comments.",
        )
    text = text.removeprefix("\ufeff")
    if not text.strip():
        raise InputError("invalid_record", "The record is empty. Send a game's moves or a board.")
    warnings: list[str] = []
    if is_sgf(text) or is_psq(text):
        written = read_sgf(text) if is_sgf(text) else read_psq(text)
        start = Board.new_game(_start_of(written, usual), written.first)
        game, warnings = read_game(start, written.moves), written.warnings
    elif _DRAWN.search(moves := _BESIDE_MOVES.sub(" ", text)):
        return _read_drawing(text, usual)
    else:
        game = _read_list(moves, Board.new_game(usual, first))
    return Pasted(game.boards[0].position, game.board, game, warnings)


def _read_list(text: str, start: Board) -> GameRecord:
    if re.match(r"(?:\s*[0-9]+,[0-9]+,[0-9]+ *\r?\n){2}", text):
        raise InputError(
            "invalid_record",
            'This looks like a .psq file with no header. Put "Piskvorky 15x15" on a first line.',
        )
    if text.count("-") <= 1 or re.search("[a-z]", text, re.IGNORECASE):  # or 1-0 is a pair
        text = _RESULT.sub("", text)
    moves = split_moves(text, start.position.grid)
    numbers = [ply for ply, move in enumerate(moves) if move.isdigit()]
    if 0 < len(numbers) < len(moves):
        raise InputError(
            "invalid_record",
            f"Move {numbers[0] + 1} is {quote(moves[numbers[0]])}, but not all are numbers. "
            "Write every move as a square, such as h8.",
        )
    return read_game(start, moves)


def _start_of(written: Written, usual: Position) -> Position:
    size = written.rows, written.columns
    if written.variant is None:
        return _of_size(size, usual)
    if written.variant == "gomoku":
        return InARow(make_grid(*size, 5))
    name, start, _ = VARIANTS[written.variant]
    if start.grid[:2] != size:
        raise InputError(
            "invalid_record",
            f"{name} is played on {start.grid.rows}x{start.grid.columns}, but the file says "
            f"{written.rows}x{written.columns}. Correct the size, or remove the rule.",
        )
    return start


def _of_size(size: tuple[int, int], usual: Position) -> Position:
    """The usual game if it fits, else the first that does, else five in a row."""
    starts = (usual, *(variant.start for variant in VARIANTS.values()))
    fitting = (s for s in starts if s.grid[:2] == size and (s is usual or is_k_in_a_row(s)))
    return next(fitting, None) or InARow(make_grid(*size, 5))


def _read_drawing(text: str, usual: Position) -> Pasted:
    def read_as(start: Position) -> Pasted:
        rows, columns, win_length = start.grid
        key = variant_key(start)
        board = read_board(text, variant=key, rows=rows, columns=columns, win_length=win_length)
        return Pasted(start, board, None, list(board.warnings))

    with suppress(InputError):
        return read_as(usual)
    grid, *_ = read_marks(text, ("X", "O"), Shape(win_length=MIN_SIDE))
    return read_as(_of_size(grid[:2], usual))
