"""A position with its symbols: the form in which callers hand a game to the engine."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, SupportsIndex

from api_server.engine.core.bits import bits_of, members
from api_server.engine.core.position import DRAWN, LOST, WON, Ending, Position
from api_server.engine.errors import InputError, integer, quote

TIE = "tie"
EMPTY = " "
OPPONENTS = {"X": "O", "O": "X", "x": "o", "o": "x"}


class Board(NamedTuple):
    """An immutable board. Make one with `read_board`."""

    position: Position
    mover: str
    opponent: str
    warnings: tuple[str, ...] = ()

    @classmethod
    def new_game(cls, start: Position, first: str = "X") -> "Board":
        return cls(start, first, OPPONENTS[first])

    @property
    def cells(self) -> list[str]:
        """The symbols row by row, with " " for an empty cell."""
        symbols = EMPTY, self.mover, self.opponent
        return [symbols[owner] for owner in self.position.cells()]

    @property
    def text(self) -> str:
        """The cells are given as one string, row by row, with a dot for an empty cell."""
        return "".join(self.cells).replace(EMPTY, ".")

    @property
    def game_over(self) -> bool:
        return _ending(self.position) is not None

    @property
    def to_move(self) -> str | None:
        return None if self.game_over else self.mover

    @property
    def winner(self) -> str | None:
        """The winner's symbol, "tie", or None while the game goes on."""
        end = _ending(self.position)
        return self.winner_of(end.result) if end else None

    def winner_of(self, result: int | None) -> str | None:
        return {WON: self.mover, DRAWN: TIE, LOST: self.opponent, None: None}[result]

    @property
    def winning_line(self) -> tuple[int, ...] | None:
        """The line that ended the game. In misère it is the loser's."""
        end = _ending(self.position)
        return end.line if end else None

    @property
    def legal_moves(self) -> list[int]:
        return [] if self.game_over else sorted(self.position.moves())

    @property
    def fading(self) -> list[int]:
        """These are the cells whose marks the next move takes away."""
        return self._fading(0)

    @property
    def fading_later(self) -> list[int]:
        """These are the cells whose marks the move after next takes away."""
        return self._fading(1)

    def _fading(self, moves_before: int) -> list[int]:
        marks = self.position.fading(moves_before)
        return list(members(marks)) if marks and not self.game_over else []

    @property
    def boards_in_play(self) -> list[int]:
        """The numbers of the small boards in which the next move may be made."""
        moves, boards = bits_of(self.legal_moves), self.position.small_boards()
        return [number for number, board in enumerate(boards) if board.cells & moves]

    def play(self, cell: SupportsIndex) -> "Board":
        """The board after the side to move takes a cell."""
        position = self.position
        if type(cell) is not int:
            cell = integer("The cell", cell)
        if self.game_over:
            problem = "the game is already over"
        elif cell in position.moves():
            return Board(position.play(cell), self.opponent, self.mover)
        elif not 0 <= cell < position.grid.size:
            problem = f"cells run from 0 to {position.grid.size - 1}"
        elif self.legal_moves == list(members(position.empty)):
            problem = f"{position.why_not(cell)}. Any empty cell may be played"
        else:
            allowed = ", ".join(map(str, self.legal_moves))
            problem = f"{position.why_not(cell)}. The cells that may be played are {allowed}"
        raise InputError("illegal_move", f"{self.mover} cannot play cell {quote(cell)}: {problem}.")


@lru_cache(8192)
def _ending(position: Position) -> Ending | None:
    return position.ending()


def reachable_from(start: Board) -> Iterator[Board]:
    """Yield each board that play can reach from `start` once, breadth first."""
    layer = {start}
    while layer:
        yield from sorted(layer)
        layer = {board.play(cell) for board in layer for cell in board.legal_moves}
