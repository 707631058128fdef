"""GET /variants"""

from msgspec import Struct

from api_server.engine.catalogue import LEVELS, PRINCIPLES, VARIANTS, puzzles_of
from api_server.engine.core.board import Board
from api_server.engine.games.in_a_row.topics import CARD, TOPICS
from api_server.web.endpoints import endpoint
from api_server.web.fields import GameState, state_of


class Variant(Struct):
    """A game on offer. Where it is `solved`, the top level is proven never to lose."""

    key: str
    name: str
    rows: int
    columns: int
    win_length: int
    goal: str
    how_to_play: str
    solved: bool
    most_moves: int
    puzzles: list[int]
    start: GameState


class Level(Struct):
    """A value of `difficulty`. On a solved variant it goes by its `solved_name`."""

    key: str
    name: str
    solved_name: str


class Rule(Struct):
    """A value of `principle`, in words, and a question that leads to its move."""

    key: str
    words: str
    question: str


class Topic(Struct):
    """A lesson of the course, for /quiz."""

    key: str
    name: str
    questions: int


class Catalogue(Struct):
    """Every variant, every level from the weakest to the strongest, and what the coach teaches.

    Whoever plays the classic game by the first rule on the `card` that applies cannot lose.
    """

    variants: list[Variant]
    levels: list[Level]
    principles: list[Rule]
    card: list[str]
    topics: list[Topic]


@endpoint("GET", constant=True)
def variants() -> Catalogue:
    """List the variants, the levels, the rules of thumb and the lessons."""
    return Catalogue(
        [
            Variant(
                key,
                name,
                *start.grid,
                start.goal(),
                start.how_to_play(),
                solved,
                start.plies_left(),
                sorted(puzzles_of(key)),
                GameState(**state_of(Board.new_game(start), [])),
            )
            for key, (name, start, solved) in VARIANTS.items()
        ],
        [Level(key, level.name, level.solved_name or level.name) for key, level in LEVELS.items()],
        [Rule(key, rule.words, rule.question) for key, rule in PRINCIPLES.items()],
        list(CARD),
        [
            Topic(key, name, sum(idea.questions for idea in ideas))
            for key, (name, ideas) in TOPICS.items()
        ],
    )
