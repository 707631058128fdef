"""Depth-limited negamax with alpha-beta, a transposition table and iterative deepening.

At its horizon it asks the position for a guess. No guess is as large as a win, so a score beyond
GUESS_LIMIT is a proof, and so is any score that was found without a guess.
"""

from typing import NamedTuple

from api_server.engine.core.limits import Budget
from api_server.engine.core.position import Position
from api_server.engine.core.values import (
    GUESS_LIMIT,
    INFINITY,
    WIN,
    Estimate,
    Score,
    Value,
    final_score,
)
from api_server.engine.search.root_moves import RootMoves
from api_server.engine.search.table import TranspositionTable

CELLS_A_NODE = 30  # a position on a larger board takes longer, so it counts as several nodes
REDUCED_FROM, LATE_RANK = 3, 3  # the depth and the rank at which moves are reduced
NO_GUESS = 0


class Entry(NamedTuple):
    depth: int
    guessed_at: int
    lower: Score
    upper: Score
    best_cell: int


NegamaxTable = TranspositionTable[Entry]


def deepen_iteratively(
    root: RootMoves, table: NegamaxTable, budget: Budget, every_move: bool
) -> None:
    """Look one ply further each round, until the moves are proven or the budget is spent."""
    position, search = root.position, Negamax(root.position, table, budget)
    for depth in range(position.plies_left()):
        to_beat = -INFINITY if every_move else root.value.lower
        values = {cell: root.values[cell] for cell in root.order}
        moves = [c for c, value in values.items() if value.upper > max(value.lower, to_beat)]
        if not moves:
            return
        guesses: dict[int, Estimate] = {}
        try:
            for cell in moves:
                # One below the best so far, so that a move that is as good is seen to be.
                alpha = max(guesses.values()).guess - 1 if guesses and not every_move else -INFINITY
                search.guessed_at = NO_GUESS
                score = -search.negamax(position.play(cell), depth, -INFINITY, -alpha)
                lower = upper = score
                if search.guessed_at != NO_GUESS:
                    unseen_win = WIN + search.guessed_at - 1  # none that was missed scores more
                    lower = score if score > GUESS_LIMIT else min(score, -unseen_win)
                    upper = score if score < -GUESS_LIMIT else max(score, unseen_win)
                root.prove(cell, Value(lower if score > alpha else -INFINITY, upper))
                guesses[cell] = Estimate(score)
        finally:
            root.note_guesses(guesses)


class Negamax:
    def __init__(self, root: Position, table: NegamaxTable, budget: Budget) -> None:
        self.guessed_at = NO_GUESS  # the most plies that were left where a guess was needed
        self._budget = budget
        self._table = table
        # Where there are small boards, a move changes only one of them.
        self._weight = 1 + root.grid.size // max(1, len(root.small_boards())) // CELLS_A_NODE
        # The history heuristic: for each side, how much pruning each cell has brought so far.
        self._history = [[0] * root.grid.size for _ in range(2)]

    def negamax(self, position: Position, depth: int, alpha: Score, beta: Score) -> Score:
        """Give the mover's score if it lies between alpha and beta, and otherwise a bound."""
        self._budget.spend_node(self._weight)
        plies_left = position.plies_left()
        if ending := position.ending():
            return final_score(ending, plies_left)
        if depth == 0:
            self.guessed_at = max(self.guessed_at, plies_left)
            guess = position.heuristic()
            return guess if abs(guess) <= GUESS_LIMIT else GUESS_LIMIT * (1 if guess > 0 else -1)

        history = self._history[plies_left % 2]
        moves = sorted(position.moves(), key=history.__getitem__, reverse=True)
        if entry := self._table.get(position):
            is_enough = entry.lower >= beta or entry.upper <= alpha or entry.lower == entry.upper
            if is_enough and (entry.depth >= depth or entry.guessed_at == NO_GUESS):
                self.guessed_at = max(self.guessed_at, entry.guessed_at)
                return entry.lower if entry.lower >= beta else entry.upper
            moves.remove(entry.best_cell)
            moves.insert(0, entry.best_cell)

        best, best_cell = -INFINITY, moves[0]
        guessed_before, self.guessed_at = self.guessed_at, NO_GUESS
        for rank, cell in enumerate(moves):
            after, bar = position.play(cell), best if best > alpha else alpha
            score = bar + 1
            if rank and REDUCED_FROM <= depth < plies_left:
                # Late move reduction: a later move is seldom better, so try a shallower search.
                reduced = depth - 2 - (rank >= LATE_RANK and depth > REDUCED_FROM)
                score = -self.negamax(after, reduced, -bar - 1, -bar)
            if score > bar:
                score = -self.negamax(after, depth - 1, -beta, -bar)
            if score > best:
                best, best_cell = score, cell
                if best >= beta:
                    history[cell] += depth * depth
                    break  # beta cutoff: the opponent will not allow this position

        lower, upper = best if best > alpha else -INFINITY, best if best < beta else INFINITY
        is_guess = self.guessed_at != NO_GUESS
        if not (is_guess and entry and entry.depth > depth):  # the deeper guess is the better
            self._table.store(position, Entry(depth, self.guessed_at, lower, upper, best_cell))
        self.guessed_at = max(self.guessed_at, guessed_before)
        return best
