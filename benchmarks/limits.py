"""What is proven within the time limits, from a cold table, and how well they are kept."""

import random
import time
from functools import partial
from typing import Any

from api_server.engine import analyze, choose_move, review
from api_server.engine.coach.analysis import analyze_position
from api_server.engine.core.board import Board
from api_server.engine.core.grid import Grid
from api_server.engine.core.limits import Limits
from api_server.engine.core.position import Position, canonical
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.games.misere.rules import Misere
from api_server.engine.levels.strategies import unbeatable
from api_server.engine.levels.turn import choose
from api_server.engine.reading.shapes import shape_fields
from api_server.engine.search.engine import Engine


def openings(start: Position, marks: int) -> set[Position]:
    """All positions of up to this many marks, but for symmetry: the slowest to solve."""
    found = {start}
    for _ in range(marks):
        found |= {canonical(position.play(cell)) for position in found for cell in position.moves()}
    return found


def report_proofs(start: Position, marks: int, limit: int) -> None:
    one_move = partial(choose, strategy=unbeatable, seed=None)
    for name, ask in (("a move", one_move), ("every move", analyze_position)):
        proven, times = 0, []
        for position in openings(start, marks):
            began = time.process_time()
            answer = ask(Engine(), position, Limits(limit / 1000))
            times.append(time.process_time() - began)
            values = getattr(answer, "moves", [answer.evaluation])
            proven += all(value.outcome != "unknown" for value in values)
        print(
            f"{shape_fields(start)}, {name}: {proven} of {len(times)} proven in {limit} ms; "
            f"slowest {max(times) * 1000:.0f} ms of CPU"
        )


def report_overrun() -> None:
    rng = random.Random(1)
    overruns = []
    for rules, side, length in ((Misere, 6, 4), (InARow, 9, 5), (InARow, 15, 5), (Misere, 15, 8)):
        start = rules(Grid(side, side, length))
        shape: dict[str, Any] = shape_fields(start)
        board = Board.new_game(start)
        moves: list[int] = []
        while not board.game_over:
            if len(moves) % 20 == 1:
                limit = rng.choice([1, 20, 100, 500])
                for work in (
                    partial(choose_move, board, time_limit_ms=limit),
                    partial(analyze, board, time_limit_ms=limit),
                    partial(review, list(moves), time_limit_ms=limit, **shape),
                ):
                    began = time.monotonic()
                    work()
                    overruns.append((time.monotonic() - began) * 1000 - limit)
            moves.append(rng.choice(board.legal_moves))
            board = board.play(moves[-1])
    print(f"Worst overrun of the time limit in {len(overruns)} searches: {max(overruns):.0f} ms")


def main() -> None:
    for length in (3, 4):
        report_proofs(InARow(Grid(4, 4, length)), marks=3, limit=500)
        report_proofs(Misere(Grid(4, 4, length)), marks=2, limit=3000)
    report_proofs(InARow(Grid(5, 5, 4)), marks=0, limit=3000)
    report_overrun()
