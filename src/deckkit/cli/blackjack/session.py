"""Rounds of blackjack between people and bots, with advice and a trainer."""

from fractions import Fraction
from functools import partial

import attrs
from rich.text import Text

from deckkit import blackjack as bj
from deckkit._core.seats import bot_name
from deckkit._frontends.chips import (
    chips_text,
    least_bet,
    nearest_bet,
    offer_text,
    read_amount,
    read_bet,
)
from deckkit._frontends.stock_bots import BotKind, bot_bet, make_bot
from deckkit._frontends.wording import action_name
from deckkit._support.checks import listing, plural
from deckkit._support.money import money_text
from deckkit.cli.blackjack import screen
from deckkit.cli.blackjack.sitting import Sitting
from deckkit.cli.shared.people import People
from deckkit.cli.shared.profiles import Account
from deckkit.cli.shared.session import Session
from deckkit.cli.shared.terminal import printable, signed
from deckkit.errors import IllegalActionError

_FIRST_BET = Fraction(10)
_LEAST_MISTAKE = 1e-9  # A smaller cost is a tie between two plays, blurred by rounding.
_COUNTS = [name for name in attrs.fields_dict(bj.Stats) if name != "net"]


def _why_not(view: bj.View, action: bj.Action) -> str:
    """Say why an action is not legal now."""
    if view.phase is not bj.Phase.PLAY:
        return f"answer the offer of {view.phase} first"
    seat = view.seats[view.seat or 0]
    needs_chips = action in (bj.Action.DOUBLE, bj.Action.SPLIT)
    if (
        seat
        and needs_chips
        and seat.chips < seat.bets[view.hand_index] + seat.free_bets[view.hand_index]
    ):
        return f"you have too few chips to {action}"
    return f"this hand may not {action}"


class BlackjackSession(Session[bj.View, bj.Action]):
    """Rounds of blackjack at one table, which a player leaves when they cannot bet."""

    account_name = "blackjack"

    def __init__(self, people: People, table: bj.Table, sitting: Sitting) -> None:
        super().__init__(people, table, table.game_id)
        self.title = screen.title(table.rules)
        self._table = table
        self._sitting = sitting
        for seat, kind in sitting.bots.items():
            self._start_bot(seat, kind)
        if not sitting.accounts:  # In a resumed game they have their seats already.
            for name in people.names:
                self.seat_person(name)

    def _start_bot(self, seat: int, kind: BotKind) -> None:
        rules = self._table.rules
        self.bots[seat] = make_bot(kind, rules, bj.basic_strategy(rules))

    def _seat_bots(self) -> None:
        sitting = self._sitting
        for kind in sitting.waiting_bots:
            seat = self._table.join(bj.Player(bot_name(kind, self._table.stats), sitting.buy_in))
            sitting.bots[seat] = kind
            self._start_bot(seat, kind)
        sitting.waiting_bots = []

    def seat_person(self, name: str) -> None:
        account = self.open_account(name, self._sitting.buy_in, least_bet(self._table.rules))
        self._sitting.accounts[name] = account
        self._table.join(bj.Player(name, account.chips))

    def saved_fields(self) -> dict[str, object]:
        return self._sitting.to_fields(self._table)

    def is_finished(self) -> bool:
        can_play = [
            player
            for seat, player in enumerate(self._table.players)
            if player and seat not in self.bots and self._can_bet(player.chips)
        ]
        return bool(self.people.names) and not can_play

    def show_position(self) -> None:
        if self._table.turn is not None:
            self.terminal.rule(f"Round {self._sitting.rounds + 1}")
        elif self.people.names:
            self._dismiss_those_who_cannot_bet()  # A program's table may still seat them.
            screen.show_chips(self.terminal, self._table.players, self._sitting.bets)

    def _can_bet(self, chips: Fraction) -> bool:
        return chips >= least_bet(self._table.rules)

    def deal(self) -> bool:
        sitting = self._sitting
        self.terminal.rule(f"Round {sitting.rounds + 1}")
        self._seat_bots()
        players = self._table.players
        for seat in range(len(sitting.bets), len(players)):
            self.save()
            player = players[seat]
            sitting.bets.append(self._bet(seat, player) if player else None)
        bets, sitting.bets = sitting.bets, []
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
        account = self._sitting.accounts[player.name]
        usual = nearest_bet(rules, account.usual_bet or _FIRST_BET, player.chips)

        def read(answer: str) -> Fraction | None:
            if answer.lower() == "out" or read_amount(answer) == 0:
                return None
            return read_bet(rules, player.name, player.chips, answer or usual)

        name = printable(player.name)
        question = f"{name}, you have {chips_text(player.chips)}. Your bet (0 sits out)"
        bet = self.terminal.ask(f"{question} [{money_text(usual)}]:", read)
        if bet is not None:
            self._sitting.accounts[player.name] = attrs.evolve(account, usual_bet=bet)
        return bet

    def tell(self, event: object) -> None:
        screen.tell(self.terminal, self._table.view(None), event)

    def ask(self, seat: int, view: bj.View) -> bj.Action:
        screen.show_board(self.terminal, view)
        if offer := offer_text(view):
            self.terminal.say(offer)
        own_seat = view.seats[seat]
        name = screen.hand_name(own_seat, view.hand_index) if own_seat else ""
        choices = listing(screen.choice_text(action, view) for action in view.legal_actions)
        action = self._ask_action(f"{name}: {choices}? (? for advice)", view)
        if self._sitting.has_trainer and own_seat:
            self._review(view, action, own_seat.opening_bet)
        return action

    def passive_action(self, view: bj.View) -> bj.Action:
        return bj.Action.STAND if view.phase is bj.Phase.PLAY else bj.Action.DECLINE

    def _ask_action(self, question: str, view: bj.View) -> bj.Action:
        """Ask for an action, giving advice as often as it is wanted first."""
        while True:
            action = self.terminal.ask(question, partial(self._read_action, view))
            if action is not None:
                return action
            screen.show_advice(self.terminal, bj.advise(view), view)

    def _review(self, view: bj.View, action: bj.Action, bet: Fraction) -> None:
        """If an action was a mistake, say so and note what it costs."""
        advice = bj.advise(view)
        share_of_bet = advice.cost(action)
        if share_of_bet > _LEAST_MISTAKE:
            chips = share_of_bet * float(bet)
            self._sitting.mistakes += 1
            self._sitting.mistake_cost += chips
            best, chosen = (action_name(view, play) for play in (advice.best, action))
            verdict = (
                f"Mistake: {best} was best. To {chosen} costs {share_of_bet:.2%} of the bet "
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
        action = screen.read_action(answer)
        if action not in view.legal_actions:
            raise IllegalActionError(_why_not(view, action))
        return action

    def finish(self) -> bool:
        view = self._table.view(None)
        self._sitting.rounds += 1
        screen.show_board(self.terminal, view)
        screen.show_results(self.terminal, view)
        self._dismiss_those_who_cannot_bet()
        return not self.is_finished()

    def _dismiss_those_who_cannot_bet(self) -> None:
        for seat, player in enumerate(self._table.players):
            if player is not None and not self._can_bet(player.chips):
                self._table.leave(seat)
                reason = "cannot make the minimum bet" if player.chips else "is out of chips"
                self.terminal.say(f"{printable(player.name)} {reason} and leaves the table.")

    def _lifetime_stats(self, name: str) -> bj.Stats:
        opening = self._sitting.accounts[name]
        counts = {count: opening.counts.get(count, 0) for count in _COUNTS}
        return bj.Stats(net=opening.net, **counts) + self._table.stats[name]

    def accounts(self) -> dict[str, Account]:
        at_stake = {
            seat.name: sum(seat.bets) + seat.insurance + sum(bet for _, bet in seat.side_bets)
            for seat in self._table.view(None).seats
            if seat and not seat.results
        }
        accounts = {}
        for name in self.people.profiles:
            opening = self._sitting.accounts[name]
            stats = self._lifetime_stats(name)
            net = stats.net - at_stake.get(name, 0)
            # Worked out from the record, since someone who has left has no chips at the table.
            chips = max(Fraction(0), opening.chips + net - opening.net)
            counts = {count: getattr(stats, count) for count in _COUNTS}
            accounts[name] = Account(chips, opening.usual_bet, net, counts)
        return accounts

    def sum_up(self) -> None:
        sitting = self._sitting
        if self._table.turn is not None and self.people.profiles:
            self.terminal.say("Bets in an unfinished round stay on the table until you resume.")
        if not sitting.rounds:
            return
        records = self._table.stats | {
            f"{name} (all time)": self._lifetime_stats(name)
            for name, opening in sitting.accounts.items()
            if opening.counts
        }
        rows: list[list[str | Text]] = [
            [printable(name), *(str(getattr(stats, count)) for count in _COUNTS), signed(stats.net)]
            for name, stats in records.items()
        ]
        self.terminal.say()
        self.terminal.table(["Player", *(count.capitalize() for count in _COUNTS), "Net"], rows)
        if sitting.has_trainer:
            cost = f"costing {sitting.mistake_cost:.2f} chips on average"
            self.terminal.say(f"Trainer: {plural(sitting.mistakes, 'mistake')}, {cost}.")
