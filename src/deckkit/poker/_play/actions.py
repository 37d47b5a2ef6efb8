"""What a poker player can do, and what they may do now."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TypeAlias, overload

import attrs

from deckkit._support.checks import LARGEST_NUMBER, listing, whole_number
from deckkit.cards import Cards, CardsLike
from deckkit.errors import CardError, IllegalActionError


@attrs.frozen
class Fold:
    """Give up the hand. It is legal only against a bet."""

    def __str__(self) -> str:
        return "fold"


@attrs.frozen
class Call:
    """Match the bet as far as the chips allow, or check if there is none."""

    def __str__(self) -> str:
        return "call"


def _amount(amount: int) -> int:
    is_plain = type(amount) is int and 0 < amount <= LARGEST_NUMBER
    return amount if is_plain else whole_number("a raise", amount, 1, error=IllegalActionError)


@attrs.frozen
class RaiseTo:
    """Bet or raise, so that the seat's bet in this round totals ``amount``."""

    amount: int = attrs.field(converter=_amount)

    def __str__(self) -> str:
        return f"raise to {self.amount}"


def _discards(cards: CardsLike) -> Cards:
    return Cards(cards).sorted()


@attrs.frozen
class Draw:
    """Exchange these cards; none stands pat."""

    cards: Cards = attrs.field(default=Cards(), converter=_discards)

    def __str__(self) -> str:
        return f"draw {self.cards}" if self.cards else "stand pat"


Action: TypeAlias = Fold | Call | RaiseTo | Draw
FOLD, CALL = Fold(), Call()


@attrs.frozen(slots=False)  # Quicker to make.
class LegalActions(Sequence[Action]):
    """A sequence of every legal action, which costs nothing however many raises there are.

    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> print(table.legal_actions)
    fold, call 1 or raise to 4-200
    >>> poker.RaiseTo(3) in table.legal_actions
    False
    """

    can_call: bool = False
    to_call: int = 0
    """The chips that a call would put in; 0 for a check."""
    min_raise_to: int | None = None
    """``None`` if no raise is legal."""
    max_raise_to: int | None = None
    draws: tuple[Draw, ...] = ()
    """The exchanges allowed, when it is time to draw."""

    @property
    def can_fold(self) -> bool:
        """Whether there is a bet to fold to."""
        return self.to_call > 0

    def _listed(self) -> tuple[Action, ...]:
        return (FOLD, CALL) if self.to_call else (CALL,) if self.can_call else self.draws

    def _raises(self) -> range:
        return range(self.min_raise_to or 1, (self.max_raise_to or 0) + 1)

    def __len__(self) -> int:
        return len(self._listed()) + len(self._raises())

    def parse(self, text: str) -> Action | None:
        """Read an action's text as :meth:`Table.play` does, or return ``None`` if it is no action.

        The action need not be legal. "check" never calls a bet; "all in" is the most allowed.
        """
        words = " ".join(text.lower().split())
        if words in ("fold", "f"):
            return FOLD
        if words in ("call", "c", f"call {self.to_call}") or (
            words in ("check", "k") and not self.to_call
        ):
            return CALL
        if words in ("all in", "all-in", "allin", "a", "max") and self.can_call:
            return RaiseTo(self.max_raise_to) if self.max_raise_to else CALL
        if words in ("stand pat", "pat", "stand", "draw"):
            return Draw()
        if found := re.fullmatch(r"(?:raise|bet|r|b)(?: ?to)? ?([1-9]\d{0,17})", words):
            return RaiseTo(int(found[1]))
        if found := re.fullmatch(r"(?:draw|discard|d) (.+)", words):
            try:
                return Draw(found[1])
            except CardError:
                return None
        return None

    def __iter__(self) -> Iterator[Action]:
        yield from self._listed()
        yield from map(RaiseTo, self._raises())

    @overload
    def __getitem__(self, index: int) -> Action: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Action]: ...
    def __getitem__(self, index: int | slice) -> Action | Sequence[Action]:
        if isinstance(index, slice):
            return [self[at] for at in range(len(self))[index]]
        index, listed = range(len(self))[index], self._listed()
        return (
            listed[index] if index < len(listed) else RaiseTo(self._raises()[index - len(listed)])
        )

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
            sizes = sorted({len(draw.cards) for draw in self.draws})
            return f"a draw of {listing(sizes)} of your cards" + " (four only to an ace)" * (
                0 < sum(len(draw.cards) == 4 for draw in self.draws) < 5
            )
        choices = ["fold", f"call {self.to_call}"] if self.to_call else ["check"] * self.can_call
        if self.min_raise_to is not None:
            amounts = dict.fromkeys([self.min_raise_to, self.max_raise_to])
            choices.append("raise to " + "-".join(map(str, amounts)))
        return listing(choices) or "nothing"
