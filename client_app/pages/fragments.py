"""Makes templates cheaper, mainly by drawing only once the parts that seldom change."""

from collections.abc import Callable, Hashable

from flask import Flask, request

from client_app.api_client import current_api
from client_app.pages.languages import current_translations

KEPT_AT_MOST = 4096


def init_app(app: Flask) -> None:
    drawn: dict[Hashable, str] = {}
    # No template has globals of its own, and Jinja's chain of them slows every import down.
    shared = app.jinja_env.globals
    app.jinja_env.make_globals = lambda d: shared  # type: ignore[method-assign]

    @app.template_global()
    def once(*key: Hashable, caller: Callable[[], str]) -> str:
        """Draw a `{% call %}` body once for each language and key. The key names all it uses."""
        key = (current_translations(), request.script_root, current_api().catalogue_number, *key)
        if (html := drawn.get(key)) is None:
            if len(drawn) >= KEPT_AT_MOST:
                drawn.clear()
            html = drawn[key] = caller()
        return html
