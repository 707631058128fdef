"""The analysis page opens what people paste and upload, and a review saves its game."""

from urllib.parse import quote

import pytest

from shared_tests.player import Page

PSQ = "Piskvorky 20x20, 7:7, 0\r\n20,20,0\r\n1,2,0\r\n<script>.zip\r\n"


def send(player, text="", file=b"", variant="classic"):
    fields = {"text": text, "variant": variant}
    files = {"file": ("game", file)}
    return player.session.post(f"{player.url}/analysis", fields, files=files, allow_redirects=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_gomocup_file_opens_on_its_own_board(player, encoding):
    address = send(player, file=PSQ.encode(encoding)).headers["Location"]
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
    assert "numbered from the bottom" in page.text
    assert player.get(page.link("go-on")).board == "X...O...."


@pytest.mark.parametrize(
    ("text", "cause"),
    [("1. b2 </textarea><i>", "Move 2"), ("b2 " * 20_000, "too long")],
    ids=[0, 1],
)
def test_a_refusal_names_the_cause_and_keeps_the_text_as_text(player, text, cause):
    page = Page(response := send(player, text))
    assert (response.status_code, cause in page.text, text.strip() in page.text) == (
        400,
        True,
        True,
    )
    assert "</textarea><i>" not in response.text


def test_a_reviewed_game_is_saved_and_read_back(player):
    address = "/review?variant=misere&first=O&moves=0,4,1,5,2"
    saved = player.get(player.get(address).link("save")).response
    assert saved.headers["Content-Disposition"] == "attachment; filename=misere.sgf"
    assert send(player, file=saved.content).headers["Location"] == address


def test_where_most_squares_lose_the_few_that_may_hold_are_marked(player):
    page = player.get("/analysis?variant=gomoku&moves=h8,h9,i8,i9,j8")
    assert "value-loss" not in page.response.text
    assert 0 < page.response.text.count('may hold"') + page.response.text.count("may hold,") < 8
