"""Bots for the auditor's tests: sound ones, and one for each usual fault."""

import os
import random
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from oracle import OTHER, best_moves, completes_line, empty_cells, move_value, with_mark

best = cache(best_moves)


def text_of(cells):
    return "".join(cells).replace(" ", ".")


def perfect(cells, mark):
    return min(best(text_of(cells), mark))


def untidy(cells, mark):
    cell = perfect(cells, mark)
    print("thinking", file=sys.stderr)
    os.write(1, b"7\n")
    cells.clear()
    return cell


def one_based_o_replier(cells, mark):
    assert mark == "O"
    assert cells.count("X") > cells.count("O")
    return perfect(cells, mark) + 1


table = {}


def bounds_as_exact(cells, mark):
    def score(board, cell, mark, alpha, beta):
        if completes_line(board, cell, mark):
            return board.count(".")
        after = with_mark(board, cell, mark)
        if (after, mark) not in table:
            found = -99 if "." in after else 0
            for reply in empty_cells(after):
                found = max(found, score(after, reply, OTHER[mark], max(-beta, found), -alpha))
                if found >= -alpha:
                    break
            table[after, mark] = -found
        return table[after, mark]

    board = text_of(cells)
    return max(empty_cells(board), key=lambda cell: score(board, cell, mark, -99, 99))


def no_distance(cells, mark):
    board = text_of(cells)
    return max(empty_cells(board), key=lambda cell: move_value(board, cell, mark)[0])


def depth_limited(cells, mark):
    def seen(cell):
        result, plies = move_value(text_of(cells), cell, mark)
        return result / plies if plies <= 4 else 0

    return max(empty_cells(text_of(cells)), key=seen)


def content_with_a_draw(cells, mark):
    board = text_of(cells)
    safe = [cell for cell in empty_cells(board) if move_value(board, cell, mark)[0] >= 0]
    return min(safe, key=lambda cell: move_value(board, cell, mark)[0])


slips = random.Random(5)  # its first draw is no slip, so every fresh start begins well
one_slip = iter([True])


def rare_slip(cells, mark):
    if (text_of(cells), mark) == ("X...O...X", "O") and slips.random() < 0.25:
        return 2
    return perfect(cells, mark)


def slips_once(cells, mark):
    """Asked once, it seems always to be wrong there."""
    if (text_of(cells), mark) == ("X...O...X", "O") and next(one_slip, False):
        return 2
    return perfect(cells, mark)


def wrong_off_its_path(cells, mark):
    """Its own play answers a corner with the centre, so it never meets this board."""
    return 3 if (text_of(cells), mark) == ("XOX......", "O") else perfect(cells, mark)


def misbehaving(action):
    return lambda cells, mark: action() if text_of(cells) == "....X...." else perfect(cells, mark)


def _hang_with_a_child():
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    Path(os.environ["PID_FILE"]).write_text(f"{os.getpid()} {child.pid}")
    time.sleep(60)


def _raise():
    raise ValueError("\x1b[2Jboom")


hangs = misbehaving(_hang_with_a_child)
raises = misbehaving(_raise)
dies = misbehaving(lambda: os._exit(3))
takes_a_taken_cell = misbehaving(lambda: 4)
returns_a_pair = misbehaving(lambda: (0, 0))
returns_true = misbehaving(lambda: True)


def weak_with_odd_names(a, b):
    return a.index(" ")


def crashes_as_x(cells, mark):
    return perfect(cells, {"O": "O"}[mark])
