"""What a look one move ahead shows, in any game."""

from collections.abc import Iterable

from api_server.engine.core.bits import EVERYTHING, Bits, bits_of, holds
from api_server.engine.core.position import LOST, WON, Position
from api_server.engine.core.values import UNKNOWN, Value, final_score
from api_server.engine.search.bitboard.tactics import Threats
from api_server.engine.search.root_moves import RootMoves
from api_server.engine.search.threats.search import tactics_for

FEW_MOVES = 42  # every reply to each of so many can be tried


def threats_in(position: Position, lines_only: bool = False) -> Threats:
    """With `lines_only`, an ending counts only if a line brings it about."""
    if tactics := tactics_for(position):
        return tactics.threats(tactics.node(position))
    moves, blocks = position.moves(), 0
    # On a large open board any other move leaves a threat standing, so two trials show them all.
    for trial in moves if len(moves) <= FEW_MOVES else (moves[0], moves[-1]):
        blocks |= winning_replies(position, trial, lines_only)
    wins, losses = (_moves_that_leave(position, moves, end, lines_only) for end in (LOST, WON))
    return Threats(wins, losses, blocks & bits_of(moves) & ~losses)


def winning_replies(
    position: Position, cell: int, lines_only: bool, among: Bits = EVERYTHING
) -> Bits:
    after = position.play(cell)
    replies = () if after.ending() else (c for c in after.moves() if holds(among, c))
    return _moves_that_leave(after, replies, LOST, lines_only)


def _moves_that_leave(
    position: Position, moves: Iterable[int], result: int, lines_only: bool
) -> Bits:
    endings = ((cell, position.play(cell).ending()) for cell in moves)
    return bits_of(
        cell
        for cell, end in endings
        if end and end.result == result and (end.line or not lines_only)
    )


def plain_root_moves(position: Position) -> RootMoves:
    values = dict.fromkeys(sorted(position.moves()), UNKNOWN)
    for cell in values:
        if ending := position.play(cell).ending():
            score = -final_score(ending, position.plies_left() - 1)
            values[cell] = Value(score, score)
    orbits = {cell: (cell,) for cell in values}
    return RootMoves(position, values, orbits, threats_in(position).blocks)
