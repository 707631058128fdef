"""What can be proven of a game of lines without trying moves, and which moves to try first.

A threat is a line that lacks one mark. A fork is a move that makes two threats at once.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

from api_server.engine.core.bits import EVERYTHING, Bits, has_several, holds, members, only_member
from api_server.engine.core.position import Position
from api_server.engine.core.values import DRAW, WIN, Score, Value, final_score
from api_server.engine.search.bitboard.tallies import Node, Tallies
from api_server.engine.search.one_move import Threats

# A lower and an upper bound on the score, and the cells worth trying. Every other cell scores
# no more than the lower bound.
Assessment = tuple[Score, Score, Bits]


class Tactics(Tallies):
    def threats(self, node: Node) -> Threats:
        empty, my_tally, their_tally = node
        wins = self.finishing_cells(my_tally, empty)
        return Threats(wins, 0, self.finishing_cells(their_tally, empty))

    def their_forks(self, node: Node) -> Bits:
        empty, _, their_tally = node
        return _threats_and_forks(self.gaps(their_tally, empty))[1]

    def assess(self, node: Node) -> Assessment:
        """Bound the score of a position in which nobody has a line yet."""
        empty, my_tally, their_tally = node
        # A win in n plies scores `win - n`, and a loss in n plies `n - win`.
        win = WIN + empty.bit_count()
        if self.can_finish(my_tally):
            return win - 1, win - 1, 0
        if blocks := self.finishing_cells(their_tally, empty):
            if has_several(blocks):
                return 2 - win, 2 - win, 0
            return 4 - win, win - 3, blocks

        my_threats, my_forks = _threats_and_forks(self.gaps(my_tally, empty))
        if my_forks:
            return win - 3, win - 3, 0
        lower = DRAW if self.is_harmless(their_tally, 0) else 4 - win
        upper = DRAW if self.is_harmless(my_tally, 1) else win - 5

        their_gaps = self.gaps(their_tally, empty)
        if their_forks := _threats_and_forks(their_gaps)[1]:
            cells = _fork_defences(their_gaps, their_forks) | my_threats
            return lower, upper if cells else lower, cells
        return lower, upper, empty

    def static_value(self, position: Position, node: Node, cell: int) -> Value:
        """Bound the score of one move. If it completes a line, the rules say what that means."""
        empty, my_tally, _ = node
        completes_line = holds(self.finishing_cells(my_tally, empty), cell)
        if completes_line and (ending := position.play(cell).ending()):
            score = -final_score(ending, empty.bit_count() - 1)
            return Value(score, score)
        lower, upper, _ = self.assess(self.play(node, cell))
        return Value(-upper, -lower)

    def cells_in_play(self, node: Node) -> Bits:
        """The cells that the solver will have to choose from, now or later."""
        return node[0]

    def weigh_cells(self, node: Node, cells: Bits) -> list[tuple[int, int]]:
        """Give (weight, cell) pairs for move ordering. More and fuller open lines weigh more."""
        either, through = node[1] | node[2], self.through
        twos, threes = self.with_marks(either, 2), self.with_marks(either, 3)
        return [
            (
                (either & (lines := through[cell])).bit_count()
                + 2 * (twos & lines).bit_count()
                + 4 * (threes & lines).bit_count(),
                cell,
            )
            for cell in members(cells)
        ]

    def ordered_moves(self, node: Node, cells: Bits, first: int | None) -> Iterable[int]:
        """Order the cells, with the hash move `first` in front, and drop the dominated ones."""
        if cells and not has_several(cells):
            return [only_member(cells)]
        return _undominated(self._in_order(node, cells, first), node[1] | node[2], self.assets)

    def _in_order(self, node: Node, cells: Bits, first: int | None) -> list[int]:
        moves = [cell for _, cell in sorted(self.weigh_cells(node, cells), reverse=True)]
        if first is not None and first in moves:
            moves.remove(first)
            moves.insert(0, first)
        return moves

    @cached_property
    def assets(self) -> list[Bits]:
        """A cell's assets are the lines that count in its favour. Having more never hurts."""
        return self.through


def _undominated(moves: list[int], open_lines: Bits, assets: list[Bits]) -> Iterator[int]:
    """Yield the moves, but skip each one whose assets an earlier move has too."""
    earlier: list[Bits] = []
    for cell in moves:
        lines = open_lines & assets[cell]
        for other_lines in earlier:
            if lines & other_lines == lines:
                break
        else:
            earlier.append(lines)
            yield cell


def _threats_and_forks(gaps: set[Bits]) -> tuple[Bits, Bits]:
    """Find the cells that make a threat, and those that make two at once."""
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
