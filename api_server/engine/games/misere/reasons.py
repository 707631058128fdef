"""What a person can remember about misère on 3x3: each rule's words, and the moves it fits."""

from collections.abc import Callable

from api_server.engine.coach.explainer import Rule
from api_server.engine.coach.lines import LineExplainer, finishing_cells, open_lines
from api_server.engine.core.bits import EVERYTHING, Bits, bits_of, holds, members
from api_server.engine.core.position import Position, after_pass
from api_server.engine.core.results import Effect, Principle
from api_server.engine.games.in_a_row.classic import CENTRE, CORNERS

# In misère a square is safe for you if it finishes no line of yours.
Preference = Callable[[Position, int], int]


def _safe(position: Position) -> Bits:
    return position.empty & ~finishing_cells(position)


def _safe_left(position: Position, cell: int) -> int:
    return _safe(after_pass(position.play(cell))).bit_count()


def _good_for_them(position: Position, cell: int) -> int:
    theirs = after_pass(position)
    return _safe_left(theirs, cell) if holds(_safe(theirs), cell) else -1


def _on_few_lines(position: Position, cell: int) -> int:
    return -sum(holds(line, cell) for lacking in (2, 3) for line in open_lines(position, lacking))


def _preferring(*preferences: Preference, among: Bits = EVERYTHING) -> Callable[[Position], Bits]:
    """Make a rule that picks the best safe squares by each preference in turn."""

    def fits(position: Position) -> Bits:
        scores = {
            cell: [prefer(position, cell) for prefer in preferences]
            for cell in members(_safe(position))
        }
        return among & bits_of(cell for cell in scores if scores[cell] == max(scores.values()))

    return fits


def _mirror(position: Position) -> Bits:
    mirrored = CENTRE | bits_of(8 - cell for cell in members(position.theirs))
    lacking = mirrored ^ position.mine
    return lacking & position.empty if lacking.bit_count() == 1 else 0


_KEEP_SAFE = "Keep as many safe squares as you can."
_WHICH_KEEPS = "A safe square finishes no line of yours. Which move leaves you the most?"
RULES: dict[Principle, Rule] = {
    "mirror": Rule(
        "Take the centre, and then always play opposite their last move.",
        "Which square lets you copy each of their moves?",
        _mirror,
    ),
    "avoid_line": Rule(
        "Stay off any square that finishes your line.",
        "Which squares would finish your line?",
        lambda position: finishing_cells(position) and _safe(position),
        "misses_win",
    ),
    "keep_safe": Rule(
        f"{_KEEP_SAFE} Those finish no line of yours.", _WHICH_KEEPS, _preferring(_safe_left)
    ),
    "keep_and_take": Rule(
        f"{_KEEP_SAFE} In a tie, take the one that would leave them the most.",
        _WHICH_KEEPS,
        _preferring(_safe_left, _good_for_them),
    ),
    "few_lines": Rule(
        "Be on few of your open lines. In a tie, take what would leave them the most safe squares.",
        "Which squares are on the fewest lines that you could still finish?",
        _preferring(_on_few_lines, _good_for_them),
    ),
    "keep_safe_corner": Rule(
        f"{_KEEP_SAFE} In a tie, take a corner.",
        _WHICH_KEEPS,
        _preferring(_safe_left, among=CORNERS),
    ),
    "take_corner": Rule(
        "Take the square that would leave them the most safe squares. In a tie, take a corner.",
        "A safe square finishes no line of theirs. Which move would leave them the most?",
        _preferring(_good_for_them, among=CORNERS),
    ),
}


class MisereExplainer(LineExplainer):
    fault_of_a_loss = "allows_squeeze"

    def quiet_effect_of(self, cell: int) -> Effect | None:
        return None  # nobody wants a line, so there are no threats and no forks


class TinyMisereExplainer(MisereExplainer):
    rules_of_thumb = RULES
