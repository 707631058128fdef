"""A bot for any game: tictactoe match examples/any_game_bot.py easy --variant ultimate"""

import random

from api_server.engine.core.board import Board


def choose_move(board: Board) -> int:
    """Win if a move does, and otherwise play at random."""
    wins = [cell for cell in board.legal_moves if board.play(cell).winner == board.mover]
    return random.choice(wins or board.legal_moves)
