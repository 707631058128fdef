"""What a move makes or stops, as Gomoku players name it. `threats/patterns.py` draws each word.

These say what a move does. Whether it is also the best move is for the search to say.
"""

from api_server.engine.coach.explainer import Named, Rule
from api_server.engine.coach.lines import LineExplainer, open_lines
from api_server.engine.core.bits import Bits, bits_of, holds, listed
from api_server.engine.core.position import Position, after_pass
from api_server.engine.core.results import Effect, Line, Principle
from api_server.engine.search.threats.patterns import (
    FOUR,
    OPEN_FOUR,
    OPEN_THREE,
    OPEN_TWO,
    patterns_along,
)
from api_server.engine.search.threats.shapes import shapes_of

_TWO_AT_ONCE = "Which square makes two threats at once?"
TERMS: dict[Principle, Rule] = {
    "stop_four": Rule("Block their four, or it becomes five.", "Where could they make five?"),
    "open_four": Rule(
        "Make an open four. They can block only one of its ends.",
        "Can you make four in a row with both ends open?",
    ),
    "double_four": Rule("Make a double four. They can block only one four.", _TWO_AT_ONCE),
    "four_three": Rule("Make a four-three: a four and an open three at once.", _TWO_AT_ONCE),
    "four": Rule("Make a four. They must block it at once.", "Can you make a four?"),
    "stop_three": Rule(
        "Block their open three, before it becomes an open four.", "Do they have an open three?"
    ),
    "double_three": Rule("Make a double three: two open threes at once.", _TWO_AT_ONCE),
    "open_three": Rule(
        "Make an open three. It threatens an open four.", "Can you make an open three?"
    ),
    "stop_double": Rule(
        "Stop them from making two threats at once.", "Where could they make two threats at once?"
    ),
    "open_two": Rule(
        "Make an open two. It can grow into an open three.",
        "Which of your stones has room for a neighbour?",
    ),
}
# The patterns that a move must make, each along a straight of its own.
MAKES: dict[Principle, list[int]] = {
    "open_four": [OPEN_FOUR],
    "double_four": [FOUR, FOUR],
    "four_three": [FOUR, OPEN_THREE],
    "four": [FOUR],
    "double_three": [OPEN_THREE, OPEN_THREE],
    "open_three": [OPEN_THREE],
    "open_two": [OPEN_TWO],
}
DOUBLES = ("open_four", "double_four", "four_three", "double_three")
LACKING = {OPEN_FOUR: 1, FOUR: 1, OPEN_THREE: 2, OPEN_TWO: 3}


class GomokuExplainer(LineExplainer):
    terms = TERMS
    slight_terms = ("open_two",)

    def name_move(self, cell: int, effect: Effect | None) -> Named:
        """Name the most pressing thing that a move does, short of winning."""
        position, theirs = self.position, after_pass(self.position)
        if effect == "blocks":
            return Named("stop_four", [listed(line) for line in open_lines(theirs, 1)])
        made = _shape_made(position, cell)
        if effect in ("forks", "threat"):
            return made
        if effect == "blocks_fork":
            fork, *_ = shapes_of(position).their_forks()[0]
            threat = _shape_made(theirs, fork)
            term = "stop_three" if threat.principle == "open_four" else "stop_double"
            return Named(term, threat.lines)
        if effect:  # it wins, or it does harm
            return Named(None, [])
        is_minor = made.principle in ("open_three", "open_two", None)
        if is_minor and (threat := _shape_made(theirs, cell)).principle in DOUBLES:
            return Named("stop_double", threat.lines)
        return made


def _shape_made(position: Position, cell: int) -> Named:
    shapes, found = shapes_of(position), []
    for number, _, spot, cells in shapes.layout.through[cell]:
        own, other = shapes.my_straights[number], shapes.their_straights[number]
        found.append((patterns_along(own, other, spot.length, spot.goal)[spot.place], cells))
    for principle, needed in MAKES.items():
        if all([made for made, _ in found].count(p) >= needed.count(p) for p in needed):
            after = after_pass(position.play(cell))
            rows = (
                _pattern_cells(after, cell, bits_of(cells), p) for p, cells in found if p in needed
            )
            return Named(principle, list(rows))
    return Named(None, [])


def _pattern_cells(position: Position, cell: int, straight: Bits, pattern: int) -> Line:
    """List a pattern's cells from its first stone to its last, with a four's winning cells."""
    cells = 0
    for line in open_lines(position, LACKING[pattern]):
        if holds(line, cell) and line & straight == line:
            cells |= line if pattern >= FOUR else line & position.mine
    first, *_, last = listed(cells)
    return tuple(place for place in listed(straight) if first <= place <= last)
