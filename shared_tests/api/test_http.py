"""Bodies, errors and CORS."""

import json

import pytest
import requests

from api_server.web import routes
from api_server.web.factory import create_app
from api_server.web.settings import Settings
from shared_tests.in_process import api_app
from shared_tests.services import wait_until

MOVE = json.dumps({"board": "X........", "ai_symbol": "O"})
ORIGIN = {"Origin": "https://example.com"}


def assert_error(response, status, code):
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response.json().keys() == {"error", "code"}
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    assert len(response.content) < 500


@pytest.mark.parametrize("content_type", [None, "application/x-www-form-urlencoded", "text/plain"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_is_read_whatever_it_is_labelled(api, content_type, encoding):
    response = requests.post(
        f"{api.url}/predict_move", MOVE.encode(encoding), headers={"Content-Type": content_type}
    )
    assert response.json()["ai_move_index"] == 4


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"", "is empty"),
        (b"{'board': 1}", "not valid JSON"),
        (b"[]", "not an object"),
        (b'{"board": NaN}', "not valid JSON"),
        (b'{"board": "\xff"}', "UTF-8"),
        (b'{"board": "\\ud800........"}', "not valid JSON"),
        (b'{"seed": 1e999}', "too large"),
        (b'{"seed": ' + b"9" * 9000 + b"}", "too large"),
        (b"[" * 60_000, "Send a JSON object"),
        (b'{"a":' * 12_000, "Send a JSON object"),
    ],
    ids=range(10),
)
def test_a_malformed_body_gets_400(api, body, words):
    response = requests.post(f"{api.url}/predict_move", body, headers=ORIGIN)
    assert_error(response, 400, "invalid_json")
    assert words in response.json()["error"]


@pytest.mark.parametrize("chunked", [False, True])
def test_the_size_limit_is_exactly_64_kib(real_api, chunked):
    def send(size):
        body = MOVE.ljust(size).encode()
        data = iter([body[:999], body[999:]]) if chunked else body
        return requests.post(f"{real_api.url}/predict_move", data, headers=ORIGIN)

    assert send(65_536).json()["ai_move_index"] == 4
    assert_error(send(65_537), 413, "too_large")
    assert_error(send(100_000), 413, "too_large")


def test_an_overlong_url_or_header_gets_each_services_own_error(real_api, real_web):
    for status, path, headers in [(414, "a" * 9000, {}), (431, "health", {"X-Big": "a" * 90_000})]:
        assert_error(requests.get(f"{real_api.url}/{path}", headers=headers), status, "too_large")
        page = requests.get(f"{real_web.url}/{path}", headers=headers)
        assert (page.status_code, 'id="announcer"' in page.text) == (status, True)
        assert "Content-Security-Policy" in page.headers


def test_wrong_routes_and_methods(real_api):
    assert_error(requests.get(f"{real_api.url}/nowhere", headers=ORIGIN), 404, "not_found")
    response = requests.get(f"{real_api.url}/predict_move", headers=ORIGIN)
    assert_error(response, 405, "method_not_allowed")
    assert "POST" in response.headers["Allow"]
    assert "POST" in response.json()["error"]


def test_a_bug_is_logged_but_shows_no_internals(monkeypatch, caplog):
    monkeypatch.setattr(routes.predict_move, "choose", lambda *_: 1 / 0)
    client = create_app(Settings()).test_client()
    response = client.post("/predict_move", data=MOVE, headers={"X-Request-ID": "abc", **ORIGIN})
    assert (response.status_code, response.json["code"]) == (500, "internal_error")
    assert "request id abc" in response.json["error"]
    assert "ZeroDivision" not in response.text
    assert response.headers["Access-Control-Allow-Origin"] == "*"
    assert "request_id=abc" in caplog.text
    assert "ZeroDivision" in caplog.text


def test_a_callers_text_cannot_forge_a_log_line(real_api):
    response = requests.get(
        f"{real_api.url}/x%0AFORGED%1B", headers={"X-Request-ID": "a status=200"}
    )
    wait_until(lambda: response.headers["X-Request-ID"] in real_api.output)
    assert r"/x\nFORGED\x1b" in real_api.output
    assert "a status=200" not in real_api.output


def preflight(url, origin):
    headers = {
        "Origin": origin,
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "content-type",
    }
    return requests.options(f"{url}/predict_move", headers=headers).headers


def test_any_origin_may_call_without_credentials(real_api):
    headers = preflight(real_api.url, "https://example.com")
    assert headers["Access-Control-Allow-Origin"] == "*"
    assert headers["Access-Control-Allow-Headers"] == "content-type"
    assert int(headers["Access-Control-Max-Age"]) > 0
    assert "Access-Control-Allow-Credentials" not in headers


def test_listed_origins_match_exactly():
    with api_app(
        CORS_ORIGINS="https://a.example:443/, http://[::1]:3000, http://Bücher.example:80"
    ) as api:
        for origin in ("https://a.example", "http://[::1]:3000", "http://xn--bcher-kva.example"):
            assert preflight(api.url, origin)["Access-Control-Allow-Origin"] == origin
        for origin in ("https://a.example.org", "https://axexample", "http://1:3000"):
            assert "Access-Control-Allow-Origin" not in preflight(api.url, origin)
