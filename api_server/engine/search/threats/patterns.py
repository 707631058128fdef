"""What a mark on an empty cell would make, along one straight and across all four.

The names come from five in a row, but each counts the marks that a line lacks, so they serve any
winning length. With five in a row, a mark on the `*` makes:

    X X X X *      a five: the line is complete
    . X X X * .    an open four: two cells would complete it, and only one can be blocked
    O X X X * .    a four: one cell would complete it, so the reply is forced
    . . X X * .    an open three: one more mark makes an open four
    O X X * . .    a three: one more mark makes a four
    . . X * . .    an open two: one more mark makes an open three
    O X * . . .    a two: anything less, on a line that is still open
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from api_server.engine.core.bits import Bits, has_several, members

NOTHING, TWO, OPEN_TWO, THREE, OPEN_THREE, FOUR, OPEN_FOUR, FIVE = range(8)

# Four straights cross each cell. Their patterns, sorted, are one of 210 "crossings", so a
# crossing's number fits in a byte. A five ends the game and is kept apart from these.
Crossing = tuple[int, ...]
CROSSINGS: list[Crossing] = list(combinations_with_replacement(range(FIVE), 4))
_NUMBER_OF = {crossing: number for number, crossing in enumerate(CROSSINGS)}

# How strong a crossing is as a whole. A fork makes two fours at once, and so wins.
QUIET, THREATENS, FORCES, FORCES_AND_BUILDS, DOUBLE_THREE, FOUR_AND_THREE, FORK = range(7)


class Goal(NamedTuple):
    length: int
    is_exact: bool = False  # a longer row wins nothing

    @property
    def reach(self) -> int:
        """How far away a mark can change a pattern."""
        return self.length - 1 + self.is_exact


def strength_of(crossing: Crossing) -> int:
    *_, second, first = crossing
    if first == OPEN_FOUR or second == FOUR:
        return FORK
    if first == FOUR:
        return {OPEN_THREE: FOUR_AND_THREE, THREE: FORCES_AND_BUILDS}.get(second, FORCES)
    if first == OPEN_THREE:
        return DOUBLE_THREE if second == OPEN_THREE else THREATENS
    return QUIET


def table_of(fact: Callable[[Crossing], int]) -> bytes:
    """A table for `bytes.translate`, which looks a fact up for a whole board in one call."""
    return bytes(map(fact, CROSSINGS)).ljust(256, b"\0")


STRENGTH = table_of(strength_of)
QUIET_CROSSINGS = bytes(n for n, c in enumerate(CROSSINGS) if strength_of(c) == QUIET)
MAKES_FORK = table_of(lambda crossing: strength_of(crossing) == FORK)
MAKES_FOUR = table_of(lambda crossing: max(crossing) >= FOUR)
MAKES_THREE = table_of(lambda crossing: max(crossing) >= THREE)


@lru_cache(FIVE * FIVE)
def swap_table(old: int, new: int) -> tuple[int, ...]:
    """What each crossing becomes when one of its patterns changes."""

    def swapped(crossing: Crossing) -> int:
        if old not in crossing:
            return 0
        patterns = list(crossing)
        patterns[patterns.index(old)] = new
        return _NUMBER_OF[tuple(sorted(patterns))]

    return tuple(table_of(swapped))


@lru_cache(8192)
def patterns_along(own: Bits, other: Bits, length: int, goal: Goal) -> bytes:
    """The pattern that a mark would make on each place of a straight."""
    reach = goal.reach
    view = (1 << 2 * reach + 1) - 1
    # With a margin at each end, every place is the middle of a view of the same width.
    free = ((1 << length) - 1 & ~other) << reach
    return bytes(
        NOTHING
        if (own | other) >> place & 1
        else _pattern(own << reach >> place & view | 1 << reach, free >> place & view, goal)
        for place in range(length)
    )


def _gaps(own: Bits, free: Bits, place: int, goal: Goal) -> list[Bits]:
    """The places that each open line through `place` still lacks."""
    first_line = (1 << goal.length) - 1
    lines = (first_line << start for start in range(max(0, place - goal.length + 1), place + 1))
    if goal.is_exact:
        lines = (line for line in lines if not (line << 1 | line >> 1) & ~line & own)
    return [line & ~own for line in lines if line & free == line]


def _places_lacking(gaps: list[Bits], marks: int) -> Bits:
    places = 0
    for gap in gaps:
        if gap.bit_count() == marks:
            places |= gap
    return places


@lru_cache(16384)
def _pattern(own: Bits, free: Bits, goal: Goal) -> int:
    """The pattern of the mark in the middle of a view."""
    gaps = _gaps(own, free, goal.reach, goal)
    if not gaps:
        return NOTHING
    lacking = min(gap.bit_count() for gap in gaps)
    if lacking == 0:
        return FIVE
    if lacking > 3:
        return TWO if lacking < goal.length - 1 else NOTHING
    places = _places_lacking(gaps, lacking)
    if lacking == 1:
        return OPEN_FOUR if has_several(places) else FOUR
    next_patterns = (_pattern(own | 1 << place, free, goal) for place in members(places))
    if lacking == 2:
        return OPEN_THREE if OPEN_FOUR in next_patterns else THREE
    return OPEN_TWO if OPEN_THREE in next_patterns else TWO
