"""The selective search: alpha-beta that follows likely moves far and others briefly.

It is a principal variation search with the history heuristic, late move reductions, futility
pruning, and a search for continuous fours at its leaves. Its scores are only estimates.
"""

from itertools import chain
from math import log

from api_server.engine.core.bits import has_several, only_member
from api_server.engine.core.grid import MAX_SIDE
from api_server.engine.core.limits import Budget
from api_server.engine.core.values import GUESS_LIMIT, INFINITY, WIN, Score
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.threats.evaluator import EVALUATOR, MAX_BONUS, PRIOR_UNIT, Evaluator
from api_server.engine.search.threats.fours import victory_by_fours
from api_server.engine.search.threats.patterns import FORCES_AND_BUILDS, FORK
from api_server.engine.search.threats.shapes import Shapes, strongest

# Depth is counted in quiet moves. These figures were set by matches.
ANSWER_DEPTH = 0.65  # what an answer to an open three uses up; blocking a four is free
RANK_REDUCTION = 1.05  # the depth that a move loses for its place in the order
PRIOR_REDUCTION = 0.75  # the depth that it loses for a lower prior than the first move's
SLACK = 1.3  # how far past the horizon that may put a move before it is left out
REVERSE_FUTILITY_MARGIN = 90  # for each unit of depth, the lead that is not expected to melt away
FUTILITY_MARGIN = 185  # for each unit of depth, the lag that is not expected to be made up
WIDTH_WHEN_LOSING = 12

_LATENESS = [log(rank + 1) for rank in range(MAX_SIDE**2)]


# The depth searched, a lower and an upper bound on the guess, and the best cell.
SelectiveTable = TranspositionTable[tuple[float, Score, Score, int]]


class SelectiveSearch:
    def __init__(
        self, root: Shapes, table: SelectiveTable, budget: Budget, evaluator: Evaluator = EVALUATOR
    ) -> None:
        self._root = root
        self._table = table
        self._budget = budget
        self._evaluator = evaluator
        # Each cell's bonus to its prior, for each side, when it is threatened and when not.
        self._histories = [bytearray([MAX_BONUS // 2]) * len(root.mine) for _ in range(4)]

    def guess_move(self, cell: int, depth: int, rank: int, to_beat: Score | None) -> Score:
        """Guess at a move that does not end the game. Below `to_beat` the guess is rougher."""
        self._budget.spend_node()
        after = self._root.play(cell)
        if to_beat is None:
            return -self.search(after, depth, -INFINITY, INFINITY)
        return self._principal_variation_search(
            after, depth, RANK_REDUCTION * _LATENESS[rank], to_beat, INFINITY
        )

    def search(self, shapes: Shapes, depth: float, alpha: Score, beta: Score) -> Score:
        if shapes.my_fives:
            return _win_in(1, shapes)
        if shapes.their_fives:
            if has_several(shapes.their_fives):
                return -_win_in(2, shapes)
            return -self.search(shapes.play(only_member(shapes.their_fives)), depth, -beta, -alpha)
        my_strength, their_strength = strongest(shapes.mine), strongest(shapes.theirs)
        if my_strength == FORK:
            return _win_in(3, shapes)
        self._budget.spend_node()

        key, first = shapes.key(), None
        if entry := self._table.get(key):
            searched, lower, upper, first = entry
            if searched >= depth or lower > GUESS_LIMIT or upper < -GUESS_LIMIT:
                if lower >= beta or lower == upper:
                    return lower
                if upper <= alpha:
                    return upper

        lead = self._evaluator.evaluate(shapes, my_strength, their_strength)
        is_threatened = their_strength == FORK
        is_null_window = beta - alpha == 1 and abs(beta) < GUESS_LIMIT
        if lead >= beta and depth <= 0:
            return lead
        may_prune = is_null_window and not is_threatened and depth > 0
        if may_prune and lead - REVERSE_FUTILITY_MARGIN * depth >= beta:
            return lead
        may_chain = my_strength >= FORCES_AND_BUILDS and first is None
        if may_chain and (fours := victory_by_fours(shapes, self._budget)):
            win = _win_in(len(fours) + 2, shapes)
            self._table.store(key, (depth, win, win, fours[0]))
            return win
        if depth <= 0 or (is_null_window and lead + FUTILITY_MARGIN * depth <= alpha):
            return lead

        side = (shapes.my_marks | shapes.their_marks).bit_count() % 2
        history = self._histories[2 * side + is_threatened]
        moves = self._evaluator.candidates(shapes, is_threatened, history)
        if not (top := next(moves, None)):
            return -_win_in(4, shapes) if is_threatened else 0
        first = top[0] if first is None else first
        depth_left = depth - (ANSWER_DEPTH if is_threatened else 1)

        best_cell, tried = first, [first]
        best = -self.search(shapes.play(first), depth_left, -beta, -alpha)
        for cell, prior in chain([top], moves) if best < beta else ():
            if cell == first:
                continue
            rank = len(tried)
            reduction = (
                RANK_REDUCTION * _LATENESS[rank] + PRIOR_REDUCTION * (top[1] - prior) / PRIOR_UNIT
            )
            is_losing = best < -GUESS_LIMIT and rank < WIDTH_WHEN_LOSING
            if reduction > depth + SLACK and not is_losing:
                break
            score = self._principal_variation_search(
                shapes.play(cell), depth_left, reduction, max(alpha, best), beta
            )
            tried.append(cell)
            if score > best:
                best, best_cell = score, cell
                if best >= beta:
                    break

        if best > alpha:
            _learn(history, tried, best_cell, depth)
        lower, upper = best if best > alpha else -INFINITY, best if best < beta else INFINITY
        self._table.store(key, (depth, lower, upper, best_cell if best > alpha else first))
        return best

    def _principal_variation_search(
        self, after: Shapes, depth: float, reduction: float, alpha: Score, beta: Score
    ) -> Score:
        """Test a move with a reduced null-window search, and re-search it if it beats alpha."""
        score = -self.search(after, depth - reduction, -alpha - 1, -alpha)
        if score > alpha and depth > 0:
            score = -self.search(after, depth, -alpha - 1, -alpha)
        if alpha < score < beta:
            score = -self.search(after, depth, -beta, -alpha)
        return score


def _learn(history: bytearray, tried: list[int], best_cell: int, depth: float) -> None:
    """Raise the best move's bonus and lower the others'. A deeper search counts for more."""
    weight = min(0.5, 0.1 * (depth + 0.5))
    for cell in tried:
        goal = MAX_BONUS if cell == best_cell else 0
        history[cell] += round(weight * (goal - history[cell]))


def promising_move(table: SelectiveTable, shapes: Shapes) -> int | None:
    """The move that kept the mover ahead, if the selective search has searched this position."""
    depth, lower, _, cell = table.get(shapes.key(), (0, 0, 0, 0))
    return cell if depth >= 1 and lower > 0 else None


def _win_in(plies: int, shapes: Shapes) -> Score:
    empty_cells = len(shapes.mine) - (shapes.my_marks | shapes.their_marks).bit_count()
    return WIN + empty_cells - plies
