"""The WebSockets, on both stores."""

import json
from contextlib import ExitStack

import pytest
import websocket

from client_app.rooms.hub import HEARTBEAT_SECONDS
from client_app.rooms.sockets import SOCKETS_A_SEAT, WATCHERS_A_ROOM
from client_app.store.rooms import WORKER_SILENT_SECONDS
from shared_tests.guest import Guest, hear, play, run_sql, seated
from shared_tests.services import BIN, Service, free_port, wait_until, web_service


@pytest.fixture
def api(real_api):
    return real_api


@pytest.fixture
def rooms_web(real_rooms_web):
    return real_rooms_web


def refusal(guest, **options):
    with (
        pytest.raises(websocket.WebSocketBadStatusException) as refused,
        guest.listening(**options),
    ):
        pass
    return refused.value.status_code


def open_sockets(web, room):
    code = room.rpartition("/")[2]
    count = f"SELECT SUM(sockets) FROM room_visitors WHERE code = '{code}'"
    return run_sql(web.settings["ROOMS_URL"], count)[0][0]


def test_everyone_hears_of_every_change_and_gives_no_orders(rooms_web):
    maker = Guest(rooms_web.url)
    maker.make_room()
    friend, watcher = Guest(maker.url, maker.room), Guest(maker.url, maker.room)
    with maker.listening() as ours, watcher.listening() as theirs:
        assert json.loads(ours.recv())["version"] == 1
        ours.send(json.dumps({"move": 4}))
        steps = [(friend, "join"), (maker, "move/0"), (maker, "takeback"), (friend, "decline")]
        for version, (guest, action) in enumerate(steps, 2):
            guest.act(action)
            hear(ours, version=version)
            hear(theirs, version=version)
    assert maker.state()["moves"] == [0]


def test_each_player_sees_whether_the_other_is_there(rooms_web):
    maker, friend = seated(rooms_web.url)
    with maker.listening() as socket:
        hear(socket, present=[])
        with friend.listening():
            hear(socket, present=["O"])
            with friend.listening():
                wait_until(lambda: open_sockets(rooms_web, maker.room) == 3)
            wait_until(lambda: open_sockets(rooms_web, maker.room) == 2)
            assert 'data-here="true"' in maker.look().response.text
        hear(socket, present=[])
        friend.get(f"{friend.room}?poll=1")  # as a page without a script does
        hear(socket, present=["O"])


def test_another_site_can_open_no_socket(rooms_web):
    maker, _ = seated(rooms_web.url)
    for origin in ("https://example.com", "null", "http://127.0.0.1:1"):
        assert refusal(maker, origin=origin) == 403
    assert refusal(Guest(maker.url, "/room/unknown")) == 404
    assert maker.get(f"{maker.room}/live").response.status_code == 400


def test_sockets_are_limited_but_watchers_never_shut_a_player_out(rooms_web):
    maker, friend = seated(rooms_web.url)
    watcher = Guest(maker.url, maker.room)
    with ExitStack() as stack:
        for guest in [watcher] * WATCHERS_A_ROOM + [maker] * SOCKETS_A_SEAT:
            stack.enter_context(guest.listening())
        opened = WATCHERS_A_ROOM + SOCKETS_A_SEAT
        wait_until(lambda: open_sockets(rooms_web, maker.room) == opened)
        assert (refusal(watcher), refusal(maker)) == (429, 429)
        with friend.listening() as socket:
            hear(socket, present=["X"])


@pytest.mark.slow
def test_a_socket_outlives_the_limit_on_requests_and_a_killed_friend_goes_away(api, new_store):
    limit = 3
    shortened = {
        "service_common.lifetime.REQUEST_SECONDS": limit,
        "service_common.lifetime.IDLE_SECONDS": limit,
        "client_app.store.rooms.WORKER_SILENT_SECONDS": limit,
        "client_app.rooms.hub.HEARTBEAT_SECONDS": 0.5,
    }
    settings = {"ROOMS_URL": new_store(), "WEB_CONCURRENCY": 1, "shortened": shortened}
    with web_service(api.url, **settings) as web, web_service(api.url, **settings) as other:
        maker, friend = seated(web.url)
        with maker.listening() as socket, friend.twin(other.url).listening():
            hear(socket, present=["O"])
            other.kill()
            hear(socket, present=[])  # which takes `limit` seconds of silence
            play([maker], 0)
            hear(socket, version=3, present=[])


def test_a_worker_may_miss_a_heartbeat_and_a_dead_one_is_noticed_in_half_a_minute():
    assert 2 * HEARTBEAT_SECONDS < WORKER_SILENT_SECONDS <= 30 - HEARTBEAT_SECONDS


@pytest.mark.slow
def test_sigterm_closes_the_sockets_at_once(api, new_store):
    with web_service(api.url, ROOMS_URL=new_store()) as web:
        maker, friend = seated(web.url)
        with maker.listening() as socket, friend.listening():
            hear(socket, present=["O"])
            del maker.session.headers["Connection"]  # a browser keeps its connection open
            maker.look()
            web.process.terminate()
            while (frame := socket.recv_data())[0] != websocket.ABNF.OPCODE_CLOSE:
                pass
            assert int.from_bytes(frame[1][:2]) == 1001
            assert web.process.wait(30) == 0
        assert "timeout" not in web.output
        assert "Traceback" not in web.output


def test_under_a_server_that_cannot_hold_sockets_rooms_still_play(api):
    port = free_port()
    command = [BIN / "gunicorn", "--no-control-socket", "-b", f"127.0.0.1:{port}"]
    with Service([*command, "client_app.client_app:app"], port, API_BASE_URL=api.url) as web:
        players = seated(web.url)
        assert refusal(players[0]) == 501
        assert play(players, 0, 4).board == "X...O...."
