"""A student's code can do no harm, and its mark depends on that student's files alone."""

import json
import os
import socket
import sys
import time

import pytest

from shared_tests.services import run
from shared_tests.tools.students import CORE, SOUND, misbehaving
from shared_tests.tools.test_auditing_a_class import QUICK, audit, verdicts, write
from tictactoe_tools import machine
from tictactoe_tools.audit.bots import BotError
from tictactoe_tools.audit.child import Child

AS_O = (*QUICK, "--mark", "O", "--opener", "X")
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has Landlock")
ATTEMPTS = {
    "read": "os.read(os.open(secret, os.O_RDONLY), 9)",
    "write": "os.close(os.open(secret, os.O_WRONLY | os.O_TRUNC))",
    "create": "os.close(os.open(secret + '2', os.O_WRONLY | os.O_CREAT))",
    "remove": "os.remove(secret)",
    "rename": "os.rename(secret, 'mine')",
    "list": "os.listdir(os.path.dirname(secret))",
    "connect": "socket.socket().connect(('127.0.0.1', port))",
    "start": "subprocess.run([sys.executable, '-c', ''])",
}
TRY_THEM = """
import json, os, pathlib, socket, subprocess, sys
from tictactoe_tools.audit.inside import confinement
secret, port, attempts, left_out = json.loads(sys.argv[1])
setattr(confinement, left_out, lambda *_: "")
said, allowed = confinement.confine(pathlib.Path.cwd()), []
for name, code in attempts.items():
    try:
        exec(code)
        allowed.append(name)
    except PermissionError:
        pass
pathlib.Path("own").write_text("x")
import numpy
print(json.dumps([said, allowed]))
"""


@pytest.mark.parametrize(
    ("left_out", "said"),
    [pytest.param("_guard", "the kernel", marks=on_linux), ("_ask_the_kernel", "Python alone")],
)
def test_the_kernel_and_the_guard_each_stop_every_accident(tmp_path, left_out, said):
    write(tmp_path, {"teacher/marks.csv": "marks", "bot/bot.py": ""})
    secret = tmp_path / "teacher/marks.csv"
    with socket.create_server(("127.0.0.1", 0)) as server:
        given = json.dumps([str(secret), server.getsockname()[1], ATTEMPTS, left_out])
        done = run(sys.executable, "-c", TRY_THEM, given, cwd=tmp_path / "bot")
    sentence, allowed = json.loads(done.stdout)
    assert said in sentence
    assert allowed == (["connect"] if "files only" in sentence else [])
    assert [file.read_text() for file in secret.parent.iterdir()] == ["marks"]


def test_each_student_is_marked_as_if_alone_and_nothing_is_left(tmp_path):
    home = write(tmp_path / "home", {"scores.txt": "the teacher's"})
    places = f"['scores.txt', os.path.expanduser('~/scores.txt'), {str(home / 'scores.txt')!r}]"
    saves = misbehaving(f"[open(place, 'a').write('ada') for place in {places}]")
    reads = misbehaving(f"[int(open(p).read()) for p in {places} if os.path.exists(p)]")
    has_data = misbehaving("assert open('data.txt').read() == 'kim'")
    files = {"ada.py": saves, "bob.py": reads, "kim/bot.py": has_data, "kim/data.txt": "kim"}
    folder = write(tmp_path / "class", files)
    found = audit(folder, *AS_O, "--json", status=0, HOME=str(home))
    assert verdicts(found) == dict.fromkeys(["ada", "bob", "kim"], "pass")
    assert all("guard inside Python" in bot["confinement"] for bot in found.values())
    assert [file.read_text() for file in home.iterdir()] == ["the teacher's"]
    assert len([path for path in folder.rglob("*") if path.is_file()]) == len(files)


def test_a_bot_sees_no_secret_and_no_other_students_work(tmp_path):
    peeks = misbehaving(f"os.listdir({str(tmp_path / 'class')!r})")
    files = {"peeks.py": peeks, "asks.py": misbehaving("assert 'TOKEN' not in os.environ")}
    found = audit(write(tmp_path / "class", files), *AS_O, "--json", status=2, TOKEN="secret")
    assert verdicts(found) == {"peeks": "not_run", "asks": "pass"}
    assert "others' files" in found["peeks"]["problems"][0]


def test_your_own_bot_runs_freely(tmp_path):
    bot = write(tmp_path, {"bot.py": misbehaving(f"open({str(tmp_path / 'log')!r}, 'w').close()")})
    assert "Confined" not in audit("--python", f"{bot}/bot.py:best_move", *AS_O, status=0)
    assert (tmp_path / "log").exists()


def test_the_limit_is_on_cpu_time_and_only_waiting_is_held_to_the_wall(monkeypatch):
    """The auditor's wall clock runs five times too fast, as if the machine were that busy."""
    real = time.monotonic
    monkeypatch.setattr("tictactoe_tools.audit.child.time.monotonic", lambda: 5 * real())

    def answer(code, seconds):
        child = Child([sys.executable, "-c", f"import time\n{code}\nprint(4)"])
        try:
            return child.ask("", seconds, "")
        except BotError as error:
            return str(error)
        finally:
            child.close()

    assert answer("while time.process_time() < 1: pass", 2) == "4"
    assert answer("while True: pass", 0.5).endswith("of CPU time")
    assert answer("time.sleep(60)", 0.5).endswith("only waited")


@on_linux
def test_the_usable_cpus_follow_affinity_and_quota(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(4))
    monkeypatch.setattr(machine, "CPU_QUOTAS", [[tmp_path / "cpu.max"]])
    assert machine.usable_cpus() == 4
    for quota, usable in {"max": 4, "50000": 1, "250000": 2, "900000": 4, "-1": 4}.items():
        (tmp_path / "cpu.max").write_text(f"{quota} 100000\n")
        assert machine.usable_cpus() == usable


@pytest.mark.slow
def test_a_bot_that_plays_by_chance_gets_the_same_report_each_time(tmp_path):
    code = CORE + (
        "import random\n"
        "def best_move(board, mark):\n"
        "    return board.index(' ') if random.random() < 0.2 else show_solution(board, mark, ' ')"
    )
    folder = write(tmp_path, {"a.py": code, "b.py": code, "c.py": SOUND})
    found = audit(folder, "--repeats", 2, "--mark", "O", "--opener", "X", "--json", status=1)
    assert found["a"]["findings"] == found["b"]["findings"]
