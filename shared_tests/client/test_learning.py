"""The course, and the reasons on the game's pages, as a browser without a script meets them."""

import re

import pytest

from api_server.engine.games.in_a_row.topics import CARD, TOPICS
from shared_tests import oracle
from shared_tests.player import Player
from shared_tests.promises.cookie_format import serializer
from shared_tests.pupils import as_answered, by_the_card, can_be_beaten, safe_moves
from shared_tests.services import SECRET


def mover(page):
    return "X" if page.board.count(".") % 2 else "O"


def cells(page, state):
    found = re.findall(rf'id="cell-(\d)" class="[^"]*\b{state}\b', page.response.text)
    return [int(cell) for cell in found]


def has_certificate(page):
    return 'id="certificate"' in page.response.text


def test_the_whole_course_can_be_taken_by_following_its_pages(player):
    page, answers = player.get(player.get("/learn").link("start")), []
    while not has_certificate(page):
        cell = (cells(page, "suggested") or by_the_card(page.board, mover(page), CARD))[0]
        answers += [(page.board, cell)] * (page.path == "/learn/test")
        page = player.post(page.action(f"cell-{cell}"), **page.stamp)
        if page.path.endswith("/marked"):
            assert re.search("Right!|Lesson done!", page.text)
            page = player.get(page.link("next"))
    assert not can_be_beaten(as_answered(answers))
    assert "Then you cannot lose" in page.text
    assert player.get("/learn").response.text.count('aria-label="Done"') == len(TOPICS) + 1
    assert not has_certificate(player.post("/learn/test/again"))


def test_one_miss_is_played_out_and_starts_the_test_again(player):
    player.post("/learn/test/4")
    page = player.get("/learn/test")
    assert "Board 2" in page.text
    wrong = set(oracle.empty_cells(page.board)) - set(safe_moves(page.board, mover(page)))
    you, page = mover(page), player.post(f"/learn/test/{min(wrong)}")
    assert ("Not that one" in page.text, "Rule: " in page.text) == (True, True)
    assert player.get(page.link("learn")).path.removeprefix("/learn/") in TOPICS
    while 'id="next" class="button button-main repeatable" href' in page.response.text:
        page = player.get(page.link("next"))
    assert oracle.winner(page.board) == oracle.OTHER[you]
    again = player.get(page.link("try-again"))
    assert (again.board, "Board 1" in again.text) == ("." * 9, True)


def test_in_a_lesson_a_miss_brings_the_same_question_and_costs_no_game(player):
    player.start()
    game = player.play(4).board
    page = player.get("/learn/block")
    wrong = set(oracle.empty_cells(page.board)) - set(cells(page, "suggested"))
    missed = player.post(f"/learn/block/{min(wrong)}")
    assert "That left a line" in missed.text
    assert player.get(missed.link("try-again")).board == page.board
    assert player.get("/").board == game


def test_a_stale_page_or_a_bad_square_answers_nothing(player):
    first = player.get("/learn/test")
    second = player.post("/learn/test/4", **first.stamp)
    for page in (
        player.post("/learn/test/0", **first.stamp),
        player.post("/learn/test/4"),
        player.post("/learn/test/99"),
        player.get("/learn/test/0"),
        player.get("/learn/test/marked?a=4&a=4"),
    ):
        assert (page.board, "Board 2" in page.text) == (second.board, True)
    assert player.get("/learn/juggling").response.status_code == 404


@pytest.mark.parametrize("answers", [[4, 4], [0] * 9])
def test_answers_to_other_questions_start_the_quiz_afresh(player, answers):
    stored = {"format": 3, "attempts": {"test": [0, answers]}, "passed": ["win"]}
    player.cookie = serializer(SECRET).dumps(stored)
    assert "Board 1" in player.get("/learn/test").text
    assert player.get("/learn").link("start") == "/learn/block"


def test_an_outage_loses_no_progress(relayed_web, relay):
    player = Player(relayed_web.url)
    page = player.post("/learn/test/4")
    relay.fault = "down"
    assert player.post("/learn/test/0").response.status_code == 503
    relay.fault = None
    assert player.get("/learn/test").board == page.board


def test_a_hint_can_ask_first_and_then_draws_its_rule(player):
    player.post("/play_from", moves="0,4,8")
    asking = player.get("/hint?ask=")
    assert ("Can you keep them busy" in asking.text, cells(asking, "suggested")) == (True, [])
    page = player.get("/hint")
    assert "Rule: If they could fork" in page.text
    assert (cells(page, "suggested"), cells(page, "on-guide")) == ([1], [1, 4, 7])


def test_a_loss_links_to_its_lesson_and_a_retry_keeps_the_advice_until_the_move(player):
    player.post("/play_from", moves="0,4,8")
    player.play(2)
    lost = player.finish()
    assert (lost.link("learn"), cells(lost, "suggested")) == ("/learn/stop_fork", [])
    player.post(lost.action("retry"))
    page = player.get()
    assert (page.board, page.has_lesson) == ("X...O...X", True)
    assert (cells(page, "suggested"), cells(page, "blunder")) == ([1, 3, 5, 7], [2])
    assert cells(page, "on-guide") == [0, 3, 6, 7, 8]
    assert not player.play(1).has_lesson
    assert "retried" not in serializer(SECRET).loads(player.cookie)["game"]


def test_show_how_tells_each_step_and_marks_both_squares_of_the_fork(player):
    review = "/review?moves=0,1,4,8,6,3,2&you=O&line="
    told = [player.get(f"{review}{stones}") for stones in range(1, 6)]
    assert "You must block here." in told[1].text
    assert "Now X has two ways to win." in told[2].text
    marked = [cell for cell in cells(told[2], "on-guide") if told[2].board[cell] == "."]
    assert marked == oracle.finishing_cells(told[2].board, "X")
    assert "You can block only one of them." in told[3].text


def test_analyse_opens_this_position_and_keeps_the_mark_that_was_chosen(player):
    player.start()
    game = player.play(4)
    assert player.get(game.link("to-analysis")).board == game.board
    page = player.get("/analysis?moves=0,1&player_symbol=O")
    assert "X can win in 3 moves." in page.text
    for shown in (page, player.get(page.link("back"))):
        assert "<option selected>O" in shown.response.text
