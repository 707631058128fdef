"""What a move does in its small board, and where it sends the other side."""

from api_server.engine.coach.explainer import Named, Rule
from api_server.engine.coach.features import FeatureExplainer, Features
from api_server.engine.core.bits import Bits, bits_of, holds, listed
from api_server.engine.core.position import DRAWN, LOST, Position
from api_server.engine.core.results import Effect, Line, Principle
from api_server.engine.games.ultimate.layout import CORNERS, PLACES, SMALL_LINES, THREES
from api_server.engine.search.one_move import winning_replies

_WHERE = "Your square decides their board. "
TERMS: dict[Principle, Rule] = {
    "third_board": Rule(
        "Win the small board that gives you three boards in a row.", "Can you win the game?"
    ),
    "send_no_win": Rule(
        "Do not send them where they can win the game.", _WHERE + "Where could they win the game?"
    ),
    "win_board": Rule("Win a small board.", "Can you win a small board?"),
    "save_board": Rule(
        "Block their two in a row in a small board.", "Where could they win a small board?"
    ),
    "send_useless": Rule(
        "Send them to an open board that can no longer give them three boards in a row.",
        _WHERE + "Which board is no longer any use to them?",
    ),
    "send_safe": Rule(
        "Send them to an open board that they cannot win with one move.",
        _WHERE + "Which boards could they win with one move?",
    ),
    "two_in_board": Rule(
        "Get two in a row in a small board, with the third square empty.",
        "Can you get two in a row in a small board?",
    ),
    "send_unmarked": Rule(
        "Send them to an open board in which they have no mark yet.",
        _WHERE + "In which boards have they no mark yet?",
    ),
    "send_open": Rule(
        "Send them to an open board. A finished one would give them a free move.",
        _WHERE + "Which squares would give them a free move?",
    ),
}


class UltimateExplainer(FeatureExplainer):
    terms = TERMS
    slight_terms = ("two_in_board", "send_unmarked", "send_open")
    faults = ("gives_free_move", "gives_small_board")

    def quiet_effect_of(self, cell: int) -> Effect | None:
        wins_board = _small_lines(self.position, cell, self.position.mine, 2)
        return super().quiet_effect_of(cell) or ("wins_small_board" if wins_board else None)

    def name_move(self, cell: int, effect: Effect | None) -> Named:
        named = super().name_move(cell, effect)
        if named.principle == "save_board" and "gives_small_board" in self.features_of(cell):
            return Named(None, [])  # a move that gives a board away earns no praise for saving one
        return named

    def features_of(self, cell: int) -> Features:
        position, after = self.position, self.position.play(cell)
        in_its_board = {
            "win_board": _small_lines(position, cell, position.mine, 2),
            "save_board": _small_lines(position, cell, position.theirs, 2),
            "two_in_board": _small_lines(position, cell, position.mine, 1),
        }
        found = {term: lines for term, lines in in_its_board.items() if lines}
        if ending := after.ending():
            return found | {"third_board": found["win_board"]} if ending.line else found
        boards, replies = after.small_boards(), after.moves()
        number, *others = (n for n, small in enumerate(boards) if small.cells & bits_of(replies))
        is_free = bool(others)
        can_win_board = any(_small_lines(after, reply, after.mine, 2) for reply in replies)
        is_useless = all(
            any(boards[n].result in (LOST, DRAWN) for n in three)
            for three in THREES
            if number in three
        )
        can_win_game = bool(winning_replies(position, cell, lines_only=False))
        truths = {
            "send_no_win": not can_win_game,
            "send_useless": not is_free and is_useless,
            "send_safe": not is_free and not can_win_board,
            "send_unmarked": not is_free and not boards[number].cells & after.mine,
            "send_open": not is_free,
            "gives_free_move": is_free,
            "gives_small_board": can_win_board and not can_win_game,
        }
        return found | {term: [] for term, is_true in truths.items() if is_true}


def _small_lines(position: Position, cell: int, marks: Bits, count: int) -> list[Line]:
    """List the small board's lines through this cell that hold so many `marks`, and no other."""
    taken, (board, _) = position.mine | position.theirs, PLACES[cell]
    return [
        listed(line)
        for line in (first << CORNERS[board] for first in SMALL_LINES)
        if holds(line, cell) and (line & marks).bit_count() == (line & taken).bit_count() == count
    ]
