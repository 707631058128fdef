"""The search for any game: negamax with alpha-beta, a transposition table and iterative deepening.

At its horizon it asks the position for a guess. No guess is as large as a win, so a score beyond
GUESS_LIMIT is a proof, and so is any score that was found without a guess.
"""

from typing import NamedTuple

from api_server.engine.games.position import Position
from api_server.engine.search.findings import Findings
from api_server.engine.search.limits import Budget
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.values import (
    GUESS_LIMIT,
    INFINITY,
    WIN,
    Estimate,
    Score,
    Value,
    final_score,
)

CELLS_A_NODE = 30  # a position on a larger board takes longer, so it counts as several nodes


class Entry(NamedTuple):
    depth: int
    has_guessed: bool
    lower: Score
    upper: Score
    best_cell: int


PlainTable = TranspositionTable[Entry]


def deepen(findings: Findings, table: PlainTable, budget: Budget, every_move: bool) -> None:
    """Look one ply further each round, until the moves are proven or the budget is spent."""
    position, search = findings.position, PlainSearch(table, budget)
    for depth in range(position.plies_left()):
        to_beat = -INFINITY if every_move else findings.value.lower
        values = {cell: findings.values[cell] for cell in findings.order}
        moves = [c for c, value in values.items() if value.upper > max(value.lower, to_beat)]
        if not moves:
            return
        # Any win that this round overlooks is too slow to score more than this.
        unseen_win = WIN + position.plies_left() - depth - 2
        guesses: dict[int, Estimate] = {}
        try:
            for cell in moves:
                # One below the best so far, so that a move that is as good is seen to be.
                alpha = max(guesses.values()).guess - 1 if guesses and not every_move else -INFINITY
                guesses_before = search.guesses_made
                score = -search.negamax(position.play(cell), depth, -INFINITY, -alpha)
                lower = upper = score
                if search.guesses_made > guesses_before:
                    lower = score if score > GUESS_LIMIT else min(score, -unseen_win)
                    upper = score if score < -GUESS_LIMIT else max(score, unseen_win)
                findings.prove(cell, Value(lower if score > alpha else -INFINITY, upper))
                guesses[cell] = Estimate(score)
        finally:
            findings.note_guesses(guesses)


class PlainSearch:
    def __init__(self, table: PlainTable, budget: Budget) -> None:
        self.guesses_made = 0
        self._budget = budget
        self._table = table

    def negamax(self, position: Position, depth: int, alpha: Score, beta: Score) -> Score:
        """The mover's score if it lies between alpha and beta, and otherwise a bound on it."""
        self._budget.spend_node(1 + position.grid.size // CELLS_A_NODE)
        if ending := position.ending():
            return final_score(ending, position.plies_left())
        if depth == 0:
            self.guesses_made += 1
            return max(-GUESS_LIMIT, min(GUESS_LIMIT, position.heuristic()))

        moves = list(position.moves())
        if entry := self._table.get(position):
            is_enough = entry.lower >= beta or entry.upper <= alpha or entry.lower == entry.upper
            if is_enough and (entry.depth >= depth or not entry.has_guessed):
                self.guesses_made += entry.has_guessed
                return entry.lower if entry.lower >= beta else entry.upper
            moves.sort(key=lambda cell: cell != entry.best_cell)

        best, best_cell, guesses_before = -INFINITY, moves[0], self.guesses_made
        for cell in moves:
            score = -self.negamax(position.play(cell), depth - 1, -beta, -max(alpha, best))
            if score > best:
                best, best_cell = score, cell
                if best >= beta:
                    break  # the opponent will not allow this position

        lower, upper = best if best > alpha else -INFINITY, best if best < beta else INFINITY
        has_guessed = self.guesses_made > guesses_before
        if not (has_guessed and entry and entry.depth > depth):  # the deeper guess is the better
            self._table.store(position, Entry(depth, has_guessed, lower, upper, best_cell))
        return best
