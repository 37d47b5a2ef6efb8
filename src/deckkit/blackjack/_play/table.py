"""The table: seats, chips and bets around each round."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import deepcopy
from fractions import Fraction

import attrs

from deckkit import packs
from deckkit._support.checks import few, listing, plural, quote
from deckkit._support.money import Amount, Money, money_text, simplest, to_exact, to_money
from deckkit.arrays import Columns
from deckkit.blackjack._house.cached_rulings import Rulebook, rulebook
from deckkit.blackjack._house.enums import Action, Phase, read_action
from deckkit.blackjack._house.hand import Hand
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.shoe import Shoe
from deckkit.blackjack._play.events import Event, Result, read_log
from deckkit.blackjack._play.round import Round, result_of
from deckkit.blackjack._play.stats import Records, Stats
from deckkit.blackjack._play.view import Place, View
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.game import Bot, bot_for, checked_name, given_deck, name_at
from deckkit.randomness import RngLike

_NO_ROUND = "no round is in play: deal first"


def _chips(chips: Money) -> Fraction:
    return to_money("chips", chips, zero=True)


@attrs.frozen
class Player:
    """A name and some chips. It is frozen: the table keeps the running count.

    >>> bj.Player("Ada", chips=7.5)
    Player(name='Ada', chips=Fraction(15, 2))
    """

    name: str = attrs.field(converter=checked_name)
    chips: Fraction = attrs.field(default=Fraction(100), converter=_chips)


def check_bet(rules: Rules, player: Player, bet: Money) -> Fraction:
    """Return an opening bet as an exact amount, if a table with these rules would take it.

    If not, :class:`~deckkit.IllegalActionError` says why. Use it to refuse one player's bet
    before :meth:`Table.deal` takes them all.

    >>> bj.check_bet(bj.Rules(min_bet=5), bj.Player("Ada", chips=100), "7.50")
    Fraction(15, 2)
    """
    if not isinstance(player, Player):
        raise ArgumentError(f"expected a Player, not {quote(player)}")
    return to_exact(_checked_bet(rulebook(checked_rules(rules)), player.name, player.chips, bet))


def _checked_bet(book: Rulebook, player: str, chips: Amount, bet: object) -> Amount:
    if type(bet) is int and 0 < bet <= chips:
        amount: Amount = bet
    else:
        amount = simplest(to_money("a bet", bet, error=IllegalActionError))
    if amount > chips:
        reason = f"has only {money_text(chips)}"
    elif book.min_bet is not None and amount < book.min_bet:
        reason = f"the table minimum is {money_text(book.min_bet)}"
    elif book.max_bet is not None and amount > book.max_bet:
        reason = f"the table maximum is {money_text(book.max_bet)}"
    else:
        return amount
    raise IllegalActionError(f"{quote(player)} bets {money_text(amount)}, but {reason}")


class Table:
    """A blackjack table for any number of players, with the verbs of :class:`~deckkit.Game`.

    Cards go to each seat that bet, the dealer's upcard, each seat again, and the hole card. None
    is burned. ``deck`` replaces the shoe that ``rules`` and ``rng`` would make.

    >>> table = bj.Table(bj.Rules(), [bj.Player("Ada", 100)], deck=Deck.stacked("As 9c Kd 7h"))
    >>> table.deal([5])
    >>> table.results[0][0].outcome, float(table.stacks[0])
    (Outcome.BLACKJACK, 107.5)
    """

    def __init__(
        self,
        rules: Rules,
        players: Iterable[Player] = (),
        *,
        rng: RngLike = None,
        deck: Deck | None = None,
    ) -> None:
        self._rules = checked_rules(rules)
        deck = given_deck(deck, rng)
        self._shoe = Shoe(rules, Deck(decks=rules.decks, rng=rng) if deck is None else deck)
        self._names: list[str | None] = []
        self._stacks: list[Amount] = []
        self._records = Records()
        self._book = rulebook(rules)
        self._round = Round(self._book, self._shoe, self._stacks)
        if not isinstance(players, Iterable):
            raise ArgumentError(f"expected a list of players, not {quote(players)}")
        arrivals = few("players", players, packs.MOST_CARDS)
        if arrivals:
            self._check_room_for(len(arrivals))
        for player in arrivals:
            self.join(player)

    @property
    def rules(self) -> Rules:
        """The house rules."""
        return self._rules

    @property
    def game_id(self) -> int:
        """The ``rng`` that deals these cards again. It gives the shoe away, so no view has it."""
        return self._shoe.deck.game_id

    @property
    def players(self) -> tuple[Player | None, ...]:
        """Who is in each seat, with their chips now; ``None`` marks an empty seat."""
        return tuple(
            None if name is None else Player(name, chips)
            for name, chips in zip(self._names, self._stacks, strict=True)
        )

    @property
    def stacks(self) -> tuple[Fraction, ...]:
        """Each seat's chips, not counting those at stake."""
        return tuple(map(to_exact, self._stacks))

    @property
    def turn(self) -> int | None:
        """The seat to act, or ``None`` when the round is over."""
        return self._round.turn

    @property
    def hand(self) -> Hand:
        """The hand that is being played."""
        now = self._round
        if now.turn is None:
            raise IllegalActionError(_NO_ROUND)
        return now.boxes[now.box_index].hands[now.hand_index]

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """What that seat's cards and chips allow."""
        return self._round.legal

    @property
    def events(self) -> tuple[Event, ...]:
        """This round's events so far."""
        return read_log(self._round.log)

    @property
    def results(self) -> tuple[tuple[Result, ...], ...]:
        """By seat, the result of each hand; empty for all until the round is over."""
        results: list[tuple[Result, ...]] = [()] * len(self._names)
        for box in self._round.boxes:
            results[box.seat] = tuple(map(result_of, box.payouts))
        return tuple(results)

    @property
    def stats(self) -> dict[str, Stats]:
        """By name, the record of everyone who has sat here and was not forgotten on leaving."""
        return self._records.stats()

    def by_starting_hand(self) -> Columns:
        """Tabulate the rounds played, over all seats, by first two cards and upcard.

        The columns are ``hand``, ``upcard``, ``rounds``, ``frequency``, ``wins``, ``losses``,
        ``pushes`` (by the round's net) and ``mean`` (the net for each unit of opening bet).
        """
        return self._records.by_starting_hand()

    def join(self, player: Player) -> int:
        """Between rounds, seat a player in the first empty seat and return its index."""
        self._require_no_round("join")
        if not isinstance(player, Player):
            raise ArgumentError(f"expected a Player, not {quote(player)}")
        if player.name in self._names:
            raise ArgumentError(f"{quote(player.name)} is already at the table")
        self._check_room_for(self._seated() + 1)
        if None not in self._names:
            self._names.append(None)
            self._stacks.append(0)
        seat = self._names.index(None)
        self._names[seat], self._stacks[seat] = player.name, simplest(player.chips)
        self._records.enrol(player.name)
        return seat

    def leave(self, seat: int, *, forget: bool = False) -> Player:
        """Between rounds, empty a seat and return its player with their chips.

        Their record stays in :attr:`stats`, and goes on if the name joins again. ``forget`` drops
        it, which suits a table where strangers come and go.
        """
        self._require_no_round("leave")
        player = Player(name_at(seat, self._names), self._stacks[seat])
        self._names[seat], self._stacks[seat] = None, 0
        self._round.boxes = [box for box in self._round.boxes if box.seat != seat]
        if forget:
            self._records.forget(player.name)
        return player

    def add_chips(self, seat: int, chips: Money) -> None:
        """Between rounds, add to a seat's chips."""
        self._require_no_round("add chips")
        name_at(seat, self._names)
        self._stacks[seat] += simplest(to_money("chips", chips))

    def deal(self, bets: Iterable[Money | None]) -> None:
        """Start a round with a bet for each seat; ``None`` sits out, and suits an empty seat."""
        self._round.deal(self._checked_bets(bets))
        if self._round.turn is None:
            self._record()

    def play(self, action: Action | str) -> None:
        """Act for the seat whose turn it is, or raise :class:`~deckkit.IllegalActionError`."""
        now, chosen = self._round, action if type(action) is Action else read_action(action)
        if chosen is None or chosen not in now.legal:
            if now.turn is None:
                raise IllegalActionError(_NO_ROUND)
            fault = (
                f"{quote(action)} is not an action" if chosen is None else f"cannot {chosen} now"
            )
            pending = "" if now.phase is Phase.PLAY else f"the {now.phase} decision is pending, so "
            raise IllegalActionError(f"{fault}: {pending}choose {listing(now.legal)}")
        now.play(chosen)
        if now.turn is None:
            self._record()

    def play_round(
        self,
        bets: Iterable[Money | None],
        bots: Bot[View, Action] | Sequence[Bot[View, Action] | None],
    ) -> tuple[tuple[Result, ...], ...]:
        """Deal, let a bot for each seat (or one for all) play, and return :attr:`results`."""
        placed = self._checked_bets(bets)
        playing = {}
        for seat in placed:
            if (bot := bots if callable(bots) else bot_for(seat, bots)) is None:
                raise ArgumentError(f"seat {seat} bets but has no bot; play_bots waits for people")
            playing[seat] = bot
        now = self._round
        now.deal(placed)
        if now.turn is None:
            self._record()
        while now.turn is not None:
            self.play(playing[now.turn](self._view(now.turn)))
        return self.results

    def view(self, seat: int | None) -> View:
        """Return a frozen snapshot of what a seat, or with ``None`` a spectator, may know."""
        if seat is not None:
            name_at(seat, self._names)
        return self._view(seat)

    def _view(self, seat: int | None) -> View:
        now, shoe = self._round, self._shoe
        places: list[Place | None] = [None] * len(self._names)
        for box in now.boxes:
            places[box.seat] = (
                self._names[box.seat] or "",
                self._stacks[box.seat],
                tuple(box.hands),
                tuple(box.stakes),
                box.insurance,
                box.payouts,
            )
        if len(now.boxes) < len(places):
            for index, name in enumerate(self._names):
                if name is not None and places[index] is None:
                    places[index] = (name, self._stacks[index], (), (), 0, ())
        return View(
            self._rules,
            seat,
            now.turn,
            now.phase,
            now.hand_index,
            now.legal if seat == now.turn else (),
            now.turn is None and shoe.is_due(self._seated()),
            tuple(places),
            now.dealer,
            shoe.counts,
            shoe.discarded,
            now.face_up,
            tuple(now.log),
        )

    def _seated(self) -> int:
        return len(self._names) - self._names.count(None)

    def _check_room_for(self, players: int) -> None:
        if not self._shoe.deck.is_stacked:
            self._shoe.check_serves(players, self._shoe.size)

    def _require_no_round(self, verb: str) -> None:
        if self._round.turn is not None:
            raise IllegalActionError(f"cannot {verb} until the round is over")

    def _checked_bets(self, bets: Iterable[Money | None]) -> dict[int, Amount]:
        self._require_no_round("deal")
        if type(bets) is not list:
            if isinstance(bets, str | bytes | dict | set) or not isinstance(bets, Iterable):
                raise ArgumentError(f"expected a list with a bet for each seat, not {quote(bets)}")
            bets = few("bets", bets, packs.MOST_CARDS)
        if len(bets) != len(self._names):
            raise IllegalActionError(
                f"got {plural(len(bets), 'bet')} for {plural(len(self._names), 'seat')}; "
                "None sits out"
            )
        placed = {}
        for seat, bet in enumerate(bets):
            if bet is not None:
                placed[seat] = _checked_bet(
                    self._book, name_at(seat, self._names), self._stacks[seat], bet
                )
        if not placed:
            raise IllegalActionError("at least one seat must bet")
        return placed

    def _record(self) -> None:
        for box in self._round.boxes:
            self._records.add(self._names[box.seat] or "", box, self._round.dealer[:1])

    def __copy__(self) -> Table:
        return deepcopy(self)

    def __repr__(self) -> str:
        state = "between rounds" if self.turn is None else f"seat {self.turn} to act"
        return f"<Table: {self._rules}; {plural(self._seated(), 'player')}, {state}>"
