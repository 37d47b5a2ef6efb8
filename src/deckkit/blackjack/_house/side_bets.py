"""Side bets on the opening deal: what one deal wins, and the exact odds over all of them."""

from __future__ import annotations

import binascii
import math
import re
import zlib
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product, starmap
from typing import TypeAlias

import attrs
import numpy as np

from deckkit._support.checks import (
    check_length,
    list_at_most,
    plural,
    quote,
    unknown_name,
    whole_number,
)
from deckkit._support.money import Money
from deckkit._support.saved import Saved
from deckkit.arrays import Columns, FloatArray, IntArray
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.bonuses import read_odds
from deckkit.blackjack._house.hand import refuse_jokers
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import VALUE_LABELS, VALUE_OF_CODE
from deckkit.blackjack._house.shoe import cards_to_start
from deckkit.blackjack._house.side_bet_lines import LINES, USUAL_PAYS, Deal
from deckkit.cards import CARDS, Card, CardLike, CardsLike, to_codes
from deckkit.errors import ArgumentError, CardError, FormatError, NotEnoughCardsError
from deckkit.packs import MOST_CARDS

SIDE_BETS = tuple(USUAL_PAYS)
LOSS = "lose"

_CODES = 52
_LONGEST_NAME = 40
_MOST_OWN_LINES = 30
_OTHER_SPELLINGS = {"coloured pair": "colored pair", "suited trips": "suited three of a kind"}

_Pays: TypeAlias = tuple[tuple[str, Fraction], ...]
"""The lines of a pay table with their odds, the best paid first."""
OwnLines: TypeAlias = tuple[tuple[str, bytes], ...]
"""A user's lines, each with a bit for every two cards and upcard, which is set if they fit."""


@attrs.frozen(repr=False, cache_hash=True)
class SideBet:
    """A side bet's pay table, and its exact odds from one shoe. :func:`side_bet` makes one."""

    name: str
    _pays: _Pays
    _shoe: tuple[int, ...]
    """How many there are of each card, by code."""
    _own_lines: OwnLines = ()

    @property
    def pays(self) -> dict[str, Fraction]:
        """What each line wins for a bet of 1, the best paid first."""
        return dict(self._pays)

    @property
    def house_edge(self) -> float:
        """What the house keeps of each unit bet."""
        return -float(self._chances() @ self._nets())

    @property
    def std(self) -> float:
        """The standard deviation of a unit bet's net."""
        return math.sqrt(self._chances() @ (self._nets() + self.house_edge) ** 2)

    def outcomes(self) -> Columns:
        """Tabulate each ``outcome``, with ``"lose"`` last: its ``net`` and its ``probability``."""
        names = np.array([*self.pays, LOSS])
        return {"outcome": names, "net": self._nets(), "probability": self._chances().copy()}

    def effects_of_removal(self) -> dict[str, float]:
        """Return how the bet's value changes, on average, as one card of each value is removed.

        Tags in proportion to these make the best count for it.

        >>> from deckkit import blackjack as bj
        >>> effects = bj.side_bet("lucky-lucky").effects_of_removal()
        >>> print(f"{effects['7']:+.2%}, {effects['T']:+.2%}")
        -0.64%, +0.21%
        """
        shoe = np.array(self._shoe)
        copies, changes = np.zeros(len(VALUE_LABELS)), np.zeros(len(VALUE_LABELS))
        for code in np.flatnonzero(shoe):
            smaller = attrs.evolve(self, shoe=tuple((shoe - (np.arange(_CODES) == code)).tolist()))
            copies[VALUE_OF_CODE[code] - 1] += shoe[code]
            changes[VALUE_OF_CODE[code] - 1] += shoe[code] * (self.house_edge - smaller.house_edge)
        return {
            label: float(change / held)
            for label, change, held in zip(VALUE_LABELS.values(), changes, copies, strict=True)
            if held
        }

    def _nets(self) -> FloatArray:
        return np.array([*map(float, self.pays.values()), -1.0])

    def _chances(self) -> FloatArray:
        return _chances(tuple(self.pays), self._own_lines, self._shoe)

    def _paid_lines(self) -> IntArray:
        return _paid_lines(tuple(self.pays), self._own_lines)

    def _settle(self, cards: bytes, dealer_blackjack: bool) -> tuple[str, Fraction]:
        """Return the outcome and a unit bet's net, given a player's two cards and the upcard."""
        paid = self._paid_lines()[(int(dealer_blackjack), *cards)]
        return (*self._pays, (LOSS, Fraction(-1)))[int(paid)]

    def __repr__(self) -> str:
        cards = plural(sum(self._shoe), "card")
        return f"<SideBet: {self.name!r} from {cards}, house edge {self.house_edge:.3%}>"


def side_bet(
    name: str,
    *,
    decks: int | None = None,
    rules: Rules | None = None,
    pays: Mapping[str, Money] | None = None,
    lines: Mapping[str, Callable[[Card, Card, Card], object]] | None = None,
    seen: CardsLike = (),
    unseen: CardsLike | Mapping[CardLike, int] | None = None,
) -> SideBet:
    """Return a side bet, with its exact odds from a full or depleted shoe.

    :param name: one of :data:`SIDE_BETS`, or with ``pays`` any name.
    :param decks: standard packs in the shoe; by default six.
    :param rules: gives the shoe in place of ``decks``, which matters without ten-spots.
    :param pays: the whole pay table, as odds for each of some :ref:`lines <side-bet-lines>`. A
        deal wins the best-paid line that it fits.
    :param lines: further lines for ``pays``, each a function that says whether the player's two
        cards and the upcard fit it.
    :param seen: cards that have left that shoe, such as ``view.seen``.
    :param unseen: in place of all that, the cards that are left, or how many there are of each.
        They need their suits.

    >>> from deckkit import blackjack as bj
    >>> print(f"{bj.side_bet('21+3', decks=6).house_edge:.4%}")
    3.2386%
    >>> bj.side_bet("Royal Match", pays={"royal match": 25, "suited": "5:2"})
    <SideBet: 'Royal Match' from 312 cards, house edge 6.666%>
    """
    check_length("a side bet's name", name, _LONGEST_NAME, ArgumentError)
    usual_name = next((known for known in SIDE_BETS if letters_of(known) == letters_of(name)), None)
    if pays is None:
        if usual_name is None:
            raise ArgumentError(f"{unknown_name('side bet', name, SIDE_BETS)} (or give pays=)")
        pays = USUAL_PAYS[usual_name]
    shoe = _full_shoe(decks, rules)
    if unseen is not None:
        shoe = _unseen_counts(unseen, shoe if decks is not None or rules is not None else None)
    shoe = _without(shoe, _card_counts(seen))
    if shoe.sum() < cards_to_start(players=1):
        raise NotEnoughCardsError(f"a round cannot be dealt from {plural(int(shoe.sum()), 'card')}")
    own = _tabulated({} if lines is None else lines)
    return SideBet(usual_name or name, _read_pays(pays, own), tuple(shoe.tolist()), own)


def _tabulated(lines: object) -> OwnLines:
    """Try a user's lines on every deal. The bet is then plain data, which can be saved or sent."""
    if not isinstance(lines, Mapping) or not all(map(callable, lines.values())):
        raise ArgumentError(f"lines must map names to functions of three cards, not {quote(lines)}")
    tabulated = []
    for name, fits in list_at_most("lines", lines.items(), _MOST_OWN_LINES):
        check_length("a line's name", name, _LONGEST_NAME, ArgumentError)
        answers = starmap(fits, product(CARDS[:_CODES], repeat=3))
        tabulated.append((name, np.packbits(np.fromiter(map(bool, answers), np.bool_)).tobytes()))
    return tuple(tabulated)


def saved_side_bet(bet: SideBet) -> dict[str, object]:
    lines = {name: b64encode(zlib.compress(bits)).decode() for name, bits in bet._own_lines}
    return {"name": bet.name, "pays": bet.pays, **({"lines": lines} if lines else {})}


def loaded_side_bet(saved: Saved) -> SideBet:
    size = _CODES**3 // 8
    written = (saved.optional("lines", dict[str, str]) or {}).items()
    try:
        own = tuple(
            (name, zlib.decompressobj().decompress(b64decode(text), size))
            for name, text in list_at_most("lines", written, _MOST_OWN_LINES)
        )
    except (zlib.error, binascii.Error):
        raise FormatError("a side bet's lines are damaged") from None
    if any(len(bits) != size for _, bits in own):
        raise FormatError("a side bet's lines are cut short")
    pays = _read_pays(saved.get("pays", dict[str, int | Fraction]), own)
    return attrs.evolve(
        side_bet(saved.get("name", str), pays={"flush": 1}), pays=pays, own_lines=own
    )


def letters_of(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def _read_pays(pays: object, own: OwnLines) -> _Pays:
    if not isinstance(pays, Mapping) or not pays:
        raise ArgumentError(f"pays must map lines to odds, as in {{'flush': 9}}, not {quote(pays)}")
    known = list(dict.fromkeys([*dict(own), *LINES]))
    by_letters = {letters_of(line): line for line in reversed(known)}
    by_letters = {letters_of(other): line for other, line in _OTHER_SPELLINGS.items()} | by_letters
    odds_of_line: dict[str, Fraction] = {}
    for written, odds in pays.items():
        line = by_letters.get(letters_of(str(written)))
        if line is None:
            raise ArgumentError(unknown_name("line of a pay table", written, known))
        if line in odds_of_line:
            raise ArgumentError(f"pays has {line!r} twice")
        odds_of_line[line] = read_odds(f"pays[{written!r}]", odds, ArgumentError)
    if unpaid := [name for name, _ in own if name not in odds_of_line]:
        raise ArgumentError(f"pays gives no odds for the line {quote(unpaid[0])}")
    in_usual_order = [(line, odds_of_line[line]) for line in known if line in odds_of_line]
    return tuple(sorted(in_usual_order, key=lambda line_and_odds: -line_and_odds[1]))


def _full_shoe(decks: int | None, rules: Rules | None) -> IntArray:
    if rules is None:
        rules = Rules() if decks is None else Rules(decks=whole_number("decks", decks, 1, 100))
    elif decks is not None:
        raise ArgumentError("give decks or rules, not both")
    return checked_rules(rules).decks * _card_counts(rulings.pack(rules))


def _card_counts(cards: object) -> IntArray:
    try:
        codes = to_codes(cards)
    except CardError as error:
        raise CardError(f"a side bet needs cards with their suits, such as 'Qh': {error}") from None
    refuse_jokers(codes)
    return np.bincount(np.frombuffer(codes, np.uint8), minlength=_CODES)


def _unseen_counts(unseen: object, full_shoe: IntArray | None) -> IntArray:
    """Count the unseen cards, which must fit into the full shoe if the caller has named one."""
    if hasattr(unseen, "items"):
        counts: IntArray = np.zeros(_CODES, np.int64)
        for card, copies in unseen.items():
            counts += _card_counts([card]) * whole_number(
                f"unseen[{card!r}]", copies, 0, MOST_CARDS
            )
    else:
        counts = _card_counts(unseen)
    if full_shoe is not None:
        _without(full_shoe, counts)
    return counts


def _without(shoe: IntArray, cards: IntArray) -> IntArray:
    """Take some cards out of a shoe, or raise if it has too few of one."""
    for code in np.flatnonzero(cards > shoe):
        raise CardError(
            f"{CARDS[code]} is named {cards[code]} times, but the shoe has {shoe[code]}"
        )
    return shoe - cards


def _every_deal() -> Deal:
    """Return arrays whose axes are a dealer's blackjack or none, the two cards, and the upcard."""
    codes = np.arange(_CODES)
    dealer_blackjack = np.array([False, True])[:, None, None, None]
    return Deal(codes[:, None, None], codes[:, None], codes, dealer_blackjack)


@lru_cache(maxsize=16)
def _paid_lines(lines: tuple[str, ...], own: OwnLines) -> IntArray:
    """For every deal, return the index of the first line that it fits, or one past the last."""
    deal = _every_deal()
    paid = np.full((2, _CODES, _CODES, _CODES), len(lines))
    for index, line in reversed(list(enumerate(lines))):
        if bits := dict(own).get(line):
            fits = np.unpackbits(np.frombuffer(bits, np.uint8)).reshape((_CODES,) * 3) > 0
        else:
            fits = LINES[line](deal)
        paid = np.where(fits, index, paid)
    return paid


@lru_cache(maxsize=16)
def _makes_blackjack() -> FloatArray:
    """Return a matrix with a 1 for each two cards that make a blackjack."""
    values = VALUE_OF_CODE[:_CODES]
    totals = [
        [rulings.best_total(one + other, rulings.ACE in (one, other))[0] for other in values]
        for one in values
    ]
    return np.array([[rulings.is_blackjack(total, 2) for total in row] for row in totals], float)


@lru_cache(maxsize=256)
def _chances(lines: tuple[str, ...], own: OwnLines, shoe: tuple[int, ...]) -> FloatArray:
    """Count the ways to deal the three cards and a hole card, by the line that is paid."""
    first, second, upcard, _ = _every_deal()
    copies = np.array(shoe, float)
    seconds_left = copies[second] - (second == first)
    upcards_left = copies[upcard] - (upcard == first) - (upcard == second)
    three_card_ways = copies[first] * seconds_left * upcards_left

    fits = _makes_blackjack()
    blackjack_holes = (fits @ copies)[upcard] - fits[upcard, first] - fits[upcard, second]
    other_holes = copies.sum() - 3 - blackjack_holes
    ways = three_card_ways * np.stack([other_holes, blackjack_holes])
    by_line = np.bincount(_paid_lines(lines, own).ravel(), ways.ravel(), len(lines) + 1)
    chances: FloatArray = by_line / by_line.sum()
    return chances
