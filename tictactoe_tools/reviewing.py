"""`tictactoe review`: a review, in words."""

from api_server.engine.coach.grades import GradedMove
from api_server.engine.coach.reviews import Review
from tictactoe_tools.advice import lesson_in_words
from tictactoe_tools.drawing import EFFECTS, CellNames, draw, estimate_in_words, result_in_words

GRADES = {"best": "best", "inaccuracy": "not the best", "mistake": "a mistake"}


def describe(review: Review) -> str:
    board = review.board
    names = CellNames(board.position.grid, start=0)
    lines = [draw(board, names, {}, board.winning_line or ()), ""]
    if names.numbered:
        lines.append(f"Cells count {names.span}, row by row.")
    for ply, move in enumerate(review.moves):
        grade = _grade(move)
        if ply == review.lost_from:
            grade = "the losing move" if ply == review.turning_point else "lost by here"
        notes = [
            EFFECTS.get(move.effect),
            move.better and f"compare {names.either(move.better[:4])}",
        ]
        said = "; ".join(note for note in notes if isinstance(note, str))
        lines.append(f"{ply + 1:3}. {move.mark} {names.name(move.cell):4}{grade:22}{said}".rstrip())
    lines += ["", result_in_words(board) if board.game_over else f"{board.mover} is to move."]
    lines += lesson_in_words(review, names)
    if review.cut_short:
        lines.append("The time ran out, so this review is a quick one. Raise --time-limit-ms.")
    return "\n".join(lines)


def _grade(move: GradedMove) -> str:
    if move.best_outcome == "loss":
        return "already lost"
    if move.grade != "unknown":
        return GRADES[move.grade]
    if move.outcome != "unknown":
        return f"leads to a {move.outcome}"
    return "not looked at" if move.estimate is None else estimate_in_words(move.estimate)
