"""The engine: standard library only, and no I/O beyond reading its own weights and puzzles.

The names below are the project's whole public Python surface (docs/python.md).
"""

from api_server.engine.errors import InputError
from api_server.engine.public import analyze, choose_move, review
from api_server.engine.reading.boards import read_board

__all__ = ["InputError", "analyze", "choose_move", "read_board", "review"]
