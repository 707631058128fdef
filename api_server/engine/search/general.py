"""The search that serves any game. A game may bring a subclass that knows more about it."""

from typing import Any

from api_server.engine.core.limits import Budget
from api_server.engine.core.position import WON, Position, parts_of
from api_server.engine.core.values import UNKNOWN, Value, final_score
from api_server.engine.search import negamax
from api_server.engine.search.one_move import Threats, threats_by_playing
from api_server.engine.search.root_moves import RootMoves
from api_server.engine.search.table import Tables

NEGAMAX_CAPACITY = 30_000


class Search:
    """The default search is negamax. A subclass sets the flags, each of which implies the next."""

    is_tiny = False  # the game has so few positions that every answer can be kept
    ignores_limits = False  # it always solves a position, whatever the limits
    is_small = False  # it can solve any position while a person waits

    needs_little_time = False  # it takes so little that a busy server need not make room for it

    def threats(self, position: Position, lines_only: bool = False) -> Threats:
        return threats_by_playing(position, lines_only)

    def can_solve(self, position: Position) -> bool:
        """Whether so few moves are left that an exact solver is worth a try."""
        return False

    def root_moves(self, position: Position) -> RootMoves:
        """List the moves, with what is known of each before any search."""
        values = dict.fromkeys(sorted(position.moves()), UNKNOWN)
        for cell in values:
            if ending := position.play(cell).ending():
                score = -final_score(ending, position.plies_left() - 1)
                values[cell] = Value(score, score)
        orbits = {cell: (cell,) for cell in values}
        return RootMoves(position, values, orbits, self.threats(position).blocks)

    def is_forced(
        self, position: Position, result: int, plies: int, tables: Tables, budget: Budget
    ) -> bool:
        """Say for certain whether best play gives the mover this result within so many plies."""
        if (ending := position.ending()) or not plies:
            return bool(ending and ending.result == result)
        budget.spend_node()
        after = map(position.play, position.moves())
        forced = (self.is_forced(child, -result, plies - 1, tables, budget) for child in after)
        return any(forced) if result == WON else all(forced)

    def run(self, root: Any, tables: Tables, budget: Budget, every_move: bool) -> None:
        """Search within the budget, and record the proofs and guesses in `root`."""
        with budget.part(1) as part:
            table = tables.named("negamax", NEGAMAX_CAPACITY)
            negamax.deepen_iteratively(root, table, part, every_move)


def search_for(position: Position) -> Search:
    return parts_of(position).search or Search()


def threats_in(position: Position) -> Threats:
    return search_for(position).threats(position)
