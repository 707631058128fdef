"""The top of the search: what the time allows to be learnt about a position's moves."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from api_server.engine.game.rules import Position, members, symmetries
from api_server.engine.search import heuristic
from api_server.engine.search.limits import Deadline, OutOfTimeError
from api_server.engine.search.solver import TO_THE_END, Search
from api_server.engine.search.tallies import lines_of
from api_server.engine.search.values import DRAW, INFINITY, LIKELY, PROVEN, WIN

SOLVABLE_EMPTY_CELLS = 36
SOLVING_SHARE = 0.9  # the rest is kept for estimates, in case the proof does not finish
WIDTH = 8
ROOT_WIDTH = 16


class Survey:
    """Searches an unfinished position and holds the findings.

    With `every_move` it values all moves. Without, it stops at a best one, and passes
    over moves that are as good but lie on fewer open lines. `known` holds
    scores of moves that were proven elsewhere.
    """

    def __init__(
        self,
        position: Position,
        deadline: Deadline,
        *,
        every_move: bool,
        known: Mapping[int, int] | None = None,
    ) -> None:
        self.position = position
        self.proven: dict[int, int] = {}
        self._solved = False
        self._lines = lines_of(position.rules)
        self._node = empty, mine, theirs = self._lines.node(position)
        self._twins = _twins(position)
        self._weights = {
            cell: weight for weight, cell in heuristic.weigh(self._lines, empty, mine, theirs)
        }
        self.blocks = 0
        for cell, score in (known or {}).items():
            self._prove(next(first for first, twins in self._twins.items() if cell in twins), score)
        self._settle_last_moves()
        # One cell of each set of twins, the most promising first.
        self._order = sorted(self._twins, key=self._promise, reverse=True)

        dead = self._lines.is_harmless(mine, 1) and self._lines.is_harmless(theirs, 1)
        if dead or empty.bit_count() <= SOLVABLE_EMPTY_CELLS:
            with suppress(OutOfTimeError):
                self._solve(deadline.share(SOLVING_SHARE), every_move)
        if not self._solved:
            with suppress(OutOfTimeError):
                self._deepen(deadline)

    @property
    def ranked(self) -> list[int]:
        """Every legal move: wins, then draws, then the unproven by promise, then losses."""
        unproven = [
            twin for cell in self._order if cell not in self.proven for twin in self._twins[cell]
        ]
        # Against two threats every move loses as fast, but only a block makes sense.
        proven = sorted(self.proven, key=lambda c: (-self.proven[c], -(self.blocks >> c & 1), c))
        if self._solved:
            return proven + unproven  # these were passed over as no better
        holding = sum(score >= DRAW for score in self.proven.values())
        return proven[:holding] + unproven + proven[holding:]

    @property
    def best(self) -> list[int]:
        """The moves that share the top rank."""
        first = self.ranked[0]
        if first not in self.proven:
            return list(self._twins[first])
        return sorted(cell for cell, score in self.proven.items() if score == self.proven[first])

    @property
    def most_promising(self) -> list[int]:
        """Of the best moves, those that block a threat, then those on the most open lines."""
        best = self.best
        top = max(self._promise(cell)[:2] for cell in best)
        return [cell for cell in best if self._promise(cell)[:2] == top]

    @property
    def score(self) -> int | None:
        """The position's score, if it is proven."""
        top = max(self.proven.values(), default=-INFINITY)
        settled = self._solved or len(self.proven) == len(self._weights)
        return top if settled or top > DRAW else None

    def _promise(self, cell: int) -> tuple[int, int, int]:
        distance = heuristic.distance_from_centre(self.position.rules, cell)
        return self.blocks >> cell & 1, self._weights[cell], -distance

    def _prove(self, cell: int, score: int) -> None:
        self.proven.update(dict.fromkeys(self._twins[cell], score))

    def _settle_last_moves(self) -> None:
        """Wins at once and missed blocks need no search, so no deadline can hide them."""
        empty, mine, theirs = self._node
        at_once = WIN + empty.bit_count() - 1
        finishing = self._lines.finishing_cells(mine, empty)
        misere = self.position.rules.misere
        if not misere:
            self.blocks = self._lines.finishing_cells(theirs, empty)
        for cell in self._twins:
            if finishing >> cell & 1:
                self._prove(cell, -at_once if misere else at_once)
            elif self.blocks & ~(1 << cell):
                self._prove(cell, 1 - at_once)

    def _solve(self, deadline: Deadline, every_move: bool) -> None:
        search = Search(self.position.rules, deadline)
        best, best_promise = -INFINITY, None
        for cell in self._order:
            promise = self._promise(cell)[:2]
            if cell not in self.proven:
                if not every_move and best_promise:
                    bar = best - 1 if promise == best_promise else best
                    if search.score_move(self._node, cell, TO_THE_END, bar, bar + 1) <= bar:
                        continue
                self._prove(cell, search.solve_move(self._node, cell))
            if self.proven[cell] > best:
                best, best_promise = self.proven[cell], promise
        self._solved = True

    def _deepen(self, deadline: Deadline) -> None:
        """Search one move deeper each round, the last round's favourite first."""
        deadline.check()
        search = Search(self.position.rules, deadline, WIDTH)
        for depth in range(self.position.empty.bit_count()):
            open_cells = [cell for cell in self._order if cell not in self.proven]
            scores: dict[int, int] = {}
            try:
                self._search_round(search, open_cells, depth, scores)
            finally:
                # An unfinished round counts too: it began with the favourite.
                self._order.sort(key=lambda cell: -scores.get(cell, -LIKELY + 1))
            if self.score is not None:
                return

    def _search_round(
        self, search: Search, cells: Sequence[int], depth: int, scores: dict[int, int]
    ) -> None:
        alpha = -INFINITY
        playable = 0
        for cell in cells:
            search.deadline.check()
            # The first round looks at every move in full, to find all that lose by force.
            floor = alpha if depth else -INFINITY
            score = search.score_move(self._node, cell, depth, floor, INFINITY)
            if score <= -PROVEN or (score >= PROVEN and score > floor):
                self._prove(cell, score)
            scores[cell] = score
            alpha = max(alpha, score)
            playable += score > -LIKELY
            if depth and playable == ROOT_WIDTH:
                return


def _twins(position: Position) -> dict[int, tuple[int, ...]]:
    """Group the moves that the position's own symmetry makes alike, under the lowest."""
    mine, theirs = position.mine, position.theirs
    kept = [
        symmetry
        for symmetry in symmetries(position.rules)[1:]
        if all(mine >> symmetry[cell] & 1 for cell in members(mine))
        and all(theirs >> symmetry[cell] & 1 for cell in members(theirs))
    ]
    if not kept:
        return {cell: (cell,) for cell in members(position.empty)}
    groups = (
        sorted({cell, *(symmetry[cell] for symmetry in kept)}) for cell in members(position.empty)
    )
    return {group[0]: tuple(group) for group in groups}
