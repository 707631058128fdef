"""The engine's hints, lessons, analyses and reviews, in the terminal's words."""

from dataclasses import astuple

from api_server.engine.catalogue import PRINCIPLES
from api_server.engine.core.board import Board
from api_server.engine.core.record import GameRecord
from api_server.engine.core.results import (
    Analysis,
    Effect,
    GradedMove,
    MoveValue,
    Principle,
    Review,
    Verdict,
)
from tictactoe_tools.drawing import (
    EFFECTS,
    CellNames,
    draw,
    draw_advice,
    estimate_in_words,
    result_in_words,
    value_in_words,
)

ALTERNATIVES: dict[Verdict, str] = {
    "better_wins": "would have won",
    "better_draws": "would have held a draw",
    "better_avoids_loss": "would not have lost",
    "better_looks_stronger": "looks stronger, though that is not proven",
}
STEPS: dict[Effect | None, str] = {
    "wins": "and completes a line",
    "forks": "and now has two threats",
    "threat": "and threatens to win",
    "blocks": "because it must block",
    "blocks_one_of_several": "but can block only one threat",
    "wins_small_board": "and wins a small board",
    "completes_line": "because every square that is left completes a line",
}
LISTED_MOVES = 16
WIDEST_WITH_DISTANCES = 9  # a wider board would not fit in 80 columns
LETTERS = {"win": "W", "draw": "D", "loss": "L", "unknown": "?"}
MISSED = {"better_wins": "missed a win", "better_was_a_chance": "a missed chance?"}
GRADES = {"best": "best", "inaccuracy": "not the best", "mistake": "a mistake"}


def _rule(principle: Principle | None) -> str:
    return f"Rule: {PRINCIPLES[principle].words}" if principle else ""


def clue_in_words(analysis: Analysis) -> str | None:
    """Return a question that leads to the hint, if a rule of thumb explains the hint."""
    principle = analysis.hint and analysis.hint.principle
    return PRINCIPLES[principle].question if principle else None


def hint_in_words(analysis: Analysis, names: CellNames) -> str:
    hint, move = analysis.hint, analysis.moves[0]
    assert hint is not None, "only a finished game has no hint"
    effect = f"It {EFFECTS[hint.effect]}." if hint.effect else ""
    if hint.is_cornered:
        effect = "Every square that is left makes a line."
    if hint.prospect == "unknown":
        prospect = "It looks strongest, though that is not proven."
    elif hint.prospect == "at_least_draw":
        prospect = "With best play: at least a draw."
    else:
        prospect = f"With best play: a {move.outcome}."
    sentences = f"Hint: play {names.name(hint.cell)}.", effect, prospect
    return f"{' '.join(filter(None, sentences))}\n{_rule(hint.principle)}".strip()


def lesson_in_words(review: Review, names: CellNames) -> list[str]:
    if not (lesson := review.lesson):
        return []
    move = review.moves[lesson.place]
    which = f"move {lesson.place + 1}, {move.mark} on {names.name(move.cell)}"
    if lesson.kind == "already_lost":
        return [f"The game was already lost before {which}."]
    why = f": it {EFFECTS[move.fault]}" if move.fault else ""
    if review.turning_point is None:
        lines = [f"The game was lost at or before {which}{why}."]
    else:
        lines = [f"The game was lost at {which}{why}."]
    if lesson.better:
        lines.append(f"Playing {names.either(lesson.better)} {ALTERNATIVES[lesson.kind]}.")
    if move.missed:
        lines.append(_rule(move.missed))
    if chance := review.earlier_chance:
        instead = f"{names.name(chance.cell)} at move {chance.place + 1}"
        lines.append(f"Further back, {instead} {ALTERNATIVES['better_looks_stronger']}.")
    elif not lesson.better:
        lines.append("No better move was found there.")
    if lesson.refutation and not names.numbered:
        line = " ".join(map(names.name, lesson.refutation))
        lines.append(f"After move {lesson.place + 1}, the other side wins like this: {line}.")
    return lines


def lesson_on_the_board(game: GameRecord, review: Review, names: CellNames) -> list[str]:
    """Draw the position after the losing move and say how it loses, on small boards only."""
    if not (lesson := review.lesson) or not (lesson.better and names.numbered):
        return []
    move = review.moves[lesson.place]
    board = game.boards[lesson.place + 1]
    lines = ["After that move, with * on the better squares:\n"]
    lines.append(f"{draw_advice(board, names, lesson.better, move.lines)}\n")
    for number, step in enumerate(lesson.steps):
        mark = board.opponent if number % 2 else board.mover
        why = f", {STEPS[step.effect]}" if step.effect in STEPS else ""
        lines.append(f"  {mark} would play {names.name(step.cell)}{why}.")
    return lines


def analysis_in_words(board: Board, analysis: Analysis, names: CellNames) -> str:
    if analysis.evaluation is None:
        return f"{draw(board, names, {})}\n\nThe game is over. {result_in_words(board)}"
    moves, evaluation = analysis.moves, analysis.evaluation
    advised = analysis.hint.equals if analysis.hint else []
    proven = moves[0].proven_best
    is_wide = names.grid.columns > WIDEST_WITH_DISTANCES
    lines = [
        f"{board.mover} to move: {value_in_words(*astuple(evaluation))}.",
        "",
        draw(board, names, {move.cell: _label(move, advised, names) for move in moves}),
        "",
        f"W wins, D draws, L loses, {'.' if is_wide else '?'} is not proven; "
        f"* {'is' if proven else 'looks'} best. "
        "Moves of both sides are counted.",
        "",
    ]
    if not is_wide and any(move.plies_exact is False for move in moves):
        lines.insert(-1, "<= means in at most that many moves.")
    for move in moves[:LISTED_MOVES]:
        value = value_in_words(move.outcome, move.plies, move.plies_exact)
        if move.outcome == "unknown" and move.estimate is not None:
            value = estimate_in_words(move.estimate)
        reason = EFFECTS.get(move.effect, "")
        star = "*" if move.cell in advised else " "
        lines.append(f"{star} cell {names.name(move.cell):4}{value:19} {reason}".rstrip())
    if len(moves) > LISTED_MOVES:
        lines.append(f"  and {len(moves) - LISTED_MOVES} more")
    line = " ".join(map(names.name, analysis.best_line))
    return "\n".join([*lines, "", f"{'Best' if proven else 'Suggested'} line: {line}"])


def _label(move: MoveValue, advised: list[int], names: CellNames) -> str:
    if names.grid.columns > WIDEST_WITH_DISTANCES:
        return "*" if move.cell in advised else LETTERS[move.outcome].replace("?", ".")
    at_most = "<=" if move.plies_exact is False else ""
    return f"{'*' * (move.cell in advised)}{LETTERS[move.outcome]}{at_most}{move.plies or ''}"


def review_in_words(game: GameRecord, review: Review) -> str:
    board = review.board
    names = CellNames(board.position.grid, start=0)
    lines = [draw(board, names, {}, board.winning_line or ()), ""]
    if names.numbered:
        lines.append(f"Cells count {names.span}, row by row.")
    for ply, move in enumerate(review.moves):
        grade = _grade(move)
        if ply == review.lost_from and move.best_outcome != "loss":
            grade = "the losing move" if ply == review.turning_point else "lost by here"
        compare = f"compare {names.either(move.better[:4])}" if move.better else None
        did = move.fault or (None if move.grade == "mistake" else move.effect)
        cost = f"cost about {move.cost:.0%}" if move.grade == "unknown" and compare else None
        said = "; ".join(filter(None, (EFFECTS.get(did), cost, compare)))
        lines.append(f"{ply + 1:3}. {move.mark} {names.name(move.cell):4}{grade:22}{said}".rstrip())
    lines += ["", result_in_words(board) if board.game_over else f"{board.mover} is to move."]
    lines += [*lesson_in_words(review, names), *lesson_on_the_board(game, review, names)]
    if review.cut_short:
        lines.append("The time ran out, so this review is a quick one. Leave --time-limit-ms out.")
    return "\n".join(lines)


def _grade(move: GradedMove) -> str:
    if move.best_outcome == "loss":
        return "already lost"
    if move.grade != "unknown":
        return GRADES[move.grade]
    if move.verdict in MISSED:
        return MISSED[move.verdict]
    if move.outcome != "unknown":
        return f"leads to a {move.outcome}"
    return "not looked at" if move.estimate is None else estimate_in_words(move.estimate)
