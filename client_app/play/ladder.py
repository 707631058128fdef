"""The levels as a ladder. A rung is climbed by a win, and the top one by a draw too."""

from typing import NamedTuple

from client_app.game.catalogue import Catalogue, Level
from client_app.game.saved import Game, Saved

FACES = 4


class Rung(NamedTuple):
    level: Level
    face: int  # from 0, the gentlest
    is_climbed: bool


def rungs(saved: Saved, catalogue: Catalogue, board: str) -> list[Rung]:
    found, top = [], len(catalogue.levels) - 1
    for height, level in enumerate(catalogue.levels):
        best = saved.best_result(f"{board}/{level.key}")
        is_climbed = best == "won" or (height == top and best == "drawn")
        found.append(Rung(level, height * (FACES - 1) // top if top else FACES - 1, is_climbed))
    return found


def level_above(game: Game, catalogue: Catalogue) -> Level | None:
    """Return the next level up, if the player has just beaten the AI."""
    keys = [level.key for level in catalogue.levels[:-1]]
    has_won = game.winner is not None and game.winner == game.player_mark and not game.practice
    if has_won and game.choices.difficulty in keys:
        return catalogue.levels[keys.index(game.choices.difficulty) + 1]
    return None


def has_held_the_top(game: Game, catalogue: Catalogue) -> bool:
    is_top = game.player_mark is not None and game.choices.difficulty == catalogue.levels[-1].key
    return is_top and game.winner == "tie" and not game.practice
