"""The routes that belong to no one area."""

from flask import Blueprint, redirect, url_for
from werkzeug.wrappers import Response

blueprint = Blueprint("basics", __name__)


@blueprint.get("/health")
def health() -> dict[str, str]:
    return {"status": "ok"}


@blueprint.get("/favicon.ico")
def favicon() -> Response:
    return redirect(url_for("static", filename="icon.svg"))
