"""POST /review"""

from typing import Annotated, Any, ClassVar, Self

from msgspec import Meta

from api_server.engine.coach.reviews import LONGEST_SECONDS, NODES_IN_FULL, review_game
from api_server.engine.core.results import EarlierChance, GradedMove, Lesson, Review
from api_server.engine.reading.symbols import in_turn, read_sides
from api_server.web.boards import requested_game
from api_server.web.endpoints import endpoint
from api_server.web.fields import (
    MOVES_HELP,
    First,
    GameState,
    Moves,
    NodeLimit,
    Request,
    Symbol,
    TimeLimit,
    state_of,
)
from api_server.web.searches import ENGINE, search_slot
from service_common import lifetime


class ReviewRequest(Request, kw_only=True):
    """A game from its first move, finished or not."""

    example: ClassVar[dict[str, Any]] = {"moves": [0, 1, 4, 8, 6, 3, 2], "first": "X"}

    moves: Annotated[Moves, Meta(description=f"A {MOVES_HELP}.")]
    first: First = None
    x_symbol: Symbol = None
    o_symbol: Symbol = None
    time_limit_ms: TimeLimit = None
    max_nodes: NodeLimit = None
    gave_up: Annotated[
        str | None, Meta(description='"X" or "O": who resigned, or ran out of time.')
    ] = None
    in_full: Annotated[
        bool | None,
        Meta(
            description="A boolean: true gives a large board the review that the site shows, "
            f"whatever the two limits say. It may take up to {LONGEST_SECONDS} s."
        ),
    ] = None


class ReviewReply(GameState):
    """The final state, with grades. `turning_point` and `lost_from` are places in `moves`."""

    moves: list[GradedMove]
    turning_point: int | None
    lost_from: int | None
    lesson: Lesson | None
    earlier_chance: EarlierChance | None
    cut_short: bool

    @classmethod
    def of(cls, review: Review, warnings: list[str]) -> Self:
        return cls(**vars(review) | state_of(review.board, warnings))


@endpoint("POST")
def review(asked: ReviewRequest) -> ReviewReply:
    """Grade each move of a game, and find its turning point."""
    sides = read_sides(asked.x_symbol, asked.o_symbol)
    game = requested_game(asked, asked.moves, asked.first, sides)
    gave_up = None if asked.gave_up is None else in_turn(sides, asked.gave_up, "gave_up")[0]
    nodes = NODES_IN_FULL if asked.in_full else asked.max_nodes
    with search_slot(game.board.position, asked.time_limit_ms, nodes) as limits:
        if asked.in_full and (lift_time_limit := lifetime.lift_time_limit.get()):
            lift_time_limit()
        found = review_game(ENGINE, game, limits, bool(asked.in_full), gave_up)
    return ReviewReply.of(found, [])
