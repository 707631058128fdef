"""The lines on the board that advice is about, found by looking and with no search."""

from itertools import islice

from api_server.engine.coach.explainer import Effect
from api_server.engine.core.bits import (
    Bits,
    bits_of,
    has_several,
    holds,
    listed,
    members,
    only_member,
)
from api_server.engine.core.grid import lines_of
from api_server.engine.core.line_game import InARow
from api_server.engine.core.position import Position
from api_server.engine.search.one_move import threats_in, winning_replies
from api_server.engine.search.threats.search import tactics_for

Line = tuple[int, ...]


def after_pass(position: Position) -> Position:
    """The same marks, with the other side to move."""
    return type(position)(position.grid, position.theirs, position.mine)


def open_lines(position: Position, lacking: int) -> list[Bits]:
    """The lines that the mover can still complete, and that lack just this many marks."""
    assert isinstance(position, InARow)
    mine, theirs = position.mine, position.theirs
    return [
        line
        for line in position.lines_for(mine)
        if not line & theirs and (line & ~mine).bit_count() == lacking
    ]


def finishing_cells(position: Position) -> Bits:
    """Where the mover would complete a line."""
    return bits_of({only_member(line & position.empty) for line in open_lines(position, 1)})


def threats_after(position: Position, cell: int) -> Bits:
    """Where the mover would complete a line next time, after taking this cell now."""
    return finishing_cells(after_pass(position.play(cell)))


def fork_cells(position: Position) -> Bits:
    """Where the mover would make two threats at once."""
    threatening = {c for line in open_lines(position, 2) for c in members(line & position.empty)}
    return bits_of(cell for cell in threatening if has_several(threats_after(position, cell)))


def lines_to_draw(position: Position, cell: int, effect: Effect | None) -> list[Line]:
    """The lines that show this effect of a move."""
    if not effect:
        return []
    if not tactics_for(position):
        return _lines_of_endings(position, cell, effect)
    after = position.play(cell)
    match effect:
        case "wins" | "completes_line":
            lines = open_lines(after_pass(after), 0)
        case "misses_win":
            lines = open_lines(position, 1)
        case "blocks" | "blocks_one_of_several" | "misses_block":
            lines = open_lines(after_pass(position), 1)
        case "forks" | "threat":
            lines = open_lines(after_pass(after), 1)
        case "allows_fork":
            # Where the move made a threat, they fork by blocking it.
            lines = _lines_of_a_fork(after, threats_after(position, cell))
        case "blocks_fork":
            lines = _lines_of_a_fork(after_pass(position), 1 << cell)
    return [listed(line) for line in lines]


def _lines_of_endings(position: Position, cell: int, effect: Effect) -> list[Line]:
    """Under other rules, only playing the moves shows their lines."""
    ends = []
    if effect in ("wins", "misses_win"):
        ends = [position.play(win) for win in members(threats_in(position).wins)]
    elif effect in ("misses_block", "allows_win"):
        after = position.play(cell)
        ends = [after.play(win) for win in members(winning_replies(position, cell, True))]
    elif effect == "blocks":
        others = (c for c in position.moves() if winning_replies(position, c, True, 1 << cell))
        ends = [position.play(other).play(cell) for other in islice(others, 1)]
    lines = (ending.line for end in ends if (ending := end.ending()))
    return [line for line in lines if line and bits_of(line) in lines_of(position.grid)]


def _lines_of_a_fork(position: Position, preferred: Bits) -> list[Bits]:
    forks = fork_cells(position)
    cell = next(members(forks & preferred or forks), None)
    return [line for line in open_lines(position, 2) if cell is not None and holds(line, cell)]
