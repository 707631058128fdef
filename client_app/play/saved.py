"""The record kept in the cookie. The board is derived from the moves.

Stored cookies must keep opening: give a new field a default, and for any other change
raise FORMAT and migrate.
"""

import secrets
from typing import Annotated

from msgspec import Meta, Struct, field

from client_app.history import BY_MARK, OTHER, History, Mark, Winner, fit
from client_app.replies import Cause
from client_app.variants import DIFFICULTIES, VARIANTS, Variant

FORMAT = 1
Count = Annotated[int, Meta(ge=0)]


class Choices(Struct, frozen=True):
    """What the start page asks."""

    board: str = "classic"
    mark: Mark = "X"
    player_opens: bool = True
    difficulty: str = "unbeatable"
    two_player: bool = False

    def __post_init__(self) -> None:
        if self.board not in VARIANTS or self.difficulty not in DIFFICULTIES:
            raise ValueError("unknown board or level")


class Outage(Struct):
    """Why the API has not yet answered the last move."""

    cause: Cause
    request_id: str


class Game(Struct):
    choices: Choices
    first: Mark
    id: Annotated[str, Meta(pattern=r"^[0-9a-f]{1,32}\Z")] = field(
        default_factory=lambda: secrets.token_hex(6)
    )
    moves: list[int] = []
    winner: Winner | None = None
    winning_line: list[int] = []
    outage: Outage | None = None
    preset_moves: Count = 0  # brought from the analysis board; they cannot be undone
    rewinds: Count = 0
    practice: bool = False  # its result stays out of the score

    def __post_init__(self) -> None:
        if not (fit(self.moves, self.variant) and fit(self.winning_line, self.variant)):
            raise ValueError("cells that are not on the board")

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.choices.board]

    @property
    def history(self) -> History:
        return History(self.variant, self.first, tuple(self.moves))

    @property
    def token(self) -> str:
        """Names the game in forms. After an undo, one move number could mean two boards."""
        return f"{self.id}-{self.rewinds}"

    @property
    def awaits_player(self) -> bool:
        return not self.winner and not self.outage

    def is_human(self, mark: str) -> bool:
        return self.choices.two_player or mark == self.choices.mark

    @property
    def names(self) -> dict[str, str]:
        """What the sentences call each side."""
        if self.choices.two_player:
            return BY_MARK
        return {self.choices.mark: "you", OTHER[self.choices.mark]: "the AI"}

    @property
    def human_lost(self) -> bool:
        return self.winner in OTHER and self.is_human(OTHER[self.winner])

    def can_rewind(self, place: int) -> bool:
        """Whether a person made this move in this game."""
        played_here = self.preset_moves <= place < len(self.moves)
        return played_here and self.is_human(self.history.mark_at(place))

    @property
    def undo_place(self) -> int | None:
        latest = len(self.moves) - 1
        return next((place for place in (latest, latest - 1) if self.can_rewind(place)), None)

    def rewind(self, place: int) -> None:
        """Go back to just before this move. The first result is the one that counts."""
        self.practice = self.practice or self.winner is not None
        del self.moves[place:]
        self.winner, self.winning_line, self.outage = None, [], None
        self.rewinds += 1


class Saved(Struct):
    """All that is kept for one browser."""

    format: int = FORMAT
    choices: Choices = Choices()
    game: Game | None = None
    # Against the AI: "won", "lost", "drawn". Between two players: "X", "O", "tie".
    score: dict[str, Count] = {}

    def record_result(self, game: Game) -> None:
        if not game.winner or game.practice:
            return
        result: str = game.winner
        if not game.choices.two_player:
            result = {game.choices.mark: "won", "tie": "drawn"}.get(game.winner, "lost")
        self.score[result] = self.score.get(result, 0) + 1
