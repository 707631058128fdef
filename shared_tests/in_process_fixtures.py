"""A folder's conftest imports these to put the services inside the test's process.

A test that is about HTTP or processes asks for `real_api` or `real_web`.
"""

import pytest

from shared_tests.in_process import InstantRelay, api_app, web_app

__all__ = ["_counted_searches", "_relayed", "api", "rooms_web", "web"]


@pytest.fixture(autouse=True)
def _counted_searches(search_clock, monkeypatch):
    monkeypatch.setattr("api_server.engine.coach.reviews.NODES_IN_FULL", 20_000)
    monkeypatch.setattr("api_server.engine.coach.reviews.HINT_NODES", 3000)


@pytest.fixture(scope="session")
def api():
    with api_app() as app:
        yield app


@pytest.fixture(scope="session")
def web(api):
    with web_app(api.url) as app:
        yield app


@pytest.fixture(scope="session")
def _relayed(api):
    with InstantRelay(api) as relay, web_app(relay.url, API_TIMEOUT_SECONDS=3) as app:
        yield relay, app


@pytest.fixture(scope="session")
def rooms_web(api, new_store):
    with web_app(api.url, ROOMS_URL=new_store()) as app:
        yield app
