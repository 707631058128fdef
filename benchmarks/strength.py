"""Games against OpenSpiel's C++ MCTS bot, at equal time a move, the opener alternating."""

from contextlib import AbstractContextManager, nullcontext
from functools import partial, reduce
from random import Random

from api_server.engine.catalogue import DEFAULT_LEVEL
from api_server.engine.core.grid import Grid
from api_server.engine.games.in_a_row.rules import InARow
from benchmarks.matches import ours, report
from benchmarks.peers import mcts_bot, open_spiel_game
from tictactoe_tools.matches.referee import Entrant, Seat


def mcts_seat(grid: Grid, rng: Random) -> AbstractContextManager[Seat]:
    rules = open_spiel_game(grid)
    bot, start = mcts_bot(rules, rng.getrandbits(30), seconds=0.5), rules.new_initial_state()
    return nullcontext(lambda game: bot.step(reduce(type(start).child, game.moves, start)))


def main() -> None:
    for grid in (Grid(5, 5, 4), Grid(9, 9, 5)):
        name = f"MCTS on {grid.rows}x{grid.columns}"
        report(ours(DEFAULT_LEVEL), Entrant(name, partial(mcts_seat, grid), False), InARow(grid))
