"""RootMoves that start from the tactics of k in a row, and break ties by its rules of thumb."""

from functools import cached_property

from api_server.engine.core.bits import holds, members
from api_server.engine.core.grid import near_marks, symmetries
from api_server.engine.core.position import Position
from api_server.engine.core.values import Value
from api_server.engine.search.bitboard.tactics import Tactics
from api_server.engine.search.root_moves import Orbits, RootMoves
from api_server.engine.search.threats.shapes import Shapes, shapes_of


class TacticalRootMoves(RootMoves):
    def __init__(self, position: Position, tactics: Tactics) -> None:
        self.tactics = tactics
        self.node = node = tactics.node(position)
        self.depth_guessed = 0
        self._is_3x3 = position.grid.size == 9
        self._blocks = tactics.threats(node).blocks
        self._near = near_marks(position.grid, position.empty)
        self._weights = {cell: w for w, cell in tactics.weigh_cells(node, position.empty)}
        orbits = _orbits(position)
        values = {c: tactics.static_value(position, node, c) for c in orbits if c == orbits[c][0]}
        # On larger boards, taking the end of an open three counts as a block too.
        defences = self._blocks or (0 if self._is_3x3 else tactics.their_forks(node))
        super().__init__(position, values, orbits, defences)

    @cached_property
    def shapes(self) -> Shapes:
        return shapes_of(self.position)

    def promise(self, cell: int) -> tuple[bool, int]:
        """Blocks come first, then the cells on the most open lines."""
        return holds(self._blocks, cell), self._weights[cell]

    def _first_impression(self, cell: int) -> tuple[int, ...]:
        return *self.promise(cell), super()._tie_break(cell)

    def _merit(self, cell: int, value: Value, turn: int) -> tuple[int, ...]:
        blocks, weight = self.promise(cell)
        if self._is_3x3:
            return value.lower, blocks  # all is exact
        merit = super()._merit(cell, value, turn)
        if value.outcome == "loss":
            return *merit, holds(self._near, cell), value.upper, weight
        return *merit, blocks, weight

    def _tie_break(self, cell: int) -> int:
        return -cell if self._is_3x3 else super()._tie_break(cell)


def _orbits(position: Position) -> Orbits:
    """For each move, those that the position's own symmetry makes alike, itself included."""
    kept = [
        symmetry
        for symmetry in symmetries(position.grid)[1:]
        if all(holds(position.mine, symmetry[cell]) for cell in members(position.mine))
        and all(holds(position.theirs, symmetry[cell]) for cell in members(position.theirs))
    ]
    if not kept:
        return {cell: (cell,) for cell in members(position.empty)}
    return {
        cell: tuple(sorted({cell, *(symmetry[cell] for symmetry in kept)}))
        for cell in members(position.empty)
    }
