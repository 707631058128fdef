"""Further attributes for a named tuple whose length must not change."""

from typing import NoReturn, Self


class WithExtras:
    """Programs unpack the tuples that we return, so new facts ride beside the fields.

    `os.stat_result` does the same. Extras play no part in comparing or printing.
    """

    def with_extras(self, **extras: object) -> Self:
        vars(self).update(extras)
        return self

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError(f"{type(self).__name__} cannot be changed")
