"""The engine's hints and lessons, in the terminal's words."""

from api_server.engine.coach.analysis import Analysis
from api_server.engine.coach.grades import Verdict
from api_server.engine.coach.reasons import HARMFUL
from api_server.engine.coach.reviews import Review
from tictactoe_tools.drawing import EFFECTS, CellNames, value_in_words

ALTERNATIVES: dict[Verdict, str] = {
    "better_wins": "would have won",
    "better_draws": "would have held a draw",
    "better_avoids_loss": "would not have lost",
    "better_looks_stronger": "looks stronger, though that is not proven",
}


def hint_in_words(analysis: Analysis, names: CellNames) -> str:
    hint, move = analysis.hint, analysis.moves[0]
    assert hint is not None, "only a finished game has no hint"
    effect = f" It {EFFECTS[hint.effect]}." if hint.effect else ""
    if hint.prospect == "unknown":
        prospect = "It looks strongest, though that is not proven."
    elif hint.prospect == "at_least_draw":
        prospect = "With best play: at least a draw."
    else:
        prospect = f"With best play: {value_in_words(move.outcome, move.plies, move.plies_exact)}."
    return f"Hint: play {names.name(hint.cell)}.{effect} {prospect}"


def lesson_in_words(review: Review, names: CellNames) -> list[str]:
    if not (lesson := review.lesson):
        return []
    move = review.moves[lesson.place]
    which = f"move {lesson.place + 1}, {move.mark} on {names.name(move.cell)}"
    if lesson.kind == "already_lost":
        return [f"The game was already lost before {which}."]
    why = f": it {EFFECTS[move.effect]}" if move.effect in HARMFUL else ""
    if review.turning_point is None:
        lines = [f"The game was lost at or before {which}{why}."]
    else:
        lines = [f"The game was lost at {which}{why}."]
    if lesson.better:
        lines.append(f"Playing {names.either(lesson.better)} {ALTERNATIVES[lesson.kind]}.")
    if chance := review.earlier_chance:
        instead = f"{names.name(chance.cell)} at move {chance.place + 1}"
        lines.append(f"Further back, {instead} {ALTERNATIVES['better_looks_stronger']}.")
    elif not lesson.better:
        lines.append("No better move was found there.")
    if lesson.refutation and not names.numbered:
        line = " ".join(map(names.name, lesson.refutation))
        lines.append(f"One sure win after move {lesson.place + 1}, with both sides' moves: {line}.")
    return lines
