"""What a person can remember about the classic game: each rule's words, and the moves it fits.

A rule only looks at the board. The explainer gives one only where the search proves it right.
"""

from api_server.engine.coach.explainer import Rule
from api_server.engine.coach.lines import LineExplainer, finishing_cells, fork_cells, threats_after
from api_server.engine.core.bits import Bits, bits_of, members, only_member
from api_server.engine.core.position import Position, after_pass
from api_server.engine.core.results import Principle
from api_server.engine.games.in_a_row.topics import topic_for

CENTRE, CORNERS = bits_of([4]), bits_of([0, 2, 6, 8])


def _safe_threats(position: Position) -> dict[int, Position]:
    """Map each move that makes one threat, whose block is no fork, to the position once blocked."""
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


RULES: dict[Principle, Rule] = {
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


class ClassicExplainer(LineExplainer):
    rules_of_thumb = RULES
    topic_for = staticmethod(topic_for)
