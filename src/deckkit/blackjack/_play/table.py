"""The blackjack table: the seats, chips and bets around each round.

The table checks what it is given, and leaves the play itself to a ``Round``.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from fractions import Fraction
from typing import Self

from deckkit import packs
from deckkit._core.base_game import NO_ROUND, ROUND_ATTRIBUTES, CannotReplay, deck_for_game
from deckkit._core.copying import Memo
from deckkit._core.seats import BaseTable, Seats
from deckkit._support.checks import list_at_most, plural, quote
from deckkit._support.money import Amount, Money, money_text, simplest, to_exact, to_money
from deckkit._support.saved import Saved
from deckkit.arrays import Columns
from deckkit.blackjack._house.cached_rulings import rulebook
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.hand import Hand
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import pack
from deckkit.blackjack._house.shoe import Shoe
from deckkit.blackjack._play.events import Event, Result, result_of
from deckkit.blackjack._play.player import (
    Player,
    SideBetsLike,
    Wagers,
    checked_bet,
    checked_wagers,
    loaded_wagers,
    saved_wagers,
)
from deckkit.blackjack._play.round import Round
from deckkit.blackjack._play.sampling import sampled_round
from deckkit.blackjack._play.stats import Records, Stats, saved_amount
from deckkit.blackjack._play.view import View
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, FormatError, IllegalActionError
from deckkit.game import Bot, bot_for
from deckkit.randomness import RngLike

_NO_CARDS = Deck.stacked("", rng=0)

_Start = tuple[Seats[Amount], Shoe, dict[int, Amount], dict[int, Wagers] | None]
"""The seats and the shoe as the last round left them, and each seat's bet and side bets."""


class Table(BaseTable[Rules, View, Action, tuple[Action, ...], Event, Fraction]):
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

    _this_round: Round
    _shared_with_copies = ROUND_ATTRIBUTES | {"_records", "_rulebook"}

    def __init__(
        self,
        rules: Rules,
        players: Iterable[Player] = (),
        *,
        rng: RngLike = None,
        deck: Deck | None = None,
    ) -> None:
        deck = deck_for_game(pack(checked_rules(rules)), rng, deck, rules.decks)
        self._rulebook = rulebook(rules)
        super().__init__(rules, deck, Round(self._rulebook, Shoe(rules, deck), Seats([], [])))
        self._records = Records()
        """Every round but the last, which can be undone until a deal or a change of seats."""
        self._shares_records = False
        """Whether a copy of the table has the very same records."""
        self._is_recorded = True
        """Whether the last round is in the records after all."""
        if not isinstance(players, Iterable):
            raise ArgumentError(f"expected a list of players, not {quote(players)}")
        arrivals = list_at_most("players", players, packs.MOST_CARDS)
        if arrivals:
            self._check_room_for(len(arrivals))
        for player in arrivals:
            self.join(player)

    @property
    def players(self) -> tuple[Player | None, ...]:
        """Who is in each seat, with their chips now; ``None`` marks an empty seat."""
        return tuple(
            None if name is None else Player(name, chips)
            for name, chips in zip(
                self._this_round.seating.names, self._this_round.seating.stacks, strict=True
            )
        )

    @property
    def stacks(self) -> tuple[Fraction, ...]:
        """Each seat's chips, not counting those at stake."""
        return tuple(map(to_exact, self._this_round.seating.stacks))

    @property
    def hand(self) -> Hand:
        """The hand that is being played."""
        current = self._this_round
        if current.turn is None:
            raise IllegalActionError(NO_ROUND)
        return current.boxes[current.box_index].hands[current.hand_index]

    @property
    def results(self) -> tuple[tuple[Result, ...], ...]:
        """By seat, the result of each hand; empty for all until the round is over."""
        results: list[tuple[Result, ...]] = [()] * len(self._this_round.seating.names)
        for box in self._this_round.boxes:
            results[box.seat] = tuple(map(result_of, box.payouts))
        return tuple(results)

    @property
    def stats(self) -> dict[str, Stats]:
        """By name, the record of everyone who has sat here and was not forgotten on leaving."""
        return self._records_so_far().stats()

    def by_starting_hand(self) -> Columns:
        """Tabulate the rounds played, over all seats, by first two cards and upcard.

        The columns are ``hand``, ``upcard``, ``rounds``, ``frequency``, ``wins``, ``losses``,
        ``pushes`` (by the round's net) and ``mean`` (the net for each unit of opening bet).
        """
        return self._records_so_far().by_starting_hand()

    def join(self, player: Player) -> int:
        """Between rounds, seat a player in the first empty seat and return its index."""
        self._require_round_over("join")
        if not isinstance(player, Player):
            raise ArgumentError(f"expected a Player, not {quote(player)}")
        if player.name in self._records.seated:
            raise ArgumentError(f"{quote(player.name)} is already at the table")
        self._check_room_for(self._this_round.seating.count_players() + 1)
        self._close_round()
        self._own_records().enrol(player.name)
        return self._this_round.seating.join(player.name, simplest(player.chips))

    def leave(self, seat: int, *, forget: bool = False) -> Player:
        """Between rounds, empty a seat and return its player with their chips.

        Their record stays in :attr:`stats`, and goes on if the name joins again. ``forget`` drops
        it, which suits a table where strangers come and go.
        """
        self._require_round_over("leave")
        seating = self._this_round.seating
        seat = seating.taken(seat)
        # Made before the seat is emptied, since Player refuses a stack that has grown too large.
        player = Player(seating.names[seat] or "", seating.stacks[seat])
        self._close_round()
        self._empty_seat(seat)
        self._this_round.shoe.entered -= {seat}
        self._own_records().seated.remove(player.name)
        if forget:
            self._own_records().forget(player.name)
        return player

    def add_chips(self, seat: int, chips: Money) -> None:
        """Between rounds, add to a seat's chips."""
        self._require_round_over("add chips")
        seat = self._this_round.seating.taken(seat)
        amount = simplest(to_money("chips", chips))
        self._close_round()
        self._this_round.seating.add_chips(seat, amount)

    def must_wait(self, seat: int) -> bool:
        """Whether a seat may not bet beside the others until the shuffle.

        That is so where the rules forbid entry in mid-shoe, for one who missed the last round. If
        only such seats bet, the dealer shuffles for them.
        """
        seating, shoe = self._this_round.seating, self._this_round.shoe
        is_outside = bool(shoe.entered) and seating.taken(seat) not in shoe.entered
        return is_outside and not shoe.is_due(len(shoe.entered))

    def deal(
        self,
        bets: Iterable[Money | None],
        *,
        side_bets: Iterable[SideBetsLike | None] | None = None,
    ) -> None:
        """Start a round with a bet for each seat. Give ``None`` if it is empty or sits out.

        ``side_bets`` has an item for each seat too: ``None``, or amounts by :class:`SideBet` or
        its name, as in ``{"21+3": 5}``. They are settled with the hands, and have no limits.
        """
        self._start_round(self._checked_bets(bets), side_bets)

    def play_round(
        self,
        bets: Iterable[Money | None],
        bots: Bot[View, Action] | Sequence[Bot[View, Action] | None],
        *,
        side_bets: Iterable[SideBetsLike | None] | None = None,
    ) -> tuple[tuple[Result, ...], ...]:
        """Deal, let a bot for each seat (or one for all) play, and return :attr:`results`."""
        placed = self._checked_bets(bets)
        bot_at = {}
        for seat in placed:
            bot = bots if callable(bots) else bot_for(seat, bots)
            if bot is None:
                raise ArgumentError(f"seat {seat} bets but has no bot; play_bots waits for people")
            bot_at[seat] = bot
        self._start_round(placed, side_bets)
        current = self._this_round
        while current.turn is not None:
            self.play(bot_at[current.turn](current.view(current.turn, self)))
        return self.results

    def _start_round(self, bets: dict[int, Amount], side_bets: object) -> None:
        """Deal, and only then put the round before into the records, since dealing may fail."""
        last = self._this_round
        wagers = None if side_bets is None else checked_wagers(side_bets, bets, last.seating)
        self._deal_from((last.seating, last.shoe, bets, wagers))
        if self._is_recorded:
            self._is_recorded = False
        else:
            (self._own_records() if self._shares_records else self._records).add(last)

    def _round_from(self, start: _Start) -> Round:
        seating, shoe, bets, wagers = start
        dealt = Round(self._rulebook, shoe.copy(self._deck), seating.for_next_round())
        if not self._rules.mid_shoe_entry:
            dealt.shoe.must_shuffle |= not shoe.entered.issuperset(bets)
            dealt.shoe.entered = frozenset(bets)
        dealt.deal(bets, wagers)
        return dealt

    @classmethod
    def sampled_from(cls, view: View, rng: RngLike = None) -> Table:
        table = Table(view.rules, deck=_NO_CARDS)
        table._sit_down_at(sampled_round(view, rng))
        return table

    def _sit_down_at(self, sampled: Round) -> None:
        self._deck = sampled.shoe.deck
        self._take_up_sample(sampled)
        for name in filter(None, sampled.seating.names):
            self._records.enrol(name)
        self._is_recorded = sampled.turn is None

    def _fields_to_save(self, start: _Start | None, deck: Deck) -> dict[str, object]:
        seating, shoe, bets, wagers = start or (None, self._this_round.shoe, {}, None)
        fields = shoe.saved_fields(deck)
        if fields is None:
            raise CannotReplay(self._replay_may_differ)
        fields |= self._seats_to_save(seating) | self._records.saved_fields()
        if seating is not None:
            seats = range(len(seating.names))
            fields["bets"] = [bets.get(seat) for seat in seats]
            if wagers:
                fields["side_bets"] = [saved_wagers(wagers.get(seat, ())) for seat in seats]
        return fields

    def _load_before_deal(self, saved: Saved, deck: Deck) -> None:
        Table.__init__(self, saved.get("rules", Rules), deck=deck)
        self._this_round.shoe.load(saved)
        self._load_seats(saved)

    def _deal_as_saved(self, saved: Saved) -> None:
        bets = self._checked_bets(saved.get("bets", list[int | Fraction | None]))
        rows_by_seat = saved.optional("side_bets", list[list[dict[str, object]]])
        self._start_round(bets, None if rows_by_seat is None else map(loaded_wagers, rows_by_seat))

    def _load_after_actions(self, saved: Saved) -> None:
        super()._load_after_actions(saved)
        seating = self._this_round.seating
        self._is_recorded |= seating.have_changed
        self._records = Records.from_saved_fields(saved)
        self._records.seated = set(filter(None, seating.names))
        if not self._records.seated <= self._records.stats().keys():
            raise FormatError("a player at the table has no record")

    def _saved_chips(self, chips: object) -> Amount:
        amount = saved_amount(chips)
        if amount < 0:
            raise FormatError(f"a stack cannot be {money_text(amount)}")
        return amount

    def _check_seats(self, seats: Seats[Amount]) -> None:
        names = list(filter(None, seats.names))
        if len(set(names)) < len(names):
            raise FormatError("two players have the same name")
        if names:
            self._check_room_for(len(names))

    def _check_room_for(self, players: int) -> None:
        """Raise if the shoe is too small to start a round for this many players."""
        if not self._deck.is_stacked:
            shoe = self._this_round.shoe
            shoe.check_serves(players, shoe.size)

    def _checked_bets(self, bets: Iterable[Money | None]) -> dict[int, Amount]:
        """Return the bet of each seat that plays, or raise if the round cannot be dealt."""
        if self._this_round.turn is not None:  # Tested here too, to save every deal a call.
            self._require_round_over("deal")
        seating = self._this_round.seating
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
                name = seating.names[seat]
                if name is None:
                    raise ArgumentError(f"no one is in seat {seat}")
                placed[seat] = checked_bet(self._rulebook, name, seating.stacks[seat], bet)
        if not placed:
            raise IllegalActionError("at least one seat must bet")
        if self._this_round.shoe.entered:
            waiting = list(filter(self.must_wait, placed))
            if 0 < len(waiting) < len(placed):
                name = quote(seating.names[waiting[0]])
                raise IllegalActionError(f"{name} must wait for the shuffle: no mid-shoe entry")
        return placed

    def _close_round(self) -> None:
        """Put the last round into the records for good, before the seats change."""
        self._this_round.forget_snapshots()
        if not self._is_recorded:
            self._own_records().add(self._this_round)
            self._is_recorded = True

    def _own_records(self) -> Records:
        """Return the records in order to change them, first copying them if they are shared."""
        if self._shares_records:
            self._records = self._records.__copy__()
            self._shares_records = False
        return self._records

    def _records_so_far(self) -> Records:
        """Return the records with every finished round in them."""
        if self._is_recorded or self._this_round.turn is not None:
            return self._records
        records = copy(self._records)
        records.add(self._this_round)
        return records

    def __deepcopy__(self, memo: Memo) -> Self:
        self._shares_records = True
        return super().__deepcopy__(memo)

    def __repr__(self) -> str:
        state = "between rounds" if self.turn is None else f"seat {self.turn} to act"
        players = plural(self._this_round.seating.count_players(), "player")
        return f"<Table: {self._rules}; {players}, {state}>"
