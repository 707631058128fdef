"""Games against OpenSpiel's C++ MCTS bot, at equal time a move, the opener alternating."""

import random
import time
from collections import Counter
from statistics import mean

from api_server.engine.core.board import TIE, Board
from api_server.engine.core.grid import Grid
from api_server.engine.core.limits import Limits
from api_server.engine.core.players import Player, Weights, play_out
from api_server.engine.core.record import GameRecord
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.levels.strategies import unbeatable
from api_server.engine.levels.turn import as_player
from benchmarks.peers import mcts_player

GAMES = 20
SECONDS = 0.5


def timed(player: Player, times: list[float]) -> Player:
    def timed_player(board: Board) -> Weights:
        began = time.monotonic()
        weights = player(board)
        times.append(time.monotonic() - began)
        return weights

    return timed_player


def play(grid: Grid, number: int, times: dict[str, list[float]]) -> str:
    ours, theirs = ("X", "O") if number % 2 == 0 else ("O", "X")
    players = {
        ours: timed(as_player(unbeatable, Limits(SECONDS)), times["ours"]),
        theirs: timed(mcts_player(grid, SECONDS, seed=number), times["MCTS"]),
    }
    game = play_out(GameRecord.replay(Board.new_game(InARow(grid))), players, random.Random(number))
    return {ours: "won", TIE: "drawn"}.get(str(game.board.winner), "lost")


def main() -> None:
    for grid in (Grid(5, 5, 4), Grid(9, 9, 5)):
        times: dict[str, list[float]] = {"ours": [], "MCTS": []}
        results = Counter(play(grid, number, times) for number in range(GAMES))
        points = (results["won"] + results["drawn"] / 2) / GAMES
        pace = ", ".join(f"{side} {mean(spent) * 1000:.0f} ms" for side, spent in times.items())
        print(
            f"{grid.rows}x{grid.columns}, {grid.win_length} in a row: {results['won']} won, "
            f"{results['drawn']} drawn, {results['lost']} lost; {points:.1%} of the points; "
            f"mean time a move: {pace}"
        )
