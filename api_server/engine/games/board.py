"""A position with its symbols: the form in which callers hand a game to the engine."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import and_
from typing import NamedTuple, SupportsIndex

from api_server.engine.arguments import integer, read_shape
from api_server.engine.errors import InputError, quote
from api_server.engine.games.bits import holds, members
from api_server.engine.games.rules import Position, Rules, completed_lines, ending
from api_server.engine.reading.notation import read_position
from api_server.engine.reading.symbols import EMPTY, OPPONENTS, in_turn, read_sides, read_symbols

TIE = "tie"
Symbol = str | SupportsIndex


class Board(NamedTuple):
    """An immutable board. Make one with `read_board`."""

    position: Position
    mover: str
    opponent: str
    warnings: tuple[str, ...] = ()

    @classmethod
    def new_game(cls, rules: Rules, first: str = "X") -> "Board":
        return cls(Position(rules), first, OPPONENTS[first])

    @property
    def cells(self) -> list[str]:
        """The symbols row by row, with " " for an empty cell."""
        (rules, mine, theirs), mover, opponent, _ = self
        return [
            mover if holds(mine, cell) else opponent if holds(theirs, cell) else EMPTY
            for cell in range(rules.size)
        ]

    @property
    def text(self) -> str:
        """The same as one string, with a dot for an empty cell."""
        return "".join(self.cells).replace(EMPTY, ".")

    @property
    def game_over(self) -> bool:
        return ending(self.position) is not None

    @property
    def to_move(self) -> str | None:
        return None if self.game_over else self.mover

    @property
    def winner(self) -> str | None:
        """The winner's symbol, "tie", or None while the game goes on."""
        end = ending(self.position)
        return {1: self.mover, 0: TIE, -1: self.opponent}[end.result] if end else None

    @property
    def winning_line(self) -> tuple[int, ...] | None:
        """The line that ended the game. In misère it is the loser's."""
        end = ending(self.position)
        return end.line if end else None

    @property
    def legal_moves(self) -> list[int]:
        return [] if self.game_over else list(members(self.position.empty))

    def play(self, cell: SupportsIndex) -> "Board":
        """The board after the side to move takes a cell."""
        position = self.position
        if type(cell) is not int:
            cell = integer("The cell", cell)
        if ending(position):
            problem = "the game is already over"
        elif not 0 <= cell < position.rules.size:
            problem = f"cells run from 0 to {position.rules.size - 1}"
        elif holds(position.mine | position.theirs, cell):
            problem = "it is already taken"
        else:
            return Board(position.play(cell), self.opponent, self.mover)
        raise InputError("illegal_move", f"{self.mover} cannot play cell {quote(cell)}: {problem}.")


def reachable_from(start: Board) -> Iterator[Board]:
    """Every board of every game from here, once each, those with fewer marks first."""
    layer = {start}
    while layer:
        yield from sorted(layer)
        layer = {board.play(cell) for board in layer for cell in board.legal_moves}


def read_board(
    board: object,
    to_move: Symbol | None = None,
    *,
    opponent: Symbol | None = None,
    x_symbol: Symbol | None = None,
    o_symbol: Symbol | None = None,
    rows: SupportsIndex | None = None,
    columns: SupportsIndex | None = None,
    win_length: SupportsIndex | None = None,
    misere: bool = False,
) -> Board:
    """Read a flat list, a list of rows, an array, or a text that draws or prints the board.

    The symbols are X and O, unless `x_symbol` and `o_symbol`, or `to_move` and `opponent`,
    name others. Without `to_move`, the side with fewer marks moves, or X when they are level.
    """
    if isinstance(board, Board):
        raise InputError("invalid_board", "That board has been read already. Use it as it is.")
    if opponent is None:
        sides = read_sides(x_symbol, o_symbol)
        symbols = sides if to_move is None else in_turn(sides, to_move)
    elif x_symbol is not None or o_symbol is not None:
        raise InputError("invalid_field", "Give opponent, or x_symbol and o_symbol, but not both.")
    elif to_move is None:
        raise InputError("missing_field", "to_move is missing. Add it, or leave opponent out.")
    else:
        symbols = read_symbols(to_move, opponent)
    position, warnings = read_position(
        board, symbols, *read_shape(rows, columns, win_length, misere)
    )
    rules, mine, theirs = position
    if to_move is None and mine.bit_count() > theirs.bit_count():
        position, symbols = Position(rules, theirs, mine), (symbols[1], symbols[0])
    if doubt := _doubt(position):
        warnings.append(doubt.format(mover=symbols[0], opponent=symbols[1]))
    return Board(position, *symbols, tuple(warnings))


@lru_cache(8192)
def _doubt(position: Position) -> str | None:
    """Why no game reaches this position with this side to move, if none does."""
    rules, mine, theirs = position
    my_lines, their_lines = completed_lines(rules, mine), completed_lines(rules, theirs)
    if my_lines and their_lines:
        raise InputError(
            "invalid_board",
            "Both sides have a line, but a game ends at the first. Remove a mark from one line.",
        )
    lead = mine.bit_count() - theirs.bit_count()
    counts = f"{{mover}} has {mine.bit_count()} and {{opponent}} has {theirs.bit_count()}"
    if abs(lead) > 1:
        return f"No game reaches these mark counts: {counts}, but the sides take turns."
    if lines := my_lines or their_lines:
        if lead == (-1 if my_lines else 1):
            return f"No game reaches this board: a mark was added after the line ({counts})."
        if not reduce(and_, lines):
            return "No game reaches this board: no one move could have completed all its lines."
    elif lead > 0 and position.empty:
        return f"By the mark counts it is {{opponent}}'s turn, not {{mover}}'s: {counts}."
    return None
