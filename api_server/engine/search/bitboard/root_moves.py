"""Root moves that start from what the tactics prove, and break ties by the open lines."""

from api_server.engine.core.bits import holds, members
from api_server.engine.core.grid import near_marks
from api_server.engine.core.position import Position
from api_server.engine.core.values import Value
from api_server.engine.search.bitboard.tactics import Tactics
from api_server.engine.search.root_moves import Orbits, RootMoves


class TacticalRootMoves(RootMoves):
    def __init__(self, position: Position, tactics: Tactics) -> None:
        self.tactics = tactics
        self.node = node = tactics.node(position)
        self._is_3x3 = position.grid.size == 9
        self._blocks = tactics.threats(node).blocks
        self._near = near_marks(position.grid, position.empty)
        self._weights = {cell: w for w, cell in tactics.weigh_cells(node, position.empty)}
        orbits = _orbits(position, tactics)
        values = {c: tactics.static_value(position, node, c) for c in orbits if c == orbits[c][0]}
        # On larger boards, taking the end of an open three counts as a block too.
        defences = self._blocks or (0 if self._is_3x3 else tactics.their_forks(node))
        super().__init__(position, values, orbits, defences)

    def order_key(self, cell: int) -> tuple[bool, int]:
        """Blocks come first, then the cells on the most open lines."""
        return holds(self._blocks, cell), self._weights[cell]

    def _static_order(self, cell: int) -> tuple[int, ...]:
        return *self.order_key(cell), super()._tie_break(cell)

    def _merit(self, cell: int, value: Value, turn: int) -> tuple[int, ...]:
        blocks, weight = self.order_key(cell)
        if self._is_3x3:
            return value.lower, blocks  # every value is exact, so no guess is needed
        merit = super()._merit(cell, value, turn)
        if value.outcome == "loss":
            return *merit, holds(self._near, cell), value.upper, weight
        return *merit, blocks, weight

    def _tie_break(self, cell: int) -> int:
        return -cell if self._is_3x3 else super()._tie_break(cell)


def _orbits(position: Position, tactics: Tactics) -> Orbits:
    """Map each move to those that the position's symmetries make equal to it, itself included."""
    kept = [
        symmetry
        for symmetry in tactics.symmetries
        if all(holds(position.mine, symmetry[cell]) for cell in members(position.mine))
        and all(holds(position.theirs, symmetry[cell]) for cell in members(position.theirs))
    ]
    return {
        cell: tuple(sorted({cell, *(symmetry[cell] for symmetry in kept)}))
        for cell in members(position.empty)
    }
