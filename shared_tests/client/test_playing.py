"""Whole games through both services."""

import random
import re

import pytest

from api_server.engine.catalogue import LEVELS, VARIANTS
from shared_tests import oracle
from shared_tests.player import Player

X_WINS = (0, 3, 1, 4, 2)
DRAWN = (0, 4, 8, 1, 7, 6, 2, 5, 3)


def test_x_opens_when_only_the_mark_is_sent(player):
    assert player.start(player_symbol="X").board == "." * 9
    assert sorted(player.start(player_symbol="o").board) == sorted("X........")


def test_a_move_brings_the_reply_and_a_303(player):
    player.start()
    page = player.play(0)
    (redirect,) = page.response.history
    assert (redirect.status_code, redirect.headers["Location"]) == (303, "/game")
    assert page.board == "X...O...."
    assert "The AI took the centre." in page.text


@pytest.mark.parametrize("mark", "XO")
def test_random_play_never_beats_it_and_each_game_counts_once(player, mark):
    rng = random.Random(1)
    page = player.start(player_symbol=mark)
    for _ in range(6):
        while not page.over:
            page = player.play(rng.choice(oracle.empty_cells(page.board)))
        winner = oracle.winner(page.board)
        assert winner != mark
        assert ("A perfect draw!" if winner == "tie" else "The AI wins") in page.text
        page = player.post("/rematch")
    assert sum(player.get().score.values()) == 6


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.slow
def test_every_board_has_hints_undo_review_and_analysis(player, variant):
    page = player.start(variant=variant)
    assert ("Unbeatable" if VARIANTS[variant].solved else "Strongest") in page.text
    assert "Try " in player.get("/hint").text
    player.play(0)
    assert set(player.post("/undo").board) == {"."}
    player.finish()
    assert "Move 1 of" in player.get("/review?step=1").text
    assert player.get(f"/analysis?variant={variant}&moves=0").board.startswith("X.")


@pytest.mark.parametrize("difficulty", LEVELS)
def test_choices_are_remembered(player, difficulty):
    assert difficulty.capitalize() in player.start(difficulty=difficulty, variant="4x4").text
    assert player.post("/reset").chosen == [f"level-{difficulty}", "board-4x4", "mark-X"]


def test_a_rematch_alternates_the_opener(player):
    player.start()
    assert [player.post("/rematch").board.count("O") for _ in range(3)] == [1, 0, 1]


def test_each_board_and_level_has_a_score_of_its_own(player):
    player.lose()
    player.start(mode="two_player")
    page = player.play(*X_WINS)
    assert ("X wins!" in page.text, page.score) == (True, {"X": 1})
    player.post("/rematch")
    assert player.play(*DRAWN).score == {"X": 1, "tie": 1}
    assert player.post("/clear_score").score == {}
    assert player.start(difficulty="easy").score == player.start(variant="4x4").score == {}
    assert player.start().score == {"lost": 1}


def test_a_cleared_score_can_be_brought_back(player):
    player.lose()
    player.post("/clear_score")
    assert "Bring the score back" in player.post("/clear_score").text
    assert player.post("/restore_score").score == {"lost": 1}
    assert "nothing to bring back" in player.post("/restore_score").text


def test_a_new_result_makes_the_clearing_of_a_score_final(player):
    player.lose()
    player.post("/clear_score")
    player.start()
    player.play(0, 1, 6, 5)
    assert player.finish().score == {"drawn": 1}
    page = player.post("/restore_score")
    assert ("nothing to bring back" in page.text, page.score) == (True, {"drawn": 1})


@pytest.mark.parametrize("route", ["/start", "/reset", "/rematch", "/play_from"])
def test_a_game_in_progress_can_be_brought_back_whatever_replaced_it(player, route):
    player.start(difficulty="hard", variant="4x4")
    before = player.play(0).board
    assert "Bring it back" in player.post(route, variant="4x4").text or route == "/reset"
    player.post(route, variant="4x4")  # the second half of a double tap
    assert "4x4 Hard" in player.get("/games").text
    assert "nothing to bring back" in player.post("/restore_game", aside="another").text
    assert player.post("/restore_game").board == before


def test_bringing_a_game_back_puts_the_other_one_aside(player):
    for cell in (0, 8):
        player.start(mode="two_player")
        player.play(cell)
    assert [player.post("/restore_game").board.index("X") for _ in range(3)] == [0, 8, 0]


def test_undo_and_retry_cannot_inflate_the_score(player):
    assert player.lose().score == {"lost": 1}
    assert not player.post("/undo").over
    assert player.finish().score == {"lost": 1}
    assert player.post("/retry/1").board.count(".") == 8
    player.play(4)
    assert player.finish().score == {"lost": 1}


def test_the_ais_moves_cannot_be_taken_back(player):
    before = player.start(player_symbol="O").board
    for route in ("/undo", "/retry/0", "/retry/5"):
        page = player.post(route)
        assert (page.board, "no move of yours" in page.text) == (before, True)


def test_a_loss_is_explained_in_plain_words(player):
    player.start(mode="two_player")
    lesson = "On move 4, O took the top right. That let X make two ways to win. Rule: If they"
    assert lesson in player.play(0, 4, 8, 2, 6, 3, 7).text
    review, better = player.get("/review"), "A sure way to draw was any side square."
    assert (review.board, better in review.text) == ("X.O.O...X", True)
    assert player.get("/review?step=999").board == "X.OOO.XXX"


def test_no_get_changes_the_game(player):
    player.start()
    player.play(0)
    routes = "/ /game /games /new /resume/4x4 /hint /review /analysis /start /move/1 /ai_turn /undo"
    for route in [*routes.split(), "/retry/0", "/reset", "/rematch", "/clear_score", "/play_from"]:
        response = player.get(route).response
        assert response.status_code == 200
        assert not any("tictactoe" in step.cookies for step in [*response.history, response])
    assert player.get().board == "X...O...."
    assert player.get("/").board == "X...O...."


def test_without_a_game_every_way_leads_to_the_start(player):
    assert player.get("/game").path == "/"
    assert "no longer saved" in player.post("/move/0", game="ab-0").text
    player.start()
    assert player.post("/reset").path == player.get("/game").path == "/"


@pytest.mark.parametrize(("cell", "notice"), [(4, "is taken"), (9, "not on the"), (-1, "not on")])
def test_an_illegal_move_is_told_once_and_changes_nothing(player, cell, notice):
    player.start()
    player.play(0)
    page = player.play(cell)
    assert (page.board, notice in page.text) == ("X...O....", True)
    assert notice not in player.get().text


@pytest.mark.parametrize("route", ["/move/8", "/undo", "/reset", "/rematch", "/clear_score"])
def test_a_stale_form_changes_nothing(player, route):
    stale = player.start().stamp
    player.play(0)
    page = player.post(route, **stale)
    assert (page.board, "out of date" in page.text) == ("X...O....", True)


def test_a_form_is_stale_even_when_the_move_number_has_come_round_again(player):
    player.start()
    stale = player.play(0).stamp
    player.post("/undo")
    player.play(2)
    assert "out of date" in player.post("/move/8", **stale).text
    player.start()
    player.play(0)
    assert "out of date" in player.post("/move/8", **stale).text


def test_both_halves_of_a_double_click_get_the_same_reply(player, web):
    player.start(difficulty="easy")
    boards = set()
    for _ in range(8):
        twin = Player(web.url)
        twin.cookie = player.cookie
        boards.add(twin.play(4).board)
    assert len(boards) == 1


def test_the_analysis_board_takes_moves_or_marks(player):
    for query in ("moves=0,4,8", "board=X...O...X", "board=x--/-o-/--x", "moves=0,4&moves=8"):
        page = player.get(f"/analysis?{query}")
        assert (page.board, "O to move" in page.text) == ("X...O...X", True)
        assert "Top right, empty, loss in 2 moves" in page.response.text
    assert "X to move" in player.get("/analysis?board=O........").text


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("moves=0,0", "legal squares"),
        ("moves=<b>", "legal squares"),
        ("moves=" + "9" * 3000, "from 0 to 8"),
        ("board=XO", "must have 9 squares"),
        ("board=XX.......", "too many marks"),
        ("moves=0,3,1,4,2,5", "after the end"),
        ("moves=0,3,1,4,2,8", "after the end"),
        ("board=XXXOOO...", "Check its marks"),
        ("variant=chess", "variant can be: classic"),
    ],
    ids=range(9),
)
def test_a_bad_analysis_address_gets_a_helpful_page(player, query, words):
    page = player.get(f"/analysis?{query}")
    assert (page.response.status_code, words in page.text) == (400, True)


def test_a_game_from_the_analysis_board_is_practice(player):
    assert player.post("/play_from", moves="0,3,1,4").board == "XX.OO...."
    assert "no move of yours" in player.post("/undo").text
    page = player.play(2)
    assert ("You win!" in page.text, page.score) == (True, {})


@pytest.mark.parametrize("moves", ["0,3,1,4,2,5", "0,3,1,4,2,8", "0,3,1,4,2", "4,4", "99"])
def test_a_position_that_cannot_be_played_leaves_the_game_alone(player, moves):
    player.start()
    player.play(0)
    cookie = player.cookie
    page = player.post("/play_from", moves=moves)
    assert "after the end" in page.text or "already over" in page.text
    assert (player.cookie, player.get().board) == (cookie, "X...O....")


def test_a_finished_board_is_shown_whatever_order_its_marks_are_in(player):
    assert "X wins" in player.get("/analysis?board=XXXOO.O.X").text


def test_playing_on_from_the_empty_board_is_practice_on_the_side_and_level_chosen(player):
    page = player.post("/play_from", moves="", player_symbol="O", difficulty="medium")
    assert (page.board.count("X"), "is practice" in page.text, "Medium" in page.text) == (
        1,
        True,
        True,
    )
    assert player.finish().score == {}


def test_a_move_that_was_only_set_up_gets_no_credit_and_no_blame(player):
    page = player.post("/play_from", moves="0,1,4")
    assert ("The board is set up." in page.text, "took" in page.text) == (True, False)
    page = player.finish()
    assert "X had a sure way to win from the start." in page.text
    assert ("losing move" in page.response.text, "/retry/" in page.response.text) == (False, False)
    review = player.get("/review?step=2")
    assert "Nobody played this move." in review.text
    assert review.response.text.count("grade-set_up") == 1 + 3


def test_the_analysis_board_opens_on_the_board_being_played_and_lets_o_open(player):
    player.start(variant="4x4")
    page = player.get("/analysis")
    assert (len(page.board), len(player.get("/analysis?moves=4").board)) == (16, 9)
    assert "O to move" in player.get(page.link("opener")).text


def test_a_review_stays_with_its_game(player):
    review = player.get(player.lose().link("review"))
    assert "/retry/1" in review.response.text
    player.start(mode="two_player")
    player.play(*X_WINS)
    again = player.get(player.get(review.link("next")).link("previous"))
    assert (again.board, "You took" in again.text) == (review.board, True)
    assert "/retry/" not in again.response.text


@pytest.mark.parametrize("query", ["moves=4,4", "moves=0&you=Z", "moves=99"])
def test_a_bad_review_address_gets_a_helpful_page(player, query):
    assert player.get(f"/review?{query}").response.status_code == 400


def test_larger_boards_name_squares_as_the_terminal_does(player):
    player.start(variant="gomoku", mode="two_player")
    assert "X took h8." in player.play(112).text


def test_a_gomoku_review_steps_through_the_forced_line_and_praises_no_lost_move(
    player, search_clock
):
    search_clock.stop()
    moves = "112,126,113,111,96,128,97,127,129,145,95,94,67,81,99,98,114,144,115,116,83,131,51"
    page = player.get(f"/review?variant=gomoku&you=O&moves={moves}")
    labels = re.findall(r"grade grade-(\w+)", page.response.text)
    blamed = labels.index("lost_by_here")
    assert (blamed % 2, labels.count("lost_by_here")) == (1, 1)
    assert set(labels[blamed + 2 :: 2]) <= {"already_lost", "loss"}
    assert "These are estimates" in page.text

    stones, page = 0, player.get(page.link("line"))
    while True:
        stones += 1
        assert len(page.board.replace(".", "")) == blamed + 1 + stones
        assert page.response.text.count('class="number ') == stones
        assert ("X would take" if stones % 2 else "You would take") in page.text
        if 'id="next" class="button repeatable" disabled' in page.response.text:
            break
        page = player.get(page.link("next"))
    assert page.response.text.count("in the completed line") >= 5
    assert f"Move {blamed + 1} of 23" in player.get(page.link("line")).text


def test_the_analysis_board_lists_three_guesses_as_guesses(player, monkeypatch):
    monkeypatch.setattr("client_app.api_client.ANALYSIS_NODES", 5000)  # long before its time is up
    page = player.get("/analysis?variant=gomoku&moves=112,113,96")
    assert len(re.findall(r"about \d+% for O", page.text)) == 3
    assert "Moves that look best" not in player.get("/analysis?moves=4").text


def test_an_address_may_name_its_moves_as_squares(player):
    assert player.get("/analysis?moves=b2a1,C3").board == "O...X...X"
    assert player.get("/analysis?variant=gomoku&moves=h8+h7").board.index("O") == 97
    for wrong in ("d1", "a4", "a0"):
        assert player.get(f"/analysis?moves={wrong}").response.status_code == 400


def test_in_vanishing_no_later_mark_is_blamed_and_nor_is_a_reply_that_never_had_a_chance(player):
    player.start(variant="vanishing", mode="two_player")
    page = player.play(4, 0, 2, 6, 3, 8, 7, 5, 4, 2)
    assert ("On move 3, X took" in page.text, "blunder" in page.response.text) == (True, False)
    player.start(variant="vanishing", player_symbol="O")
    assert "whoever starts has a sure way to win" in player.finish().text


def test_the_last_moves_before_a_limit_are_counted_down(player):
    moves = [0, 1, 2, 4, 3, 5, 7, 6, 8] * 7
    page = player.post("/play_from", variant="vanishing", moves=",".join(map(str, moves[:54])))
    assert "It is a draw after 6 more moves." in page.text
