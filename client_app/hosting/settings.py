"""The web client's settings."""

import os
import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from urllib.parse import urlsplit

from client_app.hosting.secret import secret_file, secret_keys
from service_common.settings import API_PORT, SettingError, named_path, number_setting, text_setting

SQLITE_PREFIX = "sqlite:///"
POSTGRES_PREFIXES = ("postgresql://", "postgres://")
_POSTGRES_FORM = re.compile(r"\w+://([^@/]*@)?[^@/]*(/[^@?]*)?(\?.*)?")


def _rooms_url() -> str:
    """Read ROOMS_URL and check only its form: a store that is down must not stop solo play."""
    if not (url := text_setting("ROOMS_URL")):
        return f"{SQLITE_PREFIX}{secret_file().parent / 'rooms.sqlite3'}"
    shown = url.partition("//")[0][:20] + "..."  # the rest may hold a password
    if url.startswith(POSTGRES_PREFIXES):
        # Not imported yet: psycopg must first see gevent's patches, in the worker.
        if not (find_spec("psycopg") and find_spec("psycopg_pool")):
            raise SettingError("ROOMS_URL", shown, 'That needs an extra: pip install ".[postgres]"')
        # PostgreSQL's own complaint would quote the password.
        if re.search("%(?![0-9A-Fa-f]{2})", url) or not _POSTGRES_FORM.fullmatch(url):
            remedy = "In its password, write % as %25, @ as %40 and / as %2F."
            raise SettingError("ROOMS_URL", shown, remedy)
        return url
    path = named_path(url.removeprefix(SQLITE_PREFIX))
    if not url.startswith(SQLITE_PREFIX) or str(path) == ":memory:" or os.path.isdir(path):  # noqa: PTH112 (this one raises nothing)
        remedy = "Set it to sqlite:/// followed by a file's path, or to a postgresql:// address."
        raise SettingError("ROOMS_URL", shown, remedy)
    return f"{SQLITE_PREFIX}{path}"


@dataclass(frozen=True)
class Settings:
    api_url: str
    secret_keys: list[str] = field(repr=False)  # the first signs; all are accepted
    api_timeout: int = 5
    trusted_proxies: int = 0
    rooms_url: str = field(default_factory=_rooms_url, repr=False)
    rooms_per_caller: int = 1500
    max_rooms: int = 200_000
    reviews_at_once: int = 2

    @property
    def rooms_place(self) -> str:
        """Say where rooms are kept, without any password."""
        is_file = self.rooms_url.startswith(SQLITE_PREFIX)
        return self.rooms_url.removeprefix(SQLITE_PREFIX) if is_file else "PostgreSQL"

    @classmethod
    def from_environment(cls, api_url_flag: str | None = None) -> "Settings":
        return cls(
            api_url=_api_url(api_url_flag),
            api_timeout=number_setting("API_TIMEOUT_SECONDS", cls.api_timeout, 1, 10),
            trusted_proxies=number_setting("TRUSTED_PROXIES", cls.trusted_proxies, 0, 10),
            rooms_per_caller=number_setting("ROOMS_PER_CALLER", cls.rooms_per_caller, 1, 10**9),
            max_rooms=number_setting("MAX_ROOMS", cls.max_rooms, 1, 10**9),
            reviews_at_once=number_setting("REVIEWS_AT_ONCE", cls.reviews_at_once, 1, 1000),
            secret_keys=secret_keys(),
        )


def _api_url(flag: str | None) -> str:
    url = flag or text_setting("API_BASE_URL")
    if not url:
        return f"http://127.0.0.1:{number_setting('API_PORT', API_PORT, 1, 65535)}"
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or any(char in url for char in " ?#"):
        name = "--api-url" if flag else "API_BASE_URL"
        raise SettingError(name, url, "Set it to the API's address, like http://127.0.0.1:5000.")
    return url.rstrip("/")
