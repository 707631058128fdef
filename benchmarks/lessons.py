"""A class of thirty behind the sample nginx: all ask for a review at once, and then all play."""

import random
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from api_server.engine.catalogue import VARIANTS
from api_server.engine.core.limits import Limits
from shared_tests.nginx import nginx_service
from shared_tests.player import Player
from shared_tests.services import api_service, free_port, web_service
from tictactoe_tools.matches.referee import Pairing, our_level, play_game

PUPILS = 30
THINKING_SECONDS = 2, 6
MOVES_EACH = 10


def finished_game(seed: int) -> str:
    medium = our_level("medium", Limits(nodes=500))
    game = play_game(Pairing(medium, medium, VARIANTS["gomoku"].start, seed=seed))
    return f"/review?variant=gomoku&moves={','.join(map(str, game.moves))}"


def reviewed(player: Player, address: str) -> tuple[float, str]:
    began, page = time.monotonic(), player.get(address)
    kind = "quick" if "Quick review" in page.text else "in full"
    return time.monotonic() - began, kind if page.response.ok else "failed"


def played(player: Player, seed: int) -> Counter[str]:
    """A hint on every third move, and a lesson after a loss."""
    rng, counts = random.Random(seed), Counter[str]()
    page = player.start(variant="gomoku")
    for number in range(MOVES_EACH):
        time.sleep(rng.uniform(*THINKING_SECONDS))
        if number % 3 == 2:
            counts["hints refused" if "No hint" in player.get("/hint").text else "hints"] += 1
        page = player.play(min(page.open, key=lambda cell: abs(cell - 112) + 40 * rng.random()))
        counts["moves refused" if page.paused else "moves"] += 1
        if page.over or page.paused:
            break
    if page.over:
        counts["lessons" if player.get().has_lesson else "lessons refused"] += 1
    return counts


def main() -> None:
    games = [finished_game(seed) for seed in range(PUPILS)]
    with ExitStack() as stack, ThreadPoolExecutor(PUPILS) as pool:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ports = {5000: free_port(), 443: free_port()}
        url = f"https://127.0.0.1:{ports[443]}"
        for port in (5010, 5020):
            ports[port] = stack.enter_context(api_service(WEB_CONCURRENCY=1)).port
            web = web_service(
                f"http://127.0.0.1:{ports[5000]}",
                WEB_CONCURRENCY=1,
                TRUSTED_PROXIES=1,
                ROOMS_URL=f"sqlite:///{folder}/rooms",
            )
            ports[port + 1] = stack.enter_context(web).port
        stack.enter_context(nginx_service(folder, ports))
        players = [Player(url) for _ in games]
        for player in players:
            player.session.verify = str(folder / "fullchain.pem")
            player.get("/")
        waits, kinds = zip(*sorted(pool.map(reviewed, players, games)), strict=True)
        print(f"Reviews: {dict(Counter(kinds))}, after {waits[0]:.1f} to {waits[-1]:.1f} s")
        print("Games:", dict(sum(pool.map(played, players, range(PUPILS)), Counter[str]())))
