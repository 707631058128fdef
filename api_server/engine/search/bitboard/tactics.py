"""What can be proven about a position without trying its moves.

A threat is a line that lacks one mark. A fork is a move that makes two threats at once.
"""

from collections.abc import Iterable, Iterator

from api_server.engine.games.bits import EVERYTHING, Bits, has_several, holds, members
from api_server.engine.search.bitboard.tallies import Node, Tallies
from api_server.engine.search.values import DRAW, WIN, Score, Value

# A lower and an upper bound on the score; the cells worth trying (every other cell
# scores no more than the lower bound); and those of them that answer a threat or a fork.
Assessment = tuple[Score, Score, Bits, Bits]


def assess(tallies: Tallies, node: Node) -> Assessment:
    """Bound the score of a position in which nobody has a line yet."""
    if tallies.rules.misere:
        return _assess_misere(tallies, node)
    empty, my_tally, their_tally = node
    # A win in n plies scores `win - n`, and a loss in n plies `n - win`.
    win = WIN + empty.bit_count()
    if tallies.can_finish(my_tally):
        return win - 1, win - 1, 0, 0
    if blocks := tallies.finishing_cells(their_tally, empty):
        if has_several(blocks):
            return 2 - win, 2 - win, 0, 0
        return 4 - win, win - 3, blocks, blocks

    my_threats, my_forks = threats_and_forks(tallies.gaps(my_tally, empty))
    if my_forks:
        return win - 3, win - 3, 0, 0
    lower = DRAW if tallies.is_harmless(their_tally, 0) else 4 - win
    upper = DRAW if tallies.is_harmless(my_tally, 1) else win - 5

    their_gaps = tallies.gaps(their_tally, empty)
    if their_forks := threats_and_forks(their_gaps)[1]:
        defences = _fork_defences(their_gaps, their_forks)
        cells = defences | my_threats
        return lower, upper if cells else lower, cells, defences or cells
    return lower, upper, empty, 0


def _assess_misere(tallies: Tallies, node: Node) -> Assessment:
    empty, my_tally, their_tally = node
    left = empty.bit_count()
    if not left:
        return DRAW, DRAW, 0, 0
    win = WIN + left
    safe = empty & ~tallies.finishing_cells(my_tally, empty)
    if not safe:
        return 1 - win, 1 - win, 0, 0
    # Taking the lightest cell keeps one's own potential down, but for the game's last move.
    i_move_last = left % 2
    lower = DRAW if tallies.is_harmless(my_tally, i_move_last) else 3 - win
    upper = DRAW if tallies.is_harmless(their_tally, 1 - i_move_last) else win - 2
    return lower, upper, safe, 0


def static_value(tallies: Tallies, node: Node, cell: int) -> Value:
    """Bound the score of one move, which may end the game."""
    empty, my_tally, _ = node
    if holds(tallies.finishing_cells(my_tally, empty), cell):
        win = WIN + empty.bit_count() - 1
        return Value(-win, -win) if tallies.rules.misere else Value(win, win)
    lower, upper, _, _ = assess(tallies, tallies.play(node, cell))
    return Value(-upper, -lower)


def threats_and_forks(gaps: set[Bits]) -> tuple[Bits, Bits]:
    """The cells that make a threat, and those that make two at once."""
    once = twice = 0
    for pair in gaps:
        twice |= once & pair
        once |= pair
    return once, twice


def _fork_defences(gaps: set[Bits], forks: Bits) -> Bits:
    """The cells that leave the other side no fork."""
    defences = EVERYTHING
    for cell in members(forks):
        fork = 1 << cell
        prongs = [pair for pair in gaps if pair & fork]
        # Breaking one prong of three still leaves a fork.
        defences &= prongs[0] | prongs[1] if len(prongs) == 2 else fork
    return defences


def undominated(tallies: Tallies, node: Node, moves: Iterable[int]) -> Iterator[int]:
    """The moves, less those that cannot be better than an earlier one.

    A cell is no better than another that lies on all its open lines. In misère it is no
    better than one that lies on only some of them.
    """
    _, my_tally, their_tally = node
    open_lines, misere = my_tally | their_tally, tallies.rules.misere
    earlier: list[Bits] = []
    for cell in moves:
        lines = open_lines & tallies.through[cell]
        for other_lines in earlier:
            if lines & other_lines == (other_lines if misere else lines):
                break
        else:
            earlier.append(lines)
            yield cell
