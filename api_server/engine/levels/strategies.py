"""How each level plays in any game. A strategy gives a weight to each cell that it might choose.

A game may put strategies of its own in the place of these: see `Parts`.
"""

from collections import Counter
from collections.abc import Mapping

from api_server.engine.core.bits import bits_of, members
from api_server.engine.core.players import Weights, evenly
from api_server.engine.core.values import Score
from api_server.engine.levels.traps import best_traps
from api_server.engine.levels.turn import Turn
from api_server.engine.search.general import search_for, threats_in

GLANCE_NODES = 1000
AS_GOOD: Score = 15  # moves that seem this close are both played, so that games differ


def easy(turn: Turn) -> Weights:
    """Play any legal move."""
    return evenly(turn.position.moves())


def careful(turn: Turn) -> Weights:
    """Play a win, else a block, else any move that does not lose at once."""
    wins, losses, blocks = threats_in(turn.position)
    safe = set(turn.position.moves()) - set(members(losses))
    return evenly(members(wins or blocks)) or evenly(sorted(safe)) or easy(turn)


def medium(turn: Turn) -> Weights:
    """Win or block if possible. Else play any safe move, or in a large game one that looks best."""
    position, weights = turn.position, careful(turn)
    if search_for(position).is_small:
        return weights
    wins, losses, blocks = threats_in(position)
    if wins or blocks or losses == bits_of(position.moves()):
        return weights
    return nearly_best({cell: -position.play(cell).heuristic() for cell in weights})


def mostly_best(turn: Turn) -> Weights:
    """Play the `unbeatable` level's move four times in five, and otherwise the `medium` level's."""
    strong, casual = turn.weights(unbeatable), turn.weights(medium)
    weights = Counter(dict.fromkeys(strong, 4 * len(casual)))
    weights.update(dict.fromkeys(casual, len(strong)))
    return weights


def hard(turn: Turn) -> Weights:
    """Play the best move most of the time, or in a large game what a short search prefers."""
    if search_for(turn.position).is_small:
        return mostly_best(turn)
    seen = turn.glance(GLANCE_NODES)
    guesses = {cell: found.guess for cell in seen.ranking if (found := seen.estimate_of(cell))}
    return nearly_best(guesses) if seen.ranking[0] in guesses else evenly(seen.choices)


def setting_traps(turn: Turn) -> Weights:
    """Play the best move that sets the best traps. The game must be tiny."""
    return evenly(best_traps(turn.search()))


def unbeatable(turn: Turn) -> Weights:
    """Play the fastest win, else a draw, else the slowest loss."""
    return evenly(turn.search().choices)


def nearly_best(guesses: Mapping[int, Score]) -> Weights:
    good_enough = max(guesses.values()) - AS_GOOD
    return evenly(cell for cell, guess in guesses.items() if guess >= good_enough)
