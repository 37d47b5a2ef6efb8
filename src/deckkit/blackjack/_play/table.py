"""The blackjack table: the seats, chips and bets around each round.

The table checks what it is given, and leaves the play itself to a ``Round``.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import deepcopy
from fractions import Fraction

import attrs

from deckkit import packs
from deckkit._seating import Seating, checked_name, given_deck
from deckkit._support.checks import list_at_most, listing, plural, quote
from deckkit._support.money import Amount, Money, money_text, simplest, to_exact, to_money
from deckkit.arrays import Columns
from deckkit.blackjack._house.cached_rulings import Rulebook, rulebook
from deckkit.blackjack._house.enums import Action, Phase, read_action
from deckkit.blackjack._house.hand import Hand
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.shoe import Shoe
from deckkit.blackjack._play.events import Event, Result, result_of
from deckkit.blackjack._play.round import Round
from deckkit.blackjack._play.stats import Records, Stats
from deckkit.blackjack._play.view import RawSeat, View
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.game import Bot, bot_for
from deckkit.randomness import RngLike

_NO_ROUND = "no round is in play: deal first"


def _chips(chips: Money) -> Fraction:
    return to_money("chips", chips, zero=True)


@attrs.frozen
class Player:
    """A name and some chips. It never changes: :attr:`Table.players` has the current chips.

    >>> from deckkit import blackjack as bj
    >>> bj.Player("Ada", chips=7.5)
    Player(name='Ada', chips=Fraction(15, 2))
    """

    name: str = attrs.field(converter=checked_name)
    chips: Fraction = attrs.field(default=Fraction(100), converter=_chips)


def check_bet(rules: Rules, player: Player, bet: Money) -> Fraction:
    """Return an opening bet as an exact amount, if a table with these rules would take it.

    If not, :class:`~deckkit.IllegalActionError` says why. Use it to refuse one player's bet
    before :meth:`Table.deal` takes them all.

    >>> from deckkit import blackjack as bj
    >>> bj.check_bet(bj.Rules(min_bet=5), bj.Player("Ada", chips=100), "7.50")
    Fraction(15, 2)
    """
    if not isinstance(player, Player):
        raise ArgumentError(f"expected a Player, not {quote(player)}")
    return to_exact(_checked_bet(rulebook(checked_rules(rules)), player.name, player.chips, bet))


def _checked_bet(house: Rulebook, name: str, chips: Amount, bet: object) -> Amount:
    if type(bet) is int and 0 < bet <= chips:  # The usual bet needs no conversion.
        amount: Amount = bet
    else:
        amount = simplest(to_money("a bet", bet, error=IllegalActionError))
    if amount > chips:
        reason = f"has only {money_text(chips)}"
    elif house.min_bet is not None and amount < house.min_bet:
        reason = f"the table minimum is {money_text(house.min_bet)}"
    elif house.max_bet is not None and amount > house.max_bet:
        reason = f"the table maximum is {money_text(house.max_bet)}"
    else:
        return amount
    raise IllegalActionError(f"{quote(name)} bets {money_text(amount)}, but {reason}")


class Table:
    """A blackjack table for any number of players, with the verbs of :class:`~deckkit.Game`.

    Cards go to each seat that bet, the dealer's upcard, each seat again, and the hole card. None
    is burned. ``deck`` replaces the shoe that ``rules`` and ``rng`` would make.

    >>> from deckkit import Deck
    >>> from deckkit import blackjack as bj
    >>> deck = Deck.stacked("As 9c Kd 7h")
    >>> table = bj.Table(bj.Rules(), [bj.Player("Ada", 100)], deck=deck)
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
        self._seating: Seating[Amount] = Seating()
        self._records = Records()
        self._rulebook = rulebook(rules)
        self._round = Round(self._rulebook, self._shoe, self._seating.stacks)
        if not isinstance(players, Iterable):
            raise ArgumentError(f"expected a list of players, not {quote(players)}")
        arrivals = list_at_most("players", players, packs.MOST_CARDS)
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
            for name, chips in zip(self._seating.names, self._seating.stacks, strict=True)
        )

    @property
    def stacks(self) -> tuple[Fraction, ...]:
        """Each seat's chips, not counting those at stake."""
        return tuple(map(to_exact, self._seating.stacks))

    @property
    def turn(self) -> int | None:
        """The seat to act, or ``None`` when the round is over."""
        return self._round.turn

    @property
    def hand(self) -> Hand:
        """The hand that is being played."""
        current = self._round
        if current.turn is None:
            raise IllegalActionError(_NO_ROUND)
        return current.boxes[current.box_index].hands[current.hand_index]

    @property
    def legal_actions(self) -> tuple[Action, ...]:
        """What that seat's cards and chips allow."""
        return self._round.legal

    @property
    def events(self) -> tuple[Event, ...]:
        """This round's events so far."""
        return self._round.log.seen_by(None)

    @property
    def results(self) -> tuple[tuple[Result, ...], ...]:
        """By seat, the result of each hand; empty for all until the round is over."""
        results: list[tuple[Result, ...]] = [()] * len(self._seating.names)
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
        if player.name in self._seating.names:
            raise ArgumentError(f"{quote(player.name)} is already at the table")
        self._check_room_for(self._seating.count_players() + 1)
        seat = self._seating.first_empty_seat()
        self._seating.join(seat, player.name, simplest(player.chips))
        self._records.enrol(player.name)
        return seat

    def leave(self, seat: int, *, forget: bool = False) -> Player:
        """Between rounds, empty a seat and return its player with their chips.

        Their record stays in :attr:`stats`, and goes on if the name joins again. ``forget`` drops
        it, which suits a table where strangers come and go.
        """
        self._require_no_round("leave")
        # Made before the seat is emptied, since Player refuses a stack that has grown too large.
        player = Player(self._seating.name_at(seat), self._seating.stacks[seat])
        self._seating.leave(seat)
        self._round.boxes = [box for box in self._round.boxes if box.seat != seat]
        if forget:
            self._records.forget(player.name)
        return player

    def add_chips(self, seat: int, chips: Money) -> None:
        """Between rounds, add to a seat's chips."""
        self._require_no_round("add chips")
        self._seating.name_at(seat)
        self._seating.stacks[seat] += simplest(to_money("chips", chips))

    def deal(self, bets: Iterable[Money | None]) -> None:
        """Start a round with a bet for each seat. Give ``None`` if it is empty or sits out."""
        self._round.deal(self._checked_bets(bets))
        if self._round.turn is None:
            self._record()

    def play(self, action: Action | str) -> None:
        """Act for the seat whose turn it is, or raise :class:`~deckkit.IllegalActionError`."""
        current = self._round
        chosen = action if type(action) is Action else read_action(action)
        if chosen is None or chosen not in current.legal:
            raise IllegalActionError(self._why_refused(action, chosen))
        current.play(chosen)
        if current.turn is None:
            self._record()

    def play_round(
        self,
        bets: Iterable[Money | None],
        bots: Bot[View, Action] | Sequence[Bot[View, Action] | None],
    ) -> tuple[tuple[Result, ...], ...]:
        """Deal, let a bot for each seat (or one for all) play, and return :attr:`results`."""
        placed = self._checked_bets(bets)
        bot_at = {}
        for seat in placed:
            bot = bots if callable(bots) else bot_for(seat, bots)
            if bot is None:
                raise ArgumentError(f"seat {seat} bets but has no bot; play_bots waits for people")
            bot_at[seat] = bot
        current = self._round
        current.deal(placed)
        if current.turn is None:
            self._record()
        while current.turn is not None:
            view = self._view(current.turn)
            self.play(bot_at[current.turn](view))
        return self.results

    def view(self, seat: int | None) -> View:
        """Return a frozen snapshot of what a seat, or with ``None`` a spectator, may know."""
        if seat is not None:
            self._seating.name_at(seat)
        return self._view(seat)

    def _view(self, seat: int | None) -> View:
        """Make the view of a seat that is known to be taken."""
        current = self._round
        shoe = self._shoe
        names, stacks = self._seating.names, self._seating.stacks
        raw_seats: list[RawSeat | None] = [None] * len(names)
        for box in current.boxes:
            raw_seats[box.seat] = (
                names[box.seat] or "",
                stacks[box.seat],
                tuple(box.hands),
                tuple(box.stakes),
                box.insurance,
                box.payouts,
            )
        if len(current.boxes) < len(names):  # Some seats are empty or sit out.
            for index, name in enumerate(names):
                if name is not None and raw_seats[index] is None:
                    raw_seats[index] = (name, stacks[index], (), (), 0, ())
        shuffle_due = current.turn is None and shoe.is_due(self._seating.count_players())
        return View(  # Keywords would be slower, and a bot gets a view for every decision.
            self._rules,
            seat,
            current.turn,
            current.phase,
            current.hand_index,
            current.legal if seat == current.turn else (),
            shuffle_due,
            tuple(raw_seats),
            current.dealer,
            shoe.counts,
            shoe.discarded,
            current.face_up,
            tuple(current.log),
        )

    def _why_refused(self, given: object, action: Action | None) -> str:
        """Word the refusal of what :meth:`play` was given, which it read as ``action``."""
        current = self._round
        if current.turn is None:
            return _NO_ROUND
        fault = f"{quote(given)} is not an action" if action is None else f"cannot {action} now"
        advice = f"choose {listing(current.legal)}"
        if current.phase is not Phase.PLAY:
            advice = f"the {current.phase} decision is pending, so {advice}"
        return f"{fault}: {advice}"

    def _check_room_for(self, players: int) -> None:
        """Raise if the shoe is too small to start a round for this many players."""
        if not self._shoe.deck.is_stacked:
            self._shoe.check_serves(players, self._shoe.size)

    def _require_no_round(self, verb: str) -> None:
        if self._round.turn is not None:
            raise IllegalActionError(f"cannot {verb} until the round is over")

    def _checked_bets(self, bets: Iterable[Money | None]) -> dict[int, Amount]:
        """Return the bet of each seat that plays, or raise if the round cannot be dealt."""
        self._require_no_round("deal")
        seating = self._seating
        if type(bets) is not list:
            if isinstance(bets, str | bytes | dict | set) or not isinstance(bets, Iterable):
                raise ArgumentError(f"expected a list with a bet for each seat, not {quote(bets)}")
            bets = list_at_most("bets", bets, packs.MOST_CARDS)
        if len(bets) != len(seating.names):
            raise IllegalActionError(
                f"got {plural(len(bets), 'bet')} for {plural(len(seating.names), 'seat')}; "
                "None sits out"
            )
        placed = {}
        for seat, bet in enumerate(bets):
            if bet is not None:
                name = seating.name_at(seat)
                placed[seat] = _checked_bet(self._rulebook, name, seating.stacks[seat], bet)
        if not placed:
            raise IllegalActionError("at least one seat must bet")
        return placed

    def _record(self) -> None:
        """Add the round that has just ended to the statistics."""
        upcard = self._round.dealer[:1]
        for box in self._round.boxes:
            self._records.add(self._seating.names[box.seat] or "", box, upcard)

    def __copy__(self) -> Table:
        return deepcopy(self)

    def __repr__(self) -> str:
        state = "between rounds" if self.turn is None else f"seat {self.turn} to act"
        players = plural(self._seating.count_players(), "player")
        return f"<Table: {self._rules}; {players}, {state}>"
