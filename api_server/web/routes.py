"""The routes: parse, ask the engine, present."""

from flask import Blueprint, Response

from api_server.engine.coach.analysis import analyze_until
from api_server.engine.coach.reviews import review_until
from api_server.engine.game.board import TIE, Board, read_board
from api_server.engine.game.notation import read_mark, read_symbols
from api_server.engine.game.rules import make_rules
from api_server.engine.levels import DEFAULT_LEVEL, Move, choose, level_named
from api_server.web import schemas
from api_server.web.parsing import read, reply, settle_warnings
from api_server.web.schemas import Evaluation, state_of
from api_server.web.searches import search_slot

blueprint = Blueprint("game", __name__)


@blueprint.post("/predict_move")
def predict_move() -> Response:
    """Make the AI's move."""
    asked, warnings = read(schemas.MoveRequest)
    level = level_named(DEFAULT_LEVEL if asked.difficulty is None else asked.difficulty)
    ai, opponent = read_symbols(asked.ai_symbol, asked.opponent_symbol)
    board, warnings = _read_board(asked, warnings, ai, opponent)
    if board.game_over:
        return reply(_move_reply(board, None, ai, warnings))
    with search_slot(board.position.rules, asked.time_limit_ms) as deadline:
        move = choose(board.position, level, asked.seed, deadline)
    return reply(_move_reply(board.play(move.cell), move, ai, warnings))


@blueprint.post("/game_state")
def game_state() -> Response:
    """Say whose turn it is, or how the game ended."""
    asked, warnings = read(schemas.StateRequest)
    return reply(schemas.GameState(**state_of(*_read_board(asked, warnings, asked.to_move))))


@blueprint.route("/analyze", methods=["GET", "POST"])
def analyze() -> Response:
    """Value and explain every legal move."""
    asked, warnings = read(schemas.AnalysisRequest)
    board, warnings = _read_board(asked, warnings, asked.to_move)
    with search_slot(board.position.rules, asked.time_limit_ms) as deadline:
        analysis = analyze_until(board.position, deadline)
    return reply(schemas.AnalysisReply.of(board, analysis, warnings))


@blueprint.post("/review")
def review() -> Response:
    """Grade each move of a game, and find its turning point."""
    asked, warnings = read(schemas.ReviewRequest)
    warnings = settle_warnings(asked, warnings)
    rules = make_rules(asked.rows, asked.columns, asked.win_length, bool(asked.misere))
    start = Board.empty(rules, read_mark("first", "X" if asked.first is None else asked.first))
    with search_slot(rules, asked.time_limit_ms) as deadline:
        graded = review_until(start, asked.moves, deadline)
    return reply(schemas.ReviewReply.of(graded, warnings))


@blueprint.get("/health")
def health() -> Response:
    """Say that the process is up."""
    return reply(schemas.Health("ok"))


def _read_board(
    asked: schemas.MoveRequest | schemas.StateRequest,
    warnings: list[str],
    to_move: str | None,
    opponent: str | None = None,
) -> tuple[Board, list[str]]:
    board = read_board(
        asked.board,
        to_move,
        opponent=opponent,
        rows=asked.rows,
        columns=asked.columns,
        win_length=asked.win_length,
        misere=bool(asked.misere),
    )
    return board, settle_warnings(asked, [*board.warnings, *warnings])


def _move_reply(board: Board, move: Move | None, ai: str, warnings: list[str]) -> schemas.MoveReply:
    winner = board.winner
    return schemas.MoveReply(
        board=board.cells,
        ai_move_index=move.cell if move else None,
        status="success" if move else "game_over",
        message=_message(move, ai, winner),
        game_over=winner is not None,
        winner=winner,
        winning_line=board.winning_line if winner else None,
        evaluation=Evaluation(*move.evaluation) if move else None,
        warnings=warnings,
    )


def _message(move: Move | None, ai: str, winner: str | None) -> str:
    """Existing clients of this protocol read these, so their wording is fixed."""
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
