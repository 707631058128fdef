"""Every variant and level on offer. The API, the pages, the terminal and the window list these.

Cookies and rooms store the keys, so a key never changes. docs/extending.md shows how to add one.
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from api_server.engine.coach.explainer import explainer_for
from api_server.engine.core.grid import Grid
from api_server.engine.core.position import Position
from api_server.engine.errors import InputError, quote
from api_server.engine.games.in_a_row.exact import ExactRow
from api_server.engine.games.in_a_row.rules import InARow
from api_server.engine.games.misere.rules import Misere
from api_server.engine.games.ultimate.counted import CountedUltimate
from api_server.engine.games.ultimate.rules import Ultimate
from api_server.engine.games.vanishing import Vanishing
from api_server.engine.levels import strategies
from api_server.engine.levels.turn import Strategy


class Variant(NamedTuple):
    name: str
    start: Position
    solved: bool = False  # the top level is proven never to lose here, opening or replying


class Level(NamedTuple):
    name: str
    strategy: Strategy
    solved_name: str | None = None  # a prouder name, which is true only on a solved variant


VARIANTS = {
    "classic": Variant("Classic", InARow(Grid(3, 3, 3)), solved=True),
    "4x4": Variant("4x4", InARow(Grid(4, 4, 4)), solved=True),
    "5x5": Variant("5x5 with four", InARow(Grid(5, 5, 4))),
    "gomoku": Variant("Gomoku 15x15", InARow(Grid(15, 15, 5))),
    "misere": Variant("Misère", Misere(Grid(3, 3, 3)), solved=True),
    "vanishing": Variant("Vanishing", Vanishing()),
    "ultimate": Variant("Ultimate", Ultimate()),
    "exact_five": Variant("Exact five", ExactRow(Grid(15, 15, 5))),
    "ultimate_count": Variant("Ultimate by count", CountedUltimate()),
}
# From the weakest to the strongest.
LEVELS = {
    "easy": Level("Easy", strategies.easy),
    "medium": Level("Medium", strategies.medium),
    "hard": Level("Hard", strategies.hard),
    "unbeatable": Level("Strongest", strategies.unbeatable, solved_name="Unbeatable"),
}
DEFAULT_LEVEL = "unbeatable"
PUZZLES_FILE = Path(__file__).with_name("puzzles.json")  # `make puzzles` writes it
# The words for every principle that advice on any of these games may give.
_EXPLAINERS = [explainer_for(variant.start) for variant in VARIANTS.values()]
PRINCIPLES = {key: rule for each in _EXPLAINERS for key, rule in each.rules_of_thumb.items()}
PRINCIPLES |= {key: rule for each in _EXPLAINERS for key, rule in each.terms.items()}

for _key in (*VARIANTS, *LEVELS):
    if not re.fullmatch("[a-z0-9_]+", _key):
        raise ValueError(f"The key {_key!r} may hold only small letters, digits and underscores.")


def variant_named(key: object) -> Variant:
    if isinstance(key, str) and key in VARIANTS:
        return VARIANTS[key]
    raise InputError(
        "invalid_shape", f"There is no variant {quote(key)}; use one of {', '.join(VARIANTS)}."
    )


@cache
def puzzles_of(key: str) -> dict[int, list[str]]:
    """Give a variant's puzzles by their length. Each is the cells of a game that X opened."""
    lengths = json.loads(PUZZLES_FILE.read_text()).get(key, {})
    return {int(length): games for length, games in lengths.items()}


def variant_key(start: Position) -> str | None:
    return next((key for key, variant in VARIANTS.items() if variant.start == start), None)


def strategy_named(key: object) -> Strategy:
    if isinstance(key, str) and key in LEVELS:
        return LEVELS[key].strategy
    raise InputError(
        "unknown_difficulty",
        f"There is no difficulty {quote(key)}; use one of {', '.join(LEVELS)}.",
    )
