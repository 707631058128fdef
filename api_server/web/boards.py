"""The position that a request gives, as a board or as moves."""

from msgspec import UNSET

from api_server.engine.core.board import Board
from api_server.engine.core.record import GameRecord
from api_server.engine.errors import FieldError, InputError, quote
from api_server.engine.reading.boards import board_of
from api_server.engine.reading.cells import read_marks
from api_server.engine.reading.squares import read_game
from api_server.engine.reading.symbols import in_turn
from api_server.web.fields import BOARD_HELP, Moves, PositionRequest, Request
from api_server.web.parsing import settle_warnings

Sides = tuple[str, str]  # two symbols


def requested_game(
    asked: Request, moves: Moves, first: str | None, sides: Sides = ("X", "O")
) -> GameRecord:
    """Replay the request's moves. `sides` are the symbols that stand for X and for O."""
    symbols = sides if first is None else in_turn(sides, first, "first")
    return read_game(Board(asked.shape().start(), *symbols), moves)


def requested_board(
    asked: PositionRequest, sides: Sides, to_move: str | int | None, symbol_fields: str
) -> Board:
    """Read the request's position. `symbol_fields` names the route's fields for other symbols."""
    if asked.moves is not None:
        return _after_moves(asked, asked.moves, sides, to_move)
    if asked.board is UNSET:
        raise InputError("missing_field", f"board is missing. Send a {BOARD_HELP}; or send moves.")
    if asked.board is None:
        raise FieldError(f"board cannot be null. Send a {BOARD_HELP}.")
    if asked.first is not None:
        raise FieldError("first goes only with moves. Beside a board, send to_move in its place.")
    shape, symbols = asked.shape(), sides if to_move is None else in_turn(sides, to_move)
    marks = read_marks(asked.board, symbols, shape, symbol_fields)
    board = board_of(marks, symbols, shape.rules, to_move, asked.last_move)
    settle_warnings(asked, board.warnings)
    return board


def _after_moves(
    asked: PositionRequest, moves: Moves, sides: Sides, to_move: str | int | None
) -> Board:
    if asked.board not in (None, UNSET):
        raise FieldError("Both board and moves were sent. Send only one.")
    if asked.last_move is not None:
        raise FieldError("last_move goes only with a board. Put it at the end of moves.")
    board = requested_game(asked, moves, asked.first, sides).board
    if to_move is None or board.game_over or in_turn(sides, to_move)[0] == board.mover:
        return board
    raise FieldError(
        f"After these moves it is {board.mover}'s turn, not the turn of {quote(to_move)}. "
        'Leave that symbol out, or if the other side opened, change first ("X" by default).'
    )
