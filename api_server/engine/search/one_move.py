"""What a look one move ahead shows, in any game."""

from collections.abc import Iterable
from typing import NamedTuple

from api_server.engine.core.bits import EVERYTHING, Bits, bits_of, holds
from api_server.engine.core.position import LOST, WON, Position

FEW_MOVES = 42  # every reply to each of so many can be tried


class Threats(NamedTuple):
    """The moves that win at once, that lose at once, and that block the opponent's win."""

    wins: Bits = 0
    losses: Bits = 0
    blocks: Bits = 0


def threats_by_playing(position: Position, lines_only: bool) -> Threats:
    """Find the threats by playing the moves. With `lines_only`, only a line's ending counts."""
    moves, blocks = position.moves(), 0
    # On a large open board any other move leaves a threat standing, so two trials show them all.
    for trial in moves if len(moves) <= FEW_MOVES else (moves[0], moves[-1]):
        blocks |= winning_replies(position, trial, lines_only)
    wins, losses = (_ending_moves(position, moves, end, lines_only) for end in (LOST, WON))
    return Threats(wins, losses, blocks & bits_of(moves) & ~losses)


def winning_replies(
    position: Position, cell: int, lines_only: bool, among: Bits = EVERYTHING
) -> Bits:
    """The replies with which the opponent would win at once after this move."""
    after = position.play(cell)
    replies = () if after.ending() else (c for c in after.moves() if holds(among, c))
    return _ending_moves(after, replies, LOST, lines_only)


def _ending_moves(position: Position, moves: Iterable[int], result: int, lines_only: bool) -> Bits:
    endings = ((cell, position.play(cell).ending()) for cell in moves)
    return bits_of(
        cell
        for cell, end in endings
        if end and end.result == result and (end.line or not lines_only)
    )
