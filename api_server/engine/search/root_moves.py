"""The moves at the root of a search: what is known of each so far, and their ranking."""

from collections.abc import Mapping
from types import MappingProxyType

from api_server.engine.core.bits import Bits, holds, members
from api_server.engine.core.grid import distance_from_centre
from api_server.engine.core.position import Position
from api_server.engine.core.values import DRAW, GUESS_LIMIT, Estimate, Value, best_of
from api_server.engine.search.result import SearchResult

WINS, HOLDS, UNPROVEN, LOSES = 3, 2, 1, 0
Orbits = Mapping[int, tuple[int, ...]]


class RootMoves:
    """The values start from what needs no search, so no limit can hide a win at once or a block.

    Moves that mirror each other form an orbit. Only its lowest cell has an entry in `values`.
    """

    def __init__(
        self, position: Position, values: dict[int, Value], orbits: Orbits, defences: Bits
    ) -> None:
        self.position = position
        self.values = values
        self.estimates: dict[int, Estimate] = {}
        self._orbits = orbits
        self._defences = defences
        self._proofs: dict[int, tuple[int, ...]] = {}
        # The most promising first. A search sorts it again as it learns more.
        self.order = sorted(values, key=self._static_order, reverse=True)

    def favourite(self) -> int:
        """The unproven move that looks best."""
        return self.unproven()[0]

    def best_guess(self) -> Estimate:
        return self.estimates.get(self.favourite(), Estimate(DRAW))

    def is_settled(self, every_move: bool) -> bool:
        return not self.unproven() if every_move else self.value.outcome != "unknown"

    @property
    def value(self) -> Value:
        return best_of(self.values.values())

    def value_of(self, cell: int) -> Value:
        return self.values[self._orbits[cell][0]]

    def unproven(self) -> list[int]:
        return [cell for cell in self.order if self.values[cell].outcome == "unknown"]

    def prove(self, cell: int, value: Value, proof: tuple[int, ...] = ()) -> None:
        searched = self._orbits[cell][0]
        if proof:
            self._proofs[cell] = proof
        self.values[searched] = self.values[searched].narrowed(value)

    def note_guesses(self, guesses: Mapping[int, Estimate]) -> None:
        """Record an iteration's guesses. A partial one counts, as it began with the favourite."""
        self.estimates.update(guesses)
        unseen = Estimate(-GUESS_LIMIT)
        self.order.sort(key=lambda cell: guesses.get(cell, unseen), reverse=True)

    def result(self, nodes: int) -> SearchResult:
        values = {cell: self.values[orbit[0]] for cell, orbit in self._orbits.items()}
        order = {c: turn for turn, cell in enumerate(self.order) for c in self._orbits[cell]}
        merits = {cell: self._merit(cell, values[cell], order[cell]) for cell in values}
        ranking = sorted(values, key=lambda c: (merits[c], self._tie_break(c)), reverse=True)
        return SearchResult(
            self.position,
            tuple(ranking),
            tuple(cell for cell in values if merits[cell] == merits[ranking[0]]),
            frozenset(members(self._defences)),
            nodes,
            MappingProxyType(values),
            MappingProxyType(self._estimates_in_order()),
            MappingProxyType(self._orbits),
            MappingProxyType(self._proofs),
        )

    def _static_order(self, cell: int) -> tuple[int, ...]:
        return holds(self._defences, cell), self._tie_break(cell)

    def _merit(self, cell: int, value: Value, turn: int) -> tuple[int, ...]:
        """Give a move's sort key. Proofs decide first, and guesses only where proofs cannot."""
        if value.outcome == "loss":
            return LOSES, value.lower, holds(self._defences, cell)
        if value.lower >= DRAW:
            return WINS if value.lower > DRAW else HOLDS, *value
        return UNPROVEN, -turn

    def _tie_break(self, cell: int) -> int:
        return -distance_from_centre(self.position.grid, cell)

    def _estimates_in_order(self) -> dict[int, Estimate]:
        """Cap each guess at the one ranked above it, so that a shallow guess cannot stand out."""
        estimates: dict[int, Estimate] = {}
        ceiling = None
        for cell in self.unproven():
            if guess := self.estimates.get(cell):
                ceiling = min(guess, ceiling or guess)
                estimates.update(dict.fromkeys(self._orbits[cell], ceiling))
        return estimates
