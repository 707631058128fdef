from shared_tests.guest import Guest, play, seated


def test_a_nickname_stays_text_and_is_remembered(rooms_web):
    maker = Guest(rooms_web.url)
    assert maker.make_room(name="x" * 21).response.status_code == 400
    maker.make_room(name=" <b>Zoë</b> ", clock=30)
    friend = Guest(maker.url, maker.room)
    assert "&lt;b&gt;Zoë&lt;/b&gt; invites you" in friend.look().response.text
    friend.act("join", name="李")
    assert maker.state()["names"] == {"X": "<b>Zoë</b>", "O": "李"}
    for page in (friend.look(), friend.get("/games"), maker.get("/invite")):
        assert "&lt;b&gt;Zoë" in page.response.text
        assert "<b>Zoë" not in page.response.text
    assert "李 Your turn 1 minute ago · 30 s a move" in maker.get("/games").text


def test_a_room_can_leave_the_list_and_an_unused_one_is_cancelled(rooms_web):
    maker, friend = seated(rooms_web.url)
    played = maker.room
    maker.make_room(variant="4x4")
    for room in (played, maker.room):
        maker.post(f"{room}/remove")
    assert 'id="room-' not in maker.get("/games").response.text
    assert (friend.look().response.ok, maker.look().response.status_code) == (True, 404)


def test_a_room_tells_of_another_that_waits(rooms_web):
    maker, _ = seated(rooms_web.url)
    assert "A friend is waiting" not in maker.look().text
    first = maker.room
    maker.make_room(variant="4x4")
    Guest(maker.url, maker.room).act("join")
    assert maker.look().link("friend-waits") == first


def test_a_move_counts_though_the_friend_has_just_asked_for_a_takeback(rooms_web):
    maker, friend = players = seated(rooms_web.url)
    play(players, 0, 4)
    seen = maker.state()["version"]
    friend.act("takeback")
    maker.act("move/8", version=seen)
    assert maker.state()["moves"] == [0, 4, 8]
    friend.act("move/1", version=seen)  # but it never counts on another board
    assert maker.state()["moves"] == [0, 4, 8]
