"""Educated guesses: which moves to try first, and who stands better. None is a proof."""

from functools import lru_cache

from api_server.engine.game.rules import SHAPES_CACHED, Rules, members
from api_server.engine.search.tallies import Lines
from api_server.engine.search.values import LIKELY

GROWTH = 4  # what one more mark multiplies a line's worth by
MOVER_WEIGHT, WAITER_WEIGHT = 3, 2


def estimate(lines: Lines, mine: int, theirs: int) -> int:
    """Weigh each side's open lines by their marks. The mover's count for more."""
    score, worth = 0, 1
    while mine or theirs:
        mine >>= lines.count
        theirs >>= lines.count
        score += worth * (MOVER_WEIGHT * mine.bit_count() - WAITER_WEIGHT * theirs.bit_count())
        worth *= GROWTH
    if lines.rules.misere:
        score = -score
    return max(1 - LIKELY, min(LIKELY - 1, score))


def weigh(lines: Lines, cells: int, mine: int, theirs: int) -> list[tuple[int, int]]:
    """(weight, cell) for each cell, most promising first.

    A cell weighs more the more open lines cross it and the fuller they are. In misère
    that is a reason to keep away.
    """
    through, count = lines.through, lines.count
    if lines.rules.misere:
        weights = [
            (-(mine & through[cell]).bit_count() - (theirs & through[cell]).bit_count(), cell)
            for cell in members(cells)
        ]
    else:
        either = mine | theirs
        twos, threes = either >> 2 * count, either >> 3 * count
        weights = [
            (
                (either & (crossing := through[cell])).bit_count()
                + 2 * (twos & crossing).bit_count()
                + 4 * (threes & crossing).bit_count(),
                cell,
            )
            for cell in members(cells)
        ]
    weights.sort(reverse=True)
    return weights


def near_marks(rules: Rules, empty: int) -> int:
    """The empty cells within two steps of a mark."""
    board, not_left, not_right = _borders(rules)
    near = board ^ empty
    for _ in range(2):
        near |= (near & not_left) >> 1 | (near & not_right) << 1
        near |= near >> rules.columns | near << rules.columns & board
    return near & empty


def distance_from_centre(rules: Rules, cell: int) -> int:
    row, column = divmod(cell, rules.columns)
    return (2 * row - rules.rows + 1) ** 2 + (2 * column - rules.columns + 1) ** 2


@lru_cache(SHAPES_CACHED)
def _borders(rules: Rules) -> tuple[int, int, int]:
    board = (1 << rules.size) - 1
    left = sum(1 << row * rules.columns for row in range(rules.rows))
    return board, board ^ left, board ^ left << rules.columns - 1
