"""Bots that are easy to misjudge, the usual bugs by name, and a teacher's whole job."""

import csv
import json
import re
import subprocess
import zipfile

import pytest

from shared_tests.services import TICTACTOE, environment
from shared_tests.tools.students import ALPHA_BETA, CORE, SOUND
from shared_tests.tools.test_auditing_a_class import FIRST_FREE, QUICK, audit, verdicts, write

pytestmark = pytest.mark.slow


def report_on(tmp_path, code, *options, status):
    return audit(write(tmp_path, {"bot.py": code}) / "bot.py", *QUICK, *options, status=status)


def test_a_bot_with_o_written_into_its_search_is_judged_as_o_alone(tmp_path):
    code = CORE + (
        "from tkinter import *\n"
        "class App(Frame):\n"
        "    def __init__(self, root): self.board = [''] * 9; Button(command=self.click)\n"
        "    def best_move(self, player): return show_solution(self.board, 'O', '')\n"
        "    def click(self):\n"
        "        self.board[self.board.index('')] = 'X'\n"
        "        self.board[self.best_move('O')] = 'O'\n"
        "App(Tk()).mainloop()\n"
    )
    assert "plays O only" in report_on(tmp_path, code, status=0)


def test_a_bot_that_only_blocks_is_said_to_miss_wins_as_the_mark_that_it_plays(tmp_path):
    code = ALPHA_BETA.partition("def")[0] + (
        "def computer_move(board):\n"
        "    free = [c for c in range(9) if board[c] == ' ']\n"
        "    lines = [l for l in LINES if [board[c] for c in l].count('O') == 2]\n"
        "    return next((c for l in lines for c in l if c in free), free[0])\n"
        "board = [' '] * 9\n"
        "while True:\n"
        "    board[computer_move(board)] = 'X'\n"
        "    board[int(input())] = 'O'\n"
    )
    output = report_on(tmp_path, code, status=1)
    assert ("plays X only" in output, "a win in one" in output) == (True, True)
    assert "block a threat" not in output


def test_each_search_in_a_file_gets_its_own_verdict(tmp_path):
    wrong = ALPHA_BETA.replace("alpha >= beta", "alpha <= beta").replace("best_move", "pruned_move")
    found = audit(write(tmp_path, {"bot.py": SOUND + wrong}) / "bot.py", *QUICK, "--json", status=1)
    assert verdicts(found) == {"bot.py:best_move": "pass", "bot.py:pruned_move": "fail"}


def test_the_report_names_the_level_that_was_tried(tmp_path):
    code = CORE + (
        "difficulty = 'Medium'\n"
        "def best_move(board, mark):\n"
        "    if difficulty == 'Medium' and board.count(' ') > 6: return board.index(' ')\n"
        "    return show_solution(board, mark, ' ')\n"
    )
    output = report_on(tmp_path, code, status=1)
    assert ("at difficulty = 'Medium'" in output, "Another level" in output) == (True, True)


def test_an_error_that_the_audit_caused_is_not_the_students(tmp_path):
    code = CORE + (
        "def best_move(board, mark):\n"
        "    if board.count(' ') > 6: print(name)\n"
        "    return show_solution(board, mark, ' ')\n"
        "while True:\n    name = input()\n"
    )
    assert "needs name" in report_on(tmp_path, code, status=2)
    assert "NameError" in report_on(tmp_path, code.replace("print(name)", "nmae"), status=1)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("alpha >= beta", "alpha <= beta", "Its pruning is wrong"),
        ("10 if board[a] == 'O' else -10", "-10 if board[a] == 'O' else 10", "A sign is swapped"),
        ("minimax(board, False, -99", "minimax(board, True, -99", "starts with the wrong side"),
        ("        board[cell] = ' '  # undo\n", "", "Undo each one"),
    ],
    ids=["pruning", "sign", "side", "undo"],
)
def test_the_usual_bugs_are_named(tmp_path, right, wrong, cause):
    assert right in ALPHA_BETA
    assert cause in report_on(tmp_path, ALPHA_BETA.replace(right, wrong), status=1)


IN_WORDS = (
    ALPHA_BETA.replace("is_max, alpha, beta):", "side, alpha, beta):\n    is_max = side == 'ai'")
    .replace("minimax(board, False", "minimax(board, 'user'")
    .replace(
        "minimax(board, not is_max, alpha, beta)",
        "minimax(board, 'user', alpha, beta) if is_max else minimax(board, 'ai', alpha, beta)",
    )
    .replace(
        "return 10 if board[a] == 'O' else -10",
        "if board[a] == 'O': return 10\n            return -10",
    )
)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("'user', -99", "'ai', -99", "the wrong side"),
        ("return -10", "return 10", "A sign is swapped"),
    ],
)
def test_they_are_named_in_one_score_and_in_a_side_that_is_a_word(tmp_path, right, wrong, cause):
    assert cause in report_on(tmp_path, IN_WORDS.replace(right, wrong), status=1)


O_ONLY = ALPHA_BETA.replace("def best_move(board)", "def best_move()") + "board = [' '] * 9\n"
MISREAD = {
    "tosses for its mark": CORE + "import random\nme = random.choice('XO')\n"
    "def best_move(board): return show_solution(board, me, ' ')\n",
    "places the current mark": O_ONLY.replace("board[cell] = 'O'\n", "board[cell] = current\n")
    + "current = 'X'\n",
    "passes its board, and also reads it": ALPHA_BETA.replace("minimax(board, ", "minimax(")
    + "board = [' '] * 9\nbest_move(board)\n",
    "pads its marks": re.sub("'([XO ])'", r"' \1 '", O_ONLY),
    "is told both marks": CORE + "def best_move(board, ai_symbol, player_symbol):\n"
    "    seen = [c if c in (ai_symbol, player_symbol) else ' ' for c in board]\n"
    "    cell = show_solution(seen, ai_symbol, ' ')\n"
    "    return cell if board[cell] == ' ' else board.index(' ')\n",
}


@pytest.mark.parametrize("name", MISREAD)
def test_a_sound_bot_is_not_failed_for_the_way_it_learns_its_mark(tmp_path, name):
    assert "PASS" in report_on(tmp_path, MISREAD[name], "--repeats", 17, status=0)


def test_a_broken_bot_for_a_list_is_not_given_a_dict(tmp_path):
    code = ALPHA_BETA.replace(
        "    scores = []", "    if ' ' not in board: return 0\n    scores = []"
    )
    output = report_on(tmp_path, code.replace("alpha >= beta", "alpha <= beta"), status=1)
    assert ("a list of nine" in output, "Its pruning is wrong" in output) == (True, True)


def test_the_call_to_paste_runs_for_a_bot_that_places_its_mark(tmp_path):
    code = "def computer_move(board):\n    board[board.index(' ')] = 'O'\n"
    (found,) = audit(write(tmp_path, {"bot.py": code}), *QUICK, "--json", status=1).values()
    exec(code + found["failing_call"], names := {})
    assert "O" in names["the_board"]
    assert re.search("# gave the (top|middle|bottom|centre)", found["failing_call"])


def test_one_of_a_bots_rules_is_not_taken_for_the_bot(tmp_path):
    code = ALPHA_BETA.partition("def")[0] + (
        "def find_move(board, mark):\n"
        "    for line in LINES:\n"
        "        if sorted(board[c] for c in line) == [' ', mark, mark]:\n"
        "            return next(c for c in line if board[c] == ' ')\n"
        "def computer_turn(board):\n"
        "    cells = find_move(board, 'O'), find_move(board, 'X'), board.index(' ')\n"
        "    board[next(c for c in cells if c is not None)] = 'O'\n"
    )
    assert "computer_turn(board)" in report_on(tmp_path, code, status=1)


def test_the_search_that_those_bugs_break_is_right(tmp_path):
    assert "plays O only" in report_on(tmp_path, ALPHA_BETA, status=0)


def notebook(*cells):
    made = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My bot"}, *made]})


def test_a_notebook_is_audited_past_its_magics_and_its_questions(tmp_path):
    cells = "!pip install nothing\n%matplotlib inline", "name = input()", "%%time\n" + SOUND, "a b"
    assert "PASS" in audit(
        write(tmp_path, {"bot.ipynb": notebook(*cells)}) / "bot.ipynb", *QUICK, status=0
    )


def test_a_repository_with_one_bot_in_three_folders_is_one_bot(tmp_path):
    files = {f"{folder}/game.py": SOUND for folder in ("console", "gui", "web")}
    assert len(audit(write(tmp_path, files | {"README.md": ""}), *QUICK, "--json", status=0)) == 1


def test_a_windows_pipe_takes_any_drawing_and_any_name(tmp_path):
    drawing = SOUND.replace("mark): return", "mark): print('───┼───'); return")
    folder = write(tmp_path / "class", {"Łukasz.py": drawing, "ada.py": SOUND})
    command = [TICTACTOE, "audit", folder, "--repeats", "1", "--csv", tmp_path / "t.csv"]
    done = subprocess.run(
        command, env=environment(PYTHONIOENCODING="cp1252"), capture_output=True, check=True
    )
    assert b"2 bots: 2 pass" in done.stdout
    assert ",Łukasz,100" in (tmp_path / "t.csv").read_text("utf-8")


def test_an_endless_loop_is_left_behind_with_no_alarm_signal(tmp_path):
    code = "import signal\ndel signal.SIGALRM, signal.setitimer\nwhile True: pass\n" + SOUND
    assert "PASS" in report_on(tmp_path, code, status=0)


def test_a_course_sites_download_becomes_a_mark_and_a_report_for_each_student(tmp_path):
    with zipfile.ZipFile(tmp_path / "submissions.zip", "w") as archive:
        archive.writestr("adalovelace_101_9001_main.py", "from brain import best_move\ninput()")
        archive.writestr("adalovelace_101_9002_brain-1.py", SOUND)
        archive.writestr("bobhope_LATE_102_9003_bot.py", FIRST_FREE)
        archive.writestr("kimlee_103_9004_bot.ipynb", notebook(SOUND))
        archive.writestr("kimlee_104_9005_essay.pdf", "")
    options = "--csv", "marks.csv", "--html-dir", "reports"
    audit("submissions.zip", *QUICK, *options, status=1, cwd=tmp_path)
    rows = list(csv.DictReader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert list(rows[0])[-3:] == ["losing_game", "student", "score"]
    marks = {"adalovelace_101": "100", "bobhope_102": "0"}
    marks |= {"kimlee_103": "100", "kimlee_104": ""}
    assert [(row["student"], row["score"]) for row in rows] == list(marks.items())
    for student in marks:
        page = (tmp_path / "reports" / f"{student}.html").read_text()
        assert [name for name in marks if name in page] == [student]


def test_gradescope_gets_the_score_of_the_weakest_search(tmp_path):
    wrong = ALPHA_BETA.replace("alpha >= beta", "alpha <= beta")
    folder = write(tmp_path / "submission", {"plain.py": SOUND, "pruned.py": wrong})
    audit(folder, *QUICK, "--gradescope", tmp_path / "results.json", status=1)
    results = json.loads((tmp_path / "results.json").read_text())
    # The keys of Gradescope's "Autograder Specifications" that we use.
    assert set(results) == {"score", "output", "tests"}
    assert all(set(test) == {"name", "output", "status"} for test in results["tests"])
    assert [test["status"] for test in results["tests"]] == ["passed", "failed"]
    assert 0 < results["score"] < 70
