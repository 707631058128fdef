"""A whole unbeatable player, which docs/search.md explains. Try: python minimax.py X...O...X O"""

import re
import sys

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
OTHER = {"X": "O", "O": "X"}
WORST, BEST = -10, 10
table: dict[tuple[str, str], tuple[int, int]] = {}  # (board, mover) -> (at least, at most)


def moves(board: str, mover: str) -> dict[int, str]:
    """Each empty cell, with the board after the mover takes it."""
    return {i: board[:i] + mover + board[i + 1 :] for i in range(9) if board[i] == "."}


def negamax(board: str, mover: str, alpha: int = WORST, beta: int = BEST) -> int:
    """The mover's score. At or below alpha it means "at most"; at or above beta, "at least"."""
    if any(board[a] == board[b] == board[c] == OTHER[mover] for a, b, c in LINES):
        return -1 - board.count(".")  # the mover has lost, and an early loss is worse
    if "." not in board:
        return 0
    at_least, at_most = table.get((board, mover), (WORST, BEST))
    if at_least == at_most or at_least >= beta:
        return at_least
    if at_most <= alpha:
        return at_most
    best = WORST
    for after in moves(board, mover).values():
        best = max(best, -negamax(after, OTHER[mover], -beta, -max(alpha, best)))
        if best >= beta:
            break  # the opponent has a better choice than to allow this position
    table[board, mover] = (best if best > alpha else at_least, best if best < beta else at_most)
    return best


def best_move(board: str, mover: str) -> int:
    options = moves(board, mover)
    return max(options, key=lambda cell: -negamax(options[cell], OTHER[mover]))


if __name__ == "__main__":
    words = [word.replace("/", "") for word in sys.argv[1:]]
    if not re.fullmatch(r"[XO.]{9} [XO]", " ".join(words)) or "." not in words[0]:
        sys.exit("Give nine X, O or dots, with a dot among them, and the mover: X...O...X O")
    print(best_move(*words))
