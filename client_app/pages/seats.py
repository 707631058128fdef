"""Who holds which seat. None of it is in the solo game's cookie, so a room never disturbs that.

A browser has one random key. Its secret for a room is made from that key and the room's
code, so a repeated request makes the same secret, and giving one away opens no other room.
The store holds only hashes of the secrets.
"""

import base64
import hashlib
import hmac
import re
import secrets
from urllib.parse import quote, unquote

from flask import g, request, url_for
from flask_babel import gettext

from client_app.pages import cookies
from client_app.pages.errors import PageError

KEY_COOKIE = "tictactoe_player"
CARRIED_COOKIE = "tictactoe_seat"  # a secret from another browser, sent only to its own room
NAME_COOKIE = "tictactoe_name"
LONGEST_NAME = 20
CODE_LENGTH = 16  # 80 bits
CODE_PATTERN = f"[a-z2-7]{{{CODE_LENGTH}}}"


def _derive(*parts: str) -> str:
    digest = hmac.digest(browser_key().encode(), " ".join(parts).encode(), "sha256")
    return base64.b32encode(digest).decode().lower()


def browser_key() -> str:
    """Return this browser's key, or make one. Pages call this before a room's form is sent."""
    if "browser_key" not in g:
        g.browser_key = request.cookies.get(KEY_COOKIE, "")
        if not re.fullmatch("[0-9a-f]{32}", g.browser_key):
            g.browser_key = secrets.token_hex(16)
            cookies.set_helper(KEY_COOKIE, g.browser_key)
    return str(g.browser_key)


def visitor() -> str:
    """Name this visitor. A school shares an address, so that serves only where there is no key."""
    return seat_of(request.cookies.get(KEY_COOKIE) or request.remote_addr or "")


def new_code(request_name: str) -> str:
    return _derive("code", request_name)[:CODE_LENGTH]


def secret(code: str) -> str:
    return request.cookies.get(CARRIED_COOKIE) or _derive("seat", code)[:26]


def seat_of(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:32]


def seat(code: str) -> str:
    return seat_of(secret(code))


def sit_down(code: str, carried_secret: str | None = None) -> None:
    cookies.set_helper(KEY_COOKIE, browser_key())  # again, so that it outlasts the room
    cookies.note_attempt()
    if carried_secret:
        cookies.set_helper(CARRIED_COOKIE, carried_secret, path=url_for("rooms.room", code=code))


def read_nickname() -> str:
    """Read the form's optional nickname, and remember it for the next form."""
    name = " ".join(request.form.get("name", "").split())
    if len(name) > LONGEST_NAME or re.search(r"[\x00-\x1f\x7f-\x9f]", name):
        problem = gettext("Use up to %(number)d letters or signs.", number=LONGEST_NAME)
        raise PageError(gettext("That nickname cannot be used"), problem)
    if "name" in request.form:
        cookies.set_helper(NAME_COOKIE, quote(name))
    return name


def last_nickname() -> str:
    return unquote(request.cookies.get(NAME_COOKIE, ""))[:LONGEST_NAME]
