"""Card-counting systems, and bets by the count."""

from __future__ import annotations

import math
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

import attrs
import numpy as np

from deckkit._support.checks import listing, quote, unknown_name, warn, whole_number
from deckkit._support.money import Money, to_fraction, to_money
from deckkit.blackjack._house.parsing import read_value, suited_card
from deckkit.blackjack._house.rulings import VALUE_LABELS, VALUE_OF_RANK
from deckkit.blackjack._house.shoe import count_values
from deckkit.blackjack._play.view import View
from deckkit.cards import Card, Rank
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Rounding: TypeAlias = Literal["floor", "truncate", "nearest"]
DeckEstimate: TypeAlias = Literal["exact", "quarter", "half", "full"]

ROUNDINGS = get_args(Rounding)
_TRUNCATE, _NEAREST = ROUNDINGS.index("truncate"), ROUNDINGS.index("nearest")
_PACK, _SUITS = 52, 4
_CARDS_PER_STEP = {"exact": 1, "quarter": 13, "half": 26, "full": 52}
_LARGEST_TAG, _FINEST_TAG = 100, 100
LARGEST_COUNT = 10_000

# Tags from the ace to the ten, as their authors published them.
_SYSTEMS = {
    "hi-lo": (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1),
    "ko": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
    "hi-opt-i": (0, 0, 1, 1, 1, 1, 0, 0, 0, -1),
    "hi-opt-ii": (0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "omega-ii": (0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "zen": (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
    "wong-halves": (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
}
COUNTS = tuple(_SYSTEMS)


def _check_suits(system: Mapping[str, Money]) -> None:
    """Object to tags that are for some suits only, since a count sees nothing but values."""
    cards = {key: suited_card(key) for key, tag in system.items() if to_fraction(tag) != 0}
    unsuited = {read_value(key) for key, card in cards.items() if card is None}
    keys_of_rank: dict[Rank | None, dict[Card, str]] = {}
    for key, card in cards.items():
        if card is not None and read_value(key) not in unsuited:
            keys_of_rank.setdefault(card.rank, {})[card] = key
    partial = [list(keys.values()) for keys in keys_of_rank.values() if len(keys) < _SUITS]
    # "5s" is as likely to mean the fives as the five of spades.
    partial = [keys for keys in partial if len(keys) > 1 or not _is_plural(keys[0])]
    if not partial:
        return
    keys = max(partial, key=len)
    label = VALUE_LABELS[read_value(keys[0])]
    named = listing(map(quote, keys), "and")
    # A mapping with one card of each rank throughout is using those cards to name their ranks.
    if unsuited or any(len(keys) > 1 for keys in keys_of_rank.values()):
        raise ArgumentError(
            f"a count cannot tag {named} apart from the other suits; write {label!r} to tag all "
            "four, with half the tag to stand in for one colour"
        )
    warn(
        f"the tag for {named} counts in every suit; write {label!r} to say so, with a quarter of "
        "the tag to stand in for one suit"
    )


def _is_plural(key: object) -> bool:
    return isinstance(key, str) and key.endswith("s")


def _tags(system: str | Mapping[str, Money] | Iterable[Money]) -> tuple[Fraction, ...]:
    given: list[object]
    if isinstance(system, str):
        names = {re.sub("[^a-z]", "", name): name for name in _SYSTEMS}
        name = names.get(re.sub("[^a-z]", "", system.lower().replace("1", "i").replace("2", "ii")))
        if name is None:
            raise ArgumentError(unknown_name("counting system", system, _SYSTEMS))
        given = list(_SYSTEMS[name])
    elif isinstance(system, Mapping):
        by_value: dict[int, object] = {}
        for card, tag in system.items():
            if by_value.setdefault(read_value(card), tag) != tag:
                raise ArgumentError(
                    f"{quote(card)} has two tags; all suits share one, as do all ten-valued cards"
                )
        _check_suits(system)
        given = [by_value.get(value, 0) for value in VALUE_LABELS]
    else:
        given = [*islice(system, len(VALUE_LABELS) + 1)] if isinstance(system, Iterable) else []
    tags = [tag for tag in map(to_fraction, given) if tag is not None and abs(tag) <= _LARGEST_TAG]
    if not len(tags) == len(given) == len(VALUE_LABELS) or any(
        _FINEST_TAG % tag.denominator for tag in tags
    ):
        raise ArgumentError(
            f"a count needs ten tags, from the ace to the ten, each in hundredths and at most "
            f"{_LARGEST_TAG} in size, not {quote(system)}"
        )
    return tuple(tags)


@attrs.frozen(cache_hash=True, repr=False)  # Fractions are slow to hash.
class Count:
    """A counting system: one of :data:`COUNTS` by name, or your own tags.

    Tags are ten numbers from the ace to the ten, or a mapping in which cards left out count 0.
    They cannot differ by suit.

    A balanced system plays and bets by its true count. An unbalanced one uses its running count,
    which starts at minus one pack's sum for each pack after the first (``4 - 4 * decks`` for KO).

    >>> bj.Count({"5": 1, "A": -1}, rounding="truncate").balanced
    True
    """

    tags: tuple[Fraction, ...] = attrs.field(default=_tags("hi-lo"), converter=_tags)
    rounding: Rounding = attrs.field(default="floor", kw_only=True)
    """How the count becomes a whole number; ``"nearest"`` rounds halves up."""
    deck_estimate: DeckEstimate = attrs.field(default="half", kw_only=True)
    """The unseen cards are judged to the nearest such part of a pack, and at least one."""

    def __attrs_post_init__(self) -> None:
        for name, choices in (("rounding", Rounding), ("deck_estimate", DeckEstimate)):
            if (value := getattr(self, name)) not in get_args(choices):
                known = listing(map(repr, get_args(choices)))
                raise ArgumentError(f"{name} must be {known}, not {quote(value)}")

    @property
    def balanced(self) -> bool:
        """Whether a whole pack counts to zero."""
        return not whole_tags(self).per_pack

    def running(self, view: View) -> float:
        """Return the running count of what the seat has seen; between rounds, for the next one."""
        return _running_and_unseen(self, view)[0] / whole_tags(self).scale

    def __call__(self, view: View) -> int:
        """Return the count to play and bet by."""
        return int(working_count(self, *_running_and_unseen(self, view)))

    def __repr__(self) -> str:
        tags = [float(tag) if tag % 1 else int(tag) for tag in self.tags]
        system = next((name for name, own in _SYSTEMS.items() if [*own] == tags), tags)
        return (
            f"Count({system!r}, rounding={self.rounding!r}, deck_estimate={self.deck_estimate!r})"
        )


CountLike: TypeAlias = Count | str | Mapping[str, Money] | Iterable[Money]


def to_count(count: CountLike) -> Count:
    return count if isinstance(count, Count) else Count(count)


@attrs.frozen
class WholeTags:
    """The tags times ``scale``, so that counting stays in integers."""

    tags: tuple[int, ...]
    scale: int
    per_pack: int

    def start(self, decks: int) -> int:
        return -self.per_pack * (decks - 1)


@lru_cache(maxsize=32)
def whole_tags(count: Count) -> WholeTags:
    scale = math.lcm(*(tag.denominator for tag in count.tags))
    tags = tuple(int(tag * scale) for tag in count.tags)
    return WholeTags(tags, scale, 4 * sum(tags[value - 1] for value in VALUE_OF_RANK))


def _running_and_unseen(count: Count, view: View) -> tuple[int, int]:
    whole = whole_tags(count)
    seen = b"" if view.shuffle_due else view._discarded + view._face_up
    running = sum(tag * held for tag, held in zip(whole.tags, count_values(seen), strict=True))
    return whole.start(view.rules.decks) + running, sum(view._shoe) - len(seen)


def divisors(count: Count, unseen: ArrayLike) -> NDArray[np.float64]:
    """What 52 times the whole running count is divided by, with this many cards unseen."""
    whole, step = whole_tags(count), _CARDS_PER_STEP[count.deck_estimate]
    judged = np.maximum((2 * np.asarray(unseen) + step) // (2 * step), 1) * step
    return np.where(whole.per_pack, _PACK, judged) * float(whole.scale)


def rounded(running: ArrayLike, divisor: ArrayLike, rounding: int) -> NDArray[np.float64]:
    """``rounding`` is an index into ``ROUNDINGS``. The simulator's kernel compiles this too."""
    # One division of whole numbers, so that a count on a boundary is exact.
    exact = np.divide(np.multiply(running, float(_PACK)), divisor)
    if rounding == _NEAREST:
        exact += 0.5
    whole: NDArray[np.float64] = np.trunc(exact) if rounding == _TRUNCATE else np.floor(exact)
    return whole


def rounded_count(count: Count, running: ArrayLike, divisor: ArrayLike) -> NDArray[np.intp]:
    return rounded(running, divisor, ROUNDINGS.index(count.rounding)).astype(np.intp)


def working_count(count: Count, running: int, unseen: int) -> NDArray[np.intp]:
    return rounded_count(count, running, divisors(count, unseen))


def checked_index(name: str, index: object) -> int:
    return whole_number(name, index, -LARGEST_COUNT, LARGEST_COUNT)


def _bet(bet: object) -> float:
    return 0.0 if bet is None else float(to_money("a bet", bet, zero=True))


class Ramp:
    """Bets by count: each holds from its count up to the next, and 0 or ``None`` sits out.

    Below the lowest count the bet is ``base``: by default 1, or the lowest step's bet if less.

    >>> ramp = bj.Ramp({2: 4, 4: 8})
    >>> [ramp(count) for count in (1, 2, 3, 9)]
    [1.0, 4.0, 4.0, 8.0]
    """

    __slots__ = ("_bets", "_counts")

    def __init__(self, steps: Mapping[int, float | None], *, base: float | None = None) -> None:
        if not isinstance(steps, Mapping):
            raise ArgumentError(
                f"bets must map counts to bets, such as {{2: 4}}, not {quote(steps)}"
            )
        ordered = sorted(
            (checked_index("a count", count), _bet(bet)) for count, bet in steps.items()
        )
        self._counts = tuple(count for count, _ in ordered)
        bets = [bet for _, bet in ordered]
        self._bets = (min([1.0, *bets[:1]]) if base is None else _bet(base), *bets)

    @property
    def base(self) -> float:
        """The bet below the lowest step."""
        return self._bets[0]

    @property
    def steps(self) -> dict[int, float]:
        """The bet from each count up."""
        return dict(zip(self._counts, self._bets[1:], strict=True))

    def __call__(self, count: int) -> float:
        return self._bets[bisect_right(self._counts, count)]

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other) if isinstance(other, Ramp) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._counts, self._bets))

    def __repr__(self) -> str:
        return f"Ramp({self.steps}, base={self.base})"


RampLike: TypeAlias = Ramp | Mapping[int, float | None]


def to_ramp(bets: RampLike) -> Ramp:
    return bets if isinstance(bets, Ramp) else Ramp(bets)
