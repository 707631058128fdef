"""GET /positions"""

from msgspec import Struct

from api_server.engine.catalogue import LEVELS
from api_server.engine.core.board import Board, reachable_from
from api_server.engine.core.grid import symmetries
from api_server.engine.core.players import Weights
from api_server.engine.core.position import Position, mapped
from api_server.engine.core.values import Evaluation
from api_server.engine.games.in_a_row.rules import CLASSIC
from api_server.engine.levels.turn import Turn
from api_server.engine.search.result import SearchResult
from api_server.web.endpoints import endpoint
from api_server.web.searches import ENGINE, step_aside

BOARDS_A_TURN = 40  # then other requests get theirs


class SolvedPosition(Struct):
    """`board` is nine of X, O and ".". The lists have an entry for each empty cell, in order.

    `values` are the moves' values for the mover. `levels` has the weights by which each
    level draws its move. A finished game has neither.
    """

    board: str
    to_move: str | None
    winner: str | None
    winning_line: tuple[int, ...] | None
    evaluation: Evaluation | None = None
    best_moves: tuple[int, ...] = ()
    values: list[Evaluation] = []
    levels: dict[str, list[int]] = {}


class PositionsReply(Struct):
    """Every position of a 3x3 game that X opens. For O's, swap the marks."""

    positions: list[SolvedPosition]


@endpoint("GET", constant=True)
def positions() -> PositionsReply:
    """List every 3x3 position, with its state and values."""
    solved: list[SolvedPosition] = []
    # Up to eight boards are turns and mirrors of each other, and one search serves them all.
    known: dict[Position, tuple[SearchResult, dict[str, Weights], tuple[int, ...]]] = {}
    for board in reachable_from(Board.new_game(CLASSIC)):
        if len(solved) % BOARDS_A_TURN == 0:
            step_aside()
        state = (board.text, board.to_move, board.winner, board.winning_line)
        if board.game_over:
            solved.append(SolvedPosition(*state))
            continue
        if board.position not in known:
            turn = Turn(board.position, ENGINE)
            weights = {name: turn.weights(level.strategy) for name, level in LEVELS.items()}
            for symmetry in symmetries(board.position.grid):
                known[mapped(board.position, symmetry)] = turn.search(), weights, symmetry
        result, weights, symmetry = known[board.position]
        cells = [symmetry.index(cell) for cell in board.legal_moves]
        solved.append(
            SolvedPosition(
                *state,
                evaluation=result.evaluation,
                best_moves=tuple(sorted(symmetry[cell] for cell in result.leaders)),
                values=[result.evaluation_of(cell) for cell in cells],
                levels={name: [weights[name].get(cell, 0) for cell in cells] for name in LEVELS},
            )
        )
    return PositionsReply(solved)
