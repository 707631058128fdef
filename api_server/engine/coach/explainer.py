"""What a move does on the board, in one word."""

from typing import Literal

from api_server.engine.core.bits import EVERYTHING, Bits, has_several, holds
from api_server.engine.core.position import LOST, Position
from api_server.engine.search.one_move import FEW_MOVES, threats_in, winning_replies
from api_server.engine.search.threats.search import is_k_in_a_row, tactics_for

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
Effect = Literal[Reason, "blocks_one_of_several", "allows_win", "wins_small_board"]
HARMFUL: tuple[Effect, ...] = (
    "misses_win",
    "misses_block",
    "allows_win",
    "allows_fork",
    "completes_line",
)


def reason_for(effect: Effect | None) -> Reason | None:
    if effect == "wins_small_board" or effect == "allows_win":
        return None
    return "blocks" if effect == "blocks_one_of_several" else effect


class Effects:
    """Explains the moves of one position. Where several effects hold, the first listed wins."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._threats = threats_in(position, lines_only=True)
        # Forks take a look three moves ahead, which only the fast path can afford.
        self._tactics = tactics_for(position) if is_k_in_a_row(position) else None
        self._node = self._tactics and self._tactics.node(position)
        # Under other rules a move can hand over a win that was no threat before.
        self._may_hand_over = not tactics_for(position) and len(position.moves()) <= FEW_MOVES

    def of(self, cell: int) -> Effect | None:
        wins, losses, blocks = self._threats
        if holds(losses, cell):
            return "completes_line"
        if wins:
            return "wins" if holds(wins, cell) else "misses_win"
        if holds(blocks, cell):
            return "blocks_one_of_several" if self._leaves_a_win(cell, EVERYTHING) else "blocks"
        if blocks and self._leaves_a_win(cell, blocks):
            return "misses_block"
        if self._may_hand_over and self._leaves_a_win(cell, EVERYTHING):
            return "allows_win"
        if not (self._tactics and self._node):
            return "wins_small_board" if self._wins_a_small_board(cell) else None

        tactics, after = self._tactics, self._tactics.play(self._node, cell)
        empty, their_tally, my_tally = after
        threats = tactics.threats(after).blocks
        if has_several(threats):
            return "forks"
        # A threat leaves the other side one reply, so only a fork on that cell counts.
        if tactics.their_forks((empty, my_tally, their_tally)) & (threats or empty):
            return "allows_fork"
        if threats:
            return "threat"
        return "blocks_fork" if tactics.their_forks(self._node) else None

    def _leaves_a_win(self, cell: int, among: Bits) -> bool:
        if self._tactics:
            return self._threats.blocks != 1 << cell
        return bool(winning_replies(self._position, cell, lines_only=True, among=among))

    def _wins_a_small_board(self, cell: int) -> bool:
        boards = self._position.small_boards() and self._position.play(cell).small_boards()
        return any(holds(cells, cell) and result == LOST for cells, result in boards)
