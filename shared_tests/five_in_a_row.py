"""Checks a claimed win on 15x15 against every defence. It shares no code with the engine."""

from functools import cache

from shared_tests.oracle import Shape, lines_through

GOMOKU = Shape(15, 15, 5)
CELLS = frozenset(range(225))
LINES_THROUGH = [[frozenset(line) for line in lines_through(GOMOKU, cell)] for cell in range(225)]


class RefutedError(Exception):
    """Its argument is the moves after which the claim fails."""


@cache
def just_past(line):
    """The cells that would carry a line on."""
    first, second, *_, last = sorted(line)
    ends = ((first - (second - first), first), (last + (second - first), last))
    return {cell for cell, end in ends if abs(cell % 15 - end % 15) <= 1}


def gaps(own, other, size, exact=False):
    """The empty cells of each line that `own` can complete with this many more stones."""
    lines = {line for stone in own for line in LINES_THROUGH[stone]}
    lines = [line for line in lines if len(line - own) == size and line.isdisjoint(other)]
    return {line - own for line in lines if not (exact and just_past(line) & own)}


def fives(own, other, exact=False):
    return {cell for (cell,) in gaps(own, other, 1, exact)}


def wins_in_three_plies(own, other, exact=False):
    """By a move that threatens five on two cells. `own` must have no five to make at once."""
    pairs = gaps(own, other, 2, exact)
    double_fours = {cell for pair in pairs for cell in pair if sum(cell in p for p in pairs) > 1}
    blocks = fives(other, own, exact)
    return any(blocks <= {cell} for cell in double_fours)


def check_win(attacker, defender, plies, attack, exact=False, played=()):
    """Raise RefutedError unless the attacker, who is to move, makes five within `plies`.

    `attack(attacker, defender)` supplies the attacker's moves; the defender tries every cell.
    Where `exact`, six in a row win nothing.
    """
    if plies >= 1 and fives(attacker, defender, exact):
        return
    if plies < 3:
        raise RefutedError(played)
    if wins_in_three_plies(attacker, defender, exact):
        return
    cell = attack(attacker, defender)
    if cell is None or cell in attacker | defender or fives(defender, attacker | {cell}, exact):
        raise RefutedError((*played, cell))
    attacker = attacker | {cell}
    threats = fives(attacker, defender, exact)
    for defence in sorted(CELLS - attacker - defender):
        if not threats - {defence}:  # or else five follows at once
            check_win(
                attacker, defender | {defence}, plies - 2, attack, exact, (*played, cell, defence)
            )
