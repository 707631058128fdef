"""Limits say when a search must stop, and a budget tracks how much of them it has used."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import monotonic
from typing import NamedTuple


class Limits(NamedTuple):
    """A search ends at the first of these limits that it meets.

    `nodes` counts the positions searched. `stop` is called at every one of them and ends
    the search by returning True; a server can use the same call to attend to other work.
    """

    seconds: float = math.inf
    nodes: int | None = None
    stop: Callable[[], bool] | None = None


NO_LIMITS = Limits()


class OutOfBudgetError(Exception):
    """Unwinds a search that has met a limit."""


class Budget:
    """A budget tracks how much of its limits a search has used, and what is left."""

    def __init__(self, limits: Limits) -> None:
        self.nodes_used = 0
        self._deadline = monotonic() + limits.seconds
        self._counts_nodes = limits.nodes is not None
        self._max_nodes = sys.maxsize if limits.nodes is None else limits.nodes
        self.stop = limits.stop

    def is_cut_short(self) -> bool:
        """Say whether the clock or the stop signal ended the search, which a rerun may not meet."""
        return monotonic() >= self._deadline or (self.stop is not None and self.stop())

    def is_spent(self) -> bool:
        return self.nodes_used >= self._max_nodes or self.is_cut_short()

    def spend_node(self, weight: int = 1) -> None:
        # `is_spent`, written out because this runs at every node
        if (
            self.nodes_used >= self._max_nodes
            or monotonic() >= self._deadline
            or (self.stop and self.stop())
        ):
            raise OutOfBudgetError
        self.nodes_used += weight

    def allow(self, nodes: int) -> None:
        """Raise the limit on nodes, if need be, so that this many are left."""
        self._max_nodes = max(self._max_nodes, self.nodes_used + nodes)

    def share(self, fraction: float) -> Limits:
        """The limits for a task that may use this fraction of what is left.

        Where nodes are counted, only they are divided. A share of the time would end the
        task at another node on every run, though the time as a whole had not run out.
        """
        seconds = self._deadline - monotonic()
        if not self._counts_nodes:
            return Limits(seconds * fraction, None, self.stop)
        nodes = math.ceil((self._max_nodes - self.nodes_used) * fraction)
        return Limits(seconds, nodes, self.stop)

    @contextmanager
    def part(self, fraction: float) -> Iterator["Budget"]:
        """Lend a stage part of the budget. Once that is spent, go on after the `with`."""
        part = Budget(self.share(fraction))
        with suppress(OutOfBudgetError):
            yield part
        self.nodes_used += part.nodes_used
