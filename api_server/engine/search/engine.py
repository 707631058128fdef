"""The engine's one call: `Engine.search(position, limits)`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from typing import Self

from api_server.engine.core.limits import NO_LIMITS, Budget, Limits
from api_server.engine.core.position import Position
from api_server.engine.core.values import Value
from api_server.engine.search.general import search_for
from api_server.engine.search.result import SearchResult
from api_server.engine.search.table import Tables


class Engine:
    """Owns the tables. What they hold stays true, so any searches may share them, even at once."""

    def __init__(self) -> None:
        self._tables = Tables()

    def search(
        self,
        position: Position,
        limits: Limits = NO_LIMITS,
        *,
        every_move: bool = True,
        known: Mapping[int, Value] | None = None,
    ) -> SearchResult:
        """Find out as much about an unfinished position's moves as the limits allow.

        Some games are always solved, whatever the limits. Without `every_move` the search ends once
        the best moves are proven. `known` holds values of moves that were proven elsewhere.
        """
        search = search_for(position)
        budget = Budget(NO_LIMITS if search.is_tiny else limits)
        root = search.root_moves(position)
        for cell, value in (known or {}).items():
            root.prove(cell, value)
        search.run(root, self._tables, budget, every_move)
        return root.result(budget.nodes_used)


class Searcher:
    """Several searches that answer one question, under one set of limits."""

    def __init__(self, engine: Engine, limits: Limits) -> None:
        # What a count of nodes achieves must not depend on what the tables already hold.
        self._engine = engine if limits.nodes is None else Engine()
        self.budget = Budget(limits)

    @contextmanager
    def part(self, share: float) -> Iterator[Self]:
        """Yield a copy of this searcher that may use this share of the remaining budget."""
        part = copy(self)
        with self.budget.part(share) as part.budget:
            yield part

    @property
    def nodes_left(self) -> int:
        """This many nodes remain in the budget, or 0 if nodes are not counted."""
        return self.budget.share(1).nodes or 0

    def can_search(self, position: Position) -> bool:
        return search_for(position).ignores_limits or not self.budget.is_spent()

    def search(
        self,
        position: Position,
        share: float = 1,
        *,
        nodes: int | None = None,
        every_move: bool = True,
        known: Mapping[int, Value] | None = None,
    ) -> SearchResult:
        """Search with this share of the budget that is left, and no more than these nodes."""
        limits = self.budget.share(share)
        if nodes is not None and limits.nodes is not None:
            limits = limits._replace(nodes=min(nodes, limits.nodes))
        result = self._engine.search(position, limits, every_move=every_move, known=known)
        self.budget.nodes_used += result.nodes
        return result
