"""Telling the events of Klondike as sentences."""

from deckkit import solitaire
from deckkit._frontends.wording import written


def place_name(place: int | str) -> str:
    return f"column {place + 1}" if isinstance(place, int) else f"the {place}"


def sentence_for(event: object) -> str:
    """Word what happened to the cards. Any other event gives no text."""
    match event:
        case solitaire.Drew(drawn):
            return f"Drew {written(drawn)}."
        case solitaire.TurnedOver():
            return "Turned the waste over."
        case solitaire.Moved(run, _, target):
            more = f" and {len(run) - 1} more" if len(run) > 1 else ""
            return f"Moved {run[0].unicode}{more} to {place_name(target)}."
        case solitaire.TurnedUp(card):
            return f"Turned up {card.unicode}."
    return ""
