"""Builds the API."""

import re

from flask import Flask
from flask_cors import CORS

from api_server.web import (
    endpoints,
    errors,
    openapi,
    routes,  # noqa: F401 (importing them declares them)
    searches,
)
from api_server.web.settings import Settings
from service_common.logs import log_to_standard_output

PREFLIGHT_CACHE_SECONDS = 7200  # Chromium's limit


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or Settings.from_environment()
    log_to_standard_output()
    app = Flask(__name__, static_folder=None)
    app.url_map.strict_slashes = False
    app.url_map.merge_slashes = False

    # flask-cors takes some origins for patterns, so make each an exact one.
    origins = [re.compile(re.escape(origin) + r"\Z", re.I) for origin in settings.cors_origins]
    app.config["ANY_ORIGIN"] = not origins
    CORS(
        app,
        origins=origins or "*",
        send_wildcard=not origins,
        methods=["GET", "POST"],
        max_age=PREFLIGHT_CACHE_SECONDS,
    )
    searches.init_app(app, settings.max_searches)
    errors.init_app(app)
    app.register_blueprint(endpoints.blueprint)
    app.register_blueprint(openapi.blueprint)
    return app
