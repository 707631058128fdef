"""What the pages say, in words that a child can follow."""

from string import ascii_lowercase
from typing import NamedTuple

from client_app.api.replies import Cause, Value
from client_app.game.catalogue import Variant, Winner
from client_app.game.history import OTHER, History, Mark, Names

FRIEND = "your friend"
NOTICES = {
    "stale": "That page was out of date, so nothing changed. Here is the game as it is now.",
    "no_game": "That game has ended or is no longer saved. Start a new one.",
    "taken": "That square is taken. Pick an empty one.",
    "off_board": "That square is not on the board. Pick an empty one.",
    "closed": "The rules do not allow that square just now. Pick one that is not shaded.",
    "over": "This game is over. Play again, or undo a move.",
    "waiting": "Your last move is still waiting for an answer. Press Try again.",
    "no_undo": "There is no move of yours to take back there.",
    "nothing_to_play": "That game is already over, so there is nothing to play. Nothing changed.",
    "put_aside": "Your other game was not finished, so we put it aside.",
    "no_room": "There was no room for all your old games, so the oldest is gone.",
    "nothing_aside": "There is nothing to bring back any more.",
    "room_full": "Somebody else joined first. You can watch their game.",
    "watching": "Only the two players can do that. You are watching.",
    "not_a_seat": "That private link is not for this game. Check that it is whole.",
    "room_changed": "The game changed just before you pressed, so nothing happened. Try again.",
    "no_friend_yet": "Your friend has not joined yet. Send them the link.",
    "not_your_turn": "It is not your turn. Wait for your friend to move.",
    "room_over": "This game is over. Press Play again to ask for another.",
    "not_over": "This game is not over yet. Finish it first.",
    "no_offer": "Nobody is waiting for an answer.",
    "already_asked": "You have asked already. Wait for your friend to answer.",
    "move_not_checked": "The game server did not answer, so your move was not made. Try it again.",
    "defaults_only": "The game server cannot be reached, so the other boards are not listed yet.",
    "damaged": "Your saved game could not be read. Start a new one.",
    "other_version": "Your saved game is from another version of this site. Start a new one.",
}
OUTAGES: dict[Cause, str] = {
    "down": "The game server cannot be reached.",
    "slow": "The game server took too long to answer.",
    "busy": "The game server is busy, try again in a moment.",
    "nonsense": "The game server sent an answer that made no sense.",
}
GRADES = {
    "best": "Best",
    "inaccuracy": "Not the best",
    "mistake": "Mistake",
    "losing": "The losing move",
    "lost_by_here": "Lost by here",  # it is proven to lose, but perhaps every move did
    "already_lost": "Already lost",
    "win": "Wins",
    "loss": "Loses",
    "looks_weak": "Looks weak",
    "no_drop": "Looks fine",
    "unknown": "Not sure",
    "set_up": "Set up",
}
ORDINALS = ("first", "second", "third", "fourth", "fifth")
SQUARES_3X3 = (
    *("top left", "top middle", "top right"),
    *("middle left", "centre", "middle right"),
    *("bottom left", "bottom middle", "bottom right"),
)


class Headline(NamedTuple):
    icon: str
    title: str
    detail: str


def square_label(variant: Variant, cell: int) -> str:
    """A square's name on its own: "Top left", or on larger boards a column and a row, "h8"."""
    if variant.is_3x3:
        return SQUARES_3X3[cell].capitalize()
    row, column = divmod(cell, variant.columns)
    return f"{ascii_lowercase[column]}{row + 1}"


def square(variant: Variant, cell: int) -> str:
    """A square's name inside a sentence."""
    if not variant.is_3x3:
        return square_label(variant, cell)
    return "the centre" if cell == 4 else f"the {SQUARES_3X3[cell]} square"


def as_sentence(words: str) -> str:
    """Start with a capital, but leave a square such as h8 as it stands on the board."""
    return words if words[1:2].isdigit() else words[:1].upper() + words[1:]


def headline(to_move: Mark | None, winner: Winner | None, names: Names, detail: str) -> Headline:
    """Whose turn it is, or how the game ended."""
    if winner == "tie":
        return Headline("draw", "It's a draw", detail)
    if winner is None:
        assert to_move
        return Headline(to_move, as_sentence(f"{whose(names[to_move])} turn"), detail)
    if names[OTHER[winner]] == "you":
        return Headline("loss", as_sentence(f"{names[winner]} wins"), detail)
    return Headline("win", "You win!" if names[winner] == "you" else f"{winner} wins!", detail)


def last_move(history: History, names: Names, winner: Winner | None = None) -> str:
    # It must fit on one line of a small phone.
    name = square(history.variant, history.moves[-1]).removesuffix(" square")
    sequel = ", and lost" if winner == history.to_move else ""
    return as_sentence(f"{names[OTHER[history.to_move]]} took {name}{sequel}.")


def whose(who: str) -> str:
    return "your" if who == "you" else f"{who}'s"


def ordinal(number: int) -> str:
    if number <= len(ORDINALS):
        return ORDINALS[number - 1]
    ending = {1: "st", 2: "nd", 3: "rd"}.get(number % 10) if number % 100 // 10 != 1 else None
    return f"{number}{ending or 'th'}"


def value(found: Value) -> str:
    if found.plies is None:
        return "draw" if found.outcome == "draw" else "not proven"
    return f"{found.outcome} {_distance(found)}"


def prospect(to_move: str, found: Value) -> str:
    if found.outcome == "unknown":
        return "We cannot tell yet who will win."
    if found.outcome == "draw":
        return "Best play leads to a draw."
    winner = to_move if found.outcome == "win" else OTHER[to_move]
    return f"{winner} can win {_distance(found)}."


def chance(estimate: float) -> str:
    """A guess, so it is rounded, and never to none or to all."""
    return f"about {min(max(round(estimate * 20) * 5, 5), 95)}%"


def _distance(found: Value) -> str:
    moves = f"{found.plies} move{'s' * (found.plies != 1)}"
    return f"in {moves}" if found.plies_exact else f"within {moves}"
