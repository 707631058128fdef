"""The exact solver: negamax to the end of the game, with alpha-beta and a transposition table.

examples/minimax.py is the same algorithm with nothing added. All that it says is proven.
"""

from api_server.engine.core.limits import Budget
from api_server.engine.core.values import Score, Value
from api_server.engine.search.bitboard.tactics import Tactics
from api_server.engine.search.bitboard.tallies import Node
from api_server.engine.search.table import TranspositionTable

# A lower bound, an upper bound and the best cell so far. A search that was cut off has
# found only a bound. Stored as the exact score, it would make the engine lose games.
SolverTable = TranspositionTable[tuple[Score, Score, int | None]]


class Solver:
    def __init__(self, tactics: Tactics, table: SolverTable, budget: Budget) -> None:
        self._tactics = tactics
        self._table = table
        self._budget = budget

    def value(self, node: Node, alpha: Score, beta: Score) -> Value:
        """Give the node's exact score if it lies between alpha and beta, and otherwise a bound."""
        score = self._negamax(node, alpha, beta)
        if score <= alpha:
            return Value(upper=score)
        if score >= beta:
            return Value(lower=score)
        return Value(score, score)

    def _negamax(self, node: Node, alpha: Score, beta: Score) -> Score:
        tactics = self._tactics
        lower, upper, cells = tactics.assess(node)
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        self._budget.spend_node()

        key = tactics.key(node)
        best_cell = None
        if entry := self._table.get(key):
            lower, upper, best_cell = entry  # never wider than the assessment
            if lower >= beta or lower == upper:
                return lower
            if upper <= alpha:
                return upper
        alpha, beta = max(alpha, lower), min(beta, upper)

        best = lower
        for cell in tactics.ordered_moves(node, cells, best_cell):
            score = -self._negamax(tactics.play(node, cell), -beta, -max(alpha, best))
            if score > best:
                best, best_cell = score, cell
                if best >= beta:
                    break  # beta cutoff: the opponent will not allow this position

        if best > alpha:
            lower = best
        if best < beta:
            upper = best
        self._table.store(key, (lower, upper, best_cell))
        return best
