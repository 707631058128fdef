"""The value of every move in a position, and the line that best play follows."""

from typing import NamedTuple

from api_server.engine.coach.reasons import Reason, Reasons
from api_server.engine.game.board import Board
from api_server.engine.game.rules import Position, ending
from api_server.engine.search.limits import DEFAULT_TIME_LIMIT_MS, Deadline
from api_server.engine.search.survey import Survey
from api_server.engine.search.values import Evaluation, Outcome, evaluation

MOVES_SHARE = 0.95  # the rest is for the best line


class MoveValue(NamedTuple):
    """One legal move, from the mover's side."""

    cell: int
    outcome: Outcome
    plies: int | None
    best: bool
    reason: Reason | None


class Analysis(NamedTuple):
    """`moves` is best first. A finished game has none, and no evaluation."""

    evaluation: Evaluation | None
    moves: list[MoveValue]
    best_line: list[int]


def analyze(board: Board, *, time_limit_ms: int = DEFAULT_TIME_LIMIT_MS) -> Analysis:
    """Value and explain every legal move."""
    return analyze_until(board.position, Deadline.for_search(board.position.rules, time_limit_ms))


def analyze_until(position: Position, deadline: Deadline) -> Analysis:
    if ending(position):
        return Analysis(None, [], [])
    survey = Survey(position, deadline.share(MOVES_SHARE), every_move=True)
    left, best, reasons = position.empty.bit_count(), survey.best, Reasons(position)
    moves = [
        MoveValue(cell, *evaluation(survey.proven.get(cell), left), cell in best, reasons.of(cell))
        for cell in survey.ranked
    ]
    return Analysis(evaluation(survey.score, left), moves, _best_line(survey, deadline))


def _best_line(survey: Survey, deadline: Deadline) -> list[int]:
    """Best play to the end of the game, or as far as it is proven in the time."""
    line = [survey.ranked[0]]
    position = survey.position.play(line[0])
    while survey.score is not None and not ending(position) and not deadline.passed():
        survey = Survey(position, deadline, every_move=position.rules.is_3x3)
        if survey.score is not None:
            line.append(survey.ranked[0])
            position = position.play(line[-1])
    return line
