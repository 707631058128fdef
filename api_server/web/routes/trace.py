"""POST /trace"""

from functools import lru_cache
from math import isinf
from typing import Annotated, Any, ClassVar, Literal, get_args

from msgspec import Meta, Struct

from api_server.engine.core.board import Board
from api_server.engine.core.position import Position
from api_server.engine.errors import ShapeError
from api_server.engine.search import textbook
from api_server.engine.search.general import search_for
from api_server.engine.search.textbook import Bound, Call, Place, Search
from api_server.web.endpoints import endpoint
from api_server.web.routes.game_state import StateRequest
from api_server.web.searches import step_aside

STEPS_AT_ONCE = 50
SEARCHES: tuple[Search, ...] = get_args(Search)


class TraceRequest(StateRequest, kw_only=True):
    """A 3x3 position, and the textbook search to run on it."""

    example: ClassVar[dict[str, Any]] = {"board": "..XXOX..O", "to_move": "O"}

    search: Annotated[
        Search | None, Meta(description='"minimax", "alpha_beta" (the default) or "table".')
    ] = None
    step: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        Meta(description="A whole number from 0: the first step to send. Past the end, the last."),
    ] = None


class TraceStep(Struct):
    """A call begins, or returns its `value`. `moves` lead to it from the root."""

    event: Literal["call", "return"]
    moves: list[int]
    value: int | None


class Branch(Struct):
    """One move of a call. It has a `value` once it has returned, and no steps if it is skipped."""

    index: int | None
    board: str
    state: Literal["to_come", "open", "done", "skipped"]
    first_step: int | None = None
    last_step: int | None = None
    value: int | None = None
    bound: Bound | None = None


class OpenCall(Struct):
    """A call that is under way, as it stands after the step. A null bound is infinite."""

    node: Branch
    mover: Literal["X", "O"]
    alpha: int | None
    beta: int | None
    best: int | None
    is_from_table: bool
    branches: list[Branch]


class TraceReply(Struct):
    """The score for X, the count of calls, and a few of the steps. `path` shows the first."""

    value: int
    visited: int
    counts: dict[str, int]
    step: int
    steps: list[TraceStep]
    path: list[OpenCall]
    warnings: list[str]


@endpoint("POST")
def trace(asked: TraceRequest) -> TraceReply:
    """Run a textbook search of a 3x3 position, and show its steps."""
    board = asked.read()
    if not search_for(board.position).is_tiny:
        raise ShapeError("Only the classic game and misère can be traced. Send one.")
    search = asked.search or "alpha_beta"
    trees = _trees(board.position, board.mover == asked.sides()[0])
    root = trees[search]
    step = min(asked.step or 0, 2 * root.visited - 1)
    numbers = range(step, min(step + STEPS_AT_ONCE, 2 * root.visited))
    return TraceReply(
        root.value,
        root.visited,
        {name: tree.visited for name, tree in trees.items()},
        step,
        [_step(root, number) for number in numbers],
        [_open_call(place, step, search) for place in textbook.path_at(root, step)],
        list(board.warnings),
    )


@lru_cache(8)
def _trees(position: Position, x_moves: bool) -> dict[Search, Call]:
    return {search: textbook.run(search, position, x_moves, step_aside) for search in SEARCHES}


def _step(root: Call, number: int) -> TraceStep:
    path = textbook.path_at(root, number)
    moves = [place.cell for place in path if place.cell is not None]
    if number == path[-1].first_step:
        return TraceStep("call", moves, None)
    return TraceStep("return", moves, path[-1].call.value)


def _open_call(place: Place, step: int, search: Search) -> OpenCall:
    call, tried = place.call, list(place.below())
    values = [below.call.value for below in tried if below.last_step <= step]
    best = (max if call.is_x else min)(values, default=None)
    window = call.alpha, call.beta
    if search == "alpha_beta" and best is not None:
        window = textbook.narrowed(*window, call.is_x, best)
    branches = [_branch(below, step) for below in tried]
    for cell in call.position.moves()[len(tried) :] if tried else ():
        text = _text(call.position.play(cell), not call.is_x)
        branches.append(Branch(cell, text, "skipped" if len(values) == len(tried) else "to_come"))
    alpha, beta = (None if isinf(end) else int(end) for end in window)
    mover: Literal["X", "O"] = "X" if call.is_x else "O"
    return OpenCall(_branch(place, step), mover, alpha, beta, best, call.is_from_table, branches)


def _branch(place: Place, step: int) -> Branch:
    call, steps = place.call, (place.first_step, place.last_step)
    text = _text(call.position, call.is_x)
    if step >= place.last_step:
        return Branch(place.cell, text, "done", *steps, call.value, call.bound)
    return Branch(place.cell, text, "open" if step >= place.first_step else "to_come", *steps)


def _text(position: Position, is_x: bool) -> str:
    return Board(position, "X" if is_x else "O", "O" if is_x else "X").text
