"""The engine's one call: `Engine.search(position, limits)`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import Self

from api_server.engine.game.rules import Position
from api_server.engine.search import stages, tactics
from api_server.engine.search.findings import Findings
from api_server.engine.search.limits import NO_LIMITS, Budget, Limits
from api_server.engine.search.lookahead import LookAhead
from api_server.engine.search.prover import Prover, ProverTable
from api_server.engine.search.result import SearchResult
from api_server.engine.search.solver import Solver, SolverTable
from api_server.engine.search.table import Table
from api_server.engine.search.values import Value

SOLVER_CAPACITY = 150_000
PROVER_CAPACITY = 30_000
SOLVABLE_CELLS = 36

# Each stage's share of the budget that is left. The look-ahead gets the rest.
SOLVING_SHARE = 0.9
ATTACK_SHARE = 0.25
DEFENCE_SHARE = 0.35


class Engine:
    """Owns the tables. They hold only proofs, so any searches may share them, even at once."""

    def __init__(self) -> None:
        self._solver_table: SolverTable = Table(SOLVER_CAPACITY)
        self._prover_table: ProverTable = Table(PROVER_CAPACITY)

    def search(
        self,
        position: Position,
        limits: Limits = NO_LIMITS,
        *,
        every_move: bool = True,
        known: Mapping[int, Value] | None = None,
    ) -> SearchResult:
        """Find out as much about an unfinished position's moves as the limits allow.

        3x3 is always solved, whatever the limits. Without `every_move` the search ends once
        the best moves are proven. `known` holds values of moves that were proven elsewhere.
        """
        budget = Budget(NO_LIMITS if position.rules.is_3x3 else limits)
        findings = Findings(position)
        for cell, value in (known or {}).items():
            findings.prove(cell, value)

        def is_done() -> bool:
            return not findings.unproven() if every_move else findings.value.outcome != "unknown"

        tallies = findings.tallies
        if _may_be_solvable(findings):
            solve = stages.solve_every_move if every_move else stages.solve_best_moves
            with budget.part(SOLVING_SHARE) as part:
                solve(findings, Solver(tallies, self._solver_table, part))
        if not is_done() and not position.rules.misere:
            with budget.part(ATTACK_SHARE) as part:
                stages.prove_a_win(findings, Prover(tallies, self._prover_table, part))
        if not is_done() and not position.rules.misere:
            with budget.part(DEFENCE_SHARE) as part:
                stages.prove_losses(findings, Prover(tallies, self._prover_table, part))
        if not is_done():
            with budget.part(1) as part:
                prover = Prover(tallies, self._prover_table, part)
                stages.look_ahead(findings, LookAhead(tallies, prover, part))
        return findings.result(budget.nodes_used)


def _may_be_solvable(findings: Findings) -> bool:
    """Whether few cells are left to choose from, or neither side's lines can come to anything."""
    tallies = findings.tallies
    empty, my_tally, their_tally = findings.node
    cells = tactics.assess(tallies, findings.node)[2] if tallies.rules.misere else empty
    return cells.bit_count() <= SOLVABLE_CELLS or (
        tallies.is_harmless(my_tally, 1) and tallies.is_harmless(their_tally, 1)
    )


class Inquiry:
    """Several searches that answer one question, under one set of limits."""

    def __init__(self, engine: Engine, limits: Limits) -> None:
        # What a count of nodes achieves must not depend on what the tables already hold.
        self._engine = engine if limits.nodes is None else Engine()
        self._budget = Budget(limits)

    @contextmanager
    def part(self, share: float) -> Iterator[Self]:
        """The same inquiry, held to this share of the budget that is left."""
        part = copy(self)
        with self._budget.part(share) as part._budget:
            yield part

    def can_search(self, position: Position) -> bool:
        return position.rules.is_3x3 or not self._budget.is_spent()

    def search(
        self,
        position: Position,
        share: float = 1,
        *,
        every_move: bool = True,
        known: Mapping[int, Value] | None = None,
    ) -> SearchResult:
        """Search with this share of the budget that is left."""
        limits = self._budget.share(share)
        result = self._engine.search(position, limits, every_move=every_move, known=known)
        self._budget.nodes_used += result.nodes
        return result
