"""The levels. A level is a function from a turn to weighted cells."""

import random
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from api_server.engine.errors import InputError, quote
from api_server.engine.games.bits import members
from api_server.engine.games.board import Board
from api_server.engine.games.players import Player, Weights, evenly, repeated_by_weight
from api_server.engine.games.rules import Position, ending
from api_server.engine.levels import skills
from api_server.engine.levels.traps import CLASSIC_ENGINE, best_traps
from api_server.engine.search.bitboard.tactics import static_value
from api_server.engine.search.bitboard.tallies import tallies_of
from api_server.engine.search.engine import Engine, Searcher
from api_server.engine.search.limits import NO_LIMITS, Limits
from api_server.engine.search.result import SearchResult
from api_server.engine.search.values import Evaluation, Value

DEFAULT_LEVEL = "unbeatable"
QUICK_LOOK_SHARE = 0.2  # on large boards a long look at a casual move would rarely prove anything


class Move(NamedTuple):
    """A chosen cell and its value for the mover."""

    cell: int
    evaluation: Evaluation


class Turn:
    """A position to move in. It is searched only if a level asks."""

    def __init__(self, position: Position, engine: Engine, limits: Limits = NO_LIMITS) -> None:
        self.position = position
        self.limits = limits
        self._searcher = Searcher(engine, limits)
        self._result: SearchResult | None = None

    def search(self) -> SearchResult:
        if self._result is None:
            every_move = self.position.rules.is_3x3
            self._result = self._searcher.search(self.position, every_move=every_move)
        return self._result

    def value_of(self, cell: int) -> Value:
        """The value of the move that was picked, which the level may never have looked at."""
        position = self.position
        if self._result or position.rules.is_3x3:
            value = self.search().value_of(cell)
        else:
            tallies = tallies_of(position.rules)
            value = static_value(tallies, tallies.node(position), cell)
        if value.is_exact or (self._result and cell in self._result.choices):
            return value
        share = 1 if position.rules.is_small else QUICK_LOOK_SHARE
        reply = self._searcher.search(position.play(cell), share, every_move=False)
        return value.narrowed(reply.value.for_opponent())


def _is_large(turn: Turn) -> bool:
    """Where a random move would land far from the play, a level plays as a person would."""
    return not (turn.position.rules.is_small or turn.position.rules.misere)


def easy(turn: Turn) -> Weights:
    """Any move."""
    if _is_large(turn):
        return skills.beginner(turn.position)
    return evenly(members(turn.position.empty))


def medium(turn: Turn) -> Weights:
    """A win, else a block, else any move. In misère, any move that completes no line."""
    if _is_large(turn):
        return skills.casual(turn.position)
    tallies = tallies_of(turn.position.rules)
    empty, my_tally, their_tally = tallies.node(turn.position)
    finishing = tallies.finishing_cells(my_tally, empty)
    if turn.position.rules.misere:
        return evenly(members(empty & ~finishing or empty))
    return evenly(members(finishing or tallies.finishing_cells(their_tally, empty) or empty))


def hard(turn: Turn) -> Weights:
    """As `unbeatable` four moves in five, otherwise as `medium`."""
    if _is_large(turn):
        return skills.practised(turn.position, turn.limits)
    strong, casual = unbeatable(turn), medium(turn)
    weights = Counter(dict.fromkeys(strong, 4 * len(casual)))
    weights.update(dict.fromkeys(casual, len(strong)))
    return weights


def unbeatable(turn: Turn) -> Weights:
    """The fastest win, else a draw, else the slowest loss; on 3x3, of those the best traps."""
    result = turn.search()
    return evenly(best_traps(result) if turn.position.rules.is_3x3 else result.choices)


Level = Callable[[Turn], Weights]
LEVELS: dict[str, Level] = {level.__name__: level for level in (easy, medium, hard, unbeatable)}


def level_named(difficulty: str) -> Level:
    if isinstance(difficulty, str) and difficulty in LEVELS:
        return LEVELS[difficulty]
    raise InputError(
        "unknown_difficulty",
        f"There is no difficulty {quote(difficulty)}; use one of {', '.join(LEVELS)}.",
    )


def as_player(level: Level, limits: Limits = NO_LIMITS) -> Player:
    """A player with an engine of its own, and these limits for each move."""
    engine = Engine()

    def player(board: Board) -> Weights:
        if board.position.rules.is_3x3:
            return Counter(move.cell for move in _moves_on_3x3(board.position, level))
        return level(Turn(board.position, engine, limits))

    return player


def choose(
    engine: Engine, position: Position, limits: Limits, level: Level, seed: int | None
) -> Move:
    """Pick one of the level's moves, and value it."""
    if ending(position):
        raise InputError("game_over", "The game is over, so there is no move to choose.")
    draw = random.choice
    if seed is not None:
        # The position is part of the seed, or one seed would make `hard` slip on every move.
        draw = random.Random(f"{seed:x} {position.mine:x} {position.theirs:x}").choice
    if position.rules.is_3x3:
        return draw(_moves_on_3x3(position, level))
    turn = Turn(position, engine, limits)
    cell = draw(repeated_by_weight(level(turn)))
    return _move(cell, turn.value_of(cell), position.empty.bit_count())


@lru_cache(8192)
def _moves_on_3x3(position: Position, level: Level) -> tuple[Move, ...]:
    """No limit applies on 3x3, so what a level may play never changes and can be kept."""
    turn, left = Turn(position, CLASSIC_ENGINE), position.empty.bit_count()
    return tuple(_move(cell, turn.value_of(cell), left) for cell in repeated_by_weight(level(turn)))


@lru_cache(1024)
def _move(cell: int, value: Value, empty_cells: int) -> Move:
    """Cached so that the thousands of kept choices share a few objects."""
    return Move(cell, value.evaluation(empty_cells))
