"""Real service processes for tests, and a relay that makes the API misbehave."""

import atexit
import itertools
import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
import requests

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
TICTACTOE, TICTACTOE_WEB = str(BIN / "tictactoe"), str(BIN / "tictactoe-web")
SECRET = "a secret for the tests alone"
OUR_SETTINGS = (
    "API_",
    "WEB_",
    "FLASK_",
    "CORS_",
    "TRUSTED_",
    "MAX_SEARCHES",
    "NO_COLOR",
    "MAKE",
    "ROOMS_",
    "MAX_ROOMS",
    "HOST",
    "PYTHONDONTWRITEBYTECODE",  # or each of hundreds of processes would compile the source anew
)
# So that no test touches the rooms of whoever runs them.
_SCRATCH = tempfile.mkdtemp()
atexit.register(shutil.rmtree, _SCRATCH, ignore_errors=True)
ROOMS_URL = f"sqlite:///{_SCRATCH}/rooms.sqlite3"


def environment(**settings):
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(OUR_SETTINGS)}
    chosen = {
        "FLASK_SECRET_KEY": SECRET,
        "ROOMS_URL": ROOMS_URL,
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        **settings,
    }
    return inherited | {name: str(value) for name, value in chosen.items()}


def run(*command, typed="", cwd=ROOT, **settings):
    return subprocess.run(
        list(map(str, command)),
        input=typed,
        capture_output=True,
        text=True,
        errors="surrogateescape",
        cwd=cwd,
        env=environment(**settings),
        timeout=600,
        check=False,
    )


def _own_ports():
    """Below those that the system hands out, and apart from other test processes'."""
    first = 10_000 + 1000 * (int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:]) % 20)
    return itertools.cycle(random.SystemRandom().sample(range(first, first + 1000), 1000))


def free_port(candidates=_own_ports()):  # noqa: B008
    for port in candidates:
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            break
    return port


def wait_until(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.03)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


class Service:
    def __init__(self, command, port, cwd=ROOT, patience=60, **settings):
        self._patience = patience
        self.port, self.url = port, f"http://127.0.0.1:{port}"
        self._command, self._cwd, self.settings = list(map(str, command)), cwd, settings

    def __enter__(self):
        self._log = tempfile.NamedTemporaryFile("ab", dir=_SCRATCH, delete=False)
        try:
            self.start()
        except AssertionError:
            self.__exit__()  # or what is left open would fail some later test as well
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        self._log.close()

    def start(self):
        self.process = subprocess.Popen(
            self._command, stdout=self._log, cwd=self._cwd, env=environment(**self.settings)
        )
        wait_until(self._is_up, self._patience)

    def _is_up(self):
        assert self.process.poll() is None, self.output
        with suppress(requests.RequestException):
            return requests.get(f"{self.url}/health", timeout=5).ok

    @property
    def output(self):
        return Path(self._log.name).read_text()

    @property
    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def kill(self):
        workers = self.descendants
        self.process.kill()
        for worker in workers:
            worker.kill()
        self.process.wait()


def api_service(**settings):
    port = free_port()
    return Service([TICTACTOE, "api", "--port", port], port, **settings)


def web_service(api_url, request_seconds=None, shortened=None, **settings):
    """`shortened` gives seconds to constants, by their full names."""
    port, program, shortened = free_port(), [TICTACTOE_WEB], dict(shortened or {})
    if request_seconds:
        shortened["service_common.lifetime.REQUEST_SECONDS"] = request_seconds
    if shortened:
        program = [sys.executable, "-m", "shared_tests.hurried_web"]
        settings["SHORTENED"] = json.dumps(shortened)
    return Service([*program, "--port", port, "--api-url", api_url], port, **settings)


@contextmanager
def stand_in(answer):
    """A server whose `answer(handler, body)` returns (status, bytes), or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            reply = answer(self, self.rfile.read(int(self.headers["Content-Length"] or 0)))
            if reply is None:
                self.close_connection = True
                return
            self.send_response(reply[0])
            self.send_header("Content-Length", str(len(reply[1])))
            self.end_headers()
            self.wfile.write(reply[1])

        def do_GET(self):
            self.do_POST()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # callers hang up on purpose
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Relay:
    """Passes requests on to the real API, unless `fault` is "down", "slow" or a reply."""

    def __init__(self, api_url):
        self.api_url = api_url
        self.fault = None
        self.calls = []

    def __call__(self, handler, body):
        self.calls.append((handler.path, handler.client_address, handler.headers["X-Request-ID"]))
        fault = self.fault
        if fault is None:
            response = requests.request(
                handler.command, self.api_url + handler.path, data=body, timeout=120
            )
            return response.status_code, response.content
        if fault == "slow":
            time.sleep(4)
        return None if isinstance(fault, str) else fault
