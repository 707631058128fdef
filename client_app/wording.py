"""What the pages say, in words that a child can follow."""

from collections.abc import Sequence
from typing import NamedTuple

from client_app.api import GradedMove, MoveValue, Review, Value
from client_app.game import OTHER, Cause, Game, Line
from client_app.variants import Variant

NOTICES = {
    "stale": "That page was out of date, so nothing changed. Here is the game as it is now.",
    "no_game": "That game has ended or is no longer saved. Start a new one.",
    "taken": "That square is taken. Pick an empty one.",
    "off_board": "That square is not on the board. Pick an empty one.",
    "over": "This game is over. Play again, or undo a move.",
    "waiting": "Your last move is still waiting for an answer. Press Try again.",
    "no_undo": "There is no move of yours to take back there.",
    "damaged": "Your saved game could not be read. Start a new one.",
    "other_version": "Your saved game is from another version of this site. Start a new one.",
}
OUTAGES: dict[Cause, str] = {
    "down": "The game server cannot be reached.",
    "slow": "The game server took too long to answer.",
    "busy": "The game server is busy, try again in a moment.",
    "nonsense": "The game server sent an answer that made no sense.",
}
GRADES = {"best": "Best", "inaccuracy": "Not the best", "mistake": "Mistake", "unknown": "Unproven"}
REASONS: dict[str | None, str] = {
    "wins": "It completes a line and wins.",
    "blocks": "It stops {other} from completing a line.",
    "forks": "It makes two threats at once, and {other} can block only one.",
    "threat": "It makes a threat that {other} has to block.",
    "blocks_fork": "It stops {other} from making two threats at once.",
    "misses_win": "It passes up a win.",
    "misses_block": "It leaves {other} free to complete a line.",
    "allows_fork": "It lets {other} make two threats at once.",
    "completes_line": "It completes a line, which loses.",
}
BLUNDERS: dict[str | None, str] = {
    "misses_win": "passed up a win",
    "misses_block": "left {other} free to complete a line",
    "allows_fork": "let {other} make two threats at once",
    "completes_line": "completed a line",
}
PROSPECTS = {
    "win": "It leads to a win, with best play.",
    "draw": "With best play it is a draw.",
    "loss": "Against best play it still loses, but as late as possible.",
    "unknown": "It looks the strongest.",
}
ALTERNATIVES = {"win": "would have won", "draw": "would have drawn", "unknown": "looks stronger"}

PLACES_3X3 = (
    *("top left", "top middle", "top right"),
    *("middle left", "centre", "middle right"),
    *("bottom left", "bottom middle", "bottom right"),
)
KINDS_3X3 = {"corner": {0, 2, 6, 8}, "edge": {1, 3, 5, 7}}


class Headline(NamedTuple):
    icon: str
    title: str
    detail: str


def place(variant: Variant, cell: int) -> str:
    if variant.side == 3:
        return PLACES_3X3[cell]
    row, column = divmod(cell, variant.side)
    return f"row {row + 1} column {column + 1}"


def game_headline(game: Game) -> Headline:
    line, two_player = game.line, game.choices.two_player
    detail = f"{game.variant.goal}."
    if line.moves:
        mark = OTHER[line.to_move]
        who = mark if two_player else "You" if game.is_human(mark) else "The AI"
        detail = f"{who} played {place(game.variant, line.moves[-1])}."
    if game.outage:
        return Headline("paused", "Game paused", detail)
    if game.winner == "tie":
        return Headline("draw", "It's a draw", detail)
    if game.winner is None:
        title = f"{line.to_move}'s turn" if two_player else "Your turn"
        return Headline(line.to_move, title, detail)
    if game.is_human(game.winner):
        return Headline("win", f"{game.winner} wins!" if two_player else "You win!", detail)
    return Headline("loss", "The AI wins", detail)


def value(found: Value) -> str:
    if found.plies is None:
        return "draw" if found.outcome == "draw" else "not proven"
    return f"{found.outcome} in {found.plies} move{'s' * (found.plies != 1)}"


def hint(line: Line, move: MoveValue) -> str:
    reason = REASONS.get(move.reason, "").format(other=OTHER[line.to_move])
    prospect = "" if move.plies == 1 else PROSPECTS[move.outcome]
    return " ".join(filter(None, [f"Try {place(line.variant, move.index)}.", reason, prospect]))


def comment(before: Line, move: GradedMove) -> str:
    """What a review says of one move."""
    reason = REASONS.get(move.reason, "").format(other=OTHER[move.mark])
    if move.grade == "best":
        verdict = "The game was already lost." if move.outcome == "loss" else "No move was better."
    elif move.grade == "inaccuracy":
        gain = "won sooner" if move.outcome == "win" else "held out longer"
        verdict = f"{_squares(before, move.best_moves)} would have {gain}."
    elif advises_otherwise(move):
        verdict = f"{_alternative(before, move)}."
    else:
        verdict = "This board is too big to prove how good it was."
    return f"{reason} {verdict[0].upper()}{verdict[1:]}".strip()


def advises_otherwise(move: GradedMove) -> bool:
    """Whether `best_moves` are worth showing beside the move played."""
    if not move.best_moves or move.index in move.best_moves:
        return False
    return move.grade != "unknown" or move.outcome == "loss" or move.best_outcome == "win"


def lesson(line: Line, review: Review) -> str | None:
    """One sentence on the move that lost the game."""
    if review.lost_from is None:
        return None
    move = review.moves[review.lost_from]
    which = f"{review.lost_from + 1}, {place(line.variant, move.index)}"
    if move.best_outcome == "loss" or not move.best_moves:
        return f"The game was already lost by move {which}."
    why = BLUNDERS.get(move.reason, "let {other} force a win").format(other=OTHER[move.mark])
    return f"Move {which}, {why}; {_alternative(line.up_to(review.lost_from), move)}."


def _alternative(before: Line, move: GradedMove) -> str:
    verdict = ALTERNATIVES.get(move.best_outcome, ALTERNATIVES["unknown"])
    return f"{_squares(before, move.best_moves)} {verdict}"


def _squares(before: Line, cells: Sequence[int]) -> str:
    if before.variant.side == 3 and len(cells) > 1:
        for kind, all_of_kind in KINDS_3X3.items():
            if set(cells) == all_of_kind - set(before.moves):
                return f"any {kind}" if set(cells) == all_of_kind else f"any free {kind}"
    names = [place(before.variant, cell) for cell in cells[:2]]
    return " or ".join("the centre" if name == "centre" else name for name in names)
