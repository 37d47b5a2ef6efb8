"""An integer enum that prints in words."""

from enum import IntEnum


class Labelled(IntEnum):
    """A king is rank 11, which people would read as a jack."""

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")

    def __str__(self) -> str:
        return self.label

    def __format__(self, spec: str) -> str:
        is_numeric = spec.endswith(tuple("bdoxXneEfFgG%"))
        return format(int(self) if is_numeric else self.label, spec)
