import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from hypothesis import given
from hypothesis import strategies as st

from client_app.factory import create_app
from client_app.hosting.secret import secret_keys
from client_app.hosting.settings import Settings
from client_app.pages import cookies
from shared_tests.in_process import web_app
from shared_tests.player import Player
from shared_tests.services import SECRET

# Format 1, as it was first written. It must open in every later release: never edit it.
FORMAT_1 = {
    "_permanent": True,
    "format": 1,
    "choices": {
        "board": "classic",
        "mark": "O",
        "player_opens": True,
        "difficulty": "hard",
        "two_player": False,
    },
    "game": {
        "choices": {
            "board": "classic",
            "mark": "X",
            "player_opens": True,
            "difficulty": "unbeatable",
            "two_player": False,
        },
        "first": "X",
        "id": "0123456789ab",
        "moves": [0, 4, 1],
        "winner": None,
        "winning_line": [],
        "outage": {"cause": "down", "request_id": "ba9876543210"},
        "preset_moves": 0,
        "rewinds": 1,
        "practice": False,
    },
    "score": {"won": 1, "lost": 2, "drawn": 3},
}


# Format 2, likewise.
FORMAT_2 = {name: value for name, value in FORMAT_1.items() if name != "score"} | {
    "format": 2,
    "scores": {"earlier": {"won": 1, "X": 2}, "classic/unbeatable": {"drawn": 4}},
    "aside": FORMAT_1["game"] | {"id": "ab", "moves": [8, 4], "outage": None},
    "cleared_scores": {"4x4/easy": {"won": 5}},
}


# Format 3, likewise.
FORMAT_3 = {name: value for name, value in FORMAT_2.items() if name != "aside"} | {
    "format": 3,
    "game": FORMAT_1["game"] | {"moves": b"\0\4\1", "letters": "X../.O./.../", "pictured_moves": 2},
    "kept": [
        FORMAT_2["aside"] | {"moves": b"\x08\4"},
        {"choices": {"board": "gomoku"}, "first": "X", "id": "cd", "moves": b"\x70\xe0"},
    ],
}


@pytest.fixture(scope="module")
def app(api):
    return create_app(Settings(api.url, [SECRET]))


def sign(app, content):
    return app.session_interface.get_signing_serializer(app).dumps(content)


def test_a_format_1_cookie_opens_whole(app, player):
    player.cookie = sign(app, FORMAT_1)
    page = player.get()
    assert (page.board, page.paused, page.earlier) == ("XX..O....", True, FORMAT_1["score"])
    assert player.post("/ai_turn").board == "XXO.O...."
    assert player.post("/reset").chosen == ["level-hard", "board-classic", "mark-O"]


@pytest.mark.parametrize("stored", [FORMAT_2, FORMAT_3], ids=["2", "3"])
def test_a_later_format_opens_whole(app, player, stored):
    player.cookie = sign(app, stored)
    page = player.get()
    assert (page.board, page.score, page.earlier) == ("XX..O....", {"drawn": 4}, {"won": 1, "X": 2})
    assert player.post("/restore_game").board == "....O...X"
    player.start(variant="4x4", difficulty="easy")
    assert player.post("/restore_score").score == {"won": 5}


def test_a_format_3_cookie_keeps_its_game_on_another_board(app, player):
    player.cookie = sign(app, FORMAT_3)
    assert player.post("/resume/gomoku").board[112::112] == "XO"


def test_earlier_totals_are_cleared_only_by_their_own_button(app, player):
    player.cookie = sign(app, FORMAT_1)
    assert player.lose().earlier == player.post("/clear_score").earlier == FORMAT_1["score"]
    assert player.post("/clear_score?earlier=1").earlier == {}
    assert player.post("/restore_score?earlier=1").earlier == FORMAT_1["score"]


def test_a_cookie_without_the_optional_fields_opens(app, player):
    player.cookie = sign(app, {"format": 1, "game": {"choices": {}, "first": "X", "moves": [0, 4]}})
    assert player.get().board == "X...O...."


def test_unreadable_cookies_are_told_apart_and_left_in_place(app, player):
    for cookie, words in [
        ("junk", "could not be read"),
        (sign(app, FORMAT_1)[:-3], "could not be read"),
        (sign(app, {"format": 1, "game": 5}), "could not be read"),
        (sign(app, {"format": 99}), "another version"),
    ]:
        player.cookie = cookie
        page = player.get()
        assert (page.path, words in page.text, player.cookie) == ("/", True, cookie)
        for route in (
            "/reset",
            "/clear_score",
            "/undo",
            "/rematch",
            "/ai_turn",
            "/restore_game",
        ):
            assert (player.post(route).path, player.cookie) == ("/", cookie), route
        assert (player.post("/move/0", game="ab-0").path, player.cookie) == ("/", cookie)


values = (
    st.none()
    | st.booleans()
    | st.integers(-2, 300)
    | st.sampled_from(["X", "O", "tie", "gomoku", "", "\ud800"])
    | st.lists(st.integers(-1, 9), max_size=10, unique=True)
    | st.just({})
)
games = st.dictionaries(st.sampled_from(list(FORMAT_1["game"])), values, max_size=2).map(
    lambda changes: FORMAT_1 | {"game": FORMAT_1["game"] | {"outage": None} | changes}
)
records = st.dictionaries(st.sampled_from(list(FORMAT_1)), values).map(FORMAT_1.__or__)
records |= st.dictionaries(st.sampled_from(list(FORMAT_2)), values).map(FORMAT_2.__or__)
records |= st.dictionaries(st.sampled_from(list(FORMAT_3)), values).map(FORMAT_3.__or__)


@given(games | records | st.text("eyJ0.-_=%é"))
@pytest.mark.slow
def test_no_cookie_causes_a_500(app, content):
    client = app.test_client()
    client.set_cookie("tictactoe", content if isinstance(content, str) else sign(app, content))
    for route in ("/", "/game", "/hint", "/review", "/games", "/new"):
        assert client.get(route).status_code in (200, 302, 503)
    for route in ("/move/8", "/undo", "/ai_turn", "/rematch"):
        assert client.post(route, follow_redirects=True).status_code == 200


@pytest.mark.slow
def test_a_full_gomoku_game_fits_in_the_cookie(player):
    # Pairs of marks, shifted by two each row, make no line of five.
    is_cross = [(cell % 15 + 2 * (cell // 15)) % 4 < 2 for cell in range(225)]
    crosses = [cell for cell in range(225) if is_cross[cell]]
    noughts = [cell for cell in range(225) if not is_cross[cell]]
    player.start(variant="gomoku", mode="two_player")
    page = player.play(
        *(c for turn in zip(crosses, noughts, strict=False) for c in turn), crosses[-1]
    )
    assert ("." in page.board, "It's a draw" in page.text) == (False, True)
    player.post("/undo")
    assert len(player.cookie) < 900


def test_racing_workers_make_one_private_secret(monkeypatch, tmp_path):
    path = tmp_path / "new" / "secret_key"
    monkeypatch.delenv("FLASK_SECRET_KEY", raising=False)
    monkeypatch.setenv("FLASK_SECRET_KEY_FILE", str(path))
    with ThreadPoolExecutor(16) as pool:
        found = set(pool.map(lambda _: tuple(secret_keys()), range(16)))
    assert found == {(path.read_text().strip(),)}
    assert (stat.S_IMODE(path.stat().st_mode), list(path.parent.iterdir())) == (0o600, [path])


def test_games_survive_a_restart_and_a_rotation_of_the_secret(api, tmp_path):
    path = tmp_path / "secret_key"
    with web_app(api.url, FLASK_SECRET_KEY="", FLASK_SECRET_KEY_FILE=path) as web:
        player = Player(web.url)
        player.start()
        player.play(0)

        def board_after_restart(**settings):
            web.restart(**settings)
            return player.get().board

        assert board_after_restart() == "X...O...."
        path.write_text("second-key-second-key\n" + path.read_text())
        assert board_after_restart() == "X...O...."
        player.play(1)
        third = {"FLASK_SECRET_KEY": "third-key-third-key"}
        assert board_after_restart(**third) == "........."
        assert (
            board_after_restart(FLASK_SECRET_KEY_FALLBACKS="second-key-second-key") == "XXO.O...."
        )


@pytest.mark.parametrize(
    ("headers", "allowed"),
    [
        ({"Sec-Fetch-Site": "cross-site"}, False),
        ({"Sec-Fetch-Site": "same-site"}, False),
        ({"Origin": "https://example.com"}, False),
        ({"Origin": "null"}, False),
        ({"Sec-Fetch-Site": "same-origin"}, True),
        ({"Origin": "{url}"}, True),
    ],
)
def test_cross_site_posts_are_refused(player, headers, allowed):
    player.start()
    headers = {name: value.format(url=player.url) for name, value in headers.items()}
    assert player.post("/move/0", headers).response.status_code == (200 if allowed else 403)
    assert ("X" in player.get().board) == allowed


def test_headers_and_cookie_flags(player):
    response = player.start().response
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "unsafe" not in response.headers["Content-Security-Policy"]
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert response.headers["Cache-Control"] == "no-store"
    assert "HttpOnly; Path=/; SameSite=Lax" in response.history[0].headers["Set-Cookie"]


def test_forwarded_headers_are_trusted_only_when_a_setting_says_so(api, web):
    def is_secure(url):
        page = Player(url).post("/start", {"X-Forwarded-Proto": "https"})
        return "Secure" in page.response.history[0].headers["Set-Cookie"]

    assert not is_secure(web.url)
    with web_app(api.url, TRUSTED_PROXIES=1) as behind_proxy:
        assert is_secure(behind_proxy.url)


def test_a_bad_choice_leaves_the_game_alone(player):
    player.start()
    player.play(0)
    page = player.start(player_symbol="<script>")
    assert (page.response.status_code, "can be: X or O" in page.text) == (400, True)
    assert "<script>" not in page.response.text
    assert player.get().board == "X...O...."


def test_a_bug_gets_a_page_with_a_reference_and_no_traceback(app, monkeypatch, caplog):
    monkeypatch.setattr(cookies, "load", lambda: 1 / 0)
    response = app.test_client().get("/game")
    reference = response.headers["X-Request-ID"]
    assert (response.status_code, app.debug) == (500, False)
    assert reference in response.text
    assert "style.css" in response.text
    assert "ZeroDivision" not in response.text
    assert f"request_id={reference}" in caplog.text


@pytest.mark.parametrize("host", ["school..example", "a" * 70 + ".example"])
def test_a_host_that_is_no_name_gets_400(real_web, real_api, host):
    for service in (real_web, real_api):
        status = requests.get(f"{service.url}/health", headers={"Host": host}).status_code
        assert status == 400
