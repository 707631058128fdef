"""The first screen, the ladder of levels and the list of games."""

import re

import pytest

from api_server.engine.catalogue import VARIANTS
from shared_tests.player import Player
from shared_tests.promises.cookie_format import serializer
from shared_tests.services import SECRET

WIN, DRAW = (0, 3, 1, 4, 2), (0, 4, 8, 1, 7, 6, 2, 5, 3)


def end_a_game(player, level, moves, **more):
    """Put the player one move from this ending, and make that move."""
    stored = serializer(SECRET).loads(player.cookie) if player.cookie else {"format": 3}
    game = {"choices": {"difficulty": level}, "first": "X", "moves": list(moves[:-1]), **more}
    player.cookie = serializer(SECRET).dumps({**stored, "game": game})
    return player.play(moves[-1])


def stars(page):
    return [int(count) for count in re.findall(r"Stars: (\d) of 4", page.response.text)]


@pytest.mark.parametrize("with_stamps", [True, False])
def test_one_tap_on_the_first_screen_plays_the_lowest_level(player, with_stamps):
    page = player.get("/")
    assert (page.board, page.chosen[0], player.cookie) == ("." * 9, "level-easy", None)
    page = player.post(page.action("cell-4"), **page.stamp if with_stamps else {})
    assert (page.board[4], page.board.count("O"), page.chosen[0]) == ("X", 1, "level-easy")
    assert player.get("/").board == page.board


def test_a_hint_needs_no_game(player):
    assert ("Try " in player.get("/hint").text, player.cookie) == (True, None)


def test_both_halves_of_a_first_double_tap_get_one_reply(player):
    stamp = player.get("/").stamp
    twins = [Player(player.url) for _ in range(8)]
    for twin in twins:
        twin.get("/")
    assert len({twin.post("/move/4", **stamp).board for twin in twins}) == 1


def test_a_stale_first_screen_does_not_play_in_another_tabs_game(player):
    stamp = player.get("/").stamp
    player.start(variant="4x4")
    page = player.post("/move/4", **stamp)
    assert (page.board, "out of date" in page.text) == ("." * 16, True)


def test_each_tile_changes_one_thing(player):
    page = player.get("/new")
    for tile, chosen in [
        ("level-hard", ["level-hard", "board-classic", "mark-X"]),
        ("mark-O", ["level-hard", "board-classic", "mark-O"]),
        ("board-4x4", ["level-hard", "board-4x4", "mark-O"]),
        ("two-players", ["two-players", "board-4x4"]),
        ("level-easy", ["level-easy", "board-4x4", "mark-O"]),
    ]:
        page = player.post(page.action(tile))
        assert page.chosen == chosen
    assert (len(page.board), page.board.count("X")) == (16, 1)


def test_a_boards_tile_and_the_list_lead_back_to_its_game(player):
    player.start(variant="4x4")
    board = player.play(5).board
    page = player.start(variant="misere")
    assert page.action("board-4x4") == player.get("/games").action("resume-4x4") == "/resume/4x4"
    assert "resume-misere" not in player.get("/games").response.text
    assert player.post("/resume/4x4").board == board


def test_a_win_earns_a_star_and_offers_the_next_level(player):
    page = end_a_game(player, "medium", WIN)
    assert (stars(page), "Next up: Hard" in page.text) == ([1, *[0] * (len(VARIANTS) - 1)], True)
    assert player.post(page.action("next-level")).chosen[0] == "level-hard"


def test_only_a_draw_with_the_top_level_is_an_achievement(player):
    page = end_a_game(player, "hard", DRAW)
    assert ("It's a draw" in page.text, stars(page)[0]) == (True, 0)
    page = end_a_game(player, "unbeatable", DRAW)
    assert ("A perfect draw!" in page.text, stars(page)[0]) == (True, 1)


@pytest.mark.parametrize(("level", "moves"), [("easy", WIN), ("unbeatable", DRAW)])
def test_practice_earns_nothing(player, level, moves):
    page = end_a_game(player, level, moves, practice=True)
    assert (page.over, stars(page)[0]) == (True, 0)
    assert not re.search("Next level|perfect draw", page.text)


def test_an_outage_is_explained_even_when_another_game_was_just_put_aside(relayed_web, relay):
    player = Player(relayed_web.url)
    player.start()
    player.play(0)
    relay.fault = "down"
    page = player.start(player_symbol="O")
    assert ("cannot be reached" in page.text, "We kept" in page.text) == (True, True)
