"""One module a route, each with its request and its reply. Importing one declares it."""

from api_server.web.routes import analyze, game_state, health, positions, predict_move, review

__all__ = ["analyze", "game_state", "health", "positions", "predict_move", "review"]
