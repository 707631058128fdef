"""Rooms on both stores. The races are run against a real server, with its two workers."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from api_server.engine.catalogue import VARIANTS
from api_server.engine.core.board import Board
from api_server.engine.core.players import random_player
from api_server.engine.core.record import GameRecord
from shared_tests.guest import Guest, play, run_sql, seated
from shared_tests.playing import play_out

X_WINS = (0, 3, 1, 4, 2)


@pytest.fixture
def players(rooms_web):
    return seated(rooms_web.url)


def at_once(tasks):
    barrier = threading.Barrier(len(tasks))

    def run(task):
        barrier.wait(60)
        return task()

    with ThreadPoolExecutor(len(tasks)) as pool:
        return list(pool.map(run, tasks))


def test_looking_at_an_invitation_takes_no_seat(rooms_web):
    maker = Guest(rooms_web.url)
    page = maker.make_room(variant="4x4", player_symbol="O", first="player")
    assert page.response.history[0].status_code == 303
    assert ("qr-code" in page.response.text, "only on this computer" in page.text) == (False, True)
    elsewhere = maker.session.get(
        maker.url + maker.room,
        headers={"Host": "games.example"},
        cookies=dict(maker.session.cookies),
    )
    assert f'value="http://games.example{maker.room}"' in elsewhere.text
    assert "only on this computer" not in elsewhere.text

    friend = Guest(rooms_web.url, maker.room)
    for route in ("", "/join", "/move/0", "/resign"):
        assert "Join the game" in friend.get(maker.room + route).text
    assert "has not joined" in maker.act("move/0").text
    assert maker.act("join").response.ok
    before = {"version": 1, "variant": "4x4", "first": "O", "moves": [], "board": [" "] * 16}
    before |= {"to_move": "O", "winner": None, "winning_line": None, "waiting": True, "you": None}
    assert before.items() <= friend.state().items()
    assert "Your friend's turn" in friend.act("join").text
    assert (friend.state()["you"], maker.state()["you"], maker.state()["waiting"]) == (
        "X",
        "O",
        False,
    )


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_whole_game_on_every_board(rooms_web, variant):
    start = GameRecord.replay(Board.new_game(VARIANTS[variant].start))
    sides = {"X": lambda board: {board.legal_moves[0]: 1}, "O": random_player}
    games = (play_out(start, sides, random.Random(seed)) for seed in range(99))
    game = next(game for game in games if game.board.winner != "tie")
    players = seated(rooms_web.url, variant=variant)
    play(players, *game.moves)
    state, end = players[1].state(), game.board
    assert (state["winner"], state["board"]) == (end.winner, end.cells)
    assert (state["winning_line"], state["to_move"]) == (list(end.winning_line), None)
    for player in players:
        page = player.look()
        assert page.has_lesson
        assert "Back to game" in player.get(page.link("review")).text


def test_a_whole_game_over_http(real_rooms_web):
    maker = Guest(real_rooms_web.url)
    assert "Send this link" in maker.make_room().text
    friend = Guest(maker.url, maker.room)
    friend.act("join")
    assert play([maker, friend], *X_WINS).score == {"X": 1}
    assert friend.look().has_lesson


def test_only_a_seats_holder_acts_for_it(players, rooms_web):
    maker, friend = players
    watcher = Guest(rooms_web.url, maker.room)
    assert "joined first" in watcher.act("join").text
    for action in ("move/0", "resign", "takeback", "rematch", "decline"):
        assert "Only the two players" in watcher.act(action).text
    assert "not your turn" in friend.act("move/0").text
    assert maker.act("move/0", {"Origin": "https://example.com"}).response.status_code == 403
    assert "not for this game" in watcher.act("seat", seat="a guess").text
    assert (watcher.state()["version"], watcher.state()["you"]) == (2, None)

    secret = maker.private_link().partition("=")[2]
    assert secret not in watcher.look().response.text + friend.look().response.text
    assert secret not in str(run_sql(rooms_web.settings["ROOMS_URL"], "SELECT * FROM rooms"))


def test_illegal_and_stale_moves_change_nothing(players):
    maker, friend = players
    stale = friend.look().stamp
    maker.act("move/4")
    for action, words in (("move/4", "is taken"), ("move/9", "not on the"), ("move/-1", "not on")):
        assert words in friend.act(action).text
    assert "nothing happened" in friend.act("move/0", **stale).text
    assert maker.state()["moves"] == [4]
    assert "hint" not in friend.look().text.lower()


def test_a_takeback_needs_the_friends_yes(players):
    maker, friend = players
    assert "no move of yours" in maker.act("takeback").text
    play(players, 0, 4)
    maker.act("takeback")
    assert "asked already" in maker.act("takeback").text
    assert "take their last move back, and yours with it." in friend.look().text
    friend.act("decline")
    assert ("said no" in maker.look().text, maker.state()["moves"]) == (True, [0, 4])
    friend.act("takeback")
    assert "take their last move back." in maker.look().text
    page = maker.act("takeback")
    assert (page.board, "agreed to go back" in page.text) == ("X........", True)


def test_a_rematch_stays_in_the_room_with_the_other_opener_and_a_running_score(players):
    maker, friend = players
    assert "not over yet" in maker.act("rematch").text
    play(players, *X_WINS)
    assert "game is over" in friend.act("move/5").text
    friend.act("rematch")
    assert "play again" in maker.look().text
    page = maker.act("rematch")
    assert (page.path, page.board, maker.state()["first"]) == (maker.room, "." * 9, "O")
    assert "You gave up." in maker.act("resign").text
    assert friend.look().score == {"X": 1, "O": 1}


def test_a_seat_can_be_carried_to_another_browser(players, rooms_web):
    maker, friend = players
    tablet = Guest(rooms_web.url, maker.room)
    assert "Check that it is whole" in tablet.get(maker.private_link()[:-2]).text
    page = tablet.get(maker.private_link())
    assert tablet.state()["you"] is None
    tablet.act("seat", **page.stamp)
    play(players, 0, 1)
    assert "You play the other side" in friend.act("seat", **page.stamp).text
    assert [guest.state()["you"] for guest in (tablet, maker, friend)] == ["X", "X", "O"]
    assert tablet.act("move/4").board == "XO..X...."
    maker.make_room()
    tablet.room = maker.room
    assert tablet.state()["you"] is None


def test_a_room_leaves_the_solo_game_alone(rooms_web):
    maker = Guest(rooms_web.url)
    maker.start()
    maker.play(0)
    cookie = maker.cookie
    maker.make_room(variant="gomoku")
    Guest(rooms_web.url, maker.room).act("join")
    maker.act("move/112")
    assert (maker.cookie, maker.get().board) == (cookie, "X...O....")


def test_of_twelve_who_join_at_once_one_gets_the_seat(real_rooms_web):
    for _ in range(3):
        maker = Guest(real_rooms_web.url)
        maker.make_room()
        guests = [Guest(real_rooms_web.url, maker.room) for _ in range(12)]
        pages = at_once([lambda guest=guest: guest.act("join") for guest in guests])
        assert sum("joined first" in page.text for page in pages) == 11
        assert [guest.state()["you"] for guest in guests].count("O") == 1


def test_of_racing_moves_one_lands(real_rooms_web):
    maker, _ = seated(real_rooms_web.url)
    pages = at_once([lambda cell=cell: maker.twin().act(f"move/{cell}") for cell in range(9)])
    landed = [cell for cell, page in enumerate(pages) if "not your turn" not in page.text]
    assert (maker.state()["moves"], maker.state()["version"]) == (landed, 3)


@pytest.mark.parametrize("marked_by", ["version", "request id"])
def test_a_replayed_post_acts_once(rooms_web, marked_by):
    def twice(guest, route, number):
        form, headers = guest.get(guest.room or "/invite").stamp, {}
        if marked_by == "request id":
            form, headers = {}, {"X-Request-ID": f"request-{number}"}
        first, second = (guest.twin().post(route, headers, **form) for _ in range(2))
        assert (first.path, first.text) == (second.path, second.text)
        return first.path

    maker = Guest(rooms_web.url)
    maker.room = twice(maker, "/rooms", 0)
    friend = Guest(rooms_web.url, maker.room)
    steps = [(friend, "join"), (maker, "move/0"), (friend, "move/4"), (friend, "takeback")]
    steps += [(maker, "takeback"), (maker, "resign"), (maker, "rematch"), (friend, "rematch")]
    for number, (guest, action) in enumerate(steps, 1):
        twice(guest, f"{maker.room}/{action}", number)
        assert maker.state()["version"] == 1 + number


def age(web, room, days):
    code = room.rpartition("/")[2]
    change = f"UPDATE rooms SET changed_at = changed_at - {days * 86400} WHERE code = '{code}'"
    run_sql(web.settings["ROOMS_URL"], change)


def test_a_rooms_days_are_counted_from_its_last_move(players, rooms_web):
    maker, friend = players
    age(rooms_web, maker.room, days=29)
    maker.act("move/0")
    age(rooms_web, maker.room, days=29)
    assert friend.look().board == "X........"


def test_unknown_and_expired_rooms_are_404(players, rooms_web):
    maker, _ = players
    store, code = rooms_web.settings["ROOMS_URL"], maker.room.rpartition("/")[2]
    age(rooms_web, maker.room, days=29)
    assert maker.look().response.ok
    age(rooms_web, maker.room, days=2)
    for page in (maker.look(), maker.act("move/0"), maker.get("/room/unknown/state")):
        assert (page.response.status_code, "no such game" in page.text) == (404, True)
    assert "Back to your friend" not in maker.get("/games").text
    maker.make_room()
    assert run_sql(store, f"SELECT code FROM rooms WHERE code = '{code}'") == []
