"""The clock. The tests move the server's time, so none of them waits."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from client_app.game import room as rooms
from shared_tests.guest import Guest, play, seated
from shared_tests.in_process import InstantRelay, web_app


@pytest.fixture
def wait(monkeypatch):
    now = [rooms.now_ms()]
    monkeypatch.setattr(rooms, "now_ms", lambda: now[0])
    monkeypatch.setattr("client_app.store.rooms.lost_so_far", lambda *_: 0)  # there is no outage
    return lambda seconds: now.append(now.pop() + round(1000 * seconds))


def facts(guest, *names):
    return tuple(map(guest.state().get, names))


def test_it_starts_once_each_side_has_moved_and_each_move_winds_it_again(rooms_web, wait):
    maker, friend = seated(rooms_web.url, clock=10)
    for player, cell in ((maker, 1), (friend, 2)):
        wait(999)
        assert facts(maker, "clock", "seconds_left", "winner") == (10, None, None)
        player.act(f"move/{cell}")
    maker.act("move/0")
    wait(9.5)
    assert 'data-seconds="0.5" data-yours' in friend.look().response.text
    friend.act("move/4")
    wait(9.999)
    assert facts(maker, "winner", "timed_out") == (None, False)
    wait(0.001)
    assert "came too late" in maker.act("move/8").text
    assert facts(friend, "moves", "winner", "timed_out", "resigned") == (
        [1, 2, 0, 4],
        "O",
        True,
        False,
    )
    assert "Your friend ran out of time." in friend.look().text
    assert "Your friend ran out of time." in friend.get(friend.look().link("review")).text


def test_it_runs_out_with_nobody_there_on_another_worker_and_counts_once(api, new_store, wait):
    store = new_store()
    with web_app(api.url, ROOMS_URL=store) as web:
        maker, _ = players = seated(web.url, clock=30)
        play(players, 0, 1, 4)
    wait(31)
    with web_app(api.url, ROOMS_URL=store) as web, ThreadPoolExecutor(4) as pool:
        states = list(pool.map(lambda _: maker.twin(web.url).state(), range(4)))
        assert [(s["version"], s["score"]["X"]) for s in states] == [(6, 1)] * 4
        assert "On move 2, O took" in maker.twin(web.url).look().text


@pytest.mark.parametrize("somebody_looks", [False, True])
def test_a_winning_move_that_races_the_deadline_has_one_result(
    api, new_store, wait, somebody_looks
):
    with InstantRelay(api) as relay, web_app(relay.url, ROOMS_URL=new_store()) as web:
        maker, friend = players = seated(web.url, clock=10)
        play(players, 0, 3, 1, 4)

        def while_the_api_checks_it(request):
            wait(11)
            if somebody_looks:
                friend.state()
            return api.answer(request)

        relay.answer = while_the_api_checks_it
        maker.session.post(f"{web.url}{maker.room}/move/2", allow_redirects=False)
        winner = "O" if somebody_looks else "X"
        for player in players:
            score = {"X": 0, "O": 0, "tie": 0, winner: 1}
            assert facts(player, "winner", "timed_out", "score") == (winner, somebody_looks, score)


def test_a_request_leaves_it_running_and_a_takeback_or_a_rematch_resets_it(rooms_web, wait):
    maker, friend = players = seated(rooms_web.url, clock=60)
    play(players, 0, 4, 8, 1)
    wait(20)
    friend.act("takeback")
    assert facts(maker, "seconds_left") == (40,)
    maker.act("takeback")
    assert facts(maker, "moves", "seconds_left") == ([0, 4, 8], 60)
    wait(60)
    for player in players:
        player.act("rematch")
    assert facts(maker, "clock", "seconds_left", "timed_out", "winner") == (60, None, False, None)


def test_a_move_that_the_api_could_not_check_costs_no_time(relayed_web, relay, wait):
    maker, friend = seated(relayed_web.url, clock=10)
    play([maker, friend], 0, 4)
    wait(9)
    relay.fault = "down"
    maker.act("move/8")
    assert facts(friend, "moves", "seconds_left") == ([0, 4], 10)
    wait(10)
    assert facts(friend, "winner") == (None,)  # while the API is down, nobody is late


def test_there_is_none_by_default_and_an_odd_one_is_refused(rooms_web):
    assert facts(seated(rooms_web.url)[0], "clock", "timed_out") == (None, False)
    page = Guest(rooms_web.url).make_room(clock=5)
    assert (page.response.status_code, "none, 10, 30, or 60" in page.text) == (400, True)


def test_freeing_a_seat_erases_no_result_and_no_game(rooms_web, wait):
    maker, friend = players = seated(rooms_web.url, clock=10)
    play(players, 0, 4)
    friend.act("takeback")
    maker.act("takeback")
    assert "has been played from" in maker.act("free").text
    friend.act("move/4")
    wait(11)
    assert "has been played from" in friend.act("free").text
    assert facts(maker, "moves", "timed_out") == ([0, 4], True)


def test_a_rematch_may_change_the_clock_and_its_offer_names_it(rooms_web):
    maker, friend = players = seated(rooms_web.url, clock=10)
    play(players, 0, 3, 1, 4, 2)
    maker.act("rematch", variant="ultimate")
    assert "Each move may take 10 seconds." in friend.look().text
    friend.act("rematch", variant="ultimate", clock="none")
    assert "There is no clock." in maker.look().text
    maker.act("rematch")
    assert facts(maker, "variant", "clock", "winner") == ("ultimate", None, None)
