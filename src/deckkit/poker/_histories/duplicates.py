"""Telling a second copy of a hand from another hand that is much like it."""

from __future__ import annotations

from hashlib import blake2b

from deckkit.poker._histories.phh_fields import Fields

_SITE_KEYS = ("venue", "starting_stacks", "finishing_stacks")
_PHH_KEYS = (
    *("venue", "event", "table", "year", "month", "day", "time"),
    *("variant", "currency", "antes", "blinds_or_straddles", "players", "starting_stacks"),
)


def fingerprint(fields: Fields, place: object = None) -> bytes | None:
    """Return what every copy of a hand has, and no other hand; ``None`` if nothing is that sure.

    ``place`` stands in for a missing number, and says where in its file the hand is.
    """
    number, actions = fields.get("hand", place), fields.get("actions")
    if number is None or not isinstance(actions, list):
        return None
    if "_rake" in fields and "venue" in fields and "hand" in fields:
        # Two players' exports of a site's hand differ in the cards known, and in the time zone.
        play = ",".join(
            text for text in map(str, actions) if " dh " not in text and " sm" not in text
        )
        marks = [number, *map(fields.get, _SITE_KEYS)]
    else:
        play = ",".join(map(str, actions))
        if "?" in play and "day" not in fields:
            return None  # Files may each count from 1, and without cards many hands are alike.
        marks = [number, *map(fields.get, _PHH_KEYS)]
    return blake2b(f"{marks}{play}".encode(), digest_size=16).digest()


class SeenHands:
    """The fingerprints of the hands that have come so far."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()

    def is_duplicate(self, fingerprint: bytes | None) -> bool:
        """Remember a hand, and return whether it has come before."""
        if fingerprint in self._seen:
            return True
        if fingerprint is not None:
            self._seen.add(fingerprint)
        return False
