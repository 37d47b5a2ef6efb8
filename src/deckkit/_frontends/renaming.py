"""Giving a refusal the names that a front end shows, in place of the names in Python."""

from collections.abc import Mapping


def with_names(message: str, names: Mapping[str, str]) -> str:
    """Rename the fields in a refusal such as ``min_bet 50 is above max_bet 5``.

    A refusal starts with its field. Further on, only a name with an underscore is taken for a
    field, since ``decks`` or ``ante`` may be an ordinary word there.
    """
    first, *rest = message.split(" ")
    renamed = [names.get(word, word) if "_" in word else word for word in rest]
    return " ".join([names.get(first, first), *renamed])
