"""Retrograde analysis: solves a game whose positions repeat, by working back from its endings.

Minimax would go round such a circle until the limit on moves. This visits each position once.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from threading import Lock

from api_server.engine.core.limits import Budget
from api_server.engine.core.position import DRAWN, LOST, Ending, Position
from api_server.engine.core.values import DRAW, Value, final_score
from api_server.engine.search.general import Search
from api_server.engine.search.root_moves import RootMoves
from api_server.engine.search.table import Tables


class RetrogradeSearch(Search):
    """This search solves a small game whose `with_count_reset` forgets the count of moves."""

    ignores_limits = is_small = True

    def run(self, root: RootMoves, tables: Tables, budget: Budget, every_move: bool) -> None:
        """Prove every move. The first call solves the game, and lets other work run meanwhile."""
        position = root.position
        solution = _solution_of(type(position)(position.grid))
        while solution.take_step():
            if budget.stop:
                budget.stop()
        for cell in root.unproven():
            after = position.play(cell)
            result, plies = solution.decided.get(after.with_count_reset(), (DRAWN, 0))
            # A win counts only if it fits into the moves that are left.
            to_spare = after.plies_left() - plies
            score = -final_score(Ending(result), to_spare) if to_spare >= 0 else DRAW
            root.prove(cell, Value(score, score))


class Solution:
    """The value of every position of a game. Searches that overlap share the work on it."""

    def __init__(self, start: Position) -> None:
        # WON or LOST for the mover, and in how many plies. Any other position is a draw.
        self.decided: dict[Position, tuple[int, int]] = {}
        self._steps = self._work_back(start)
        self._lock = Lock()

    def take_step(self) -> bool:
        """Take one step of the analysis. Return False once the game is solved."""
        with self._lock:
            return next(self._steps, False)

    def _work_back(self, start: Position) -> Iterator[bool]:
        parents: dict[Position, list[Position]] = defaultdict(list, {start: []})
        undecided_moves: dict[Position, int] = {}
        found, settled = [start], []  # each grows while it is walked
        for position in found:
            yield True
            if not (ending := position.ending()):
                children = {position.play(cell).with_count_reset() for cell in position.moves()}
                undecided_moves[position] = len(children)
                found += (child for child in children if child not in parents)
                for child in children:
                    parents[child].append(position)
            elif ending.result != DRAWN:
                self.decided[position] = ending.result, 0
                settled.append(position)

        # The nearest to an ending come first, so a win is the fastest and a loss the slowest.
        for position in settled:
            yield True
            result, plies = self.decided[position]
            for parent in parents[position]:
                undecided_moves[parent] -= 1
                if parent not in self.decided and (result == LOST or not undecided_moves[parent]):
                    self.decided[parent] = -result, plies + 1
                    settled.append(parent)


_solution_of = cache(Solution)
