"""The routes that belong to no one area."""

from flask import Blueprint, redirect, request, url_for
from werkzeug.wrappers import Response

blueprint = Blueprint("basics", __name__)


@blueprint.get("/health")
def health() -> dict[str, str]:
    return {"status": "ok"}


@blueprint.get("/favicon.ico")
def favicon() -> Response:
    return redirect(url_for("static", filename="icon.svg"))


@blueprint.get("/robots.txt")
def robots() -> Response:
    """Keep crawlers off the pages that cost a search, since their links never end."""
    paths = ("review", "analysis", "hint", "tree", "game.sgf", "room/", "learn/", "puzzle")
    rules = "".join(f"Disallow: {request.script_root}/{path}\n" for path in paths)
    return Response(f"User-agent: *\n{rules}", mimetype="text/plain")
