"""Games of the engine against a random player."""

import random
from collections.abc import Iterator

from api_server.engine.games.board import TIE, Board
from api_server.engine.games.players import Player, play_out, random_player
from api_server.engine.games.position import Position
from api_server.engine.games.record import GameRecord

RESULTS: dict[str | None, str] = {"X": "wins", "O": "losses", TIE: "draws"}  # the AI is X


def play_games(
    games: int, first: str, start: Position, ai: Player, seed: int | None
) -> Iterator[str]:
    """Each game's result for the AI. `first` is "ai", "random" or "alternate"."""
    rng = random.Random(seed)
    for number in range(games):
        ai_opens = number % 2 == 0 if first == "alternate" else first == "ai"
        game = GameRecord.replay(Board.new_game(start, "X" if ai_opens else "O"))
        yield RESULTS[play_out(game, {"X": ai, "O": random_player}, rng).board.winner]
