"""The cards that common games are played with.

A pack is just :class:`~deckkit.Cards`, so any list of cards serves as your own.
:data:`TAROT` has cards of another kind, for a :class:`~deckkit.CustomDeck`.
"""

from typing import TYPE_CHECKING

from deckkit._support.checks import is_integer, plural, quote, whole_number
from deckkit._support.lazy_imports import lazy_names
from deckkit.cards import Cards, CardsLike, Rank, from_codes, to_codes
from deckkit.cards._notation import BLACK_JOKER, RED_JOKER
from deckkit.errors import ArgumentError, CardError

if TYPE_CHECKING:
    from deckkit.packs._tarot import TAROT, TarotCard
else:
    # The Tarot pack is made on first use, so that ``import deckkit`` does not pay for it.
    __getattr__, __dir__ = lazy_names(__name__, {"_tarot": "TAROT TarotCard"})

__all__ = [
    "CANASTA",
    "EUCHRE",
    "PINOCHLE",
    "PIQUET",
    "SHORT_DECK",
    "SPANISH_21",
    "STANDARD",
    "TAROT",
    "TarotCard",
]

MOST_CARDS = 65_000
_TAROT_ADVICE = "Tarot cards are not among the usual 52: use CustomDeck(packs.TAROT)"

STANDARD: Cards = Cards(range(52))
"""52 cards, from the deuce of clubs to the ace of spades."""

SHORT_DECK: Cards = STANDARD[Rank.SIX * 4 :]
"""36 cards, six to ace."""

PIQUET: Cards = STANDARD[Rank.SEVEN * 4 :]
"""32 cards, seven to ace."""

EUCHRE: Cards = STANDARD[Rank.NINE * 4 :]
"""24 cards, nine to ace."""

SPANISH_21: Cards = STANDARD - "Tc Td Th Ts"
"""48 cards: no tens, though the court cards stay."""

PINOCHLE: Cards = (EUCHRE + EUCHRE).sorted()
"""48 cards: two of each from nine to ace."""

CANASTA: Cards = STANDARD + "Xb Xr" + STANDARD + "Xb Xr"
"""108 cards: two standard packs with two jokers each."""


def build(pack: CardsLike, decks: int, jokers: int) -> Cards:
    """Return ``decks`` copies of the pack, each followed by its jokers, black and red in turn."""
    if is_integer(pack):
        raise ArgumentError(
            f"a pack is a list of cards, not {quote(pack)}: the standard 52 need no argument, "
            "and numbers go by name, as in decks=2 or rng=12345"
        )
    if isinstance(pack, str):
        name = pack.upper().replace("-", "_").replace(" ", "_")
        if name == "TAROT":
            raise ArgumentError(_TAROT_ADVICE)
        if name in __all__:
            raise ArgumentError(f"a pack is a list of cards, not a name: use packs.{name}")
    codes = _codes_of(pack)
    decks = whole_number("decks", decks, 1, MOST_CARDS)
    jokers = whole_number("jokers", jokers, 0, MOST_CARDS)
    size = decks * (len(codes) + jokers)
    if size > MOST_CARDS:
        raise ArgumentError(
            f"a deck holds at most {MOST_CARDS:,} cards, not {plural(size, 'card')}"
        )
    codes += bytes(RED_JOKER if index % 2 else BLACK_JOKER for index in range(jokers))
    return from_codes(codes * decks)


def _codes_of(pack: CardsLike) -> bytes:
    """Return the codes of a pack's cards, or say where other kinds of card belong."""
    try:
        return to_codes(pack)
    except CardError as error:
        if not isinstance(pack, str):
            raise CardError(f"{error}; for cards of another kind, use CustomDeck") from None
        raise
