"""How the engine checks and refuses input. NumPy's values count as Python's own."""

from numbers import Integral, Real
from typing import SupportsInt, TypeGuard

QUOTE_LIMIT = 20


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code

    def __reduce__(self) -> tuple[object, ...]:
        """Let pickle rebuild it without __init__, so that it can leave a process pool."""
        return type(self).__new__, (type(self), *self.args), vars(self)


class BoardError(InputError):
    def __init__(self, message: str) -> None:
        super().__init__("invalid_board", message)


class FieldError(InputError):
    def __init__(self, message: str) -> None:
        super().__init__("invalid_field", message)


class RecordError(InputError):
    def __init__(self, message: str) -> None:
        super().__init__("invalid_record", message)


class ShapeError(InputError):
    def __init__(self, message: str) -> None:
        super().__init__("invalid_shape", message)


def printable(text: str) -> str:
    """Spell out the characters that a terminal or a log would act on."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quote(value: object, limit: int = QUOTE_LIMIT) -> str:
    """Show somebody's value inside a message: short, and harmless to print."""
    if isinstance(value, int) and value.bit_length() > 64:
        return "a huge number"
    text = value if isinstance(value, str) else repr(value)
    shown = printable(text[:limit]) + ("..." if len(text) > limit else "")
    return f'"{shown}"' if isinstance(value, str) else shown


def is_integer(value: object) -> TypeGuard[SupportsInt]:
    return isinstance(value, Integral) and not isinstance(value, bool)


def integer(name: str, value: object) -> int:
    """Read an integer as a plain int, since NumPy's overflow when they are used as bits."""
    if not is_integer(value):
        raise wrong_type(name, value, "an integer")
    return int(value)


def optional_integer(name: str, value: object) -> int | None:
    return None if value is None else integer(name, value)


def optional_boolean(name: str, value: object) -> bool | None:
    value = unwrapped(value)
    if value is not None and not isinstance(value, int):
        raise wrong_type(name, value, "True or False")
    return None if value is None else bool(value)


def optional_amount(name: str, value: object) -> float | None:
    """Read a number of 1 or more, or None."""
    if value is None:
        return None
    if not isinstance(value, Real) or isinstance(value, bool):
        raise wrong_type(name, value, "a number, or None")
    amount = int(value) if is_integer(value) else float(value)
    if not amount >= 1:
        raise FieldError(f"{name} is {quote(amount)}; use 1 or more.")
    return amount


def unwrapped(value: object) -> object:
    """Turn a NumPy array into lists and a NumPy scalar into Python's. Leave all else as it is."""
    tolist = None if isinstance(value, type | memoryview) else getattr(value, "tolist", None)
    return _whole_floats_to_ints(tolist()) if callable(tolist) else value


def _whole_floats_to_ints(value: object) -> object:
    """Turn whole floats into ints, since arrays hold floats by default."""
    if isinstance(value, list):
        return [_whole_floats_to_ints(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def wrong_type(name: str, value: object, wanted: str) -> InputError:
    return FieldError(f"{name} is {quote(value)}, a {type(value).__name__}; use {wanted}.")
