"""The look-ahead: alpha-beta over a few promising moves, to a fixed depth. It only guesses."""

from api_server.engine.game.bits import Bits, holds
from api_server.engine.search import heuristic, tactics
from api_server.engine.search.limits import Budget
from api_server.engine.search.prover import Prover
from api_server.engine.search.table import Table
from api_server.engine.search.tallies import Node, Tallies
from api_server.engine.search.values import INFINITY, Estimate, Score

WIDTH = 8
TABLE_CAPACITY = 100_000


class LookAhead:
    """Its table holds guesses, so it lasts for one search and is shared with nothing."""

    def __init__(self, tallies: Tallies, prover: Prover, budget: Budget) -> None:
        self._tallies = tallies
        self._prover = prover
        self._budget = budget
        # The depth searched, a lower and an upper bound on the guess, and the best cell.
        self._table: Table[tuple[int, Score, Score, int | None]] = Table(TABLE_CAPACITY)

    def estimate(self, node: Node, cell: int, depth: int, to_beat: Estimate | None) -> Estimate:
        """Guess at a move that does not end the game. Below `to_beat` the guess is rougher."""
        self._budget.spend_node()
        alpha = to_beat.guess if to_beat else -INFINITY
        return Estimate(-self._negamax(self._tallies.play(node, cell), depth, -INFINITY, -alpha))

    def _negamax(self, node: Node, depth: int, alpha: Score, beta: Score) -> Score:
        tallies = self._tallies
        lower, upper, cells, answers = tactics.assess(tallies, node)
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        self._budget.spend_node()
        if depth <= 0 and not answers:
            return max(lower, min(upper, self._guess(node)))

        key = tallies.key(node)
        best_cell = None
        if entry := self._table.get(key):
            searched, known_lower, known_upper, best_cell = entry
            if searched >= depth:
                lower, upper = known_lower, known_upper
                if lower >= beta or lower >= upper:
                    return lower
                if upper <= alpha:
                    return upper
        alpha, beta = max(alpha, lower), min(beta, upper)

        best = lower
        moves = self._promising_moves(node, cells if depth > 0 else answers, answers, best_cell)
        for cell in tactics.undominated(tallies, node, moves):
            # An answer to a threat costs no depth, so forcing play is followed through.
            depth_left = depth if holds(answers, cell) else depth - 1
            score = -self._negamax(tallies.play(node, cell), depth_left, -beta, -max(alpha, best))
            if score > best:
                best, best_cell = score, cell
                if best >= beta:
                    break

        bounds = (best if best > alpha else lower, best if best < beta else upper)
        self._table.store(key, (depth, *bounds, best_cell))
        return best

    def _promising_moves(
        self, node: Node, cells: Bits, answers: Bits, first: int | None
    ) -> list[int]:
        tallies = self._tallies
        if answers:
            return heuristic.ordered(tallies, node, cells, first)
        if not tallies.rules.misere:
            cells = heuristic.near_marks(tallies.rules, cells) or cells
        return heuristic.ordered(tallies, node, cells, first)[:WIDTH]

    def _guess(self, node: Node) -> Score:
        """The score at the horizon."""
        win = None if self._tallies.rules.misere else self._prover.chain_of_threats(node)
        return win or heuristic.weigh_position(self._tallies, node)
