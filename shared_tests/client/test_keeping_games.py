"""No game that somebody has worked on is lost in silence."""

import random

import pytest

from api_server.engine.catalogue import LEVELS, VARIANTS
from api_server.engine.games.in_a_row.topics import TOPICS
from client_app.game.saved import SPARE_GAMES, unpacked
from client_app.pages.cookies import MOST_BYTES
from shared_tests.nginx import nginx_service
from shared_tests.player import Player
from shared_tests.promises.cookie_format import serializer
from shared_tests.services import SECRET, free_port, web_service


def begin(player, variant, cell):
    player.start(variant=variant, mode="two_player")
    return player.play(cell).board


def test_each_board_keeps_its_game(player):
    boards = {variant: begin(player, variant, cell) for cell, variant in enumerate(VARIANTS)}
    for variant, board in boards.items():
        page = player.post(f"/resume/{variant}")
        assert (page.response.history[0].status_code, page.board) == (303, board)
    assert player.post("/resume/misere").board == boards["misere"]


def test_practice_never_pushes_out_a_real_game(player):
    player.start(difficulty="easy")
    replaced, real = player.play(8).board, begin(player, "classic", 0)
    for cell in range(1, 9):
        player.post("/play_from", moves=str(cell))
    assert player.post("/resume/classic").board == real
    older = serializer(SECRET).loads(player.cookie)["kept"][-1]
    assert player.post("/restore_game", aside=older["id"]).board == replaced


@pytest.mark.parametrize("variant", ["4x4", "chess"])
def test_with_nothing_to_resume_nothing_changes(player, variant):
    board = begin(player, "classic", 4)
    page = player.post(f"/resume/{variant}")
    assert (page.board, "nothing to bring back" in page.text) == (board, True)


def nearly_full(key, rng, **more):
    """A game that compresses as badly as one can."""
    rows, columns, _ = VARIANTS[key].start.grid
    moves = rng.sample(range(rows * columns), rows * columns - 2)
    marks = {cell: "XO"[ply % 2] for ply, cell in enumerate(moves)}
    cells = [
        marks.get(cell, ".") + "/" * (cell % columns == columns - 1)
        for cell in range(rows * columns)
    ]
    if key == "ultimate":  # every move is on offer, and leads somewhere
        sends_to = [rng.choice([[cell % 9], [0, 2, 5]]) for cell in range(40)]
        more["details"] = [[], [], rng.choices(["X", "O", None], k=9), sends_to]
    return {
        "choices": {"board": key, "difficulty": rng.choice(list(LEVELS))},
        "first": "X",
        "id": rng.randbytes(6).hex(),
        "moves": bytes(moves),
        "letters": "".join(cells),
        "pictured_moves": len(moves),
        "outage": {"cause": "down", "request_id": rng.randbytes(16).hex()},
        "rewinds": rng.randrange(999),
        **more,
    }


@pytest.mark.parametrize("spares", [0, SPARE_GAMES])
def test_the_fullest_cookie_keeps_a_game_on_every_board_and_passes_the_sample_nginx(
    real_api, tmp_path, spares
):
    rng = random.Random(1)
    keys = [f"{board}/{level}" for board in VARIANTS for level in (*LEVELS, "two_player")]
    totals = [{r: rng.randrange(1000) for r in ("won", "lost", "drawn")} for _ in range(99)]
    stored = {
        "format": 3,
        "game": nearly_full("classic", rng, practice=True),
        "kept": [nearly_full(key, rng) for key in [*VARIANTS, *["gomoku"] * spares]],
        "puzzles_solved": {key: rng.randrange(300) for key in VARIANTS},
        "passed": [*TOPICS, "test"],
        "attempts": {
            topic: [rng.randrange(999), rng.choices(range(9), k=40 if topic == "test" else 6)]
            for topic in (*TOPICS, "test")
        },
        "scores": dict(zip(["earlier", *keys], totals, strict=False)),
    }
    waiting = {game["id"] for game in stored["kept"][: len(VARIANTS)]}
    port = free_port()
    with web_service(real_api.url, TRUSTED_PROXIES=1, WEB_CONCURRENCY=1) as web:
        ports = {5010: real_api.port, 5020: real_api.port, 5011: web.port, 5021: web.port}
        with nginx_service(tmp_path, {**ports, 5000: free_port(), 443: port}):
            player = Player(f"https://127.0.0.1:{port}")
            player.session.verify = str(tmp_path / "fullchain.pem")
            player.cookie = serializer(SECRET).dumps(stored)
            page = player.post("/resume/5x5", from_page=1, attempt="a" * 32)
    assert (page.response.status_code, len(page.board)) == (200, 25)
    assert (2000 < len(player.cookie) <= MOST_BYTES + 30, "we removed" in page.text) == (
        True,
        spares > 0,
    )
    after = serializer(SECRET).loads(player.cookie)
    assert waiting <= {game["id"] for game in [after["game"], *after["kept"]]}
    assert unpacked(after).scores == stored["scores"]
