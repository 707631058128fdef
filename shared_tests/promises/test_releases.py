"""Replies that pin the documented API, and cookies that releases stored. Never edit the cookies.

release_1 is commit 4ef0335, and release_2 is 222cc49.
"""

import json
from pathlib import Path

import pytest
import requests

from shared_tests.commands import tictactoe
from shared_tests.promises.cookie_format import serializer
from shared_tests.services import SECRET

HERE = Path(__file__).parent


@pytest.fixture(autouse=True)
def _time_enough(search_clock):
    """What was frozen ended by a proof or a count, well within its time."""
    search_clock.positions_a_second = 1_000_000


def records(name, release="**"):
    files = sorted(HERE.glob(f"{release}/{name}.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text().splitlines()]


def without_new_fields(found, frozen):
    if isinstance(found, dict) and isinstance(frozen, dict):
        return {name: without_new_fields(found[name], frozen[name]) for name in frozen}
    if isinstance(found, list) and isinstance(frozen, list):
        return [without_new_fields(*pair) for pair in zip(found, frozen, strict=True)]
    return found


@pytest.mark.parametrize("call", records("replies"), ids=lambda call: call["route"])
def test_replies_only_gain_fields(api, call):
    method = "GET" if call["request"] is None else "POST"
    response = requests.request(method, api.url + call["route"], json=call["request"])
    assert response.status_code == call["status"]
    found, frozen = without_new_fields(response.json(), call["reply"]), dict(call["reply"])
    # Warnings, like errors, are for people, and may be reworded.
    assert len(found.pop("warnings", [])) == len(frozen.pop("warnings", []))
    assert found == frozen


@pytest.mark.parametrize("frozen", records("commands"), ids=lambda frozen: frozen["command"])
def test_what_commands_print_for_programs_is_unchanged(frozen):
    done = tictactoe(*frozen["command"].split())
    assert done.returncode == frozen["status"]
    assert without_new_fields(json.loads(done.stdout), frozen["json"]) == frozen["json"]


def open_cookie(player, name):
    (saved,) = [saved for saved in records("cookies") if saved["name"] == name]
    player.cookie = serializer(SECRET).dumps(saved["cookie"])


@pytest.mark.parametrize("saved", records("cookies"), ids=lambda saved: saved["name"])
def test_cookies_open_whole(player, saved):
    player.cookie = serializer(SECRET).dumps(saved["cookie"])
    page = player.get()
    # Where there was no game, the front door now shows an empty board.
    assert page.board == (saved["board"] or "." * len(page.board))
    assert (page.over, page.paused) == (saved["over"], saved["paused"])
    assert page.score == saved.get("score", {})
    assert "could not be read" not in page.text
    assert player.start().earlier == saved["cookie"].get("score", {})


def test_a_game_that_was_paused_for_good_goes_back_to_its_end(player):
    (stuck,) = [saved for saved in records("cookies", "release_1") if saved["paused"]]
    player.cookie = serializer(SECRET).dumps(stuck["cookie"])
    page = player.post("/ai_turn")
    assert (page.board, page.over) == ("XXXOO....", True)


def test_what_release_2_put_aside_or_held_up_can_be_brought_back(player):
    open_cookie(player, "a game put aside")
    assert player.post("/restore_game").board[112] == "O"
    open_cookie(player, "a cleared score")
    assert player.post("/restore_score").score == {"O": 1}
    open_cookie(player, "a move that waits for the API")
    assert player.post("/ai_turn").board.count("O") == 2
