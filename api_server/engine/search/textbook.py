"""Minimax as textbooks give it, kept as a tree of its calls so that it can be watched.

X wants the highest score and O the lowest: a win for X is 1, a draw 0, and a win for O -1.
Each call takes two steps, one as it begins and one as it returns.
"""

from collections.abc import Callable, Iterator
from math import inf
from typing import Literal, NamedTuple

from api_server.engine.core.position import Position

# `table` is minimax that looks up each position that it has seen before.
Search = Literal["minimax", "alpha_beta", "table"]
Bound = Literal["exact", "at_least", "at_most"]


class Call(NamedTuple):
    position: Position
    is_x: bool  # whether X is to move
    alpha: float
    beta: float
    value: int
    branches: tuple[tuple[int, "Call"], ...] = ()  # each cell that it tried, in order
    visited: int = 1  # itself, and every call below it
    is_from_table: bool = False

    @property
    def bound(self) -> Bound:
        """Outside its window, a search that prunes knows only a limit on the score."""
        if self.branches and self.value >= self.beta:
            return "at_least"
        return "at_most" if self.branches and self.value <= self.alpha else "exact"


def run(search: Search, root: Position, x_moves: bool, pause: Callable[[], object]) -> Call:
    """Build the search's tree of calls. `pause` is called now and then, to let other work run."""
    # The same call always makes the same tree, so it is built once and counted each time.
    built: dict[tuple[Position, bool, float, float], Call] = {}

    def visit(position: Position, is_x: bool, alpha: float, beta: float) -> Call:
        key = position, is_x, alpha, beta
        if call := built.get(key):
            return Call(*key, call.value, is_from_table=True) if search == "table" else call
        if len(built) % 100 == 99:
            pause()
        if ending := position.ending():
            built[key] = Call(*key, ending.result if is_x else -ending.result)
            return built[key]
        branches, values = [], []
        for cell in position.moves():
            below = visit(position.play(cell), not is_x, alpha, beta)
            branches.append((cell, below))
            values.append(below.value)
            if search == "alpha_beta":
                alpha, beta = narrowed(alpha, beta, is_x, below.value)
                if alpha >= beta:
                    break
        visited = 1 + sum(below.visited for _, below in branches)
        built[key] = Call(*key, max(values) if is_x else min(values), tuple(branches), visited)
        return built[key]

    return visit(root, x_moves, -inf, inf)


def narrowed(alpha: float, beta: float, is_x: bool, value: int) -> tuple[float, float]:
    """Narrow the window by a move's value: X raises alpha, and O lowers beta."""
    return (max(alpha, value), beta) if is_x else (alpha, min(beta, value))


class Place(NamedTuple):
    """A call, the move that led to it, and where it stands among all the steps."""

    cell: int | None
    call: Call
    first_step: int

    @property
    def last_step(self) -> int:
        return self.first_step + 2 * self.call.visited - 1

    def below(self) -> Iterator["Place"]:
        step = self.first_step + 1
        for cell, call in self.call.branches:
            yield (place := Place(cell, call, step))
            step = place.last_step + 1


def path_at(root: Call, step: int) -> list[Place]:
    """The calls that are under way at this step, from the root down."""
    path = [Place(None, root, 0)]
    while deeper := [p for p in path[-1].below() if p.first_step <= step <= p.last_step]:
        path += deeper
    return path
