"""Searches that set the exact solver to work, for any game that is decided by its `lines()`."""

from functools import cached_property
from typing import Any

from api_server.engine.core.limits import Budget
from api_server.engine.core.position import WON, Position
from api_server.engine.core.values import DRAW, WIN, Score
from api_server.engine.search.bitboard.root_moves import TacticalRootMoves
from api_server.engine.search.bitboard.solver import Solver
from api_server.engine.search.bitboard.tactics import Tactics
from api_server.engine.search.general import Search
from api_server.engine.search.one_move import Threats
from api_server.engine.search.table import Tables

SOLVER_CAPACITY = 150_000
SMALL_CELLS, SOLVABLE_CELLS = 16, 36
SOLVING_SHARE = 0.9
SHORT_WINS_SHARE = 0.5


class SolverSearch(Search):
    """This search solves what it can, and leaves the rest to `search_unsolved`."""

    root_type = TacticalRootMoves

    def __init__(self, start: Position, tactics_type: type[Tactics] = Tactics) -> None:
        self._start, self._tactics_type = start, tactics_type
        self.is_tiny = self.ignores_limits = start.grid.size == 9
        self.is_small = start.grid.size <= SMALL_CELLS

    @cached_property
    def tactics(self) -> Tactics:
        return self._tactics_type(self._start)

    def threats(self, position: Position, lines_only: bool = False) -> Threats:
        return self.tactics.threats(self.tactics.node(position))

    def can_solve(self, position: Position) -> bool:
        return position.empty.bit_count() <= SOLVABLE_CELLS

    def root_moves(self, position: Position) -> TacticalRootMoves:
        return self.root_type(position, self.tactics)

    def run(self, root: Any, tables: Tables, budget: Budget, every_move: bool) -> None:
        if _may_be_solvable(root):
            solve = solve_every_move if every_move else solve_best_moves
            with budget.part(SOLVING_SHARE) as part:
                solve(root, self._solver(tables, part))
        self.search_unsolved(root, tables, budget, every_move)

    def is_forced(
        self, position: Position, result: int, plies: int, tables: Tables, budget: Budget
    ) -> bool:
        if position.ending() or not plies:
            return super().is_forced(position, result, plies, tables, budget)
        node, solver = self.tactics.node(position), self._solver(tables, budget)
        win = WIN + max(0, position.plies_left() - plies)
        if result == WON:
            return solver.value(node, win - 1, win).lower >= win
        return solver.value(node, -win, 1 - win).upper <= -win

    def search_unsolved(self, root: Any, tables: Tables, budget: Budget, every_move: bool) -> None:
        super().run(root, tables, budget, every_move)

    def _solver(self, tables: Tables, budget: Budget) -> Solver:
        return Solver(self.tactics, tables.named("solver", SOLVER_CAPACITY), budget)


class LineSearch(SolverSearch):
    """This search serves games that a line wins. On a board too large to solve it seeks mates."""

    def search_unsolved(self, root: Any, tables: Tables, budget: Budget, every_move: bool) -> None:
        left = root.position.plies_left()
        with budget.part(SHORT_WINS_SHARE) as part:
            solver = self._solver(tables, part)
            for plies in range(3, left + 1):  # a mate search: the mover's wins take an odd number
                if root.is_settled(every_move):
                    break
                win = WIN + left - plies
                for cell in root.unproven():
                    _scores_at_least(root, solver, cell, win if plies % 2 else 1 - win)
        super().search_unsolved(root, tables, budget, every_move)


def _may_be_solvable(root: TacticalRootMoves) -> bool:
    """Say whether few cells are left to choose from, or neither side can force a line."""
    tactics, (_, my_tally, their_tally) = root.tactics, root.node
    return tactics.cells_in_play(root.node).bit_count() <= SOLVABLE_CELLS or (
        tactics.is_harmless(my_tally, 1) and tactics.is_harmless(their_tally, 1)
    )


def solve_every_move(root: TacticalRootMoves, solver: Solver) -> None:
    for cell in root.order:
        _solve(root, solver, cell)


def solve_best_moves(root: TacticalRootMoves, solver: Solver) -> None:
    """Solve only the moves that a null-window search shows to rival the best so far."""
    leader, *others = root.order
    _solve(root, solver, leader)
    for cell in others:
        # A move that only equals the leader matters if it is just as promising.
        bar = root.values[leader].lower
        needed = bar if root.order_key(cell) == root.order_key(leader) else bar + 1
        if _scores_at_least(root, solver, cell, needed):
            _solve(root, solver, cell)
            if root.values[cell].lower > bar:
                leader = cell


def _solve(root: TacticalRootMoves, solver: Solver, cell: int) -> None:
    # Null-window searches prune best, so settle the outcome before the distance.
    if not _scores_at_least(root, solver, cell, DRAW + 1):
        _scores_at_least(root, solver, cell, DRAW)
    if not (value := root.values[cell]).is_exact:
        _search_between(root, solver, cell, value.lower, value.upper)


def _scores_at_least(root: TacticalRootMoves, solver: Solver, cell: int, score: Score) -> bool:
    value = root.values[cell]
    if value.lower < score <= value.upper:
        _search_between(root, solver, cell, score - 1, score)
    return root.values[cell].lower >= score


def _search_between(
    root: TacticalRootMoves, solver: Solver, cell: int, alpha: Score, beta: Score
) -> None:
    after = root.tactics.play(root.node, cell)
    root.prove(cell, solver.value(after, -beta, -alpha).for_opponent())
