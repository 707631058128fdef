"""The record of a game: its moves, and the board before and after each."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from typing import Self

from api_server.engine.core.board import Board


@dataclass(frozen=True)
class GameRecord:
    """A record holds only legal moves. A move's `ply` is its index in `moves`, from 0."""

    boards: tuple[Board, ...]  # boards[ply] is the one on which moves[ply] was made
    moves: tuple[int, ...] = ()

    @classmethod
    def replay(cls, start: Board, moves: Iterable[int] = ()) -> Self:
        return reduce(cls.play, moves, cls((start,)))

    @property
    def board(self) -> Board:
        """The board as it is now."""
        return self.boards[-1]

    def play(self, cell: int) -> Self:
        return type(self)((*self.boards, self.board.play(cell)), (*self.moves, cell))

    def before(self, ply: int) -> Self:
        """Rewind the game to just before the move at this ply."""
        return type(self)(self.boards[: ply + 1], self.moves[:ply])
