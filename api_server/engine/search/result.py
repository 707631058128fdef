"""What a search found. Nothing here searches, and nothing can be changed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from api_server.engine.core.position import Position
from api_server.engine.core.values import INFINITY, POINTS, Estimate, Evaluation, Value, best_of


@dataclass(frozen=True)
class SearchResult:
    position: Position
    ranking: tuple[int, ...]  # every legal move: wins, draws, the unproven, then losses
    choices: tuple[int, ...]  # the moves that nothing, proof or guess, ranks below the first
    blocks: frozenset[int]  # where the opponent is about to complete a line or to fork
    nodes: int
    _values: Mapping[int, Value]
    _estimates: Mapping[int, Estimate]
    _orbits: Mapping[int, tuple[int, ...]]
    _proofs: Mapping[int, tuple[int, ...]]

    def value_of(self, cell: int) -> Value:
        return self._values[cell]

    def estimate_of(self, cell: int) -> Estimate | None:
        return self._estimates.get(cell)

    def symmetric_to(self, cell: int) -> tuple[int, ...]:
        """List the moves that are symmetric to this cell, itself included."""
        return self._orbits[cell]

    def proof_after(self, cell: int) -> tuple[int, ...]:
        """Give the principal variation after this move, if the prover found one."""
        return self._proofs.get(cell, ())

    def evaluation_of(self, cell: int) -> Evaluation:
        return self._values[cell].evaluation(self.position.plies_left())

    @cached_property
    def value(self) -> Value:
        """A position is worth its best move."""
        return best_of(self._values.values())

    @property
    def evaluation(self) -> Evaluation:
        return self.value.evaluation(self.position.plies_left())

    def is_best(self, cell: int) -> bool | None:
        """Whether no move is better than this one. None if the bounds do not settle that."""
        value = self._values[cell]
        if value.upper < self.value.lower:
            return False
        rivals = (other for other in self._by_upper_bound if other not in self._orbits[cell])
        best_rival = next((self._values[other].upper for other in rivals), -INFINITY)
        return True if value.lower >= best_rival else None

    @cached_property
    def leaders(self) -> tuple[int, ...]:
        """The best moves where those are proven, and otherwise the search's favourites."""
        first = self.ranking[0]
        top = self._values[first]
        if top.outcome == "unknown":
            return self._orbits[first]
        return tuple(sorted(cell for cell in self.ranking if self._values[cell] == top))

    def knowing(self, known: Mapping[int, Value]) -> Self:
        """Add values that were proven elsewhere, and rank any new wins first and losses last."""
        values = dict(self._values)
        for cell, value in known.items():
            values |= {twin: values[twin].narrowed(value) for twin in self._orbits[cell]}
        ranking = sorted(self.ranking, key=lambda cell: -POINTS.get(values[cell].outcome, 0.5))
        return replace(self, ranking=tuple(ranking), _values=values)

    def advised(self) -> list[int]:
        """List the moves to advise: the leaders, or only the sensible ones where all moves lose."""
        if self.value.outcome != "loss":
            return list(self.leaders)
        return [cell for cell in self.leaders if cell in self.blocks] or list(self.choices)

    @cached_property
    def _by_upper_bound(self) -> list[int]:
        return sorted(self.ranking, key=lambda cell: -self._values[cell].upper)
