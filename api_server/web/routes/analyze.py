"""POST and GET /analyze"""

from typing import Any, ClassVar, Self

from api_server.engine.coach.analysis import analyze_position
from api_server.engine.core.board import Board
from api_server.engine.core.results import Analysis, Hint, MoveValue
from api_server.engine.core.values import Evaluation
from api_server.web.endpoints import endpoint
from api_server.web.fields import GameState, NodeLimit, TimeLimit, state_of
from api_server.web.routes.game_state import StateRequest
from api_server.web.searches import ENGINE, search_slot


class AnalysisRequest(StateRequest, kw_only=True):
    """A position to search."""

    example: ClassVar[dict[str, Any]] = {"board": "X...O...X"}

    time_limit_ms: TimeLimit = None
    max_nodes: NodeLimit = None


class AnalysisReply(GameState):
    """The state, with every legal move's value, best first."""

    evaluation: Evaluation | None
    moves: list[MoveValue]
    best_line: list[int]
    hint: Hint | None

    @classmethod
    def of(cls, board: Board, analysis: Analysis) -> Self:
        return cls(**state_of(board, list(board.warnings)), **vars(analysis))


@endpoint("POST", "GET")
def analyze(asked: AnalysisRequest) -> AnalysisReply:
    """Value and explain every legal move."""
    board = asked.read()
    with search_slot(board.position, asked.time_limit_ms, asked.max_nodes) as limits:
        analysis = analyze_position(ENGINE, board.position, limits)
    return AnalysisReply.of(board, analysis)
