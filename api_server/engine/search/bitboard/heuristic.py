"""Rules of thumb: which moves to try first. None is a proof."""

from functools import lru_cache

from api_server.engine.games.bits import Bits, bits_of, has_several, members, only_member
from api_server.engine.games.rules import SHAPES_CACHED, Rules
from api_server.engine.search.bitboard.tallies import Node, Tallies


def weigh_cells(tallies: Tallies, node: Node, cells: Bits) -> list[tuple[int, int]]:
    """(weight, cell) for each cell, most promising first.

    A cell weighs more the more open lines cross it and the fuller they are. In misère
    that is a reason to keep away.
    """
    _, my_tally, their_tally = node
    through = tallies.through
    if tallies.rules.misere:
        weights = [
            (-(my_tally & (lines := through[c])).bit_count() - (their_tally & lines).bit_count(), c)
            for c in members(cells)
        ]
    else:
        either = my_tally | their_tally
        twos, threes = tallies.with_marks(either, 2), tallies.with_marks(either, 3)
        weights = [
            (
                (either & (lines := through[cell])).bit_count()
                + 2 * (twos & lines).bit_count()
                + 4 * (threes & lines).bit_count(),
                cell,
            )
            for cell in members(cells)
        ]
    weights.sort(reverse=True)
    return weights


def ordered(tallies: Tallies, node: Node, cells: Bits, first: int | None = None) -> list[int]:
    """The cells in the order to try them. `first` did well in an earlier search."""
    if cells and not has_several(cells):
        return [only_member(cells)]
    moves = [cell for _, cell in weigh_cells(tallies, node, cells)]
    if first is not None and first in moves:
        moves.remove(first)
        moves.insert(0, first)
    return moves


def near_marks(rules: Rules, empty: Bits) -> Bits:
    """The empty cells within two steps of a mark."""
    board, not_left_edge, not_right_edge = _borders(rules)
    near = board & ~empty
    for _ in range(2):
        leftwards, rightwards = (near & not_left_edge) >> 1, (near & not_right_edge) << 1
        near |= leftwards | rightwards
        upwards, downwards = near >> rules.columns, near << rules.columns & board
        near |= upwards | downwards
    return near & empty


def distance_from_centre(rules: Rules, cell: int) -> int:
    row, column = divmod(cell, rules.columns)
    return (2 * row - rules.rows + 1) ** 2 + (2 * column - rules.columns + 1) ** 2


@lru_cache(SHAPES_CACHED)
def _borders(rules: Rules) -> tuple[Bits, Bits, Bits]:
    board = bits_of(range(rules.size))
    left_edge = bits_of(range(0, rules.size, rules.columns))
    right_edge = bits_of(range(rules.columns - 1, rules.size, rules.columns))
    return board, board & ~left_edge, board & ~right_edge
