"""Saves that were edited by someone who also put the checksum right."""

import copy
import hashlib
import json
import random

ODD_VALUES = [None, True, -1, 0, 1, 99, 2.5, "", "As", [], [[]], {}, {"type": "Card", "text": "As"}]


def sealed(value):
    """Write a save around any JSON value, with the checksum that the manual describes."""
    canonical = json.dumps(value, sort_keys=True, separators=(",", ":"))
    checksum = hashlib.sha256(canonical.encode()).hexdigest()
    return json.dumps({"deckkit": "saved game", "format": 1, "checksum": checksum, "value": value})


def with_fields(text, *path, **changes):
    """Change some fields of the saved object, or of the one that a path of fields leads to."""
    value = json.loads(text)["value"]
    node = value
    for name in path:
        node = node["fields"][name]
    node["fields"].update(changes)
    return sealed(value)


def forgeries(text, count, seed):
    """Yield saves in each of which one part is dropped, repeated or replaced."""
    chooser = random.Random(seed)
    original = json.loads(text)["value"]
    for _ in range(count):
        value = copy.deepcopy(original)
        parent = value["fields"]
        while True:
            key = chooser.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            child = parent[key]
            if not isinstance(child, dict | list) or not child or chooser.random() < 0.15:
                break
            parent = child
        change = chooser.choice(["drop", "repeat", "replace", "replace"])
        if change == "drop":
            del parent[key]
        elif change == "repeat" and isinstance(child, str | list):
            parent[key] = child + (" " if isinstance(child, str) else []) + child
        else:
            parent[key] = chooser.choice(ODD_VALUES)
        yield sealed(value)
