"""The AI's turn: what a strategy is given, and how its weights become one move."""

import random
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from api_server.engine.core.board import Board
from api_server.engine.core.limits import NO_LIMITS, Limits
from api_server.engine.core.players import Player, Weights, repeated_by_weight
from api_server.engine.core.position import Position, parts_of
from api_server.engine.core.results import Move
from api_server.engine.core.values import Value
from api_server.engine.levels.traps import TINY_ENGINE
from api_server.engine.search.engine import Engine, Searcher
from api_server.engine.search.general import search_for
from api_server.engine.search.result import SearchResult

QUICK_LOOK_SHARE = 0.2  # on large boards a long look at a casual move would rarely prove anything


class Turn:
    """A position to move in. It is searched only if the strategy asks."""

    def __init__(self, position: Position, engine: Engine, limits: Limits = NO_LIMITS) -> None:
        self.position = position
        self.limits = limits
        self._searcher = Searcher(engine, limits)
        self._result: SearchResult | None = None

    def weights(self, strategy: "Strategy") -> Weights:
        """Get the weights from a strategy, or from this game's replacement for it."""
        own: Strategy = parts_of(self.position).levels.get(strategy, strategy)
        return own(self)

    def search(self) -> SearchResult:
        if self._result is None:
            every_move = search_for(self.position).ignores_limits
            self._result = self._searcher.search(self.position, every_move=every_move)
        return self._result

    def glance(self, nodes: int) -> SearchResult:
        """Search this many nodes with empty tables, so that every machine sees as far."""
        nodes = min(nodes, self.limits.nodes or nodes)
        return Engine().search(self.position, self.limits._replace(nodes=nodes))

    def value_of(self, cell: int) -> Value:
        """Bound the value of the chosen move, which the strategy may never have searched."""
        position = self.position
        if search_for(position).ignores_limits:
            return self.search().value_of(cell)
        value = (self._result or self._searcher.search(position, share=0)).value_of(cell)
        if value.is_exact or (self._result and cell in self._result.choices):
            return value
        share = 1 if search_for(position).is_small else QUICK_LOOK_SHARE
        reply = self._searcher.search(position.play(cell), share, every_move=False)
        return value.narrowed(reply.value.for_opponent())


Strategy = Callable[[Turn], Weights]


def as_player(strategy: Strategy, limits: Limits = NO_LIMITS) -> Player:
    """Make a player of a strategy, with its own engine and these limits for each move."""
    engine = Engine()

    def player(board: Board) -> Weights:
        if search_for(board.position).is_tiny:
            return Counter(move.cell for move in _moves_in_tiny_game(board.position, strategy))
        return Turn(board.position, engine, limits).weights(strategy)

    return player


def choose(
    engine: Engine, position: Position, limits: Limits, strategy: Strategy, seed: int | None
) -> Move:
    """Pick one of the strategy's moves, and value it."""
    draw = random.choice
    if seed is not None:
        # The position is part of the seed, or one seed would make `hard` slip on every move.
        draw = random.Random(f"{seed:x} {position.mine:x} {position.theirs:x}").choice
    if search_for(position).is_tiny:
        return draw(_moves_in_tiny_game(position, strategy))
    turn = Turn(position, engine, limits)
    cell = draw(repeated_by_weight(turn.weights(strategy)))
    return _move(cell, turn.value_of(cell), position.plies_left())


@lru_cache(8192)
def _moves_in_tiny_game(position: Position, strategy: Strategy) -> tuple[Move, ...]:
    """No limit applies in a tiny game, so what a level may play never changes and can be kept."""
    turn = Turn(position, TINY_ENGINE)
    cells = repeated_by_weight(turn.weights(strategy))
    return tuple(_move(cell, turn.value_of(cell), position.plies_left()) for cell in cells)


@lru_cache(1024)
def _move(cell: int, value: Value, plies_left: int) -> Move:
    """Make a move. The cache lets thousands of stored choices share a few objects."""
    return Move(cell, value.evaluation(plies_left))
