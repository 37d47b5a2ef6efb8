"""The poker table: the seats, the button and the deck around each hand.

The hand itself is a ``DealtHand``. The table checks each action before passing it on.
"""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from functools import partial
from random import Random
from typing import Self

from deckkit import packs
from deckkit._base_deck import Mark
from deckkit._copying import Memo, QuickToCopy
from deckkit._replaying import ReplayingTable, play_saved
from deckkit._seating import Seating, checked_name, given_deck
from deckkit._support.checks import list_at_most, plural, quote, whole_number
from deckkit._support.saved import Saved
from deckkit.cards import Cards, from_codes, without
from deckkit.deck import Deck
from deckkit.errors import (
    ArgumentError,
    CardError,
    DeckkitError,
    FormatError,
    IllegalActionError,
    NotEnoughCardsError,
)
from deckkit.poker._histories.phh import History, history_of
from deckkit.poker._play.actions import NO_ACTIONS, Action, Draw, LegalActions
from deckkit.poker._play.button import from_left_of, next_button
from deckkit.poker._play.dealt_hand import DealtHand
from deckkit.poker._play.events import Event
from deckkit.poker._play.rules import MOST_CHIPS, MOST_SEATS, Rules, most_players
from deckkit.poker._play.stakes import stakes_of
from deckkit.poker._play.view import Seat, View
from deckkit.poker._sampling import sample_hand
from deckkit.randomness import RngLike

_COPIED_BY_TABLE = frozenset(
    {"_before_deal", "_deck", "_hand", "_names_at_deal", "_positions", "_rules", "_seating"}
)
"""The attributes that ``__deepcopy__`` shares, or copies in a quicker way than the rest."""


class Table(ReplayingTable[Action], QuickToCopy):
    """A poker table, with the verbs of :class:`~deckkit.Game`.

    Each hand starts from the whole deck, shuffled. Cards go one at a time from the button's left,
    and then to the board or to each draw in turn. None is burned. A stacked deck is dealt on from
    hand to hand. Seats without chips sit out.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(blinds=(1, 2)), stacks=[200, 200, 200], rng=1)
    >>> table.deal()
    >>> table.play(poker.RaiseTo(6))
    >>> print(table.turn, table.legal_actions)
    0 fold, call 5 or raise to 10-200
    """

    def __init__(
        self,
        rules: Rules,
        stacks: Iterable[int] = (),
        *,
        names: Iterable[str] | None = None,
        rng: RngLike = None,
        deck: Deck | None = None,
    ) -> None:
        if not isinstance(rules, Rules):
            raise ArgumentError(f"expected poker Rules, not {quote(rules)}")
        if not isinstance(stacks, Iterable):
            raise ArgumentError(
                f"stacks must be a list with each seat's chips, not {quote(stacks)}"
            )
        deck = given_deck(deck, rng)
        self._rules = rules
        self._deck = Deck(rules.ranking.pack, rng=rng) if deck is None else deck
        self._most_players = _most_players(rules, self._deck)
        self._seating: Seating[int] = Seating()
        """Its stacks are those between hands: the hand keeps its own until it is over."""
        self._button: int | None = None
        self._hand: DealtHand | None = None
        """The hand in play, or else the last one."""
        # These three are replaced but never changed, so copies of the table share them.
        self._positions: dict[int, int] = {}
        """The position in that hand of each seat whose player is still at the table."""
        self._names_at_deal: list[str | None] = []
        """Who was in each seat for that hand."""
        self._before_deal: tuple[Mark[bytes], list[int]] | None = None
        """The deck and the stacks before that hand was dealt."""
        for chips, name in _with_names(stacks, names):
            self.join(chips, name)

    @property
    def rules(self) -> Rules:
        """The game and its stakes."""
        return self._rules

    @property
    def game_id(self) -> int:
        """The ``rng`` that deals these cards again. It gives the deck away, so no view has it."""
        return self._deck.game_id

    @property
    def stacks(self) -> tuple[int, ...]:
        """Each seat's chips, not counting those at stake."""
        stacks = list(self._seating.stacks)
        hand = self._hand
        if hand is not None and hand.actor is not None:
            hand.write_stacks(stacks)
        return tuple(stacks)

    @property
    def results(self) -> tuple[int, ...]:
        """What each seat won or lost in the last hand; all 0 until it is over."""
        nets = [0] * len(self._seating.names)
        hand = self._hand
        if hand is not None and hand.actor is None:
            for seat, player in self._positions.items():
                nets[seat] = hand.betting.stacks[player] - hand.starting_stacks[player]
        return tuple(nets)

    @property
    def payoffs(self) -> tuple[int, ...]:
        """The :attr:`results`, under the name that every game has."""
        return self.results

    @property
    def button(self) -> int | None:
        """The button's seat: the last in the first hand, and then the next with chips.

        When players come or go, it skips a seat that would give someone the same blind again.
        """
        return self._button

    @property
    def turn(self) -> int | None:
        """The seat to act, or ``None`` when the hand is over."""
        hand = self._hand
        return None if hand is None or hand.actor is None else hand.seats[hand.actor]

    @property
    def legal_actions(self) -> LegalActions:
        """What that seat may do."""
        return NO_ACTIONS if self._hand is None else self._hand.legal

    @property
    def events(self) -> tuple[Event, ...]:
        """This hand's public events."""
        return () if self._hand is None else self._hand.log.seen_by(None)

    def join(self, chips: int, name: str | None = None) -> int:
        """Between hands, seat a player in the first empty seat and return its index."""
        self._require_no_hand("join")
        chips = whole_number("chips", chips, 0, MOST_CHIPS)
        seat = self._seating.first_empty_seat()
        name = f"Seat {seat}" if name is None else checked_name(name)
        if seat >= self._most_players:
            raise NotEnoughCardsError(
                f"the deck serves at most {self._most_players} players in this game"
            )
        self._seating.join(seat, name, chips)
        return seat

    def leave(self, seat: int) -> int:
        """Between hands, empty a seat and return its chips."""
        self._require_no_hand("leave")
        _, chips = self._seating.leave(seat)
        if seat in self._positions:
            self._positions = self._positions.copy()
            del self._positions[seat]
        return chips

    def add_chips(self, seat: int, chips: int) -> None:
        """Between hands, rebuy or top up."""
        self._require_no_hand("add chips")
        seat = self._checked_seat(seat)
        self._seating.add_chips(seat, whole_number("chips", chips, 1, MOST_CHIPS))

    def _replace_stacks(self, stacks: Iterable[int]) -> None:
        """Give every seat new chips unchecked, just before a deal, for the learning environment."""
        self._seating.stacks[:] = stacks

    def deal(self) -> None:
        """Move the button, take the antes and blinds, and deal a hand."""
        self._require_no_hand("deal")
        playing = self._seats_with_chips()
        if self._hand is None:
            button = playing[-1]
        else:
            button = next_button(self._rules, self._hand.seats, playing)
        self._start_hand(playing, button)
        self._is_sampled = False

    def play(self, action: Action | str) -> None:
        """Act for the seat whose turn it is, or raise :class:`~deckkit.IllegalActionError`.

        Text is such as ``"fold"``, ``"check"``, ``"call"``, ``"raise to 6"``, ``"bet 6"``,
        ``"all in"``, ``"bring in"``, ``"draw 2c 7d"`` or ``"stand pat"``. ``"all in"`` puts in the
        most that the rules allow, which under a limit may be less than the stack.
        """
        hand = self._hand
        if hand is None or hand.actor is None:
            raise IllegalActionError("no hand is in play: deal first")
        chosen = hand.legal.parse(action) if isinstance(action, str) else action
        if chosen is None or chosen not in hand.legal:
            if isinstance(chosen, Draw) and hand.legal.draws:
                _require_held(chosen.cards, hand.holes[hand.actor], hand.legal)
            text = quote(str(action) if isinstance(action, Action) else action)
            raise IllegalActionError(f"{text} is not legal: choose {hand.legal}")
        if self._deck._is_stacked:
            self._play_from_stacked_deck(hand, chosen)
        else:
            hand.play(chosen, self._deck)
        if hand.actor is None:
            hand.write_stacks(self._seating.stacks)

    def view(self, seat: int | None) -> View:
        """Return a frozen snapshot of what a seat, or with ``None`` a spectator, may know."""
        if seat is not None and not (type(seat) is int and seat in self._positions):
            seat = self._checked_seat(seat)
        hand, seating = self._hand, self._seating
        if hand is not None:
            legal = self.legal_actions
            return hand.view(seat, legal, self._positions, seating.names, seating.stacks)
        seats = tuple(
            None if name is None else Seat(name, chips)
            for name, chips in zip(seating.names, seating.stacks, strict=True)
        )
        return View(self._rules, seat, None, NO_ACTIONS, Cards(), Cards(), 0, 0, None, seats, ())

    def history(self) -> History:
        """Return the last hand as a history, with everyone's cards, if PHH can name its game."""
        if self._hand is None or self.turn is not None:
            raise IllegalActionError("there is no finished hand")
        names = [self._names_at_deal[seat] or "" for seat in self._hand.seats]
        return history_of(self._hand, names)

    @staticmethod
    def _sampled_from(view: View, rng: RngLike) -> Table:
        table = Table(view.rules, rng=rng)
        names = [seat.name if seat else None for seat in view.seats]
        if view.button is None:
            table._seating.fill(names, [seat.chips if seat else 0 for seat in view.seats])
            return table
        try:
            table._play_sampled(view, names)
            fits = view.turn is not None or table.view(view.seat) == view
        except (DeckkitError, LookupError, ValueError):
            fits = False
        if not fits:
            raise ArgumentError(
                "cannot sample a hand once its seats have changed, "
                "or if its deck is not the pack of its rules"
            )
        return table

    def _play_sampled(self, view: View, names: list[str | None]) -> None:
        """Play a view's hand from a stacked deck, and then go on with the real one."""
        deck = self._deck
        sampled = sample_hand(view, Random(deck.game_id))
        self._seating.fill(names, sampled.stacks)
        self._deck = Deck.stacked(from_codes(sampled.dealt), rng=0)
        self._start_hand(sorted(sampled.seats), view.button or 0)
        for action in sampled.actions:
            self.play(action)
        deck._left, deck._discards = sampled.left, sampled.discards
        self._deck, self._is_sampled = deck, True

    def to_saved(self) -> dict[str, object]:
        self._refuse_to_save_a_sample()
        if self._before_deal is None:
            return {"rules": self._rules, "deck": self._deck, **self._seating.saved_fields(None)}
        mark, stacks = self._before_deal
        return {
            "rules": self._rules,
            "deck": self._deck._as_at(mark),
            **self._seating.saved_fields(stacks),
            "button": self._button,
            "actions": self._saved_actions(),
        }

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        table = object.__new__(cls)
        Table.__init__(table, saved.get("rules", Rules), deck=saved.get("deck", Deck))
        table._seating.load(saved, _saved_chips)
        table._check_seats()
        button = saved.optional("button", int)
        if button is not None:
            playing = table._seats_with_chips()
            if button not in playing:
                raise FormatError("the button is not at a seat with chips")
            table._start_hand(playing, button)
            play_saved(saved.get("actions", list[str]), partial(Table.play, table))
            if table.turn is None:
                table._seating.load_changes(saved, _saved_chips, partial(Table.leave, table))
                table._check_seats()
        return table

    def _check_seats(self) -> None:
        if len(self._seating.names) > self._most_players:
            raise FormatError(f"the deck serves at most {self._most_players} players")

    def _played(self) -> list[Action]:
        return [] if self._hand is None else self._hand.actions

    def _play_again(self, actions: list[Action]) -> None:
        if self._before_deal is not None and self._button is not None:
            mark, stacks = self._before_deal
            self._deck._go_back_to(mark)
            self._seating.stacks[:] = stacks
            self._start_hand(self._seats_with_chips(), self._button)
            for action in actions:
                Table.play(self, action)

    def _position(self) -> object:
        return self._deck._mark(), () if self._hand is None else self._hand.log.with_secrets()

    def _seats_with_chips(self) -> list[int]:
        playing = [seat for seat, chips in enumerate(self._seating.stacks) if chips]
        if len(playing) < 2:
            raise IllegalActionError("a hand needs two players with chips")
        return playing

    def _checked_seat(self, seat: int) -> int:
        """Return a seat as a plain ``int``, or raise if no one is in it."""
        self._seating.name_at(seat)
        return int(seat)

    def _require_no_hand(self, verb: str) -> None:
        if self._hand is not None and self._hand.actor is not None:
            raise IllegalActionError(f"cannot {verb} until the hand is over")

    def _start_hand(self, playing: list[int], button: int) -> None:
        """Deal a hand to the seats that have chips."""
        seating = self._seating
        seats = from_left_of(button, playing)
        stacks = [seating.stacks[seat] for seat in seats]
        hand = DealtHand(self._rules, seats, stacks, stakes_of(self._rules, len(seats)))
        mark = self._deck._mark()
        try:
            hand.deal(self._deck)
        except Exception:  # A stacked deck ran short or repeated a card.
            self._deck._go_back_to(mark)
            raise
        self._hand = hand
        self._button = button
        self._positions = {seat: player for player, seat in enumerate(seats)}
        self._names_at_deal = seating.names.copy()
        self._before_deal = mark, seating.stacks.copy()
        seating.forget_changes()
        if hand.actor is None:
            hand.write_stacks(seating.stacks)

    def _play_from_stacked_deck(self, hand: DealtHand, action: Action) -> None:
        """Play an action, and take it back if the deck runs short or repeats a card."""
        mark = self._deck._mark()
        try:
            hand.play(action, self._deck)
        except Exception:
            self._deck._go_back_to(mark)
            self._hand = hand.before_failed_action()
            raise

    def __deepcopy__(self, memo: Memo) -> Self:
        twin = self._twin(memo, _COPIED_BY_TABLE)
        twin._deck = deepcopy(self._deck, memo)
        twin._seating = self._seating.__copy__()
        if self._hand is not None:
            twin._hand = self._hand.copy()
        return twin

    def __repr__(self) -> str:
        state = "between hands" if self.turn is None else f"seat {self.turn} to act"
        return f"<Table: {self._rules}; stacks {list(self.stacks)}, {state}>"


def _most_players(rules: Rules, deck: Deck) -> int:
    """Return how many players a deck can serve, or raise if it has cards that the game cannot."""
    ranking = rules.ranking
    codes = deck._all
    if deck._is_stacked:
        # It can hold several hands, so it may repeat a card, and its size is no limit.
        ranking._check(bytes(set(codes)))
        return most_players(rules, len(ranking.pack))
    if not codes == ranking.pack._codes == packs.STANDARD._codes:  # Those are known to be sound.
        ranking._check(codes)
    return most_players(rules, len(codes))


def _with_names(
    stacks: Iterable[int], names: Iterable[str] | None
) -> Iterable[tuple[int, str | None]]:
    """Pair each of a new table's stacks with its name, or with ``None`` if no names are given."""
    stacks = list_at_most("stacks", stacks, MOST_SEATS)
    if names is None:
        return [(chips, None) for chips in stacks]
    names = list_at_most("names", names, MOST_SEATS)
    if len(names) != len(stacks):
        raise ArgumentError(f"got {plural(len(names), 'name')} for {plural(len(stacks), 'stack')}")
    return zip(stacks, names, strict=True)


def _saved_chips(chips: object) -> int:
    return whole_number("a stack", chips)


def _require_held(cards: Cards, hole: bytes, legal: LegalActions) -> None:
    """Refuse a draw of cards that the player does not hold, with a message that names them."""
    try:
        without(hole, cards._codes, "your hand")
    except CardError as error:
        raise IllegalActionError(f"{error}: choose {legal}") from None
