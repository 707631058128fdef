"""The engine's hints and lessons, in words that a child can follow.

The engine decides what is said, and sends it as single words. This only spells them out.
`other` is always the opponent's mark.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from flask_babel import gettext, ngettext
from flask_babel import lazy_gettext as _l
from msgspec.structs import replace

from client_app.api_client import current_catalogue
from client_app.game.catalogue import Picture, Variant
from client_app.game.history import OTHER, History, Roles, roles_for
from client_app.game.replies import GradedMove, Hint, Review, Step
from client_app.pages.wording import Sentences, chance, listed, say, small_board, square

WILL_DO = {
    "wins": _l("It finishes a line and wins!"),
    "blocks": _l("It stops %(other)s from finishing a line."),
    "blocks_one_of_several": _l("It blocks one line, but %(other)s has another."),
    "forks": _l("It gives you two ways to win at once."),
    "threat": _l("It makes a line that %(other)s must block."),
    "blocks_fork": _l("It stops %(other)s from making two ways to win next."),
    "wins_small_board": _l("It wins a small board."),
}
_LOST = _l("Even so, %(other)s has a sure way to win.")
PROSPECTS = {
    "win": _l("You can win from here."),
    "draw": _l("You can hold a draw."),
    "at_least_draw": _l("You can hold at least a draw."),
    "slowest_loss": _LOST,
    "loss": _LOST,
    "unknown": _l("It looks best, but that is a guess."),
}
DID = {
    "wins": _l("That finished a line and won."),
    "misses_win": _l("That missed a win."),
    "blocks": _l("That stopped %(other)s from finishing a line."),
    "blocks_one_of_several": _l("That blocked one line, but %(other)s had another."),
    "misses_block": _l("That left a line for %(other)s to finish."),
    "allows_win": _l("Then %(other)s could win the game at once."),
    "forks": _l("That made two ways to win at once."),
    "allows_fork": _l("That let %(other)s make two ways to win."),
    "threat": _l("That made a line that %(other)s had to block."),
    "blocks_fork": _l("That stopped %(other)s from making two ways to win next."),
    "wins_small_board": _l("That won a small board."),
    "completes_line": _l("That finished a line, and here a line loses."),
    "allows_trap": _l("That let %(other)s set a trap that ends in two ways to win."),
    "allows_squeeze": _l("Now %(other)s can make the safe squares run out."),
    "gives_up_win": _l("That let a sure win slip away."),
    "gives_free_move": _l("That sent %(other)s to a finished board, which gives a free move."),
    "gives_small_board": _l("That sent %(other)s where they could win a small board."),
    "allows_line_on_oldest": _l("That let %(other)s line up with a mark that was about to vanish."),
}
STEPS: dict[str | None, Sentences] = {
    "wins": {"mark": _l("%(mark)s finishes the line and wins.")},
    "forks": {"mark": _l("Now %(mark)s has two ways to win.")},
    "threat": {"mark": _l("%(mark)s is one move from a line.")},
    "blocks": {"you": _l("You must block here."), "mark": _l("%(mark)s must block here.")},
    "blocks_one_of_several": {
        "you": _l("You can block only one of them."),
        "mark": _l("%(mark)s can block only one of them."),
    },
    "wins_small_board": {"mark": _l("%(mark)s wins a small board.")},
    "completes_line": {"mark": _l("Every square that is left makes a line for %(mark)s.")},
}
BEST_RESULT: Sentences = {"mark": _l("No other move gives %(mark)s a better result.")}
KEEPS_WIN: Sentences = {"mark": _l("%(mark)s still has a sure way to win.")}
LOSES_ANYWAY: Sentences = {"mark": _l("Every other move loses for %(mark)s too.")}
VERDICTS = {
    "none_better": _l("No move was better."),
    "already_lost": _l("%(other)s already had a sure way to win."),
    "better_wins": _l("A sure way to win was %(better)s."),
    "better_draws": _l("A sure way to draw was %(better)s."),
    "better_avoids_loss": _l("A sure way not to lose was %(better)s."),
    "better_wins_sooner": _l("A faster way to win was %(better)s."),
    "better_lasts_longer": _l("A way to last longer was %(better)s."),
    "better_looks_stronger": _l("Our guess is that %(better)s was better."),
    "better_was_a_chance": _l("It went wrong soon after. We guess %(better)s was better."),
    "wins": _l("This move was a sure way to win."),
    "loses": _l("After that move, %(other)s had a sure way to win."),
    "unproven": _l("We are not sure how good this move was."),
}
BLAMED: Sentences = {
    "you": _l("On move %(number)d, you took %(square)s."),
    "mark": _l("On move %(number)d, %(mark)s took %(square)s."),
}
WOULD_TAKE: Sentences = {
    "you": _l("You would take %(square)s."),
    "mark": _l("%(mark)s would take %(square)s."),
}
KINDS_3X3 = {
    frozenset({0, 2, 6, 8}): _l("any corner"),
    frozenset({1, 3, 5, 7}): _l("any side square"),
}
SAFE_SQUARES = _l("A safe square has a tick: it finishes no line.")
NAMED_AT_MOST = 2


class Advice(NamedTuple):
    text: str
    squares: Sequence[int] = ()  # those that it suggests, for the board to mark
    ply: int | None = None  # of the move that it blames
    steps: Sequence[Step] = ()  # how that move loses
    retry_ply: int | None = None  # where to play again; never a position known to be lost
    lines: Sequence[Sequence[int]] = ()  # to draw on the board
    topic: str | None = None  # the lesson of the course that teaches its rule


def rule(principle: str | None) -> str:
    found = current_catalogue().rule(principle)
    return gettext("Rule: %(words)s", words=gettext(found.words)) if found else ""


def question(principle: str | None) -> str:
    found = current_catalogue().rule(principle)
    return gettext(found.question) if found else ""


def hint(history: History, found: Hint, picture: Picture) -> str:
    if found.is_cornered:
        return str(gettext("Every square that is left makes a line."))
    other = OTHER[history.to_move]
    return _join(
        gettext("Try %(square)s.", square=square(history.variant, found.index)),
        rule(found.principle) or _fill_sentence(WILL_DO, found.effect, other),
        _where_it_sends(other, picture.boards_after(found.index)),
        "" if found.effect == "wins" else _fill_sentence(PROSPECTS, found.prospect, other),
    )


def _where_it_sends(other: str, boards: Sequence[int]) -> str:
    if len(boards) == 1:
        board = small_board(boards[0])
        return str(gettext("It sends %(other)s to %(board)s.", other=other, board=board))
    return gettext("It gives %(other)s a free move.", other=other) if boards else ""


def safe_squares(mark: str, picture: Picture) -> str:
    """In misère, count the squares that the side to move can still take."""
    if picture.safe_cells is None:
        return ""
    if not picture.safe_cells:
        return str(gettext("%(mark)s has no safe square left.", mark=mark))
    count = ngettext(
        "%(mark)s has %(num)d safe square left.",
        "%(mark)s has %(num)d safe squares left.",
        len(picture.safe_cells),
        mark=mark,
    )
    return _join(count, SAFE_SQUARES)


def comment(variant: Variant, move: GradedMove) -> Advice:
    """Put a review's verdict on one move into words."""
    other, odds = OTHER[move.mark], ""
    verdict = _verdict(variant, move.verdict, move.better, other)
    if move.verdict == "unproven" and move.estimate is not None:
        odds = gettext(
            "Our guess at %(mark)s's chances is %(chance)s.",
            mark=move.mark,
            chance=chance(move.estimate),
        )
        verdict = Advice("")
    elif move.cost and move.estimate is not None and move.verdict == "better_looks_stronger":
        before, after = chance(move.estimate + move.cost), chance(move.estimate)
        if before != after and move.outcome == "unknown":
            odds = gettext(
                "Our estimate fell from %(before)s to %(after)s.",
                before=before,
                after=after,
            )
    # What a mistake did well is beside the point.
    effect = None if move.grade == "mistake" else move.effect
    did = _harm(move) or _fill_sentence(DID, effect, other)
    text = _join(did, odds, rule(move.principle) or verdict.text, _missed(move))
    return verdict._replace(text=text, lines=move.lines)


def taken_back(variant: Variant, move: GradedMove, ply: int) -> Advice:
    """Comment on a move that is no longer on the board, and so must be named."""
    name = square(variant, move.index)
    played = say(BLAMED, roles_for(None), move.mark, number=ply + 1, square=name)
    said = comment(variant, replace(move, cost=None))  # a phone has no room for the odds too
    return said._replace(text=_join(played, said.text), ply=ply if said.squares else None)


def _missed(move: GradedMove) -> str:
    """Give the rule that a move broke. A phone has no room for that beside Ultimate's faults."""
    return "" if move.fault in ("gives_free_move", "gives_small_board") else rule(move.missed)


def _harm(move: GradedMove) -> str:
    """Say what was wrong with a move. A game's own fault may be how it allowed a win."""
    said = dict.fromkeys([move.fault, move.effect if move.effect == "allows_win" else None])
    return _join(*(_fill_sentence(DID, word, OTHER[move.mark]) for word in said))


def lesson(
    history: History, review: Review, roles: Roles, set_up: int = 0, on_its_move: bool = False
) -> Advice | None:
    """Say which move lost the game, what it did, and what to play instead.

    The first `set_up` moves were made by nobody, so none of them is blamed. Unless the board is
    shown `on_its_move`, a rule is more use than the names of squares.
    """
    if review.lesson is None:
        return None
    variant, ply, kind = history.variant, review.lesson.place, review.lesson.kind
    move = review.moves[ply]
    other = OTHER[move.mark]
    if ply < set_up:
        return Advice(gettext("%(other)s had a sure way to win from the start.", other=other))
    if kind == "already_lost" and ply == 1:
        return Advice(
            gettext("In this game, whoever starts has a sure way to win. Try going first.")
        )
    played = say(BLAMED, roles, move.mark, number=ply + 1, square=square(variant, move.index))
    harm, retry_ply = _harm(move), None if kind == "already_lost" else ply
    if not harm and kind != "already_lost":
        harm = _fill_sentence(VERDICTS, "loses", other)
    if (earlier := review.earlier_chance) and earlier.place >= set_up:
        text = gettext(
            "Our guess is that %(square)s was better on move %(number)d.",
            square=square(variant, earlier.index),
            number=earlier.place + 1,
        )
        verdict, retry_ply = Advice(text, [earlier.index]), earlier.place
    elif kind == "loses":
        verdict = Advice(gettext("It may have gone wrong sooner."))
    else:
        verdict = _verdict(variant, kind, review.lesson.better, other)
    missed = _missed(move) if retry_ply == ply else ""
    text = _join(played, harm, (variant.is_small and missed) or verdict.text)
    if missed and on_its_move:
        text = _join(harm, verdict.text, missed)
    lines = move.lines if retry_ply in (ply, None) else ()
    return Advice(
        text, verdict.squares, ply, review.lesson.steps, retry_ply, lines, review.lesson.topic
    )


def narration(shown: History, step: Step, roles: Roles, is_winners: bool) -> tuple[str, str]:
    """Say where the newest stone of an imagined line would go, and why."""
    mark, name = OTHER[shown.to_move], square(shown.variant, step.index)
    # Only on a small board is a line known to be the shortest.
    quiet = BEST_RESULT if shown.variant.is_small else KEEPS_WIN if is_winners else LOSES_ANYWAY
    why = STEPS.get(step.effect, quiet)
    reason = (is_winners and rule(step.principle)) or say(why, roles, mark)
    return say(WOULD_TAKE, roles, mark, square=name), reason


def _verdict(variant: Variant, verdict: str, better: Sequence[int], other: str) -> Advice:
    if variant.is_3x3 and (kind := KINDS_3X3.get(frozenset(better))):
        return Advice(_fill_sentence(VERDICTS, verdict, other, better=kind), better)
    named = better[:NAMED_AT_MOST]
    names = listed((square(variant, cell) for cell in named), "or")
    return Advice(_fill_sentence(VERDICTS, verdict, other, better=names), named)


def _fill_sentence(
    sentences: Mapping[Any, Any], word: str | None, other: str, **parts: object
) -> str:
    return str(sentences.get(word, "")) % {"other": other, **parts}


def _join(*sentences: object) -> str:
    return " ".join(map(str, filter(None, sentences)))
