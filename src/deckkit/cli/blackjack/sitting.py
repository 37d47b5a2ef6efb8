"""What ``deckkit blackjack`` knows beyond the table, and how a save holds it."""

import sys
from fractions import Fraction
from typing import Self

import attrs

from deckkit import Saved
from deckkit import blackjack as bj
from deckkit._frontends.stock_bots import BotKind
from deckkit._support.checks import quote, whole_number
from deckkit._support.money import money_text, to_money
from deckkit.cli.shared.people import People
from deckkit.cli.shared.profiles import Account, account_data, read_account
from deckkit.cli.shared.terminal import printable
from deckkit.errors import IllegalActionError


@attrs.define
class Sitting:
    """The state of a game in the terminal that its table does not hold."""

    buy_in: Fraction
    waiting_bots: list[BotKind]
    """They are seated at the first deal, since a person may first give a name."""
    has_trainer: bool
    bots: dict[int, BotKind] = attrs.Factory(dict)
    """By seat, including those that have left."""
    accounts: dict[str, Account] = attrs.Factory(dict)
    """Each person's account as they sat down, but with their latest usual bet."""
    bets: list[Fraction | None] = attrs.Factory(list)
    """By seat, the bets placed so far on a round that is not yet dealt."""
    rounds: int = 0
    mistakes: int = 0
    mistake_cost: float = 0.0

    def to_fields(self, table: bj.Table) -> dict[str, object]:
        kinds = [self.bots.get(seat) for seat in range(len(table.players))]
        return {
            "buy_in": money_text(self.buy_in),
            "waiting_bots": [kind.value for kind in self.waiting_bots],
            "trainer": self.has_trainer,
            "bots": [None if kind is None else kind.value for kind in kinds],
            "accounts": {name: account_data(account) for name, account in self.accounts.items()},
            "bets": [None if bet is None else money_text(bet) for bet in self.bets],
            "rounds": self.rounds,
            "mistakes": self.mistakes,
            "mistake_cost": self.mistake_cost,
        }

    @classmethod
    def from_fields(cls, fields: Saved, table: bj.Table, people: People) -> Self:
        """Read what :meth:`to_fields` gave, or raise ``ValueError`` if it does not fit."""
        kinds = fields.get("bots", list[str | None])
        if len(kinds) != len(table.players):
            raise ValueError("bots must have an item for each seat")
        accounts = fields.get("accounts", dict[str, object])
        bets = fields.get("bets", list[str | None])
        sitting = cls(
            buy_in=to_money("buy_in", fields.get("buy_in", str)),
            waiting_bots=[_read_kind(kind) for kind in fields.get("waiting_bots", list[str])],
            has_trainer=fields.get("trainer", bool),
            bots={seat: _read_kind(kind) for seat, kind in enumerate(kinds) if kind is not None},
            accounts={name: read_account(account) for name, account in accounts.items()},
            bets=[None if bet is None else to_money("a bet", bet) for bet in bets],
            rounds=whole_number("rounds", fields.get("rounds", int)),
            mistakes=whole_number("mistakes", fields.get("mistakes", int)),
            mistake_cost=fields.get("mistake_cost", float),
        )
        if not 0 <= sitting.mistake_cost <= sys.float_info.max:
            raise ValueError(f"mistake_cost is {quote(sitting.mistake_cost)}")
        if not sitting._has_the_people(table, people):
            raise ValueError("the people are not those at the table")
        if not sitting._has_legal_bets(table):
            raise ValueError("the table would not take the bets")
        return sitting

    def adopt(self, table: bj.Table, people: People) -> None:
        """Take up a program's table. Everyone is a person, unless ``--players`` names some."""
        seated = {seat: player for seat, player in enumerate(table.players) if player}
        names = {seat: player.name for seat, player in seated.items()}
        own_seats = people.claim_seats(names, usual=len(names))
        self.accounts = {names[seat]: Account(seated[seat].chips) for seat in own_seats}
        self.bots = {seat: BotKind.BASIC for seat in seated if seat not in own_seats}
        self.waiting_bots = []
        self.rounds = max((stats.rounds for stats in table.stats.values()), default=0)

    def _has_the_people(self, table: bj.Table, people: People) -> bool:
        seated = {
            player.name
            for seat, player in enumerate(table.players)
            if player and seat not in self.bots
        }
        return (
            seated <= self.accounts.keys() <= table.stats.keys()
            and people.profiles.keys() <= self.accounts.keys()
            and sorted(map(printable, self.accounts)) == sorted(people.names)
        )

    def _has_legal_bets(self, table: bj.Table) -> bool:
        if len(self.bets) > len(table.players) or (self.bets and table.turn is not None):
            return False
        for bet, player in zip(self.bets, table.players, strict=False):
            if bet is None:
                continue
            if player is None:
                return False
            try:
                bj.check_bet(table.rules, player, bet)
            except IllegalActionError:
                return False
        return True


def _read_kind(name: str) -> BotKind:
    if name not in list(BotKind):
        raise ValueError(f"{quote(name)} is no kind of bot")
    return BotKind(name)
