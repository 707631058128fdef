"""Puzzles: a position with a forced win in so many moves, and the marking of answers to it.

Every answer is judged by an exact search to the depth that is left, so nothing is a guess.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from api_server.engine.core.limits import Budget, Limits
from api_server.engine.core.position import LOST, WON, Position
from api_server.engine.core.record import GameRecord
from api_server.engine.search.general import search_for
from api_server.engine.search.table import Tables

Status = Literal["open", "solved", "failed"]


class Attempt(NamedTuple):
    line: list[int]  # each answer, and the defence to it
    status: Status


class Judge:
    """Counts in the solver's own moves. Any method raises OutOfBudgetError at the limits."""

    def __init__(self, limits: Limits) -> None:
        self._tables, self.budget = Tables(), Budget(limits)

    def can_win(self, position: Position, moves: int) -> bool:
        # The last ply is for games that end on the loser's move, as misère does.
        return self._is_forced(position, WON, 2 * moves)

    def is_right(self, position: Position, cell: int, moves: int) -> bool:
        return self._is_forced(position.play(cell), LOST, 2 * moves - 1)

    def _is_forced(self, position: Position, result: int, plies: int) -> bool:
        return search_for(position).is_forced(position, result, plies, self._tables, self.budget)

    def wins_in(self, position: Position, at_most: int) -> int | None:
        """Count the moves of the fastest win, if it takes no more than these."""
        return next((n for n in range(1, at_most + 1) if self.can_win(position, n)), None)

    def defence(self, position: Position, moves: int) -> int:
        """Choose the most natural move after which the other side cannot win in so many."""
        ranking = search_for(position).root_moves(position).result(0).ranking
        holding = (cell for cell in ranking if not self.can_win(position.play(cell), moves))
        return next(holding, ranking[0])

    def mark(self, puzzle: GameRecord, wins_in: int, answers: Iterable[int]) -> Attempt:
        """Play the answers against the longest defence, as far as the first wrong one."""
        game, is_right = puzzle, True
        for moves, cell in zip(range(wins_in, 0, -1), answers, strict=False):
            position, game = game.board.position, game.play(cell)
            is_right = self.is_right(position, cell, moves)
            if not game.board.game_over:
                # No quicker win exists, so after a right answer one defence takes all the moves.
                outlasts = max(0, moves - 2) if is_right else moves - 1
                game = game.play(self.defence(game.board.position, outlasts))
            if not is_right or game.board.game_over:
                break
        status: Status = "failed" if not is_right else "solved" if game.board.game_over else "open"
        return Attempt(list(game.moves[len(puzzle.moves) :]), status)
