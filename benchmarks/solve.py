"""CPU time to solve the empty board, cold. We value every first move; the peers find one."""

import math
import multiprocessing
import signal
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from statistics import median

from api_server.engine.core.grid import Grid
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.search.engine import Engine
from benchmarks.peers import solve_with_easyai, solve_with_open_spiel

ROUNDS = 3
GIVE_UP_SECONDS = 60

Solver = Callable[[Grid], None]


def solve_with_ours(grid: Grid) -> None:
    assert Engine().search(InARow(grid)).value.is_exact


def _timed(solver: Solver, grid: Grid) -> float:
    signal.alarm(GIVE_UP_SECONDS)  # ends this process; a CPU limit would coarsen its clock
    began = time.process_time()
    solver(grid)
    return time.process_time() - began


def cold_seconds(solver: Solver, grid: Grid) -> float:
    """In a new process, so that no cache of any kind is warm."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        try:
            return pool.submit(_timed, solver, grid).result()
        except BrokenProcessPool:
            return math.inf


def main() -> None:
    solvers = {
        "ours": solve_with_ours,
        "easyAI": solve_with_easyai,
        "OpenSpiel": solve_with_open_spiel,
    }
    for grid in (Grid(), Grid(4, 4, 3), Grid(4, 4, 4)):
        times: dict[str, list[float]] = {name: [] for name in solvers}
        for _ in range(ROUNDS):
            for name, solver in solvers.items():
                if math.inf not in times[name]:
                    times[name].append(cold_seconds(solver, grid))
        print(f"{grid.rows}x{grid.columns}, {grid.win_length} in a row")
        for name, seconds in times.items():
            if math.inf in seconds:
                print(f"  {name:10} not done in {GIVE_UP_SECONDS} s")
            else:
                ratio = median(seconds) / median(times["ours"])
                print(f"  {name:10}{median(seconds) * 1000:9.1f} ms{ratio:9.0f} times ours")
