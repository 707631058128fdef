"""Requests to send, and what a service spends on them."""

import json
import random
import sys
import time
from collections.abc import Iterable
from contextlib import closing
from http.client import HTTPConnection
from statistics import quantiles
from typing import Any

from shared_tests import oracle
from shared_tests.services import Service, free_port

HEADERS = {"Content-Type": "application/json", "Origin": "https://example.com"}


def bare_service(*options: str) -> Any:
    port = free_port()
    return Service(
        [sys.executable, "-m", "benchmarks.bare", port, *options], port, WEB_CONCURRENCY=1
    )


def move_request(board: str, mark: str, symbols: str = "XO") -> bytes:
    names = {".": " ", "X": symbols[0], "O": symbols[1]}
    fields = {
        "board": [names[cell] for cell in board],
        "ai_symbol": names[mark],
        "opponent_symbol": names[oracle.OTHER[mark]],
    }
    return json.dumps(fields).encode()


def all_positions() -> list[tuple[str, str]]:
    positions = list(oracle.unfinished())
    random.Random(1).shuffle(positions)
    return positions


def send(port: int, bodies: Iterable[bytes | None], route: str = "/predict_move") -> list[float]:
    """Each request's latency, over one connection. No body means a GET."""
    latencies = []
    with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        for body in bodies:
            began = time.perf_counter()
            connection.request("POST" if body else "GET", route, body, HEADERS)
            response = connection.getresponse()
            answer = response.read()
            assert response.status == 200, answer
            latencies.append(time.perf_counter() - began)
    return latencies


def cpu_seconds(service: Any) -> float:
    return float(sum(sum(worker.cpu_times()[:2]) for worker in service.descendants))


def megabytes(service: Any) -> float:
    return float(max(worker.memory_info().rss for worker in service.descendants) / 1e6)


def percentiles(latencies: list[float]) -> str:
    cuts = quantiles(latencies, n=100, method="inclusive")
    return f"p50 {cuts[49] * 1000:.1f} ms, p99 {cuts[98] * 1000:.1f} ms"
