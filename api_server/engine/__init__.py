"""The engine: standard library only, no I/O.

The names below are the project's whole public Python surface (docs/python.md).
"""

from api_server.engine.analysis import analyze
from api_server.engine.board import read_board
from api_server.engine.errors import InputError
from api_server.engine.players import choose_move
from api_server.engine.reviews import review

__all__ = ["InputError", "analyze", "choose_move", "read_board", "review"]
