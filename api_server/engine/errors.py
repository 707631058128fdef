"""How the engine refuses input."""

QUOTE_LIMIT = 20


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and the remedy."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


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
