"""Minimax, as negamax with alpha-beta pruning and a transposition table."""

from api_server.engine.game.rules import Rules
from api_server.engine.search import heuristic, tactics
from api_server.engine.search.limits import Deadline
from api_server.engine.search.tallies import Node, lines_of
from api_server.engine.search.values import DRAW, INFINITY, LIKELY, PROVEN, WIN

TABLE_LIMIT = 150_000
TO_THE_END = 255

# A position's key -> the depth searched, a lower bound, an upper bound, the best cell.
# A search that was cut off has found only a bound. Stored as the exact score, it would
# make the engine lose games.
Table = dict[int, tuple[int, int, int, int]]

# Searches that run to the end share their bounds, across shapes and requests.
PROOFS: Table = {}


class Search:
    """One search, with its table and its deadline.

    Without a `width` it tries every move that matters, and at depth TO_THE_END its
    scores are exact. With one, it tries that many moves in each position, and its
    scores are estimates, except that a win or a loss is still proven.
    """

    def __init__(self, rules: Rules, deadline: Deadline, width: int | None = None) -> None:
        self.rules = rules
        self.lines = lines_of(rules)
        self.deadline = deadline
        self.width = width
        self.table: Table = {} if width else PROOFS
        self._assess = tactics.assess_misere if rules.misere else tactics.assess
        self._shape = int.from_bytes(bytes(rules))

    def score_move(self, node: Node, cell: int, depth: int, alpha: int, beta: int) -> int:
        """Like `score`, for one move, which may end the game."""
        empty, mine, _ = node
        if mine >> self.lines.one_short & self.lines.through[cell]:
            finished = WIN + empty.bit_count() - 1
            return -finished if self.rules.misere else finished
        return -self.score(*self.lines.play(*node, cell), depth, -beta, -alpha)

    def solve_move(self, node: Node, cell: int) -> int:
        """A move's exact score. Narrow windows prune best, so settle the outcome first."""
        score = self.score_move(node, cell, TO_THE_END, DRAW, DRAW + 1)
        if score > DRAW:
            return self.score_move(node, cell, TO_THE_END, score - 1, INFINITY)
        score = self.score_move(node, cell, TO_THE_END, DRAW - 1, DRAW)
        if score < DRAW:
            return self.score_move(node, cell, TO_THE_END, -INFINITY, score + 1)
        return DRAW

    def score(self, empty: int, mine: int, theirs: int, depth: int, alpha: int, beta: int) -> int:
        """The score of a position in which nobody has a line yet.

        A result at or below `alpha` is only an upper bound, and one at or above `beta`
        only a lower bound: the caller has better options either way.
        """
        lines = self.lines
        lower, upper, cells, answers = self._assess(lines, empty, mine, theirs)
        if lower >= beta or lower == upper:
            return lower
        if upper <= alpha:
            return upper
        self.deadline.check()
        if depth <= 0 and not answers:
            return max(lower, min(upper, self._guess(empty, mine, theirs)))

        # The empty cells and the lines still open decide the rest of the game, so
        # positions that differ only in marks on dead lines share an entry.
        open_lines = (mine & lines.level_zero) << lines.count | theirs & lines.level_zero
        key = (open_lines << self.rules.size | empty) << 32 | self._shape
        best_cell = -1
        if entry := self.table.get(key):
            known_depth, known_lower, known_upper, best_cell = entry
            if known_depth >= depth:
                lower, upper = max(lower, known_lower), min(upper, known_upper)
                if lower >= beta or lower >= upper:
                    return lower
                if upper <= alpha:
                    return upper
        alpha, beta = max(alpha, lower), min(beta, upper)

        moves, complete = self._moves(empty, mine, theirs, cells, answers, depth, best_cell)
        best = lower
        either, misere = mine | theirs, self.rules.misere
        tried: list[int] = []
        for cell in moves:
            # A cell is no better than a tried one that lies on all its open lines.
            # In misère it is no better than one that lies on only some of them.
            crossing = either & lines.through[cell]
            for other in tried:
                if crossing & other == (other if misere else crossing):
                    break
            else:
                tried.append(crossing)
                # An answer to a threat costs no depth, so forcing play is followed through.
                free = depth == TO_THE_END or answers >> cell & 1
                child = lines.play(empty, mine, theirs, cell)
                score = -self.score(*child, depth if free else depth - 1, -beta, -max(alpha, best))
                if score > best:
                    best, best_cell = score, cell
                    if best >= beta:
                        break
        if best <= -PROVEN and not complete:
            best = -LIKELY  # a move that was left out might hold

        if len(self.table) >= TABLE_LIMIT:
            self.table.clear()
        self.table[key] = (
            depth,
            best if best > alpha else lower,
            best if best < beta else upper,
            best_cell,
        )
        return best

    def _moves(
        self, empty: int, mine: int, theirs: int, cells: int, answers: int, depth: int, first: int
    ) -> tuple[list[int], bool]:
        """The moves to try, in order, and whether they are all of `cells`."""
        if not cells & (cells - 1):
            return [cells.bit_length() - 1], True
        chosen = cells
        if depth <= 0:
            chosen = answers
        elif self.width and not answers and not self.rules.misere:
            chosen = heuristic.near_marks(self.rules, empty) or cells
        moves = [cell for _, cell in heuristic.weigh(self.lines, chosen, mine, theirs)]
        if first in moves:
            moves.remove(first)
            moves.insert(0, first)
        if not answers:
            moves = moves[: self.width]
        return moves, len(moves) == cells.bit_count()

    def _guess(self, empty: int, mine: int, theirs: int) -> int:
        """The score at the search's horizon."""
        lines = self.lines
        can_threaten = not self.rules.misere and mine >> lines.two_short
        if can_threaten and (
            win := tactics.win_by_threats(lines, empty, mine, theirs, self.deadline)
        ):
            return win
        return heuristic.estimate(lines, mine, theirs)
