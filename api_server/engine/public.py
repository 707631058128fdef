"""The functions that Python programs call (docs/python.md). They share one engine."""

import math
from collections.abc import Iterable
from typing import SupportsIndex

from api_server.engine.catalogue import DEFAULT_LEVEL, strategy_named
from api_server.engine.coach.analysis import analyze_position
from api_server.engine.coach.reviews import review_game
from api_server.engine.core.board import Board
from api_server.engine.core.limits import Limits
from api_server.engine.core.position import Position
from api_server.engine.core.results import Analysis, Move, Review
from api_server.engine.errors import InputError, optional_amount, optional_integer, wrong_type
from api_server.engine.levels.turn import choose
from api_server.engine.reading.shapes import read_shape
from api_server.engine.reading.squares import read_game
from api_server.engine.reading.symbols import read_mark
from api_server.engine.search.engine import Engine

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
    strategy, seed = strategy_named(difficulty), optional_integer("seed", seed)
    if (position := _position_of(board)).ending():
        raise InputError("game_over", "The game is over, so there is no move to choose.")
    return choose(_ENGINE, position, limits, strategy, seed)


def analyze(
    board: Board,
    *,
    time_limit_ms: int | None = DEFAULT_TIME_LIMIT_MS,
    max_nodes: int | None = None,
) -> Analysis:
    """Value and explain every legal move."""
    return analyze_position(_ENGINE, _position_of(board), read_limits(time_limit_ms, max_nodes))


def review(
    moves: str | Iterable[SupportsIndex | str],
    first: str = "X",
    *,
    variant: str | None = None,
    rows: int | None = None,
    columns: int | None = None,
    win_length: int | None = None,
    misere: bool | None = None,
    time_limit_ms: int | None = DEFAULT_TIME_LIMIT_MS,
    max_nodes: int | None = None,
) -> Review:
    """Grade a game, finished or not, that `first` opened."""
    shape = read_shape(variant, rows, columns, win_length, misere)
    start = Board.new_game(shape.start(), read_mark("first", first))
    limits = read_limits(time_limit_ms, max_nodes)
    return review_game(_ENGINE, read_game(start, moves), limits)


def read_limits(time_limit_ms: int | None, max_nodes: int | None = None) -> Limits:
    """Check a caller's limits on a search. None means no limit of that kind."""
    milliseconds = optional_amount("time_limit_ms", time_limit_ms)
    nodes = optional_amount("max_nodes", max_nodes)
    return Limits(
        math.inf if milliseconds is None else min(milliseconds, BEYOND_REACH) / 1000,
        None if nodes is None else int(min(nodes, BEYOND_REACH)),
    )


def _position_of(board: object) -> Position:
    if not isinstance(board, Board):
        raise wrong_type("board", board, "what read_board(board) returns")
    return board.position
