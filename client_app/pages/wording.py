"""What the pages say, in words that a child can follow.

Every text is a whole sentence with named parts, so that it can be translated. Where the words
depend on who did something, there is a sentence for each role.
"""

from collections.abc import Iterable, Mapping, Sequence
from string import ascii_lowercase
from typing import Literal, NamedTuple

from babel.lists import format_list
from flask_babel import format_percent, get_locale, gettext, ngettext
from flask_babel import lazy_gettext as _l
from flask_babel.speaklater import LazyString

from client_app.game.catalogue import Variant, Winner
from client_app.game.history import OTHER, History, Mark, Role, Roles
from client_app.game.replies import Cause, Value
from client_app.store.database import Trouble

Sentences = Mapping[Role, LazyString]

NOTICES = {
    "stale": _l("That page was out of date. Here is your game now."),
    "stale_question": _l("That page was out of date. Here is your question now."),
    "no_game": _l("That game is no longer saved. Start a new one."),
    "taken": _l("That square is taken. Pick an empty one."),
    "off_board": _l("That square is not on the board. Pick an empty one."),
    "closed": _l("The rules do not allow that square now. Pick one that is not shaded."),
    "other_board": _l("You cannot play in that small board now. Pick a square in a yellow one."),
    "fading": _l("That mark vanishes only after you move. Pick an empty square."),
    "not_an_answer": _l("That square cannot be played now. Pick another."),
    "over": _l("This game is over. Play again, or undo a move."),
    "waiting": _l("Your last move is still waiting. Press Try again."),
    "no_undo": _l("There is no move of yours to take back."),
    "nothing_to_play": _l("That game is already over."),
    "put_aside": _l("We kept your other game."),
    "no_room": _l("To make room, we removed %(games)s."),
    "nothing_aside": _l("There is nothing to bring back."),
    "room_full": _l("Somebody else joined first. You can watch."),
    "watching": _l("Only the two players can do that."),
    "not_a_seat": _l("That private link is not for this game. Check that it is whole."),
    "room_changed": _l("The game had just changed, so nothing happened. Try again."),
    "no_friend_yet": _l("Your friend has not joined yet. Send them the link."),
    "not_your_turn": _l("It is not your turn. Wait for your friend."),
    "room_over": _l("This game is over. Press Play again."),
    "too_late": _l("The time had run out, so that came too late."),
    "not_stored": _l("That did not get through. Please try again."),
    "other_seat": _l("You play the other side in this browser, so that private link was not used."),
    "seat_in_use": _l("That seat has been played from. Invite your friend to a new game."),
    "shelf_full": _l("Your list of games is full, so an old one left it. Its link still works."),
    "not_over": _l("This game is not over yet."),
    "no_offer": _l("Nobody is waiting for an answer."),
    "already_asked": _l("You have asked already. Wait for your friend."),
    "move_not_checked": _l("The game server did not answer, so that move was not made. Try again."),
    "defaults_only": _l("The game server cannot be reached, so some games are missing here."),
    "damaged": _l("Your saved game could not be read. Start a new one."),
    "other_version": _l("Your saved game is from another version of this site. Start a new one."),
}
OUTAGES: dict[Cause, LazyString] = {
    "down": _l("The game server cannot be reached."),
    "slow": _l("The game server took too long."),
    "busy": _l("The game server is busy, try again soon."),
    "nonsense": _l("The game server's answer made no sense."),
}
TROUBLES: dict[Trouble, LazyString] = {
    "unreachable": _l("Our store of games with friends cannot be reached."),
    "unwritable": _l("Our store of games with friends cannot be written to."),
    "full": _l("Our store of games with friends is full."),
    "newer": _l("Games with friends were saved by a newer version of this site."),
}
# By the API's code. Its message says more, but in English.
UNREADABLE = {
    "illegal_move": _l("One of those moves is not allowed. Check the moves, and the game."),
    "invalid_board": _l("That is not a board of this game. Check its rows and its marks."),
    "invalid_cell": _l("A square holds something that is no mark. Use X, O or a dot."),
    "invalid_shape": _l("That board's size does not fit the game. Check both."),
    "invalid_record": _l("That is not a game that we can read. Give moves such as a1 b2."),
}
GRADES = {
    "best": _l("Best"),
    "inaccuracy": _l("Not the best"),
    "mistake": _l("Mistake"),
    "losing": _l("The losing move"),
    "lost_by_here": _l("Lost by here"),  # it is proven to lose, but perhaps every move did
    "already_lost": _l("Already lost"),
    "win": _l("Wins"),
    "loss": _l("Lost"),
    "missed_win": _l("Missed a win"),
    "chance": _l("A missed chance?"),
    "costly": _l("Looks costly"),
    "looks_weak": _l("Looks weak"),
    "no_drop": _l("Looks fine"),
    "unknown": _l("Not sure"),
    "set_up": _l("Set up"),
}
# Each square's name on its own, and inside a sentence.
SQUARES_3X3 = (
    (_l("Top left"), _l("the top left")),
    (_l("Top middle"), _l("the top middle")),
    (_l("Top right"), _l("the top right")),
    (_l("Middle left"), _l("the middle left")),
    (_l("Centre"), _l("the centre")),
    (_l("Middle right"), _l("the middle right")),
    (_l("Bottom left"), _l("the bottom left")),
    (_l("Bottom middle"), _l("the bottom middle")),
    (_l("Bottom right"), _l("the bottom right")),
)
TURN: Sentences = {
    "you": _l("Your turn"),
    "friend": _l("Your friend's turn"),
    "mark": _l("%(mark)s's turn"),
}
WINS: Sentences = {
    "you": _l("You win!"),
    "ai": _l("The AI wins"),
    "friend": _l("Your friend wins"),
    "mark": _l("%(mark)s wins!"),
}
TOOK: Sentences = {
    "you": _l("You took %(square)s."),
    "ai": _l("The AI took %(square)s."),
    "friend": _l("Your friend took %(square)s."),
    "mark": _l("%(mark)s took %(square)s."),
}
OPENS: Sentences = {
    "you": _l("You go first."),
    "ai": _l("The AI goes first."),
    "friend": _l("Your friend goes first."),
    "mark": _l("%(mark)s goes first."),
}
GAVE_UP: Sentences = {
    "you": _l("You gave up."),
    "friend": _l("Your friend gave up."),
    "mark": _l("%(mark)s gave up."),
}
TIMED_OUT: Sentences = {
    "you": _l("You ran out of time."),
    "friend": _l("Your friend ran out of time."),
    "mark": _l("%(mark)s ran out of time."),
}


class Headline(NamedTuple):
    icon: str
    title: str
    detail: str


def say(sentences: Sentences, roles: Roles, mark: str, **parts: object) -> str:
    """Pick and fill the sentence for this mark's role, or else the one that names the mark."""
    return str(sentences.get(roles[mark], sentences["mark"])) % {"mark": mark, **parts}


def listed(items: Iterable[object], style: Literal["standard", "or"] = "standard") -> str:
    return format_list(list(map(str, items)), style, get_locale())


def square_label(variant: Variant, cell: int) -> str:
    """Name a square on its own: "Top left", or on larger boards a column and a row, "h8"."""
    if variant.is_3x3:
        return str(SQUARES_3X3[cell][0])
    row, column = divmod(cell, variant.columns)
    return f"{ascii_lowercase[column]}{row + 1}"


def square(variant: Variant, cell: int) -> str:
    """Name a square for use inside a sentence, never at its start."""
    return str(SQUARES_3X3[cell][1]) if variant.is_3x3 else square_label(variant, cell)


def small_board(number: int) -> str:
    """Name a small board for use inside a sentence."""
    return gettext("the board at %(place)s", place=SQUARES_3X3[number][1])


def sends(mark: str, boards: Sequence[int]) -> str:
    """Tell a screen reader to which small board a move sends the other side."""
    if len(boards) == 1:
        return gettext("sends %(mark)s to %(board)s", mark=mark, board=small_board(boards[0]))
    return gettext("lets %(mark)s pick a board", mark=mark) if boards else gettext("ends the game")


def where_to_play(boards: Sequence[int]) -> str:
    if len(boards) == 1:
        return gettext("The next move is in %(board)s.", board=small_board(boards[0]))
    return gettext("The next move is in any open board.") if boards else ""


def headline(to_move: Mark | None, winner: Winner | None, roles: Roles, detail: str) -> Headline:
    """Say whose turn it is, or how the game ended."""
    if winner == "tie":
        return Headline("draw", gettext("It's a draw"), detail)
    if winner:
        icon = "loss" if roles[OTHER[winner]] == "you" else "win"
        return Headline(icon, say(WINS, roles, winner), detail)
    assert to_move
    return Headline(to_move, say(TURN, roles, to_move), detail)


def last_move(history: History, roles: Roles, winner: Winner | None = None) -> str:
    variant, cell = history.variant, history.moves[-1]
    took = say(TOOK, roles, OTHER[history.to_move], square=square(variant, cell))
    return took + " " + gettext("That loses.") if winner == history.to_move else took


def value(found: Value) -> str:
    """Put a move's value into words for a screen reader."""
    if (moves := found.moves) is None:
        return gettext("draw") if found.outcome == "draw" else gettext("not proven")
    if found.outcome == "win" and found.plies_exact:
        return ngettext("win in %(num)d move", "win in %(num)d moves", moves)
    if found.outcome == "win":
        return ngettext("win within %(num)d move", "win within %(num)d moves", moves)
    if found.plies_exact:
        return ngettext("loss in %(num)d move", "loss in %(num)d moves", moves)
    return ngettext("loss within %(num)d move", "loss within %(num)d moves", moves)


def prospect(to_move: str, found: Value) -> str:
    if found.outcome == "draw":
        return gettext("Best play leads to a draw.")
    if (moves := found.moves) is None:
        return gettext("We cannot tell yet who will win.")
    if found.outcome == "win" and found.plies_exact:
        words = ngettext(
            "%(mark)s can win in %(num)d move.",
            "%(mark)s can win in %(num)d moves.",
            moves,
            mark=to_move,
        )
    elif found.outcome == "win":
        words = ngettext(
            "%(mark)s can win within %(num)d move.",
            "%(mark)s can win within %(num)d moves.",
            moves,
            mark=to_move,
        )
    else:
        words = gettext("%(other)s has a sure way to win.", other=OTHER[to_move])
    return str(words)


def chance(estimate: float) -> str:
    """Show an estimate as a percentage. It is a guess, so it is rounded, never to 0 or 100."""
    return str(format_percent(min(max(round(estimate * 20), 1), 19) / 20))
