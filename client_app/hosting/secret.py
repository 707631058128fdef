"""The keys that sign the cookie. Every worker and every restart must find the same ones."""

import os
import secrets
import tempfile
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

import click
from platformdirs import user_data_path

from service_common.settings import SettingError, list_setting, named_path, text_setting

ADVISED_LENGTH = 16
ADVISED_VARIETY = 6  # different characters


def secret_keys() -> list[str]:
    """Return the key in use, then the retired ones that still open cookies."""
    if key := text_setting("FLASK_SECRET_KEY"):
        sources = {"FLASK_SECRET_KEY": [key]}
    else:
        sources = {str(secret_file()): _keys_from_file()}
    sources["FLASK_SECRET_KEY_FALLBACKS"] = list_setting("FLASK_SECRET_KEY_FALLBACKS")
    for source, keys in sources.items():
        if any(map(_is_weak, keys)):
            click.echo(f"A key in {source} is easy to guess; use 32 random characters.")
    return [key for keys in sources.values() for key in keys]


def _is_weak(key: str) -> bool:
    return len(key) < ADVISED_LENGTH or len(set(key)) < ADVISED_VARIETY


def _keys_in(text: str) -> list[str]:
    """Read the keys in a secret file's text: one a line, without comments.

    Release 1.0 signed with a file's first word. Where that word can have been meant as a key
    or as the start of one, it still opens cookies.
    """
    keys, retired = [], []
    text = text.replace("\n\ufeff", "\n")  # from files that Windows saved, joined into one
    for line in text.splitlines():
        words = list(takewhile(lambda word: not word.startswith("#"), line.split()))
        if len(words) > 1 and _is_weak(words[0]):
            keys.append(" ".join(words))
            retired.append(words[0])
        else:
            keys += words
    first_word = next(iter(text.split()), "")
    if first_word.startswith("#") and first_word in text.splitlines() and not _is_weak(first_word):
        retired.append(first_word)
    return keys + retired


def secret_file() -> Path:
    default = user_data_path("tictactoe", appauthor=False) / "secret_key"
    return named_path(text_setting("FLASK_SECRET_KEY_FILE") or str(default))


def _keys_from_file() -> list[str]:
    path = secret_file()
    try:
        if not path.exists():
            _create(path)
        keys = _keys_in(path.read_text(encoding="utf-8-sig"))
    except (OSError, UnicodeError) as error:
        problem = f"cannot be used ({getattr(error, 'strerror', 'it is not text')})"
    else:
        if keys:
            return keys
        problem = "is empty, or has only comments"
    raise SettingError(
        "FLASK_SECRET_KEY_FILE",
        str(path),
        f"That file {problem}. Put a key in it, name a new file in a writable folder, "
        "or set FLASK_SECRET_KEY.",
    )


def _create(path: Path) -> None:
    """Create the secret file by linking a draft into place, so that one racing worker wins."""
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
