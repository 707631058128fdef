"""A grade for each move of a game, and the move that lost it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from api_server.engine.coach.reasons import Reason, Reasons
from api_server.engine.errors import InputError
from api_server.engine.game.board import Board
from api_server.engine.game.notation import read_mark
from api_server.engine.game.rules import make_rules
from api_server.engine.levels import ALWAYS_SOLVED_CELLS
from api_server.engine.search.limits import DEFAULT_TIME_LIMIT_MS, Deadline
from api_server.engine.search.survey import Survey
from api_server.engine.search.values import Outcome, evaluation

Grade = Literal["best", "inaccuracy", "mistake", "unknown"]
SHARE_PER_MOVE = 0.3  # of the time that is left, where a search may never finish


class GradedMove(NamedTuple):
    """`outcome` is the value of the move played; `best_outcome` that of `best_moves`."""

    cell: int
    mark: str
    grade: Grade
    reason: Reason | None
    best_moves: list[int]
    outcome: Outcome
    best_outcome: Outcome


class Review(NamedTuple):
    """`turning_point` and `lost_from` are places in `moves`, from 0.

    The loser's move at `lost_from` is proven to lose, and no later chance came. It is
    the turning point if it is also proven that another move would have held.
    """

    board: Board
    moves: list[GradedMove]
    turning_point: int | None
    lost_from: int | None


def review(
    moves: Sequence[int],
    first: str = "X",
    *,
    rows: int | None = None,
    columns: int | None = None,
    win_length: int | None = None,
    misere: bool = False,
    time_limit_ms: int = DEFAULT_TIME_LIMIT_MS,
) -> Review:
    """Grade a game, finished or not, that `first` opened."""
    rules = make_rules(rows, columns, win_length, misere)
    start = Board.empty(rules, read_mark("first", first))
    return review_until(start, moves, Deadline.for_search(rules, time_limit_ms))


def review_until(start: Board, moves: Sequence[int], deadline: Deadline) -> Review:
    *boards, final = _replay(start, moves)
    # Explained before any search, so that the deadline covers this too.
    reasons = [Reasons(board.position).of(cell) for board, cell in zip(boards, moves, strict=True)]
    share = 1 if start.position.rules.size <= ALWAYS_SOLVED_CELLS else SHARE_PER_MOVE
    # Last move first: endings are quick to prove, and their proofs serve the earlier moves.
    graded: list[GradedMove] = []
    score_after: int | None = None
    for board, cell, reason in reversed(list(zip(boards, moves, reasons, strict=True))):
        survey = None
        if not deadline.passed():
            known = {} if score_after is None else {cell: -score_after}
            survey = Survey(board.position, deadline.share(share), every_move=True, known=known)
        graded.insert(0, _grade(board, cell, reason, survey))
        score_after = survey.score if survey else None

    lost_from = _lost_from(graded, final)
    proven = lost_from is not None and graded[lost_from].grade == "mistake"
    return Review(final, graded, lost_from if proven else None, lost_from)


def _lost_from(moves: list[GradedMove], final: Board) -> int | None:
    if final.winner not in (final.mover, final.waiter):
        return None
    lost_from = None
    for place, move in reversed(list(enumerate(moves))):
        if move.mark != final.winner:
            if move.outcome == "loss":
                lost_from = place
            if move.best_outcome != "loss":
                break
    return lost_from


def _replay(start: Board, moves: Sequence[int]) -> list[Board]:
    boards = [start]
    for place, cell in enumerate(moves):
        try:
            boards.append(boards[-1].play(cell))
        except InputError as error:
            raise InputError(
                error.code,
                f"Move {place + 1} (moves[{place}]) is illegal. {error} Correct or remove it.",
            ) from None
    return boards


def _grade(board: Board, cell: int, reason: Reason | None, survey: Survey | None) -> GradedMove:
    if survey is None:
        return GradedMove(cell, board.mover, "unknown", reason, [], "unknown", "unknown")
    played, best = survey.proven.get(cell), survey.score
    left = board.position.empty.bit_count()
    outcome = evaluation(played, left).outcome
    best_outcome = evaluation(survey.proven.get(survey.best[0]), left).outcome
    grade: Grade
    if "unknown" in (outcome, best_outcome):
        grade = "unknown"
    elif outcome != best_outcome:
        grade = "mistake"
    elif best is None:
        grade = "unknown"  # a draw, but a move that is not yet proven might win
    else:
        grade = "best" if played == best else "inaccuracy"
    return GradedMove(cell, board.mover, grade, reason, survey.best, outcome, best_outcome)
