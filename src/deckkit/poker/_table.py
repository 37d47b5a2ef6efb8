"""The poker table: the seats, the button and the deck around each ``DealtHand``."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

from deckkit import packs
from deckkit._core.base_game import deck_for_game
from deckkit._core.seats import BaseTable, Seats, checked_name
from deckkit._support.checks import list_at_most, plural, quote, whole_number
from deckkit._support.saved import Saved
from deckkit.cards import from_codes
from deckkit.deck import Deck
from deckkit.errors import (
    ArgumentError,
    DeckkitError,
    FormatError,
    IllegalActionError,
    NotEnoughCardsError,
)
from deckkit.poker._histories.phh import History, history_of
from deckkit.poker._play.actions import Action, LegalActions
from deckkit.poker._play.dealt_hand import DealtHand, NoHand
from deckkit.poker._play.events import Event
from deckkit.poker._play.positions import from_left_of, next_button, stakes_of
from deckkit.poker._play.rules import MOST_CHIPS, MOST_SEATS, Rules, most_players
from deckkit.poker._play.view import View
from deckkit.poker._sampling import sample_hand
from deckkit.randomness import RngLike

_Start = tuple[Seats[int], list[int]]
"""The seats before a hand, and those that are dealt in, from the button's left."""


class Table(BaseTable[Rules, View, Action, LegalActions, Event, int]):
    """A poker table, with the verbs of :class:`~deckkit.Game`.

    Each hand starts from the whole deck, shuffled. Cards go one at a time from the button's left,
    and then to the board or to each draw in turn. None is burned. A stacked deck is dealt on from
    hand to hand. Seats without chips sit out.

    An action's text is such as ``"fold"``, ``"check"``, ``"call"``, ``"raise to 6"``, ``"bet 6"``,
    ``"all in"``, ``"bring in"``, ``"draw 2c 7d"`` or ``"stand pat"``. ``"all in"`` puts in the most
    that the rules allow, which under a limit may be less than the stack.

    >>> from deckkit import poker
    >>> table = poker.Table(poker.Rules(blinds=(1, 2)), stacks=[200, 200, 200], rng=1)
    >>> table.deal()
    >>> table.play(poker.RaiseTo(6))
    >>> print(table.turn, table.legal_actions)
    0 fold, call 5 or raise to 10-200
    """

    _this_round: DealtHand | NoHand
    _round_name = "hand"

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
        deck = deck_for_game(rules.ranking.pack, rng, deck)
        self._most_players = _most_players(rules, deck)
        chips = [
            whole_number("chips", stack, 0, MOST_CHIPS)
            for stack in list_at_most("stacks", stacks, MOST_SEATS)
        ]
        seating = Seats(_names_for(len(chips), names), chips)
        self._check_seats(seating)
        super().__init__(rules, deck, NoHand(rules, seating))

    @property
    def stacks(self) -> tuple[int, ...]:
        """Each seat's chips, not counting those at stake."""
        hand = self._this_round
        return tuple(hand.stacks() if isinstance(hand, DealtHand) else hand.seating.stacks)

    @property
    def results(self) -> tuple[int, ...]:
        """What each seat won or lost in the last hand, or 0 until it is over: the payoffs."""
        return self._this_round.payoffs()

    @property
    def button(self) -> int | None:
        """The button's seat: the last in the first hand, and then the next with chips.

        When players come or go, it skips a seat that would give someone the same blind again.
        """
        hand = self._this_round
        return hand.seats[-1] if isinstance(hand, DealtHand) else None

    def join(self, chips: int, name: str | None = None) -> int:
        """Between hands, seat a player in the first empty seat and return its index."""
        self._require_round_over("join")
        chips = whole_number("chips", chips, 0, MOST_CHIPS)
        seating = self._this_round.seating
        seat = seating.first_empty()
        name = f"Seat {seat}" if name is None else checked_name(name)
        self._check_room_for(seat + 1)
        return seating.join(name, chips)

    def leave(self, seat: int) -> int:
        """Between hands, empty a seat and return its chips."""
        self._require_round_over("leave")
        chips: int = self._empty_seat(self._this_round.seating.taken(seat))
        return chips

    def add_chips(self, seat: int, chips: int) -> None:
        """Between hands, rebuy or top up."""
        self._require_round_over("add chips")
        seating = self._this_round.seating
        seating.add_chips(seating.taken(seat), whole_number("chips", chips, 1, MOST_CHIPS))

    def _replace_stacks(self, stacks: Iterable[int]) -> None:
        """Give every seat new chips unchecked, just before a deal, for the learning environment."""
        self._this_round.seating.stacks[:] = stacks

    def deal(self) -> None:
        """Move the button, take the antes and blinds, and deal a hand."""
        self._require_round_over("deal")
        last, playing = self._this_round, self._seats_with_chips()
        if isinstance(last, NoHand):
            button = playing[-1]
        else:
            button = next_button(self._rules, last.seats, playing)
        self._deal_from((last.seating, from_left_of(button, playing)))

    def history(self) -> History:
        """Return the last hand as a history, with everyone's cards, if PHH can name its game."""
        hand = self._this_round
        if isinstance(hand, NoHand) or hand.turn is not None:
            raise IllegalActionError("there is no finished hand")
        return history_of(hand, [hand.names_at_deal[seat] or "" for seat in hand.seats])

    def _seats_with_chips(self) -> list[int]:
        playing = [seat for seat, chips in enumerate(self._this_round.seating.stacks) if chips]
        if len(playing) < 2:
            raise IllegalActionError("a hand needs two players with chips")
        return playing

    def _round_from(self, start: _Start) -> DealtHand:
        return _dealt_hand(self._rules, *start, self._deck)

    @classmethod
    def sampled_from(cls, view: View, rng: RngLike = None) -> Table:
        table = Table(view.rules, rng=rng)
        names = [seat.name if seat else None for seat in view.seats]
        if view.button is None:
            stacks = [seat.chips if seat else 0 for seat in view.seats]
            table._this_round.seating = Seats(names, stacks)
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
        sampled = sample_hand(view, Random(self.game_id))
        stacked = Deck.stacked(from_codes(sampled.dealt), rng=0)
        hand = _dealt_hand(self._rules, Seats(names, sampled.stacks), sampled.seats, stacked)
        for action in sampled.actions:
            hand.play(action, self)
        self._deck.arrange(from_codes(sampled.left), from_codes(sampled.discards))
        self._take_up_sample(hand.copy(self._deck))

    def _fields_to_save(self, start: _Start | None, deck: Deck) -> dict[str, object]:
        if start is None:
            return self._seats_to_save(None)
        return self._seats_to_save(start[0]) | {"button": self.button}

    def _load_before_deal(self, saved: Saved, deck: Deck) -> None:
        Table.__init__(self, saved.get("rules", Rules), deck=deck)
        self._load_seats(saved)

    def _deal_as_saved(self, saved: Saved) -> None:
        button, playing = saved.get("button", int), self._seats_with_chips()
        if button not in playing:
            raise FormatError("the button is not at a seat with chips")
        self._deal_from((self._this_round.seating, from_left_of(button, playing)))

    def _saved_chips(self, chips: object) -> int:
        return whole_number("a stack", chips)

    def _check_seats(self, seats: Seats[int]) -> None:
        self._check_room_for(len(seats.names))

    def _check_room_for(self, players: int) -> None:
        if players > self._most_players:
            raise NotEnoughCardsError(
                f"the deck serves at most {self._most_players} players in this game"
            )

    def __repr__(self) -> str:
        state = "between hands" if self.turn is None else f"seat {self.turn} to act"
        return f"<Table: {self._rules}; stacks {list(self.stacks)}, {state}>"


def _dealt_hand(rules: Rules, before: Seats[int], playing: list[int], deck: Deck) -> DealtHand:
    stacks = [before.stacks[seat] for seat in playing]
    stakes = stakes_of(rules, len(playing))
    hand = DealtHand(rules, playing, stacks, stakes, before.for_next_round(), deck)
    hand.deal()
    return hand


def _most_players(rules: Rules, deck: Deck) -> int:
    """Return how many players a deck can serve, or raise if it has cards that the game cannot."""
    ranking = rules.ranking
    codes = deck.all_cards.code_bytes
    if deck.is_stacked:
        # It can hold several hands, so it may repeat a card, and its size is no limit.
        ranking._check(bytes(set(codes)))
        return most_players(rules, len(ranking.pack))
    if (
        not codes == ranking.pack.code_bytes == packs.STANDARD.code_bytes
    ):  # Those are known to be sound.
        ranking._check(codes)
    return most_players(rules, len(codes))


def _names_for(seats: int, names: Iterable[str] | None) -> list[str | None]:
    """Return the name in each seat of a new table."""
    if names is None:
        return [f"Seat {seat}" for seat in range(seats)]
    listed = list_at_most("names", names, MOST_SEATS)
    if len(listed) != seats:
        raise ArgumentError(f"got {plural(len(listed), 'name')} for {plural(seats, 'stack')}")
    return [checked_name(name) for name in listed]
