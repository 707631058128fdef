"""The rules that all games of lines share."""

from collections.abc import Sequence
from functools import reduce
from operator import and_

from api_server.engine.core.bits import Bits, has_several, listed
from api_server.engine.core.grid import lines_of
from api_server.engine.core.position import DRAWN, LOST, WON, Ending, Position
from api_server.engine.errors import BoardError

NUMBERS = {3: "three", 4: "four", 5: "five", 6: "six"}
GROWTH = 4  # what one more mark multiplies a line's worth by


class LineGame(Position):
    """The first to fill a line wins. By default the lines are the straight runs of the grid."""

    confidence = 0.5

    def lines(self) -> Sequence[Bits]:
        return lines_of(self.grid)

    def completed_lines(self, marks: Bits) -> list[Bits]:
        return [line for line in self.lines_for(marks) if line & marks == line]

    def ending(self) -> Ending | None:
        for marks, result in ((self.theirs, LOST), (self.mine, WON)):
            if lines := self.completed_lines(marks):
                return Ending(result, _whole_run(lines))
        return None if self.moves() else Ending(DRAWN)

    def why_unreachable(self) -> str | None:
        my_lines, their_lines = self.completed_lines(self.mine), self.completed_lines(self.theirs)
        if my_lines and their_lines:
            raise BoardError(
                "Both sides have a line, but a game ends at the first. Remove a mark from one line."
            )
        lead = self.mine.bit_count() - self.theirs.bit_count()
        if (my_lines and lead == -1) or (their_lines and lead == 1):
            return "No game reaches this board: a mark was added after the line."
        if not reduce(and_, my_lines + their_lines, -1):
            return "No game reaches this board: no one move could have completed all its lines."
        return super().why_unreachable()

    def heuristic(self) -> int:
        """A line counts for the only side that has marks on it, and more so the fuller it is."""
        mine = self._line_potential(self.mine, self.theirs)
        theirs = self._line_potential(self.theirs, self.mine)
        return (mine - theirs) // GROWTH

    def _line_potential(self, own: Bits, other: Bits) -> int:
        open_lines = (line for line in self.lines_for(own) if line & own and not line & other)
        return sum(GROWTH ** (line & own).bit_count() - 1 for line in open_lines)

    def line_name(self) -> str:
        return f"{NUMBERS.get(self.grid.win_length, self.grid.win_length)} in a row"

    def goal(self) -> str:
        return f"{self.line_name().capitalize()} wins"

    def how_to_play(self) -> str:
        return f"Get {self.line_name()} to win: across, down or slanted."


def _whole_run(lines: list[Bits]) -> tuple[int, ...]:
    """List the first line's cells, with any marks that carry it on past the winning length."""
    run = lines[0]
    for line in lines[1:]:
        # Two lines that share two cells lie on one straight.
        if has_several(line & run):
            run |= line
    return listed(run)
