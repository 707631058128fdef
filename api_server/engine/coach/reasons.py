"""Why a move is good or bad, in one word."""

from typing import Literal

from api_server.engine.game.rules import Position
from api_server.engine.search.tactics import threats_and_forks
from api_server.engine.search.tallies import lines_of

Reason = Literal[
    "wins",
    "misses_win",
    "blocks",
    "misses_block",
    "forks",
    "allows_fork",
    "threat",
    "blocks_fork",
    "completes_line",
]


class Reasons:
    """Explains the moves of one position. Where several reasons hold, the first listed wins."""

    def __init__(self, position: Position) -> None:
        self._lines = lines = lines_of(position.rules)
        self._node = empty, mine, theirs = lines.node(position)
        self._wins = lines.finishing_cells(mine, empty)
        self._blocks = lines.finishing_cells(theirs, empty)

    def of(self, cell: int) -> Reason | None:
        bit = 1 << cell
        if self._lines.rules.misere:
            return "completes_line" if self._wins & bit else None
        if self._wins:
            return "wins" if self._wins & bit else "misses_win"
        if self._blocks:
            return "blocks" if self._blocks & bit else "misses_block"

        empty, theirs, mine = self._lines.play(*self._node, cell)
        threats = self._lines.finishing_cells(mine, empty)
        if threats.bit_count() > 1:
            return "forks"
        # A threat leaves the other side one reply, so only a fork on that cell counts.
        if self._forks(theirs, empty) & (threats or empty):
            return "allows_fork"
        if threats:
            return "threat"
        empty_before, _, theirs_before = self._node
        return "blocks_fork" if self._forks(theirs_before, empty_before) else None

    def _forks(self, tally: int, empty: int) -> int:
        return threats_and_forks(self._lines.gaps(tally, empty))[1]
