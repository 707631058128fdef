"""/trace, against a search that really makes every call and writes each one down."""

import pytest
import requests

from shared_tests import oracle
from shared_tests.oracle import OTHER

SEARCHES = ["minimax", "alpha_beta", "table"]


def trace(api, **fields):
    return requests.post(f"{api.url}/trace", json=fields, timeout=60)


def really_search(search, board, mark):
    log, seen = [], {}

    def visit(board, mark, alpha, beta, moves):
        log.append({"event": "call", "moves": moves, "value": None})
        best = {"X": 1, "tie": 0, "O": -1}.get(oracle.winner(board))
        if search == "table" and board in seen:
            best = seen[board]
        elif best is None:
            values = []
            for cell in oracle.empty_cells(board):
                after = oracle.with_mark(board, cell, mark)
                values.append(visit(after, OTHER[mark], alpha, beta, [*moves, cell]))
                best = seen[board] = (max if mark == "X" else min)(values)
                alpha, beta = (max(alpha, best), beta) if mark == "X" else (alpha, min(beta, best))
                if search == "alpha_beta" and alpha >= beta:
                    break
        log.append({"event": "return", "moves": moves, "value": best})
        return best

    visit(board, mark, -99, 99, [])
    return log


def test_the_empty_boards_counts_are_the_textbooks_and_the_reply_is_small(api):
    response = trace(api, board="." * 9, search="minimax", step=777_777)
    reply = response.json()
    assert (reply["value"], reply["visited"]) == (0, 549_946)
    assert reply["counts"] == {"minimax": 549_946, "alpha_beta": 18_297, "table": 16_168}
    assert len(response.content) < 16_000


@pytest.mark.parametrize("search", SEARCHES)
def test_every_step_is_that_of_a_real_search(api, search):
    positions = [p for p in oracle.unfinished() if p[0].count(".") <= 6][::211]
    for board, mark in [*positions, ("XXXOO....", "O")]:
        log, steps = really_search(search, board, mark), []
        while len(steps) < len(log):
            reply = trace(api, board=board, to_move=mark, search=search, step=len(steps)).json()
            steps += reply["steps"]
        assert (steps, reply["visited"], reply["value"]) == (log, len(log) // 2, log[-1]["value"])


def test_no_score_claims_more_than_is_true_and_a_cut_off_has_its_numbers(api):
    bounds = set()
    for step in range(0, 400, 3):
        for call in trace(api, board="X...O...X", step=step).json()["path"]:
            mover = OTHER[call["mover"]]
            for branch in call["branches"]:
                if branch["state"] == "skipped":
                    assert call["alpha"] >= call["beta"]
                elif branch["state"] == "done":
                    true = really_search("table", branch["board"], mover)[-1]["value"]
                    bounds.add(bound := branch["bound"])
                    assert true >= branch["value"] or bound == "at_most"
                    assert true <= branch["value"] or bound == "at_least"
    assert bounds == {"exact", "at_least", "at_most"}


def test_other_symbols_and_misere_are_traced_and_other_games_refused(api):
    assert trace(api, board="110220000", x_symbol=2, o_symbol=1, to_move=2).json()["value"] == 1
    assert trace(api, variant="misere", moves=[0]).json()["value"] == -1
    for fields in ({"variant": "4x4"}, {"variant": "vanishing"}, {"search": "best"}):
        assert trace(api, moves=[], **fields).status_code == 400


def test_a_score_that_cut_the_search_off_is_shown_as_a_bound(api):
    call = trace(api, moves=[4, 0, 8, 2], step=60).json()["path"][1]
    assert [branch["bound"] for branch in call["branches"]] == ["exact", *["at_least"] * 2, None]
