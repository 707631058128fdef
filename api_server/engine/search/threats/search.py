"""The search for straight lines on a large board: a threat-space prover, and a selective search."""

from collections.abc import Callable
from functools import partial

from api_server.engine.core.limits import Budget
from api_server.engine.core.values import Estimate
from api_server.engine.search.bitboard.search import SolverSearch
from api_server.engine.search.table import Tables, TranspositionTable
from api_server.engine.search.threats import stages
from api_server.engine.search.threats.prover import Prover
from api_server.engine.search.threats.selective import (
    SelectiveSearch,
    SelectiveTable,
    promising_move,
)
from api_server.engine.search.threats.stages import ThreatRootMoves

PROVER_CAPACITY = 30_000
GUESS_CAPACITY = 30_000
PROMISING = Estimate(200)  # a lead at which a forced win is worth looking for

# Each stage's share of the budget that is left. The selective search gets the rest.
FIRST_ATTACK_SHARE = 0.08
DEFENCE_SHARE = 0.08
FIRST_LOOK_SHARE = 0.12
SECOND_LOOK_SHARE = 0.4
ATTACK_SHARE = 0.7
LAST_ATTACK_SHARE = 0.9
TESTING_SHARE = 0.25


class ThreatSpaceSearch(SolverSearch):
    root_type = ThreatRootMoves

    @property
    def needs_little_time(self) -> bool:  # type: ignore[override]
        return self.is_small

    def search_unsolved(
        self, root: ThreatRootMoves, tables: Tables, budget: Budget, every_move: bool
    ) -> None:
        """The prover and the selective search take turns, and each narrows the other's work."""
        if root.is_settled(every_move):
            return
        proofs = tables.named("prover", PROVER_CAPACITY)
        guesses: SelectiveTable = TranspositionTable(GUESS_CAPACITY)

        def prove(stage: Callable[[ThreatRootMoves, Prover], None], share: float) -> None:
            if not root.is_settled(every_move):
                with budget.part(share) as part:
                    stage(root, Prover(proofs, part, partial(promising_move, guesses)))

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
