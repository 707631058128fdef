"""How each level plays. A strategy gives a weight to each cell that it might choose."""

from collections import Counter

from api_server.engine.core.bits import members
from api_server.engine.core.players import Weights, evenly
from api_server.engine.games.in_a_row import levels as skills
from api_server.engine.levels.traps import best_traps
from api_server.engine.levels.turn import Turn
from api_server.engine.search.one_move import threats_in
from api_server.engine.search.threats.search import (
    is_k_in_a_row,
    is_plain_3x3,
    is_solvable,
    tactics_for,
)

GLANCE_NODES = 1000


def _is_large(turn: Turn) -> bool:
    """Where a random move would land far from the play, a level plays as a person would."""
    return is_k_in_a_row(turn.position) and not is_solvable(turn.position)


def _can_only_guess(turn: Turn) -> bool:
    """In a large game with rules of its own, the levels differ in how far ahead they guess."""
    return not (tactics_for(turn.position) or is_solvable(turn.position))


def easy(turn: Turn) -> Weights:
    """Any move."""
    if _is_large(turn):
        return skills.beginner(turn.position)
    return evenly(turn.position.moves())


def medium(turn: Turn) -> Weights:
    """A win, else a block, else any move that does not lose at once."""
    if _is_large(turn):
        return skills.casual(turn.position)
    wins, losses, blocks = threats_in(turn.position)
    safe = set(turn.position.moves()) - set(members(losses))
    if safe and not (wins or blocks) and _can_only_guess(turn):
        return skills.nearly_best({cell: -turn.position.play(cell).heuristic() for cell in safe})
    return evenly(members(wins or blocks)) or evenly(sorted(safe)) or easy(turn)


def hard(turn: Turn) -> Weights:
    """As `unbeatable` four moves in five, otherwise as `medium`."""
    if _is_large(turn):
        return skills.practised(turn.position, turn.limits)
    if _can_only_guess(turn):
        seen = turn.glance(GLANCE_NODES)
        guesses = {cell: found.guess for cell in seen.ranking if (found := seen.estimate_of(cell))}
        return skills.nearly_best(guesses) if seen.ranking[0] in guesses else evenly(seen.choices)
    strong, casual = unbeatable(turn), medium(turn)
    weights = Counter(dict.fromkeys(strong, 4 * len(casual)))
    weights.update(dict.fromkeys(casual, len(strong)))
    return weights


def unbeatable(turn: Turn) -> Weights:
    """The fastest win, else a draw, else the slowest loss; on 3x3, of those the best traps."""
    result = turn.search()
    return evenly(best_traps(result) if is_plain_3x3(turn.position) else result.choices)
