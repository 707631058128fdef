"""What can be proven about a position without trying every move."""

from api_server.engine.game.rules import members
from api_server.engine.search.limits import Deadline
from api_server.engine.search.tallies import Lines
from api_server.engine.search.values import DRAW, WIN

# A lower and an upper bound on the score; the cells worth trying (every other cell
# scores no more than the lower bound); and those of them that answer a threat.
Assessment = tuple[int, int, int, int]


def threats_and_forks(gaps: set[int]) -> tuple[int, int]:
    """The cells that make a threat, and those that make two at once."""
    once = twice = 0
    for pair in gaps:
        twice |= once & pair
        once |= pair
    return once, twice


def fork_defences(gaps: set[int], forks: int) -> int:
    """The cells that leave the other side no fork."""
    defences = -1
    for cell in members(forks):
        fork = 1 << cell
        prongs = [pair for pair in gaps if pair & fork]
        # Breaking one prong of three still leaves a fork.
        defences &= prongs[0] | prongs[1] if len(prongs) == 2 else fork
    return defences


def assess(lines: Lines, empty: int, mine: int, theirs: int) -> Assessment:
    """Bound the score of an ordinary game by the threats on the board."""
    win = WIN + empty.bit_count()  # less the plies that it takes
    if mine >> lines.one_short:
        return win - 1, win - 1, 0, 0
    if blocks := lines.finishing_cells(theirs, empty):
        if blocks & (blocks - 1):
            return 2 - win, 2 - win, 0, 0
        return 4 - win, win - 3, blocks, blocks

    my_threats, my_forks = threats_and_forks(lines.gaps(mine, empty))
    if my_forks:
        return win - 3, win - 3, 0, 0
    lower = DRAW if lines.is_harmless(theirs, 0) else 4 - win
    upper = DRAW if lines.is_harmless(mine, 1) else win - 5

    their_gaps = lines.gaps(theirs, empty)
    if their_forks := threats_and_forks(their_gaps)[1]:
        defences = fork_defences(their_gaps, their_forks)
        cells = defences | my_threats
        return lower, upper if cells else lower, cells, defences or cells
    return lower, upper, empty, 0


def assess_misere(lines: Lines, empty: int, mine: int, theirs: int) -> Assessment:
    """Bound the score of a game that is lost by completing a line."""
    left = empty.bit_count()
    if not left:
        return DRAW, DRAW, 0, 0
    win = WIN + left
    safe = empty ^ lines.finishing_cells(mine, empty)
    if not safe:
        return 1 - win, 1 - win, 0, 0
    # Taking the lightest cell keeps one's own potential down, but for the game's last move.
    i_move_last = left & 1
    lower = DRAW if lines.is_harmless(mine, i_move_last) else 3 - win
    upper = DRAW if lines.is_harmless(theirs, 1 - i_move_last) else win - 2
    return lower, upper, safe, 0


def win_by_threats(
    lines: Lines, empty: int, mine: int, theirs: int, deadline: Deadline, focus: int = -1
) -> int | None:
    """The score of a win in which every reply is forced, if this search finds one.

    Each threat must lie on a line through the one before (`focus`). That misses a few
    wins, but spares trying unrelated threats in every order.
    """
    deadline.check()
    must_block = lines.finishing_cells(theirs, empty)
    if must_block & (must_block - 1):
        return None
    allowed = must_block or empty
    if threats_and_forks(lines.gaps(mine, empty))[1] & allowed:
        return WIN + empty.bit_count() - 3
    for pair in lines.gaps(mine if must_block else mine & focus, empty):
        for cell in members(pair & allowed):
            reply = (pair ^ 1 << cell).bit_length() - 1
            node = lines.play(*lines.play(empty, mine, theirs, cell), reply)
            if score := win_by_threats(lines, *node, deadline, lines.through[cell]):
                return score
    return None
