"""Our own bots, in the shapes that students write. Each is the text of one file."""

# ruff: noqa: E501

# A sound player on nine of "X", "O" and ".", which the shapes below wrap.
CORE = """
from functools import cache
LINES = [(0,1,2), (3,4,5), (6,7,8), (0,3,6), (1,4,7), (2,5,8), (0,4,8), (2,4,6)]
@cache
def worth(text, cell, side):
    text = text[:cell] + side + text[cell + 1:]
    if any(text[a] == text[b] == text[c] == side for a, b, c in LINES):
        return 1 + text.count(".")
    rival = chr(ord("X") + ord("O") - ord(side))
    return -max((worth(text, c, rival) for c in range(9) if text[c] == "."), default=0)
def show_solution(cells, own, empty):
    text = "".join("." if c == empty else "X" if c == own else "O" for c in cells)
    return max((c for c in range(9) if text[c] == "."), key=lambda c: worth(text, c, "X"))
"""

CS50 = """
import copy
from functools import cache
X, O, EMPTY = "X", "O", None
LINES = [(0,1,2), (3,4,5), (6,7,8), (0,3,6), (1,4,7), (2,5,8), (0,4,8), (2,4,6)]
def initial_state():
    return [[EMPTY] * 3 for _ in range(3)]
def player(board):
    return O if sum(row.count(X) - row.count(O) for row in board) else X
def actions(board):
    return {(i, j) for i in range(3) for j in range(3) if board[i][j] is EMPTY}
def result(board, action):
    after = [row[:] for row in board]
    after[action[0]][action[1]] = player(board)
    return after
def winner(board):
    cells = board[0] + board[1] + board[2]
    return next((cells[a] for a, b, c in LINES if cells[a] and cells[a] == cells[b] == cells[c]), None)
def terminal(board):
    return winner(board) is not None or not actions(board)
def utility(board):
    return {X: 1, O: -1, None: 0}[winner(board)]
@cache
def value(rows):
    board = [list(row) for row in rows]
    if terminal(board):
        return utility(board)
    pick = max if player(board) == X else min
    return pick([value(tuple(map(tuple, result(board, action)))) for action in actions(board)])
def minimax(board):
    pick = max if player(board) == X else min
    return pick(actions(board), key=lambda action: value(tuple(map(tuple, result(board, action)))))
"""

ALPHA_BETA = """
LINES = [(0,1,2), (3,4,5), (6,7,8), (0,3,6), (1,4,7), (2,5,8), (0,4,8), (2,4,6)]
def minimax(board, is_max, alpha, beta):
    for a, b, c in LINES:
        if board[a] == board[b] == board[c] != ' ':
            return 10 if board[a] == 'O' else -10
    scores = []
    for cell in [c for c in range(9) if board[c] == ' ']:
        board[cell] = 'O' if is_max else 'X'
        scores.append(minimax(board, not is_max, alpha, beta))
        board[cell] = ' '  # undo
        alpha, beta = (max(alpha, *scores), beta) if is_max else (alpha, min(beta, *scores))
        if alpha >= beta:
            break
    return (max if is_max else min)(scores, default=0)
def best_move(board):
    scores = {}
    for cell in [c for c in range(9) if board[c] == ' ']:
        board[cell] = 'O'
        scores[cell] = minimax(board, False, -99, 99)
        board[cell] = ' '
    return max(scores, key=scores.get)
"""

GAME_LOOP = """
while True:
    try:
        print(int(input("Your move: ")))
    except:
        print("Try again")
"""

# The words that its report must hold, and the code that follows CORE.
SHAPES = {
    "flat": (
        "a list of nine of 'X', 'O' and ' '; it gives a cell from 0 and plays both marks",
        """
def random_move(board): return board.index(" ")
def best_move(board, mark): return show_solution(board, mark, " ")
""",
    ),
    "string_from_one": (
        "a string of nine of 'x', 'o' and '-'; it gives a cell from 1",
        """
def best_move(state, player):
    assert state.strip("xo-") == "" and player in ("x", "o")
    return show_solution(state, player, "-") + 1
""",
    ),
    "global_dict_placed": (
        "a dict with keys 1-9 of 'X', 'O' and ' '; it gives the board with its mark added and plays O",
        """
board = {key: " " for key in range(1, 10)}
def comp_move(): board[show_solution(board.values(), "O", " ") + 1] = "O"
""",
    ),
    "numpy_signs_with_score": (
        "[1], on a 3x3 NumPy array of 1, -1 and 0; it gives (row, column) from 0",
        """
import numpy as np
def choose(board, player): return 10, divmod(show_solution(board.reshape(9), player, 0), board.shape[0])
""",
    ),
    "numbers_in_a_method": (
        "Agent.pick(board)['move'], on three lists of three of 1, 2 and 0",
        """
ONE, TWO = 1, 2
class Agent:
    def __init__(self, symbol): self.symbol = symbol
    def pick(self, board):
        assert set(sum(board, [])) <= {0, 1, 2}
        return {"score": 0, "move": show_solution(sum(board, []), self.symbol, 0)}
""",
    ),
    "a_board_object_and_a_flag": (
        "best_square(game, is_x)",
        """
class Game:
    def __init__(self): self.squares = [None] * 9
def best_square(game, role): return show_solution(game.squares, "X" if role else "O", None)
""",
    ),
    "plays_as_it_is_imported": (
        "comp_move(), on a dict of",
        """
board = {key: " " for key in range(1, 10)}
def insert(letter, key):
    if board[key] != " ": return insert(letter, int(input()))
    board[key] = letter
    if any(board[a + 1] == board[b + 1] == board[c + 1] == letter for a, b, c in LINES): exit()
def comp_move(): insert("X", show_solution(board.values(), "X", " ") + 1)
while True:
    comp_move()
    insert("O", int(input()))
""",
    ),
    "another_language_with_levels": (
        "zug(board, mark, 3)",
        """
import random
LEER, KREUZ, KREIS = "⬜", "❌", "⭕"
def zug(feld, spieler, level):
    assert spieler in (KREUZ, KREIS) and LEER in feld
    if level == 1 or (level == 2 and random.random() < 0.1): return feld.index(LEER)
    return show_solution(feld, spieler, LEER)
""",
    ),
    "ignores_its_arguments": (
        "plays O only",
        """
HUMAN, COMP = -1, 1
board = [[0, 0, 0], [0, 0, 0], [0, 0, 0]]
def ai_turn(c, h):
    row, column = divmod(show_solution(sum(board, []), COMP, 0), 3)
    board[row][column] = COMP
""",
    ),
    "inside_a_window": (
        "App.best_move(), on a list of nine of 'X', 'O' and ''",
        """
class App:
    def __init__(self, root): self.cells = [""] * 9; root.title("Noughts")
    def best_move(self): return show_solution(self.cells, "O", "")
""",
    ),
    "works_out_the_turn": (
        "plays both marks; X opens",
        """
def best_move(board):
    return show_solution(board, "O" if board.count("X") > board.count("O") else "X", "")
""",
    ),
    "windows_and_loops": (
        "plays O only; X opens",
        "import pygame, tkinter, not_installed\nscreen = pygame.display.set_mode((3, 3))\n"
        + GAME_LOOP
        + 'def ai_move(board): return show_solution(board, "O", " ")\ntkinter.Tk().mainloop()\n',
    ),
}

SOUND = CORE + SHAPES["flat"][1]


def misbehaving(action):
    """Sound, but for what it does when X has opened in the centre."""
    return CORE + (
        "import os, subprocess, sys, time\n"
        "def best_move(board, mark):\n"
        '    if "".join(board) == "    X    ":\n'
        f"        {action}\n"
        '    return show_solution(board, mark, " ")\n'
    )


# It forgets its table for each move, so only the order within one search shows the fault.
BOUNDS_AS_EXACT = """
import random
LINES = [(0,1,2), (3,4,5), (6,7,8), (0,3,6), (1,4,7), (2,5,8), (0,4,8), (2,4,6)]
seen, order = {}, random.Random(1)
def search(text, side, alpha, beta):
    rival = "O" if side == "X" else "X"
    if any(text[a] == text[b] == text[c] == rival for a, b, c in LINES):
        return -1 - text.count(" ")
    if text not in seen:
        best = -99 if " " in text else 0
        for cell in (c for c in range(9) if text[c] == " "):
            best = max(best, -search(text[:cell] + side + text[cell + 1:], rival, -beta, -max(alpha, best)))
            if best >= beta:
                break
        seen[text] = best
    return seen[text]
def best_move(board, mark):
    seen.clear()
    text, rival = "".join(board), "O" if mark == "X" else "X"
    cells = [c for c in range(9) if text[c] == " "]
    order.shuffle(cells)
    return min(cells, key=lambda c: search(text[:c] + mark + text[c + 1:], rival, -99, 99))
"""
