"""Reading settings. A bad one stops the start with a message that names it."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., object])

API_PORT = 5000
WEB_PORT = 5001


class SettingError(click.ClickException):
    def __init__(self, name: str, value: str, remedy: str) -> None:
        super().__init__(f"{name} is {value!r}. {remedy}")


def text_setting(name: str) -> str:
    """Read a variable. An empty one counts as unset, because compose passes unset ones so."""
    return os.environ.get(name, "").strip()


def list_setting(name: str) -> list[str]:
    return [part.strip() for part in text_setting(name).split(",") if part.strip()]


def named_path(text: str) -> Path:
    """Turn a setting into a path, expanding ~ unless the path exists as it is written."""
    return Path(text if os.path.lexists(text) else os.path.expanduser(text))  # noqa: PTH111


def number_setting(name: str, default: int, lowest: int, highest: int) -> int:
    text = text_setting(name)
    try:
        number = int(text or default)
    except ValueError:
        number = lowest - 1
    if not lowest <= number <= highest:
        raise SettingError(name, text, f"Set it to a whole number from {lowest} to {highest}.")
    return number


def port_option(flag: str, variable: str, default: int) -> Callable[[Command], Command]:
    return click.option(
        flag,
        type=click.IntRange(1, 65535),
        metavar="PORT",
        default=default,
        envvar=variable,
        show_default=True,
        show_envvar=True,
        help="The port to listen on.",
    )


host_option = click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. 0.0.0.0 lets other devices in.",
)
