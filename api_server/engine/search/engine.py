"""The engine's one call: `Engine.search(position, limits)`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from functools import partial
from typing import Self

from api_server.engine.games.rules import Position
from api_server.engine.search.bitboard import stages, tactics
from api_server.engine.search.bitboard.misere import MisereLookAhead
from api_server.engine.search.bitboard.solver import Solver, SolverTable
from api_server.engine.search.findings import Findings
from api_server.engine.search.limits import NO_LIMITS, Budget, Limits
from api_server.engine.search.result import SearchResult
from api_server.engine.search.table import TranspositionTable
from api_server.engine.search.threats.lookahead import GuessTable, LookAhead, promising_move
from api_server.engine.search.threats.prover import Prover, ProverTable
from api_server.engine.search.values import Estimate, Value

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


class Engine:
    """Owns the tables. They hold no guesses, so any searches may share them, even at once."""

    def __init__(self) -> None:
        self._solver_table: SolverTable = TranspositionTable(SOLVER_CAPACITY)
        self._prover_table: ProverTable = TranspositionTable(PROVER_CAPACITY)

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

        tallies = findings.tallies
        if _may_be_solvable(findings):
            solve = stages.solve_every_move if every_move else stages.solve_best_moves
            with budget.part(SOLVING_SHARE) as part:
                solve(findings, Solver(tallies, self._solver_table, part))
        if findings.is_settled(every_move):
            return findings.result(budget.nodes_used)
        if position.rules.misere:
            with budget.part(1) as part:
                guesser = MisereLookAhead(tallies, findings.node, part)
                stages.look_ahead(findings, guesser, every_move)
        else:
            self._search_threats(findings, budget, every_move)
        return findings.result(budget.nodes_used)

    def _search_threats(self, findings: Findings, budget: Budget, every_move: bool) -> None:
        """The prover and the look-ahead take turns, and each narrows the other's work."""
        guesses: GuessTable = TranspositionTable(GUESS_CAPACITY)

        def prove(stage: Callable[[Findings, Prover], None], share: float) -> None:
            if not findings.is_settled(every_move):
                with budget.part(share) as part:
                    ideas = partial(promising_move, guesses)
                    stage(findings, Prover(self._prover_table, part, ideas))

        def look_ahead(share: float) -> None:
            if not findings.is_settled(every_move):
                with budget.part(share) as part:
                    guesser = LookAhead(findings.shapes, guesses, part)
                    stages.look_ahead(findings, guesser, every_move)

        # First a short turn for each, which settles most decided positions.
        stages.order_by_appeal(findings)
        prove(stages.prove_a_win, FIRST_ATTACK_SHARE)
        prove(stages.prove_losses, DEFENCE_SHARE)
        look_ahead(FIRST_LOOK_SHARE)
        if findings.value.outcome != "unknown":
            return
        is_forced = len(findings.unproven()) == 1
        if findings.best_guess() >= PROMISING or is_forced:
            prove(stages.prove_a_win, LAST_ATTACK_SHARE if is_forced else ATTACK_SHARE)
        if findings.value.outcome != "unknown":
            return
        if is_forced and not (every_move or findings.best_guess().looks_lost):
            return  # there is nothing to choose

        # Then a longer look, and an attempt to prove its favourite right or wrong.
        look_ahead(SECOND_LOOK_SHARE)
        if findings.best_guess() >= PROMISING:
            prove(stages.prove_a_win, LAST_ATTACK_SHARE)
        else:
            looks_lost = findings.best_guess().looks_lost
            prove(stages.refute_favourites, ATTACK_SHARE if looks_lost else TESTING_SHARE)
        look_ahead(1)


def _may_be_solvable(findings: Findings) -> bool:
    """Whether few cells are left to choose from, or neither side's lines can come to anything."""
    tallies = findings.tallies
    empty, my_tally, their_tally = findings.node
    cells = tactics.assess(tallies, findings.node)[2] if tallies.rules.misere else empty
    return cells.bit_count() <= SOLVABLE_CELLS or (
        tallies.is_harmless(my_tally, 1) and tallies.is_harmless(their_tally, 1)
    )


class Searcher:
    """Several searches that answer one question, under one set of limits."""

    def __init__(self, engine: Engine, limits: Limits) -> None:
        # What a count of nodes achieves must not depend on what the tables already hold.
        self._engine = engine if limits.nodes is None else Engine()
        self._budget = Budget(limits)

    @contextmanager
    def part(self, share: float) -> Iterator[Self]:
        """The same searcher, held to this share of the budget that is left."""
        part = copy(self)
        with self._budget.part(share) as part._budget:
            yield part

    @property
    def nodes_left(self) -> int:
        """0 if nodes are not counted."""
        return self._budget.share(1).nodes or 0

    def is_cut_short(self) -> bool:
        return self._budget.is_cut_short()

    def can_search(self, position: Position) -> bool:
        return position.rules.is_3x3 or not self._budget.is_spent()

    def search(
        self,
        position: Position,
        share: float = 1,
        *,
        nodes: int | None = None,
        every_move: bool = True,
        known: Mapping[int, Value] | None = None,
    ) -> SearchResult:
        """Search with this share of the budget that is left, and no more than these nodes."""
        limits = self._budget.share(share)
        if nodes is not None and limits.nodes is not None:
            limits = limits._replace(nodes=min(nodes, limits.nodes))
        result = self._engine.search(position, limits, every_move=every_move, known=known)
        self._budget.nodes_used += result.nodes
        return result
