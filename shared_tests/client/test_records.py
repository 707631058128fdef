"""The analysis page opens what people paste and upload, and a review saves its game."""

import re
from urllib.parse import quote

import pytest

from api_server.engine.catalogue import VARIANTS
from shared_tests.player import Page

PSQ = "Piskvorky 20x20, 7:7, 0\r\n20,20,0\r\n1,2,0\r\n<script>.zip\r\nb.zip\r\n-1\r\n"


def send(player, text="", file=b"", variant="classic"):
    fields = {"text": text, "variant": variant}
    files = {"file": ("game", file)}
    return player.session.post(f"{player.url}/analysis", fields, files=files, allow_redirects=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_gomocup_file_opens_on_its_own_board(player, encoding):
    page = Page(send(player, file=PSQ.encode(encoding)))
    assert "The record names no rule" in page.text
    address = page.link("go-on")
    assert address == "/review?variant=five-20x20&first=X&moves=399,20"
    page = player.get(address.replace("review", "analysis"))
    assert (len(page.board), page.board[399], page.board[20]) == (400, "X", "O")
    assert player.post(address.replace("review", "play_from")).response.status_code == 400


def test_a_drawing_opens_from_the_box_and_from_the_address(player):
    drawing = " X | O |\n---+---+---\n   | X |\n---+---+---\n   |   |"
    assert player.get(send(player, drawing).headers["Location"]).board == "XO..X...."
    assert player.get(f"/analysis?board={quote(drawing)}").board == "XO..X...."


def test_a_doubt_is_shown_before_the_board(player):
    page = Page(send(player, "3 X . .\n2 . O .\n1 . . .\n  a b c"))
    assert "labels are not ours" in page.text
    assert player.get(page.link("go-on")).board == "X...O...."


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [("1. b2 </textarea><i>", 400, "Move 2"), ("b2 " * 20_000, 413, "up to 50,000")],
    ids=[0, 1],
)
def test_a_refusal_names_the_cause_and_keeps_the_text_as_text(player, text, status, cause):
    page = Page(response := send(player, text))
    assert (response.status_code, cause in page.text, text.strip() in page.text) == (
        status,
        True,
        True,
    )
    assert "</textarea><i>" not in response.text


def test_a_file_that_is_far_too_long_gets_the_limit_and_the_form(player):
    page = Page(response := send(player, file=b"h8 " * 1_000_000))
    assert (response.status_code, "up to 50,000 characters" in page.text) == (413, True)
    assert '<textarea id="text"' in response.text


def test_the_limit_counts_characters(player):
    sgf = f"(;GM[4]RU[0]C[{'好' * 49_000}];B[hh])"
    assert send(player, sgf).headers["Location"].endswith("moves=112")


def test_the_page_asks_whether_numbers_count_as_the_keys_do(player):
    page = Page(send(player, "1 4 2 5 3"))
    assert page.link("from-1").endswith("moves=0,3,1,4,2")
    assert page.link("from-0").endswith("moves=1,4,2,5,3")
    assert 'id="from-0"' not in send(player, "5 9").text
    assert send(player, "4 0").headers["Location"].endswith("moves=4,0")


def test_a_drawing_keeps_the_side_that_it_says_is_to_move(player):
    address = send(player, "X X .\nO O .\n. . .\nO to move").headers["Location"]
    assert "O to move" in player.get(address).text
    refused = send(player, "X X .\nO . .\n. . .\nX to move")
    assert (refused.status_code, "By the mark counts" in refused.text) == (400, True)


def test_the_boxs_own_example_is_a_game_on_every_board(player):
    example = re.search(r'placeholder="(.*?)"', player.get("/analysis").response.text)[1]
    for key in VARIANTS:
        assert f"variant={key}&" in send(player, example, variant=key).headers["Location"]


def test_two_stones_on_the_top_row_can_be_saved(player):
    assert ";B[ha];W[ia]" in player.get("/game.sgf?variant=gomoku&moves=7,8").response.text


def test_a_reviewed_game_is_saved_and_read_back(player):
    address = "/review?variant=misere&first=O&moves=0,4,1,5,2"
    saved = player.get(player.get(address).link("save")).response
    assert saved.headers["Content-Disposition"] == "attachment; filename=misere.sgf"
    assert send(player, file=saved.content).headers["Location"] == address


def test_where_most_squares_lose_the_few_that_may_hold_are_marked(player):
    page = player.get("/analysis?variant=gomoku&moves=h8,h9,i8,i9,j8")
    assert "value-loss" not in page.response.text
    assert 0 < page.response.text.count('may hold"') + page.response.text.count("may hold,") < 8
