"""The ways to rank poker hands. Each is an order of hands, a pack, and any wild cards.

They are plain classes, since importing attrs would slow a program's first evaluation.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any, Literal, Self

from deckkit import packs
from deckkit._support.checks import check_length, list_at_most, quote, unknown_name, whole_number
from deckkit._support.saved import Saved
from deckkit.cards import CARDS, Cards, CardsLike, Rank, to_codes
from deckkit.cards._notation import BLACK_JOKER, RED_JOKER
from deckkit.errors import ArgumentError, CardError, RulesError
from deckkit.poker._ranking import badugi
from deckkit.poker._ranking.hand_order import (
    GROUPS,
    HAND_SIZE,
    STRAIGHTS,
    SUITED,
    Category,
    HandOrder,
    Order,
    hand_order_of,
)

_MOST_JOKERS = 8
_LONGEST_RANKS = 1000
_HIGH_ORDER = Order()
_ACE_LOW_RANKS = (*_HIGH_ORDER.ranks[1:], Rank.ACE)


class Ranking:
    """A way to rank hands: a constant, :class:`ShortDeck`, :class:`Wild` or :class:`CustomRanking`.

    Rankings are immutable values. Under each, the greater strength wins.
    """

    __slots__ = ("_bug", "_name", "_order", "_pack", "_wild")

    def __init__(
        self,
        name: str,
        order: Order,
        pack: Cards = packs.STANDARD,
        wild: Iterable[int] = (),
        bug: bool = False,
    ) -> None:
        self._name = name  # It spells out every option, so it also serves for equality.
        self._order = order
        self._pack = pack
        self._wild = frozenset(wild)
        self._bug = bug

    @property
    def pack(self) -> Cards:
        """The cards that a game with this ranking is dealt from."""
        return self._pack

    @property
    def top(self) -> int:
        """The strength of the best hand."""
        return badugi.TOP if self._order.is_badugi else self._hand_order.top

    def to_saved(self) -> dict[str, object]:
        """Return the ranking's name and options, as saves and rules files hold them.

        >>> from deckkit import poker
        >>> poker.Wild(ranks="deuces", jokers=2).to_saved()
        {'name': 'wild', 'ranks': '2', 'jokers': 2}
        """
        options = self._options()
        if options is None:
            raise ArgumentError(
                f"the ranking {quote(self)} cannot be written: only the built-in rankings, "
                "ShortDeck, Wild and CustomRanking have a written form"
            )
        return options

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        """Make the ranking that :meth:`to_saved` described."""
        name = saved.get("name", str)
        if name not in OPTION_TYPES:
            raise RulesError(unknown_name("ranking", name, OPTION_TYPES))
        kinds = OPTION_TYPES[name]
        options: dict[str, object] = {
            option: saved.get(option, kinds[option]) for option in saved if option in kinds
        }
        ranking = ranking_named(name, options)
        if not isinstance(ranking, cls):
            raise RulesError(f"{ranking!r} is not a {cls.__name__}")
        return ranking

    def _options(self) -> dict[str, object] | None:
        """Return the name and the options that make this ranking, or ``None`` if there are none."""
        for name, ranking in _WITHOUT_OPTIONS.items():
            if self == ranking and (self._order, self._pack) == (ranking._order, ranking._pack):
                return {"name": name}
        return None

    @property
    def _hand_order(self) -> HandOrder:
        if self._order.is_badugi:
            raise RulesError("this needs five-card hands, so it does not work for badugi")
        return hand_order_of(self._order)

    @property
    def _may_not_qualify(self) -> bool:
        """Whether some hands are left out of the order, as pairs are from eight-or-better."""
        return Category.PAIR not in self._order.categories

    def _check(self, codes: bytes) -> None:
        """Raise for the first card that is a duplicate or has no place in this ranking."""
        if len(set(codes)) == len(codes) and not codes.translate(None, self._pack.code_bytes):
            return  # The usual case, without a loop.
        seen = set()
        for code in codes:
            if code >= BLACK_JOKER:
                if code not in self._wild:
                    raise CardError(f"{CARDS[code]} is a joker, which needs ranking=poker.Wild()")
            elif code in seen:
                raise CardError(f"duplicate card {CARDS[code]}")
            elif code not in self._pack.code_bytes:
                lowest = Rank(min(self._pack.code_bytes) // 4).label
                raise CardError(
                    f"{CARDS[code]} is not in this pack: a short deck starts at {lowest}"
                )
            seen.add(code)

    def __eq__(self, other: object) -> bool:
        return self._name == other._name if isinstance(other, Ranking) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._name)

    def __repr__(self) -> str:
        return self._name


class ShortDeck(Ranking):
    """Six to ace: a flush beats a full house, and A-6-7-8-9 is the lowest straight.

    >>> from deckkit import poker
    >>> print(poker.evaluate("As 6d 7h 8c 9s", ranking=poker.ShortDeck()))
    nine-high straight
    """

    __slots__ = ()

    def __init__(self, *, trips_beat_straight: bool = False) -> None:
        categories = list(_HIGH_ORDER.categories)
        _swap(categories, Category.FLUSH, Category.FULL_HOUSE)
        name = "SHORT_DECK"
        if _flag("trips_beat_straight", trips_beat_straight):
            _swap(categories, Category.THREE_OF_A_KIND, Category.STRAIGHT)
            name = "ShortDeck(trips_beat_straight=True)"
        ranks = tuple(rank for rank in _HIGH_ORDER.ranks if rank >= Rank.SIX)
        super().__init__(name, Order(tuple(categories), ranks), packs.SHORT_DECK)

    def _options(self) -> dict[str, object]:
        if self == SHORT_DECK:
            return {"name": "short-deck"}
        return {"name": "short-deck", "trips_beat_straight": True}


def _swap(categories: list[Category], first: Category, second: Category) -> None:
    """Swap two categories that are still in their usual places."""
    categories[first], categories[second] = second, first


class Wild(Ranking):
    """High hands with wild cards. Jokers are always wild, and five of a kind is the best hand.

    A wild card may repeat a card that is held, except in a flush: there is no double-ace flush.

    :param ranks: wild ranks, such as ``"2"`` or ``"3 9"``.
    :param cards: single wild cards, such as the one-eyed jacks ``"Js Jh"``.
    :param bug: limit a joker to being an ace, or completing a straight or a flush.
    :param jokers: how many are in :attr:`~Ranking.pack`, up to 8. By default there is one if
        nothing else is wild or ``bug`` is set. Ranking a hand accepts any number.

    >>> from deckkit import poker
    >>> print(poker.evaluate("4c 5h 6d 8c 3d 2s 9h", ranking=poker.Wild(ranks="2")))
    nine-high straight
    """

    __slots__ = ()

    def __init__(
        self,
        *,
        ranks: str | Rank | Iterable[str | Rank] = (),
        cards: CardsLike = (),
        bug: bool = False,
        jokers: int | None = None,
    ) -> None:
        codes = {code for rank in _read_ranks(ranks) for code in _codes_of(rank)}
        codes |= {code for code in to_codes(cards) if code < BLACK_JOKER}
        bug = _flag("bug", bug)
        if jokers is None:
            jokers = _usual_jokers(codes, bug)
        jokers = whole_number("jokers", jokers, 0, _MOST_JOKERS, RulesError)
        arguments = _wild_arguments(codes, bug, jokers)
        call = ", ".join(f"{name}={value!r}" for name, value in arguments.items())
        super().__init__(
            name=f"Wild({call})",
            order=Order(tuple(Category)),
            pack=packs.build(packs.STANDARD, 1, jokers),
            wild={*codes, BLACK_JOKER, RED_JOKER},
            bug=bug,
        )

    def _options(self) -> dict[str, object]:
        codes = {code for code in self._wild if code < BLACK_JOKER}
        jokers = len(self._pack) - len(packs.STANDARD)
        return {"name": "wild", **_wild_arguments(codes, self._bug, jokers)}


def _codes_of(rank: Rank) -> set[int]:
    return {rank * 4 + suit for suit in range(4)}


def _usual_jokers(codes: set[int], bug: bool) -> int:
    return 1 if bug or not codes else 0


def _wild_arguments(codes: set[int], bug: bool, jokers: int) -> dict[str, object]:
    """Return the fewest arguments that make a :class:`Wild`, however its cards were given."""
    whole_ranks = [rank for rank in Rank if _codes_of(rank) <= codes]
    single_cards = sorted(code for code in codes if code // 4 not in whole_ranks)
    arguments: dict[str, object] = {}
    if whole_ranks:
        arguments["ranks"] = " ".join(rank.letter for rank in whole_ranks)
    if single_cards:
        arguments["cards"] = str(Cards(single_cards))
    if bug:
        arguments["bug"] = True
    if jokers != _usual_jokers(codes, bug):
        arguments["jokers"] = jokers
    return arguments


def _flag(name: str, value: object) -> bool:
    if value not in (True, False):
        raise RulesError(f"{name} must be true or false, not {quote(value)}")
    return bool(value)


def _read_ranks(ranks: object) -> list[Rank]:
    if isinstance(ranks, Rank):
        return [ranks]
    if isinstance(ranks, str):
        check_length("the wild ranks", ranks, _LONGEST_RANKS, CardError)
        words = re.findall(r"[^\s,]+", ranks.lower())
        return [rank for word in words for rank in _ranks_in_word(word)]
    if not isinstance(ranks, Iterable):
        raise CardError(f"write a wild rank as text, such as '2', or as a Rank, not {quote(ranks)}")
    return [
        rank
        for item in list_at_most("wild ranks", ranks, _LONGEST_RANKS, CardError)
        for rank in _read_ranks(item)
    ]


def _ranks_in_word(word: str) -> list[Rank]:
    """Read ranks that are run together, such as ``"39"``, or one name, such as ``"sixes"``."""
    if re.fullmatch("(10|[2-9tjqka])+", word):
        return [Rank.parse(letter) for letter in re.findall("10|.", word)]
    singular = re.sub("(?<=x)es$|s$", "", word)
    return [Rank.parse(singular or word)]


class CustomRanking(Ranking):
    """An order of five-card hands of your own.

    :param categories: from the lowest up, as :class:`Category` or labels. Straights or flushes
        that are left out count as high cards.
    :param ace: ``"high"``, ``"low"``, or ``"both"``: high, but also below the lowest straight.
    :param lowest_wins: whether the order is turned round, as in lowball.
    :param lowest_rank: strips the pack of the ranks below it.
    :param qualifier: for a low with aces low, the highest card of a hand that counts, such as
        ``"9"``. Only five different ranks then count, whatever their suits.

    >>> from deckkit import poker
    >>> ace_to_six = poker.CustomRanking(ace="low", lowest_wins=True)
    >>> print(poker.evaluate("As 2d 3h 4c 5s 6d Kh", ranking=ace_to_six))
    6-4-3-2-A low
    """

    __slots__ = ("_arguments",)

    def __init__(
        self,
        categories: str | Iterable[Category | str] = _HIGH_ORDER.categories,
        *,
        ace: Literal["high", "low", "both"] = "both",
        lowest_wins: bool = False,
        lowest_rank: str | Rank = "2",
        qualifier: str | Rank | None = None,
    ) -> None:
        if ace not in ("high", "low", "both"):
            raise RulesError(f"ace must be 'high', 'low' or 'both', not {quote(ace)}")
        lowest = _one_rank("lowest_rank", lowest_rank)
        if lowest > Rank.NINE:
            raise RulesError(f"lowest_rank can be at most the nine, not the {lowest.label}")
        order = Order(
            categories=_read_categories(categories),
            ranks=tuple(
                rank
                for rank in (_ACE_LOW_RANKS if ace == "low" else _HIGH_ORDER.ranks)
                if rank >= lowest
            ),
            ace_starts_straight=ace == "both",
            lowest_wins=_flag("lowest_wins", lowest_wins),
        )
        self._arguments: dict[str, object] = {}
        if order.categories != _HIGH_ORDER.categories:
            self._arguments["categories"] = ", ".join(
                category.label for category in order.categories
            )
        if ace != "both":
            self._arguments["ace"] = ace
        if order.lowest_wins:
            self._arguments["lowest_wins"] = True
        if lowest != Rank.TWO:
            self._arguments["lowest_rank"] = lowest.letter
        if qualifier is not None:
            highest = _one_rank("qualifier", qualifier)
            if ace != "low" or not lowest_wins or highest not in order.ranks[: 1 - HAND_SIZE]:
                raise RulesError(
                    "a qualifier needs ace='low', lowest_wins=True and five ranks up to it"
                )
            counting = order.ranks[order.ranks.index(highest) :]
            order = order._replace(categories=(Category.HIGH_CARD,), ranks=counting)
            self._arguments["qualifier"] = highest.letter
        call = ", ".join(f"{name}={value!r}" for name, value in self._arguments.items())
        pack = Cards([card for card in packs.STANDARD if card.code // 4 >= lowest])
        super().__init__(f"CustomRanking({call})", order, pack)

    def _options(self) -> dict[str, object]:
        return {"name": "custom", **self._arguments}


def _one_rank(name: str, written: object) -> Rank:
    ranks = _read_ranks(written)
    if len(ranks) != 1:
        raise RulesError(f"{name} must be one rank, such as '7', not {quote(written)}")
    return ranks[0]


def _read_categories(written: str | Iterable[Category | str]) -> tuple[Category, ...]:
    """Read an order of categories, or raise unless it gives every hand one place."""
    by_label = {category.label: category for category in _HIGH_ORDER.categories}
    if not isinstance(written, Iterable):
        raise RulesError(f"categories must be a list, from the lowest up, not {quote(written)}")
    items = written.split(",") if isinstance(written, str) else written
    categories = []
    for item in list_at_most("categories", items, len(by_label), RulesError):
        label = item.label if isinstance(item, Category) else str(item).strip().lower()
        if label not in by_label:
            raise RulesError(unknown_name("category", label, by_label))
        categories.append(by_label[label])

    needed = {category for category in by_label.values() if category in GROUPS}
    if len(set(categories)) < len(categories) or not needed <= set(categories):
        raise RulesError("categories must list each category once, bar straights and flushes")
    if categories[0] is not Category.HIGH_CARD:
        raise RulesError("categories must start with high card; for lowball, set lowest_wins")
    # A straight flush is also a straight and a flush, so it could never rank below either.
    runs_and_suits = [category for category in categories if category not in needed]
    has_both = {Category.STRAIGHT, Category.FLUSH} <= set(runs_and_suits)
    if runs_and_suits[2:] != [Category.STRAIGHT_FLUSH] * has_both or (
        Category.STRAIGHT_FLUSH in runs_and_suits[:2]
    ):
        raise RulesError("a straight flush goes with both a straight and a flush, and above them")
    return tuple(categories)


HIGH = Ranking("HIGH", _HIGH_ORDER)
DEUCE_TO_SEVEN = Ranking("DEUCE_TO_SEVEN", Order(ace_starts_straight=False, lowest_wins=True))
ACE_TO_FIVE = Ranking(
    "ACE_TO_FIVE",
    Order(
        categories=tuple(
            category for category in _HIGH_ORDER.categories if category not in STRAIGHTS + SUITED
        ),
        ranks=_ACE_LOW_RANKS,
        lowest_wins=True,
    ),
)
EIGHT_OR_BETTER = Ranking(
    "EIGHT_OR_BETTER",
    Order(
        categories=(Category.HIGH_CARD,),
        ranks=_ACE_LOW_RANKS[_ACE_LOW_RANKS.index(Rank.EIGHT) :],
        lowest_wins=True,
    ),
)
SHORT_DECK = ShortDeck()
BADUGI = Ranking("BADUGI", Order(ranks=_ACE_LOW_RANKS, lowest_wins=True, is_badugi=True))

_WITHOUT_OPTIONS = {
    "high": HIGH,
    "ace-to-five": ACE_TO_FIVE,
    "deuce-to-seven": DEUCE_TO_SEVEN,
    "eight-or-better": EIGHT_OR_BETTER,
    "badugi": BADUGI,
}
OPTION_TYPES: dict[str, dict[str, type]] = {
    **{name: {} for name in _WITHOUT_OPTIONS},
    "short-deck": {"trips_beat_straight": bool},
    "wild": {"ranks": str, "cards": str, "bug": bool, "jokers": int},
    "custom": {
        "categories": str,
        "ace": str,
        "lowest_wins": bool,
        "lowest_rank": str,
        "qualifier": str,
    },
}
"""The name of each ranking that can be written, with its options and their written types."""


def ranking_named(name: str, options: Mapping[str, Any]) -> Ranking:
    """Make the ranking of a name and options from :data:`OPTION_TYPES`."""
    if name == "wild":
        return Wild(**options)
    if name == "custom":
        return CustomRanking(**options)
    if name == "short-deck":
        return ShortDeck(**options)
    return _WITHOUT_OPTIONS[name]


def checked_ranking(ranking: object, name: str = "ranking") -> Ranking:
    if not isinstance(ranking, Ranking):
        raise RulesError(f"{name} must be one such as poker.EIGHT_OR_BETTER, not {quote(ranking)}")
    return ranking


def check_high_low(ranking: Ranking, low: Ranking | None) -> None:
    """Raise unless ``low`` is None, or a pot can be split between it and ``ranking``."""
    checked_ranking(ranking)
    if low is None:
        return
    if not checked_ranking(low, "low")._order.lowest_wins or ranking._order.lowest_wins:
        raise RulesError(f"high-low needs a high ranking and a low one, not {ranking} and {low}")
    if ranking._wild:
        raise RulesError("high-low with wild cards is not supported: no low ranking has them")
