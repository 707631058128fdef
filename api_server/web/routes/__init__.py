"""One module a route, each with its request and its reply. Importing one declares it."""

from . import analyze, game_state, health, positions, predict_move, review, variants  # noqa: F401
