"""What a site says of a hand, in the same form for every site.

Amounts here are whole numbers of the finest unit that any hand may use: see ``ONE``.
"""

from __future__ import annotations

from datetime import datetime
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from deckkit._support.checks import quote
from deckkit._support.money import WITH_THOUSANDS
from deckkit.errors import FormatError
from deckkit.poker._histories.record import MOST_PLACES
from deckkit.poker._histories.setting import Setting

ONE: int = 10**MOST_PLACES

Post: TypeAlias = Literal[
    "ante", "small blind", "big blind", "straddle", "late blind", "dead blind"
]
"""A late blind is a newcomer's. Any of it beyond the big blind is dead."""
Wager: TypeAlias = Literal["fold", "check", "call", "bet", "raise", "bring-in", "cap"]
"""A raise gives the player's whole bet, and the others what they add."""
Payment: TypeAlias = Literal["returned", "collected", "cash-out", "premium", "cash drop"]
Kind: TypeAlias = (
    Post
    | Wager
    | Payment
    | Literal[
        "dealt", "board", "stud street", "draw", "show", "muck", "seen", "cancelled", "nothing"
    ]
)
"""Cards are "seen" if the summary gives them, whether they were shown or not."""


class Entry(NamedTuple):
    """What one line says. Lines that are alike share it."""

    kind: Kind
    amount: int = 0
    raised_by: int | None = None
    is_all_in: bool = False
    cards: tuple[str, ...] = ()
    """With ``??`` for any that are unknown."""
    earlier_cards: tuple[str, ...] = ()
    """Those of the board or the hand that the line repeats."""
    discards: int = 0
    run: str = ""
    """Which board the cards are for, unless it is the first."""


Step: TypeAlias = tuple[int, str, Entry]
"""The number of a line, whom it is about, and what it says."""


class Game(NamedTuple):
    """What a hand's heading says, apart from its number and time. A table's hands share it."""

    variant: str
    """Its code in PHH."""
    stakes: tuple[int, int]
    """The blinds, or at fixed limit perhaps the bets. With a button blind, the first is 0."""
    cap: int
    fields: dict[str, object]
    """The site, the currency and the like, as fields of PHH."""
    setting: Setting
    """Without a time."""


class Total(NamedTuple):
    pot: int
    """With the fees or without them."""
    fees: int
    tax: int = 0
    """A fee that may or may not be part of the others."""
    rounding: int = 0
    """How far off the pot may be, if it is written as "15.52k"."""


class SiteHand(NamedTuple):
    number: str
    game: Game
    time: datetime | None
    time_zone: str
    table: str
    seat_count: int
    button: int | None
    seats: dict[str, tuple[int, int]]
    """By name, the seat's number and its stack."""
    steps: list[Step]
    total: Total | None
    total_line: int


def read_amount(number: str) -> int:
    """Read digits, with any commas between thousands and any decimals."""
    if "," in number:
        if not WITH_THOUSANDS.fullmatch(number):
            raise FormatError(f"the comma in {quote(number)} does not separate thousands")
        number = number.replace(",", "")
    whole, _, decimals = number.partition(".")
    return int(whole + decimals.ljust(MOST_PLACES, "0"))


@lru_cache(maxsize=4096)
def amount_text(amount: int) -> str:
    """Write an amount as a whole number, or with at least two decimals."""
    whole, fraction = divmod(abs(amount), ONE)
    decimals = f"{fraction:0{MOST_PLACES}}".rstrip("0").ljust(2, "0")
    return "-" * (amount < 0) + (f"{whole}.{decimals}" if fraction else str(whole))
