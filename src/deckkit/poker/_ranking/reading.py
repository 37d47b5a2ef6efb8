"""Reading one hand, or the hands of one deal, without mistaking a frame of many for them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from deckkit._support import frames
from deckkit._support.checks import is_integer, list_at_most, quote, warn
from deckkit.arrays import Int8Array
from deckkit.batch._code_arrays import checked
from deckkit.batch._reading import reading
from deckkit.cards import Cards, CardsLike, from_codes, to_codes
from deckkit.cards._notation import read
from deckkit.errors import ArgumentError, CardError
from deckkit.poker._ranking.evaluator import MOST_CARDS
from deckkit.poker._ranking.hand import Hand

_MANY_DEALS = (
    "this takes the hands of one deal, but these columns have a deal in each row: "
    "pick a row, or call winners_batch"
)


def read_hand(cards: CardsLike) -> bytes:
    """Return the codes of one hand, refusing what looks like several."""
    if type(cards) is str:  # The usual case, without the slower tests.
        return read(cards)
    if isinstance(cards, (tuple, list)):
        if len(cards) > 1 and type(cards[0]) is Cards:
            _check_not_several_hands(cards)
    elif not isinstance(cards, str | Cards) and frames.is_column(cards):
        return _joined_column(frames.cells_of(frames.in_memory(cards)))
    return to_codes(cards)


def _check_not_several_hands(parts: Sequence[object]) -> None:
    """Refuse a list of ``Cards`` of one size. A hand and its board differ in size."""
    sizes = {len(part) if type(part) is Cards else 0 for part in parts}
    if len(sizes) == 1 and min(sizes) > 1:
        raise CardError(
            f"these look like {len(parts)} hands: rank each, compare them with winners(), "
            "or join them with +"
        )


def _joined_column(cells: frames.Cells) -> bytes:
    """Join the cells of a Series, which may be a row of a frame, such as a hand and its board."""
    parts = [to_codes(cell) for cell in cells]
    if len(parts) > 1 and len(parts[0]) > 1 and len(set(map(len, parts))) == 1:
        warn(
            f"this column of {len(parts):,} hands is read as one hand; rank each with "
            "evaluate_batch, or join them with Cards(column)"
        )
    return b"".join(parts)


def read_hands(hands: Iterable[CardsLike]) -> list[Cards]:
    """Return the hands of one deal."""
    if not isinstance(hands, list | tuple):
        hands = _out_of_frames(hands)
    if isinstance(hands, str | Cards) or not isinstance(hands, Iterable):
        raise ArgumentError(f"expected a list of hands, not {quote(hands)}")
    listed = list_at_most("hands", hands, MOST_CARDS)
    if any(isinstance(hand, Hand) for hand in listed):
        raise CardError(
            "give each hand's cards; evaluated hands compare directly, as in max(hands)"
        )
    held = [from_codes(_one_player(hand)) for hand in listed]
    if not held:
        raise ArgumentError("there must be at least one hand")
    return held


def _out_of_frames(hands: Any) -> Any:
    """Return something that, looped over, gives hands and not labels."""
    hands = frames.in_memory(hands)
    if isinstance(hands, Mapping):
        return keys_as_players(hands, to_codes)
    if frames.is_table(hands):
        return _hands_in_table(hands)
    return frames.cells_of(hands) if frames.is_column(hands) else hands


def keys_as_players(hands: Mapping[Any, object], read: Callable[[Any], object]) -> list[Any]:
    """Return the keys of a dict that was given as the players, with a warning.

    Looping over a dict gives its keys, though its values are more likely to be the hands. So it
    is refused unless ``read``, which raises :class:`.CardError`, accepts every key as a player.
    Whole numbers are always refused: they number the players, though they would pass for codes.
    """
    keys = list_at_most("hands", hands, MOST_CARDS)
    for key in keys:
        if is_integer(key) or not _can_read(read, key):
            raise ArgumentError(
                f"the keys of a dict would be read as the players' cards, and {quote(key)} is "
                "not a hand: give its .values()"
            )
    if keys:
        warn(
            f"the keys of this dict, such as {quote(keys[0])}, are read as the players' cards: "
            "give its .values() if those are the hands, or its .keys() to keep this"
        )
    return keys


def _can_read(read: Callable[[Any], object], key: object) -> bool:
    try:
        read(key)
    except CardError:
        return False
    return True


def _one_player(hand: CardsLike) -> bytes:
    """Return the codes of one player's hand, refusing a column that has a hand in each cell."""
    if isinstance(hand, str | Cards) or not frames.is_column(hand) or frames.origin(hand) == "row":
        return to_codes(hand)
    parts = [to_codes(cell) for cell in frames.cells_of(frames.in_memory(hand))]
    if len(parts) > 1 and all(len(part) > 1 for part in parts):
        raise ArgumentError(_MANY_DEALS)
    return b"".join(parts)


def _hands_in_table(table: object) -> Int8Array:
    """Read a table that has a hand in each row, or that has one row with a hand in each column."""
    with reading(table) as codes:
        if codes.ndim == 2:
            return checked(codes)
        if codes.ndim == 3 and 1 in codes.shape[:2]:
            return checked(codes).reshape(-1, codes.shape[-1])
    raise ArgumentError(_MANY_DEALS)
