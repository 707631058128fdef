import csv
import json
import os
import pty
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest
import requests

from shared_tests import commands, oracle
from shared_tests.in_process import api_app
from shared_tests.services import TICTACTOE, environment, run, wait_until
from tictactoe_tools.drawing import estimate_in_words

pytestmark = pytest.mark.usefixtures("search_clock")

X_WINS = "1\n4\n2\n5\n3\n"


def tictactoe(*arguments, typed="", status=0, **settings):
    return output_of(commands.tictactoe(*arguments, typed=typed, **settings), status)


def output_of(done, status=0):
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def test_the_installed_command_reads_any_bytes_from_a_pipe_and_gives_its_status():
    output = output_of(run(TICTACTOE, "play", typed="\udcff\n1\n2\n4\n"))
    assert ("not a number" in output, "Player O wins!" in output) == (True, True)
    assert "\x1b" not in output
    assert "has 2 cells" in output_of(run(TICTACTOE, "analyze", "XO"), status=2)


@pytest.mark.parametrize("yes", ["y", "Y", " yes "])
def test_a_rematch_keeps_score_and_changes_the_opener(yes):
    output = tictactoe("play", "--two-player", typed=f"{X_WINS}maybe\n{yes}\n{X_WINS}n\n")
    assert " 1 | 2 | 3" in output
    assert "Player X wins!" in output
    assert "Type y or n" in output
    assert "Score: X 1, O 1, draws 0" in output
    assert "\x1b" not in output


def test_interactive_counts_from_0():
    output = tictactoe("interactive", "--two-player", typed="\n".join("048176253") + "\n")
    assert " 0 | 1 | 2" in output
    assert "It's a draw!" in output


def test_each_kind_of_bad_move_has_its_own_message_and_a_new_prompt():
    output = tictactoe("play", typed=f"1\n1\nfive\n\udcff\n²\n0\n10\n{'9' * 5000}\n")
    assert output.count("That square is taken") == 1
    assert output.count("not a number") == 3
    assert output.count("out of range") == 3
    assert output.count("your move") == 9


@pytest.mark.parametrize(
    ("options", "ai_opens"),
    [
        (["--mark", "o"], True),
        (["--first", "ai"], True),
        (["--first", "O"], True),
        (["--mark", "O", "--first", "player"], False),
    ],
)
def test_the_mark_and_the_opener_can_be_chosen(options, ai_opens):
    assert ("The AI" in tictactoe("play", *options)) == ai_opens


def test_hint_and_undo():
    output = tictactoe("play", typed="undo\n1\nundo\n1\n2\nclue\nhint\n")
    assert "no move to undo" in output
    assert output.count("The AI (O) plays 5.") == 2
    assert "Hint: play 7. It blocks a line. With best play: a draw." in output
    assert output.index("Where could they finish a line?") < output.index("Rule: If they could")
    assert " * | . | .\n" in output


def test_a_loss_is_explained():
    output = tictactoe("play", typed="1\n2\n4\n")
    assert "Player O wins!" in output
    assert "lost at move 5, X on 4: it leaves a line unblocked." in output
    assert "Playing 7 would have held a draw." in output


def test_large_boards_take_coordinates():
    moves = "h8 H8 8 p1 a1 i8 a2 j8 a3 k8 a4 l8".replace(" ", "\n") + "\n"
    output = tictactoe("play", "--two-player", "--rows", 15, "--win-length", 5, typed=moves)
    for words in ("is taken", "such as h8", "out of range", "Player X wins!"):
        assert words in output
    assert " 8 . . . . . . . X X X X X . . ." in output


@pytest.mark.parametrize("no_color", ["", "1"])
def test_on_a_terminal_colour_follows_no_color_and_ctrl_c_leaves_quietly(no_color):
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    game = subprocess.Popen([TICTACTOE, "play"], env=environment(NO_COLOR=no_color), **streams)
    os.close(theirs)
    try:
        seen = b""
        while b"your move" not in seen:
            seen += os.read(ours, 999)
        # Python misses a signal that comes just before it starts to read, until the read ends.
        wait_until(lambda: psutil.Process(game.pid).status() == psutil.STATUS_SLEEPING)
        game.send_signal(signal.SIGINT)
        with suppress(OSError):
            while chunk := os.read(ours, 999):
                seen += chunk
        game.wait(30)
    finally:
        game.kill()  # or after a failure it would wait for a move for ever
        game.wait()
        os.close(ours)
    assert (b"\x1b[" in seen) == (not no_color)
    assert (game.returncode, seen.strip().endswith(b"Thanks for playing!")) == (0, True)


def test_simulate_is_repeatable_and_never_loses():
    first = json.loads(tictactoe("simulate", 2000, "--seed", 1, "--json"))
    in_another_process = run(TICTACTOE, "simulate", 2000, "--seed", 1, "--json")
    assert first == json.loads(output_of(in_another_process))
    assert (first["losses"], first["wins"] + first["draws"]) == (0, 2000)
    wins = [
        json.loads(tictactoe("simulate", 2000, "--seed", 1, "--json", "--first", opener))["wins"]
        for opener in ("random", "ai")
    ]
    assert wins[0] < first["wins"] < wins[1]


def test_simulate_exits_1_after_a_loss():
    assert "50 games" in tictactoe("simulate", "--difficulty", "easy", "--seed", 1, status=1)


def test_simulate_on_another_board(search_clock):
    search_clock.stop()
    output = tictactoe("simulate", 6, "--rows", 4, "--win-length", 3, "--first", "ai", "--json")
    assert json.loads(output)["wins"] == 6


def test_the_chart_is_labelled_and_needs_no_display(tmp_path):
    chart = tmp_path / "results.svg"
    results = json.loads(
        output_of(run(TICTACTOE, "simulate", "--json", "--chart", chart, DISPLAY="")).split("\n")[0]
    )
    assert f"Wins: {results['wins']} (" in chart.read_text()
    assert "Losses: 0 (0.0%)" in chart.read_text()


def test_a_variant_names_the_game_and_analyze_takes_its_moves():
    assert "misere       Misère. Be careful" in tictactoe("variants")
    by_moves = tictactoe("analyze", "--moves", "4,0,8", "--variant", "misere")
    assert (
        by_moves
        == tictactoe("analyze", "O...X...X", "--misere")
        != tictactoe("analyze", "O...X...X")
    )
    assert "has rows 4, not 5" in tictactoe("play", "--variant", "4x4", "--rows", 5, status=2)
    assert "classic and misere" in tictactoe("positions", "--variant", "4x4", status=2)


def test_analyze_draws_the_values_on_the_board(search_clock):
    search_clock.stop()
    output = tictactoe("analyze", "X../.O./..X")
    assert "  X | *D | L4" in output
    assert "Best line: 1 7 6 2 5 3" in output
    assert (
        json.loads(tictactoe("analyze", "--X-O----", "--to-move", "o", "--json"))["to_move"] == "O"
    )
    assert "Player X wins!" in tictactoe("analyze", "XXXOO....")
    assert "a win in 5 moves" in tictactoe("analyze", "." * 16, "--win-length", 3)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["analyze", "XO"], "has 2 cells"),
        (["play", "--rows", 4], "needs --win-length"),
        (["play", "--rows", 21, "--win-length", 5], "from 3 to 20"),
        (["play", "--difficulty", "impossible"], "'easy', 'medium', 'hard', 'unbeatable'"),
        (["simulate", 0], "not in the range"),
        (["simulate", "--chart", "chart.doc"], ".png"),
        (["simulate", "--chart", "no/such/chart.png"], "does not exist"),
    ],
)
def test_bad_arguments_are_explained(arguments, words):
    assert words in tictactoe(*arguments, status=2)


@pytest.mark.parametrize("typed", ["c2", "C2", "2 3", "2,3", "2, 3"])
def test_a_square_may_be_typed_in_any_way_on_any_board_and_is_echoed(typed):
    small = tictactoe("play", "--two-player", typed=f"{typed}\n")
    assert "You chose 6 (c2): row 2, column 3." in small
    assert " 4 | 5 | X" in small
    large = tictactoe("play", "--two-player", "--rows", 5, "--win-length", 4, typed=f"{typed}\n")
    assert "You chose c2: row 2, column 3." in large
    assert " 2 . . X . ." in large


def test_help_and_analyze_work_in_a_game_and_use_its_numbers():
    output = tictactoe("play", "--two-player", typed="help\n1\nanalyze\n4 1\n")
    assert "the row, then the column, from 1" in output
    assert "* cell 5   a draw" in output
    assert "Rows run 1-3, and columns 1-3." in output


def test_undo_after_a_loss_goes_back_to_the_losing_move_and_the_game_counts_once():
    lost, retried = "1\n2\n5\n9\n7\n4\n3\n", "5\n9\n2\n8\n7\n3\n6\n4\n"
    output = tictactoe("play", "--two-player", typed=f"{lost}undo\n{retried}n\n")
    assert "Back to before move 2." in output
    assert "It's a draw!" in output
    assert output.count("Score: X 1, O 0, draws 0") == 2


def test_once_a_loss_is_undone_undo_takes_back_one_move_again():
    lost, tried = "1\n2\n5\n9\n7\n4\n3\n", "5\n9\n2\n"
    output = tictactoe("play", "--two-player", typed=f"{lost}undo\n{tried}undo\n")
    last_board = output.split("your move")[-2]
    for row in (" X | 2 | 3", " 4 | O | 6", " 7 | 8 | X"):
        assert row in last_board


def test_review_grades_a_game_and_its_json_is_the_apis():
    output = tictactoe("review", "a1", "b1 b2", "8,6,3,2")
    assert "2. O 1   the losing move" in output
    assert "Playing 4 would have held a draw." in output
    with api_app() as api:
        reply = requests.post(f"{api.url}/review", json={"moves": [4, 0, 8], "first": "O"}).json()
    assert json.loads(tictactoe("review", "4,0,8", "--first", "o", "--json")) == reply
    assert "Move 2 (moves[1]) is illegal" in tictactoe("review", "4,4", status=2)


def test_a_large_review_states_no_guess_as_a_certainty(search_clock):
    search_clock.stop()  # a review of a large board counts its own positions
    moves = "h8,j8,a1,k7,a3,j6,a5,j7,o1,j5,o3,j9"
    output = tictactoe("review", moves, "--rows", 15, "--win-length", 5)
    assert ("lost by here" in output, "the losing move" in output) == (True, False)
    assert [estimate_in_words(share) for share in (0.001, 0.5, 0.999)] == [
        "estimated under 1%",
        "estimated at 50%",
        "estimated over 99%",
    ]


def test_analyze_reads_a_file_that_powershell_saved():
    saved = "XX.\r\nOO.\r\n...\r\n".encode("utf-16").decode(errors="surrogateescape")
    assert "X to move: a win in 1 move." in tictactoe("analyze", "-", typed=saved)


def test_analyze_reads_a_pasted_board_with_other_symbols():
    pasted = "[[ 0  0  0]\n [ 1 -1 -1]\n [ 0  1  0]]\n"
    output = tictactoe("analyze", "-", "--x-symbol", 1, "--o-symbol", -1, typed=pasted)
    assert "X to move: a win in 3 moves." in output
    assert "* cell 6" in output


@pytest.mark.parametrize("misere", [False, True])
def test_the_table_of_positions_agrees_with_the_oracle(misere):
    flags, shape = ["--misere"] * misere, oracle.Shape(misere=misere)
    lines = tictactoe("positions", *flags).splitlines()
    assert lines[0] == "board,to_move,winner,outcome,plies,best_moves"
    rows, as_json = (
        list(csv.DictReader(lines)),
        json.loads(tictactoe("positions", "--json", *flags)),
    )
    assert len({row["board"] for row in rows}) == 5478
    for row, twin in zip(rows, as_json, strict=True):
        assert row["winner"] == (oracle.winner(row["board"], shape) or "")
        assert row["best_moves"].split() == list(map(str, twin["best_moves"]))
        if not row["winner"]:
            assert set(twin["best_moves"]) == oracle.best_moves(row["board"], row["to_move"], shape)


def test_the_version_and_the_rules_of_a_simulation_are_named():
    assert tictactoe("--version").startswith("tictactoe, version 2.")
    played = json.loads(tictactoe("simulate", 1, "--json", "--rows", 4, "--win-length", 3))
    assert [played[name] for name in ("rows", "columns", "win_length", "misere")] == [
        4,
        4,
        3,
        False,
    ]


def test_ultimate_shows_its_small_boards_and_says_why_a_move_is_refused():
    typed = "e5\na1\nd4\nb2\ne4\ne2\nf4\n"
    output = tictactoe("play", "--two-player", "--variant", "ultimate", typed=typed)
    assert "to another small board.\nChoose d4, e4, f4, d5, f5, d6, e6 or f6." in output
    assert " 2 - X - | - X - | . . .     . O .\n" in output
    assert "X must play in g1-i3." in output


def test_vanishing_shows_the_mark_that_goes_next():
    typed = "1\n5\n2\n3\n7\n4\n1\n6\n"
    output = tictactoe("play", "--two-player", "--variant", "vanishing", typed=typed)
    assert " x | X | O\n" in output
    assert "its mark vanishes only after this move.\nChoose 6, 8 or 9." in output
    assert "The o on 5 is fading" in output
