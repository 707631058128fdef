"""Believes the X-Forwarded headers of as many proxies as are trusted."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.middleware.proxy_fix import ProxyFix


def behind_proxies(app: WSGIApplication, proxies: int) -> WSGIApplication:
    fixed = ProxyFix(app, x_for=proxies, x_proto=proxies, x_host=proxies)

    def with_full_lists(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # ProxyFix wants one entry from each proxy, but most proxies set these or pass them on.
        for name in ("HTTP_X_FORWARDED_PROTO", "HTTP_X_FORWARDED_HOST"):
            if entries := environ.get(name):
                outermost, missing = entries.partition(",")[0], proxies - 1 - entries.count(",")
                environ[name] = f"{outermost}," * missing + entries
        return fixed(environ, start_response)

    return with_full_lists
