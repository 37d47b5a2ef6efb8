"""``deckkit blackjack``: the bets and moves that are typed, the trainer, and who has a seat."""

import re
import sys
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Annotated, ClassVar

import attrs
import typer
from rich.text import Text

from deckkit import Saved
from deckkit import blackjack as bj
from deckkit._core.catalog import GameEntry
from deckkit._frontends import chips as money
from deckkit._frontends.games.blackjack import action_name, line_for, offer_text
from deckkit._frontends.wording import printable
from deckkit._support.checks import listing, plural, quote, unknown_name, whole_number
from deckkit._support.money import money_text, read_amount, to_money
from deckkit.cli.blackjack import display
from deckkit.cli.shared.people import People
from deckkit.cli.shared.players import TablePlayers
from deckkit.cli.shared.profiles import Account, account_data
from deckkit.cli.shared.screen import Ask, TableScreen
from deckkit.cli.shared.terminal import signed
from deckkit.errors import ArgumentError, IllegalActionError

_FIRST_BET = Fraction(10)
_LEAST_MISTAKE = 1e-9  # A smaller cost is a tie between two plays, blurred by rounding.
_COUNTS = [name for name in attrs.fields_dict(bj.Stats) if name != "net"]


def set_up_blackjack(
    entry: GameEntry,
    table: bj.Table,
    people: People,
    chips: Annotated[str, typer.Option(metavar="CHIPS", help="Each new player's chips.")] = "100",
    bot: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="Seat a computer player; repeatable.")
    ] = None,
    trainer: Annotated[
        bool, typer.Option("--trainer", help="Point out mistakes and their cost.")
    ] = False,
) -> "BlackjackScreen":
    money.check_limits(table.rules)
    buy_in, least = to_money("--chips", chips), money.least_bet(table.rules)
    if people.resumed is None and buy_in < least:
        raise ArgumentError(
            f"--chips {money_text(buy_in)} is below the table minimum of {money_text(least)}"
        )
    players = BlackjackPlayers(entry, table, people, buy_in, bot or [])
    screen = BlackjackScreen(players)
    if people.resumed is not None:
        has_fields = people.resumed.restore(screen.restore)
        # At a program's table, only an empty one seats anyone new.
        is_chips = buy_in == players.buy_in if has_fields else not people.names
        people.resumed.check_options(chips=is_chips, bot=list(bot or []) == players.all_kinds())
    screen.has_trainer |= trainer  # It changes nothing in the game, so it may start late.
    return screen


class BlackjackPlayers(TablePlayers):
    """Players who leave when they cannot bet. Their records are as they sat down."""

    game: bj.Table
    if_crowded = "; seat fewer, or raise --decks"

    def least_chips(self) -> Fraction:
        return money.least_bet(self.game.rules)

    def _join(self, table: bj.Table, name: str, chips: Fraction) -> int:
        return table.join(bj.Player(name, chips))

    def settle(self) -> None:
        self.rounds += 1
        self.dismiss_those_who_cannot_bet()

    def dismiss_those_who_cannot_bet(self) -> None:
        for seat, name in self.names().items():
            if (chips := self.game.stacks[seat]) < self.least_chips():
                self.game.leave(seat)
                reason = "cannot make the minimum bet" if chips else "is out of chips"
                self.people.terminal.say(f"{name} {reason} and leaves the table.")

    def are_done(self) -> bool:
        stacks = [self.game.stacks[seat] for seat in self.own_seats()]
        return bool(self.people.names) and all(chips < self.least_chips() for chips in stacks)

    def passive_action(self, view: bj.View) -> bj.Action:
        return bj.Action.STAND if view.phase is bj.Phase.PLAY else bj.Action.DECLINE

    def stats(self) -> dict[str, bj.Stats]:
        """Return the record of everyone who has sat here, by their name on the screen."""
        return {printable(name): stats for name, stats in self.game.stats.items()}

    def account(self, person: int) -> Account:
        name, before = self.people.names[person], self.records[person]
        stats = self.stats()[name]
        stacks = {seated: self.game.stacks[seat] for seat, seated in self.names().items()}
        chips = stacks.get(name, before.chips + stats.net)  # They may have left.
        counts = {count: before.counts.get(count, 0) + getattr(stats, count) for count in _COUNTS}
        return Account(chips, before.usual_bet, before.net + chips - before.chips, counts)

    def saved_fields(self) -> dict[str, object]:
        fields = super().saved_fields()
        del fields["hands"]
        accounts = dict(zip(self.people.names, map(account_data, self.records), strict=True))
        own = {"buy_in": money_text(self.buy_in), "accounts": accounts, "rounds": self.rounds}
        return fields | own

    def _read_own_fields(self, fields: Saved) -> tuple[object, list[object], int]:
        accounts = fields.get("accounts", dict[str, object])
        seated = {self.names()[seat] for seat in self.own_seats()}
        names = list(map(printable, accounts))
        if names != self.people.names or not seated <= set(names) <= self.stats().keys():
            raise ValueError("the people are not those at the table")
        return fields.get("buy_in", str), list(accounts.values()), fields.get("rounds", int)

    def _adopt(self, usual_people: int = 1) -> None:
        """Everyone is a person, unless ``--players`` names some. The rest play basic strategy."""
        self.waiting_bots = ["basic"]
        super()._adopt(usual_people=len(self.names()))
        self.rounds = max((stats.rounds for stats in self.game.stats.values()), default=0)


class BlackjackScreen(TableScreen):
    """Rounds of blackjack, with exact advice for a hint, and a trainer."""

    game: bj.Table
    players: BlackjackPlayers
    round_name = "round"
    keys: ClassVar = {
        "10, 7.50": "bet so much; Enter bets what is in [brackets], and 0 sits out",
        "10 21+3=5": f"bet 10, and 5 on a side bet: {listing(bj.SIDE_BETS)}",
        "h, s": "hit (take a card), or stand (take no more)",
        "d": "double the bet, and take one more card",
        "p": "split a pair into two hands, with a bet on each",
        "r": "surrender: give up the hand and half the bet",
        "i, n": "take insurance against the dealer's blackjack, or say no",
    }

    def __init__(self, players: BlackjackPlayers) -> None:
        super().__init__(players)
        self.is_private = False  # Every hand is face up.
        self.has_trainer = False
        self._bets: list[Fraction | None] = []
        """By seat, the bets placed so far on a round that is not yet dealt."""
        self._side_bets: dict[str, dict[str, Fraction]] = {}
        """By name, each person's latest side bets."""
        self._mistakes, self._mistake_cost = 0, 0.0

    def saved_fields(self) -> dict[str, object]:
        return {
            "trainer": self.has_trainer,
            "bets": [None if bet is None else money_text(bet) for bet in self._bets],
            "side_bets": {name: _side_bets_text(bets) for name, bets in self._side_bets.items()},
            "mistakes": self._mistakes,
            "mistake_cost": self._mistake_cost,
        }

    def restore(self, fields: Saved) -> None:
        """Read what :meth:`saved_fields` gave, or raise ``ValueError`` if it does not fit."""
        self.has_trainer = fields.get("trainer", bool)
        self._mistakes = whole_number("mistakes", fields.get("mistakes", int))
        self._mistake_cost = fields.get("mistake_cost", float)
        if not 0 <= self._mistake_cost <= sys.float_info.max:
            raise ValueError(f"mistake_cost is {quote(self._mistake_cost)}")
        self._side_bets = {
            name: money.read_side_bets(self.game.rules, name, None, _side_bets_in(text))
            for name, text in (fields.optional("side_bets", dict[str, str]) or {}).items()
        }
        bets, players = fields.get("bets", list[str | None]), self.game.players
        if len(bets) > len(players) or (bets and self.game.turn is not None):
            raise ValueError("the table would not take the bets")
        for bet, player in zip(bets, players, strict=False):
            if bet is not None and player is None:
                raise ValueError("an empty seat has a bet")
            self._bets.append(
                bj.check_bet(self.game.rules, player, bet) if bet and player else None
            )

    def title(self) -> str:
        """Give the rules in short, and under them what each piece of shorthand means."""
        key = [f"  {short} = {meaning}" for short, meaning in self.game.rules.glossary().items()]
        return "\n".join([f"Blackjack: {self.game.rules}", *key])

    def show_standing(self) -> None:
        self.players.dismiss_those_who_cannot_bet()  # A program's table may still seat them.
        super().show_standing()
        for player, bet in zip(self.game.players, self._bets, strict=False):
            if player and bet:
                self.terminal.say(f"{printable(player.name)} has bet {money.chips_text(bet)}.")

    def deal(self, ask: Ask) -> bool:
        for seat, player in list(enumerate(self.game.players))[len(self._bets) :]:
            if player and self._must_wait(seat):
                self.terminal.say(f"{printable(player.name)} must wait for the shuffle.")
                self._bets.append(None)
            elif player and seat in self.players.bots:
                bot, view = self.players.bots[seat], self.game.view(seat)
                self._bets.append(money.bot_bet(bot, view, player.chips))
            else:
                self._bets.append(self._ask_bet(ask, player) if player else None)
        bets, self._bets = self._bets, []
        if any(bets):
            players = zip(self.game.players, bets, strict=True)
            side_bets = [
                self._side_bets.get(one.name) if one and bet else None for one, bet in players
            ]
            self.game.deal(bets, side_bets=side_bets)
        else:
            self.terminal.say("No one bet.")
        return any(bets)

    def _must_wait(self, seat: int) -> bool:
        """Whether a seat is barred by others who are in the shoe, and have not yet left it."""
        others = [other for other in self.players.names() if not self.game.must_wait(other)]
        return self.game.must_wait(seat) and bool(others)

    def _ask_bet(self, ask: Ask, player: bj.Player) -> Fraction | None:
        """Ask a person for a bet; ``None`` if they sit the round out."""
        rules, name, records = self.game.rules, printable(player.name), self.players.records
        person = self.players.people.names.index(name)
        usual = money.nearest_bet(rules, records[person].usual_bet or _FIRST_BET, player.chips)

        last = self._side_bets.get(player.name, {})
        side_bets = last if usual + sum(last.values()) <= player.chips else {}
        default = f"{money_text(usual)} {_side_bets_text(side_bets)}".strip()

        def read(answer: str) -> Fraction | None:
            if answer.lower() == "out" or read_amount(answer) == 0:
                return None
            main, _, others = (answer or default).partition(" ")
            if not others or read_amount(answer) is not None:
                main, others = answer or default, ""
            if read_amount(main) == 0:
                raise IllegalActionError("a side bet needs a bet on the hand")
            bet = money.read_bet(rules, player.name, player.chips, main.rstrip(","))
            written = _side_bets_in(others)
            self._side_bets[player.name] = money.read_side_bets(
                rules, player.name, player.chips - bet, written
            )
            return bet

        question = f"{name}, you have {money.chips_text(player.chips)}. Your bet (0 sits out)"
        if bet := ask(f"{question} [{default}]:", read):
            records[person] = attrs.evolve(records[person], usual_bet=bet)
        return bet

    def events(self) -> Sequence[object]:
        return self.game.events

    def tell_event(self, event: object) -> None:
        self.terminal.tell(line_for(event, self.game.view(None), self.players.names()))

    def show_turn(self, view: bj.View) -> None:
        display.show_board(self.terminal, view)
        if offer := offer_text(view):
            self.terminal.say(offer)

    def question(self, view: bj.View) -> str:
        choices = listing(display.choice_text(action, view) for action in view.legal_actions)
        return f"{display.hand_name(_own_seat(view), view.hand_index)}: {choices}?"

    def read(self, view: bj.View, answer: str) -> bj.Action:
        action = display.read_action(answer, view.legal_actions)
        if action not in view.legal_actions:
            raise IllegalActionError(_why_not(view, action))
        if self.has_trainer:
            self._review(view, action)
        return action

    def show_hint(self, view: bj.View) -> None:
        display.show_advice(self.terminal, bj.advise(view), view)

    def _review(self, view: bj.View, action: bj.Action) -> None:
        """If an action is a mistake, say so and note what it costs."""
        advice = bj.advise(view)
        share_of_bet = advice.cost(action)
        if share_of_bet > _LEAST_MISTAKE:
            chips = share_of_bet * float(_own_seat(view).opening_bet)
            self._mistakes += 1
            self._mistake_cost += chips
            best, chosen = (action_name(view, play) for play in (advice.best, action))
            verdict = (
                f"Mistake: {best} was best. To {chosen} costs {share_of_bet:.2%} of the bet "
                f"({chips:.2f} chips) on average."
            )
            self.terminal.say((verdict, "yellow"))

    def show_result(self) -> None:
        display.show_board(self.terminal, self.game.view(None))
        display.show_results(self.terminal, self.game.view(None))

    def show_records(self) -> None:
        if not self.players.rounds:
            return
        records = self.players.stats()
        for name, before in zip(self.players.people.names, self.players.records, strict=True):
            if before.counts:
                counts = {count: before.counts.get(count, 0) for count in _COUNTS}
                records[f"{name} (all time)"] = bj.Stats(net=before.net, **counts) + records[name]
        rows: list[list[str | Text]] = [
            [name, *(str(getattr(stats, count)) for count in _COUNTS), signed(stats.net)]
            for name, stats in records.items()
        ]
        self.terminal.say()
        self.terminal.table(["Player", *(count.capitalize() for count in _COUNTS), "Net"], rows)
        if self.has_trainer:
            cost = f"costing {self._mistake_cost:.2f} chips on average"
            self.terminal.say(f"Trainer: {plural(self._mistakes, 'mistake')}, {cost}.")


def _side_bets_text(bets: Mapping[str, Fraction]) -> str:
    return " ".join(f"{name}={money_text(amount)}" for name, amount in bets.items())


def _side_bets_in(text: str) -> dict[str, str]:
    """Read ``21+3=5 lucky lucky=2`` as amounts by the bets' own names."""
    written = {}
    for name, amount in re.findall(r"([^=]+)=?\s*(\S*)", text):
        if not amount:
            raise IllegalActionError("write a side bet after your bet, as in: 10 21+3=5")
        try:
            own_name = bj.side_bet(name.strip(" ,")).name
        except ArgumentError:
            raise IllegalActionError(unknown_name("side bet", name.strip(), bj.SIDE_BETS)) from None
        if own_name in written:
            raise IllegalActionError(f"{own_name} is there twice")
        written[own_name] = amount.rstrip(",")
    return written


def _own_seat(view: bj.View) -> bj.Seat:
    return next(seat for number, seat in enumerate(view.seats) if seat and number == view.seat)


def _why_not(view: bj.View, action: bj.Action) -> str:
    """Say why an action is not legal now."""
    if view.phase is not bj.Phase.PLAY:
        return f"answer the offer of {view.phase} first"
    seat = _own_seat(view)
    stake = seat.bets[view.hand_index] + seat.free_bets[view.hand_index]
    if action in (bj.Action.DOUBLE, bj.Action.SPLIT) and seat.chips < stake:
        return f"you have too few chips to {action}"
    return f"this hand may not {action}"
