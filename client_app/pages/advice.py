"""The engine's hints and lessons, in words that a child can follow.

The engine decides what is said, and sends it as single words. This only spells them out.
A word that a later API adds is left unsaid.
"""

from collections.abc import Sequence
from typing import NamedTuple

from client_app.api.replies import GradedMove, Hint, Review
from client_app.game.catalogue import Variant
from client_app.game.history import OTHER, History, Names
from client_app.pages.wording import as_sentence, chance, ordinal, square, whose

WILL_DO: dict[str | None, str] = {
    "wins": "It finishes a line and wins!",
    "blocks": "It stops {other} from finishing a line on the next move.",
    "blocks_one_of_several": "It blocks one line, but {other} can still finish another.",
    "forks": "It gives you more than one way to win, and {other} can block only one.",
    "threat": "It gives you a line to finish, so {other} has to block it.",
    "blocks_fork": "It stops {other} from making two ways to win on the next move.",
}
PROSPECTS = {
    "win": "If you make no mistakes, you will win.",
    "draw": "If nobody makes a mistake, it will be a draw.",
    "at_least_draw": "If you make no mistakes, you will not lose.",
    "slowest_loss": "Only a mistake by {other} can save you now. "
    "This move keeps you in the game the longest.",
    "loss": "Only a mistake by {other} can save you now.",
    "unknown": "It looks like the best move, but that is a guess.",
}
DID: dict[str | None, str] = {
    "wins": "That finished a line and won.",
    "misses_win": "That missed a chance to win right away.",
    "blocks": "That stopped {other} from finishing a line on the next move.",
    "blocks_one_of_several": "That blocked one line, but {other} could still finish another.",
    "misses_block": "That left a line open for {other} to finish.",
    "forks": "That made more than one way to win, and {other} could block only one.",
    "allows_fork": "That let {other} make two ways to win at once.",
    "threat": "That made a line that {other} had to block.",
    "blocks_fork": "That stopped {other} from making two ways to win on the next move.",
    "completes_line": "That finished a line, and in this game a line loses.",
}
VERDICTS = {
    "none_better": "No move was better.",
    "already_lost": "No move could save the game if {other} made no mistakes.",
    "better_wins": "{better} was a sure way to win.",
    "better_draws": "{better} was a sure way to draw.",
    "better_avoids_loss": "{better} was a sure way not to lose.",
    "better_wins_sooner": "{better} was a faster way to win.",
    "better_lasts_longer": "{better} would have held out longer.",
    "better_looks_stronger": "{better} looks better, but that is a guess.",
    "wins": "This move was a sure way to win.",
    "loses": "After this move, {other} had a sure way to win.",
    "unproven": "We could not work out for sure how good this move was.",
}
NO_BETTER_MOVE = "We found no better move, so it may have gone wrong sooner."
LINE_CUT_SHORT = "We know that {winner} can win from here, but had no time to list the moves."
EARLIER_CHANCE = "Back on {when}, {better} looks better, but that is a guess."
HARMFUL = ("misses_win", "misses_block", "allows_fork", "completes_line")
KINDS_3X3 = {"corner": {0, 2, 6, 8}, "side square": {1, 3, 5, 7}}
NAMED_AT_MOST = 2


class Advice(NamedTuple):
    text: str
    squares: Sequence[int] = ()  # those that it suggests, for the board to mark
    ply: int | None = None  # of the move that it blames
    line: Sequence[int] = ()  # how that move loses
    retry_ply: int | None = None  # where to play again; never a position known to be lost


SET_UP = Advice("Nobody played this move. It was on the board before the game began.")


def hint(history: History, found: Hint, names: Names) -> str:
    other = names[OTHER[history.to_move]]
    prospect = "" if found.effect == "wins" else PROSPECTS.get(found.prospect, "")
    effect = WILL_DO.get(found.effect, "").format(other=other)
    return _join(
        f"Try {square(history.variant, found.index)}.", effect, prospect.format(other=other)
    )


def comment(variant: Variant, move: GradedMove, names: Names, is_drop: bool = False) -> Advice:
    """What a review says of one move."""
    other = names[OTHER[move.mark]]
    verdict = _verdict(variant, move.verdict, move.better, other)
    if move.verdict == "unproven" and move.estimate is not None:
        odds = f"We estimate {whose(names[move.mark])} chances after it at {chance(move.estimate)}."
        others = [cell for cell in move.best_moves if cell != move.index and is_drop]
        verdict = (
            _verdict(variant, "better_looks_stronger", others, other) if others else Advice("")
        )
        verdict = verdict._replace(text=_join(odds, verdict.text))
    return verdict._replace(text=_join(DID.get(move.effect, "").format(other=other), verdict.text))


def lesson(history: History, review: Review, names: Names, set_up: int = 0) -> Advice | None:
    """The move that lost the game, what it did, and what to play instead.

    The first `set_up` moves were made by nobody, so none of them is blamed.
    """
    if review.lesson is None:
        return None
    ply, kind = review.lesson.place, review.lesson.kind
    if ply < set_up:
        winner = names[OTHER[history.mark_at(ply)]]
        return Advice(f"When the board was set up, {winner} already had a sure way to win.")
    move = review.moves[ply]
    other = names[OTHER[move.mark]]
    who = names[move.mark]
    when = _when(history, ply, who, set_up)
    played = f"On {when}, {who} took {square(history.variant, move.index)}."
    harm = ""
    if move.effect in HARMFUL:
        harm = DID[move.effect]
    elif kind != "already_lost":
        harm = "After that, {other} had a sure way to win."
    retry_ply = None if kind == "already_lost" else ply
    if (earlier := review.earlier_chance) and earlier.place >= set_up:
        retry_ply, name = earlier.place, square(history.variant, earlier.index)
        then = _when(history, earlier.place, who, set_up)
        verdict = Advice(EARLIER_CHANCE.format(when=then, better=name), [earlier.index])
    elif kind == "loses":
        verdict = Advice(NO_BETTER_MOVE)
    else:
        verdict = _verdict(history.variant, kind, review.lesson.better, other)
    text = _join(played, harm.format(other=other), verdict.text)
    return Advice(text, verdict.squares, ply, review.lesson.refutation, retry_ply)


def _when(history: History, ply: int, who: str, set_up: int) -> str:
    if not history.variant.solved:
        return f"move {ply + 1}"  # too many to count, so it goes by the review's numbers
    return f"{whose(who)} {ordinal((ply - set_up) // 2 + 1)} move"  # a child counts their own


def forced_line(shown: History, stones: int, names: Names, breaks_off: bool) -> tuple[str, Advice]:
    """What to say of the newest stone of a forced line, and of the line. Nobody played these."""
    mark, is_winners = OTHER[shown.to_move], stones % 2 == 1
    name = square(shown.variant, shown.moves[-1]).removesuffix(" square")
    winner = names[mark if is_winners else OTHER[mark]]
    line = f"The numbers show one sure way for {winner} to win. These moves are imagined."
    if breaks_off:
        line = LINE_CUT_SHORT.format(winner=winner)
    if is_winners:
        return as_sentence(f"{winner} would take {name}."), Advice(line)
    tries = as_sentence(f"{names[mark]} could try {name}.")
    return tries, Advice(f"{line} Any other reply loses too.")


def _verdict(variant: Variant, verdict: str, better: Sequence[int], other: str) -> Advice:
    squares = _squares(variant, better)
    text = VERDICTS.get(verdict, "").format(better=squares.text, other=other)
    return squares._replace(text=as_sentence(text))


def _squares(variant: Variant, cells: Sequence[int]) -> Advice:
    for kind, all_of_kind in KINDS_3X3.items():
        if variant.is_3x3 and set(cells) == all_of_kind:
            return Advice(f"any {kind}", cells)
    named = cells[:NAMED_AT_MOST]
    return Advice(" or ".join(square(variant, cell) for cell in named), named)


def _join(*sentences: str) -> str:
    return " ".join(filter(None, sentences))
