"""POST /game_state"""

from typing import Annotated, Any, ClassVar

from msgspec import Meta

from api_server.web.boards import requested_board
from api_server.web.endpoints import endpoint
from api_server.web.fields import GameState, PositionRequest, state_of


class StateRequest(PositionRequest, kw_only=True):
    """A position of X and O."""

    example: ClassVar[dict[str, Any]] = {"board": "XXX/OO./..."}

    to_move: Annotated[
        str | None,
        Meta(description='"X" or "O". By default the side with fewer marks, or X when level.'),
    ] = None


@endpoint("POST")
def game_state(asked: StateRequest, warnings: list[str]) -> GameState:
    """Say whose turn it is, or how the game ended."""
    return GameState(**state_of(*requested_board(asked, warnings, asked.to_move)))
