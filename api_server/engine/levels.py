"""The levels. A level returns lottery tickets: a list of cells, each equally likely."""

import random
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

from api_server.engine.errors import InputError, quote
from api_server.engine.game.board import Board
from api_server.engine.game.rules import Position, ending, members
from api_server.engine.search.limits import DEFAULT_TIME_LIMIT_MS, NO_DEADLINE, Deadline
from api_server.engine.search.survey import Survey
from api_server.engine.search.tallies import lines_of
from api_server.engine.search.values import WIN, Evaluation, evaluation
from api_server.engine.traps import best_traps

DEFAULT_LEVEL = "unbeatable"
ALWAYS_SOLVED_CELLS = 16
GLANCE_SHARE = 0.2  # on larger boards a long look at a casual move would rarely prove anything


class Move(NamedTuple):
    """A chosen cell and its value for the mover."""

    cell: int
    evaluation: Evaluation


class Turn:
    """A position to move in. It is searched only if a level asks."""

    def __init__(self, position: Position, deadline: Deadline = NO_DEADLINE) -> None:
        self.position = position
        self._deadline = deadline

    @cached_property
    def survey(self) -> Survey:
        return Survey(self.position, self._deadline, every_move=self.position.rules.is_3x3)

    def move(self, cell: int) -> Move:
        return _move(cell, self._score(cell), self.position.empty.bit_count())

    def _score(self, cell: int) -> int | None:
        rules = self.position.rules
        if (rules.is_3x3 or "survey" in vars(self)) and cell in self.survey.proven:
            return self.survey.proven[cell]
        after = self.position.play(cell)
        if end := ending(after):
            return -end.result * (WIN + after.empty.bit_count())
        share = 1 if rules.size <= ALWAYS_SOLVED_CELLS else GLANCE_SHARE
        reply = Survey(after, self._deadline.share(share), every_move=False).score
        return None if reply is None else -reply


def easy(turn: Turn) -> list[int]:
    """Any move."""
    return list(members(turn.position.empty))


def medium(turn: Turn) -> list[int]:
    """A win, else a block, else any move. In misère, any move that completes no line."""
    lines = lines_of(turn.position.rules)
    empty, mine, theirs = lines.node(turn.position)
    finishing = lines.finishing_cells(mine, empty)
    if turn.position.rules.misere:
        return list(members(empty ^ finishing or empty))
    return list(members(finishing or lines.finishing_cells(theirs, empty) or empty))


def hard(turn: Turn) -> list[int]:
    """As `unbeatable` four moves in five, otherwise as `medium`."""
    strong, casual = unbeatable(turn), medium(turn)
    return strong * (4 * len(casual)) + casual * len(strong)


def unbeatable(turn: Turn) -> list[int]:
    """The fastest win, else a draw, else the slowest loss; of those, the best traps."""
    return best_traps(turn.survey)


Level = Callable[[Turn], list[int]]
LEVELS: dict[str, Level] = {level.__name__: level for level in (easy, medium, hard, unbeatable)}


def level_named(difficulty: str) -> Level:
    if level := LEVELS.get(difficulty):
        return level
    raise InputError(
        "unknown_difficulty",
        f"There is no difficulty {quote(difficulty)}; use one of {', '.join(LEVELS)}.",
    )


def choose_move(
    board: Board,
    difficulty: str = DEFAULT_LEVEL,
    *,
    seed: int | None = None,
    time_limit_ms: int = DEFAULT_TIME_LIMIT_MS,
) -> Move:
    """Choose a move for the side to move. The same seed gives the same choice."""
    deadline = Deadline.for_search(board.position.rules, time_limit_ms)
    return choose(board.position, level_named(difficulty), seed, deadline)


def choose(position: Position, level: Level, seed: int | None, deadline: Deadline) -> Move:
    if ending(position):
        raise InputError("game_over", "The game is over, so there is no move to choose.")
    # The position is part of the seed, or one seed would make `hard` slip on every move.
    draw = random.choice
    if seed is not None:
        draw = random.Random(f"{seed:x} {position.mine:x} {position.theirs:x}").choice
    if position.rules.is_3x3:
        return draw(_moves_3x3(position, level))
    turn = Turn(position, deadline)
    return turn.move(draw(level(turn)))


def tickets(position: Position, level: Level, deadline: Deadline = NO_DEADLINE) -> list[int]:
    """The cells that a level draws from, for callers that need no evaluation."""
    if position.rules.is_3x3:
        return [move.cell for move in _moves_3x3(position, level)]
    return level(Turn(position, deadline))


@lru_cache(8192)
def _moves_3x3(position: Position, level: Level) -> tuple[Move, ...]:
    """3x3 needs no deadline, so a level's tickets never change and can be kept."""
    turn = Turn(position)
    return tuple(map(turn.move, level(turn)))


@lru_cache(1024)
def _move(cell: int, score: int | None, empty_cells: int) -> Move:
    """Cached so that the thousands of kept tickets share a few objects."""
    return Move(cell, evaluation(score, empty_cells))
