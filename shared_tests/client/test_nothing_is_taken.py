"""What a player earned or is playing is never removed by a side effect."""

import pytest
from babel import Locale

from client_app.pages import languages
from shared_tests.promises.cookie_format import serializer
from shared_tests.services import SECRET


def win_against_easy(player):
    """From one move before the end, with whatever else the cookie holds."""
    stored = serializer(SECRET).loads(player.cookie) if player.cookie else {"format": 3}
    stored["game"] = {"choices": {"difficulty": "easy"}, "first": "X", "moves": [0, 3, 1, 4]}
    player.cookie = serializer(SECRET).dumps(stored)
    return player.play(2)


def test_restarts_push_out_no_other_game_and_are_not_offered(player):
    for cell in (12, 13):
        player.start(variant="5x5", mode="two_player", player_symbol="XO"[cell % 2])
        player.play(cell)
    for _ in range(7):
        assert "we removed" not in player.start().text
        player.play(0)
    player.start()
    games = player.get("/games").response.text
    assert (games.count("<b>5x5"), "resume-classic" in games) == (2, False)


def test_a_game_that_must_go_is_the_shortest_and_is_named(player):
    for number, cells in enumerate([(0, 1, 2), (0,), (0, 1), (0, 1), (0, 1), (0,)]):
        player.start(variant="5x5", mode="two_player", player_symbol="XO"[number % 2])
        page = player.play(*cells)
    assert "To make room, we removed 5x5 with four at move 1." in page.text


def test_any_game_can_be_removed(player):
    player.start()
    player.play(0)
    page = player.get("/games")
    game_id = page.response.text.partition('id="remove-')[2][:12]
    assert "resume-classic" not in player.post(f"/remove_game/{game_id}").response.text


def test_a_star_is_won_once_and_stays(player):
    assert "You win a star!" in win_against_easy(player).text
    player.post("/clear_score")
    assert "You win a star!" not in win_against_easy(player).text
    assert serializer(SECRET).loads(player.cookie)["earned"] == {"classic/easy": "won"}
    stored = serializer(SECRET).loads(player.cookie) | {"scores": {"classic/easy": {"lost": 1}}}
    player.cookie = serializer(SECRET).dumps(stored)
    assert "You have this star" in player.get().response.text


def test_the_certificate_stays_while_the_test_is_taken_again(player):
    player.cookie = serializer(SECRET).dumps({"format": 3, "passed": ["test"]})
    assert "Proven unbeatable" not in player.post("/learn/test/again").text
    assert "Proven unbeatable" in player.get(player.get("/learn").link("start")).text


def test_a_tile_says_whom_its_game_is_against(player):
    player.start(variant="4x4", difficulty="medium")
    player.play(0)
    assert "Carry on Medium" in player.start(mode="two_player").text


def test_a_row_of_six_gets_a_word_in_exact_five(player):
    player.start(variant="exact_five", mode="two_player")
    assert "too long" not in player.play(0, 30, 1, 32, 2, 34, 4, 36, 5, 38).text
    assert "That row is too long" in player.play(3).text


def test_the_last_choice_of_language_holds_and_chinese_has_no_spaces(player):
    player.start()
    response = player.get("/game?lang=zh").response
    assert ("lang=" in response.url, "。 " in response.text) == (False, False)


@pytest.mark.parametrize(
    ("asked", "found"),
    [("zh-TW", "zh_Hant"), ("zh-CN", "zh"), ("pt", "pt_BR"), ("es-MX", "es"), ("xx-YY", "None")],
)
def test_the_nearest_form_of_a_language_is_found(monkeypatch, asked, found):
    ours = {code: Locale.parse(code) for code in ("en", "es", "zh", "zh_Hant", "pt_BR")}
    monkeypatch.setattr(languages, "LANGUAGES", ours)
    assert str(languages._best_match.__wrapped__(asked)) == found


def test_crawlers_are_kept_off_the_costly_pages(player):
    assert "Disallow: /review\n" in player.session.get(f"{player.url}/robots.txt").text
