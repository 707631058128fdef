"""GET /variants"""

from msgspec import Struct

from api_server.engine.catalogue import LEVELS, VARIANTS
from api_server.engine.games.board import Board
from api_server.web.endpoints import endpoint
from api_server.web.fields import GameState, state_of


class Variant(Struct):
    """A game on offer. Where it is `solved`, the top level is proven never to lose."""

    key: str
    name: str
    rows: int
    columns: int
    goal: str
    how_to_play: str
    solved: bool
    start: GameState


class Level(Struct):
    """A value of `difficulty`. On a solved variant it goes by its `solved_name`."""

    key: str
    name: str
    solved_name: str


class Catalogue(Struct):
    """Every variant, and every level from the weakest to the strongest."""

    variants: list[Variant]
    levels: list[Level]


@endpoint("GET", constant=True)
def variants() -> Catalogue:
    """List the variants and the levels."""
    return Catalogue(
        [
            Variant(
                key,
                name,
                start.grid.rows,
                start.grid.columns,
                start.goal(),
                start.how_to_play(),
                solved,
                GameState(**state_of(Board.new_game(start), [])),
            )
            for key, (name, start, solved) in VARIANTS.items()
        ],
        [Level(key, level.name, level.solved_name or level.name) for key, level in LEVELS.items()],
    )
