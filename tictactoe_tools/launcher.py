"""`tictactoe serve`: start both services, restart one that dies, and stop them together."""

import os
import signal
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

import click

from service_common import lifetime
from service_common.addresses import EVERY_ADDRESS, address, network_address
from service_common.server import listen, worker_count
from tictactoe_tools.machine import on_stop

ROOT = Path(__file__).resolve().parent.parent
START_SECONDS = 30
HEAD_START_SECONDS = 3  # for the web client to stop, while it can still reach the API
KILLING_SECONDS = 0.3
RESTART_SECONDS = 2  # between two starts of a service
POLL_SECONDS = 0.05


class Service:
    """One of the two services, running in a process group of its own."""

    def __init__(self, name: str, script: str, host: str, port: int, *options: str) -> None:
        self.name = name
        self.url = address(host, port)
        self._command = [sys.executable, str(ROOT / script), "--host", host, "--port", str(port)]
        self._command += options
        self.start()

    def start(self) -> None:
        self.started = time.monotonic()
        # In a session of its own a service does not get Ctrl-C, so it stops in good order.
        self.process = subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            start_new_session=True,
            env={**os.environ, lifetime.STOP_WITH_STDIN: "1"},
        )

    def wait(self, until: float) -> None:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(max(0, until - time.monotonic()))

    def kill(self) -> None:
        """Kill the service and its workers, which may have outlived it."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.kill()
        self.process.communicate()


def run_both(host: str, api_port: int, web_port: int) -> None:
    worker_count()  # so that a bad value is reported once, not by both services
    if api_port == web_port:
        raise click.ClickException(
            f"Both services would use port {api_port}. Change API_PORT or WEB_PORT."
        )
    listen(host, api_port, "--api-port", "API_PORT").close()
    listen(host, web_port, "--web-port", "WEB_PORT").close()

    signals: list[int] = []
    on_stop(lambda received, _frame: signals.append(received))

    services: list[Service] = []
    try:
        services.append(api := Service("API", "api_server/app.py", host, api_port))
        script = "client_app/client_app.py"
        services.append(Service("web client", script, host, web_port, "--api-url", api.url))
        if _become_ready(services, signals):
            click.echo(_welcome(host, web_port))
            _keep_running(services, signals)
    finally:
        _stop(services[::-1])


def _welcome(host: str, port: int) -> str:
    page = address(host, port).replace("127.0.0.1", "localhost")
    lines = [f"\nOpen {page} to play. Press Ctrl-C to stop."]
    if host in EVERY_ADDRESS:
        ours = network_address() or "this-computers-address"
        lines.append(f"On other devices in this network, open {address(ours, port)}")
    else:
        lines.append("To let phones in, start it with --host 0.0.0.0, or make run HOST=0.0.0.0.")
    return "\n".join(lines)


def _become_ready(services: list[Service], signals: list[int]) -> bool:
    """Wait until both services answer. One that dies first is not restarted: it would again."""
    give_up = time.monotonic() + START_SECONDS
    while not signals:
        for service in services:
            if service.process.poll() is not None:
                raise click.ClickException(
                    f"The {service.name} stopped; any reason it gave is above."
                )
        if all(_is_healthy(service.url) for service in services):
            return True
        if time.monotonic() > give_up:
            raise click.ClickException(f"The services did not answer in {START_SECONDS} s.")
        time.sleep(POLL_SECONDS)
    return False


def _keep_running(services: list[Service], signals: list[int]) -> None:
    while not signals:
        for service in services:
            has_rested = time.monotonic() > service.started + RESTART_SECONDS
            if has_rested and service.process.poll() is not None:
                click.echo(f"The {service.name} stopped, and is being started again.")
                service.kill()
                service.start()
        time.sleep(POLL_SECONDS)


def _is_healthy(url: str) -> bool:
    without_proxies = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with without_proxies.open(f"{url}/health", timeout=1):
            return True
    except OSError:
        return False


def _stop(services: list[Service]) -> None:
    """Stop the services in order, under one deadline for all."""
    began = time.monotonic()
    for service in services:
        service.process.terminate()
        service.wait(began + HEAD_START_SECONDS)
    for service in services:
        service.wait(began + lifetime.SHUTDOWN_SECONDS - KILLING_SECONDS)
        service.kill()
