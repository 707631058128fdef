"""`tictactoe serve`: start both services, watch them, and stop them together."""

import os
import signal
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import click

from service_common.addresses import EVERY_ADDRESS, address, network_address
from service_common.server import listen, worker_count

ROOT = Path(__file__).resolve().parent.parent
START_SECONDS = 30
STOP_SECONDS = 9
POLL_SECONDS = 0.05

Process = subprocess.Popen[bytes]


def run_both(host: str, api_port: int, web_port: int) -> None:
    worker_count()  # so that a bad value is reported once, not by both services
    if api_port == web_port:
        raise click.ClickException(
            f"Both services would use port {api_port}. Change API_PORT or WEB_PORT."
        )
    listen(host, api_port, "--api-port", "API_PORT").close()
    listen(host, web_port, "--web-port", "WEB_PORT").close()
    api_url, web_url = address(host, api_port), address(host, web_port)

    signals: list[int] = []
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if number := getattr(signal, name, None):
            signal.signal(number, lambda received, _frame: signals.append(received))

    services: dict[str, Process] = {}
    try:
        services["API"] = _start("api_server/app.py", host, api_port)
        services["web client"] = _start(
            "client_app/client_app.py", host, web_port, "--api-url", api_url
        )
        _watch(services, [api_url, web_url], signals, _welcome(host, web_port))
    finally:
        # The web client first: its requests in flight still need the API.
        for process in reversed(services.values()):
            _stop(process)


def _start(script: str, host: str, port: int, *options: str) -> Process:
    command = [sys.executable, str(ROOT / script), "--host", host, "--port", str(port), *options]
    # In a session of its own a service does not get Ctrl-C, so it stops in good order.
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True)


def _welcome(host: str, port: int) -> str:
    page = address(host, port).replace("127.0.0.1", "localhost")
    lines = [f"\nOpen {page} to play. Press Ctrl-C to stop."]
    if host in EVERY_ADDRESS:
        ours = network_address() or "this-computers-address"
        lines.append(f"On other devices in this network, open {address(ours, port)}")
    return "\n".join(lines)


def _watch(services: dict[str, Process], urls: list[str], signals: list[int], welcome: str) -> None:
    give_up = time.monotonic() + START_SECONDS
    ready = False
    while not signals:
        for name, process in services.items():
            if process.poll() is not None:
                raise click.ClickException(f"The {name} stopped; any reason it gave is above.")
        if not ready:
            if ready := all(map(_is_healthy, urls)):
                click.echo(welcome)
            elif time.monotonic() > give_up:
                raise click.ClickException(f"The services did not answer in {START_SECONDS} s.")
        time.sleep(POLL_SECONDS)


def _is_healthy(url: str) -> bool:
    without_proxies = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with without_proxies.open(f"{url}/health", timeout=1):
            return True
    except OSError:
        return False


def _stop(process: Process) -> None:
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(STOP_SECONDS)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)  # workers whose master has died
    process.wait()
