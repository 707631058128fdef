"""The position that a request gives, as a board or as moves."""

from msgspec import UNSET

from api_server.engine.errors import InputError, quote
from api_server.engine.games.board import Board
from api_server.engine.games.record import GameRecord
from api_server.engine.reading.boards import read_board
from api_server.engine.reading.shapes import read_shape
from api_server.engine.reading.squares import read_game
from api_server.engine.reading.symbols import in_turn, read_mark
from api_server.web.fields import BOARD_HELP, Moves, PositionRequest, Request
from api_server.web.parsing import settle_warnings


def requested_game(asked: Request, moves: Moves, first: str | None) -> GameRecord:
    shape = read_shape(asked.variant, asked.rows, asked.columns, asked.win_length, asked.misere)
    opener = read_mark("first", "X" if first is None else first)
    return read_game(Board.new_game(shape.start(), opener), moves)


def requested_board(
    asked: PositionRequest,
    warnings: list[str],
    to_move: str | int | None,
    opponent: str | None = None,
    sides: tuple[str, str] = ("X", "O"),
) -> tuple[Board, list[str]]:
    """The board, and all the warnings to send with the reply."""
    if asked.moves is not None:
        if asked.board not in (None, UNSET):
            raise InputError("invalid_field", "Both board and moves were sent. Send only one.")
        board = requested_game(asked, asked.moves, asked.first).board
        return _with_symbols(board, to_move, opponent, sides), settle_warnings(asked, warnings)
    if asked.board is UNSET:
        raise InputError("missing_field", f"board is missing. Send a {BOARD_HELP}; or send moves.")
    if asked.board is None:
        raise InputError("invalid_field", f"board cannot be null. Send a {BOARD_HELP}.")
    if asked.first is not None:
        warnings = [*warnings, 'The field "first" goes only with moves, so it was ignored.']
    board = read_board(
        asked.board,
        to_move,
        opponent=opponent,
        x_symbol=None if opponent else sides[0],
        o_symbol=None if opponent else sides[1],
        variant=asked.variant,
        rows=asked.rows,
        columns=asked.columns,
        win_length=asked.win_length,
        misere=asked.misere,
    )
    return board, settle_warnings(asked, [*board.warnings, *warnings])


def _with_symbols(
    board: Board, to_move: str | int | None, opponent: str | None, sides: tuple[str, str]
) -> Board:
    """Moves settle whose turn it is. X or O must agree; any other symbol is the mover's."""
    board = Board(board.position, *(sides if board.mover == "X" else sides[::-1]))
    if to_move is None:
        return board
    to_move, opponent = in_turn(sides, to_move) if opponent is None else (str(to_move), opponent)
    if (board.opponent, board.mover) not in (
        (to_move, opponent),
        (to_move.upper(), opponent.upper()),
    ):
        return Board(board.position, to_move, opponent)
    if board.game_over:
        return Board(board.position, opponent, to_move)
    raise InputError(
        "invalid_field",
        f"After these moves it is {board.mover}'s turn, not the turn of {quote(to_move)}. "
        f'Leave that symbol out, or if the other side opened, change first ("X" by default).',
    )
