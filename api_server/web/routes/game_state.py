"""POST /game_state"""

from typing import Any, ClassVar

from api_server.engine.core.board import Board
from api_server.engine.reading.symbols import read_sides
from api_server.web.boards import requested_board
from api_server.web.endpoints import endpoint
from api_server.web.fields import GameState, PositionRequest, Symbol, state_of


class StateRequest(PositionRequest, kw_only=True):
    """A position of X and O, or of the symbols that stand for them."""

    example: ClassVar[dict[str, Any]] = {"board": "XXX/OO./..."}

    x_symbol: Symbol = None
    o_symbol: Symbol = None

    def sides(self) -> tuple[str, str]:
        return read_sides(self.x_symbol, self.o_symbol)

    def read(self) -> Board:
        return requested_board(self, self.sides(), self.to_move, "x_symbol or o_symbol")


@endpoint("POST")
def game_state(asked: StateRequest) -> GameState:
    """Say whose turn it is, or how the game ended."""
    board = asked.read()
    return GameState(**state_of(board, list(board.warnings)))
