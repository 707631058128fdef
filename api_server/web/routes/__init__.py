"""One module a route, each with its request and its reply. Importing one declares it."""

from . import (  # noqa: F401
    analyze,
    game_state,
    health,
    positions,
    predict_move,
    puzzle,
    quiz,
    record,
    review,
    trace,
    variants,
)
