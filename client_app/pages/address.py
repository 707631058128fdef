"""The address of a review. It holds the whole game, so it stays true whatever is played next."""

import re
from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple, Self

from flask import request, url_for

from client_app.api_client import current_catalogue
from client_app.game.history import History, Mark, Roles, roles_for
from client_app.game.replies import GradedMove
from client_app.game.saved import Game
from client_app.pages import forms, wording


def room_in_address() -> str | None:
    """Return the code of the room that the reader came from."""
    room = request.args.get("room", "")
    return room if re.fullmatch("[a-z0-9]{1,64}", room) else None


class Reviewed(NamedTuple):
    history: History
    you: Mark | None = None  # the reader's mark, if only one side was theirs
    set_up: int = 0  # how many of the moves nobody played
    room: str | None = None  # the code of the room to go back to
    timed_out: bool = False  # whether the side that gave up did so by the clock
    level: str | None = None  # of the AI, so that a retry has the same opponent

    @classmethod
    def of(cls, game: Game) -> Self:
        history, you = game.history(current_catalogue()), game.player_mark
        return cls(history, you, game.preset_moves, level=you and game.choices.difficulty)

    @classmethod
    def from_address(cls) -> Self:
        return cls(
            forms.read_history()._replace(gave_up=forms.read_mark("gave_up")),
            forms.read_mark("you"),
            request.args.get("set_up", 0, type=int),
            room_in_address(),
            "timed_out" in request.args,
            request.args.get("difficulty"),
        )

    @property
    def roles(self) -> Roles:
        return roles_for(self.you, "friend" if self.room else "ai")

    @property
    def early_end(self) -> str:
        """Say who resigned or ran out of time, if anybody did."""
        sentences = wording.TIMED_OUT if self.timed_out else wording.GAVE_UP
        loser = self.history.gave_up
        return wording.say(sentences, self.roles, loser) if loser else ""

    def url(self, step: int | None = None, stones: int = 0) -> str:
        """Return the review's address, showing `stones` moves of the lesson's forced line."""
        fields: dict[str, Any] = forms.history_fields(self.history)
        fields.update(you=self.you, set_up=self.set_up or None, room=self.room)
        fields.update(gave_up=self.history.gave_up, step=step, line=stones or None)
        fields.update(timed_out=1 if self.timed_out else None, difficulty=self.level)
        return url_for("study.review", **fields)

    def missed_win(self, moves: Sequence[GradedMove], shown: int = 0) -> History | None:
        """Find the next position in which the reader missed a win that is short enough to set.

        It is offered from elsewhere too, since the review of that move gives the answer away.
        """
        longest = 2 * max(self.history.variant.puzzles, default=0)
        missed = [
            ply
            for ply, move in enumerate(moves)
            if ply >= self.set_up
            and self.you in (None, move.mark)
            and move.verdict in ("better_wins", "better_wins_sooner")
            and (move.best_plies or inf) <= longest
        ]
        return self.history.up_to(min(missed, key=lambda ply: ply < shown)) if missed else None
