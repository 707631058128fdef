import pytest

from shared_tests.player import Player
from shared_tests.services import Relay, api_service, stand_in, web_service


@pytest.fixture(scope="session")
def api():
    with api_service() as service:
        yield service


@pytest.fixture(scope="session")
def web(api):
    with web_service(api.url) as service:
        yield service


@pytest.fixture
def player(web):
    return Player(web.url)


@pytest.fixture(scope="session")
def _relayed(api):
    relay = Relay(api.url)
    with stand_in(relay) as url, web_service(url, API_TIMEOUT_SECONDS=3, WEB_CONCURRENCY=1) as web:
        yield relay, web


@pytest.fixture
def relay(_relayed):
    relay = _relayed[0]
    relay.fault, relay.calls = None, []
    return relay


@pytest.fixture
def relayed_web(_relayed, relay):
    """A web client whose API can be made to fail, through `relay`."""
    return _relayed[1]
