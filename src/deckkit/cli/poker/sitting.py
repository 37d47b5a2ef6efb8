"""What ``deckkit poker`` knows beyond the table, and how a save holds it."""

from fractions import Fraction
from itertools import cycle
from typing import Self

import attrs

from deckkit import Saved, poker
from deckkit._support.checks import quote, whole_number
from deckkit.cli.shared.people import People
from deckkit.cli.shared.profiles import Account, account_data, read_account
from deckkit.cli.shared.terminal import printable

STYLES: tuple[poker.Style, ...] = ("balanced", "aggressive", "tight", "loose")


def seat_names(table: poker.Table) -> dict[int, str]:
    """Return the name in each seat that is taken, as it is safe to show."""
    seats = table.view(None).seats
    return {number: printable(seat.name) for number, seat in enumerate(seats) if seat}


@attrs.define
class Sitting:
    """The state of a game in the terminal that its table does not hold.

    A bot has no memory, and its random numbers come from the game ID, its seat and its view. So
    its style is all that there is to save.
    """

    buy_in: int
    waiting_bots: list[poker.Style]
    """They are seated at the first deal, since a person may first give a name."""
    bots: dict[int, poker.Style] = attrs.Factory(dict)
    """By seat."""
    accounts: dict[int, Account] = attrs.Factory(dict)
    """By seat, each person's account after the last finished hand."""
    hands: int = 0
    """How many have been dealt."""

    def to_fields(self, table: poker.Table) -> dict[str, object]:
        return {
            "buy_in": self.buy_in,
            "waiting_bots": list(self.waiting_bots),
            "bots": [self.bots.get(seat) for seat in range(len(table.stacks))],
            "accounts": [account_data(account) for account in self.accounts.values()],
            "hands": self.hands,
        }

    @classmethod
    def from_fields(cls, fields: Saved, table: poker.Table, people: People) -> Self:
        """Read what :meth:`to_fields` gave, or raise ``ValueError`` if it does not fit."""
        names = seat_names(table)
        styles = fields.get("bots", list[str | None])
        bots = {seat: _read_style(name) for seat, name in enumerate(styles) if name is not None}
        if len(styles) != len(table.stacks) or not bots.keys() <= names.keys():
            raise ValueError("the bots are not those at the table")
        own_seats = [seat for seat in names if seat not in bots]
        accounts = [read_account(account) for account in fields.get("accounts", list[object])]
        if [names[seat] for seat in own_seats] != people.names or len(accounts) != len(own_seats):
            raise ValueError("the people are not those at the table")
        return cls(
            buy_in=whole_number("buy_in", fields.get("buy_in", int), 1),
            waiting_bots=[_read_style(name) for name in fields.get("waiting_bots", list[str])],
            bots=bots,
            accounts=dict(zip(own_seats, accounts, strict=True)),
            hands=whole_number("hands", fields.get("hands", int)),
        )

    def adopt(self, table: poker.Table, people: People) -> None:
        """Take up a program's table. Its first player is a person, unless ``--players`` says who.

        The rest are bots, in the styles that were waiting for a new game.
        """
        names = seat_names(table)
        chips = {seat: _chips_at_deal(table, seat) for seat in names}
        # Those with chips come first, so that the person has something to play with.
        in_order = sorted(names, key=lambda seat: chips[seat] == 0)
        own_seats = people.claim_seats({seat: names[seat] for seat in in_order}, usual=1)
        self.accounts = {seat: Account(Fraction(chips[seat])) for seat in own_seats}
        others = [seat for seat in names if seat not in own_seats]
        self.bots = dict(zip(others, cycle(self.waiting_bots or STYLES), strict=False))
        self.waiting_bots = []
        self.hands = 0 if table.turn is None else 1


def _chips_at_deal(table: poker.Table, seat: int) -> int:
    """Return a seat's chips, with those that it has put into an unfinished hand."""
    chips = table.stacks[seat]
    if table.turn is None:
        return chips
    for event in table.events:
        match event:
            case poker.Posted(seat=payer, amount=paid) | poker.Acted(seat=payer, paid=paid):
                if payer == seat:
                    chips += paid
            case poker.Returned(seat=owner, amount=returned) if owner == seat:
                chips -= returned
    return chips


def _read_style(value: object) -> poker.Style:
    for style in STYLES:
        if style == value:
            return style
    raise ValueError(f"{quote(value)} is no style of bot")
