"""From a course site's download to marks that a teacher can hand out."""

import csv
import re
import zipfile

import pytest

from shared_tests.tools.students import ALPHA_BETA, CORE, SOUND
from shared_tests.tools.test_auditing_a_class import FIRST_FREE, QUICK, audit, write
from shared_tests.tools.test_defensible_verdicts import report_on
from tictactoe_tools.audit.submissions import Collector

MAIN = "from brain import best_move\n"
# Each download, and the files that each student in it must end up with.
DOWNLOADS = {
    "Moodle, anonymous": (
        {f"Participant_{n}_assignsubmission_file/bot.py": SOUND for n in (11, 12)},
        {"Participant_11": ["bot.py"], "Participant_12": ["bot.py"]},
    ),
    "Moodle, two of one name and one who only wrote a text": (
        {f"Kim Lee_{n}_assignsubmission_file/bot.py": SOUND for n in (1, 2)}
        | {"Kim Lee_2_assignsubmission_onlinetext/onlinetext.html": ""}
        | {"Jo Ng_3_assignsubmission_onlinetext/onlinetext.html": ""},
        {"Jo Ng_3": [], "Kim Lee_1": ["bot.py"], "Kim Lee_2": ["bot.py"]},
    ),
    "Moodle, with no folders": (
        {"Ada_7_assignsubmission_file_main.py": MAIN, "Ada_7_assignsubmission_file_brain.py": SOUND}
        | {"Bo_8_assignsubmission_file_bot.py": SOUND},
        {"Ada_7": ["brain.py", "main.py"], "Bo_8": ["bot.py"]},
    ),
    "Canvas, with a text and a link": (
        {"ada_1_90_bot.py": SOUND, "bo_2_text.html": "", "cy_LATE_3_link.html": ""},
        {"ada_1": ["bot.py"], "bo_2": [], "cy_3": []},
    ),
    "Canvas, anonymous": (
        {"LATE_anon_aB3xZ_90_main.py": MAIN, "LATE_anon_aB3xZ_91_brain.py": SOUND}
        | {"anon_12345_92_bot.py": SOUND},
        {"anon_12345": ["bot.py"], "anon_aB3xZ": ["brain.py", "main.py"]},
    ),
}


@pytest.mark.parametrize("layout", DOWNLOADS)
def test_everyone_in_a_download_has_a_row_with_their_own_files(tmp_path, layout):
    files, expected = DOWNLOADS[layout]
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    found = Collector(tmp_path).collect(str(tmp_path / "class.zip"), is_one_student=False)
    assert [(s.student, sorted(f.name for f in s.files)) for s in found] == list(expected.items())


def test_a_real_attempt_outscores_a_die_and_typed_marks_survive(tmp_path):
    die = (
        "import random\n"
        "def best_move(board): return random.choice([c for c in range(9) if board[c] == ' '])"
    )
    files = {"die.py": die, "first.py": FIRST_FREE, "try.py": ALPHA_BETA.replace(", (2,4,6)]", "]")}
    folder, marks = write(tmp_path / "class", files), tmp_path / "marks.csv"
    marks.write_text("typed")
    assert "--force" in audit(folder, "--csv", marks, status=2)
    assert marks.read_text() == "typed"
    audit(folder, *QUICK, "--csv", marks, "--force", status=1)
    rows = csv.DictReader(marks.read_text("utf-8-sig").splitlines())
    scores = {row["student"]: int(row["score"]) for row in rows}
    assert (scores["die"], scores["first"]) == (0, 0)
    assert 35 < scores["try"] < 70


def program(bot="best_move(board)", search=ALPHA_BETA):
    return search + (
        "import random\n"
        "board = [' '] * 9\n"
        "while ' ' in board:\n"
        "    if board[cell := int(input('Your move: '))] == ' ':\n"
        "        board[cell] = 'X'\n"
        f"        board[{bot}] = 'O'\n"
    )


ONLY_REPLIES = CORE + (
    "def best_move(board):\n"
    "    return 0 if board.count('X') == board.count('O') else show_solution(board, 'O', ' ')\n"
)
WITH_NUMPY = CORE + (
    "import numpy as np\n"
    "def best_move(board): return divmod(show_solution(board.reshape(9), 2, 0), 3)\n"
    "board = np.zeros((3, 3))\n"
    "while True:\n"
    "    if not board[square := (int(input('Row: ')), int(input('Column: ')))]:\n"
    "        board[square] = 1\n"
    "        board[best_move(board)] = 2\n"
)
STEERED = CORE + (
    "def best_move(board, turn):\n"
    "    assert turn == board.count('X')\n"
    "    return show_solution(board, 'O', ' ')\n"
)
WITH_SQUARES = CORE + (
    "board = {row + column: ' ' for row in 'abc' for column in '123'}\n"
    "def best_move(): board[list(board)[show_solution(board.values(), 'O', ' ')]] = 'O'\n"
    "while True:\n"
    "    if board[square := input()] == ' ':\n"
    "        board[square] = 'X'\n"
    "        best_move()\n"
)
WITH_A_DIALOG = CORE + (
    "import tkinter as tk\n"
    "board = [' '] * 9\n"
    "def computer_move():\n"
    "    board[show_solution(board, 'O', ' ')] = 'O'\n"
    "    if any(board[a] == board[b] == board[c] == 'O' for a, b, c in LINES):\n"
    "        tk.messagebox.showinfo('I win')\n"
    "        board[:] = [' '] * 9\n"
    "def click(cell):\n"
    "    if board[cell] == ' ': board[cell] = 'X'; computer_move()\n"
    "for n in range(9): tk.Button(command=lambda n=n: click(n))\n"
    "tk.mainloop()\n"
)
FROM_A_LIST = CORE + (
    "def best_move(board, free): return free[free.index(show_solution(board, 'O', ' '))]\n"
)
SOUND_PROGRAMS = {
    "is handed the free cells": program(
        "best_move(board, [c for c in range(9) if board[c] == ' '])", FROM_A_LIST
    ),
    "keeps its board by the squares' names": WITH_SQUARES,
    "starts a new game once it has won": WITH_A_DIALOG,
    "reads two numbers from a line": WITH_NUMPY.replace(
        "(int(input('Row: ')), int(input('Column: ')))", "tuple(map(int, input().split(',')))"
    ),
    "makes a new board for each move": program().replace(
        "board[best_move(board)] = 'O'",
        "cell = best_move(board); board = [*board[:cell], 'O', *board[cell + 1 :]]",
    ),
    "pads its marks": re.sub("'([XO ])'", r"' \1 '", program()),
    "only ever replies": program(search=ONLY_REPLIES),
    "has NumPy and the marks 1 and 2": WITH_NUMPY,
    "is told the number of the turn": program("best_move(board, board.count('X'))", STEERED),
}


@pytest.mark.parametrize("name", SOUND_PROGRAMS)
@pytest.mark.slow
def test_a_bot_is_called_as_its_own_program_calls_it(tmp_path, name):
    output = report_on(tmp_path, SOUND_PROGRAMS[name], status=0)
    assert "asked as its program asks it: O replying" in output


@pytest.mark.slow
def test_what_a_program_sets_up_for_each_mark_is_given_with_that_mark(tmp_path):
    code = CORE + (
        "def best_move(board): return show_solution(board, sides['ai'], ' ')\n"
        "board, sides = [' '] * 9, {'ai': 'X' if input() == 'O' else 'O'}\n"
        "while True:\n"
        "    if board[cell := int(input())] == ' ':\n"
        "        board[cell] = 'X' if sides['ai'] == 'O' else 'O'\n"
        "        board[best_move(board)] = sides['ai']\n"
    )
    assert "O replying, X replying" in report_on(tmp_path, code, status=0)


def test_a_bot_that_is_mostly_illegal_is_read_as_its_program_reads_it(tmp_path):
    search = "def best_move(board): return board.index(' ') if board.count(' ') > 4 else 4\n"
    assert "a cell from 0" in report_on(tmp_path, program(search=search), status=1)


def test_a_faulty_program_fails(tmp_path):
    faulty = program(search=ALPHA_BETA.replace("alpha >= beta", "alpha <= beta"))
    assert "Its pruning is wrong" in report_on(tmp_path, faulty, status=1)


@pytest.mark.parametrize(
    "first_move", ["random.choice([c for c in range(9) if board[c] == ' '])", "board.index(' ')"]
)
@pytest.mark.slow
def test_a_program_that_also_moves_by_other_means_needs_a_teacher(tmp_path, first_move):
    code = program(f"best_move(board) if 'O' in board else {first_move}")
    assert "also moves by other means" in report_on(tmp_path, code, status=2)
    audit(f"{tmp_path}/bot.py:best_move", *QUICK, status=0)


@pytest.mark.slow
def test_a_function_that_is_named_is_also_called_as_its_program_calls_it(tmp_path):
    call = "best_move(board, board.count('X')) if 'O' in board else board.index(' ')"
    write(tmp_path, {"bot.py": program(call, STEERED)})
    output = audit(f"{tmp_path}/bot.py:best_move", *QUICK, status=0)
    assert "asked as its program asks it: O replying" in output


@pytest.mark.slow
def test_a_faulty_search_fails_though_its_memo_grows_from_move_to_move(tmp_path):
    search = (
        "memo = {}\n"
        "def best_move(board):\n"
        "    memo[''.join(board)] = board.index(' ')\n"
        "    return memo[''.join(board)]\n"
    )
    report_on(tmp_path, program(search=search), status=1)


def test_a_program_that_blocks_by_itself_is_not_failed_for_a_bot_that_never_blocks(tmp_path):
    search = (
        "LINES = [(6, 7, 8), (2, 5, 8)]\n"
        "def best_move(board): return board.index(' ')\n"
        "def gaps(board): return [c for line in LINES for c in line if board[c] == ' '\n"
        "                         and [board[n] for n in line].count('X') == 2]\n"
    )
    code = program("gaps(board)[0] if gaps(board) else best_move(board)", search)
    assert "also moves by other means" in report_on(tmp_path, code, status=2)


def test_a_rule_that_often_has_no_move_is_not_failed_as_the_whole_bot(tmp_path):
    search = CORE + (
        "def best_move(board):\n"
        "    return show_solution(board, 'O', ' ') if board.count(' ') < 7 else -1\n"
    )
    code = program("c if (c := best_move(board)) >= 0 else 4 * (board[4] == ' ')", search)
    assert "may be only a part" in report_on(tmp_path, code, status=2)


@pytest.mark.slow
def test_a_sound_bot_whose_program_swaps_row_and_column_does_not_pass(tmp_path):
    search = CORE + "def best_move(board): return divmod(show_solution(board, 'O', ' '), 3)\n"
    code = program("(square := best_move(board))[1] * 3 + square[0]", search)
    assert "plays another square" in report_on(tmp_path, code, status=2)


@pytest.mark.slow
def test_a_text_typed_at_random_is_not_taken_for_a_mark(tmp_path):
    code = "mine = input('X? ')\n" + program().replace("board[cell] = 'X'", "board[cell] = mine")
    assert "of 'X', 'O' and ' '" in report_on(tmp_path, code, status=0)


@pytest.mark.slow
def test_a_program_that_is_imported_again_as_it_runs_is_still_watched(tmp_path):
    code = program().replace("while ' ' in", "import bot\nwhile __name__ == '__main__' and ' ' in")
    assert "asked as its program asks it" in report_on(tmp_path, code, status=0)


@pytest.mark.slow
def test_the_score_of_a_search_is_not_read_as_its_cell(tmp_path):
    search = CORE + (
        "def minimax(board, depth):\n"
        "    if depth: return 0\n"
        "    minimax.cell = show_solution(board, 'O', ' ')\n"
        "    return minimax(board, 1) or (minimax.cell if board.count(' ') > 4 else 0)\n"
    )
    report_on(tmp_path, program("(minimax(board, 0), minimax.cell)[1]", search), status=2)


@pytest.mark.slow
def test_a_bot_that_reads_what_we_cannot_supply_is_not_failed(tmp_path):
    search = CORE + (
        "def best_move(board, last):\n"
        "    return show_solution(board, 'O', ' ') if board[last] == 'X' else board.index(' ')\n"
    )
    code = program("best_move(board, cell)", search)
    assert "we may have guessed wrongly" in report_on(tmp_path, code, status=2)
