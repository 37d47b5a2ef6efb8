"""``deckkit blackjack``: a table of people and bots, with advice and a trainer."""

from fractions import Fraction
from functools import partial
from typing import Annotated

import attrs
import typer
from rich.text import Text

from deckkit import blackjack as bj
from deckkit._frontends.chips import (
    check_limits,
    chips_text,
    least_bet,
    nearest_bet,
    offer_text,
    read_amount,
    read_bet,
)
from deckkit._frontends.stock_bots import BotKind, bot_bet, make_bot
from deckkit._seating import bot_name
from deckkit._support.checks import listing, plural, quote
from deckkit._support.money import money_text, to_money
from deckkit.cli.blackjack import screen
from deckkit.cli.blackjack.options import takes_rules
from deckkit.cli.shared import options
from deckkit.cli.shared.profiles import Account
from deckkit.cli.shared.session import People, Session
from deckkit.cli.shared.terminal import signed
from deckkit.errors import ArgumentError, IllegalActionError, NotEnoughCardsError

_GAME = "blackjack"
_FIRST_BET = Fraction(10)
_LEAST_MISTAKE = 1e-9  # A smaller cost is a tie between two plays, blurred by rounding.
_CHOICES = {
    bj.Action.HIT: "(H)it",
    bj.Action.STAND: "(S)tand",
    bj.Action.DOUBLE: "(D)ouble",
    bj.Action.SPLIT: "s(P)lit",
    bj.Action.SURRENDER: "su(R)render",
    bj.Action.INSURE: "(I)nsurance",
    bj.Action.DECLINE: "(N)o",
}
_COUNTS = [name for name in attrs.fields_dict(bj.Stats) if name != "net"]


@takes_rules("unlimited")
def play_blackjack(
    rules: bj.Rules,
    players: options.Players = None,
    profile: options.Profiles = None,
    chips: Annotated[str, typer.Option(metavar="CHIPS", help="Each new player's chips.")] = "100",
    bot: Annotated[
        list[BotKind] | None, typer.Option(help="Seat a computer player; repeatable.")
    ] = None,
    trainer: Annotated[
        bool, typer.Option("--trainer", help="Point out mistakes and their cost.")
    ] = False,
    game_id: options.GameId = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play blackjack."""
    people = People(players, profile, text_suits, color)
    check_limits(rules)
    _check_seats(rules, max(1, len(people.names)), len(bot or []))
    table = bj.Table(rules, rng=game_id)
    BlackjackSession(people, table, to_money("--chips", chips), bot or [], trainer).run()


def _check_seats(rules: bj.Rules, people: int, bots: int) -> None:
    """Have a table refuse too many players before anyone is asked for a name."""
    try:
        bj.Table(rules, [bj.Player(str(number)) for number in range(people + bots)])
    except NotEnoughCardsError as error:
        raise ArgumentError(
            f"{options.head_count(people, bots)} are too many for {plural(rules.decks, 'deck')}: "
            f"{error}; seat fewer, or raise --decks"
        ) from None


def _why_not(view: bj.View, action: bj.Action) -> str:
    """Say why an action is not legal now."""
    if view.phase is not bj.Phase.PLAY:
        return f"answer the offer of {view.phase} first"
    seat = view.seats[view.seat or 0]
    needs_chips = action in (bj.Action.DOUBLE, bj.Action.SPLIT)
    if seat and needs_chips and seat.chips < seat.bets[view.hand_index]:
        return f"you have too few chips to {action}"
    return f"this hand may not {action}"


class BlackjackSession(Session[bj.View, bj.Action]):
    """Rounds of blackjack at one table, which a player leaves when they cannot bet."""

    def __init__(
        self, people: People, table: bj.Table, chips: Fraction, bots: list[BotKind], trainer: bool
    ) -> None:
        super().__init__(people, table, table.game_id)
        self.title = screen.title(table.rules)
        self._table = table
        self._buy_in = chips
        self._usual_bets: dict[str, Fraction] = {}
        self._earlier_stats: dict[str, bj.Stats] = {}
        self._rounds = 0
        self._has_trainer = trainer
        self._mistake_costs: list[float] = []
        if not self._can_bet(chips):
            least = money_text(least_bet(table.rules))
            raise ArgumentError(
                f"--chips {money_text(chips)} is below the table minimum of {least}"
            )
        for name in people.names:
            self.seat_person(name)
        self._waiting_bots = bots

    def _seat_bots(self) -> None:
        """Seat the bots. They wait for the first deal, since a person may first give a name."""
        for kind in self._waiting_bots:
            name = bot_name(kind, self._table.stats)
            seat = self._table.join(bj.Player(name, self._buy_in))
            self.bots[seat] = make_bot(
                kind, self._table.rules, bj.basic_strategy(self._table.rules)
            )
        self._waiting_bots = []

    def seat_person(self, name: str) -> None:
        account = self.resume(name, _GAME, self._buy_in, least_bet(self._table.rules))
        if account.counts:
            counts = {count: account.counts.get(count, 0) for count in _COUNTS}
            self._earlier_stats[name] = bj.Stats(net=account.net, **counts)
        if account.usual_bet:
            self._usual_bets[name] = account.usual_bet
        self._table.join(bj.Player(name, account.chips))

    def _can_bet(self, chips: Fraction) -> bool:
        return chips >= least_bet(self._table.rules)

    def deal(self) -> bool:
        self.terminal.rule(f"Round {self._rounds + 1}")
        self._seat_bots()
        bets = [
            self._bet(seat, player) if player else None
            for seat, player in enumerate(self._table.players)
        ]
        if not any(bets):
            self.terminal.say("No one bet.")
            return False
        self._table.deal(bets)
        return True

    def _bet(self, seat: int, player: bj.Player) -> Fraction | None:
        if seat in self.bots:
            return bot_bet(self.bots[seat], self._table.view(seat))
        return self._ask_bet(player)

    def _ask_bet(self, player: bj.Player) -> Fraction | None:
        """Ask a person for a bet; ``None`` if they sit the round out."""
        rules = self._table.rules
        usual = nearest_bet(rules, self._usual_bets.get(player.name, _FIRST_BET), player.chips)

        def read(answer: str) -> Fraction | None:
            if answer.lower() == "out" or read_amount(answer) == 0:
                return None
            bet = read_bet(rules, player.name, player.chips, answer or usual)
            self._usual_bets[player.name] = bet
            return bet

        question = f"{player.name}, you have {chips_text(player.chips)}. Your bet (0 sits out)"
        return self.terminal.ask(f"{question} [{money_text(usual)}]:", read)

    def tell(self, event: object) -> None:
        screen.tell(self.terminal, self._table.view(None), event)

    def ask(self, seat: int, view: bj.View) -> bj.Action:
        screen.show_board(self.terminal, view)
        if offer := offer_text(view):
            self.terminal.say(offer)
        own_seat = view.seats[seat]
        name = screen.hand_name(own_seat, view.hand_index) if own_seat else ""
        choices = listing(_CHOICES[action] for action in view.legal_actions)
        action = self._ask_action(f"{name}: {choices}? (? for advice)", view)
        if self._has_trainer and own_seat:
            self._review(bj.advise(view), action, own_seat.bets[view.hand_index])
        return action

    def _ask_action(self, question: str, view: bj.View) -> bj.Action:
        """Ask for an action, giving advice as often as it is wanted first."""
        while True:
            action = self.terminal.ask(question, partial(self._read_action, view))
            if action is not None:
                return action
            screen.show_advice(self.terminal, bj.advise(view))

    def _review(self, advice: bj.Advice, action: bj.Action, bet: Fraction) -> None:
        """If an action was a mistake, say so and note what it costs."""
        share_of_bet = advice.cost(action)
        if share_of_bet > _LEAST_MISTAKE:
            chips = share_of_bet * float(bet)
            self._mistake_costs.append(chips)
            verdict = (
                f"Mistake: {advice.best} was best. To {action} costs {share_of_bet:.2%} of the bet "
                f"({chips:.2f} chips) on average."
            )
            self.terminal.say((verdict, "yellow"))

    def _read_action(self, view: bj.View, answer: str) -> bj.Action | None:
        """Return the legal action that an answer names, or ``None`` if it asks for advice."""
        if answer == "?":
            return None
        is_offer = view.phase is not bj.Phase.PLAY
        if is_offer and answer.lower() in ("y", "yes"):
            return view.legal_actions[0]  # An offer lists taking it before declining.
        try:
            action = bj.Action.parse(answer)
        except IllegalActionError:
            fault = f"{quote(answer)} is not one of the choices: " if answer else ""
            raise IllegalActionError(f"{fault}type the letter in brackets, or q to quit") from None
        if action not in view.legal_actions:
            raise IllegalActionError(_why_not(view, action))
        return action

    def finish(self) -> bool:
        view = self._table.view(None)
        self._rounds += 1
        self._save_profiles()
        screen.show_board(self.terminal, view)
        screen.show_results(self.terminal, view)
        for seat, player in enumerate(self._table.players):
            if player is not None and not self._can_bet(player.chips):
                self._table.leave(seat)
                reason = "cannot make the minimum bet" if player.chips else "is out of chips"
                self.terminal.say(f"{player.name} {reason} and leaves the table.")
        return any(player and player.name in self.people.names for player in self._table.players)

    def _lifetime_stats(self, name: str) -> bj.Stats:
        return self._earlier_stats.get(name, bj.Stats()) + self._table.stats[name]

    def _save_profiles(self) -> None:
        for seat in filter(None, self._table.view(None).seats):
            if seat.name in self.people.profiles:
                stats = self._lifetime_stats(seat.name)
                counts = {count: getattr(stats, count) for count in _COUNTS}
                # What is staked in an unfinished round is lost.
                forfeit = 0 if seat.results else sum(seat.bets) + seat.insurance
                usual_bet = self._usual_bets.get(seat.name)
                account = Account(seat.chips, usual_bet, stats.net - forfeit, counts)
                self.people.save(seat.name, _GAME, account)

    def sum_up(self) -> None:
        if self._table.turn is not None and self.people.profiles:
            self.terminal.say("Bets in an unfinished round are lost.")
            self._save_profiles()
        if not self._rounds:
            return
        records = self._table.stats | {
            f"{name} (all time)": self._lifetime_stats(name) for name in self._earlier_stats
        }
        rows: list[list[str | Text]] = [
            [name, *(str(getattr(stats, count)) for count in _COUNTS), signed(stats.net)]
            for name, stats in records.items()
        ]
        self.terminal.say()
        self.terminal.table(["Player", *(count.capitalize() for count in _COUNTS), "Net"], rows)
        if self._has_trainer:
            cost = f"costing {sum(self._mistake_costs):.2f} chips on average"
            self.terminal.say(f"Trainer: {plural(len(self._mistake_costs), 'mistake')}, {cost}.")
