"""A faster answer to the plain search's questions, for the rule sets that have one."""

from collections.abc import Callable
from functools import lru_cache, partial

from api_server.engine.core.grid import GRIDS_CACHED, Grid
from api_server.engine.core.limits import Budget
from api_server.engine.core.line_game import InARow
from api_server.engine.core.position import Position
from api_server.engine.core.values import Estimate
from api_server.engine.games.in_a_row.exact import ExactRow
from api_server.engine.games.misere.rules import Misere
from api_server.engine.search.bitboard.root_moves import TacticalRootMoves
from api_server.engine.search.bitboard.solver import Solver, SolverTable
from api_server.engine.search.bitboard.tactics import ExactTactics, MisereTactics, Tactics
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.threats import stages
from api_server.engine.search.threats.prover import Prover, ProverTable
from api_server.engine.search.threats.selective import (
    SelectiveSearch,
    SelectiveTable,
    promising_move,
)

# A subclass has other rules, so it never inherits a fast path.
TACTICS: dict[type[Position], type[Tactics]] = {
    InARow: Tactics,
    ExactRow: ExactTactics,
    Misere: MisereTactics,
}

SOLVER_CAPACITY = 150_000
PROVER_CAPACITY = 30_000
GUESS_CAPACITY = 30_000
SOLVABLE_CELLS = 36
PROMISING = Estimate(200)  # a lead at which a forced win is worth looking for

# Each stage's share of the budget that is left. The look-ahead gets the rest.
SOLVING_SHARE = 0.9
FIRST_ATTACK_SHARE = 0.08
DEFENCE_SHARE = 0.08
FIRST_LOOK_SHARE = 0.12
SECOND_LOOK_SHARE = 0.4
ATTACK_SHARE = 0.7
LAST_ATTACK_SHARE = 0.9
TESTING_SHARE = 0.25


def tactics_for(position: Position) -> Tactics | None:
    return _tactics(type(position), position.grid) if type(position) in TACTICS else None


@lru_cache(GRIDS_CACHED)
def _tactics(rules: type[Position], grid: Grid) -> Tactics:
    return TACTICS[rules](grid)


def is_k_in_a_row(position: Position) -> bool:
    """Whether a line wins and nothing else matters, so that threats and forks decide the game."""
    return type(position) in (InARow, ExactRow)


def is_solvable(position: Position) -> bool:
    """Whether any position of this game can be solved while a person waits."""
    return (type(position) in TACTICS and position.grid.size <= 16) or is_always_solved(position)


def is_always_solved(position: Position) -> bool:
    """Whether that is so quick that no limit applies."""
    return is_plain_3x3(position) or position.with_count_reset() is not None


def is_plain_3x3(position: Position) -> bool:
    """Classic or misère, which have so few positions that every answer can be kept."""
    return type(position) in TACTICS and position.grid.size == 9


class FastPath:
    """Owns the tables that outlive a search. They hold no guesses."""

    def __init__(self) -> None:
        self._solver_table: SolverTable = TranspositionTable(SOLVER_CAPACITY)
        self._prover_table: ProverTable = TranspositionTable(PROVER_CAPACITY)

    def search(self, root: TacticalRootMoves, budget: Budget, every_move: bool) -> None:
        if _may_be_solvable(root):
            solve = stages.solve_every_move if every_move else stages.solve_best_moves
            with budget.part(SOLVING_SHARE) as part:
                solve(root, Solver(root.tactics, self._solver_table, part))
        if is_k_in_a_row(root.position) and not root.is_settled(every_move):
            self._search_threats(root, budget, every_move)

    def _search_threats(self, root: TacticalRootMoves, budget: Budget, every_move: bool) -> None:
        """The prover and the look-ahead take turns, and each narrows the other's work."""
        guesses: SelectiveTable = TranspositionTable(GUESS_CAPACITY)

        def prove(stage: Callable[[TacticalRootMoves, Prover], None], share: float) -> None:
            if not root.is_settled(every_move):
                with budget.part(share) as part:
                    ideas = partial(promising_move, guesses)
                    stage(root, Prover(self._prover_table, part, ideas))

        def look_ahead(share: float) -> None:
            if not root.is_settled(every_move):
                with budget.part(share) as part:
                    selective = SelectiveSearch(root.shapes, guesses, part)
                    stages.look_ahead(root, selective, every_move)

        # First a short turn for each, which settles most decided positions.
        stages.order_by_prior(root)
        prove(stages.prove_a_win, FIRST_ATTACK_SHARE)
        prove(stages.prove_losses, DEFENCE_SHARE)
        look_ahead(FIRST_LOOK_SHARE)
        if root.value.outcome != "unknown":
            return
        is_forced = len(root.unproven()) == 1
        if root.best_guess() >= PROMISING or is_forced:
            prove(stages.prove_a_win, LAST_ATTACK_SHARE if is_forced else ATTACK_SHARE)
        if root.value.outcome != "unknown":
            return
        if is_forced and not (every_move or root.best_guess().looks_lost):
            return  # there is nothing to choose

        # Then a longer look, and an attempt to prove its favourite right or wrong.
        look_ahead(SECOND_LOOK_SHARE)
        if root.best_guess() >= PROMISING:
            prove(stages.prove_a_win, LAST_ATTACK_SHARE)
        else:
            looks_lost = root.best_guess().looks_lost
            prove(stages.refute_favourites, ATTACK_SHARE if looks_lost else TESTING_SHARE)
        look_ahead(1)


def _may_be_solvable(root: TacticalRootMoves) -> bool:
    """Whether few cells are left to choose from, or neither side's lines can come to anything."""
    tactics, (_, my_tally, their_tally) = root.tactics, root.node
    return tactics.cells_in_play(root.node).bit_count() <= SOLVABLE_CELLS or (
        tactics.is_harmless(my_tally, 1) and tactics.is_harmless(their_tally, 1)
    )
