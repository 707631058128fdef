"""The look-ahead for misère: alpha-beta over a few moves, to a fixed depth. It only guesses."""

from api_server.engine.search.bitboard import heuristic, tactics
from api_server.engine.search.bitboard.tallies import Node, Tallies
from api_server.engine.search.limits import Budget
from api_server.engine.search.values import GUESS_LIMIT, INFINITY, Score

WIDTH = 8
GROWTH = 4  # what one more mark multiplies a line's danger by
DANGER_PER_POINT = 2


class MisereLookAhead:
    def __init__(self, tallies: Tallies, root: Node, budget: Budget) -> None:
        self._tallies = tallies
        self._root = root
        self._budget = budget

    def guess_move(self, cell: int, depth: int, rank: int, to_beat: Score | None) -> Score:
        """Guess at a move that does not end the game. Below `to_beat` the guess is rougher."""
        self._budget.spend_node()
        alpha = -INFINITY if to_beat is None else to_beat
        return -self._negamax(self._tallies.play(self._root, cell), depth, -INFINITY, -alpha)

    def _negamax(self, node: Node, depth: int, alpha: Score, beta: Score) -> Score:
        tallies = self._tallies
        lower, upper, cells, _ = tactics.assess(tallies, node)
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        self._budget.spend_node()
        if depth == 0:
            return max(lower, min(upper, self._weigh(node)))

        best, beta = lower, min(beta, upper)
        moves = heuristic.ordered(tallies, node, cells)[:WIDTH]
        for cell in tactics.undominated(tallies, node, moves):
            after = tallies.play(node, cell)
            best = max(best, -self._negamax(after, depth - 1, -beta, -max(alpha, best)))
            if best >= beta:
                break
        return best

    def _weigh(self, node: Node) -> Score:
        """A side's open lines are a danger to it, and more so the fuller they are."""
        _, my_tally, their_tally = node
        score, danger = 0, 1
        while my_tally or their_tally:
            my_tally >>= self._tallies.level_size  # drops the lowest level
            their_tally >>= self._tallies.level_size
            score += danger * (their_tally.bit_count() - my_tally.bit_count())
            danger *= GROWTH
        return max(-GUESS_LIMIT, min(GUESS_LIMIT, score // DANGER_PER_POINT))
