"""POST /game_state"""

from typing import Annotated, Any, ClassVar

from msgspec import Meta

from api_server.engine.games.board import Board
from api_server.engine.reading.symbols import read_sides
from api_server.web.boards import requested_board
from api_server.web.endpoints import endpoint
from api_server.web.fields import GameState, PositionRequest, state_of


class StateRequest(PositionRequest, kw_only=True):
    """A position of X and O, or of the symbols that stand for them."""

    example: ClassVar[dict[str, Any]] = {"board": "XXX/OO./..."}

    to_move: Annotated[
        str | int | None,
        Meta(
            description='"X" or "O", or its symbol. By default the side with fewer marks, '
            "or X when level."
        ),
    ] = None
    x_symbol: Annotated[
        str | int | None, Meta(description="One character or an integer, if X is written so.")
    ] = None
    o_symbol: Annotated[
        str | int | None, Meta(description="One character or an integer, if O is written so.")
    ] = None

    def sides(self) -> tuple[str, str]:
        return read_sides(self.x_symbol, self.o_symbol)

    def read(self, warnings: list[str]) -> tuple[Board, list[str]]:
        return requested_board(self, warnings, self.to_move, sides=self.sides())


@endpoint("POST")
def game_state(asked: StateRequest, warnings: list[str]) -> GameState:
    """Say whose turn it is, or how the game ended."""
    return GameState(**state_of(*asked.read(warnings)))
