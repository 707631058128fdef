"""Vanishing: a side keeps three marks, so its fourth takes its oldest away."""

from dataclasses import dataclass
from typing import Self

from api_server.engine.coach.explainer import Rule
from api_server.engine.coach.features import FeatureExplainer, Features
from api_server.engine.core.bits import Bits, bits_of, holds, listed
from api_server.engine.core.grid import symmetries
from api_server.engine.core.position import DRAWN, Ending, Parts
from api_server.engine.core.results import Line, Principle
from api_server.engine.games.line_game import LineGame
from api_server.engine.search.retrograde import RetrogradeSearch

MARKS_KEPT = 6  # three for each side
MOST_MOVES = 60


@dataclass(frozen=True)
class Vanishing(LineGame):
    newest_first: tuple[int, ...] = ()
    moves_left: int = MOST_MOVES

    def parts(self) -> Parts:
        return Parts(RetrogradeSearch(), VanishingExplainer)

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


TERMS: dict[Principle, Rule] = {
    "lasting_line": Rule(
        "Finish a line that does not need your oldest mark, which is about to vanish.",
        "Your oldest mark is about to vanish. Can you finish a line without it?",
    ),
    "lasting_block": Rule(
        "Block the line of their two newest marks. Their oldest is about to vanish.",
        "Their oldest mark is about to vanish. Where could they finish a line without it?",
    ),
    "line_on_oldest": Rule(
        "Play in line with your newest mark and their oldest. Its square is about to come free.",
        "Their oldest mark is about to vanish. Could its square finish a line for you?",
    ),
    "lasting_two": Rule(
        "Your newest mark lasts longest. Get two in a row with it, with the third square free.",
        "Your newest mark lasts longest. Can you get two in a row with it?",
    ),
}


class VanishingExplainer(FeatureExplainer):
    position: Vanishing
    terms = TERMS
    faults = ("allows_line_on_oldest",)

    def features_of(self, cell: int) -> Features:
        position, after = self.position, self.position.play(cell)
        theirs, mine = position.newest_first[::2], position.newest_first[1::2]
        wins, blocks = (_lines_with(position, cell, *marks[:2]) for marks in (mine, theirs))
        if wins or blocks:  # until a mark is about to vanish, the plain rules say it best
            term, marks = ("lasting_line", mine) if wins else ("lasting_block", theirs)
            found = {term: wins or blocks} if len(marks) == MARKS_KEPT // 2 else {}
        else:
            twos = (_lines_with(position, cell, *mine[:1], third) for third in after.moves())
            found = {
                "line_on_oldest": _lines_on_oldest(position, cell),
                "lasting_two": [line for lines in twos for line in lines],
            }
        replies = (_lines_on_oldest(after, reply) for reply in after.moves())
        found["allows_line_on_oldest"] = next(filter(None, replies), [])
        return {term: lines for term, lines in found.items() if lines}


def _lines_on_oldest(position: Vanishing, cell: int) -> list[Line]:
    return _lines_with(position, cell, *position.newest_first[1:2], *position.newest_first[4:5])


def _lines_with(position: Vanishing, *cells: int) -> list[Line]:
    """Give the line that these three cells make, if they make one."""
    return [listed(line) for line in position.lines() if line == bits_of(cells)]
