"""The latency of short requests while the services are under strain."""

import json
import shutil
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import islice
from typing import Any

from benchmarks.traffic import all_positions, move_request, percentiles, send
from shared_tests.services import api_service, web_service

LONG_SEARCH = {"board": "." * 225, "win_length": 5, "ai_symbol": "X", "time_limit_ms": 3000}
ROUNDS = 4
PROBE_SECONDS = 2.5


def probe(port: int, route: str, bodies: list[bytes]) -> list[float]:
    """Requests on a new connection each, as separate users send them."""
    latencies: list[float] = []
    end = time.monotonic() + PROBE_SECONDS
    while time.monotonic() < end:
        latencies += send(port, [bodies.pop() if bodies else None], route)
        time.sleep(0.005)
    return latencies


def report_long_searches(name: str, api: Any) -> None:
    bodies = [move_request(*position) for position in all_positions()]
    moves, health, searches = [], [], []
    with ThreadPoolExecutor(9) as pool:
        for _ in range(ROUNDS):
            running = [
                pool.submit(send, api.port, [json.dumps(LONG_SEARCH).encode()]) for _ in range(8)
            ]
            checks = pool.submit(probe, api.port, "/health", [])
            moves += probe(api.port, "/predict_move", bodies)
            health += checks.result()
            searches += [search.result()[0] for search in running]
    print(f"Beside eight 3 s searches, {name} (the slowest took {max(searches):.2f} s)")
    print(f"  3x3 move: {percentiles(moves)}\n  /health: {percentiles(health)}")


def report_stalled(name: str, service: Any) -> None:
    quiet = probe(service.port, "/health", [])
    with ExitStack() as stack:
        for number in range(200):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", service.port)))
            connection.sendall(b"GET /health HTTP/1.1\r\nHost:" * (number % 2))
        strained = probe(service.port, "/health", [])
    print(f"{name} /health: {percentiles(quiet)}; with 200 stalled: {percentiles(strained)}")


def report_flood(api: Any) -> None:
    """wrk keeps 200 connections busy, each sending its next request as soon as it can."""
    if not shutil.which("wrk"):
        print("Install wrk to measure moves beside a flood.")
        return
    flood = ["wrk", "-t1", "-c200", "-d6s", f"{api.url}/analyze?board=XOXOXO..."]
    alone = subprocess.run(flood, capture_output=True, text=True, check=True).stdout
    gomoku = json.dumps({"moves": [112, 113], "rows": 15, "win_length": 5}).encode()
    with subprocess.Popen(flood, stdout=subprocess.DEVNULL):
        time.sleep(0.5)
        moves = probe(api.port, "/predict_move", [move_request(*p) for p in all_positions()])
        searches = [send(api.port, [gomoku])[0] for _ in range(3)]
    rate = alone.partition("Requests/sec:")[2].split()[0]
    print(f"Beside wrk -c200 on one worker, which alone gets {rate} answers a second")
    print(f"  3x3 move: {percentiles(moves)}\n  the slowest Gomoku move: {max(searches):.2f} s")


def report_pipeline(api: Any) -> None:
    count = 12_000
    with socket.create_connection(("127.0.0.1", api.port)) as greedy, ThreadPoolExecutor() as pool:
        pool.submit(greedy.sendall, b"GET /health HTTP/1.1\r\nHost: x\r\n\r\n" * count)
        others = pool.submit(probe, api.port, "/health", [])
        with greedy.makefile("rb") as replies:
            answered = (line for line in replies if b"HTTP/1.1 200" in line)
            list(islice(answered, count))
    print(f"Beside {count:,} pipelined requests, /health: {percentiles(others.result())}")


def main() -> None:
    with api_service(WEB_CONCURRENCY=1) as api:
        report_long_searches("all on one worker", api)
        report_flood(api)
        report_pipeline(api)
    with api_service() as api, web_service(api.url) as web:
        report_long_searches("default settings", api)
        report_stalled("API", api)
        report_stalled("Web", web)
