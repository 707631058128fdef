"""The catalogue, and `variant` on every route."""

import pytest
import requests

ROUTES = ["/predict_move", "/game_state", "/analyze", "/review"]


def post(api, route, **fields):
    return requests.post(api.url + route, json=fields)


def test_the_catalogue_keeps_its_released_keys_and_can_be_cached(api):
    response = requests.get(f"{api.url}/variants")
    variants, levels = response.json()["variants"], response.json()["levels"]
    sizes = {variant["key"]: (variant["rows"], variant["columns"]) for variant in variants}
    released = {"classic": 3, "4x4": 4, "5x5": 5, "gomoku": 15, "misere": 3}
    assert {key: (side, side) for key, side in released.items()}.items() <= sizes.items()
    keys = [level["key"] for level in levels]
    assert sorted(["hard", "easy", "unbeatable", "medium"], key=keys.index) == [
        *("easy", "medium", "hard", "unbeatable")
    ]
    for variant in variants:
        assert variant["start"] == post(api, "/game_state", variant=variant["key"], moves=[]).json()
    assert "max-age" in response.headers["Cache-Control"]
    again = requests.get(response.url, headers={"If-None-Match": response.headers["ETag"]})
    assert again.status_code == 304


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize(
    ("variant", "shape"), [("misere", {"misere": True}), ("4x4", {"rows": 4, "win_length": 4})]
)
def test_a_variant_stands_for_its_shape(api, route, variant, shape):
    fields = {"moves": [4, 0, 5]} | ({"seed": 1} if route == "/predict_move" else {})
    expected = post(api, route, **fields, **shape).json()
    assert post(api, route, **fields, variant=variant).json() == expected
    assert post(api, route, **fields, variant=variant, **shape).json() == expected
    assert post(api, route, **fields).json() != expected or route == "/game_state"


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("fields", [{"variant": "chess"}, {"variant": "4x4", "win_length": 3}])
def test_an_unknown_or_contradicted_variant_is_an_invalid_shape(api, route, fields):
    response = post(api, route, moves=[], **fields)
    assert (response.status_code, response.json()["code"]) == (400, "invalid_shape")


def test_a_board_and_an_address_take_a_variant_too(api):
    assert post(api, "/game_state", board="XXX/OO./...", variant="misere").json()["winner"] == "O"
    moves = requests.get(f"{api.url}/analyze?variant=4x4&moves=5").json()["moves"]
    assert len(moves) == 15


def test_legal_moves_are_in_order_and_end_with_the_game(api):
    assert post(api, "/game_state", moves=[4, 0, 8]).json()["legal_moves"] == [1, 2, 3, 5, 6, 7]
    assert post(api, "/game_state", moves=[0, 3, 1, 4, 2]).json()["legal_moves"] == []


@pytest.mark.parametrize("route", ROUTES[:3])
@pytest.mark.parametrize(("variant", "size"), [("vanishing", 9), ("ultimate", 81)])
def test_a_game_that_depends_on_the_order_of_play_takes_no_marked_board(api, route, variant, size):
    ai = {"ai_symbol": "O"} if route == "/predict_move" else {}
    response = post(api, route, variant=variant, board="X".ljust(size, "."), **ai)
    assert (response.status_code, "Send its moves" in response.json()["error"]) == (400, True)


def test_replies_hold_all_that_a_player_sees(api):
    state = post(api, "/game_state", variant="vanishing", moves=[0, 4, 1, 2, 6, 3, 5]).json()
    assert ("".join(state["board"]), state["fading"]) == (" XOOOXX  ", [4])
    state = post(api, "/game_state", variant="ultimate", moves=[40, 30, 10, 31, 13, 32]).json()
    assert state["small_boards"][4] == {
        "cells": [30, 31, 32, 39, 40, 41, 48, 49, 50],
        "winner": "O",
    }
    assert state["legal_moves"][3:5] == [15, 16]
    assert state["sends_to"][3:5] == [[3], [0, 1, 2, 3, 5, 6, 7, 8]]
    reply = post(api, "/predict_move", variant="ultimate", moves=[32], difficulty="easy").json()
    assert reply["ai_move_index"] in reply["small_boards"][2]["cells"]
