"""What a person can remember about 3x3: each rule's words, and the moves that it fits.

A rule only looks at the board. Whether it is right there is for `principles.py` to check.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple

from api_server.engine.coach.explainer import Effect
from api_server.engine.coach.lines import (
    after_pass,
    finishing_cells,
    fork_cells,
    open_lines,
    threats_after,
)
from api_server.engine.core.bits import EVERYTHING, Bits, bits_of, holds, members, only_member
from api_server.engine.core.position import Position

Principle = Literal[
    "win",
    "block",
    "fork",
    "trap",
    "stop_fork",
    "force",
    "centre",
    "corner",
    "mirror",
    "avoid_line",
    "keep_safe",
    "keep_and_take",
    "few_lines",
    "keep_safe_corner",
    "take_corner",
    # Those of gomoku_words.py
    "stop_four",
    "open_four",
    "double_four",
    "four_three",
    "four",
    "stop_three",
    "double_three",
    "open_three",
    "stop_double",
    "open_two",
]
CENTRE, CORNERS = bits_of([4]), bits_of([0, 2, 6, 8])


class Rule(NamedTuple):
    words: str
    question: str  # leads to the move, and does not give it away
    fits: Callable[[Position], Bits] = lambda _: 0  # on 3x3
    shows: Effect | None = None  # the effect whose lines illustrate it


def _safe_threats(position: Position) -> dict[int, Position]:
    """Each move that makes one threat whose block is no fork, with the position after that."""
    found = {}
    for cell in position.moves():
        threats, after = threats_after(position, cell), position.play(cell)
        if threats.bit_count() == 1 and not threats & fork_cells(after):
            found[cell] = after.play(only_member(threats))
    return found


def _trap(position: Position) -> Bits:
    return bits_of(
        cell
        for cell, blocked in _safe_threats(position).items()
        # If their block is a threat too, the fork must be on the square that stops it.
        if fork_cells(blocked) & (finishing_cells(after_pass(blocked)) or blocked.empty)
    )


def _stop_fork(position: Position) -> Bits:
    forks = members(fork_cells(after_pass(position)))
    return bits_of(cell for cell in forks if not fork_cells(position.play(cell)))


def _force(position: Position) -> Bits:
    return bits_of(_safe_threats(position)) if fork_cells(after_pass(position)) else 0


CLASSIC: dict[Principle, Rule] = {
    "win": Rule(
        "If you can finish a line, finish it.", "Can you finish a line?", finishing_cells, "wins"
    ),
    "block": Rule(
        "If they could finish a line, block it.",
        "Where could they finish a line?",
        lambda position: finishing_cells(after_pass(position)),
        "blocks",
    ),
    "fork": Rule(
        "If you can, make a fork: two ways to win at once.",
        "Which square gives you two ways to win at once?",
        fork_cells,
        "forks",
    ),
    "trap": Rule(
        "Make them block, so that you can get two ways to win next.",
        "Can you make them block, and then get two ways to win?",
        _trap,
        "threat",
    ),
    "stop_fork": Rule(
        "Take their fork square, if that stops every fork.",
        "Where could they get two ways to win at once?",
        _stop_fork,
        "blocks_fork",
    ),
    "force": Rule(
        "If they could fork, get two in a row. Their block must not be a fork.",
        "They could get two ways to win. Can you keep them busy with two in a row?",
        _force,
        "threat",
    ),
    "centre": Rule(
        "Take the centre. It is on four lines.",
        "Which square is on the most lines?",
        lambda position: position.empty & CENTRE,
    ),
    "corner": Rule(
        "If the centre is gone, take a corner.",
        "The centre is gone. Which squares are on the most lines after it?",
        lambda position: 0 if position.empty & CENTRE else position.empty & CORNERS,
    ),
}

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
    """The safe squares that do best by the first preference, and of those by the next."""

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
MISERE: dict[Principle, Rule] = {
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
RULES = CLASSIC | MISERE
