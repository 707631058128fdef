"""POST /predict_move"""

from typing import Annotated, Any, ClassVar, Literal

from msgspec import UNSET, Meta, UnsetType

from api_server.engine.catalogue import DEFAULT_LEVEL, LEVELS, strategy_named
from api_server.engine.core.board import TIE, Board
from api_server.engine.core.position import MINE
from api_server.engine.core.results import Move
from api_server.engine.core.values import Evaluation
from api_server.engine.errors import FieldError, InputError, quote
from api_server.engine.levels.turn import choose
from api_server.engine.reading.symbols import plain, read_symbols, spellings_of
from api_server.web.boards import requested_board
from api_server.web.endpoints import endpoint
from api_server.web.fields import NodeLimit, Picture, PositionRequest, TimeLimit, picture_of
from api_server.web.searches import ENGINE, search_slot

SYMBOL_HELP = 'character that is not blank, such as "O", or an integer'
SYMBOL_FIELDS = "ai_symbol or opponent_symbol"


class MoveRequest(PositionRequest, kw_only=True):
    """A position in which the AI is to move."""

    example: ClassVar[dict[str, Any]] = {
        "board": list(" X OX   O"),
        "ai_symbol": "O",
        "opponent_symbol": "X",
    }

    ai_symbol: Annotated[
        str | int | UnsetType | None,
        Meta(description=f"One {SYMBOL_HELP}. With moves or to_move it is optional."),
    ] = UNSET
    opponent_symbol: Annotated[
        str | int | None, Meta(description="One other symbol. Optional when ai_symbol is X or O.")
    ] = None
    difficulty: Annotated[
        Annotated[str, Meta(extra_json_schema={"enum": list(LEVELS)})] | None,
        Meta(description=f"One of {', '.join(LEVELS)}; {DEFAULT_LEVEL} by default."),
    ] = None
    seed: Annotated[
        int | None, Meta(description="An integer. The same request then gets the same move.")
    ] = None
    time_limit_ms: TimeLimit = None
    max_nodes: NodeLimit = None


class MoveReply(Picture):
    """The board after the AI's move, if there was one to make."""

    ai_move_index: int | None
    status: Literal["success", "game_over"]
    message: str
    evaluation: Evaluation | None


@endpoint("POST")
def predict_move(asked: MoveRequest) -> MoveReply:
    """Make the AI's move."""
    strategy = strategy_named(DEFAULT_LEVEL if asked.difficulty is None else asked.difficulty)
    board, ai = _board_and_ai(asked)
    warnings = list(board.warnings)
    move = None
    if not board.game_over:
        position = board.position
        with search_slot(position, asked.time_limit_ms, asked.max_nodes, is_move=True) as limits:
            move = choose(ENGINE, position, limits, strategy, asked.seed)
        board = board.play(move.cell)
    picture = picture_of(board, warnings)
    return MoveReply(
        **picture,
        ai_move_index=move.cell if move else None,
        status="success" if move else "game_over",
        message=_message(move, ai, picture["winner"]),
        evaluation=move.evaluation if move else None,
    )


def _board_and_ai(asked: MoveRequest) -> tuple[Board, str]:
    if not isinstance(asked.ai_symbol, str | int):
        is_turn_known = asked.moves is not None or asked.to_move is not None
        if is_turn_known and asked.opponent_symbol is None:
            board = requested_board(asked, ("X", "O"), asked.to_move, SYMBOL_FIELDS)
            return board, board.mover
        if asked.ai_symbol is UNSET:
            raise InputError("missing_field", f"ai_symbol is missing. Send one {SYMBOL_HELP}.")
        raise FieldError(f"ai_symbol cannot be null. Send one {SYMBOL_HELP}.")
    names = "ai_symbol", "opponent_symbol"
    ai, opponent = sides = read_symbols(asked.ai_symbol, asked.opponent_symbol, names)
    if asked.to_move is not None and not _is_first_of(sides, asked.to_move):
        raise FieldError(
            f"to_move is {quote(asked.to_move)}, but ai_symbol is {quote(ai)}, and the AI makes "
            "the move. Make them agree, or leave to_move out."
        )
    if asked.moves is None:
        return requested_board(asked, sides, ai, SYMBOL_FIELDS), ai
    is_x = ai.upper() == "X" or opponent.upper() == "O"
    is_o = ai.upper() == "O" or opponent.upper() == "X"
    if is_x != is_o:  # the symbols say which side the AI has played
        x_and_o = sides if is_x else (opponent, ai)
        return requested_board(asked, x_and_o, ai, SYMBOL_FIELDS), ai
    return Board(requested_board(asked, ("X", "O"), None, SYMBOL_FIELDS).position, *sides), ai


def _is_first_of(sides: tuple[str, str], to_move: str | int) -> bool:
    return spellings_of(sides).get(plain(str(to_move))) == MINE


def _message(move: Move | None, ai: str, winner: str | None) -> str:
    """Word the reply's message. Clients parse it, so the wording is fixed."""
    if move is None:
        if winner == TIE:
            return "Game already over. It's a tie."
        side = "AI" if winner == ai else "Opponent"
        return f"Game already over. {side} ({winner}) had already won."
    if winner is None:
        return f"AI ({ai}) moved to position {move.cell}."
    if winner == TIE:
        return f"AI ({ai}) moved to {move.cell}. It's a tie!"
    return f"AI ({ai}) moved to {move.cell} and {'won' if winner == ai else 'lost'}!"
