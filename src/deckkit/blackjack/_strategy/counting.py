"""Card-counting systems, and bets by the count.

A system gives each card value a *tag*. The *running count* is the sum of the tags of the cards seen
since the shuffle, and the *true count* is the running count for each pack that is still unseen.
"""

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
_LARGEST_TAG = 100
_TAG_DENOMINATOR = 100  # Tags come in hundredths.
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
    """Refuse or warn of tags that are for some suits only, since a count sees only values."""
    values_without_suit = set()
    suited_keys: dict[str, Card] = {}
    for key, tag in system.items():
        if to_fraction(tag) == 0:
            continue
        card = suited_card(key)
        if card is None:
            values_without_suit.add(read_value(key))
        else:
            suited_keys[key] = card
    keys_of_rank: dict[Rank | None, dict[Card, str]] = {}
    for key, card in suited_keys.items():
        if read_value(key) not in values_without_suit:
            keys_of_rank.setdefault(card.rank, {})[card] = key
    incomplete = [list(keys.values()) for keys in keys_of_rank.values() if len(keys) < _SUITS]
    # "5s" is as likely to mean the fives as the five of spades.
    incomplete = [keys for keys in incomplete if len(keys) > 1 or not _is_plural(keys[0])]
    if not incomplete:
        return
    keys = max(incomplete, key=len)
    label = VALUE_LABELS[read_value(keys[0])]
    named = listing(map(quote, keys), "and")
    # A mapping with one card of each rank throughout is using those cards to name their ranks.
    if values_without_suit or any(len(keys) > 1 for keys in keys_of_rank.values()):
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
    """Read a system's name, a mapping or a list as ten tags, from the ace to the ten."""
    given: list[object] = []
    if isinstance(system, str):
        given = list(_named_tags(system))
    elif isinstance(system, Mapping):
        given = _mapped_tags(system)
    elif isinstance(system, Iterable):
        given = list(islice(system, len(VALUE_LABELS) + 1))  # One more shows that it is too long.
    tags = [tag for tag in map(to_fraction, given) if tag is not None and _is_allowed_tag(tag)]
    if len(given) != len(VALUE_LABELS) or len(tags) != len(given):
        raise ArgumentError(
            f"a count needs ten tags, from the ace to the ten, each in hundredths and at most "
            f"{_LARGEST_TAG} in size, not {quote(system)}"
        )
    return tuple(tags)


def _is_allowed_tag(tag: Fraction) -> bool:
    return abs(tag) <= _LARGEST_TAG and _TAG_DENOMINATOR % tag.denominator == 0


def _named_tags(name: str) -> tuple[float, ...]:
    for known, tags in _SYSTEMS.items():
        if _letters_of(known) == _letters_of(name):
            return tags
    raise ArgumentError(unknown_name("counting system", name, _SYSTEMS))


def _letters_of(name: str) -> str:
    """Reduce a system's name to its letters, so that "Hi Opt 2" matches "hi-opt-ii"."""
    return re.sub("[^a-z]", "", name.lower().replace("1", "i").replace("2", "ii"))


def _mapped_tags(system: Mapping[str, Money]) -> list[object]:
    by_value: dict[int, object] = {}
    for card, tag in system.items():
        if by_value.setdefault(read_value(card), tag) != tag:
            raise ArgumentError(
                f"{quote(card)} has two tags; all suits share one, as do all ten-valued cards"
            )
    _check_suits(system)
    return [by_value.get(value, 0) for value in VALUE_LABELS]


@attrs.frozen(cache_hash=True, repr=False)  # Fractions are slow to hash.
class Count:
    """A counting system: one of :data:`COUNTS` by name, or your own tags.

    Tags are ten numbers from the ace to the ten, or a mapping in which cards left out count 0.
    They cannot differ by suit.

    A balanced system plays and bets by its true count. An unbalanced one uses its running count,
    which starts at minus one pack's sum for each pack after the first (``4 - 4 * decks`` for KO).

    >>> from deckkit import blackjack as bj
    >>> bj.Count({"5": 1, "A": -1}, rounding="truncate").balanced
    True
    """

    tags: tuple[Fraction, ...] = attrs.field(default=_tags("hi-lo"), converter=_tags)
    rounding: Rounding = attrs.field(default="floor", kw_only=True)
    """How the count becomes a whole number; ``"nearest"`` rounds halves up."""
    deck_estimate: DeckEstimate = attrs.field(default="half", kw_only=True)
    """The unseen cards are estimated to the nearest such part of a pack, and at least one."""

    def __attrs_post_init__(self) -> None:
        for name, choices in (("rounding", Rounding), ("deck_estimate", DeckEstimate)):
            value = getattr(self, name)
            if value not in get_args(choices):
                known = listing(map(repr, get_args(choices)))
                raise ArgumentError(f"{name} must be {known}, not {quote(value)}")

    @property
    def balanced(self) -> bool:
        """Whether a whole pack counts to zero."""
        return not whole_tags(self).per_pack

    def running(self, view: View) -> float:
        """Return the running count of what the seat has seen; between rounds, for the next one."""
        running, _ = _running_and_unseen(self, view)
        return running / whole_tags(self).scale

    def __call__(self, view: View) -> int:
        """Return the count to play and bet by."""
        running, unseen = _running_and_unseen(self, view)
        return int(rounded_count(self, running, divisors(self, unseen)))

    def __repr__(self) -> str:
        tags = [float(tag) if tag % 1 else int(tag) for tag in self.tags]
        system = next((name for name, own in _SYSTEMS.items() if list(own) == tags), tags)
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
    """What a whole pack adds up to: 0 for a balanced system."""

    def start(self, decks: int) -> int:
        """Return the running count of a fresh shoe."""
        return -self.per_pack * (decks - 1)


@lru_cache(maxsize=32)
def whole_tags(count: Count) -> WholeTags:
    scale = math.lcm(*(tag.denominator for tag in count.tags))
    tags = tuple(int(tag * scale) for tag in count.tags)
    per_pack = _SUITS * sum(tags[value - 1] for value in VALUE_OF_RANK)
    return WholeTags(tags, scale, per_pack)


def _running_and_unseen(count: Count, view: View) -> tuple[int, int]:
    """Return the running count in whole tags, and how many cards the seat has not seen."""
    whole = whole_tags(count)
    seen = b"" if view.shuffle_due else view._discarded + view._face_up
    running = sum(tag * held for tag, held in zip(whole.tags, count_values(seen), strict=True))
    return whole.start(view.rules.decks) + running, sum(view._shoe) - len(seen)


def divisors(count: Count, unseen: ArrayLike) -> NDArray[np.float64]:
    """Return the divisor for :func:`rounded` when this many cards are unseen.

    The count to play by is ``52 * running / divisor``, with the running count in whole tags. An
    unbalanced system always divides by one pack, which leaves its running count as it is.
    """
    whole = whole_tags(count)
    step = _CARDS_PER_STEP[count.deck_estimate]
    nearest_steps = (2 * np.asarray(unseen) + step) // (2 * step)
    estimate = np.maximum(nearest_steps, 1) * step
    return np.where(whole.per_pack, _PACK, estimate) * float(whole.scale)


def rounded(running: ArrayLike, divisor: ArrayLike, rounding: int) -> NDArray[np.float64]:
    """Turn running counts into the counts to play by.

    ``rounding`` is an index into ``ROUNDINGS``, because the simulator's kernels compile this too.
    """
    # One division of whole numbers, so that a count on a boundary is exact.
    exact = np.divide(np.multiply(running, float(_PACK)), divisor)
    if rounding == _NEAREST:
        exact += 0.5
    whole: NDArray[np.float64] = np.trunc(exact) if rounding == _TRUNCATE else np.floor(exact)
    return whole


def rounded_count(count: Count, running: ArrayLike, divisor: ArrayLike) -> NDArray[np.intp]:
    """Return :func:`rounded` as integers, with the system's own rounding."""
    return rounded(running, divisor, ROUNDINGS.index(count.rounding)).astype(np.intp)


def checked_index(name: str, index: object) -> int:
    return whole_number(name, index, -LARGEST_COUNT, LARGEST_COUNT)


def _bet(bet: object) -> float:
    return 0.0 if bet is None else float(to_money("a bet", bet, zero=True))


class Ramp:
    """Bets by count: each holds from its count up to the next, and 0 or ``None`` sits out.

    Below the lowest count the bet is ``base``: by default 1, or the lowest step's bet if less.

    >>> from deckkit import blackjack as bj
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
        default_base = min(1.0, bets[0]) if bets else 1.0
        self._bets = (default_base if base is None else _bet(base), *bets)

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
