"""What each player of one deal was given as: a hand or a range."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypeAlias

import numpy as np

from deckkit._support.checks import few, quote, warn
from deckkit.cards import Cards, CardsLike
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._ranges.range import Range

HoldingLike: TypeAlias = CardsLike | Range

PLAYERS = range(2, 11)
_OMAHA_SIZES = (4, 6)
_CELLS_TO_LOOK_AT = 100
_FOR_EACH_ROW = "[equity([a, b]) for a, b in zip(first, second)]"


def listed_players(hands: Iterable[HoldingLike]) -> list[HoldingLike]:
    """List the players of one deal, and refuse the columns of many deals."""
    if isinstance(hands, str | Cards | Range) or not isinstance(hands, Iterable):
        raise ArgumentError(f"expected a list of hands or ranges, not {quote(hands)}")
    # polars gives a table's columns, which are the players if it has one row. pandas gives labels.
    is_table = hasattr(type(hands), "columns")
    if is_table and (hasattr(type(hands), "loc") or len(np.asarray(hands)) != 1):
        raise ArgumentError("equity is for one deal: call it for each row of the table")
    players = few("players", hands, PLAYERS[-1])
    if any(map(is_column_of_hands, players)):
        raise ArgumentError(
            "equity is for one deal, but a player is a column of hands: call it for each row, as "
            f"in {_FOR_EACH_ROW}, or pass Range(column) for a player who holds any one of them"
        )
    if len(players) not in PLAYERS:
        raise ArgumentError(f"equity takes 2 to 10 players, not {len(players)}")
    return players


def is_column_of_hands(value: object) -> bool:
    """Whether an array, or a column of any frame library, holds hands and not one hand's cards."""
    if isinstance(value, str | Cards) or not hasattr(value, "__array__"):
        return False
    cells = np.asarray(value)
    if cells.ndim == 0 or len(cells) < 2:
        return False
    return cells.ndim > 1 or any(map(_is_several_cards, cells[:_CELLS_TO_LOOK_AT].tolist()))


def _is_several_cards(cell: object) -> bool:
    if not isinstance(cell, str):
        return isinstance(cell, Iterable) and not (isinstance(cell, Cards) and len(cell) < 2)
    with suppress(CardError):
        return len(Cards(cell)) > 1
    return bool(re.match(r"(?i)[2-9tjqka]{2}|random", cell))  # It starts like a range.


def read_player(hand: HoldingLike, use: int | None) -> Cards | Range:
    if isinstance(hand, Range):
        return hand
    if not isinstance(hand, str):
        return Cards(hand)
    try:
        cards = Cards(hand)
    except CardError:
        return Range(hand)
    # "JK" is king-jack, not a joker, and "AhKh,QsQd" is two hands unless the game is Omaha.
    is_list = use is None and len(cards) > 2 and len(cards) == 2 * len(_words(hand))
    return Range(hand) if is_list or hand.strip().lower() == "jk" else cards


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def warn_of_doubts(
    given: Sequence[HoldingLike], players: Sequence[Cards | Range], hand_size: int, use: int | None
) -> None:
    """Warn where Omaha may have been read as hold'em, or the other way round."""
    if use == hand_size == 2 and not all(isinstance(hand, Cards | Range) for hand in given):
        warn(
            "with use=2 and hands of two cards, each player must play both, which is not Omaha: "
            "give four cards, as in 'AsAhKd7c', for Omaha, or leave out use= for hold'em; to keep "
            "this game, give every hand as Cards or a Range"
        )
    for hand, player in zip(given, players, strict=True):
        if isinstance(player, Range) and isinstance(hand, str):
            _check_spaced_range(hand, player)
        elif isinstance(player, Cards) and len(player) in _OMAHA_SIZES:
            _check_listed_hands(hand, player)


def _check_spaced_range(text: str, player: Range) -> None:
    words = text.split()
    if 2 * len(words) not in _OMAHA_SIZES or len(player) != len(words) or re.search("[,;]", text):
        return
    with suppress(CardError):
        if len(set(Cards(text))) == 2 * len(words):
            warn(
                f"{quote(text)} is read as a range of {len(words)} hold'em hands: write "
                f"{quote(','.join(words))} to keep that, or pass use=2 if it is one Omaha hand"
            )


def _check_listed_hands(hand: object, cards: Cards) -> None:
    parts = re.split("[,;]", hand) if isinstance(hand, str) else hand
    if not isinstance(parts, list | tuple) or 2 * len(parts) != len(cards):
        return
    if all(len(Cards(part)) == 2 for part in parts):
        warn(
            f"{quote(hand)} is read as one hand of {len(cards)} cards: write {quote(str(cards))} "
            "to keep that, or pass it to Range() and leave out use= for a choice of hands"
        )
