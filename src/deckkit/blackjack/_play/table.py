"""The blackjack table: the seats, chips and bets around each round.

The table checks what it is given, and leaves the play itself to a ``Round``.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from fractions import Fraction
from functools import partial
from typing import Self, TypeAlias

from deckkit import packs
from deckkit._copying import Memo, QuickToCopy
from deckkit._event_log import Entry
from deckkit._replaying import DECK_WAS_CHANGED, ReplayingTable, play_saved
from deckkit._seating import Seating, given_deck
from deckkit._support.checks import list_at_most, listing, plural, quote
from deckkit._support.money import Amount, Money, money_text, simplest, to_exact, to_money
from deckkit._support.saved import Saved
from deckkit.arrays import Columns
from deckkit.blackjack._house.cached_rulings import rulebook
from deckkit.blackjack._house.enums import Action, Phase, read_action
from deckkit.blackjack._house.hand import Hand
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import pack
from deckkit.blackjack._house.shoe import Shoe, ShoeMark
from deckkit.blackjack._play.events import Acted, Event, Result, result_of
from deckkit.blackjack._play.player import Player, checked_bet
from deckkit.blackjack._play.round import Box, Round
from deckkit.blackjack._play.sampling import sample_shoe, sampled_round
from deckkit.blackjack._play.side_wagers import (
    SideBetsLike,
    Wagers,
    checked_wagers,
    loaded_wagers,
    saved_wagers,
)
from deckkit.blackjack._play.snapshots import MOST_SEATS_COPIED, PhaseSnapshots, raw_seats
from deckkit.blackjack._play.stats import Records, Stats, saved_amount
from deckkit.blackjack._play.view import RawSeat, View
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, FormatError, IllegalActionError
from deckkit.game import Bot, bot_for
from deckkit.randomness import RngLike

_NO_CARDS = Deck.stacked("", rng=0)
_NO_ROUND = "no round is in play: deal first"
_COPIED_BY_TABLE = frozenset(
    {"_before_deal", "_seated", "_records", "_round", "_rulebook", "_rules"}
    | {"_seating", "_shoe", "_snapshots"}
)
"""The attributes that ``__deepcopy__`` shares, or copies in a quicker way than the rest."""


_BeforeDeal: TypeAlias = tuple[ShoeMark, list[Amount], dict[int, Amount], dict[int, Wagers] | None]
"""The shoe and the stacks before a round was dealt, and its bets and side bets. Never changed."""


def _saved_chips(chips: object) -> Amount:
    amount = saved_amount(chips)
    if amount < 0:
        raise FormatError(f"a stack cannot be {money_text(amount)}")
    return amount


class Table(ReplayingTable[Action], QuickToCopy):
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
        self._shoe = Shoe(
            rules, Deck(pack(rules), decks=rules.decks, rng=rng) if deck is None else deck
        )
        self._seating: Seating[Amount] = Seating()
        self._seated: set[str] = set()
        """Who is at the table, so that joining takes no search."""
        self._records = Records()
        """Every round but the last, which can be undone until a deal or a change of seats."""
        self._shares_records = False
        """Whether a copy of the table has the very same records."""
        self._is_recorded = True
        """Whether the last round is in the records after all."""
        self._before_deal: _BeforeDeal | None = None
        self._snapshots: PhaseSnapshots | None = None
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
    def payoffs(self) -> tuple[Fraction, ...]:
        """Each seat's net over its hands, insurance and side bets; 0 until the round is over."""
        nets: list[Amount] = [0] * len(self._seating.names)
        for box in self._round.boxes:
            for _, net, *_ in box.payouts:
                nets[box.seat] += net
        return tuple(map(to_exact, nets))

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
        self._require_no_round("join")
        if not isinstance(player, Player):
            raise ArgumentError(f"expected a Player, not {quote(player)}")
        if player.name in self._seated:
            raise ArgumentError(f"{quote(player.name)} is already at the table")
        self._check_room_for(self._seating.count_players() + 1)
        self._close_round()
        seat = self._seating.first_empty_seat()
        self._seating.join(seat, player.name, simplest(player.chips))
        self._seated.add(player.name)
        self._own_records().enrol(player.name)
        return seat

    def leave(self, seat: int, *, forget: bool = False) -> Player:
        """Between rounds, empty a seat and return its player with their chips.

        Their record stays in :attr:`stats`, and goes on if the name joins again. ``forget`` drops
        it, which suits a table where strangers come and go.
        """
        self._require_no_round("leave")
        # Made before the seat is emptied, since Player refuses a stack that has grown too large.
        player = Player(self._seating.name_at(seat), self._seating.stacks[seat])
        self._close_round()
        self._empty_seat(seat)
        if forget:
            self._own_records().forget(player.name)
        return player

    def add_chips(self, seat: int, chips: Money) -> None:
        """Between rounds, add to a seat's chips."""
        self._require_no_round("add chips")
        self._seating.name_at(seat)
        amount = simplest(to_money("chips", chips))
        self._close_round()
        self._seating.add_chips(seat, amount)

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

    def play(self, action: Action | str) -> None:
        """Act for the seat whose turn it is, or raise :class:`~deckkit.IllegalActionError`."""
        current = self._round
        chosen = action if type(action) is Action else read_action(action)
        if chosen is None or chosen not in current.legal:
            raise IllegalActionError(self._why_refused(action, chosen))
        current.play(chosen)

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
        current = self._round
        while current.turn is not None:
            view = self._view(current.turn)
            self.play(bot_at[current.turn](view))
        return self.results

    def view(self, seat: int | None) -> View:
        """Return a frozen snapshot of what a seat, or with ``None`` a spectator, may know."""
        if seat is not None:
            self._seating.name_at(seat)
        return self._view(seat)

    @staticmethod
    def _sampled_from(view: View, rng: RngLike) -> Table:
        shoe, hole = sample_shoe(view, rng)
        table = Table(view.rules, deck=_NO_CARDS)
        seats = [raw[:2] if raw else (None, 0) for raw in view._raw_seats]
        names = [name for name, _ in seats]
        table._seating.fill(names, [chips for _, chips in seats])
        table._seated = {name for name in names if name}
        for name in filter(None, names):
            table._records.enrol(name)
        table._shoe, table._is_sampled = shoe, True
        table._round = sampled_round(view, hole, shoe, table._seating.stacks)
        table._is_recorded = view.turn is None
        return table

    def to_saved(self) -> dict[str, object]:
        self._refuse_to_save_a_sample()
        if self._before_deal is None:
            mark, stacks, bets, wagers = self._shoe.mark(), None, None, None
        else:
            mark, stacks, bets, wagers = self._before_deal
        shoe = self._shoe.saved_fields(mark)
        if shoe is None:
            raise ArgumentError(f"cannot save the table: {DECK_WAS_CHANGED}")
        fields = {
            "rules": self._rules,
            **shoe,
            **self._seating.saved_fields(stacks),
            **self._records.saved_fields(),
        }
        if stacks is not None and bets is not None:
            fields["bets"] = [bets.get(seat) for seat in range(len(stacks))]
            fields["actions"] = self._saved_actions()
            if wagers:
                by_seat = [wagers.get(seat, ()) for seat in range(len(stacks))]
                fields["side_bets"] = list(map(saved_wagers, by_seat))
        return fields

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        table = object.__new__(cls)
        Table.__init__(table, saved.get("rules", Rules), deck=saved.get("deck", Deck))
        table._shoe.load(saved)
        seating = table._seating
        seating.load(saved, _saved_chips)
        table._check_seats()
        bets = saved.optional("bets", list[int | Fraction | None])
        if bets is not None:
            rows_by_seat = saved.optional("side_bets", list[list[dict[str, object]]])
            side_bets = None if rows_by_seat is None else map(loaded_wagers, rows_by_seat)
            table._start_round(table._checked_bets(bets), side_bets)
            play_saved(saved.get("actions", list[str]), partial(Table.play, table))
            if table.turn is None:
                seating.load_changes(saved, _saved_chips, table._empty_seat)
                table._check_seats()
                table._is_recorded = seating.names_at_deal is not None
        table._seated = {name for name in seating.names if name is not None}
        table._records = Records.from_saved_fields(saved)
        if not set(seating.names) <= {None, *table._records.stats()}:
            raise FormatError("a player at the table has no record")
        return table

    def _check_seats(self) -> None:
        """Refuse loaded seats that :meth:`join` could not have filled."""
        names = [name for name in self._seating.names if name is not None]
        if len(set(names)) < len(names):
            raise FormatError("two players have the same name")
        if names:
            self._check_room_for(len(names))

    def _start_round(self, bets: dict[int, Amount], side_bets: object) -> None:
        """Deal, and only then put the round before into the records, since dealing may fail."""
        current = self._round
        last_boxes, last_dealer = current.boxes, current.dealer
        wagers = None if side_bets is None else checked_wagers(side_bets, bets, self._seating)
        before_deal = self._shoe.mark(), self._seating.stacks.copy(), bets, wagers
        current.deal(bets, wagers)
        self._before_deal, self._is_sampled = before_deal, False
        if self._is_recorded:
            self._is_recorded = False
            self._seating.forget_changes()
        else:
            records = self._own_records() if self._shares_records else self._records
            self._record(records, last_boxes, last_dealer)

    def _played(self) -> list[Action]:
        return [event.action for event in self.events if isinstance(event, Acted)]

    def _play_again(self, actions: list[Action]) -> None:
        if self._before_deal is not None:
            mark, stacks, bets, wagers = self._before_deal
            self._shoe.go_back_to(mark)
            self._seating.stacks[:] = stacks
            self._round.reset()
            self._round.deal(bets, wagers)
            for action in actions:
                Table.play(self, action)

    def _position(self) -> object:
        return self._shoe.mark(), self.events

    def _empty_seat(self, seat: int) -> None:
        name, _ = self._seating.leave(seat)
        self._seated.discard(name)
        self._round.remove_box(seat)

    def _view(self, seat: int | None) -> View:
        """Make the view of a seat that is known to be taken."""
        current = self._round
        shoe = self._shoe
        seating = self._seating
        seats: Sequence[RawSeat | None]
        log: Sequence[Entry]
        if len(seating.names) <= MOST_SEATS_COPIED:
            seats, log = raw_seats(seating, current), tuple(current.log)
        else:
            if self._snapshots is None or not self._snapshots.is_for(current):
                self._snapshots = PhaseSnapshots(seating, current)
            seats, log = self._snapshots.seats(seating, current), self._snapshots.log()
        shuffle_due = current.turn is None and shoe.is_due(seating.count_players())
        return View(  # Keywords would be slower, and a bot gets a view for every decision.
            self._rules,
            seat,
            current.turn,
            current.phase,
            current.hand_index,
            current.legal if seat == current.turn else (),
            shuffle_due,
            seats,
            current.dealer,
            shoe.counts,
            shoe.discarded,
            current.face_up,
            log,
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
        if self._round.turn is not None:  # Tested here too, to save every deal a call.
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
                name = seating.names[seat] or seating.name_at(seat)  # That refuses an empty seat.
                placed[seat] = checked_bet(self._rulebook, name, seating.stacks[seat], bet)
        if not placed:
            raise IllegalActionError("at least one seat must bet")
        return placed

    def _record(self, records: Records, boxes: list[Box], dealer: bytes) -> None:
        """Add a finished round to some records."""
        upcard = dealer[:1]
        for box in boxes:
            records.add(self._seating.names[box.seat] or "", box, upcard)

    def _close_round(self) -> None:
        """Put the last round into the records for good, before the seats change."""
        self._snapshots = None
        if not self._is_recorded:
            self._record(self._own_records(), self._round.boxes, self._round.dealer)
            self._is_recorded = True

    def _own_records(self) -> Records:
        """Return the records in order to change them, first copying them if they are shared."""
        if self._shares_records:
            self._records = self._records.__copy__()
            self._shares_records = False
        return self._records

    def _records_so_far(self) -> Records:
        """Return the records with every finished round in them."""
        if self._is_recorded or self._round.turn is not None:
            return self._records
        records = copy(self._records)
        self._record(records, self._round.boxes, self._round.dealer)
        return records

    def __deepcopy__(self, memo: Memo) -> Self:
        self._shares_records = True
        twin = self._twin(memo, _COPIED_BY_TABLE)
        twin._seated = self._seated.copy()
        twin._seating = self._seating.__copy__()
        twin._shoe = self._shoe.__deepcopy__(memo)
        twin._round = self._round.copy_for(twin._shoe, twin._seating.stacks)
        twin._snapshots = None
        return twin

    def __repr__(self) -> str:
        state = "between rounds" if self.turn is None else f"seat {self.turn} to act"
        players = plural(self._seating.count_players(), "player")
        return f"<Table: {self._rules}; {players}, {state}>"
