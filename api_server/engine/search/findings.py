"""The notes that one search keeps on a position's moves, and the ranking that follows."""

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType

from api_server.engine.games.bits import Bits, holds, members
from api_server.engine.games.rules import Position, symmetries
from api_server.engine.search.bitboard import heuristic, tactics
from api_server.engine.search.bitboard.tallies import tallies_of
from api_server.engine.search.result import SearchResult
from api_server.engine.search.threats.shapes import Shapes, shapes_of
from api_server.engine.search.values import DRAW, Estimate, Value, best_of

WINS, HOLDS, UNPROVEN, LOSES = 3, 2, 1, 0


class Findings:
    """It starts from what a glance shows, so no limit can hide a win at once or a block.

    Moves that mirror each other are twins. Only the lowest of them is searched.
    """

    def __init__(self, position: Position) -> None:
        self.position = position
        self.tallies = tallies = tallies_of(position.rules)
        self.node = node = empty, _, their_tally = tallies.node(position)
        self._twins = _twins(position)
        self._blocks = 0 if position.rules.misere else tallies.finishing_cells(their_tally, empty)
        self._defences = self._blocks or self._their_forks()
        self._near = heuristic.near_marks(position.rules, empty)
        self._weights = {cell: w for w, cell in heuristic.weigh_cells(tallies, node, empty)}

        searched = [cell for cell, twins in self._twins.items() if cell == twins[0]]
        self.values = {cell: tactics.static_value(tallies, node, cell) for cell in searched}
        self.estimates: dict[int, Estimate] = {}
        # The most promising first. The look-ahead sorts it again as it learns more.
        self.order = sorted(
            searched, key=lambda c: (self.promise(c), self._centrality(c)), reverse=True
        )
        self.depth_guessed = 0
        self._sequels: dict[int, tuple[int, ...]] = {}

    @cached_property
    def shapes(self) -> Shapes:
        return shapes_of(self.position)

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
        return self.values[self._twins[cell][0]]

    def unproven(self) -> list[int]:
        return [cell for cell in self.order if self.values[cell].outcome == "unknown"]

    def prove(self, cell: int, value: Value, sequel: tuple[int, ...] = ()) -> None:
        searched = self._twins[cell][0]
        if sequel:
            self._sequels[cell] = sequel
        self.values[searched] = self.values[searched].narrowed(value)

    def promise(self, cell: int) -> tuple[bool, int]:
        """Blocks come first, then the cells on the most open lines."""
        return holds(self._blocks, cell), self._weights[cell]

    def _their_forks(self) -> Bits:
        """On larger boards, taking the end of an open three counts as a block too."""
        if self.position.rules.misere or self.position.rules.is_3x3:
            return 0
        empty, _, their_tally = self.node
        return tactics.threats_and_forks(self.tallies.gaps(their_tally, empty))[1]

    def _centrality(self, cell: int) -> int:
        return -heuristic.distance_from_centre(self.position.rules, cell)

    def result(self, nodes: int) -> SearchResult:
        values = {cell: self.values[twins[0]] for cell, twins in self._twins.items()}
        order = {twin: turn for turn, cell in enumerate(self.order) for twin in self._twins[cell]}
        merits = {cell: self._merit(cell, values[cell], order[cell]) for cell in values}
        if self.position.rules.is_3x3:
            ranking = sorted(values, key=merits.__getitem__, reverse=True)
        else:
            ranking = sorted(values, key=lambda c: (merits[c], self._centrality(c)), reverse=True)
        return SearchResult(
            self.position,
            tuple(ranking),
            tuple(cell for cell in values if merits[cell] == merits[ranking[0]]),
            frozenset(members(self._defences)),
            nodes,
            MappingProxyType(values),
            MappingProxyType(self._estimates_in_order()),
            MappingProxyType(self._twins),
            MappingProxyType(self._sequels),
        )

    def _merit(self, cell: int, value: Value, turn: int) -> tuple[int, ...]:
        """Sorts the moves. Proofs decide first, and rules of thumb only where they cannot."""
        blocks, weight = self.promise(cell)
        if self.position.rules.is_3x3:
            return value.lower, blocks  # all is exact; equal moves stay in the order of cells
        if value.outcome == "loss":
            defends, near = holds(self._defences, cell), holds(self._near, cell)
            return LOSES, value.lower, defends, near, value.upper, weight
        if value.lower >= DRAW:
            return WINS if value.lower > DRAW else HOLDS, *value, blocks, weight
        return UNPROVEN, -turn

    def _estimates_in_order(self) -> dict[int, Estimate]:
        """A move that dropped out early keeps a shallow guess. It must not outshine the rest."""
        estimates: dict[int, Estimate] = {}
        ceiling = None
        for cell in self.unproven():
            if guess := self.estimates.get(cell):
                ceiling = min(guess, ceiling or guess)
                estimates.update(dict.fromkeys(self._twins[cell], ceiling))
        return estimates


def _twins(position: Position) -> Mapping[int, tuple[int, ...]]:
    """For each move, those that the position's own symmetry makes alike, itself included."""
    kept = [
        symmetry
        for symmetry in symmetries(position.rules)[1:]
        if all(holds(position.mine, symmetry[cell]) for cell in members(position.mine))
        and all(holds(position.theirs, symmetry[cell]) for cell in members(position.theirs))
    ]
    if not kept:
        return {cell: (cell,) for cell in members(position.empty)}
    return {
        cell: tuple(sorted({cell, *(symmetry[cell] for symmetry in kept)}))
        for cell in members(position.empty)
    }
