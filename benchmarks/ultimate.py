"""Ultimate's rules and top level against OpenSpiel's, and each level against the one below."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from random import Random
from typing import Any

import click
import pyspiel

from api_server.engine.catalogue import DEFAULT_LEVEL
from api_server.engine.core.board import TIE, Board
from api_server.engine.core.record import GameRecord
from api_server.engine.games.ultimate.layout import PLACES
from api_server.engine.games.ultimate.rules import Ultimate
from benchmarks.matches import ours, report, report_ladder
from benchmarks.peers import mcts_bot
from tictactoe_tools.matches.referee import RANDOM, Entrant, Pairing, Seat, play_games

GAME = pyspiel.load_game("ultimate_tic_tac_toe")
CELLS = {place: cell for cell, place in PLACES.items()}
RANDOM_GAMES = 2000


def is_free(state: Any) -> bool:
    """Then OpenSpiel takes two actions for a move: a small board, and a square in it."""
    return "Choose local board" in state.action_to_string(state.legal_actions()[0])


def state_after(moves: Sequence[int]) -> Any:
    """Replay a game in OpenSpiel. At every move both programs must allow the same cells."""
    board, state, named = Board.new_game(Ultimate()), GAME.new_initial_state(), 0
    for cell in moves:
        choices = (
            {b: state.child(b) for b in state.legal_actions()} if is_free(state) else {named: state}
        )
        allowed = [CELLS[b, square] for b in choices for square in choices[b].legal_actions()]
        assert sorted(allowed) == board.legal_moves, "the rules differ"
        small_board, named = PLACES[cell]
        board, state = board.play(cell), choices[small_board].child(named)
    winner = {1: "X", 0: TIE, -1: "O"}[state.returns()[0]] if state.is_terminal() else None
    assert board.winner == winner, "the results differ"
    return state


def mcts_seat(simulations: int, rng: Random) -> AbstractContextManager[Seat]:
    bot = mcts_bot(GAME, rng.getrandbits(30), simulations)

    def seat(game: GameRecord) -> int:
        state = state_after(game.moves)
        small_board = bot.step(state) if is_free(state) else game.board.boards_in_play[0]
        return CELLS[small_board, bot.step(state.child(small_board) if is_free(state) else state)]

    return nullcontext(seat)


def main() -> None:
    pairings = (Pairing(RANDOM, RANDOM, Ultimate(), seed=n) for n in range(RANDOM_GAMES))
    for game in play_games(pairings):
        state_after(game.moves)
    click.echo(f"The rules agree in {RANDOM_GAMES} random games.")
    if simulations := click.get_current_context().params["simulations"]:
        mcts = Entrant("MCTS", partial(mcts_seat, simulations), takes_openings=False)
        report(ours(DEFAULT_LEVEL), mcts, Ultimate())
    else:
        report_ladder(Ultimate())
