"""Victory by continuous fours (VCF): a win in which every reply is the one possible block."""

from api_server.engine.core.bits import has_several, only_member
from api_server.engine.core.limits import Budget
from api_server.engine.search.threats import patterns
from api_server.engine.search.threats.shapes import Shapes, flagged

# A four that builds nothing else only uses the line up.
_LEADS_ON = patterns.table_of(lambda c: c[-1] >= patterns.FOUR and c[-2] >= patterns.THREE)


def victory_by_fours(shapes: Shapes, budget: Budget, last: int | None = None) -> list[int] | None:
    """Find a VCF, as both sides' moves up to the fork. The mover must have no five to make.

    Each four must share a line with the `last`. That misses a few wins, but spares trying
    unrelated fours in every order.
    """
    if shapes.their_fives:
        block = only_member(shapes.their_fives)
        if has_several(shapes.their_fives) or not patterns.MAKES_FOUR[shapes.mine[block]]:
            return None
        if patterns.MAKES_FORK[shapes.mine[block]]:
            return [block]
        fours = [block]
    elif (fork := shapes.mine.translate(patterns.MAKES_FORK).find(1)) >= 0:
        return [fork]
    else:
        fours = flagged(shapes.mine.translate(_LEADS_ON))
        if fours and last is not None:
            fours = [cell for cell in fours if cell in shapes.layout.in_line_with[last]]

    for cell in fours:
        budget.spend_node()
        after = shapes.play(cell)
        block = only_member(after.their_fives)
        if rest := victory_by_fours(after.play(block), budget, cell):
            return [cell, block, *rest]
    return None
