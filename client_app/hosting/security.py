"""Refuses cross-site and oversized POSTs, and sets the protective headers."""

from io import BytesIO

from flask import Flask, Response, abort, request

from service_common.bodies import read_body

MAX_FORM_BYTES = 16 * 1024
MAX_UPLOAD_BYTES = 240 * 1024
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "manifest-src 'self'; worker-src 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=()",
    # Not no-referrer, which would make browsers send "Origin: null" with our own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
HTTPS_HEADERS = {
    "Cross-Origin-Opener-Policy": "same-origin",  # over plain HTTP, browsers log an error for it
    "Strict-Transport-Security": "max-age=31536000",
}


def init_app(app: Flask) -> None:
    app.before_request(_admit_post)
    app.after_request(_add_headers)


def is_from_this_site() -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site in ("same-origin", "none")
    if origin := request.headers.get("Origin"):
        return origin.partition("://")[2].lower() == request.host.lower()
    return True  # a script, not a browser that carries somebody's cookie


def _admit_post() -> None:
    if request.method != "POST":
        return
    if not is_from_this_site():
        abort(403)
    is_upload = request.endpoint == "records.open_record"
    request.stream = BytesIO(read_body(MAX_UPLOAD_BYTES if is_upload else MAX_FORM_BYTES))


def _add_headers(response: Response) -> Response:
    response.headers.extend(HEADERS)
    if response.location:  # a redirect loads nothing, and the game's cookie needs the bytes
        response.headers["Content-Security-Policy"] = "default-src 'none'; frame-ancestors 'none'"
    if request.is_secure:
        response.headers.extend(HTTPS_HEADERS)
    # So that Back shows the game as it is now.
    response.headers.setdefault("Cache-Control", "no-store")
    return response
