"""Ultimate's rules and top level against OpenSpiel's, and each level against the one below."""

import random
import time
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import click
import pyspiel

from api_server.engine.catalogue import LEVELS
from api_server.engine.core.board import TIE, Board
from api_server.engine.core.limits import Limits
from api_server.engine.core.players import Player, pick, random_player
from api_server.engine.games.ultimate.layout import PLACES
from api_server.engine.games.ultimate.rules import Ultimate
from api_server.engine.search.engine import Engine
from benchmarks.gomoku import in_words, our_player
from benchmarks.peers import mcts_bot

GAME = pyspiel.load_game("ultimate_tic_tac_toe")
CELLS = {place: cell for cell, place in PLACES.items()}
RANDOM_GAMES = 2000
# It is given our board and OpenSpiel's, and names a cell.
Side = Callable[[Board, Any], int]


def is_free(state: Any) -> bool:
    """Then OpenSpiel takes two actions for a move: a small board, and a square in it."""
    return "Choose local board" in state.action_to_string(state.legal_actions()[0])


def play(sides: dict[str, Side]) -> str:
    """The winner. At every move both programs must allow the same cells."""
    board, state, named = Board.new_game(Ultimate()), GAME.new_initial_state(), 0
    while not state.is_terminal():
        choices = (
            {b: state.child(b) for b in state.legal_actions()} if is_free(state) else {named: state}
        )
        allowed = [CELLS[b, square] for b in choices for square in choices[b].legal_actions()]
        assert sorted(allowed) == board.legal_moves, "the rules differ"
        cell = sides[board.mover](board, state)
        small_board, named = PLACES[cell]
        board, state = board.play(cell), choices[small_board].child(named)
    assert board.winner == {1: "X", 0: TIE, -1: "O"}[state.returns()[0]], "the results differ"
    return str(board.winner)


def ours(player: Player, seed: int) -> Side:
    rng = random.Random(seed)
    return lambda board, _: pick(player(board), rng)


def mcts(simulations: int, seed: int, times: list[float]) -> Side:
    bot = mcts_bot(GAME, seed, simulations)

    def side(board: Board, state: Any) -> int:
        began = time.process_time()
        small_board = bot.step(state) if is_free(state) else board.boards_in_play[0]
        square = bot.step(state.child(small_board) if is_free(state) else state)
        times.append(time.process_time() - began)
        return CELLS[small_board, square]

    return side


def match(level: str, rival: Callable[[int], Side], games: int) -> str:
    results: Counter[str] = Counter()
    for number in range(games):
        we, they = "XO" if number % 2 else "OX"
        winner = play({we: our_level(level)(-number), they: rival(number)})
        results[{we: "won", TIE: "drawn"}.get(winner, "lost")] += 1
    return in_words(results)


def our_level(level: str) -> Callable[[int], Side]:
    return lambda seed: ours(our_player(level), seed)


def main() -> None:
    options = click.get_current_context().params
    for seed in range(RANDOM_GAMES):
        play(dict.fromkeys("XO", ours(random_player, seed)))
    began = time.process_time()
    nodes = Engine().search(Ultimate().play(40), Limits(seconds=2), every_move=False).nodes
    rate = nodes / (time.process_time() - began)
    click.echo(f"The rules agree in {RANDOM_GAMES} random games. {rate:,.0f} positions a second.")
    if simulations := options["simulations"]:
        times: list[float] = []
        result = match("unbeatable", lambda seed: mcts(simulations, seed, times), options["games"])
        click.echo(
            f"Against MCTS, which took {1000 * sum(times) / len(times):.0f} ms a move: {result}"
        )
        return
    for lower, higher in pairwise(LEVELS):
        click.echo(f"{higher} against {lower}: {match(higher, our_level(lower), options['games'])}")
