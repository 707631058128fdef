"""What a move does on the board, in one word."""

from typing import Literal

from api_server.engine.games.bits import Bits, has_several, holds
from api_server.engine.games.rules import Position
from api_server.engine.search.bitboard.tactics import threats_and_forks
from api_server.engine.search.bitboard.tallies import Tally, tallies_of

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
# An effect is a reason that is fit to be put into a sentence: a block against several
# threats stops nothing, so it has a word of its own.
Effect = Literal[Reason, "blocks_one_of_several"]
HARMFUL: tuple[Effect, ...] = ("misses_win", "misses_block", "allows_fork", "completes_line")


def reason_for(effect: Effect | None) -> Reason | None:
    return "blocks" if effect == "blocks_one_of_several" else effect


class Effects:
    """Explains the moves of one position. Where several effects hold, the first listed wins."""

    def __init__(self, position: Position) -> None:
        self._tallies = tallies = tallies_of(position.rules)
        self._node = empty, my_tally, their_tally = tallies.node(position)
        self._finishing = tallies.finishing_cells(my_tally, empty)
        self._blocks = tallies.finishing_cells(their_tally, empty)

    def of(self, cell: int) -> Effect | None:
        if self._tallies.rules.misere:
            return "completes_line" if holds(self._finishing, cell) else None
        if self._finishing:
            return "wins" if holds(self._finishing, cell) else "misses_win"
        if holds(self._blocks, cell):
            return "blocks_one_of_several" if has_several(self._blocks) else "blocks"
        if self._blocks:
            return "misses_block"

        empty, their_tally, my_tally = self._tallies.play(self._node, cell)
        threats = self._tallies.finishing_cells(my_tally, empty)
        if has_several(threats):
            return "forks"
        # A threat leaves the other side one reply, so only a fork on that cell counts.
        if self._forks(their_tally, empty) & (threats or empty):
            return "allows_fork"
        if threats:
            return "threat"
        empty_before, _, their_tally_before = self._node
        return "blocks_fork" if self._forks(their_tally_before, empty_before) else None

    def _forks(self, tally: Tally, empty: Bits) -> Bits:
        return threats_and_forks(self._tallies.gaps(tally, empty))[1]
