"""A worker's resident memory."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

from benchmarks.traffic import all_positions, bare_service, megabytes, move_request, send
from shared_tests.services import api_service

REQUESTS = 200_000
READINGS = 4
SEARCHES = 160
CJK = range(0x4E00, 0x9FFF)


def report_3x3() -> None:
    rng, positions = random.Random(1), all_positions()
    with bare_service() as bare, api_service(WEB_CONCURRENCY=1) as api:
        for reading in range(1, READINGS + 1):
            bodies = [
                move_request(*rng.choice(positions), "".join(map(chr, rng.sample(CJK, 2))))
                for _ in range(REQUESTS // READINGS)
            ]
            for service in (bare, api):
                send(service.port, bodies)
            print(
                f"After {reading * len(bodies):,} requests: bare {megabytes(bare):.1f} MB, "
                f"api {megabytes(api):.1f} MB, ratio {megabytes(api) / megabytes(bare):.2f}"
            )


def report_mixed_shapes() -> None:
    def search(seed: int) -> float:
        rng = random.Random(seed)
        rows, columns = (rng.choice([4, 5, 6, 6, rng.randint(3, 15), 15]) for _ in range(2))
        board = ["."] * (rows * columns)
        board[rng.randrange(len(board))] = "X"
        fields = {
            "board": board,
            "rows": rows,
            "win_length": rng.randint(3, min(6, max(rows, columns))),
            "misere": rng.random() < 0.5,
            "time_limit_ms": 3000,
        }
        send(api.port, [json.dumps(fields).encode()], "/analyze")
        return megabytes(api)

    with api_service(WEB_CONCURRENCY=1) as api, ThreadPoolExecutor(4) as pool:
        most = max(pool.map(search, range(SEARCHES)))
    print(f"The most in {SEARCHES} long searches of mixed shapes: {most:.0f} MB")


def main() -> None:
    report_3x3()
    report_mixed_shapes()
