"""POST and GET /analyze"""

from typing import Any, ClassVar, Self

from msgspec import Struct

from api_server.engine.coach.analysis import Analysis, Prospect, analyze_position
from api_server.engine.coach.explainer import Effect, Reason
from api_server.engine.coach.lines import Line
from api_server.engine.core.board import Board
from api_server.engine.core.values import Outcome
from api_server.engine.games.in_a_row.classic import Principle
from api_server.web.endpoints import endpoint
from api_server.web.fields import Evaluation, GameState, NodeLimit, TimeLimit, state_of
from api_server.web.routes.game_state import StateRequest
from api_server.web.searches import ENGINE, search_slot


class AnalysisRequest(StateRequest, kw_only=True):
    """A position to search."""

    example: ClassVar[dict[str, Any]] = {"board": "X...O...X"}

    time_limit_ms: TimeLimit = None
    max_nodes: NodeLimit = None


class MoveValue(Struct):
    """One legal move, from the mover's side."""

    index: int
    outcome: Outcome
    plies: int | None
    best: bool
    reason: Reason | None
    plies_exact: bool | None
    proven_best: bool | None
    estimate: float | None
    principle: Principle | None


class Hint(Struct):
    """What to tell a player who asks for help."""

    index: int
    effect: Effect | None
    prospect: Prospect
    equals: list[int]
    principle: Principle | None
    lines: list[Line]
    is_cornered: bool


class AnalysisReply(GameState):
    """The state, with every legal move's value, best first."""

    evaluation: Evaluation | None
    moves: list[MoveValue]
    best_line: list[int]
    hint: Hint | None

    @classmethod
    def of(cls, board: Board, analysis: Analysis) -> Self:
        return cls(
            **state_of(board, list(board.warnings)),
            evaluation=Evaluation.of(analysis.evaluation) if analysis.evaluation else None,
            moves=[
                MoveValue(*move, move.plies_exact, move.proven_best, move.estimate, move.principle)
                for move in analysis.moves
            ],
            best_line=analysis.best_line,
            hint=Hint(*hint, hint.principle, list(hint.lines), hint.is_cornered)
            if (hint := analysis.hint)
            else None,
        )


@endpoint("POST", "GET")
def analyze(asked: AnalysisRequest) -> AnalysisReply:
    """Value and explain every legal move."""
    board = asked.read()
    with search_slot(board.position, asked.time_limit_ms, asked.max_nodes) as limits:
        analysis = analyze_position(ENGINE, board.position, limits)
    return AnalysisReply.of(board, analysis)
