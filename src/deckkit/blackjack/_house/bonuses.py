"""Payouts as people write them: odds such as 3:2, and bonuses, which win more than even money."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Literal, TypeAlias, get_args

import attrs

from deckkit._support.checks import list_at_most, listing, quote
from deckkit._support.money import Money, to_fraction
from deckkit.errors import DeckkitError, RulesError

BonusSuits: TypeAlias = Literal["any", "suited", "clubs", "diamonds", "hearts", "spades"]

BLACKJACK = "blackjack"
VALUES_OF_HAND = {BLACKJACK: (1, 10), "6-7-8": (6, 7, 8), "7-7-7": (7, 7, 7)}
"""The card values, in rising order, of the bonus hands that are named by their cards."""

_LONG_21 = re.compile(r"([3-9]|1\d|2[01])-card 21")
_MOST_BONUSES = 100
_OTHER_SPELLINGS = {
    "678": "6-7-8",
    "777": "7-7-7",
    "club": "clubs",
    "diamond": "diamonds",
    "heart": "hearts",
    "spade": "spades",
    "mixed": "any",
}
_EXAMPLES = "'5-card 21 pays 3:2', 'suited 6-7-8 pays 2:1' or 'spades 7-7-7 pays 3:1'"


def read_odds(name: str, value: Money, error: type[DeckkitError] = RulesError) -> Fraction:
    """Read odds such as ``"3:2"`` or ``"6 to 5"``, or a plain amount. ``name`` is for the error."""
    parts = re.split(":|to", value.lower(), maxsplit=1) if isinstance(value, str) else [value]
    won = to_fraction(parts[0])
    staked = to_fraction(parts[1]) if len(parts) > 1 else Fraction(1)
    if won is None or staked is None or won <= 0 or staked <= 0:
        raise error(f"{name} must be like '3:2' or 1.5, not {quote(value)}")
    return won / staked


def odds_text(payout: Fraction) -> str:
    """Write a payout as odds, such as ``3:2``."""
    return f"{payout.numerator}:{payout.denominator}"


def _pays(odds: Money) -> Fraction:
    return read_odds("what each of the bonuses pays", odds)


@attrs.frozen(cache_hash=True, repr=False)  # Fractions are slow to hash.
class Bonus:
    """What a special hand is paid when it wins, in place of its usual payout.

    ``hand`` is ``"6-7-8"`` (in any order), ``"7-7-7"``, ``"blackjack"``, or a 21 of at least some
    number of cards, such as ``"5-card 21"``. A hand that fits several bonuses gets the largest. A
    doubled hand gets none.

    >>> from deckkit import blackjack as bj
    >>> print(bj.Bonus("7-7-7", "3:1", suits="spades"))
    spades 7-7-7 pays 3:1
    >>> bj.Bonus.parse("5-card 21 pays 3:2")
    Bonus('5-card 21', '3:2')
    """

    hand: str
    pays: Fraction = attrs.field(converter=_pays)
    suits: BonusSuits = attrs.field(default="any", kw_only=True)
    """``"suited"`` needs all the cards in one suit, and a suit's name needs them all in that."""

    def __attrs_post_init__(self) -> None:
        is_text = isinstance(self.hand, str)
        if not is_text or not (self.hand in VALUES_OF_HAND or self.least_cards):
            raise RulesError(
                f"bonuses are for '6-7-8', '7-7-7', 'blackjack' or a 21 of 3 to 21 cards, such as "
                f"'5-card 21', not for {quote(self.hand)}"
            )
        if self.suits not in get_args(BonusSuits):
            known = listing(map(repr, get_args(BonusSuits)))
            raise RulesError(f"the suits of bonuses must be {known}, not {quote(self.suits)}")
        if self.least_cards and self.suits != "any":
            raise RulesError(f"bonuses for a {self.hand} cannot depend on suits")

    @property
    def least_cards(self) -> int | None:
        """The 5 of ``"5-card 21"``; ``None`` for a hand that is named by its cards."""
        found = _LONG_21.fullmatch(self.hand)
        return int(found[1]) if found else None

    @staticmethod
    def parse(text: str) -> Bonus:
        """Read a bonus as ``str`` writes it: any suits, the hand, "pays", and the odds."""
        name, pays, odds = " ".join(str(text).lower().split()).partition(" pays ")
        if not pays:
            raise RulesError(f"bonuses must be written like {_EXAMPLES}, not {quote(text)}")
        return _named(name, odds)

    def __str__(self) -> str:
        suits = "" if self.suits == "any" else f"{self.suits} "
        return f"{suits}{self.hand} pays {odds_text(self.pays)}"

    def __repr__(self) -> str:
        suits = "" if self.suits == "any" else f", suits={self.suits!r}"
        return f"Bonus({self.hand!r}, {odds_text(self.pays)!r}{suits})"


def _named(name: object, odds: Money) -> Bonus:
    """Make a bonus from a name such as "suited 6-7-8", and its odds."""
    words = [_OTHER_SPELLINGS.get(word, word) for word in str(name).lower().split()]
    suits: BonusSuits = "any"
    for known in get_args(BonusSuits):
        if words[:1] == [known]:
            suits, words = known, words[1:]
            break
    return Bonus(" ".join(words).replace(" card ", "-card "), odds, suits=suits)


BonusesLike: TypeAlias = str | Bonus | Iterable[str | Bonus] | Mapping[str, Money]


def to_bonuses(given: BonusesLike) -> tuple[Bonus, ...]:
    """Read bonuses from a list, from text with one to a line or comma, or from names and odds."""
    if isinstance(given, Bonus):
        return (given,)
    if isinstance(given, str):
        is_none = given.strip().lower() in ("", "none")
        given = [] if is_none else [part for part in re.split("[,;\n]", given) if part.strip()]
    if not isinstance(given, Iterable):
        raise RulesError(f"bonuses must be a list of such as {_EXAMPLES}, not {quote(given)}")
    if isinstance(given, Mapping):
        pairs = list_at_most("bonuses", given.items(), _MOST_BONUSES)
        bonuses = [_named(name, odds) for name, odds in pairs]
    else:
        items = list_at_most("bonuses", given, _MOST_BONUSES)
        bonuses = [item if isinstance(item, Bonus) else Bonus.parse(item) for item in items]

    by_hand: dict[tuple[str, str], Bonus] = {}
    for bonus in bonuses:
        earlier = by_hand.setdefault((bonus.hand, bonus.suits), bonus)
        if earlier != bonus:
            raise RulesError(f"two bonuses are for the same hand: '{earlier}' and '{bonus}'")
    return tuple(by_hand.values())


SPANISH_21_BONUSES = to_bonuses(
    {
        "5-card 21": "3:2",
        "6-card 21": "2:1",
        "7-card 21": "3:1",
        "6-7-8": "3:2",
        "suited 6-7-8": "2:1",
        "spades 6-7-8": "3:1",
        "7-7-7": "3:2",
        "suited 7-7-7": "2:1",
        "spades 7-7-7": "3:1",
    }
)
