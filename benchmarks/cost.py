"""A worker's CPU for a 3x3 move, beside a bare Flask route under the same gunicorn settings."""

import time
from statistics import median

from benchmarks.traffic import (
    all_positions,
    bare_service,
    cpu_seconds,
    move_request,
    percentiles,
    send,
)
from shared_tests.player import Player
from shared_tests.services import api_service, web_service

ROUNDS = 7
BATCH = 113  # the services take turns this often, so that noise falls on both
WEB_MOVES = 2000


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


def report_web() -> None:
    with api_service(WEB_CONCURRENCY=1) as api, web_service(api.url, WEB_CONCURRENCY=1) as web:
        player = Player(web.url)
        del player.session.headers["Connection"]
        player.start()
        player.play(0)
        before = {"web": cpu_seconds(web), "api": cpu_seconds(api)}
        player.post("/undo")
        fresh_game = player.cookie
        latencies = []
        for number in range(WEB_MOVES):
            player.cookie = fresh_game
            began = time.perf_counter()
            page = player.play(number % 9)
            latencies.append(time.perf_counter() - began)
            assert page.board.count(".") == 7
        for name, service in (("web", web), ("api", api)):
            spent = (cpu_seconds(service) - before[name]) / WEB_MOVES
            print(f"A web move with its page, {name} CPU: {spent * 1000:.2f} ms")
        print(f"A web move with its page: {percentiles(latencies)}")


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
    report_web()
    report_start()
