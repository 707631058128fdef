import re
import shutil
import signal
import socket
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import requests

from service_common import server
from service_common.addresses import network_address
from shared_tests.guest import hear, seated
from shared_tests.player import Player
from shared_tests.services import (
    BIN,
    ROOT,
    TICTACTOE,
    TICTACTOE_WEB,
    Service,
    free_port,
    is_gone,
    run,
    wait_until,
)
from tictactoe_tools import launcher

pytestmark = pytest.mark.slow

ONE_WORKER = {"WEB_CONCURRENCY": 1}  # each worker imports everything anew


def both(command, cwd=ROOT, **settings):
    port, settings = free_port(), ONE_WORKER | settings
    return Service(command, port, cwd, API_PORT=free_port(), WEB_PORT=port, **settings)


def assert_playable(service):
    wait_until(lambda: f"Open http://localhost:{service.port}" in service.output)
    player = Player(service.url)
    player.start()
    assert player.finish().score == {"lost": 1}
    for asset in ("style.css", "board.css", "js/main.js", "icon.svg"):
        assert player.get(f"/static/{asset}").response.ok
    assert "Tres en raya" in requests.get(service.url, headers={"Accept-Language": "es"}).text
    assert requests.get(f"http://127.0.0.1:{service.settings['API_PORT']}/docs").ok


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_serve_plays_a_game_and_leaves_nothing_behind(stop):
    command = ["env", "-u", "WEB_CONCURRENCY", TICTACTOE, "serve"]  # the default number
    with both(command) as service:
        assert_playable(service)
        started = service.descendants
        listening = [c for p in started for c in p.net_connections() if c.status == "LISTEN"]
        assert {connection.laddr.ip for connection in listening} == {"127.0.0.1"}
        service.process.send_signal(stop)
        assert service.process.wait(30) == 0
        assert len(started) == 6
        assert all(map(is_gone, started))


def test_serve_restarts_an_api_that_dies_and_the_game_goes_on():
    with both([TICTACTOE, "serve"]) as service:
        assert_playable(service)
        player, started = Player(service.url), service.descendants
        player.start()
        next(p for p in started if "app.py" in p.cmdline()[1] and "api_" in p.cmdline()[1]).kill()
        assert player.finish_patiently().score == {"lost": 1}
        wait_until(lambda: "The API stopped, and is being started again" in service.output)
        assert service.process.poll() is None


def test_serve_outlives_a_hang_up_under_nohup_and_leaves_nothing_after_sigkill():
    with both(["nohup", TICTACTOE, "serve"]) as service:
        assert_playable(service)
        service.process.send_signal(signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            service.process.wait(2)
        assert_playable(service)
        started = service.descendants
        service.process.kill()
        wait_until(lambda: all(map(is_gone, started)))


def test_stopping_has_one_deadline_for_both_services(monkeypatch):
    clock = [0]
    monkeypatch.setattr(launcher.time, "monotonic", lambda: clock[0])

    class Stuck:
        process = SimpleNamespace(terminate=list)
        kill = list

        def wait(self, until):
            clock[0] = max(clock[0], until)

    launcher._stop([Stuck(), Stuck()])
    assert 6 < clock[0] <= 7


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A git repository with a copy of the working tree."""
    folder = tmp_path_factory.mktemp("checkout")
    unwanted = shutil.ignore_patterns(".git", ".venv", ".*cache", "__pycache__", "build")
    shutil.copytree(ROOT, folder, ignore=unwanted, dirs_exist_ok=True)
    identity = ("-c", "user.name=Tests", "-c", "user.email=tests@example.com")
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "A copy"]):
        run("git", *command, cwd=folder).check_returncode()
    return folder


def test_make_run_needs_no_earlier_step(checkout, tmp_path):
    run("git", "clone", checkout, tmp_path).check_returncode()
    port, api_port = free_port(), free_port()
    command = ["make", "run", f"API_PORT={api_port}", f"WEB_PORT={port}", "HOST=0.0.0.0"]
    with Service(command, port, tmp_path, patience=600, PIP_COMPILE="no") as service:
        service.settings["API_PORT"] = api_port
        assert_playable(service)
        started = service.descendants
        listening = [c for p in started for c in p.net_connections() if c.status == "LISTEN"]
        assert {connection.laddr.ip for connection in listening} == {"0.0.0.0"}
        (for_others,) = re.findall(r"On other devices.* (http\S+)", service.output)
        invitation = Player(service.url).post("/rooms").response.text
        assert f'value="{for_others}/room/' in invitation or not network_address()
    wait_until(lambda: all(map(is_gone, started)))


def test_the_command_for_every_system_runs_the_pinned_versions(checkout, tmp_path):
    run("git", "clone", checkout, tmp_path).check_returncode()
    command = re.search(r"^uv run .* serve", (ROOT / "README.md").read_text(), re.M)[0].split()
    # An older version than the newest, or the pins could be ignored unnoticed.
    pins = tmp_path / "requirements.txt"
    pins.write_text(re.sub("flask==.*", "flask==3.1.1", pins.read_text()))
    version = "from importlib.metadata import version; print(version('flask'))"
    assert run(*command[:-2], "python", "-c", version, cwd=tmp_path).stdout == "3.1.1\n"
    with both(command, tmp_path) as service:
        assert_playable(service)
    assert run("git", "status", "--short", cwd=tmp_path).stdout == " M requirements.txt\n"


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize("system", ["windows", "macos", "linux"])
def test_every_pin_has_a_wheel(system, python):
    target = ["--python-platform", system, "--python-version", python, "--only-binary", ":all:"]
    pins = ["requirements.txt", "requirements-dev.txt"]
    done = run("uv", "pip", "compile", *pins, *target, MACOSX_DEPLOYMENT_TARGET=14.0)
    assert done.returncode == 0, done.stderr


def install(folder, *requirements):
    """Into a new environment, whose folder of commands is returned."""
    commands = folder / "venv/bin"
    run(sys.executable, "-m", "venv", "--without-pip", commands.parent).check_returncode()
    # uv takes a second where pip takes fifteen. The test of `make run` covers pip.
    done = run("uv", "pip", "install", "--python", commands / "python", *requirements)
    assert done.returncode == 0, done.stderr[-2000:]
    assert "yanked" not in done.stderr
    return commands


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_serves_a_playable_game(checkout, tmp_path, source):
    requirement = f"git+{checkout.as_uri()}"
    if source == "wheel":
        run(
            sys.executable, "-m", "build", "--installer", "uv", "--outdir", tmp_path, checkout
        ).check_returncode()
        (requirement,) = tmp_path.glob("*.whl")
    installed = install(tmp_path, "-c", ROOT / "requirements.txt", requirement)
    assert list(installed.parent.glob("lib/*/site-packages/api_server/py.typed"))
    with both([installed / "tictactoe", "serve"], tmp_path) as service:
        assert_playable(service)
    done = run(installed / "tictactoe", "simulate", "--chart", "chart.png", cwd=tmp_path)
    assert "pip install matplotlib" in done.stderr
    bot = ROOT / re.search(r"^tictactoe audit (\S+)", (ROOT / "README.md").read_text(), re.M)[1]
    done = run(installed / "tictactoe", "audit", bot, "--html", "report", cwd=tmp_path)
    assert "The mistake" in (tmp_path / "report").read_text(), done.stdout + done.stderr
    done = run(installed / "tictactoe-web", ROOMS_URL="postgresql://me:hush@127.0.0.1/rooms")
    assert ('".[postgres]"' in done.stderr, "hush" in done.stderr) == (True, False)


def test_the_lowest_versions_allowed_play_a_game_across_a_rotation_of_the_secret(tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lowest = [requirement.replace(">=", "==", 1) for requirement in project["dependencies"]]
    python = install(tmp_path, *lowest) / "python"
    old, new = "the key that is being retired", "the key that takes its place"
    with both([python, "api_server/app.py", "serve"], FLASK_SECRET_KEY=old) as service:
        assert_playable(service)
        player = Player(service.url)
        player.start(mode="two_player")
        for cell, fallbacks in enumerate([old, ""]):
            service.stop()
            service.settings.update(FLASK_SECRET_KEY=new, FLASK_SECRET_KEY_FALLBACKS=fallbacks)
            service.start()
            assert player.play(cell).board[: cell + 1] == "XO"[: cell + 1]
        maker, _ = seated(service.url)
        with maker.listening() as live:
            assert hear(live)["version"]
        assert "There is no such" not in player.get("/" + "a" * 9000).text


@pytest.mark.parametrize("from_root", [True, False])
def test_the_entry_scripts(from_root):
    def script(folder, name, port, **settings):
        path, cwd = (f"{folder}/{name}", ROOT) if from_root else (name, ROOT / folder)
        return Service([sys.executable, path], port, cwd, **settings)

    ports = {"API_PORT": free_port(), "WEB_PORT": free_port(), **ONE_WORKER}
    with (
        script("api_server", "app.py", ports["API_PORT"], **ports),
        script("client_app", "client_app.py", ports["WEB_PORT"], **ports) as web,
    ):
        assert "X" in Player(web.url).start(player_symbol="O").board
    assert "Wins:" in run(sys.executable, "api_server/app.py", "simulate", 2).stdout


def test_plain_gunicorn():
    def gunicorn(app, **settings):
        port = free_port()
        command = [BIN / "gunicorn", "--no-control-socket", "-b", f"127.0.0.1:{port}", app]
        return Service(command, port, **settings)

    with (
        gunicorn("api_server.app:app") as api,
        gunicorn("client_app.client_app:app", API_BASE_URL=api.url) as web,
    ):
        assert "X" in Player(web.url).start(player_symbol="O").board


def test_waitress_which_windows_uses():
    port = free_port()
    code = (
        "from api_server.web.factory import create_app; from service_common.server import *;"
        f"serve_with_waitress(create_app, listen('127.0.0.1', {port}, '', ''))"
    )
    with Service([sys.executable, "-c", code], port) as api:
        assert requests.get(f"{api.url}/analyze?board=X........").json()["best_line"][0] == 4
        for size in (70_000, 10**9):  # the second is refused without being sent
            head = f"POST /review HTTP/1.1\r\nHost: x\r\nContent-Length: {size}\r\n\r\n"
            with socket.create_connection(("127.0.0.1", port), 60) as connection:
                connection.sendall(head.encode() + b" " * 70_000 * (size < 10**9))
                assert connection.recv(99).split()[1] == b"413"
        with ExitStack() as stack:
            idle = [
                stack.enter_context(socket.create_connection(("127.0.0.1", port), 20))
                for _ in range(150)
            ]
            assert requests.get(f"{api.url}/health", timeout=20).ok
            assert {connection.recv(1) for connection in idle} == {b""}


def test_the_web_client_as_windows_runs_it(api):
    """Under waitress, and with a registry that calls scripts plain text."""
    port = free_port()
    code = (
        "import mimetypes; mimetypes.add_type('text/plain', '.js');"
        "from client_app.client_app import app; from service_common.server import *;"
        f"serve_with_waitress(lambda: app, listen('0.0.0.0', {port}, '', ''))"
    )
    with Service([sys.executable, "-c", code], port, API_BASE_URL=api.url) as web:
        script = requests.get(f"{web.url}/static/js/main.js")
        assert script.headers["Content-Type"].startswith("text/javascript")
        invitation = Player(web.url).post("/rooms").response.text
        assert f'value="http://{network_address() or "127.0.0.1"}:{port}/room/' in invitation


def test_no_command_imports_urllib3_before_gevent_has_patched_ssl():
    code = "import sys, client_app.cli, tictactoe_tools.cli; print('urllib3' in sys.modules)"
    assert run(sys.executable, "-c", code).stdout == "False\n"


def test_a_flag_beats_its_variable(api):
    port = free_port()
    command = [TICTACTOE_WEB, "--port", port, "--api-url", api.url]
    with Service(command, port, WEB_PORT=free_port(), API_BASE_URL="nonsense", **ONE_WORKER) as web:
        assert "X" in Player(web.url).start(player_symbol="O").board


@pytest.mark.parametrize("variable", ["API_PORT", "WEB_PORT"])
def test_a_taken_port_says_how_to_choose_another(variable):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        done = run(
            TICTACTOE, "serve", **{"API_PORT": free_port(), "WEB_PORT": free_port(), variable: port}
        )
    assert done.returncode == 1
    assert f"Port {port} is already in use" in done.stderr
    assert f"make run {variable}=" in done.stderr


def test_a_taken_api_port_mentions_airplay(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        monkeypatch.setattr(server, "API_PORT", holder.getsockname()[1])
        with pytest.raises(Exception, match="AirPlay"):
            server.listen("127.0.0.1", server.API_PORT, "--port", "API_PORT")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("API_PORT", "http"),
        ("WEB_PORT", "70000"),
        ("WEB_CONCURRENCY", "many"),
        ("CORS_ORIGINS", "example.com"),
        ("MAX_SEARCHES", "0"),
        ("API_BASE_URL", "localhost:5000"),
        ("TRUSTED_PROXIES", "yes"),
        ("ROOMS_URL", "mysql://rooms"),
        ("ROOMS_URL", "sqlite:////dev"),
        ("MAX_ROOMS", "0"),
        ("FLASK_SECRET_KEY_FILE", "/dev/null/secret"),
        ("FLASK_SECRET_KEY_FILE", "/dev/null"),
    ],
)
def test_a_bad_setting_stops_the_start_and_is_named(name, value):
    command = (
        [TICTACTOE, "api"]
        if name in ("API_PORT", "CORS_ORIGINS", "MAX_SEARCHES")
        else [TICTACTOE_WEB]
    )
    settings = {"API_PORT": free_port(), "WEB_PORT": free_port(), name: value}
    if name == "FLASK_SECRET_KEY_FILE":
        settings["FLASK_SECRET_KEY"] = ""
    done = run(*command, **settings)
    assert done.returncode != 0
    assert name in done.stderr
    assert "Traceback" not in done.stdout + done.stderr
