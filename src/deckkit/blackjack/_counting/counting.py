"""Card-counting systems, and bets by the count.

A system gives each card value a *tag*. The *running count* is the sum of the tags of the cards seen
since the shuffle, and the *true count* is the running count for each pack that is still unseen.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

import attrs
import numpy as np

from deckkit._support.checks import listing, quote, whole_number
from deckkit._support.money import to_money
from deckkit.blackjack._counting import count_quality
from deckkit.blackjack._counting.count_tags import Tags, TagsLike, name_of, read_tags
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import IS_RED_SUIT, VALUE_OF_CODE
from deckkit.blackjack._play.view import View
from deckkit.cards import to_codes
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Rounding: TypeAlias = Literal["floor", "truncate", "nearest"]
DeckEstimate: TypeAlias = Literal["exact", "quarter", "half", "full"]

ROUNDINGS = get_args(Rounding)
_TRUNCATE, _NEAREST = ROUNDINGS.index("truncate"), ROUNDINGS.index("nearest")
_PACK, _SUITS = 52, 4
_CARDS_PER_STEP = {"exact": 1, "quarter": 13, "half": 26, "full": 52}
LARGEST_COUNT = 10_000
MOST_SEATS = 7

_USUAL_RULES = Rules()
_HI_LO_TAGS, _ = read_tags("hi-lo")


@attrs.frozen(repr=False, init=False)
class Count:
    """A counting system: one of :data:`COUNTS` by name, or your own tags.

    Tags are ten numbers from the ace to the ten, or a mapping in which cards left out count 0. A
    mapping may tag one colour, as in ``{"red 7": 1}``, but not one suit.

    A balanced system plays and bets by its true count. An unbalanced one uses its running count,
    which starts at minus one pack's sum for each pack after the first (``4 - 4 * decks`` for KO).
    In a game without ten-spots, a balanced system starts as if it had seen them all dealt.

    >>> from deckkit import blackjack as bj
    >>> bj.Count({"5": 1, "A": -1}, rounding="truncate").balanced
    True
    """

    tags: Tags
    """From the ace to the ten. If there are ``red_tags``, these are the black cards'."""
    rounding: Rounding = attrs.field(default="floor", kw_only=True)
    """How the count becomes a whole number; ``"nearest"`` rounds halves up."""
    deck_estimate: DeckEstimate = attrs.field(default="half", kw_only=True)
    """The unseen cards are estimated to the nearest such part of a pack, and at least one."""
    red_tags: Tags | None = attrs.field(default=None, kw_only=True)
    """The red cards' tags, or ``None`` if colour makes no difference."""

    def __init__(
        self,
        tags: TagsLike = _HI_LO_TAGS,
        *,
        rounding: Rounding = "floor",
        deck_estimate: DeckEstimate = "half",
        red_tags: TagsLike | None = None,
    ) -> None:
        black, red = read_tags(tags)
        if red_tags is not None:
            _, red = read_tags(red_tags)
        _check_choice("rounding", rounding, ROUNDINGS)
        _check_choice("deck_estimate", deck_estimate, get_args(DeckEstimate))
        self.__attrs_init__(
            black,
            rounding=rounding,
            deck_estimate=deck_estimate,
            red_tags=None if red == black else red,
        )

    @property
    def balanced(self) -> bool:
        """Whether a whole pack counts to zero."""
        return not whole_tags(self, ten_spots=True).per_pack

    @property
    def name(self) -> str:
        """The system's name, or else its tags."""
        tags = " ".join(f"{float(tag):g}" for tag in (*self.tags, *(self.red_tags or ())))
        return name_of(self.tags, self.red_tags or self.tags) or f"tags {tags}"

    def running(self, view: View) -> float:
        """Return the running count of what the seat has seen; between rounds, for the next one."""
        whole = whole_tags(self, view.rules.ten_spots)
        running, _ = _running_and_unseen(whole, view)
        return running / whole.scale

    def __call__(self, view: View) -> int:
        """Return the count to play and bet by."""
        whole = whole_tags(self, view.rules.ten_spots)
        running, unseen = _running_and_unseen(whole, view)
        return int(rounded_count(self, running, divisors(self, whole, unseen)))

    def betting_correlation(self, rules: Rules = _USUAL_RULES) -> float:
        """Return the correlation of the tags with the game's :func:`effects_of_removal`.

        It says how well the count finds the rounds to bet on. See
        :ref:`the counting guide <count-quality>`.

        >>> from deckkit import blackjack as bj
        >>> round(bj.Count("hi-lo").betting_correlation(bj.Rules()), 2)
        0.97
        """
        return count_quality.betting_correlation(self._tags_by_code(rules), rules)

    def playing_efficiency(self, rules: Rules = _USUAL_RULES) -> float:
        """Return the share that the count wins of what perfect index plays would add.

        See :ref:`the counting guide <count-quality>` for the method.
        """
        return count_quality.playing_efficiency(self._tags_by_code(rules), rules)

    def insurance_correlation(self, rules: Rules = _USUAL_RULES) -> float:
        """Return the correlation of the tags with each card's effect on the worth of insurance.

        >>> from deckkit import blackjack as bj
        >>> round(bj.Count("hi-lo").insurance_correlation(), 2)
        0.76
        """
        return count_quality.insurance_correlation(self._tags_by_code(rules), rules)

    def _tags_by_code(self, rules: Rules) -> Sequence[int]:
        return whole_tags(self, checked_rules(rules).ten_spots).by_code

    def __hash__(self) -> int:
        return hash(tuple(tag.numerator for tag in self.tags))  # Fractions are slow to hash.

    def __repr__(self) -> str:
        name = name_of(self.tags, self.red_tags or self.tags)
        system = repr(name or _plain_numbers(self.tags))
        if self.red_tags and not name:
            system += f", red_tags={_plain_numbers(self.red_tags)}"
        return f"Count({system}, rounding={self.rounding!r}, deck_estimate={self.deck_estimate!r})"


def _check_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ArgumentError(f"{name} must be {listing(map(repr, choices))}, not {quote(value)}")


def _plain_numbers(tags: Tags) -> list[float]:
    return [float(tag) if tag % 1 else int(tag) for tag in tags]


CountLike: TypeAlias = Count | TagsLike


def to_count(count: CountLike) -> Count:
    return count if isinstance(count, Count) else Count(count)


@attrs.frozen
class WholeTags:
    """The tags times ``scale``, so that counting stays in integers, for one kind of pack."""

    by_code: tuple[int, ...]
    scale: int
    per_pack: int
    """What a whole pack adds up to."""
    uses_true_count: bool

    def start(self, decks: int) -> int:
        """Return the running count of a fresh shoe. A true count needs one that ends at 0."""
        return -self.per_pack * (decks if self.uses_true_count else decks - 1)


@lru_cache(maxsize=32)
def whole_tags(count: Count, ten_spots: bool) -> WholeTags:
    tags_of_color = {False: count.tags, True: count.red_tags or count.tags}
    tags = [
        tags_of_color[IS_RED_SUIT[code % _SUITS]][VALUE_OF_CODE[code] - 1] for code in range(_PACK)
    ]
    scale = math.lcm(*(tag.denominator for tag in tags))
    by_code = tuple(int(tag * scale) for tag in tags)
    per_pack = sum(by_code[code] for code in to_codes(rulings.pack(Rules(ten_spots=ten_spots))))
    return WholeTags(by_code, scale, per_pack, uses_true_count=0 in (per_pack, sum(by_code)))


def _running_and_unseen(whole: WholeTags, view: View) -> tuple[int, int]:
    """Return the running count in whole tags, and how many cards the seat has not seen."""
    seen = b"" if view.shuffle_due else view._discarded + view._face_up
    running = whole.start(view.rules.decks) + sum(map(whole.by_code.__getitem__, seen))
    return running, sum(view._shoe) - len(seen)


def divisors(count: Count, whole: WholeTags, unseen: ArrayLike) -> NDArray[np.float64]:
    """Return the divisor for :func:`rounded` when this many cards are unseen.

    The count to play by is ``52 * running / divisor``, with the running count in whole tags. An
    unbalanced system always divides by one pack, which leaves its running count as it is.
    """
    step = _CARDS_PER_STEP[count.deck_estimate]
    nearest_steps = (2 * np.asarray(unseen) + step) // (2 * step)
    estimate = np.maximum(nearest_steps, 1) * step
    return np.where(whole.uses_true_count, estimate, _PACK) * float(whole.scale)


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
    ``hands`` says in the same way how many hands to play, each with that bet. Below its lowest
    count that is one.

    >>> from deckkit import blackjack as bj
    >>> ramp = bj.Ramp({2: 4, 4: 8})
    >>> [ramp(count) for count in (1, 2, 3, 9)]
    [1.0, 4.0, 4.0, 8.0]
    >>> bj.Ramp({1: 25, 2: 37.5}, base=15, hands={2: 2}).hands_at(3)
    2
    """

    __slots__ = ("_bets", "_counts", "_hands")

    def __init__(
        self,
        steps: Mapping[int, float | None],
        *,
        base: float | None = None,
        hands: Mapping[int, int] | None = None,
    ) -> None:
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
        self._hands = _steps_of_hands({} if hands is None else hands)

    @property
    def base(self) -> float:
        """The bet below the lowest step."""
        return self._bets[0]

    @property
    def steps(self) -> dict[int, float]:
        """The bet from each count up."""
        return dict(zip(self._counts, self._bets[1:], strict=True))

    @property
    def hands(self) -> dict[int, int]:
        """The number of hands from each count up."""
        return dict(self._hands)

    @property
    def most_hands(self) -> int:
        """The greatest number of hands at any count."""
        return max(self.hands.values(), default=1)

    def hands_at(self, count: int) -> int:
        """Return how many hands to play at a count."""
        return next((hands for start, hands in reversed(self._hands) if count >= start), 1)

    def __call__(self, count: int) -> float:
        return self._bets[bisect_right(self._counts, count)]

    def __eq__(self, other: object) -> bool:
        return repr(self) == repr(other) if isinstance(other, Ramp) else NotImplemented

    def __hash__(self) -> int:
        return hash((self._counts, self._bets))

    def __repr__(self) -> str:
        hands = f", hands={self.hands}" if self._hands else ""
        return f"Ramp({self.steps}, base={self.base}{hands})"


def _steps_of_hands(hands: object) -> tuple[tuple[int, int], ...]:
    """Check the hands by count, and keep the steps at which their number changes."""
    if not isinstance(hands, Mapping):
        raise ArgumentError(f"hands must map counts to hands, such as {{2: 2}}, not {quote(hands)}")
    steps = sorted(
        (checked_index("a count", count), whole_number("hands", number, 1, MOST_SEATS))
        for count, number in hands.items()
    )
    before = [1, *(number for _, number in steps)]
    return tuple(step for step, earlier in zip(steps, before, strict=False) if step[1] != earlier)


RampLike: TypeAlias = Ramp | Mapping[int, float | None]


def to_ramp(bets: RampLike) -> Ramp:
    return bets if isinstance(bets, Ramp) else Ramp(bets)
