import csv
import json
import re
import shutil
import signal
import subprocess
import sys
import zipfile

import psutil
import pytest

from shared_tests.services import TICTACTOE, environment, run, wait_until
from shared_tests.tools.students import BOUNDS_AS_EXACT, CORE, CS50, SHAPES, SOUND, misbehaving
from shared_tests.tools.test_audit import run_audit
from tictactoe_tools.audit import auditing

pytestmark = pytest.mark.slow

QUICK = ("--repeats", 1, "--seed", 1)
FIRST_FREE = "def choose_move(board, mark):\n    return board.index(' ') + 1\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def audit(*arguments, **expected):
    done = run_audit(*arguments, **expected)
    if "--json" not in arguments:
        return done.stdout + done.stderr
    return {re.sub(r".*/|\.py$", "", bot["path"]): bot for bot in json.loads(done.stdout)}


def verdicts(found):
    return {name: bot["verdict"] for name, bot in found.items()}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_sound_bot_passes_in_any_shape_with_no_flags(tmp_path, shape):
    words, code = SHAPES[shape]
    output = audit(write(tmp_path, {"bot.py": CORE + code}) / "bot.py", *QUICK, status=0)
    assert words in output.splitlines()[1]


def test_files_saved_on_windows_load(tmp_path):
    text = f"# Zoë's bot\n{SOUND}".replace("\n", "\r\n")
    files = {f"{name}.py": text.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")}
    assert len(audit(write(tmp_path, files), *QUICK, "--mark", "X", "--json", status=0)) == 3


def test_a_cs50_module_is_judged_with_x_opening_and_its_faulty_function_is_named(tmp_path):
    files = {
        "right.py": CS50,
        "winner.py": CS50.replace(", (2,4,6)]", "]"),
        "result.py": CS50.replace("[row[:] for row in board]", "board[:]"),
        "utility.py": CS50.replace("X: 1, O: -1", "X: 10, O: -10"),
        "player.py": CS50.replace(
            "def player(board):", "def player(board):\n    raise NotImplementedError"
        ),
    }
    found = audit(write(tmp_path, files), *QUICK, "--json", status=1)
    named = {
        name: [fault["function"] for fault in bot["helper_faults"]] for name, bot in found.items()
    }
    assert verdicts(found) == dict.fromkeys(named, "fail") | {"right": "pass"}
    assert all(named[name][:1] == [name] for name in named if name != "right")
    assert "changed the board" in found["result"]["helper_faults"][0]["problem"]
    assert "diagonal from the top right" in " ".join(found["winner"]["patterns"])
    audit(tmp_path / "right.py", *QUICK, "--opener", "O", status=1)


def test_a_weak_bot_is_read_rightly_and_gets_a_call_to_paste(tmp_path):
    wrapper = SHAPES["global_dict_placed"][1]
    files = {"first_free.py": FIRST_FREE, "blind.py": CORE.replace("(3,4,5), ", "") + wrapper}
    found = audit(write(tmp_path, files), *QUICK, "--json", status=1)
    assert "a cell from 1" in found["first_free"]["convention"]
    call, comment = found["first_free"]["failing_call"].splitlines()
    gave = run(sys.executable, "-c", FIRST_FREE + call).stdout.strip()
    assert re.fullmatch(rf"# gave {gave}; right is [^{gave}]+", comment)
    assert "middle row" in found["blind"]["patterns"][0]
    assert (
        run(
            sys.executable, "-c", f"{files['blind.py']}\n{found['blind']['failing_call']}"
        ).returncode
        == 0
    )


def test_a_cause_is_named_only_where_an_experiment_shows_it(tmp_path):
    files = {
        "one_mark.py": SOUND.replace('mark, " ")', '"X", " ")'),
        "slips.py": "import random\n" + misbehaving("return random.choice([0, 1])"),
    }
    options = ("--seed", 1, "--opener", "X", "--json")
    found = audit(write(tmp_path, files), "--repeats", 8, *options, status=1)
    bounds = write(tmp_path, {"bounds.py": BOUNDS_AS_EXACT}) / "bounds.py"
    found |= audit(bounds, "--repeats", 2, "--mark", "O", *options, status=1)
    assert "With its cache (seen) switched off" in found["bounds"]["patterns"][0]
    assert found["one_mark"]["patterns"][0].startswith("Every fault is as O")
    assert "cache" not in " ".join(found["slips"]["patterns"] + found["one_mark"]["patterns"])


def test_what_cannot_be_called_is_not_run_and_never_failed(tmp_path):
    files = {
        "bits.py": SOUND.replace(
            'show_solution(board, mark, " ")', "show_solution(board >> 9, 1, 0)"
        ),
        "broken.py": "def best_move(board:\n",
        "misread.py": CORE + "def best_move(board, a, b): return show_solution(board, a + b, ' ')",
        "notes/essay.txt": "",
        "notebook.ipynb": "{}",
    }
    found = audit(write(tmp_path, files), tmp_path / "missing.py", "--json", status=2)
    assert set(verdicts(found).values()) == {"not_run"}
    assert "broken.py, line 1" in found["broken"]["problems"][0]
    assert "Tried: best_move" in " ".join(found["bits"]["problems"])
    assert "def choose_move(cells, mark):" in audit(tmp_path / "bits.py", status=2)
    assert "NOT RUN" in audit("--python", f"{tmp_path}/bits.py:best_move", status=2)


def test_no_student_and_no_second_bot_is_overlooked(tmp_path):
    weak_opening = SOUND + (
        "def choose_best(board, mark):\n"
        "    return board.index(' ') if mark not in board else best_move(board, mark)\n"
    )
    files = {"ada/example.py": SOUND, "ada/final.py": weak_opening, "kim.txt": SOUND}
    files |= {"README.txt": "Week 3", "lee.rar": "", "jon.py": "def best_move(board:\n"}
    found = audit(write(tmp_path, files), *QUICK, "--mark", "O", "--json", status=1)
    assert verdicts(found) == {
        "example": "pass",
        "final": "fail",
        **dict.fromkeys(["kim.txt", "lee.rar", "jon"], "not_run"),
    }
    assert found["final"]["patterns"][0] == "Every fault is its first move of a game."
    assert (found["jon"]["adapter"], found["final"]["convention"][-6:]) == (None, "O only")


def test_a_bot_that_is_steered_by_the_game_loops_counter_gets_no_verdict(tmp_path):
    code = SOUND + (
        "turns = 0\n"
        "def choose_best(board, mark):\n"
        "    return board.index(' ') if turns == 1 else best_move(board, mark)\n"
        "while input():\n    turns += 1\n"
    )
    assert "reads a count" in audit(write(tmp_path, {"bot.py": code}) / "bot.py", status=2)


def test_a_file_is_judged_by_its_own_bot_and_not_by_one_that_it_imports():
    assert "Used rule_bot.py: choose_move" in audit("examples/rule_bot.py", *QUICK, status=1)


def test_a_pass_names_a_caller_that_could_not_be_audited(tmp_path):
    code = SOUND + "def choose_best(board, mark): return best_move(board, mark) + 20\n"
    output = audit(write(tmp_path, {"bot.py": code}) / "bot.py", *QUICK, "--mark", "X", status=0)
    assert "its caller choose_best gave no legal move" in output


def test_a_name_or_a_convention_overrides_what_is_detected(tmp_path):
    bot = write(tmp_path, {"bot.py": SOUND}) / "bot.py"
    assert "random_move" in audit(f"{bot}:random_move", *QUICK, status=1)
    assert "a tuple of nine" in audit(
        bot, *QUICK, "--mark", "X", "--convention", "tuple,xo", status=0
    )
    audit(bot, "--convention", "index1", status=2)
    assert "nested" in audit(bot, "--convention", "sideways", status=2)
    both = audit("--python", f"{bot}:best_move", "--python", f"{bot}:random_move", *QUICK, status=1)
    assert "2 bots: 1 pass, 1 fail." in both


def test_a_zip_of_a_class_gives_a_table_a_csv_and_one_html_file(tmp_path):
    inner = tmp_path / "inner.zip"
    with zipfile.ZipFile(inner, "w") as archive:
        archive.writestr("project\\tictactoe.py", CS50)
        archive.writestr("project/runner.py", "import pygame, tictactoe\nwhile True: pass")
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("week 3/Zoë <b>\x1b[2J/bot.py", FIRST_FREE)
        archive.writestr("week 3/007/main.py", "from ai.brain import best_move\ninput()")
        archive.writestr("week 3/007/ai/brain.py", SOUND)
        archive.write(inner, "week 3/ada.zip")
        archive.writestr("__MACOSX/week 3/._ada.py", "")
        for escape in ("../" * 9 + str(tmp_path / "escaped.py"), str(tmp_path / "escaped.py")):
            archive.writestr(zipfile.ZipInfo(escape), "")
    shutil.move(tmp_path / "class.zip", tmp_path / "=1+1.zip")
    output = audit("=1+1.zip", *QUICK, "--csv", "t.csv", "--html", "r.html", status=1, cwd=tmp_path)
    assert "3 bots: 2 pass, 1 fail." in output
    assert not (tmp_path / "escaped.py").exists()
    rows = list(csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["path"].removeprefix("'=1+1.zip/week 3/"), row["verdict"]) for row in rows] == [
        ("007", "pass"),
        (r"Zoë <b>\x1b[2J", "fail"),
        ("ada.zip", "pass"),
    ]
    page = (tmp_path / "r.html").read_text()
    assert ("Zoë &lt;b&gt;" in page, page.count("The mistake"), "http:" in page) == (True, 1, False)


def test_a_zip_that_would_unpack_without_bound_is_refused(tmp_path):
    with zipfile.ZipFile(
        tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("bot.py", bytes(201 * 1024**2))
    write(tmp_path, {"torn.zip": "PK"})
    assert "over 200 MB" in audit(tmp_path / "big.zip", status=2)
    assert "damaged" in audit(tmp_path / "torn.zip", status=2)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has all of these limits")
def test_no_bot_stalls_the_rest_or_leaves_anything_behind(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    stray = "child = os.fork()\n        if not child: os.setsid(); time.sleep(90)"
    stalling = {
        "hangs.py": misbehaving("while True: pass"),
        "escapes.py": misbehaving(f"{stray}\n        time.sleep(90)"),
        "quits.py": misbehaving("sys.exit()"),
    }
    others = {
        "forks.py": misbehaving("[os.fork() for _ in range(40)]"),
        "floods.py": misbehaving("[print('!' * 10**6, file=sys.stderr) for _ in range(200)]"),
        "eats.py": misbehaving("bytearray(3 * 1024**3)"),
        "exits.py": misbehaving("os._exit(1)"),
        "writes.py": misbehaving("open('litter', 'w').close()"),
    }
    options, found = (*QUICK, "--mark", "O", "--opener", "X", "--json"), {}
    # Only those that must time out get a short timeout, so that no verdict is a race.
    for timeout, files in ((3, stalling), (60, others)):
        folder = write(tmp_path / f"class {timeout}", files)
        found |= audit(folder, *options, "--timeout", timeout, status=1, cwd=folder)
        assert sorted(path.name for path in folder.iterdir()) == sorted(files)
    assert verdicts(found) == {
        **dict.fromkeys(["hangs", "escapes"], "too_slow"),
        **dict.fromkeys(["quits", "eats", "exits"], "fail"),
        "forks": "not_run",
        **dict.fromkeys(["floods", "writes"], "pass"),
    }
    assert "--timeout" in found["hangs"]["findings"][0]["detail"]
    assert list(scratch.iterdir()) == []
    running = psutil.process_iter
    wait_until(lambda: not any(str(scratch) in str(p.info) for p in running(["cmdline"])), 10)


def test_a_slow_position_is_asked_less_often_and_every_report_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr(auditing, "VARYING_SECONDS", 0.5)
    slow = misbehaving("__import__('threading').Event().wait(0.5)")
    folder = write(tmp_path / "class", {"a.py": slow, "b.py": slow.replace("(3,4,5), ", "")})
    table = audit(folder, "--mark", "O", "--opener", "X", "--html", tmp_path / "page", status=1)
    fewer, page = r"\(\d+ slow positions? asked less often\)", (tmp_path / "page").read_text()
    assert re.search(f"PASS.*{fewer}", table)
    assert re.search(f"each asked up to 24 times {fewer}", page)
    assert re.search(f"has faults .* {fewer}", page)


def test_ctrl_c_prints_what_was_found_so_far(tmp_path):
    hangs = misbehaving("time.sleep(90)")
    folder = write(tmp_path / "class", {"a.py": FIRST_FREE, "b.py": hangs})
    command = [TICTACTOE, "audit", folder, "--repeats", "1", "--csv", tmp_path / "t.csv"]
    with subprocess.Popen(command, env=environment(), stdout=subprocess.PIPE, text=True) as process:
        assert "FAIL" in process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert re.search("NOT RUN.*interrupted.*1 fail, 1 not run", process.stdout.read(), re.S)
    assert (process.returncode, "a.py,fail" in (tmp_path / "t.csv").read_text()) == (2, True)
