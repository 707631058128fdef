"""Plays the engine's players against each other, inside the test's process."""

from contextlib import nullcontext

from api_server.engine.core.players import pick
from api_server.engine.core.record import GameRecord
from tictactoe_tools.matches.referee import Entrant, Pairing, play_game


def play_out(game, players, rng):
    first = game.boards[0]

    def sit(mark):
        return lambda _: nullcontext(
            lambda now: pick(
                players[mark](now.board._replace(mover=mark, opponent=other[mark])), rng
            )
        )

    other = {first.mover: first.opponent, first.opponent: first.mover}
    x, o = (Entrant(mark, sit(mark)) for mark in other)
    return GameRecord.replay(first, play_game(Pairing(x, o, first.position, game.moves)).moves)
