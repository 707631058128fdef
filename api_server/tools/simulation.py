"""Games of the engine against a random player."""

import random
from collections.abc import Iterator

from api_server.engine.game.rules import Position, Rules, ending
from api_server.engine.levels import Level, easy, tickets
from api_server.engine.search.limits import Deadline

RESULTS = {1: "wins", -1: "losses", 0: "draws"}


def play_games(
    games: int, first: str, rules: Rules, level: Level, seed: int | None, time_limit_ms: int
) -> Iterator[str]:
    """Each game's result for the engine. `first` is "ai", "random" or "alternate"."""
    rng = random.Random(seed)
    for game in range(games):
        ai_to_move = game % 2 == 0 if first == "alternate" else first == "ai"
        position = Position(rules)
        while not (end := ending(position)):
            deadline = Deadline.for_search(rules, time_limit_ms)
            cells = tickets(position, level if ai_to_move else easy, deadline)
            position = position.play(rng.choice(cells))
            ai_to_move = not ai_to_move
        yield RESULTS[end.result if ai_to_move else -end.result]
