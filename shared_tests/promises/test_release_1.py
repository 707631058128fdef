"""What release 1 answered and stored. The files in release_1/ were made by it: never edit them."""

import doctest
import json
from pathlib import Path

import pytest
import requests

from shared_tests.promises.cookie_format import serializer
from shared_tests.promises.digests import digests
from shared_tests.services import SECRET

FROZEN = Path(__file__).with_name("release_1")


def records(name):
    return [json.loads(line) for line in (FROZEN / name).read_text().splitlines()]


def without_new_fields(found, frozen):
    if isinstance(found, dict) and isinstance(frozen, dict):
        return {name: without_new_fields(found[name], frozen[name]) for name in frozen}
    if isinstance(found, list) and isinstance(frozen, list):
        return [without_new_fields(*pair) for pair in zip(found, frozen, strict=True)]
    return found


@pytest.mark.parametrize("call", records("replies.jsonl"), ids=lambda call: call["route"])
def test_replies_only_gain_fields(api, call):
    response = requests.post(api.url + call["route"], json=call["request"])
    assert response.status_code == call["status"]
    found, frozen = without_new_fields(response.json(), call["reply"]), dict(call["reply"])
    # Warnings, like errors, are for people, and may be reworded.
    assert len(found.pop("warnings", [])) == len(frozen.pop("warnings", []))
    assert found == frozen


def test_every_3x3_analysis_and_seeded_move_is_unchanged():
    assert digests() == json.loads((FROZEN / "digests.json").read_text())


def test_a_python_program_keeps_working():
    failed, tried = doctest.testfile(str(FROZEN / "python.txt"), module_relative=False)
    assert (failed, tried > 20) == (0, True)


@pytest.mark.parametrize("saved", records("cookies.jsonl"), ids=lambda saved: saved["name"])
def test_cookies_open_whole(player, saved):
    player.cookie = serializer(SECRET).dumps(saved["cookie"])
    page = player.get()
    assert (page.board, page.over, page.paused) == (saved["board"], saved["over"], saved["paused"])
    assert "could not be read" not in page.text
    assert player.start().earlier == saved["cookie"]["score"]


def test_a_game_that_was_paused_for_good_goes_back_to_its_end(player):
    (stuck,) = [saved for saved in records("cookies.jsonl") if saved["paused"]]
    player.cookie = serializer(SECRET).dumps(stuck["cookie"])
    page = player.post("/ai_turn")
    assert (page.board, page.over) == ("XXXOO....", True)
