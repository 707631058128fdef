import json
import os
import pty
import signal
import subprocess
from contextlib import suppress

import pytest

from shared_tests.services import TICTACTOE, environment, run

X_WINS = "1\n4\n2\n5\n3\n"


def tictactoe(*arguments, typed="", status=0, **settings):
    done = run(TICTACTOE, *arguments, typed=typed, **settings)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


@pytest.mark.parametrize("yes", ["y", "Y", " yes "])
def test_a_rematch_keeps_score_and_changes_the_opener(yes):
    output = tictactoe("play", "--two-player", typed=f"{X_WINS}maybe\n{yes}\n{X_WINS}n\n")
    assert " 1 | 2 | 3" in output
    assert "Player X wins!" in output
    assert "Type y or n." in output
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
    output = tictactoe("play", typed="undo\n1\nundo\n1\n2\nhint\n")
    assert "no move to undo" in output
    assert output.count("The AI (O) plays 5.") == 2
    assert "Hint: play 7. It blocks a line. With best play: a draw." in output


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
    with subprocess.Popen(
        [TICTACTOE, "play"], env=environment(NO_COLOR=no_color), **streams
    ) as game:
        os.close(theirs)
        seen = b""
        while b"your move" not in seen:
            seen += os.read(ours, 999)
        game.send_signal(signal.SIGINT)
        with suppress(OSError):
            while chunk := os.read(ours, 999):
                seen += chunk
    os.close(ours)
    assert (b"\x1b[" in seen) == (not no_color)
    assert (game.returncode, seen.strip().endswith(b"Thanks for playing!")) == (0, True)


def test_simulate_is_repeatable_and_never_loses():
    first = json.loads(tictactoe("simulate", 2000, "--seed", 1, "--json"))
    assert first == json.loads(tictactoe("simulate", 2000, "--seed", 1, "--json"))
    assert (first["losses"], first["wins"] + first["draws"]) == (0, 2000)
    wins = [
        json.loads(tictactoe("simulate", 2000, "--seed", 1, "--json", "--first", opener))["wins"]
        for opener in ("random", "ai")
    ]
    assert wins[0] < first["wins"] < wins[1]


def test_simulate_exits_1_after_a_loss():
    assert "50 games" in tictactoe("simulate", "--difficulty", "easy", "--seed", 1, status=1)


def test_simulate_on_another_board():
    output = tictactoe("simulate", 6, "--rows", 4, "--win-length", 3, "--first", "ai", "--json")
    assert json.loads(output)["wins"] == 6


def test_the_chart_is_labelled_and_needs_no_display(tmp_path):
    chart = tmp_path / "results.svg"
    results = json.loads(
        tictactoe("simulate", "--json", "--chart", chart, DISPLAY="").split("\n")[0]
    )
    assert f"Wins: {results['wins']} (" in chart.read_text()
    assert "Losses: 0 (0.0%)" in chart.read_text()


def test_analyze_draws_the_values_on_the_board():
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
        (["play", "--rows", 16, "--win-length", 5], "from 3 to 15"),
        (["play", "--difficulty", "impossible"], "'easy', 'medium', 'hard', 'unbeatable'"),
        (["simulate", 0], "not in the range"),
        (["simulate", "--chart", "chart.doc"], ".png"),
        (["simulate", "--chart", "no/such/chart.png"], "does not exist"),
    ],
)
def test_bad_arguments_are_explained(arguments, words):
    assert words in tictactoe(*arguments, status=2)
