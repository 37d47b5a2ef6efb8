"""Reading the players of an equity question, each of whom is given as a hand or a range."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from deckkit._support import frames
from deckkit._support.checks import list_at_most, quote, warn
from deckkit.cards import Cards, CardsLike, from_codes, to_codes
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._ranges.range import Range
from deckkit.poker._ranking.reading import keys_as_players

HoldingLike: TypeAlias = CardsLike | Range

EVERY_HAND = Range("random")

_PLAIN_PLAYERS = frozenset({str, Cards, Range, list, tuple})
"""The types that cannot be a column."""
_PLAYER_COUNTS = range(2, 11)
_EVEN_OMAHA_SIZES = (4, 6)
"""The sizes of an Omaha hand that could also be a list of hold'em hands."""
_CELLS_TO_LOOK_AT = 100
_STARTS_LIKE_A_RANGE = r"(?i)[2-9tjqka]{2}|random"


def listed_players(hands: Iterable[HoldingLike]) -> list[HoldingLike]:
    """List the players of one deal, and refuse the columns of many deals."""
    # The checks below take as long as a small question does, and the usual input passes them all.
    if type(hands) is list or type(hands) is tuple:  # noqa: SIM102
        if len(hands) in _PLAYER_COUNTS and _PLAIN_PLAYERS.issuperset(map(type, hands)):
            return list(hands)
    if isinstance(hands, str | Cards | Range) or not isinstance(hands, Iterable):
        raise ArgumentError(f"expected a list of hands or ranges, not {quote(hands)}")
    if isinstance(hands, Mapping):
        hands = keys_as_players(hands, _check_is_hand_or_range)
    # polars gives a table's columns, which are the players if it has one row. pandas gives labels.
    is_table = hasattr(type(hands), "columns")
    is_pandas = hasattr(type(hands), "loc")
    if is_table and (is_pandas or len(np.asarray(hands)) != 1):
        raise ArgumentError("equity is for one deal: give a table of deals to equity_batch")
    players = list_at_most("players", hands, _PLAYER_COUNTS[-1])
    if any(map(is_column_of_hands, players)):
        raise ArgumentError(
            "equity is for one deal, but a player is a column of hands: use equity_batch for a "
            "deal a row, or pass Range(column) for a player who holds any one of them"
        )
    if len(players) not in _PLAYER_COUNTS:
        raise ArgumentError(f"equity takes 2 to 10 players, not {len(players)}")
    return players


def _check_is_hand_or_range(given: HoldingLike) -> None:
    player = read_player(given, use=None)
    if isinstance(player, Cards) and len(player) < 2:
        raise CardError(f"{quote(given)} is not a hand")


def is_column_of_hands(value: object) -> bool:
    """Whether an array, or a column of any frame library, holds hands and not one hand's cards."""
    if isinstance(value, str | Cards) or not hasattr(value, "__array__"):
        return False
    cells = np.asarray(value)
    if cells.ndim == 0 or len(cells) < 2:
        return False
    return cells.ndim > 1 or any(map(_is_several_cards, cells[:_CELLS_TO_LOOK_AT].tolist()))


def _is_several_cards(cell: object) -> bool:
    if isinstance(cell, Cards):
        return len(cell) > 1
    if not isinstance(cell, str):
        return isinstance(cell, Iterable)
    try:
        return len(Cards(cell)) > 1
    except CardError:
        return bool(re.match(_STARTS_LIKE_A_RANGE, cell))


def read_player(hand: HoldingLike, use: int | None) -> Cards | Range:
    """Read one player as cards if that is possible, and otherwise as a range."""
    if isinstance(hand, Range):
        return hand
    if not isinstance(hand, str):
        return _read_collection(hand)
    if hand == "random":
        return EVERY_HAND
    try:
        codes = to_codes(hand)
    except CardError:
        return Range(hand)
    cards = from_codes(codes)
    if len(codes) == 2:
        return cards
    # "JK" is king-jack, not a joker, and "AhKh,QsQd" is two hands unless the game is Omaha.
    is_king_jack = hand.strip().lower() == "jk"
    is_list_of_hands = use is None and len(cards) > 2 and len(cards) == 2 * len(_words(hand))
    return Range(hand) if is_king_jack or is_list_of_hands else cards


def _read_collection(hand: CardsLike) -> Cards:
    """Read a player who is not given as text. Such a player is one hand, never a range."""
    try:
        return Cards(hand)
    except CardError as error:
        if not _looks_like_a_range(hand):
            raise
        raise CardError(
            f"a player given as a {type(hand).__name__} is read as the cards of one hand: "
            "pass it to Range() for a choice of hands"
        ) from error


def _looks_like_a_range(hand: Any) -> bool:
    """Whether a collection that is not cards holds range notation, or weights of hands."""
    if isinstance(hand, Mapping):
        return True
    if not isinstance(hand, list | tuple | set | frozenset) and not frames.is_column(hand):
        return False
    try:
        return len(Range(hand)) > 0
    except CardError:
        return False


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
        if isinstance(player, Range):
            if isinstance(hand, str):
                _warn_if_range_may_be_omaha(hand, player)
        elif hand_size in _EVEN_OMAHA_SIZES:
            _warn_if_omaha_may_be_range(hand, player)


def _warn_if_range_may_be_omaha(text: str, player: Range) -> None:
    """Warn of text such as ``"AhKh QsQd"``, which was read as a range of two hands."""
    words = text.split()
    card_count = 2 * len(words)
    if card_count not in _EVEN_OMAHA_SIZES or len(player) != len(words) or re.search("[,;]", text):
        return
    with suppress(CardError):
        if len(set(Cards(text))) == card_count:
            warn(
                f"{quote(text)} is read as a range of {len(words)} hold'em hands: write "
                f"{quote(','.join(words))} to keep that, or pass use=2 if it is one Omaha hand"
            )


def _warn_if_omaha_may_be_range(hand: object, cards: Cards) -> None:
    """Warn of ``"AhKh,QsQd"`` or ``["AhKh", "QsQd"]``, which was read as one Omaha hand."""
    parts = re.split("[,;]", hand) if isinstance(hand, str) else hand
    if not isinstance(parts, list | tuple) or 2 * len(parts) != len(cards):
        return
    if all(len(Cards(part)) == 2 for part in parts):
        warn(
            f"{quote(hand)} is read as one hand of {len(cards)} cards: write {quote(str(cards))} "
            "to keep that, or pass it to Range() and leave out use= for a choice of hands"
        )
