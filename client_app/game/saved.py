"""What is kept in the cookie.

Stored cookies must keep opening: give a new field a default, and for any other change
raise FORMAT and migrate.
"""

import re
import secrets
from collections import Counter
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct, field

from client_app.game.catalogue import CLASSIC, DEFAULT_LEVEL, Catalogue
from client_app.game.history import OTHER, Mark, Roles, roles_for
from client_app.game.record import Count, Record
from client_app.game.replies import Cause

FORMAT = 3
SPARE_GAMES = 4  # beside the one that waits on each board
EARLIER = "earlier"  # the key of totals from before scores were kept apart
Key = Annotated[str, Meta(pattern=r"^[\w-]+\Z")]
# Against the AI it counts "won", "lost" and "drawn". Between two players, "X", "O" and "tie".
Score = dict[str, Count]
RESULTS = "won", "lost", "drawn"


class Choices(Struct, frozen=True):
    """These choices set up a new game."""

    board: Key = CLASSIC.key
    mark: Mark = "X"
    player_opens: bool = True
    difficulty: Key = DEFAULT_LEVEL
    two_player: bool = False

    @property
    def opener(self) -> Mark:
        return self.mark if self.player_opens else OTHER[self.mark]

    @property
    def score_key(self) -> str:
        return f"{self.board}/{'two_player' if self.two_player else self.difficulty}"


class Outage(Struct):
    """An outage says why the API has not yet answered the last move."""

    cause: Cause
    request_id: str


class Game(Record, kw_only=True):
    choices: Choices
    id: Annotated[str, Meta(pattern=r"^[0-9a-f]{1,32}\Z")] = field(
        default_factory=lambda: secrets.token_hex(6)
    )
    outage: Outage | None = None
    preset_moves: Count = 0  # brought from the analysis board; they cannot be undone
    rewinds: Count = 0
    practice: bool = False  # its result stays out of the score
    restarted: bool = False  # its player began again, so it is kept only while there is room
    retried: tuple[int, ...] = ()  # the moves that a retry took back, until the next is made

    @property
    def variant_key(self) -> str:
        return self.choices.board

    def fits(self, catalogue: Catalogue) -> bool:
        variant = catalogue.variant(self.variant_key)
        return not variant or variant.has([*self.moves, *self.retried, *self.winning_line])

    @property
    def token(self) -> str:
        """Name this game for forms. After an undo, one move number could mean two boards."""
        return f"{self.id}-{self.rewinds}"

    @property
    def awaits_player(self) -> bool:
        return not self.winner and not self.outage

    def is_human(self, mark: str) -> bool:
        return self.choices.two_player or mark == self.choices.mark

    @property
    def player_mark(self) -> Mark | None:
        """Return the mark of the person who plays the AI, or None if two people play."""
        return None if self.choices.two_player else self.choices.mark

    @property
    def roles(self) -> Roles:
        return roles_for(self.player_mark)

    @property
    def human_lost(self) -> bool:
        return self.winner in OTHER and self.is_human(OTHER[self.winner])

    @property
    def is_worth_keeping(self) -> bool:
        """Tell whether the game is unfinished, and somebody has put work into it."""
        is_set_up = self.preset_moves and not self.retried  # a review can offer its retry again
        return not self.winner and bool(is_set_up or self.undo_ply is not None)

    def can_rewind(self, ply: int) -> bool:
        """Tell whether a person made the move at `ply` in this game."""
        played_here = self.preset_moves <= ply < len(self.moves)
        return played_here and self.is_human(self.mark_at(ply))

    @property
    def undo_ply(self) -> int | None:
        latest = len(self.moves) - 1
        return next((ply for ply in (latest, latest - 1) if self.can_rewind(ply)), None)

    def rewind(self, ply: int) -> None:
        """Take back the moves from `ply` on. A finished game becomes practice: it counts once."""
        self.practice = self.practice or self.winner is not None
        super().rewind(ply)
        self.outage, self.retried = None, ()
        self.rewinds += 1


class Attempt(Struct, array_like=True):
    """A quiz of the course that is under way. The seed chooses its questions."""

    seed: Count = 0
    answers: list[int] = []

    @property
    def token(self) -> str:
        """Name the present question for forms."""
        return f"{self.seed}-{len(self.answers)}"


class Saved(Struct):
    """This is all that the cookie keeps for one browser."""

    choices: Choices | None = None  # the latest
    game: Game | None = None
    kept: list[Game] = []  # the other unfinished games, the latest first
    scores: dict[str, Score] = {}  # by Choices.score_key
    cleared_scores: dict[str, Score] = {}  # so that they can be brought back
    attempts: dict[Key, Attempt] = {}  # by topic
    passed: set[Key] = set()
    puzzles_solved: dict[Key, Count] = {}  # by board
    earned: dict[str, str] = {}  # the best result, for each score that has since been cleared
    new_star: str = ""  # the id of the latest game, if it bettered the best result at its level

    def best_result(self, score_key: str) -> str | None:
        """Give "won" or "drawn" if the player has ever done so at this board and level."""
        scores = self.scores.get(score_key, {}) | self.cleared_scores.get(score_key, {})
        had = (r for r in ("won", "drawn") if scores.get(r) or self.earned.get(score_key) == r)
        return next(had, None)

    @property
    def games(self) -> list[Game]:
        return [self.game, *self.kept] if self.game else self.kept

    def waiting_on(self, board: str) -> Game | None:
        """Return the latest unfinished game on this board that is not practice."""
        real = (game for game in self.games if game.is_worth_keeping and not game.practice)
        return next((g for g in real if g.choices.board == board and not g.restarted), None)

    @property
    def spares(self) -> list[Game]:
        """List the kept games that are practice, or that a later one on their board replaced."""
        return [game for game in self.kept if game is not self.waiting_on(game.choices.board)]

    def drop_least_wanted(self) -> Game:
        """Drop a restarted game, else a practice one, else the shortest of a crowded board."""
        games = (self.spares or self.kept)[::-1]
        crowd = Counter(game.variant_key for game in games)
        game = min(
            games,
            key=lambda g: (not g.restarted, not g.practice, -crowd[g.variant_key], len(g.moves)),
        )
        self.kept.remove(game)
        return game

    def record_result(self, game: Game) -> None:
        if not game.winner or game.practice:
            return
        result: str = game.winner
        if not game.choices.two_player:
            result = {game.choices.mark: "won", "tie": "drawn"}.get(game.winner, "lost")
        key = game.choices.score_key
        best = self.best_result(key)
        self.new_star = game.id if best not in ("won", result) and result != "lost" else ""
        if self.cleared_scores.pop(key, None) and best:
            self.earned[key] = best
        score = self.scores.setdefault(key, {})
        score[result] = score.get(result, 0) + 1


def packed(saved: Saved) -> dict[str, Any]:
    """Turn `saved` into the cookie's fields, leaving out what can be worked out again."""
    stored: dict[str, Any] = msgspec.to_builtins(saved)
    stored_games = filter(None, [stored["game"], *stored["kept"]])
    for game, fields in zip(saved.games, stored_games, strict=True):
        fields["moves"] = bytes(game.moves)  # a long game then takes half the room
        if not game.restarted:
            del fields["restarted"]
        if retried := fields.pop("retried"):
            fields["retried"] = bytes(retried)
        if game.letters == game.with_marks(blank := re.sub("[XO]", ".", game.letters)):
            fields["letters"] = blank
        if game.outage and game is not saved.game:
            fields["outage"]["request_id"] = ""
    for key, score in saved.scores.items():
        if score.keys() == set(RESULTS):
            stored["scores"][key] = [score[result] for result in RESULTS]
    return {name: value for name, value in stored.items() if value} | {"format": FORMAT}


def unpacked(stored: dict[str, Any]) -> Saved:
    """Read a cookie of any format. Raise msgspec.ValidationError if it is damaged."""
    if stored["format"] == 1:
        # It had one score, and did not say on which board or level that was won.
        score = stored.get("score")
        stored = {**stored, "scores": {EARLIER: score} if score else {}}
    if stored["format"] == 2 and stored.get("aside"):
        stored = {**stored, "kept": [stored["aside"]]}
    if isinstance(scores := stored.get("scores"), dict):
        stored = {**stored, "scores": {key: _name_results(score) for key, score in scores.items()}}
    saved = msgspec.convert(_with_lists(stored), Saved)
    for game in saved.games:
        if not re.search("[XOxo]", game.letters):
            game.letters = game.with_marks(game.letters)
    return saved


def _name_results(score: object) -> object:
    return dict(zip(RESULTS, score, strict=False)) if isinstance(score, list) else score


def _with_lists(stored: Any) -> Any:
    if isinstance(stored, dict):
        return {name: _with_lists(value) for name, value in stored.items()}
    return list(map(_with_lists, stored)) if isinstance(stored, bytes | list) else stored
