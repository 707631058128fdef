"""Explains a move by what sets it apart from the other moves, in a game's own terms."""

from collections.abc import Iterable
from functools import cached_property
from typing import ClassVar

from api_server.engine.coach.explainer import Explainer, Named
from api_server.engine.core.results import Effect, Fault, Line, Principle

Features = dict[str, list[Line]]  # each term and fault that is true of a move, with lines to draw


class FeatureExplainer(Explainer):
    """A game lists its `terms` and `faults`, the most pressing first, and finds their features."""

    faults: ClassVar[tuple[Fault, ...]] = ()

    def features_of(self, cell: int) -> Features:
        raise NotImplementedError

    @cached_property
    def _features(self) -> dict[int, Features]:
        return {cell: self.features_of(cell) for cell in self.position.moves()}

    def name_move(self, cell: int, effect: Effect | None) -> Named:
        is_too_late = effect == "blocks_one_of_several"  # which is all that there is to say
        return self._most_telling(cell, () if is_too_late else self.terms)

    def contrast(self, played: int, better: int) -> tuple[Fault | None, Principle | None]:
        did, instead = self._features[played], self._features[better]
        faults = (fault for fault in self.faults if fault in did and fault not in instead)
        missed = self._most_telling(better, (term for term in self.terms if term not in did))
        return next(faults, None), missed.principle

    def _most_telling(self, cell: int, terms: Iterable[Principle]) -> Named:
        """What is true of every move says nothing, and what is true of most says little."""
        own, moves = self._features[cell], self._features.values()
        shares = {t: sum(t in move for move in moves) / len(moves) for t in terms if t in own}
        telling = [term for term, share in shares.items() if share < 1]
        term = min(telling, key=lambda term: max(shares[term], 0.5), default=None)
        return Named(term, own[term] if term else [])
