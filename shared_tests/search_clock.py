"""Turns the engine's time limits into counts, so that no result depends on the machine's speed."""

import sys
import time

import api_server.engine  # noqa: F401 (its modules must be loaded to be found)


class SearchClock:
    """Moves only when it is read, which a search does once for each position."""

    def __init__(self, replace=setattr, positions_a_second=3000):
        self.positions_a_second = positions_a_second
        self._now = 0.0
        readers = [
            module
            for name, module in list(sys.modules.items())
            if name.startswith("api_server.engine.")
            and getattr(module, "monotonic", None) is time.monotonic
        ]
        assert readers, "the engine no longer tells the time by `from time import monotonic`"
        for module in readers:
            replace(module, "monotonic", self)

    def __call__(self):
        self._now += 1 / self.positions_a_second
        return self._now

    def stop(self):
        """For searches that end by a count of their own, or by a proof."""
        self.positions_a_second = float("inf")
