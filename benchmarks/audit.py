"""A class of thirty submissions, audited with no flags."""

import json
import tempfile
import time
from collections import Counter
from pathlib import Path

from shared_tests.services import TICTACTOE, run
from shared_tests.tools.students import BOUNDS_AS_EXACT, CORE, CS50, SHAPES

TEXTBOOK = CS50.replace("@cache\n", "")  # no pruning and no table
PRUNING = (
    TEXTBOOK.partition("def value")[0].replace("[row[:] for row in board]", "copy.deepcopy(board)")
    + """
def value(board, alpha, beta):
    if terminal(board):
        return utility(board) if player(board) == X else -utility(board)
    for action in actions(board):
        alpha = max(alpha, -value(result(board, action), -beta, -alpha))
        if alpha >= beta:
            break
    return alpha
def minimax(board):
    return min(actions(board), key=lambda action: value(result(board, action), -2, 2))
"""
)
# How many there are of each kind, and the right verdict.
CLASS = [
    (TEXTBOOK, 8, "pass"),
    (PRUNING, 6, "pass"),
    (PRUNING.replace(", (2,4,6)]", "]"), 3, "fail"),
    (BOUNDS_AS_EXACT, 1, "fail"),
    *((CORE + code, 1, "pass") for _, code in SHAPES.values()),
]


def main() -> None:
    students = [(code, verdict) for code, copies, verdict in CLASS for _ in range(copies)]
    with tempfile.TemporaryDirectory() as folder:
        for number, (code, _) in enumerate(students):
            Path(folder, f"student_{number:02}.py").write_text(code)
        began = time.monotonic()
        found = json.loads(run(TICTACTOE, "audit", folder, "--json").stdout)
    verdicts = [bot["verdict"] for bot in found]
    assert verdicts == [verdict for _, verdict in students], verdicts
    print(f"{len(found)} bots in {time.monotonic() - began:.0f} s: {dict(Counter(verdicts))}")
