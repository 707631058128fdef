"""The services inside the test's own process. `requests` reaches them with no socket."""

import contextvars
import logging
import os
import socket
from http.client import HTTPMessage
from io import BytesIO
from types import SimpleNamespace
from unittest import mock
from urllib.parse import urlsplit

import flask
import requests
import urllib3
from psycopg_pool import ConnectionPool
from requests.adapters import HTTPAdapter
from werkzeug.test import EnvironBuilder, run_wsgi_app

from api_server.web import factory as api_factory
from client_app import factory as web_factory
from client_app.hosting.settings import Settings
from shared_tests.services import environment

_answering = {}  # by host and port
_send_over_http = HTTPAdapter.send


def _send(adapter, request, *arguments, **options):
    if not (service := _answering.get(urlsplit(request.url).netloc)):
        return _send_over_http(adapter, request, *arguments, **options)
    status, headers, body = service.answer(request)
    message = HTTPMessage()  # where requests looks for cookies
    for name, value in headers:
        message[name] = value
    original = SimpleNamespace(msg=message, isclosed=lambda: True, close=lambda: None)
    raw = urllib3.HTTPResponse(
        BytesIO(body), headers, status, preload_content=False, original_response=original
    )
    return adapter.build_response(request, raw)


class _Addressable:
    """While it is open, whatever `requests` sends to `url` goes to `answer`."""

    def __enter__(self):
        self._reserved = socket.socket()  # so that no real server is given the same port
        self._reserved.bind(("127.0.0.1", 0))
        self._host = f"127.0.0.1:{self._reserved.getsockname()[1]}"
        self.url = f"http://{self._host}"
        _answering[self._host], HTTPAdapter.send = self, _send
        return self

    def __exit__(self, *_):
        del _answering[self._host]
        self._reserved.close()
        if not _answering:
            HTTPAdapter.send = _send_over_http


class App(_Addressable):
    """Stands in for a `Service`. Its settings are environment variables too."""

    def __init__(self, create_app, **settings):
        self._create_app, self.settings = create_app, settings
        self.output, self._pools = "", []
        self._log = logging.Handler()
        self._log.emit = self._note

    def __enter__(self):
        self.restart()
        logging.getLogger("tictactoe").addHandler(self._log)
        return super().__enter__()

    def __exit__(self, *_):
        logging.getLogger("tictactoe").removeHandler(self._log)
        for pool in self._pools:  # a real service leaves this to the end of its process
            pool.close()
        super().__exit__()

    def restart(self, **changes):
        self.settings |= changes
        with (
            mock.patch.dict(os.environ, environment(**self.settings), clear=True),
            mock.patch.object(
                ConnectionPool, "__init__", autospec=True, side_effect=ConnectionPool.__init__
            ) as opened,
        ):
            self.app = self._create_app()
        self._pools += [call.args[0] for call in opened.call_args_list]

    def _note(self, record):
        if flask.has_app_context() and flask.current_app == self.app:
            self.output += self._log.format(record) + "\n"

    def answer(self, request):
        address = urlsplit(request.url)
        environ = EnvironBuilder(
            address.path,
            self.url,
            address.query,
            request.method,
            headers=list(request.headers.items()),
            data=request.body,
            environ_base={"REMOTE_ADDR": "127.0.0.1"},
        ).get_environ()
        # In a context of its own, the API sees nothing of the web client's request.
        body, status, headers = contextvars.Context().run(run_wsgi_app, self.app, environ, True)
        return int(status[:3]), list(headers), b"".join(body)


def api_app(**settings):
    return App(api_factory.create_app, **settings)


def web_app(api_url, **settings):
    return App(lambda: web_factory.create_app(Settings.from_environment(api_url)), **settings)


class InstantRelay(_Addressable):
    """Like `Relay`, but "slow" times out at once."""

    def __init__(self, api):
        self._api = api
        self.fault = None
        self.calls = []

    def answer(self, request):
        self.calls.append((urlsplit(request.url).path, None, request.headers.get("X-Request-ID")))
        if self.fault is None:
            return self._api.answer(request)
        if self.fault == "down":
            raise requests.ConnectionError
        if self.fault == "slow":
            raise requests.ReadTimeout
        status, body = self.fault
        return status, [], body
