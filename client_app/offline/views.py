"""The manifest, the service worker, and the page and table that the worker keeps."""

import hashlib
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, current_app, render_template, url_for
from flask.blueprints import BlueprintSetupState

from client_app.api.calls import current_api, current_catalogue
from client_app.game.catalogue import CLASSIC
from client_app.game.history import History
from client_app.offline.table import compact
from client_app.pages.board_view import BoardView
from client_app.pages.wording import Headline
from service_common.cacheable import CacheableReply

PACKAGE = Path(__file__).parent.parent
STATIC = PACKAGE / "static"
KEPT_SUFFIXES = (".css", ".js", ".svg")

blueprint = Blueprint("offline", __name__, template_folder="templates")


@blueprint.record_once
def _prepare_table(state: BlueprintSetupState) -> None:
    state.app.extensions["table"] = CacheableReply(lambda: compact(current_api().positions()))


@blueprint.app_template_global()
@cache
def release() -> str:
    """Changes whenever a file of the web client does, so browsers know when to renew theirs."""
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*")):
        if path.suffix in (*KEPT_SUFFIXES, ".html", ".py"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


@blueprint.get("/manifest.webmanifest")
def manifest() -> Response:
    return Response(render_template("manifest.json"), mimetype="application/manifest+json")


@blueprint.get("/service-worker.js")
def service_worker() -> Response:
    """It is served from the root, because a worker controls only the pages below it."""
    files = [
        url_for("static", filename=path.relative_to(STATIC).as_posix())
        for path in sorted(STATIC.rglob("*"))
        if path.suffix in KEPT_SUFFIXES
    ]
    files += [url_for(".table"), url_for(".manifest")]
    return Response(render_template("service-worker.js", files=files), mimetype="text/javascript")


@blueprint.get("/offline")
def game() -> str:
    classic = current_catalogue().variant(CLASSIC.key) or CLASSIC
    return render_template(
        "offline.html",
        board=BoardView(History(classic, "X", ()), classic.start),
        headline=Headline("X", "Your turn", "Pick a square."),
    )


@blueprint.get("/offline/table.json")
def table() -> Response:
    reply: CacheableReply = current_app.extensions["table"]
    return reply.respond()
