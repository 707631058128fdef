import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from unittest.mock import patch

import psutil
import pytest
from click.testing import CliRunner

from shared_tests import oracle
from shared_tests.services import (
    ROOT,
    TICTACTOE,
    environment,
    free_port,
    is_gone,
    stand_in,
    wait_until,
)
from tictactoe_tools.audit import command as audit_command
from tictactoe_tools.audit import experiments
from tictactoe_tools.audit.process_bots import words_of
from tictactoe_tools.cli import main

BOTS = Path(__file__).with_name("bots.py")
REPLYING_AS_O = ("--mark", "O", "--first", "opponent")


def run_audit(*arguments, status, cwd=ROOT, experiment_seconds=math.inf, **settings):
    """In this process, and with the time limits that no option sets out of the way."""
    with (
        chdir(cwd),
        patch.dict(os.environ, environment(**settings), clear=True),
        patch("signal.signal"),  # Ctrl-C must still end the tests
        patch.object(audit_command, "NAMED_BOT_SECONDS", (math.inf, math.inf)),
        patch.object(experiments, "MOST_SECONDS", experiment_seconds),
    ):
        done = CliRunner().invoke(main, ["audit", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == status, done.output
    assert "Traceback" not in done.stderr
    assert "\x1b" not in done.output
    return done


def audit(*arguments, **expected):
    done = run_audit("--seed", 1, *arguments, **expected)
    if "--json" in arguments:
        return json.loads(done.stdout)
    assert len(done.stdout.splitlines()) <= 30
    return done.stdout + done.stderr


def audit_bot(name, *arguments, **expected):
    return audit("--python", f"{BOTS}:{name}", *arguments, **expected)


def python_command(code):
    return shlex.join([sys.executable, "-u", "-c", code])


def as_command(name, first_cell=0):
    return python_command(
        f"import sys; sys.path.append({str(BOTS.parent)!r}); import bots\n"
        f"for line in sys.stdin: print(bots.{name}(*line.split()) + {first_cell})"
    )


def assert_replays_to_a_loss(report):
    game = report["shortest_loss"]
    board, mark = "." * 9, game["first"]
    for place, cell in enumerate(game["moves"]):
        assert (oracle.winner(board), board[cell]) == (None, ".")
        if place == game["bad_move"]:
            assert mark == game["bot_mark"]
            assert oracle.value(board, mark)[0] > oracle.move_value(board, cell, mark)[0] == -1
            assert set(game["right_moves"]) == oracle.best_moves(board, mark)
        board, mark = oracle.with_mark(board, cell, mark), oracle.OTHER[mark]
    assert oracle.winner(board) == oracle.OTHER[game["bot_mark"]]


def kinds(report):
    return {finding["kind"] for finding in report["findings"]}


def test_our_own_engine_is_proven_in_every_position():
    output = audit("--all-positions", status=0)
    assert "PROVEN: unbeatable cannot lose: 9,040 positions" in output


@pytest.mark.parametrize(("level", "moves"), [("easy", 5), ("medium", 7), ("hard", 7)])
@pytest.mark.slow
def test_the_lower_levels_can_be_beaten_and_the_game_is_the_shortest(level, moves):
    report = audit("--difficulty", level, "--json", status=1)
    assert_replays_to_a_loss(report)
    assert len(report["shortest_loss"]["moves"]) == moves


@pytest.mark.slow
def test_a_perfect_bot_passes_though_it_prints_and_changes_its_list():
    output = audit_bot("untidy", *REPLYING_AS_O, status=0)
    assert re.fullmatch(
        r"PASS: no fault in [\d,]+ positions, each asked 24 times.\nUsed .*\n", output
    )


@pytest.mark.parametrize(
    ("target", "options", "pattern"),
    [
        (f"{BOTS}:bounds_as_exact", ("--repeats", 2), "With its cache (table) switched off"),
        (f"{BOTS}:depth_limited", ("--repeats", 1), "Sees threats and forks, but not"),
        (f"{BOTS}:rare_slip", REPLYING_AS_O, "Answers differ between calls"),
        ("examples/rule_bot.py:choose_move", ("--repeats", 1), "walks into a fork"),
    ],
    ids=["bounds", "depth", "slip", "rules"],
)
@pytest.mark.slow
def test_the_usual_faults_are_caught_with_a_game_that_replays_to_a_loss(target, options, pattern):
    report = audit("--python", target, *options, "--json", status=1)
    assert_replays_to_a_loss(report)
    assert report["findings"][0]["kind"] == "can_be_beaten"
    assert any(pattern in line for line in report["patterns"])


def test_a_cache_that_cannot_be_switched_off_shows_in_a_fresh_start():
    output = audit("--command", as_command("bounds_as_exact"), "--repeats", 1, status=1)
    assert "Started afresh for each position, it was right in all" in output


@pytest.mark.parametrize("name", ["rare_slip", "slips_once"])
@pytest.mark.slow
def test_luck_is_not_blamed_on_a_cache(name):
    for bot in (("--python", f"{BOTS}:{name}"), ("--command", as_command(name))):
        repeats = 1 if name == "slips_once" else 8
        output = audit(*bot, *REPLYING_AS_O, "--repeats", repeats, status=1)
        assert "walks into a fork" in output
        assert "cache" not in output


def test_the_report_says_when_the_experiments_ran_out_of_time():
    output = audit_bot("bounds_as_exact", "--repeats", 1, status=1, experiment_seconds=-1)
    assert "too slow for the experiments" in output
    assert "depend on" not in output


@pytest.mark.slow
def test_a_slow_win_is_only_a_remark_and_a_lost_win_is_a_fault():
    assert kinds(audit_bot("no_distance", "--repeats", 1, "--json", status=0)) == {"slow_win"}
    report = audit_bot("content_with_a_draw", "--repeats", 1, "--json", status=1)
    assert (report["findings"][0]["kind"], report["shortest_loss"]) == ("throws_away_win", None)


@pytest.mark.slow
def test_a_long_report_is_worst_first_and_fits_a_screen():
    code = (
        "import random, sys; random.seed(1)\n"
        "for line in sys.stdin:\n"
        " free = [i for i in range(9) if line[i] == '.']\n"
        " print(9 if line[:9] == 'XOXOXO...' else random.choice(free))"
    )
    output = audit("--command", python_command(code), "--repeats", 2, status=1)
    assert re.search("Can be beaten.*Throws away.*Remark", output, re.DOTALL)


@pytest.mark.slow
def test_all_positions_finds_what_the_bots_own_play_never_reaches():
    options = ("wrong_off_its_path", "--repeats", 1, *REPLYING_AS_O)
    audit_bot(*options, status=0)
    assert "only from boards it was not seen to" in audit_bot(*options, "--all-positions", status=1)


def test_options_for_a_narrow_bot():
    assert "try --one-based" in audit(
        "--command", python_command("while input(): print(9)"), status=1
    )
    audit_bot("one_based_o_replier", *REPLYING_AS_O, "--repeats", 1, "--one-based", status=0)


@pytest.mark.parametrize("name", ["weak_with_odd_names", "crashes_as_x"])
def test_the_python_options_own_convention_needs_no_recognising(name):
    audit_bot(name, "--repeats", 1, status=1)


def test_a_bot_that_counts_from_1_is_not_at_fault():
    options = (*REPLYING_AS_O, "--repeats", 1)
    assert "a cell from 1" in audit_bot("one_based_o_replier", *options, status=0)
    assert "counting from 1" in audit(
        "--command", as_command("perfect", first_cell=1), *options, status=0
    )


@pytest.mark.parametrize(
    ("name", "kind", "words"),
    [
        ("raises", "crash", r"ValueError: \x1b[2Jboom (bots.py, line"),
        ("dies", "crash", "exited without an answer"),
        ("takes_a_taken_cell", "illegal_move", "chose 4, which is taken"),
        ("returns_a_pair", "illegal_move", "returned (0, 0)"),
        ("returns_true", "illegal_move", "returned True"),
    ],
)
@pytest.mark.slow
def test_a_misbehaving_function_is_reported_with_the_position(name, kind, words):
    (finding,) = audit_bot(name, *REPLYING_AS_O, "--repeats", 2, "--json", status=1)["findings"]
    assert (finding["kind"], finding["board"], finding["game"]) == (kind, "....X....", [4])
    assert words in finding["detail"]


def assert_all_gone(pid_file):
    for pid in map(int, pid_file.read_text().split()):
        wait_until(lambda pid=pid: not psutil.pid_exists(pid) or is_gone(psutil.Process(pid)), 10)


def test_a_bot_that_hangs_is_reported_and_leaves_no_process(tmp_path):
    pids = tmp_path / "pids"
    options = (*REPLYING_AS_O, "--repeats", 1, "--timeout", 3)
    output = audit_bot("hangs", *options, status=1, PID_FILE=pids)
    assert ".../.X./...  O gave no answer in 3 s" in output
    assert_all_gone(pids)


def test_a_stopped_audit_leaves_no_process(tmp_path):
    pids = tmp_path / "pids"
    command = [TICTACTOE, "audit", "--python", f"{BOTS}:hangs"]
    with subprocess.Popen(command, env=environment(PID_FILE=pids)) as process:
        wait_until(lambda: pids.exists() and pids.read_text())
        process.terminate()
    assert process.returncode == 2
    assert_all_gone(pids)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("import sys\nwhile 1: sys.stdout.write('4' * 999)", "more than one short line"),
        ("input(); print('\\x1b[31mfour')", r'"\x1b[31mfour", which is not a number'),
        ("import sys; sys.exit('out of \\x1bideas')", r"it last wrote: out of \x1bideas"),
        ("import sys\nwhile 1: sys.stderr.write('!' * 999)", "does it flush"),
    ],
    ids=["floods", "nonsense", "dies", "floods-errors"],
)
def test_a_misbehaving_command(code, words):
    options = ("--mark", "X", "--first", "bot", "--timeout", 1 if "flush" in words else 60)
    assert words in audit("--command", python_command(code), *options, status=1)


def test_a_bot_that_always_hangs_ends_the_audit_early():
    command = python_command("import time; time.sleep(60)")
    assert "stopped early" in audit("--command", command, "--timeout", 0.5, status=1)


def test_the_example_bots_pass():
    audit("--python", "examples/bot.py:choose_move", "--repeats", 2, status=0)
    if not shutil.which("node"):
        pytest.skip("Install Node.js to audit the JavaScript example.")
    audit("--command", "node examples/bot.js", "--repeats", 2, status=0)
    crash = audit("--command", "node -e 'null.cell'", "--mark", "X", "--first", "bot", status=1)
    assert "TypeError: Cannot read" in crash


def test_our_api_passes_by_url(api):
    assert "PASS" in audit("--url", api.url, "--repeats", 1, status=0)


def test_a_server_gets_only_the_three_fields_and_only_its_move_is_read():
    sent = set()

    def first_free_cell(handler, body):
        fields = json.loads(body)
        sent.add((handler.path, *fields))
        return 200, json.dumps({"ai_move_index": fields["board"].index(" "), "board": 1}).encode()

    with stand_in(first_free_cell) as url:
        assert_replays_to_a_loss(audit("--url", url, "--repeats", 1, "--json", status=1))
    assert sent == {("/predict_move", "board", "ai_symbol", "opponent_symbol")}


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda *_: (500, b"\x1b[2Joops"), r'answered 500: "\x1b[2Joops"'),
        (lambda *_: (200, b'{"ai_move_index": "4"}'), "sent no cell"),
        (lambda *_: (200, b" " * 99_999), "sent over 64 KiB"),
        (lambda *_: None, "broke the connection"),
        (lambda *_: time.sleep(5), "gave no answer"),
    ],
    ids=["500", "text", "floods", "hangs-up", "hangs"],
)
def test_a_misbehaving_server(answer, words):
    options = ("--mark", "X", "--first", "bot", "--timeout", 0.3 if "no answer" in words else 60)
    with stand_in(answer) as url:
        assert words in audit("--url", url, *options, status=1)


def test_an_audit_that_cannot_run_exits_2(api, tmp_path):
    (game_loop := tmp_path / "game.py").write_text("input('Your move: ')")
    for arguments, words in [
        (["--python", "missing.py:move"], "no file"),
        (["--python", str(BOTS)], "a file and a function"),
        (["--python", f"{BOTS}:missing"], "no attribute 'missing'"),
        (["--python", f"{game_loop}:move"], "no attribute 'move'"),
        (["--command", f"{sys.executable} missing.py"], "no file"),
        (["--url", api.url, "--url", api.url], "only one of"),
        (["--command", "no-such-program"], "Cannot run"),
        (["--command", "'open"], "quotes"),
        (["--url", f"127.0.0.1:{free_port()}"], "Is the server running?"),
        (["--url", f"{api.url}/elsewhere"], "answered 404"),
        (["--url", "ftp://127.0.0.1"], "not a web address"),
        (["--url", api.url, "--difficulty", "easy"], "only one of"),
    ]:
        assert words in audit(*arguments, status=2)


def test_a_windows_command_loses_its_quotes_and_keeps_its_backslashes():
    command = r""""C:\Program Files\node.exe" C:\O'Neil\bot.js --name="a b" """
    expected = [r"C:\Program Files\node.exe", r"C:\O'Neil\bot.js", "--name=a b"]
    assert words_of(command, on_windows=True) == expected
