"""Sets of cells, kept as integers with one bit a cell, row by row:

    bit 0  1  2         X . .
        3  4  5         . X .   is 0b100_010_001
        6  7  8         . . X

`a & b` is then what two sets share, `a | b` is both together, and 0 is the empty set.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

Bits = int
EVERYTHING: Bits = -1  # in Python, -1 has every bit set


def bits_of(numbers: Iterable[int]) -> Bits:
    return sum(1 << number for number in numbers)


def members(bits: Bits) -> Iterator[int]:
    """Yield the numbers in the set, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


@lru_cache(8192)
def listed(bits: Bits) -> tuple[int, ...]:
    return tuple(members(bits))


def holds(bits: Bits, number: int) -> bool:
    return bits >> number & 1 == 1


def has_several(bits: Bits) -> bool:
    return bits.bit_count() > 1


def only_member(bits: Bits) -> int:
    return bits.bit_length() - 1
