"""The API's settings."""

import re
from contextlib import suppress
from dataclasses import dataclass

from service_common.settings import SettingError, list_setting, number_setting

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://(\[[0-9a-f:]+\]|[\w.-]+)(:\d+)?", re.IGNORECASE)
_USUAL_PORTS = {"http": ":80", "https": ":443"}


def _normalise_origin(origin: str) -> str:
    """Write an origin as browsers do: with an ASCII host, and without the default port."""
    scheme, _, host = origin.lower().partition("://")
    host = host.removesuffix(_USUAL_PORTS.get(scheme, ""))
    name, colon, port = host.partition(":")
    with suppress(UnicodeError):
        name = name.encode("idna").decode()
    return f"{scheme}://{name}{colon}{port}"


@dataclass(frozen=True)
class Settings:
    cors_origins: tuple[str, ...] = ()  # none listed: any origin
    max_searches: int = 8

    @classmethod
    def from_environment(cls) -> "Settings":
        origins = tuple(origin.rstrip("/") for origin in list_setting("CORS_ORIGINS"))
        for origin in origins:
            if origin != "*" and not _ORIGIN.fullmatch(origin):
                raise SettingError(
                    "An entry of CORS_ORIGINS",
                    origin,
                    "List origins such as https://example.com, with commas between and no paths.",
                )
        return cls(
            cors_origins=() if "*" in origins else tuple(map(_normalise_origin, origins)),
            max_searches=number_setting("MAX_SEARCHES", cls.max_searches, 1, 64),
        )
