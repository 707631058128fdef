"""Finding rooms again, a series of games, and the ways out of a muddle."""

import re

import pytest

from client_app.pages import shelf
from shared_tests.guest import Guest, play, run_sql, seated
from shared_tests.in_process import web_app

X_WINS = 0, 3, 1, 4, 2


def listed(guest):
    return re.findall(r'class="tile" href="(/room/\w+)"', guest.get("/games").response.text)


def join(guest, host):
    host.make_room()
    guest.room = host.room
    guest.act("join")
    return host.room


def test_every_room_is_listed_and_those_that_wait_come_first(rooms_web):
    me, host = Guest(rooms_web.url), Guest(rooms_web.url)
    assert 'id="friend-waits"' not in me.get("/").response.text
    finished = join(me, host)
    play([host, me], *X_WINS)
    waits = join(me, host)
    host.act("move/4")
    empty = me.make_room(variant="gomoku").path
    assert listed(me) == [waits, empty, finished]
    assert re.search("Classic Your turn .* Gomoku 15x15 Nobody has joined", me.get("/games").text)
    assert me.get("/").link("friend-waits") == waits
    host.post(f"{finished}/rematch")
    assert "2 friends are waiting for you" in me.get("/").text


def test_no_room_leaves_the_list_in_silence(api, new_store, monkeypatch):
    monkeypatch.setattr(shelf, "MOST_ROOMS", 2)
    with web_app(api.url, ROOMS_URL=(store := new_store())) as web:
        me, host = Guest(web.url), Guest(web.url)
        waits = me.make_room().path
        Guest(web.url, waits).act("join")
        finished = join(me, host)
        play([host, me], *X_WINS)
        assert "Its link still works" in (page := me.make_room()).text
        assert listed(me) == [waits, page.path]
        assert "You are watching" not in me.get(finished).text
        run_sql(store, "UPDATE rooms SET changed_at = 0")
        assert "that are gone: 2." in me.get("/games").text
        assert "removed" not in me.get("/games").text
        me.make_room(), me.make_room()
        run_sql(store, "UPDATE rooms SET changed_at = 0")
        assert "Its link still works" not in me.make_room().text


def test_the_one_room_that_the_last_release_remembered_is_listed(rooms_web):
    me = Guest(rooms_web.url)
    old = me.make_room().path
    del me.session.cookies["tictactoe_rooms"]
    me.session.cookies.set("tictactoe_room", old.removeprefix("/room/"), domain="127.0.0.1")
    assert {me.make_room().path, old} == set(listed(me))


def test_a_rematch_may_be_on_another_board_and_earlier_games_stay(api, new_store):
    with web_app(api.url, ROOMS_URL=(store := new_store())) as web:
        maker, friend = players = seated(web.url)
        play(players, *X_WINS)
        maker.act("rematch", variant="ultimate")
        assert friend.look().text.startswith("Your friend asks")
        assert "wants to play Ultimate next" in friend.look().text
        friend.act("rematch", variant="4x4")  # another board is a new offer, and no yes
        assert (maker.state()["winner"], maker.state()["offered_variant"]) == ("X", "4x4")
        assert len(maker.act("rematch").board) == 16
        assert friend.act("move/5").board[5] == "O"
        review = friend.get(friend.get(friend.look().link("series")).link("game-1"))
        assert (review.has_lesson, review.link("to-room")) == (True, maker.room)
        analysis = friend.get(review.link("analyse"))
        assert analysis.link("to-room") == analysis.link("to-game") == maker.room
        run_sql(store, "UPDATE rooms SET changed_at = 0")
        maker.make_room()
        assert run_sql(store, "SELECT COUNT(*) FROM earlier_games") == [(0,)]


@pytest.mark.parametrize(
    ("variant", "moves", "blamed"),
    [
        ("classic", (0, 1, 4), 2),
        ("classic", (0, 1), 2),
        ("classic", (0, 1, 2), None),
        ("classic", (0, 4), None),
        ("gomoku", (112, 0, 113, 14, 114, 210), True),
        ("gomoku", (112, 0, 113, 14, 114, 210, 115), True),
        ("gomoku", (112, 113), None),
    ],
)
def test_a_game_that_was_given_up_has_a_lesson_if_a_move_had_lost_it(web, variant, moves, blamed):
    _, friend = players = seated(web.url, variant=variant)
    play(players, *moves)
    friend.act("resign")
    page = friend.look()
    assert page.has_lesson == friend.get(page.link("review")).has_lesson == bool(blamed)
    assert blamed != 2 or "On move 2, you took the top middle" in page.text


def test_a_host_who_joined_from_their_own_phone_has_two_ways_out(rooms_web):
    laptop, phone = seated(rooms_web.url)
    assert "Send this link" in laptop.act("free").text
    phone.act("join")
    laptop.act("move/4")
    page = phone.get(laptop.private_link())
    assert "will be free for your friend" in page.text
    phone.act("seat", **page.stamp)
    friend = Guest(laptop.url, laptop.room)
    friend.act("join")
    assert [guest.state()["you"] for guest in (laptop, phone, friend)] == ["X", "X", "O"]
    assert "Your turn" in phone.get("/games").text
    play([phone, friend], 0, 1)
    assert "has been played from" in laptop.act("free").text
    assert "seat=" not in friend.get(laptop.private_link()).response.url


def test_a_takeback_that_a_move_answered_is_told(rooms_web):
    maker, friend = seated(rooms_web.url)
    maker.act("move/0")
    maker.act("takeback")
    friend.act("move/4")
    assert "said no to taking the move back" in maker.look().text


@pytest.mark.parametrize("trail", [".", ")", "/", ").", "%22"])
def test_a_link_with_punctuation_stuck_to_it_leads_to_the_room(web, trail):
    maker = Guest(web.url)
    maker.make_room(variant="gomoku", clock=30)
    page = Guest(web.url).get(maker.room + trail)
    assert (page.path, "may take 30 seconds" in page.text) == (maker.room, True)
    assert '"og:title" content="A friend invites you to play Gomoku' in page.response.text
    assert "against an AI" not in page.response.text


def test_a_move_that_the_store_refused_is_told_when_the_room_is_back(api, new_store):
    with web_app(api.url, ROOMS_URL=(store := new_store())) as web:
        maker, _ = seated(web.url)
        run_sql(store, "ALTER TABLE rooms RENAME TO away")
        assert maker.act("move/4").response.status_code == 503
        run_sql(store, "ALTER TABLE away RENAME TO rooms")
        assert "did not get through" in maker.look().text


def test_an_offer_of_another_board_is_named_to_both_and_play_again_cannot_replace_it(web):
    maker, friend = players = seated(web.url)
    play(players, 0, 3, 1, 4, 2)
    assert "You asked to play Ultimate next" in maker.act("rematch", variant="ultimate").text
    assert 'id="rematch" class="button" disabled' in friend.look().response.text
    assert "You 0, friend 1" in friend.get("/games").text
