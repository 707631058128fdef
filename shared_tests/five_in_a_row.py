"""Checks a claimed win on 15x15 against every defence. It shares no code with the engine."""

from shared_tests.oracle import Shape, lines_through

GOMOKU = Shape(15, 15, 5)
CELLS = frozenset(range(225))
LINES_THROUGH = [[frozenset(line) for line in lines_through(GOMOKU, cell)] for cell in range(225)]


class RefutedError(Exception):
    """Its argument is the moves after which the claim fails."""


def gaps(own, other, size):
    """The empty cells of each line that `own` can complete with this many more stones."""
    lines = {line for stone in own for line in LINES_THROUGH[stone]}
    return {line - own for line in lines if len(line - own) == size and line.isdisjoint(other)}


def fives(own, other):
    return {cell for (cell,) in gaps(own, other, 1)}


def wins_in_three_plies(own, other):
    """By a move that threatens five on two cells. `own` must have no five to make at once."""
    pairs = gaps(own, other, 2)
    double_fours = {cell for pair in pairs for cell in pair if sum(cell in p for p in pairs) > 1}
    blocks = fives(other, own)
    return any(blocks <= {cell} for cell in double_fours)


def check_win(attacker, defender, plies, attack, played=()):
    """Raise RefutedError unless the attacker, who is to move, makes five within `plies`.

    `attack(attacker, defender)` supplies the attacker's moves; the defender tries every cell.
    """
    if plies >= 1 and fives(attacker, defender):
        return
    if plies < 3:
        raise RefutedError(played)
    if wins_in_three_plies(attacker, defender):
        return
    cell = attack(attacker, defender)
    if cell is None or cell in attacker | defender or fives(defender, attacker | {cell}):
        raise RefutedError((*played, cell))
    attacker = attacker | {cell}
    threats = fives(attacker, defender)
    for defence in sorted(CELLS - attacker - defender):
        if not threats - {defence}:  # or else five follows at once
            check_win(attacker, defender | {defence}, plies - 2, attack, (*played, cell, defence))
