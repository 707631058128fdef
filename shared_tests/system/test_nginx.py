"""The sample nginx file, under a real nginx, before replicas that fail in each way."""

import http.client
import resource
import ssl
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import pytest

from shared_tests.nginx import nginx_service
from shared_tests.services import free_port, stand_in, wait_until

pytestmark = pytest.mark.slow


class Replica:
    def __init__(self, thaw):
        self.state, self.calls, self._thaw = "well", 0, thaw

    def __call__(self, _handler, _body):
        self.calls += 1
        if self.state == "frozen":
            self._thaw.wait(60)
        return {"well": (200, b"{}"), "full": (503, b"{}")}.get(self.state)


@pytest.fixture
def site(tmp_path):
    """Two replicas, which stand behind both upstreams, and a way to POST through either."""
    thaw, ports = threading.Event(), {"api": free_port(), "web": free_port()}
    replicas = [Replica(thaw), Replica(thaw)]

    def post(service, source="127.0.0.1"):
        where = {"port": ports[service], "source_address": (source, 0), "timeout": 30}
        if service == "web":
            connection = http.client.HTTPSConnection("127.0.0.1", context=trust, **where)
        else:
            connection = http.client.HTTPConnection("127.0.0.1", **where)
        with closing(connection):
            connection.request("POST", "/move", b"{}")
            return connection.getresponse().status

    with ExitStack() as stack:
        one, other = (stack.enter_context(stand_in(r)).rpartition(":")[2] for r in replicas)
        upstreams = {5010: one, 5020: other, 5011: one, 5021: other}
        # Its rate is lowered, so that a slow machine can outrun it too.
        stack.enter_context(
            nginx_service(tmp_path, {**upstreams, 5000: ports["api"], 443: ports["web"]}, rate=20)
        )
        stack.callback(thaw.set)
        trust = ssl.create_default_context(cafile=tmp_path / "fullchain.pem")
        yield post, replicas, ports, trust


SERVICES = pytest.mark.parametrize("service", ["api", "web"])


@SERVICES
def test_a_rolling_restart_fails_no_request(site, service):
    post, replicas, *_ = site
    for replica in replicas * 2:
        replica.state = "down"
        assert [post(service) for _ in range(6)] == [200] * 6
        replica.state = "well"


@SERVICES
def test_a_frozen_replica_is_given_up_and_then_left_out(site, service):
    post, (frozen, _), *_ = site
    frozen.state, frozen.calls = "frozen", 0
    assert [post(service) for _ in range(8)] == [200] * 8
    assert frozen.calls == 1


def test_a_busy_replica_says_so_and_is_not_left_out(site):
    post, replicas, *_ = site
    replicas[0].state = "full"
    assert sorted(post("api") for _ in range(2)) == [200, 503]
    replicas[0].state, replicas[0].calls = "well", 0
    assert ([post("api") for _ in range(4)], replicas[0].calls) == ([200] * 4, 2)


def test_one_caller_of_the_api_is_limited_and_the_web_replicas_are_not(site):
    post, replicas, *_ = site
    for replica in replicas:
        replica.state = "frozen"
    with ThreadPoolExecutor(24) as pool:
        stranger = [pool.submit(post, "api", "127.0.0.2") for _ in range(12)]
        ours = [pool.submit(post, "api") for _ in range(12)]
        wait_until(
            lambda: sum(r.calls for r in replicas) >= 20 and sum(f.done() for f in stranger) >= 4
        )
        for replica in replicas:
            replica.state = "well"
        replicas[0]._thaw.set()
    assert Counter(call.result() for call in stranger) == {200: 8, 429: 4}
    assert {call.result() for call in ours} == {200}


def test_a_flood_of_pages_is_limited_for_that_caller_alone(site):
    post, _, ports, trust = site
    flooder = http.client.HTTPSConnection("127.0.0.1", ports["web"], context=trust, timeout=60)
    with closing(flooder):
        for sent in range(20_000):  # noqa: B007
            flooder.request("GET", "/")
            with flooder.getresponse() as response:
                response.read()
            if response.status != 200:
                break
    assert (response.status, sent >= 5000) == (429, True)
    assert post("web", "127.0.0.2") == 200


def test_a_school_holds_the_sockets_of_a_thousand_games_and_still_moves(site):
    post, _, ports, trust = site
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(most, 8192)), most))
    with ExitStack() as stack:
        for _ in range(2000):  # a request whose body never comes counts as an open socket does
            held = http.client.HTTPSConnection("127.0.0.1", ports["web"], context=trust, timeout=60)
            stack.enter_context(closing(held)).request("POST", "/", headers={"Content-Length": "9"})
        assert [post("web") for _ in range(20)] == [200] * 20
