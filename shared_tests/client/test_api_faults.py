import json

import pytest


def reply(**changes):
    good = {"board": list("X   O    "), "ai_move_index": 4, "winner": None, "winning_line": None}
    good["legal_moves"] = [1, 2, 3, 5, 6, 7, 8]
    return 200, json.dumps(good | changes).encode()


@pytest.fixture
def web(relayed_web):
    return relayed_web


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("down", "cannot be reached"),
        ("slow", "took too long"),
        ((502, b"<h1>Bad Gateway</h1>"), "cannot be reached"),
        ((503, b'{"code": "busy"}'), "busy, try again"),
        ((500, b"\xff"), "made no sense"),
        ((200, b"<script>"), "made no sense"),
        ((200, b"[" * 9999), "made no sense"),
        (reply(ai_move_index=0), "made no sense"),
        (reply(ai_move_index=99), "made no sense"),
        (reply(ai_move_index=None), "made no sense"),
        (reply(ai_move_index=5), "made no sense"),
        (reply(winner="<b>"), "made no sense"),
        (reply(winner="O", winning_line=[40]), "made no sense"),
    ],
    ids=range(13),
)
def test_a_fault_is_told_the_move_is_kept_and_a_retry_works(player, relay, fault, words):
    player.start()
    relay.fault = fault
    for page in (player.play(0), player.get(), player.play(1)):
        assert (page.board, page.paused, words in page.text) == ("X........", True, True)
    relay.fault = None
    page = player.post("/ai_turn", **page.stamp)
    assert (page.board, page.paused) == ("X...O....", False)
    assert player.post("/ai_turn").board == "X...O...."


def test_the_stand_in_reply_is_good_until_it_is_changed(player, relay):
    player.start()
    relay.fault = reply()
    assert player.play(0).board == "X...O...."


def test_an_outage_on_the_winning_move_counts_the_game_once(player, relay):
    player.start(mode="two_player")
    player.play(0, 3, 1, 4)
    relay.fault = "down"
    assert player.play(2).score == {}
    relay.fault = None
    assert player.post("/ai_turn").score == player.post("/ai_turn").score == {"X": 1}


def test_the_ais_opening_can_be_retried(player, relay):
    relay.fault = "down"
    assert player.start(player_symbol="O").paused
    relay.fault = None
    assert player.post("/ai_turn").board.count("X") == 1


def test_a_failed_hint_leaves_the_game_playable(player, relay):
    player.start()
    relay.fault = "down"
    page = player.get("/hint")
    assert ("No hint just now" in page.text, page.paused) == (True, False)


def test_a_lesson_that_could_not_be_fetched_says_so(player, relay):
    player.start(mode="two_player")
    player.play(8, 3, 7, 4)
    player.session.post(f"{player.url}/move/6", allow_redirects=False)
    relay.fault = "down"
    page = player.get()
    assert ("X wins!" in page.text, "could not find out where" in page.text) == (True, True)
    relay.fault = None
    assert player.get(page.link("ask-again")).has_lesson


def test_the_user_can_quote_the_id_that_the_api_got_and_the_log_holds(player, relay, web):
    player.start()
    relay.fault = (500, b"trouble")
    page = player.play(0)
    ((_, _, request_id),) = relay.calls
    assert f"Reference: {request_id}" in page.text
    (logged,) = [line for line in web.output.splitlines() if request_id in line]
    assert "trouble" in logged


def test_an_undo_during_an_outage_takes_the_marks_off_the_board(player, relay):
    player.start()
    player.play(0, 8)
    relay.fault = "down"
    assert player.post("/undo").board == "X...O...."
