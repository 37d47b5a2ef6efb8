"""An integer enum that prints in words."""

from enum import IntEnum

# The last character of a format, such as "02d", that asks for a number.
_NUMBER_FORMATS = tuple("bdoxXneEfFgG%")


class Labelled(IntEnum):
    """An ``IntEnum`` whose members print as words, unless the format asks for a number.

    The numbers would mislead: a king is rank 11, which people would read as a jack.
    """

    @property
    def label(self) -> str:
        """The name in lower-case words."""
        return self.name.lower().replace("_", " ")

    def __str__(self) -> str:
        return self.label

    def __format__(self, spec: str) -> str:
        if spec.endswith(_NUMBER_FORMATS):
            return format(int(self), spec)
        return format(self.label, spec)
