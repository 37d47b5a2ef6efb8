"""Who sits where: the people at the keyboard, and bots from the game's record."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from fractions import Fraction
from itertools import cycle
from typing import Any, TypeAlias

import attrs

from deckkit import Saved
from deckkit._core.base_game import BaseGame
from deckkit._core.catalog import GameEntry
from deckkit._core.seats import bot_name
from deckkit._frontends.chips import chips_text
from deckkit._frontends.wording import printable
from deckkit._support.checks import plural, unknown_name, whole_number
from deckkit._support.money import to_money
from deckkit.cli.shared.people import People
from deckkit.cli.shared.profiles import Account, account_data, read_account
from deckkit.errors import ArgumentError, DeckkitError, IllegalActionError
from deckkit.game import Bot

AnyGame: TypeAlias = BaseGame[Any, Any, Any, Any, Any, Any]

_NAMES_FROM_THE_LEFT = {2: ["North"], 3: ["West", "East"], 4: ["West", "North", "East"]}
"""What the bots are called, by the number of seats."""


class Players:
    """The players of a game whose seats are fixed. A seat without a bot is a person's.

    A bot has no memory, and its random numbers come from the game ID and its view. So its kind is
    all that there is to save.
    """

    def __init__(self, entry: GameEntry, game: Any, people: People) -> None:
        self.entry = entry
        self.game = game
        self.people = people
        self.bots: dict[int, Bot[Any, Any]] = {}
        self.kinds: dict[int, str] = {}
        """By seat, the record's name for each bot."""
        self._saved_level: str | None = None
        self.rounds = 0
        """How many are finished."""
        self.greetings: list[str] = []
        """What to tell those who have come back with a profile."""

    def fill_seats(self, level: str | None) -> None:
        """Give the people the first seats, and bots of one level the rest."""
        if self.people.resumed is not None:
            self.people.resumed.restore(self._restore)
        self.people.name_the_rest()
        people, seats = max(1, len(self.people.names)), self.count_seats()
        if people > seats:
            raise ArgumentError(f"--players asks for {people}, but the game seats {seats}")
        for seat in range(people, seats):
            self._seat_bot(
                seat, level or self._saved_level or next(iter(self.entry.bots)), self.game.game_id
            )

    def count_seats(self) -> int:
        """Return how many play, or 0 at a table that anyone may join."""
        return getattr(self.game, "seats", None) or self.entry.seats or 0

    def _seat_bot(self, seat: int, kind: str, rng: int | list[int]) -> None:
        self.bots[seat] = self.entry.bots[checked_bot(self.entry, kind)](self.game.rules, rng)
        self.kinds[seat] = kind

    def names(self) -> dict[int, str]:
        """Return the name in each seat that is taken, as it is safe to show."""
        seats = self.count_seats()
        own = [seat for seat in range(seats) if seat not in self.bots]
        bots = _NAMES_FROM_THE_LEFT.get(seats) or [f"Bot {number}" for number in range(1, seats)]
        people = dict(zip(own, self.people.names or ["You"], strict=True))
        return {
            seat: people.get(seat) or bots[(seat - own[0]) % seats - 1] for seat in range(seats)
        }

    def own_seats(self) -> list[int]:
        """Return the people's seats."""
        return [seat for seat in self.names() if seat not in self.bots]

    def seat_people(self) -> None:
        """Seat those who have given their names."""

    def seat_waiting_bots(self) -> None:
        """Seat the bots that come in after the people, at the first deal."""

    def settle(self) -> None:
        """Take note of a round that has ended."""
        self.rounds += 1

    def are_done(self) -> bool:
        """Whether no other round can follow."""
        return bool(getattr(self.game, "winners", ()))

    def check_undo(self) -> None:
        """Raise if no choice may be taken back."""

    def passive_action(self, view: Any) -> object:
        """Return what a person who has left does: in poker, a fold or else a check."""
        return next(iter(view.legal_actions))

    def accounts(self) -> dict[str, Account]:
        """Return each person's account by name, without what they have at stake."""
        return {}

    def saved_fields(self) -> dict[str, object]:
        return {"level": next(iter(self.kinds.values()), None), "rounds": self.rounds}

    def _restore(self, fields: Saved) -> None:
        self._saved_level = fields.optional("level", str)
        self.rounds = whole_number("rounds", fields.optional("rounds", int) or 0)


class TablePlayers(Players):
    """The players at a table, who buy in for chips. A bot that loses them all buys in again."""

    if_crowded = ""
    """Advice to add when the table cannot seat everyone."""

    def __init__(
        self, entry: GameEntry, game: Any, people: People, buy_in: Fraction, bots: Sequence[str]
    ) -> None:
        super().__init__(entry, game, people)
        self.buy_in = buy_in
        self.waiting_bots = [checked_bot(entry, kind) for kind in bots]
        self.records: list[Account] = []
        """For each of the people's names, the account from which the present one is worked out."""
        if people.resumed is None:
            self._check_room()
            self.seat_people()
        elif not people.resumed.restore(self._restore):
            self._adopt()

    def least_chips(self) -> Fraction:
        """Return the fewest chips that a person can play with."""
        return Fraction(1)

    def _join(self, table: Any, name: str, chips: Fraction) -> int:
        seat: int = table.join(int(chips), name)
        return seat

    def _check_room(self) -> None:
        """Refuse a table that cannot be set, before anyone is asked anything."""
        people, bots = max(1, len(self.people.names)), len(self.waiting_bots)
        trial = copy(self.game)
        try:
            for number in range(people + bots):
                self._join(trial, str(number), self.buy_in)
        except DeckkitError as error:
            who = plural(people, "player") + (f" and {plural(bots, 'bot')}" if bots else "")
            chips = chips_text(self.buy_in)
            raise ArgumentError(
                f"cannot seat {who} with {chips} chips each: {error}{self.if_crowded}"
            ) from None

    def names(self) -> dict[int, str]:
        seats = self.game.view(None).seats
        return {number: printable(seat.name) for number, seat in enumerate(seats) if seat}

    def all_kinds(self) -> list[str]:
        """Return the kind of every bot, seated or waiting."""
        return [*self.kinds.values(), *self.waiting_bots]

    def seat_people(self) -> None:
        for name in self.people.names:
            self.records.append(self._open_account(name))
            self._join(self.game, name, self.records[-1].chips)

    def _open_account(self, name: str) -> Account:
        """Return a person's account. One who is new, or has too few chips to play, buys in."""
        profile = self.people.profiles.get(name)
        if profile is None or self.entry.name not in profile.accounts:
            return Account(self.buy_in)
        account, ending = profile.accounts[self.entry.name], "."
        if account.chips < self.least_chips():
            account = attrs.evolve(account, chips=account.chips + self.buy_in)
            ending = ", after buying in again."
        chips = chips_text(account.chips)
        self.greetings.append(f"Welcome back, {name}. You have {chips} chips{ending}")
        return account

    def seat_waiting_bots(self) -> None:
        for kind in self.waiting_bots:
            seat = self._join(self.game, bot_name(kind, self.names().values()), self.buy_in)
            self._seat_bot(seat, kind, [self.game.game_id, seat])
        self.waiting_bots = []

    def settle(self) -> None:
        super().settle()
        stacks, payoffs = self.game.stacks, self.game.payoffs
        for person, seat in enumerate(self.own_seats()):
            if stacks[seat] or payoffs[seat]:  # Or else they were out before this hand.
                counts = Counter(self.records[person].counts)
                counts.update(hands=1, wins=int(payoffs[seat] > 0))
                self.records[person] = attrs.evolve(self.account(person), counts=dict(counts))
        for seat, name in self.names().items():
            if payoffs[seat] and not stacks[seat]:
                if seat in self.bots:
                    self.game.add_chips(seat, int(self.buy_in))
                news = "buys in again" if seat in self.bots else "is out of chips"
                self.people.terminal.say(f"{name} {news}.")

    def are_done(self) -> bool:
        playing = [seat for seat, chips in enumerate(self.game.stacks) if chips]
        return not self.waiting_bots and (len(playing) < 2 or self.bots.keys() >= set(playing))

    def check_undo(self) -> None:
        if self.people.profiles:
            raise IllegalActionError(
                "there is no undo while a profile keeps the chips, since you could bet on cards "
                "that you had seen: to practise, play without --profile"
            )
        if self.game.turn is None:
            raise IllegalActionError("there is nothing to undo once the bets are settled")

    def account(self, person: int) -> Account:
        """Return an account as it stands, by the person's place among the names."""
        before = self.records[person]
        chips = Fraction(self.game.stacks[self.own_seats()[person]])
        return Account(chips, None, before.net + chips - before.chips, before.counts)

    def accounts(self) -> dict[str, Account]:
        names = enumerate(self.people.names)
        return {
            name: self.account(person) for person, name in names if name in self.people.profiles
        }

    def saved_fields(self) -> dict[str, object]:
        return {
            "buy_in": int(self.buy_in),
            "waiting_bots": list(self.waiting_bots),
            "bots": [self.kinds.get(seat) for seat in range(len(self.game.stacks))],
            "accounts": [account_data(account) for account in self.records],
            "hands": self.rounds + (self.game.turn is not None),
        }

    def _read_own_fields(self, fields: Saved) -> tuple[object, list[object], int]:
        """Return the buy-in, the accounts and the rounds finished, as this game saves them."""
        if [self.names()[seat] for seat in self.own_seats()] != self.people.names:
            raise ValueError("the people are not those at the table")
        finished = fields.get("hands", int) - (self.game.turn is not None)
        return fields.get("buy_in", int), fields.get("accounts", list[object]), finished

    def _restore(self, fields: Saved) -> None:
        """Read what :meth:`saved_fields` gave, or raise ``ValueError`` if it does not fit."""
        kinds = fields.get("bots", list[str | None])
        if len(kinds) != len(self.game.stacks):
            raise ValueError("bots must have an item for each seat")
        for seat, kind in enumerate(kinds):
            if kind is not None:
                self._seat_bot(seat, kind, [self.game.game_id, seat])
        waiting = fields.get("waiting_bots", list[str])
        self.waiting_bots = [checked_bot(self.entry, kind) for kind in waiting]
        buy_in, accounts, rounds = self._read_own_fields(fields)
        self.buy_in, self.rounds = to_money("buy_in", buy_in), whole_number("rounds", rounds)
        self.records = [read_account(account) for account in accounts]
        if len(self.records) != len(self.people.names):
            raise ValueError("each person must have an account")

    def _adopt(self, usual_people: int = 1) -> None:
        """Take up a program's table. The seats that no person claims go to the bots asked for."""
        ended = copy(self.game)  # Its stacks less its payoffs are the chips before any stake.
        while ended.turn is not None:
            ended.play(self.passive_action(ended.view(ended.turn)))
        chips = ended.stacks
        if self.game.turn is not None:
            chips = [stack - gain for stack, gain in zip(chips, ended.payoffs, strict=True)]
        # Those with chips come first, so that a person has something to play with.
        in_order = sorted(self.names().items(), key=lambda seated: not chips[seated[0]])
        own_seats = self.people.claim_seats(dict(in_order), usual_people)
        self.records = [Account(Fraction(chips[seat])) for seat in own_seats]
        others = [seat for seat in self.names() if seat not in own_seats]
        for seat, kind in zip(others, cycle(self.waiting_bots or self.entry.bots), strict=False):
            self._seat_bot(seat, kind, [self.game.game_id, seat])
        self.waiting_bots = []


def checked_bot(entry: GameEntry, kind: str) -> str:
    """Return the name of one of a game's bots, or refuse it."""
    if kind not in entry.bots:
        raise ArgumentError(unknown_name("bot", kind, entry.bots))
    return kind
