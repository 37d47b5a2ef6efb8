"""Telling a second copy of a hand from another hand that is much like it."""

from __future__ import annotations

from hashlib import blake2b

from deckkit.poker._histories.phh_fields import Fields


def fingerprint(fields: Fields, place: object = None) -> bytes | None:
    """Return what every copy of a hand has, and no other hand; ``None`` if nothing is that sure.

    ``place`` stands in for a missing number, and says where in its file the hand is.
    """
    number = fields.get("hand", place)
    if number is None:
        return None
    actions = fields.get("actions")
    if not isinstance(actions, list):
        return None
    marks: object
    if "_rake" in fields and "venue" in fields and "hand" in fields:
        # Two players' exports of a site's hand differ in the cards known, and in the time zone.
        public = [text for text in map(str, actions) if " dh " not in text and " sm" not in text]
        stacks = fields.get("starting_stacks"), fields.get("finishing_stacks")
        marks = fields["venue"], number, public, stacks
    elif "day" in fields or "?" not in str(actions):
        marks = number, fields
    else:  # Files may each count from 1, and without their cards many hands are played alike.
        return None
    return blake2b(repr(marks).encode(), digest_size=16).digest()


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
