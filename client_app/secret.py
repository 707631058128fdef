"""The keys that sign the cookie. Every worker and every restart must find the same ones."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import click
from platformdirs import user_data_path

from service_common.settings import SettingError, list_setting, text_setting

ADVISED_LENGTH = 16


def secret_keys() -> list[str]:
    """The key in use, then the retired ones that still open cookies."""
    key = text_setting("FLASK_SECRET_KEY")
    if key and len(key) < ADVISED_LENGTH:
        click.echo("FLASK_SECRET_KEY is short enough to guess; use 32 random characters.")
    return [*([key] if key else _keys_from_file()), *list_setting("FLASK_SECRET_KEY_FALLBACKS")]


def secret_file() -> Path:
    default = user_data_path("tictactoe", appauthor=False) / "secret_key"
    return Path(text_setting("FLASK_SECRET_KEY_FILE") or default)


def _keys_from_file() -> list[str]:
    path = secret_file()
    try:
        if not path.exists():
            _create(path)
        keys = path.read_text(encoding="utf-8-sig").split()
    except (OSError, UnicodeError) as error:
        problem = f"cannot be used ({getattr(error, 'strerror', 'it is not text')})"
    else:
        if keys:
            return keys
        problem = "is empty"
    raise SettingError(
        "FLASK_SECRET_KEY_FILE",
        str(path),
        f"That file {problem}. Name a new file in a writable folder, or set FLASK_SECRET_KEY.",
    )


def _create(path: Path) -> None:
    """Write a private draft and link it into place: of racing workers, exactly one wins."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent)
    try:
        with os.fdopen(descriptor, "w") as file:
            file.write(secrets.token_hex(32) + "\n")
            file.flush()
            os.fsync(descriptor)
        with suppress(FileExistsError):
            os.link(draft, path)
    finally:
        Path(draft).unlink()
