"""Proves wins by threats, on boards too large to solve. It does not play misère.

The attacker makes only forcing moves: a threat (in Gomoku, a four), or a move that prepares
a fork (an open three). The defender tries every move that does not lose straight away,
counter-threats included. So a win found here is certain, though a faster one may exist,
and finding none proves nothing.
"""

from api_server.engine.game.bits import EVERYTHING, has_several, members, only_member, without
from api_server.engine.search import heuristic, tactics
from api_server.engine.search.limits import Budget
from api_server.engine.search.table import Table
from api_server.engine.search.tallies import Node, Tallies, Tally
from api_server.engine.search.values import DRAW, WIN, Score

ANY_DEPTH = 255

# The score of the win that was found, or None; and the depth that was searched.
ProverTable = Table[tuple[Score | None, int]]


class Prover:
    """`depth` is how many moves the attacker may make before only plain threats may follow."""

    def __init__(self, tallies: Tallies, table: ProverTable, budget: Budget) -> None:
        self._tallies = tallies
        self._table = table
        self._budget = budget
        self.cut_short = 0  # how often the depth ran out; if never, more depth finds no more

    def attack(self, node: Node, depth: int) -> Score | None:
        """A score that the side to move is sure to win by, if one is found."""
        tallies = self._tallies
        lower, upper, cells, _ = tactics.assess(tallies, node)
        if lower > DRAW:
            return lower
        if upper <= DRAW:
            return None
        self._budget.spend_node()
        key = tallies.key(node)
        win, searched = self._table.get(key, (None, -1))
        if win or searched >= depth:
            self.cut_short += not win and searched != ANY_DEPTH
            return win

        cut_short_before = self.cut_short
        empty, my_tally, their_tally = node
        if tallies.can_finish(their_tally):
            # A forced block costs no depth, or counter-threats would hide every long win.
            win = self.defend(tallies.play(node, only_member(cells)), depth)
        elif not (win := self.chain_of_threats(node)):
            win = self._try_moves(node, cells & tallies.building_cells(my_tally, empty), depth)
        self._table.store(key, (win, depth if self.cut_short > cut_short_before else ANY_DEPTH))
        return win

    def _try_moves(self, node: Node, cells: int, depth: int) -> Score | None:
        if cells and depth == 0:
            self.cut_short += 1
            return None
        for cell in heuristic.ordered(self._tallies, node, cells):
            if win := self.defend(self._tallies.play(node, cell), depth - 1):
                return win
        return None

    def defend(self, node: Node, depth: int) -> Score | None:
        """The attacker's score if every defence of the side to move fails."""
        _, upper, cells, answers = tactics.assess(self._tallies, node)
        if upper < DRAW:
            return -upper
        if not answers:
            return None  # the attacker's move forced nothing
        wins = []
        for cell in heuristic.ordered(self._tallies, node, cells):
            if not (win := self.attack(self._tallies.play(node, cell), depth)):
                return None
            wins.append(win)
        return min(wins)

    def chain_of_threats(self, node: Node, focus: Tally = EVERYTHING) -> Score | None:
        """A win in which every reply is the one possible block. The mover must not be able
        to finish at once.

        Each threat must lie on a line through the one before (`focus`). That misses a few
        wins, but spares trying unrelated threats in every order.
        """
        tallies = self._tallies
        empty, my_tally, their_tally = node
        if not tallies.can_threaten(my_tally):
            return None
        self._budget.spend_node()
        must_block = tallies.finishing_cells(their_tally, empty)
        if has_several(must_block):
            return None
        allowed = must_block or empty
        _, forks = tactics.threats_and_forks(tallies.gaps(my_tally, empty))
        if forks & allowed:
            return WIN + empty.bit_count() - 3
        for pair in tallies.gaps(my_tally if must_block else my_tally & focus, empty):
            for cell in members(pair & allowed):
                block = only_member(without(pair, cell))
                after_block = tallies.play(tallies.play(node, cell), block)
                if win := self.chain_of_threats(after_block, tallies.through[cell]):
                    # Kept, so that the rest of the chain is found again when it is played.
                    self._table.store(tallies.key(node), (win, ANY_DEPTH))
                    return win
        return None
