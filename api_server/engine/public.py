"""The functions that Python programs call (docs/python.md). They share one engine."""

import math
from collections.abc import Sequence

from api_server.engine.coach.analysis import Analysis, analyze_position
from api_server.engine.coach.reviews import Review, review_game
from api_server.engine.errors import InputError, quote
from api_server.engine.game.board import Board
from api_server.engine.game.notation import read_mark
from api_server.engine.game.rules import make_rules
from api_server.engine.game.squares import read_game
from api_server.engine.levels import DEFAULT_LEVEL, Move, choose, level_named
from api_server.engine.search.engine import Engine
from api_server.engine.search.limits import Limits

DEFAULT_TIME_LIMIT_MS = 500
BEYOND_REACH = 2**53  # a limit above this is never met, and would not fit in a float
_ENGINE = Engine()


def choose_move(
    board: Board,
    difficulty: str = DEFAULT_LEVEL,
    *,
    seed: int | None = None,
    time_limit_ms: int | None = DEFAULT_TIME_LIMIT_MS,
    max_nodes: int | None = None,
) -> Move:
    """Choose a move for the side to move. The same seed gives the same choice."""
    limits = read_limits(time_limit_ms, max_nodes)
    return choose(_ENGINE, board.position, limits, level_named(difficulty), seed)


def analyze(
    board: Board,
    *,
    time_limit_ms: int | None = DEFAULT_TIME_LIMIT_MS,
    max_nodes: int | None = None,
) -> Analysis:
    """Value and explain every legal move."""
    return analyze_position(_ENGINE, board.position, read_limits(time_limit_ms, max_nodes))


def review(
    moves: str | Sequence[int | str],
    first: str = "X",
    *,
    rows: int | None = None,
    columns: int | None = None,
    win_length: int | None = None,
    misere: bool = False,
    time_limit_ms: int | None = DEFAULT_TIME_LIMIT_MS,
    max_nodes: int | None = None,
) -> Review:
    """Grade a game, finished or not, that `first` opened."""
    start = Board.new_game(make_rules(rows, columns, win_length, misere), read_mark("first", first))
    limits = read_limits(time_limit_ms, max_nodes)
    return review_game(_ENGINE, read_game(start, moves), limits)


def read_limits(time_limit_ms: int | None, max_nodes: int | None = None) -> Limits:
    """None means no limit of that kind."""
    for name, limit in (("time_limit_ms", time_limit_ms), ("max_nodes", max_nodes)):
        if limit is not None and not limit >= 1:
            raise InputError("invalid_field", f"{name} is {quote(limit)}; use 1 or more.")
    seconds = math.inf if time_limit_ms is None else min(time_limit_ms, BEYOND_REACH) / 1000
    return Limits(seconds, max_nodes and min(max_nodes, BEYOND_REACH))
