"""examples/minimax.py against the oracle, and the tree that docs/search.md draws of it."""

import random

import pytest

from examples import minimax
from shared_tests import oracle
from shared_tests.services import ROOT

WALKED = ("..XXOX..O", "O")


@pytest.mark.parametrize("warm", [False, True])
def test_every_score_and_move_is_the_oracles(warm):
    positions = oracle.unfinished(openers="X")
    minimax.table.clear()
    for board, mark in random.Random(1).sample(positions, len(positions)):
        if not warm:
            minimax.table.clear()
        result, plies = oracle.value(board, mark)
        assert minimax.negamax(board, mark) == result * (1 + board.count(".") - plies)
        assert minimax.best_move(board, mark) in oracle.best_moves(board, mark)


def drawn_search(monkeypatch, board, mover):
    """The calls of one search, as a tree."""
    negamax, calls = minimax.negamax, [[]]

    def traced(board, mover, alpha=minimax.WORST, beta=minimax.BEST):
        calls.append([])
        score = negamax(board, mover, alpha, beta)
        children = calls.pop()
        calls[-1].append((board, mover, alpha, beta, score, children))
        return score

    def draw(call, label, stem):
        board, mover, alpha, beta, score, children = call
        options = minimax.moves(board, mover)
        skipped = [str(cell) for cell in list(options)[len(children) :]]
        if winner := oracle.winner(board):
            note = "a draw" if winner == "tie" else f"{winner} has won"
        elif not children:
            note = "from the table"
        else:
            note = f"skips {' and '.join(skipped)}" if skipped else ""
        rows = "/".join(board[start : start + 3] for start in (0, 3, 6))
        yield f"{label:26}{rows}  {mover:3}{alpha:5}{beta:6}{score:7}  {note}".rstrip()
        for cell, child in zip(options, children, strict=False):
            branch, below = ("└─", "   ") if child is children[-1] else ("├─", "│  ")
            yield from draw(child, f"{stem}{branch} {mover} takes {cell}", stem + below)

    monkeypatch.setattr(minimax, "negamax", traced)
    minimax.table.clear()
    traced(board, mover)
    return "\n".join(draw(calls[0][0], "start", ""))


def test_the_tree_in_the_docs_is_the_real_search(monkeypatch):
    assert drawn_search(monkeypatch, *WALKED) in (ROOT / "docs/search.md").read_text()
