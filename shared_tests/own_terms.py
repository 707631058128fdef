"""Ultimate's and Vanishing's rules of thumb, written again from their words alone.

Each takes the moves so far and a cell, and says whether that cell follows the rule.
"""

from shared_tests.other_games import LINES, ultimate_state, vanishing_moves, vanishing_state


def place(cell):
    """Its small board, and its square there."""
    row, column = divmod(cell, 9)
    return row // 3 * 3 + column // 3, row % 3 * 3 + column % 3


def squares_in(board, cells):
    return {place(cell)[1] for cell in cells if place(cell)[0] == board}


def in_a_row(moves, cell, side, count):
    """Whether a line through the cell has so many marks of that side (0 is the mover) alone."""
    board, square = place(cell)
    own, taken = squares_in(board, moves[(len(moves) + side) % 2 :: 2]), squares_in(board, moves)
    lines = (set(line) for line in LINES if square in line)
    return any(len(line & own) == len(line & taken) == count for line in lines)


def wins_game(moves, cell):
    return ultimate_state([*moves, cell])[0] in ("X", "O")


def replies(moves, cell):
    return ultimate_state([*moves, cell])[2]


def sends_to_open_board(moves, cell):
    winner, results, _ = ultimate_state([*moves, cell])
    return not winner and results[place(cell)[1]] is None


def is_of_no_use(moves, cell):
    results, they = ultimate_state([*moves, cell])[1], "OX"[len(moves) % 2]
    lines = (line for line in LINES if place(cell)[1] in line)
    return not any(all(results[n] in (None, they) for n in line) for line in lines)


def gives_small_board(moves, cell):
    return any(in_a_row([*moves, cell], reply, 0, 2) for reply in replies(moves, cell))


ULTIMATE = {
    "third_board": wins_game,
    "send_no_win": lambda m, c: not any(wins_game([*m, c], reply) for reply in replies(m, c)),
    "win_board": lambda m, c: in_a_row(m, c, 0, 2),
    "save_board": lambda m, c: in_a_row(m, c, 1, 2),
    "send_useless": lambda m, c: sends_to_open_board(m, c) and is_of_no_use(m, c),
    "send_safe": lambda m, c: sends_to_open_board(m, c) and not gives_small_board(m, c),
    "two_in_board": lambda m, c: in_a_row(m, c, 0, 1),
    "send_open": sends_to_open_board,
    "send_unmarked": lambda m, c: (
        sends_to_open_board(m, c) and not squares_in(place(c)[1], m[1 - len(m) % 2 :: 2])
    ),
}


def is_line(*cells):
    return tuple(sorted(cells)) in LINES


def _vanishing(rule):
    return lambda moves, cell: rule(*vanishing_state(moves), cell)


VANISHING = {
    "lasting_line": _vanishing(lambda own, other, c: len(own) == 3 and is_line(c, *own[1:])),
    "lasting_block": _vanishing(lambda own, other, c: len(other) == 3 and is_line(c, *other[1:])),
    "line_on_oldest": _vanishing(
        lambda own, other, c: len(other) == 3 and is_line(c, own[-1], other[0])
    ),
    "lasting_two": _vanishing(
        lambda own, other, c: any(
            is_line(c, *own[-1:], free) for free in vanishing_moves((other, (*own, c)[-3:]))
        )
    ),
}
