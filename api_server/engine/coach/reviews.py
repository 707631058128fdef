"""A grade for each move of a game, and the lesson to take from a loss."""

from typing import NamedTuple

from api_server.engine.coach.analysis import proven_line
from api_server.engine.coach.grades import GradedMove, Verdict, grade_move, unsearched_move
from api_server.engine.coach.reasons import Effects
from api_server.engine.extras import WithExtras
from api_server.engine.game.board import TIE, Board
from api_server.engine.game.record import GameRecord
from api_server.engine.search.engine import Engine, Inquiry
from api_server.engine.search.limits import Limits
from api_server.engine.search.values import UNKNOWN, Value

SHARE_PER_MOVE = 0.3  # of what is left, where a search may never finish
GRADING_SHARE = 0.9  # the rest is for the lesson's refutation


class Lesson(NamedTuple):
    """The move to learn from, what is known of it, what to play instead, and how it loses."""

    place: int
    kind: Verdict
    better: list[int]
    refutation: list[int]


class _Review(NamedTuple):
    board: Board
    moves: list[GradedMove]
    turning_point: int | None
    lost_from: int | None


class Review(_Review, WithExtras):
    """`turning_point` and `lost_from` are places in `moves`, from 0.

    The loser's move at `lost_from` is proven to lose, and no later chance came. It is
    the turning point if it is also proven that another move would have held.
    """

    lesson: Lesson | None = None


def review_game(engine: Engine, game: GameRecord, limits: Limits) -> Review:
    inquiry = Inquiry(engine, limits)
    with inquiry.part(GRADING_SHARE) as grading:
        moves = _grade_moves(grading, game)
    place = _lost_from(moves, game.board)
    if place is None:
        return Review(game.board, moves, None, None)
    move = moves[place]
    # In a game that was lost from the start, holding out longer is not the lesson.
    kind, better = (
        ("already_lost", ()) if move.best_outcome == "loss" else (move.verdict, move.better)
    )
    refutation = proven_line(inquiry, game.boards[place + 1].position)
    turning_point = place if move.grade == "mistake" else None
    return Review(game.board, moves, turning_point, place).with_extras(
        lesson=Lesson(place, kind, list(better), refutation)
    )


def _grade_moves(inquiry: Inquiry, game: GameRecord) -> list[GradedMove]:
    # Explained before any search, so that the limits cover this work too.
    turns = [
        (board, cell, Effects(board.position).of(cell))
        for board, cell in zip(game.boards, game.moves, strict=False)
    ]
    share = 1 if game.board.position.rules.is_small else SHARE_PER_MOVE
    # Last move first: endings are quick to prove, and their proofs serve the earlier moves.
    graded: list[GradedMove] = []
    value_after = UNKNOWN
    for board, cell, effect in reversed(turns):
        played = value_after.for_opponent()
        # The last move is always searched, since a glance shows how it ended the game.
        if not graded or inquiry.can_search(board.position):
            result = inquiry.search(board.position, share, known={cell: played})
            graded.append(grade_move(board, cell, effect, result))
            value_after = result.value
        else:
            graded.append(unsearched_move(board, cell, effect, played))
            value_after = Value(lower=played.lower)  # another move may be better
    return graded[::-1]


def _lost_from(moves: list[GradedMove], final: Board) -> int | None:
    if final.winner in (None, TIE):
        return None
    lost_from = None
    for place, move in reversed(list(enumerate(moves))):
        if move.mark != final.winner:
            if move.outcome == "loss":
                lost_from = place
            if move.best_outcome != "loss":
                break
    return lost_from
