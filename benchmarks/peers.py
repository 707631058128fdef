"""Our boards, as easyAI and OpenSpiel want them."""

from typing import Any

import pyspiel
from easyAI import Negamax, TranspositionTable, TwoPlayerGame
from open_spiel.python.algorithms.minimax import alpha_beta_search

from api_server.engine.core.grid import Grid, lines_of


class EasyGame(TwoPlayerGame):  # type: ignore[misc]
    """With bitboards, undo and a cheap key, so that easyAI's search is what is measured."""

    def __init__(self, grid: Grid) -> None:
        self.players = [None, None]
        self.current_player = 1
        self._cells = range(grid.size)
        self._lines = lines_of(grid)
        self._marks = [0, 0, 0]

    def possible_moves(self) -> list[int]:
        taken = self._marks[1] | self._marks[2]
        return [cell for cell in self._cells if not taken >> cell & 1]

    def make_move(self, cell: int) -> None:
        self._marks[self.current_player] ^= 1 << cell

    unmake_move = make_move

    def scoring(self) -> int:
        theirs = self._marks[self.opponent_index]
        return -100 if any(line & theirs == line for line in self._lines) else 0

    def is_over(self) -> bool:
        return bool(self.scoring()) or not self.possible_moves()

    def ttentry(self) -> tuple[int, int]:
        return self._marks[1], self._marks[2]


def solve_with_easyai(grid: Grid) -> None:
    Negamax(grid.size, tt=TranspositionTable())(EasyGame(grid))


def open_spiel_game(grid: Grid) -> Any:
    return pyspiel.load_game("mnk", {"m": grid.columns, "n": grid.rows, "k": grid.win_length})


def solve_with_open_spiel(grid: Grid) -> None:
    alpha_beta_search(open_spiel_game(grid), maximum_depth=grid.size)


def mcts_bot(game: Any, seed: int, simulations: int = 10**9, seconds: float = -1) -> Any:
    return pyspiel.MCTSBot(
        game,
        pyspiel.RandomRolloutEvaluator(1, seed),
        uct_c=2**0.5,
        max_simulations=simulations,
        max_memory_mb=2000,
        solve=True,
        seed=seed,
        verbose=False,
        max_wall_clock_time=seconds,
    )
