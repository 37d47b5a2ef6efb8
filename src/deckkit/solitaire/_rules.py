"""Klondike's options, and the rules that the game and the hint both go by."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from numbers import Integral

import attrs

from deckkit import packs
from deckkit._core.copying import never_changes
from deckkit._core.rules.fields import rule
from deckkit._core.rules.game_rules import GameRules
from deckkit.cards import Card, Rank, Suit

COLUMNS = 7
_ACE_TO_KING = sorted(Rank, key=lambda rank: rank.pips)


def is_whole_number(value: object) -> bool:
    """Return whether a value is one of Python's or NumPy's integers, and not a bool."""
    if type(value) is int:  # The usual case, and much the quickest test.
        return True
    return isinstance(value, Integral) and not isinstance(value, bool)


@never_changes
@attrs.frozen(kw_only=True)
class KlondikeRules(GameRules):
    """The options of Klondike.

    >>> from deckkit import solitaire
    >>> solitaire.KlondikeRules(draw=3).replace(passes=3)
    KlondikeRules(draw=3, passes=3, auto_finish=True)
    """

    rules_for = "Klondike"

    draw: int = rule(1, "The cards that a draw turns.", choices={1: "one card", 3: "three cards"})
    passes: int | None = rule(
        None, "How often the player may go through the stock; none is no limit.", least=1, most=1000
    )
    auto_finish: bool = rule(
        True, "The game plays itself out once the tableau is face up and the win is certain."
    )


@cache
def cards_that_fit_on(top: Card | None) -> tuple[Card, ...]:
    """Return the cards that may go on a column: one lower in the other colour, or else kings."""
    if top is None:
        return tuple(Card(Rank.KING, suit) for suit in Suit)
    return tuple(
        card
        for card in packs.STANDARD
        if card.rank.pips == top.rank.pips - 1 and card.color != top.color
    )


@cache
def next_on_foundation(suit: Suit, height: int) -> Card | None:
    """Return the card that a foundation of this height takes, or ``None`` if it is complete."""
    return Card(_ACE_TO_KING[height], suit) if height < len(_ACE_TO_KING) else None


def has_another_pass(rules: KlondikeRules, pass_number: int) -> bool:
    """Return whether the waste may be turned over at the end of this pass."""
    return rules.passes is None or pass_number < rules.passes


def cards_within_reach(
    rules: KlondikeRules, pass_number: int, waste: Sequence[Card], stock: Sequence[Card]
) -> list[Card]:
    """Return the cards that drawing, and nothing else, would bring to the top of the waste.

    The waste and the stock are both in the order of drawing.
    """
    passes = [list(stock)]
    if has_another_pass(rules, pass_number):
        passes.append([*waste, *stock])  # Any later pass would repeat this one.
    within_reach: list[Card] = []
    for cards in passes:
        within_reach += cards[rules.draw - 1 :: rules.draw]  # The last card of each full draw.
        if len(cards) % rules.draw:
            within_reach.append(cards[-1])
    return within_reach
