import os
import tempfile

import pytest

from shared_tests.player import Player
from shared_tests.postgres import Postgres
from shared_tests.search_clock import SearchClock
from shared_tests.services import Relay, api_service, stand_in, web_service


@pytest.fixture(scope="session")
def real_api():
    with api_service() as service:
        yield service


@pytest.fixture(scope="session")
def real_web(real_api):
    with web_service(real_api.url) as service:
        yield service


# Some folders override the plain names, with those of in_process_fixtures.py.
@pytest.fixture(scope="session")
def api(real_api):
    return real_api


@pytest.fixture(scope="session")
def web(real_web):
    return real_web


@pytest.fixture
def search_clock(monkeypatch):
    return SearchClock(monkeypatch.setattr)


@pytest.fixture
def player(web):
    return Player(web.url)


@pytest.fixture(scope="session")
def _relayed(real_api):
    relay = Relay(real_api.url)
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


@pytest.fixture(scope="session")
def postgres():
    with Postgres(waits_for_disk=False) as server:
        yield server


@pytest.fixture(scope="session")
def stores_folder():
    """In memory where it can be, because SQLite waits for the disk at every move."""
    memory = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    with tempfile.TemporaryDirectory(dir=memory) as folder:
        yield folder


@pytest.fixture(
    scope="session", params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)]
)
def new_store(request, stores_folder):
    """Gives the address of a new, empty store. A test that uses it runs on both kinds."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database
    return lambda: f"sqlite:///{tempfile.mkdtemp(dir=stores_folder)}/rooms.sqlite3"


@pytest.fixture(scope="session")
def real_rooms_web(real_api, new_store):
    with web_service(real_api.url, ROOMS_URL=new_store()) as service:
        yield service


@pytest.fixture(scope="session")
def rooms_web(real_rooms_web):
    return real_rooms_web
