"""Draws the parts of a page that seldom change only once. They were a third of a page's CPU."""

from collections.abc import Callable, Hashable

from flask import Flask, request
from flask_babel import get_translations

from client_app.api_client import current_api

KEPT_AT_MOST = 4096


def init_app(app: Flask) -> None:
    drawn: dict[Hashable, str] = {}

    @app.template_global()
    def once(*key: Hashable, caller: Callable[[], str]) -> str:
        """Draw a `{% call %}` body once for each language and key. The key names all it uses."""
        key = (get_translations(), request.script_root, current_api().catalogue_number, *key)
        if (html := drawn.get(key)) is None:
            if len(drawn) >= KEPT_AT_MOST:
                drawn.clear()
            html = drawn[key] = caller()
        return html
