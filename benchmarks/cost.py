"""A worker's CPU for a 3x3 move, beside a bare Flask route under the same gunicorn settings."""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from http.client import HTTPConnection
from itertools import cycle, islice
from statistics import median

from benchmarks.traffic import (
    all_positions,
    bare_service,
    cpu_seconds,
    move_request,
    send,
)
from shared_tests.player import Player
from shared_tests.services import api_service, web_service

ROUNDS = 7
BATCH = 113  # the services take turns this often, so that noise falls on both
WEB_MOVES = 100


def report_api() -> None:
    bodies = [move_request(*position) for position in all_positions()]
    with (
        bare_service() as bare,
        bare_service("--cors") as cors,
        api_service(WEB_CONCURRENCY=1) as api,
    ):
        services = {"bare": bare, "bare with flask-cors": cors, "api": api}
        rounds = []
        for _ in range(1 + ROUNDS):
            before = {name: cpu_seconds(service) for name, service in services.items()}
            for start in range(0, len(bodies), BATCH):
                for service in services.values():
                    send(service.port, bodies[start : start + BATCH])
            rounds.append({name: cpu_seconds(services[name]) - before[name] for name in services})
    for name in services:
        cold, *ratios = (spent[name] / spent["bare"] for spent in rounds)
        each = median(spent[name] for spent in rounds[1:]) / len(bodies)
        print(
            f"{name}: {each * 1e6:.0f} µs, {median(ratios):.2f} times bare "
            f"({min(ratios):.2f}-{max(ratios):.2f}; {cold:.2f} on the first pass)"
        )


def move_and_look(port: int, cookie: str, cells: Iterable[int]) -> Iterator[str]:
    """Try each move from the same cookie, and yield the page that follows it."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        for cell in cells:
            connection.request("POST", f"/move/{cell}", headers={"Cookie": cookie})
            (moved := connection.getresponse()).read()
            cookies = (sent.partition(";")[0] for sent in moved.headers.get_all("Set-Cookie", []))
            connection.request("GET", "/game", headers={"Cookie": "; ".join(cookies)})
            yield connection.getresponse().read().decode()


def report_web(variant: str, opening: list[int], cells: range) -> None:
    """Measure the web client's CPU for one move with its page, after that opening."""
    bodies = [move_request("." * 9, "X")] * BATCH
    with (
        bare_service() as bare,
        api_service(WEB_CONCURRENCY=1) as api,
        web_service(api.url, WEB_CONCURRENCY=1) as web,
    ):
        player = Player(web.url)
        player.start(variant=variant, difficulty="easy")
        for cell in opening:
            player.play(cell)
        cookie, costs, ratios = f"tictactoe={player.cookie}", [], []
        for _ in range(1 + ROUNDS):
            web_before, bare_before = cpu_seconds(web), cpu_seconds(bare)
            for _ in range(WEB_MOVES // 10):
                pages = move_and_look(web.port, cookie, islice(cycle(cells), 10))
                assert all(page.count(", X") == len(opening) + 1 for page in pages)
                send(bare.port, bodies)
            costs.append((cpu_seconds(web) - web_before) / WEB_MOVES)
            ratios.append(costs[-1] * WEB_MOVES / 10 * BATCH / (cpu_seconds(bare) - bare_before))
    print(
        f"A {variant} move with its page: {median(costs[1:]) * 1000:.2f} ms, "
        f"{median(ratios[1:]):.1f} times bare ({min(ratios[1:]):.1f}-{max(ratios[1:]):.1f})"
    )


def report_start() -> None:
    seconds = []
    for _ in range(5):
        began = time.monotonic()
        with api_service() as api:
            send(api.port, [move_request("." * 9, "X")])
            seconds.append(time.monotonic() - began)
    print(f"From the API's start to its first move: {median(seconds):.2f} s")


def main() -> None:
    report_api()
    report_web("classic", [], range(9))
    report_web("gomoku", [112, 0, 14, 60, 74], range(210, 225))
    report_start()
