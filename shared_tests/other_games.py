"""Vanishing and Ultimate, written again from their rules. It shares no code with the engine."""

from functools import cache

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def vanishing_moves(state):
    """A state is the mover's marks and the other side's, oldest first. This gives each next one."""
    own, other = state
    if tuple(sorted(other)) in LINES:
        return {}
    return {cell: (other, (*own, cell)[-3:]) for cell in range(9) if cell not in own + other}


@cache
def vanishing_values():
    """For 0, 1, 2... moves left, each state's score for its mover: 100 less the plies to a win.

    It ends where one more move would change nothing.
    """
    moves, unseen = {}, [((), ())]
    while unseen:
        if (state := unseen.pop()) not in moves:
            moves[state] = list(vanishing_moves(state).values())
            unseen += moves[state]
    layers = [{state: 0 if moves[state] else -100 for state in moves}]
    while len(layers) < 2 or layers[-1] != layers[-2]:
        after = {state: a_ply_earlier(score) for state, score in layers[-1].items()}
        layers.append({state: max(map(after.get, moves[state]), default=-100) for state in moves})
    return layers


def a_ply_earlier(score):
    return -score + (score > 0) - (score < 0)


def vanishing_evaluations(state, moves_left):
    """Each move's outcome and plies."""
    layers = vanishing_values()
    layer = layers[min(moves_left - 1, len(layers) - 1)]
    scores = {cell: a_ply_earlier(layer[after]) for cell, after in vanishing_moves(state).items()}
    return {
        cell: ("win" if score > 0 else "loss", 100 - abs(score)) if score else ("draw", None)
        for cell, score in scores.items()
    }


def vanishing_state(moves):
    return tuple(moves[len(moves) % 2 :: 2][-3:]), tuple(moves[1 - len(moves) % 2 :: 2][-3:])


def result_of(nine):
    """ "X", "O", "tie", or None while there is an open square."""
    for a, b, c in LINES:
        if nine[a] == nine[b] == nine[c] and nine[a] in ("X", "O"):
            return nine[a]
    return None if None in nine else "tie"


def ultimate_state(moves):
    """The winner, each small board's, and the legal moves, in a game that X opened."""
    boards, named = [[None] * 9 for _ in range(9)], None
    for ply, cell in enumerate(moves):
        row, column = divmod(cell, 9)
        named = row % 3 * 3 + column % 3
        boards[row // 3 * 3 + column // 3][named] = "XO"[ply % 2]
    results = list(map(result_of, boards))
    winner = result_of(results)
    allowed = [n for n in range(9) if not results[n] and not winner]
    legal = [
        (n // 3 * 3 + square // 3) * 9 + n % 3 * 3 + square % 3
        for n in ([named] if named in allowed else allowed)
        for square in range(9)
        if not boards[n][square]
    ]
    return winner, results, sorted(legal)


def ultimate_wins_within(moves, plies, mark):
    """Whether this side can force a win."""
    winner, _, legal = ultimate_state(moves)
    if winner or not plies:
        return winner == mark
    choose = any if "XO"[len(moves) % 2] == mark else all
    return choose(ultimate_wins_within([*moves, cell], plies - 1, mark) for cell in legal)
