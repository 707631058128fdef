"""Decides whether the mover can force a win in so many moves. It shares no code with the engine."""

from functools import cache, lru_cache

from shared_tests import oracle
from shared_tests.oracle import Shape
from shared_tests.other_games import result_of, vanishing_evaluations, vanishing_state

SHAPES = {"classic": Shape(), "misere": Shape(misere=True), "4x4": Shape(4, 4, 4)}
SHAPES["5x5"] = Shape(5, 5, 4)


def can_win(key, moves, turns):
    """X opened. `turns` counts the mover's own moves."""
    if key == "vanishing":
        values = vanishing_evaluations(vanishing_state(moves), 60 - len(moves)).values()
        return any(outcome == "win" and plies < 2 * turns for outcome, plies in values)
    if key in ("gomoku", "exact_five"):
        own, other = (
            sum(1 << c + c // 15 for c in moves[(len(moves) + n) % 2 :: 2]) for n in (0, 1)
        )
        return _five_wins(own, other, turns, key == "exact_five")
    game = Ultimate(key.endswith("count")) if key.startswith("ultimate") else Plain(SHAPES[key])
    state = game.start
    for ply, cell in enumerate(moves):
        state = game.play(state, cell, "XO"[ply % 2])
    return _forces(game, state, mover := "XO"[len(moves) % 2], mover, 2 * turns)


def _forces(game, state, mover, solver, plies):
    if (winner := game.winner(state)) or not plies:
        return winner == solver
    after = (game.play(state, cell, mover) for cell in game.moves(state))
    choose = any if mover == solver else all
    return choose(_forces(game, s, oracle.OTHER[mover], solver, plies - 1) for s in after)


class Plain:
    moves, play = staticmethod(oracle.empty_cells), staticmethod(oracle.with_mark)

    def __init__(self, shape):
        self.start = "." * (shape.rows * shape.columns)
        self.winner = cache(lambda text: oracle.winner(text, shape))


class Ultimate:
    """A state is the nine small boards, their results, and the number of the one to play in."""

    start = ((None,) * 9,) * 9, (None,) * 9, None
    result = staticmethod(cache(result_of))

    def __init__(self, by_count):
        self.by_count = by_count

    def winner(self, state):
        winner, lead = self.result(state[1]), state[1].count("X") - state[1].count("O")
        return "OX"[lead > 0] if winner == "tie" and self.by_count and lead else winner

    def moves(self, state):
        boards, results, named = state
        allowed = [n for n in range(9) if not results[n]]
        return [
            (n // 3 * 3 + square // 3) * 9 + n % 3 * 3 + square % 3
            for n in ([named] if named in allowed else allowed)
            for square in range(9)
            if not boards[n][square]
        ]

    def play(self, state, cell, mark):
        (boards, results, _), (row, column) = state, divmod(cell, 9)
        n, square = row // 3 * 3 + column // 3, row % 3 * 3 + column % 3
        board = (*boards[n][:square], mark, *boards[n][square + 1 :])
        results = (*results[:n], self.result(board), *results[n + 1 :])
        return (*boards[:n], board, *boards[n + 1 :]), results, square


# Five in a row is kept as bits, with a spare column so that no row runs into the next.
ON_BOARD = sum(1 << cell + cell // 15 for cell in range(225))
STEPS = (1, 15, 16, 17)
_last_winner = {}  # by the number of turns left


def _bits(bits):
    while bits:
        yield (lowest := bits & -bits)
        bits ^= lowest


@lru_cache(4096)
def _filling(own, other, stones, exact):
    """The empty cells of each row of five that has this many of `own` or more, and no `other`."""
    cells, free = 0, ON_BOARD & ~other
    for step in STEPS:
        rows, at_least = -1, [-1, 0, 0, 0, 0]
        for n in range(5):
            rows &= free >> n * step
            for count in range(stones, 0, -1):
                at_least[count] |= at_least[count - 1] & own >> n * step
        rows &= at_least[stones] & (~(own << step | own >> 5 * step) if exact else -1)
        for n in range(5):
            cells |= rows << n * step
    return cells & ~own


@lru_cache(65536)
def _five_wins(own, other, turns, exact):
    if _filling(own, other, 4, exact):
        return True
    if turns == 1 or not _filling(own, other, 5 - turns, exact):
        return False
    # A stone that joins no such row may still take the sting out of the other side's fours.
    useful = _filling(own, other, 5 - turns, exact)
    useful |= _filling(other, own, 6 - turns, False) if turns > 2 else 0
    moves = _filling(other, own, 4, exact) or useful
    if turns > 2 and _five_wins(own, other, turns - 1, exact):  # a quicker win is quicker to prove
        return True
    killer = moves & _last_winner.get(turns, 0)  # most defences lose to the same move
    for move in (*_bits(killer), *_bits(moves & ~killer)):
        if _five_loses(other, own | move, turns - 1, exact):
            _last_winner[turns] = move
            return True
    return False


def _five_loses(own, other, turns, exact):
    if _filling(own, other, 4, exact):
        return False
    defences = _filling(other, own, 4, exact) or ON_BOARD & ~(own | other)
    near = defences & (_filling(other, own, 3, exact) | _filling(own, other, 3, exact))
    in_order = (*_bits(near), *_bits(defences & ~near))
    return all(_five_wins(other, own | move, turns, exact) for move in in_order)
