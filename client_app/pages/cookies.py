"""The game's signed cookie, and small helpers beside it.

Only a POST writes the game's cookie, so a slow page load cannot undo a move. That is why
notices travel in a cookie of their own, and not as Flask's flashed messages.
"""

import re
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

import msgspec
from flask import Flask, Response, current_app, g, request, session
from flask.sessions import SecureCookieSessionInterface
from flask_babel import gettext
from flask_babel.speaklater import LazyString

from client_app.api_client import current_catalogue
from client_app.game.saved import FORMAT, SPARE_GAMES, Saved, packed, unpacked
from client_app.pages.errors import PageError
from client_app.pages.wording import NOTICES, listed

# Cookies ignore ports, so Flask's usual "session" would clash with other local apps.
GAME_COOKIE = "tictactoe"
NOTICE_COOKIE = "tictactoe_notice"
ATTEMPT_COOKIE = "tictactoe_attempt"
PROBE_COOKIE = "tictactoe_probe"
LIFETIME = timedelta(days=365)
NOTICE_SECONDS = 30
# A browser allows 4,096 bytes, but nginx allows no more for all of a reply's headers together.
MOST_BYTES = 3070


class Notice(NamedTuple):
    key: str
    text: LazyString | None


class _SecureUnderHttps(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure


def init_app(app: Flask, secret_keys: list[str]) -> None:
    app.session_interface = _SecureUnderHttps()
    app.config.update(
        SECRET_KEY=secret_keys[0],
        SECRET_KEY_FALLBACKS=secret_keys[1:],
        SESSION_COOKIE_NAME=GAME_COOKIE,
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=LIFETIME,
    )
    app.after_request(_set_helpers)
    app.add_template_global(take_notice)
    app.add_template_global(last_attempt)


def load() -> Saved:
    """Load what this browser has stored. An unreadable cookie reads as empty, with a notice."""
    stored = dict(session)
    if stored.get("format") in range(1, FORMAT + 1):
        with suppress(msgspec.ValidationError, UnicodeError):
            saved = unpacked(stored)
            if all(game.fits(current_catalogue()) for game in saved.games):
                return saved
        g.cookie_problem = "damaged"
    elif stored:
        g.cookie_problem = "other_version"
    elif request.cookies.get(GAME_COOKIE):
        g.cookie_problem = "damaged"
    return Saved()


def save(saved: Saved) -> None:
    """Write the game's cookie. If old games must go to make room, tell the player."""
    signer = _SecureUnderHttps().get_signing_serializer(current_app)
    assert signer, "the app has a secret key"
    gone = []
    while saved.kept and (
        len(saved.spares) > SPARE_GAMES or len(signer.dumps(packed(saved))) > MOST_BYTES
    ):
        if not (game := saved.drop_least_wanted()).restarted:
            gone.append(f"{game.variant_key}.{len(game.moves)}")
            leave_notice(":".join(["no_room", *gone[:3]]))
    session.clear()
    session.update(packed(saved))
    session.permanent = True
    note_attempt()


def attempt() -> str:
    """Return the name that the script gave this form, to ask later whether it got through."""
    name = request.form.get("attempt", "")
    return name if re.fullmatch("[0-9a-z]{1,32}", name) else ""


def note_attempt() -> None:
    set_helper(ATTEMPT_COOKIE, attempt())


def last_attempt() -> str:
    return request.cookies.get(ATTEMPT_COOKIE, "")


def require_cookies() -> None:
    """Refuse a page's form that brings no cookie: every page sets one, so they are blocked."""
    if "from_page" in request.form and not request.cookies:
        raise PageError(
            gettext("Cookies are turned off"),
            gettext("Your game is kept in a cookie. Allow cookies for this site and try again."),
        )


def set_helper(name: str, value: str, max_age: int | timedelta = LIFETIME, path: str = "/") -> None:
    """Set a plain cookie beside the game's, when this request is answered."""
    g.setdefault("helper_cookies", {})[name] = value, max_age, path


def leave_notice(key: str) -> None:
    """Show one of NOTICES on the next page."""
    set_helper(NOTICE_COOKIE, key, NOTICE_SECONDS)


def take_notice() -> Notice:
    if key := request.cookies.get(NOTICE_COOKIE):
        set_helper(NOTICE_COOKIE, "", 0)
    key, *games = (g.get("cookie_problem") or key or "").split(":")
    if key != "no_room":
        return Notice(key, NOTICES.get(key))
    names = []
    for board, moves in re.findall(r"(\w+)\.([0-9]+)", " ".join(games)):
        name = gettext(variant.name) if (variant := current_catalogue().variant(board)) else board
        names.append(gettext("%(game)s at move %(number)s", game=name, number=moves))
    return Notice(key, NOTICES[key] % {"games": listed(names)})


def _set_helpers(response: Response) -> Response:
    is_page = response.mimetype == "text/html" and not response.location
    if is_page and not request.cookies:
        set_helper(PROBE_COOKIE, "1")
    for name, (value, max_age, path) in g.get("helper_cookies", {}).items():
        response.set_cookie(
            name, value, max_age, path=path, secure=request.is_secure, httponly=True, samesite="Lax"
        )
    return response
