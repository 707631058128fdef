"""Vanishing: a side keeps three marks, so its fourth takes its oldest away."""

from dataclasses import dataclass
from typing import Self

from api_server.engine.core.bits import Bits, bits_of, holds
from api_server.engine.core.grid import symmetries
from api_server.engine.core.position import DRAWN, Ending, Parts
from api_server.engine.games.line_game import LineGame
from api_server.engine.search.retrograde import RetrogradeSearch

MARKS_KEPT = 6  # three for each side
MOST_MOVES = 60


@dataclass(frozen=True)
class Vanishing(LineGame):
    newest_first: tuple[int, ...] = ()
    moves_left: int = MOST_MOVES

    def parts(self) -> Parts:
        return Parts(search=RetrogradeSearch())

    def play(self, cell: int) -> Self:
        return self._from_history((cell, *self.newest_first[: MARKS_KEPT - 1]), self.moves_left - 1)

    def ending(self) -> Ending | None:
        return super().ending() or (None if self.moves_left else Ending(DRAWN))

    def plies_left(self) -> int:
        return self.moves_left

    def fading(self, moves_before: int = 0) -> Bits:
        return bits_of(self.newest_first[MARKS_KEPT - 1 - moves_before :][:1])

    def why_not(self, cell: int) -> str:
        if holds(self.fading(), cell):
            return "its mark vanishes only after this move"
        return super().why_not(cell)

    def with_count_reset(self) -> Self:
        """Reset the count and pick the canonical symmetry, which leaves an eighth to solve."""
        turned = ([turn[cell] for cell in self.newest_first] for turn in symmetries(self.grid))
        return self._from_history(tuple(min(turned)), MOST_MOVES)

    def _from_history(self, newest_first: tuple[int, ...], moves_left: int) -> Self:
        # The newest mark belongs to the side that has just moved, which is now the opponent.
        mine, theirs = bits_of(newest_first[1::2]), bits_of(newest_first[::2])
        return type(self)(self.grid, mine, theirs, newest_first, moves_left)

    def goal(self) -> str:
        return "Old marks vanish"

    def how_to_play(self) -> str:
        return (
            f"Get {self.line_name()} within {MOST_MOVES} moves. "
            "You keep three marks: when you add a fourth, your oldest vanishes."
        )
