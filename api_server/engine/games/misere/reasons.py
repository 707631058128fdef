"""What a person can remember about misère on 3x3: each rule's words, and the moves it fits."""

from collections.abc import Callable

from api_server.engine.coach.explainer import Rule
from api_server.engine.coach.lines import LineExplainer, finishing_cells, open_lines
from api_server.engine.core.bits import EVERYTHING, Bits, bits_of, holds, members
from api_server.engine.core.position import Position, after_pass
from api_server.engine.core.results import Effect, Principle
from api_server.engine.games.in_a_row.classic import CENTRE, CORNERS

Preference = Callable[[Position, int], int]


def _safe(position: Position) -> Bits:
    return position.safe_cells() or 0


def _safe_left(position: Position, cell: int) -> int:
    return _safe(after_pass(position.play(cell))).bit_count()


def _safe_for_them(position: Position, cell: int) -> int:
    return holds(_safe(after_pass(position)), cell)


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
    if position.mine.bit_count() != position.theirs.bit_count():
        return 0
    if position.mine & CENTRE:
        return position.empty & bits_of(8 - cell for cell in members(position.theirs))
    return 0 if position.mine else CENTRE


_SAFE = "A safe square finishes no line of yours."
_KEEP_SAFE = "Take the safe square that leaves you the most safe squares."
_WHICH_KEEPS = f"{_SAFE} Which move leaves you the most of them?"
RULES: dict[Principle, Rule] = {
    "mirror": Rule(
        "Start in the centre. Then play opposite one of their marks.",
        "Which square lets you copy their moves?",
        _mirror,
    ),
    "avoid_line": Rule(
        "Stay off any square that finishes your line.",
        "Which squares would finish your line?",
        lambda position: finishing_cells(position) and _safe(position),
        "misses_win",
    ),
    "keep_safe": Rule(_KEEP_SAFE, _WHICH_KEEPS, _preferring(_safe_left)),
    "keep_and_take": Rule(
        f"{_KEEP_SAFE} In a tie, take one that is safe for them too.",
        _WHICH_KEEPS,
        _preferring(_safe_left, _safe_for_them),
    ),
    "keep_safe_corner": Rule(
        f"{_KEEP_SAFE} In a tie, take a corner.",
        _WHICH_KEEPS,
        _preferring(_safe_left, among=CORNERS),
    ),
    "few_lines": Rule(
        "Take the safe square that is on the fewest lines with no mark of theirs.",
        f"{_SAFE} Which is on the fewest lines with no mark of theirs?",
        _preferring(_on_few_lines),
    ),
}


class MisereExplainer(LineExplainer):
    fault_of_a_loss = "allows_squeeze"

    def quiet_effect_of(self, cell: int) -> Effect | None:
        return None  # nobody wants a line, so there are no threats and no forks


class TinyMisereExplainer(MisereExplainer):
    rules_of_thumb = RULES
