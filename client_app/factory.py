"""Builds the web client."""

import mimetypes

from flask import Flask

from client_app.api_client import Api, current_catalogue
from client_app.hosting import security
from client_app.hosting.proxies import behind_proxies
from client_app.hosting.settings import Settings
from client_app.learn import puzzles
from client_app.learn import views as learn
from client_app.offline import views as offline
from client_app.pages import basics, cookies, errors, fragments, languages
from client_app.pages.board_view import cropped
from client_app.play import actions as play
from client_app.rooms import actions, sockets, views  # noqa: F401 (importing them adds the routes)
from client_app.rooms import blueprint as rooms
from client_app.store import current
from client_app.store.review_queue import ReviewQueue
from client_app.study import records, tree
from client_app.study import views as study
from service_common.logs import log_to_standard_output


def create_app(settings: Settings | None = None) -> Flask:
    settings = settings or Settings.from_environment()
    log_to_standard_output()
    # Windows's registry may call these plain text, and a browser would then refuse them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")
    app = Flask(__name__)
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    if proxies := settings.trusted_proxies:
        app.wsgi_app = behind_proxies(app.wsgi_app, proxies)  # type: ignore[method-assign, assignment]
    app.extensions["api"] = Api(settings.api_url, settings.api_timeout)
    app.add_template_global(current_catalogue, "catalogue")
    app.add_template_global(cropped)
    languages.init_app(app)
    security.init_app(app)
    cookies.init_app(app, settings.secret_keys)
    errors.init_app(app)
    fragments.init_app(app)
    for area in (basics, play, study, records, tree, learn, puzzles, offline):
        app.register_blueprint(area.blueprint)
    store = current.init_app(app, settings)
    rooms.init_app(app, store)
    app.extensions["review_queue"] = ReviewQueue(store, settings.reviews_at_once)
    return app
