"""The puzzles' route and pages, and what a review offers to try again."""

import re

import pytest
import requests

from shared_tests.player import Player


def ask(api, **fields):
    return requests.post(f"{api.url}/puzzle", json=fields, timeout=60)


def answer(player, page, cell):
    fields = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.response.text)
    answers = [value for name, value in fields if name == "a"]
    return player.post(f"/puzzle/{cell}", **dict(fields) | {"a": answers})


def solve(player, page):
    while "Solved!" not in page.text:
        tries = (answer(player, page, cell) for cell in page.open)
        page = next(after for after in tries if "Not that one" not in after.text)
    return page


def test_a_puzzle_is_the_same_for_any_seed_that_names_it(api):
    first = ask(api, variant="ultimate", wins_in=2, seed=-(10**15)).json()
    assert (first["line"], first["status"], first["wins_in"]) == ([], "open", 2)
    assert first == ask(api, variant="ultimate", wins_in=2, seed=-(10**15)).json()
    assert first != ask(api, variant="ultimate", wins_in=2, seed=1 - 10**15).json()


def test_a_wrong_answer_is_refuted_and_a_right_one_defended(api):
    def marked(*answers):
        reply = ask(api, moves=[0, 1, 4, 8], answers=answers).json()
        return reply["wins_in"], reply["line"], reply["status"]

    assert marked(6) == (2, [6, 2], "open")
    assert marked(6, 3) == (2, [6, 2, 3], "solved")
    assert marked(6, 7, 3) == (2, [6, 2, 7, 5], "failed")
    assert marked(2) == (2, [2, 6], "failed")


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"wins_in": 9}, "from 2 to 3"),
        ({}, "from 2 to 3"),
        ({"variant": "chess", "wins_in": 2}, "no variant"),
        ({"moves": [4]}, "no win"),
        ({"moves": [], "variant": "gomoku"}, "no win"),
        ({"moves": [0, 3, 1, 4, 2]}, "no win"),
        ({"moves": [0, 1], "wins_in": 2}, "leave wins_in"),
        ({"moves": [0, 1], "answers": [0]}, "already taken"),
    ],
)
def test_what_is_no_puzzle_is_refused(api, fields, words):
    reply = ask(api, **fields)
    assert (reply.status_code, words in reply.json()["error"]) == (400, True)


def test_puzzles_get_longer_and_are_remembered(web):
    player = Player(web.url)
    page = player.get(player.get(player.get("/learn").link("puzzles")).link("puzzles-classic"))
    address = page.link("address")
    for _ in range(4):
        assert "Win in 2 moves." in page.text
        page = player.get(solve(player, page).link("next"))
    assert "Win in 3 moves." in page.text
    solve(player, player.get(address))  # an old one, which takes nobody further
    assert "Solved: 4" in player.get("/puzzles").text
    assert Player(web.url).get(address).board == player.get(address).board
    assert "Win in" in player.get(player.get("/puzzles").link("daily")).text


def test_a_missed_win_is_offered_as_a_puzzle(web):
    player = Player(web.url)
    review = "/review?moves=0,1,4,8,2,6&first=O&step=1"
    assert 'id="puzzle"' not in player.get(f"{review}&you=X").response.text
    assert "Find the win on move 5" in player.get(f"{review}&you=O").text
    page = player.get(player.get(review).link("puzzle"))
    assert (page.board, "Win in 2 moves." in page.text) == ("OX..O...X", True)
    assert "cannot be played" in answer(player, page, 0).text
    wrong = answer(player, page, 2)
    assert (wrong.board, player.get(wrong.link("try-again")).board) == ("OXO.O.X.X", page.board)
    assert "Solved!" in solve(player, page).text
    assert player.get("/puzzle?wins_in=99").response.status_code == 400


def test_a_lost_game_offers_its_missed_win_and_so_does_a_slow_win(web):
    player = Player(web.url)
    player.start(mode="two_player")
    assert player.get(player.play(0, 6, 1, 5, 3, 2, 7, 4).link("puzzle")).board == "XX...OO.."
    assert "Find the win on move 5" in player.get("/review?moves=4,0,2,1,8,5,6&you=X").text


def test_any_reviewed_game_can_be_retried_at_a_costly_move(web):
    player = Player(web.url)
    page = player.get("/review?moves=0,1,4,8,2,6,7,5,3")
    page = player.get(page.link("costly-5"))
    retried = player.post(page.action("retry"))
    assert retried.board == "XO..X...O"
    assert "On move 5, X took the top right. That let" in retried.text
    assert "Put aside" not in (player.post(page.action("retry")) and player.get("/games")).text
    assert "blunder" not in player.post("/play_from", moves="0,4,1", retry=2).response.text
    assert player.post("/play_from", moves="0,1,z9", retry=1).response.status_code == 400


def test_a_retry_is_against_the_level_that_was_played(web):
    player = Player(web.url)
    review = player.lose().link("review")
    player.start(difficulty="easy")
    assert "level-unbeatable" in player.post(player.get(review).action("retry")).chosen


def test_a_second_retry_from_one_review_advises_as_the_first_did(web):
    player = Player(web.url)
    review = player.lose().link("review")
    tries = [player.post(player.get(review).action("retry")) for _ in range(2)]
    first, second = (re.search(r'id="lesson".*?</p>', t.response.text, re.S)[0] for t in tries)
    assert (first, tries[0].board) == (second, tries[1].board)


def test_holding_the_draw_after_a_retry_is_praised(web):
    player = Player(web.url)
    page = player.post(player.lose().action("retry"))
    while not page.over:
        hint = player.get("/hint").response.text
        page = player.play(re.search(r'cell-(\d)" class="[^"]*suggested', hint)[1])
    assert "Well done" in page.text


def test_misere_ticks_the_safe_squares_as_they_run_out(web):
    player, address = Player(web.url), "/review?variant=misere&moves=1,3,2,8,5,0,6,7,4"
    pages = [player.get(address)]
    while 'id="next" class="button repeatable" href' in pages[-1].response.text:
        pages.append(player.get(f"{address}&line={len(pages)}"))
    assert not any("No other move gives" in page.text for page in pages)
    assert "has no safe square left" in pages[-2].text
    for page in pages[1:-2]:
        (count,) = re.findall(r"has (\d) safe square", page.text)
        assert len(re.findall(r'class="cell[^"]* safe', page.response.text)) == int(count)


def test_an_ultimate_hint_says_where_it_sends_the_other_side(web):
    player = Player(web.url)
    player.start(variant="ultimate", mode="two_player")
    player.play(40, 30)
    assert re.search(r"Rule: .* It sends O to the board at", player.get("/hint").text)


def test_the_chart_blames_no_move_that_was_only_set_up(web):
    player, moves = Player(web.url), "64,40,39,38,42,36,37,48,54,18,65,34,23,62,15,45,63,27,2,6"

    def blamed(set_up):
        page = player.get(f"/review?variant=ultimate&moves={moves}&set_up={set_up}")
        (said,) = re.findall(r"that cost most: ([\d, and]+)\.", page.text) or [""]
        return [int(number) for number in re.findall(r"\d+", said)]

    first = min(blamed(0))
    assert first not in blamed(first)


def test_one_win_on_a_large_board_is_not_hidden_among_moves_that_may_hold(web):
    player = Player(web.url)
    assert " holds" in player.get("/analysis?variant=gomoku&moves=h8,h9,i8,i9,j8").response.text
    moves = "h8,a1,i8,b1,g10,c1,g9,o15"
    page = player.get(f"/analysis?variant=gomoku&moves={moves}").response.text
    assert ("value-win" in page, " holds" in page) == (True, False)


def test_a_line_through_a_mark_of_each_side_takes_the_colour_of_neither(web):
    player = Player(web.url)
    player.post("/play_from", variant="vanishing", moves="8,3,5,4,6,2")
    assert re.findall(r'class="guide-(\w*)"', player.get("/hint").response.text) == ["ox"]
