"""The secret's file, proxies, and a short wait for the API."""

import json

import pytest
from flask import Flask

from client_app.api_client import Api
from client_app.game.catalogue import Variant
from client_app.game.history import History
from client_app.game.replies import ApiError
from client_app.hosting.secret import secret_file, secret_keys
from shared_tests.commands import tictactoe_web
from shared_tests.in_process import web_app
from shared_tests.player import Player
from shared_tests.services import free_port, stand_in

NEW, OLD = "4f1c9a7be2d05836" * 4, "0b7e5d3c1a9f2468" * 4


@pytest.fixture
def keys_from(tmp_path, monkeypatch):
    def keys_from(text, fallbacks=""):
        (tmp_path / "secret").write_text(text)
        monkeypatch.setenv("FLASK_SECRET_KEY_FILE", str(tmp_path / "secret"))
        monkeypatch.setenv("FLASK_SECRET_KEY", "")
        monkeypatch.setenv("FLASK_SECRET_KEY_FALLBACKS", fallbacks)
        return secret_keys()

    return keys_from


@pytest.mark.parametrize(
    "text",
    [
        f"# rotated in May\n{NEW}\n\n#old\n{OLD}\n",
        f"{NEW}  # the new one\r\n{OLD} # until June\r\n",
        f"{NEW} {OLD}",
        f"{NEW}\n\ufeff# from Notepad\r\n{OLD}\r\n",
    ],
    ids=["lines", "ends of lines", "one line", "joined files"],
)
def test_a_comment_is_never_a_key(keys_from, capsys, text):
    assert keys_from(text) == [NEW, OLD]
    assert capsys.readouterr().out == ""


def test_what_signed_under_the_first_release_still_opens_cookies(keys_from):
    assert keys_from("seven green doors open\n") == ["seven green doors open", "seven"]
    assert keys_from(f"#{OLD}\n{NEW}\n") == [NEW, f"#{OLD}"]
    assert keys_from(f"{NEW}\n#{OLD}\n") == [NEW]


@pytest.mark.parametrize(
    ("text", "fallbacks", "source"),
    [("secret", "", "secret is"), ("a" * 40, "", "secret is"), (NEW, "dev", "FALLBACKS is")],
)
def test_a_weak_key_is_warned_of_wherever_it_comes_from(keys_from, capsys, text, fallbacks, source):
    keys_from(text, fallbacks)
    assert f"{source} easy to guess" in capsys.readouterr().out


def test_a_tilde_is_the_home_folder_unless_an_earlier_release_made_a_folder_of_it(
    tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("FLASK_SECRET_KEY_FILE", "~/key")
    assert secret_file() == tmp_path / "home/key"
    (tmp_path / "~").mkdir()
    (tmp_path / "~/key").write_text(OLD)
    assert secret_file().resolve() == tmp_path / "~/key"


@pytest.mark.parametrize("password", ["hu%shh", "hu@shh", "hu/shh"])
def test_a_password_that_breaks_the_address_stops_the_start_and_is_not_shown(password):
    done = tictactoe_web(ROOMS_URL=f"postgresql://me:{password}@127.0.0.1:{free_port()}/rooms")
    assert (done.returncode, "%40" in done.stderr, "shh" in done.stderr) == (1, True, False)


def test_behind_two_proxies_one_forwarded_scheme_is_enough(api):
    with web_app(api.url, TRUSTED_PROXIES=2) as web:
        for proto, is_secure in [("https", True), ("https,http", True), ("https,http,http", False)]:
            session = Player(web.url).session
            reply = session.post(
                f"{web.url}/start", headers={"X-Forwarded-Proto": proto}, allow_redirects=False
            )
            assert ("Secure" in reply.headers["Set-Cookie"]) == is_secure


def test_a_search_is_given_less_time_than_the_web_client_will_wait():
    asked = []
    with stand_in(lambda _, body: asked.append(json.loads(body))) as url:
        api = Api(url, timeout=1)
        for call in (api.review, api.analysis):
            with Flask("test").test_request_context(), pytest.raises(ApiError):
                call(History(Variant.blank("gomoku", 15, 15), "X", (112,)))
    assert {fields["time_limit_ms"] for fields in asked} == {600}
