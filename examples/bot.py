"""A bot that passes: tictactoe audit examples/bot.py"""

from functools import cache

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def empty_cells(board: str) -> list[int]:
    return [cell for cell in range(9) if board[cell] == " "]


@cache  # safe, because without pruning every score is exact
def score(board: str, cell: int, mark: str) -> int:
    """What playing `cell` is worth to `mark`. A faster win is worth more."""
    board = board[:cell] + mark + board[cell + 1 :]
    if any(board[a] == board[b] == board[c] == mark for a, b, c in LINES):
        return 1 + board.count(" ")
    other = "O" if mark == "X" else "X"
    return -max((score(board, reply, other) for reply in empty_cells(board)), default=0)


def choose_move(cells: list[str], mark: str) -> int:
    board = "".join(cells)
    return max(empty_cells(board), key=lambda cell: score(board, cell, mark))
