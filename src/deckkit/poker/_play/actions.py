"""The actions of poker, and the collection of those that are legal at one turn."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import ClassVar, Final, TypeAlias, overload

import attrs

from deckkit._support.checks import LARGEST_NUMBER, listing, quote, whole_number
from deckkit.cards import Cards, CardsLike
from deckkit.errors import CardError, IllegalActionError


@attrs.frozen
class Fold:
    """Give up the hand. It is legal only against a bet."""

    def __str__(self) -> str:
        return "fold"


@attrs.frozen
class Call:
    """Match the bet as far as the chips allow, check if there is none, or pay the bring-in."""

    def __str__(self) -> str:
        return "call"


def _raise_amount(amount: int) -> int:
    if type(amount) is int and 0 < amount <= LARGEST_NUMBER:  # The usual case, checked quickly.
        return amount
    return whole_number("a raise", amount, 1, error=IllegalActionError)


@attrs.frozen
class RaiseTo:
    """Bet or raise, so that the seat's bet in this round totals ``amount``."""

    amount: int = attrs.field(converter=_raise_amount)

    def __str__(self) -> str:
        return f"raise to {self.amount}"


def _discards(cards: CardsLike) -> Cards:
    return Cards(cards).sorted()


@attrs.frozen
class Draw:
    """Exchange these cards for new ones, or on a street with a discard just throw them away.

    With no cards, stand pat.
    """

    cards: Cards = attrs.field(default=Cards(), converter=_discards)

    def __str__(self) -> str:
        return f"draw {self.cards}" if self.cards else "stand pat"


Action: TypeAlias = Fold | Call | RaiseTo | Draw
FOLD = Fold()
CALL = Call()

_RAISE_TEXT = re.compile(r"(?:raise|bet|complete|r|b)(?: ?to)? ?(?P<amount>[1-9]\d{0,17})")
_DRAW_TEXT = re.compile(r"(?:draw|discard|d) (?P<cards>.+)")
_LONGEST_LISTED_SLICE = 100_000


@attrs.frozen(slots=False)  # A frozen class without slots is quicker to make.
class LegalActions(Sequence[Action]):
    """A sequence of every legal action, which costs nothing however many raises there are.

    A slice is a list or, beyond 100,000 actions, a read-only sequence that makes each on demand.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> print(table.legal_actions)
    fold, call 1 or raise to 4-200
    >>> poker.RaiseTo(3) in table.legal_actions
    False
    """

    _PLAIN_PROPERTIES: ClassVar = ("can_fold",)

    can_call: bool = False
    """Whether a call or a check is legal, as it is at every turn of the betting."""
    to_call: int = 0
    """The chips that a call would put in; 0 for a check."""
    min_raise_to: int | None = None
    """``None`` if no raise is legal."""
    max_raise_to: int | None = None
    draws: tuple[Draw, ...] = ()
    """The exchanges allowed, when it is time to draw or discard."""
    is_bring_in: bool = attrs.field(default=False, repr=False)
    """Whether ``to_call`` is a bring-in, which may also be completed to a whole bet."""
    is_forced: bool = attrs.field(default=False, repr=False)
    """Whether the player has the worst card, and so may not fold to the bring-in."""

    @property
    def can_fold(self) -> bool:
        """Whether there is a bet to fold to."""
        return self.to_call > 0 and not self.is_forced

    def parse(self, text: str) -> Action | None:
        """Read an action's text as :meth:`Table.play` does, or return ``None`` if it is no action.

        The action need not be legal. "check" never calls a bet; "all in" is the most allowed.
        """
        words = " ".join(text.lower().split())
        if words in ("fold", "f"):
            return FOLD
        if words in ("call", "c", f"call {self.to_call}"):
            return CALL
        if self.is_bring_in and words in ("bring in", "bring-in", f"bring in {self.to_call}"):
            return CALL
        if words in ("check", "k") and not self.to_call:
            return CALL
        if words in ("all in", "all-in", "allin", "a", "max") and self.can_call:
            return RaiseTo(self.max_raise_to) if self.max_raise_to else CALL
        if words in ("stand pat", "pat", "stand", "draw"):
            return Draw()
        if found := _RAISE_TEXT.fullmatch(words):
            return RaiseTo(int(found["amount"]))
        if found := _DRAW_TEXT.fullmatch(words):
            try:
                return Draw(found["cards"])
            except CardError:
                return None
        return None

    def _other_than_raises(self) -> tuple[Action, ...]:
        """Return the actions that come before the raises in the sequence."""
        if self.to_call and not self.is_forced:
            return FOLD, CALL
        if self.can_call:
            return (CALL,)
        return self.draws

    def _raise_amounts(self) -> range:
        """Return every amount that can be raised to; an empty range if there is none."""
        return range(self.min_raise_to or 1, (self.max_raise_to or 0) + 1)

    def __len__(self) -> int:
        return len(self._other_than_raises()) + len(self._raise_amounts())

    def __iter__(self) -> Iterator[Action]:
        yield from self._other_than_raises()
        yield from map(RaiseTo, self._raise_amounts())

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Action]: ...
    def __getitem__(self, index: int | slice) -> Action | Sequence[Action]:
        others = self._other_than_raises()
        amounts = self._raise_amounts()
        # Indexing this handles slices, negatives and IndexError.
        positions = range(len(others) + len(amounts))
        if isinstance(index, slice):
            return _slice_of(self, positions[index])
        position = positions[index]
        if position < len(others):
            return others[position]
        return RaiseTo(amounts[position - len(others)])

    def index(self, value: object, start: int = 0, stop: int | None = None) -> int:
        """Return an action's position, or raise ``ValueError`` if it is not legal."""
        return self._index_among(range(len(self)), value, start, stop)

    def count(self, value: object) -> int:
        """Return 1 for a legal action, and 0 for anything else, even an action's text."""
        return len(self._positions_of(value))

    def _positions_of(self, action: object) -> list[int]:
        """List the positions that hold an action, without looking through the raises."""
        others = self._other_than_raises()
        positions = [position for position, other in enumerate(others) if other == action]
        amounts = self._raise_amounts()
        if type(action) is RaiseTo and action.amount in amounts:
            positions.append(len(others) + amounts.index(action.amount))
        return positions

    def _index_among(self, positions: range, action: object, start: int, stop: int | None) -> int:
        """Do what ``index`` does, for the actions at some positions."""
        for position in self._positions_of(action):
            if position in positions[start:stop]:
                return positions.index(position)
        raise ValueError(f"{quote(action)} is not among these actions")

    def __contains__(self, action: object) -> bool:
        if isinstance(action, RaiseTo):
            return (self.min_raise_to or 1) <= action.amount <= (self.max_raise_to or 0)
        if isinstance(action, Call):
            return self.can_call
        if isinstance(action, Fold):
            return self.can_fold
        if isinstance(action, str):
            return self.parse(action) in self
        return isinstance(action, Draw) and action in self.draws

    def __str__(self) -> str:
        if self.draws:
            return _describe_draws(self.draws)
        choices = ["fold"] if self.can_fold else []
        if self.is_bring_in:
            choices.append(f"bring in {self.to_call}")
        elif self.to_call:
            choices.append(f"call {self.to_call}")
        elif self.can_call:
            choices.append("check")
        if self.min_raise_to is not None:
            if self.min_raise_to == self.max_raise_to:
                choices.append(f"raise to {self.min_raise_to}")
            else:
                choices.append(f"raise to {self.min_raise_to}-{self.max_raise_to}")
        return listing(choices) or "nothing"


NO_ACTIONS: Final = LegalActions()


def _slice_of(legal: LegalActions, positions: range) -> Sequence[Action]:
    if len(positions) <= _LONGEST_LISTED_SLICE:
        return [legal[position] for position in positions]
    return _LongSlice(legal, positions)


class _LongSlice(Sequence[Action]):
    """Some of a turn's legal actions, too many to list. It compares and adds as their list does."""

    def __init__(self, legal: LegalActions, positions: range) -> None:
        self._legal = legal
        self._positions = positions

    def __len__(self) -> int:
        return len(self._positions)

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Action]: ...
    def __getitem__(self, index: int | slice) -> Action | Sequence[Action]:
        if isinstance(index, slice):
            return _slice_of(self._legal, self._positions[index])
        return self._legal[self._positions[index]]

    def index(self, value: object, start: int = 0, stop: int | None = None) -> int:
        return self._legal._index_among(self._positions, value, start, stop)

    def count(self, value: object) -> int:
        return sum(position in self._positions for position in self._legal._positions_of(value))

    def __contains__(self, action: object) -> bool:
        return self.count(action) > 0

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, list | _LongSlice):
            return NotImplemented
        if len(self) != len(other):
            return False
        if isinstance(other, _LongSlice):
            # Raises go up in even steps, so two that agree at both ends agree in between.
            return self[:4] == other[:4] and self[-4:] == other[-4:]
        return list(self) == other

    def __add__(self, other: Sequence[Action]) -> list[Action]:
        return [*self, *other]

    def __radd__(self, other: Sequence[Action]) -> list[Action]:
        return [*other, *self]

    def __repr__(self) -> str:
        return f"<{len(self):,} actions, from {self[0]} to {self[-1]}>"


def _describe_draws(draws: Sequence[Draw]) -> str:
    sizes = [len(draw.cards) for draw in draws]
    if min(sizes):
        return f"a discard of {sizes[0]} of your cards"
    text = f"a draw of {listing(sorted(set(sizes)))} of your cards"
    # There are five ways to exchange four cards. If only some are legal, they keep an ace.
    if 0 < sizes.count(4) < 5 <= sizes.count(1):
        text += " (four only to an ace)"
    return text
