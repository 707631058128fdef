"""The web client's settings."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

from client_app.secret import secret_keys
from service_common.settings import API_PORT, SettingError, number_setting, text_setting


@dataclass(frozen=True)
class Settings:
    api_url: str
    secret_keys: list[str] = field(repr=False)  # the first signs; all are accepted
    api_timeout: int = 5
    trusted_proxies: int = 0

    @classmethod
    def from_environment(cls, api_url_flag: str | None = None) -> "Settings":
        return cls(
            api_url=_api_url(api_url_flag),
            api_timeout=number_setting("API_TIMEOUT_SECONDS", cls.api_timeout, 1, 10),
            trusted_proxies=number_setting("TRUSTED_PROXIES", cls.trusted_proxies, 0, 10),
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
