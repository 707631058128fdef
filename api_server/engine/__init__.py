"""The engine: standard library only, and no I/O beyond reading its own weights.

The names below are the project's whole public Python surface (docs/python.md).
"""

from api_server.engine.errors import InputError
from api_server.engine.games.board import read_board
from api_server.engine.public import analyze, choose_move, review

__all__ = ["InputError", "analyze", "choose_move", "read_board", "review"]
