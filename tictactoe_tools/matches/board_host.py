"""Runs in a bot's confined process, and calls its `choose_move(board)` with the engine's Board."""

import operator
import random
import reprlib
import runpy
import sys

from api_server.engine.catalogue import VARIANTS
from api_server.engine.core.board import Board
from api_server.engine.core.record import GameRecord
from tictactoe_tools.audit.inside import host


class BoardHost(host.Host):
    def load(self, variant: str, seed: float) -> host.Reply:
        self._start = Board.new_game(VARIANTS[variant].start)
        random.seed(seed)
        sys.path.insert(0, str(self._files[0].parent))
        self._choose_move = runpy.run_path(str(self._files[0]))["choose_move"]
        return {}

    def play(self, moves: list[int]) -> host.Reply:
        chosen = self._choose_move(GameRecord.replay(self._start, moves).board)
        try:
            return {"cell": operator.index(getattr(chosen, "cell", chosen))}
        except TypeError:
            return {"illegal_move": f"returned {reprlib.repr(chosen)}, which is not a cell"}


def main(settings: str) -> None:
    host.main(settings, BoardHost, hidden=())
