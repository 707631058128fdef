"""The manifest, the service worker, and the page and table that the worker keeps."""

import hashlib
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, current_app, render_template, url_for
from flask.blueprints import BlueprintSetupState
from flask_babel import gettext

from client_app.api_client import current_api, current_catalogue
from client_app.game.catalogue import CLASSIC, Variant
from client_app.game.history import History, roles_for
from client_app.offline.table import compact
from client_app.pages import wording
from client_app.pages.board_view import BoardView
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
    """Hash the web client's files, so that browsers know when to renew their copies."""
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*")):
        if path.suffix in (*KEPT_SUFFIXES, ".html", ".py", ".po"):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


@blueprint.get("/manifest.webmanifest")
def manifest() -> Response:
    return Response(render_template("manifest.json"), mimetype="application/manifest+json")


@blueprint.get("/service-worker.js")
def service_worker() -> Response:
    """Serve the worker's script from the root, since it controls only the pages below it."""
    files = [
        url_for("static", filename=path.relative_to(STATIC).as_posix())
        for path in sorted(STATIC.rglob("*"))
        if path.suffix in KEPT_SUFFIXES
    ]
    files.append(url_for(".table"))
    return Response(render_template("service-worker.js", files=files), mimetype="text/javascript")


@blueprint.get("/offline")
def game() -> str:
    classic = current_catalogue().variant(CLASSIC.key) or CLASSIC
    return render_template(
        "offline.html",
        board=BoardView(History(classic, "X", ()), classic.start),
        headline=wording.headline("X", None, roles_for("X"), ""),
        words=_words(classic),
    )


def _words(classic: Variant) -> dict[str, object]:
    """Collect all that the offline script may have to say. The player is always X."""
    roles, squares = roles_for("X"), [wording.square(classic, cell) for cell in range(classic.size)]
    return {
        "took": {
            roles[mark]: [wording.say(wording.TOOK, roles, mark, square=name) for name in squares]
            for mark in roles
        },
        "headlines": {
            "turn": wording.headline("X", None, roles, ""),
            "you": wording.headline(None, "X", roles, ""),
            "ai": wording.headline(None, "O", roles, ""),
            "tie": wording.headline(None, "tie", roles, ""),
        },
        "opening": str(wording.OPENS["you"]),
        "empty": gettext("empty"),
        "stillOffline": gettext("The site still cannot be reached."),
        "notReady": [gettext("Not ready yet"), gettext("Open this page once while online.")],
    }


@blueprint.get("/offline/room")
def room() -> str:
    return render_template("offline_room.html")


@blueprint.get("/offline/table.json")
def table() -> Response:
    reply: CacheableReply = current_app.extensions["table"]
    return reply.respond()
