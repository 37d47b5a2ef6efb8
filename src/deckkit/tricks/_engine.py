"""What a trick game's author works with: the hooks to write, and the calls that steer a hand.

The hand itself is a ``TrickRound``. A game also keeps attributes of its own, which carry over from
hand to hand, so each hand starts from a copy of them.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Collection, Iterable, Sequence
from enum import Enum
from operator import add
from typing import Any, ClassVar, Self

from deckkit import packs
from deckkit._core.base_game import (
    BaseGame,
    CannotReplay,
    deck_for_game,
    rules_for_game,
    take_for_deal,
)
from deckkit._core.copying import can_all_be_shared, can_be_shared
from deckkit._support.checks import whole_number
from deckkit.cards import Card, Cards, Suit, from_codes
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, IllegalActionError, RulesError
from deckkit.randomness import RngLike
from deckkit.tricks._attributes import Attributes, attached, attributes_of, detached
from deckkit.tricks._hand_record import HandRecord, MatchBeforeDeal
from deckkit.tricks._round import TrickRound, checked_points
from deckkit.tricks._trick import Trick, Trumps
from deckkit.tricks._view import ChoiceT, Drew, RulesT, Scored, View


class Engine(
    BaseGame[
        RulesT,
        View[RulesT, ChoiceT],
        Card | ChoiceT | Cards,
        tuple[Card | ChoiceT, ...],
        object,
        int,
    ]
):
    """Plays the hands of a trick game. ``TrickGame`` adds what undo, saves and samples need."""

    seats: ClassVar[int] = 4
    pack: ClassVar[Cards] = packs.STANDARD
    hand_size: ClassVar[int] = 13
    stock_size: ClassVar[int] = 0
    """Cards to take after the hands, such as one to turn up."""
    lowest_wins: ClassVar[bool] = False
    """Whether points are penalties, as in Hearts."""
    rules_class: ClassVar[type | None] = None
    """The class of the game's rules. If it is set, a game made without rules gets its defaults."""

    _this_round: TrickRound
    _round_name = "hand"

    def __init__(
        self, rules: RulesT | None = None, *, rng: RngLike = None, deck: Deck | None = None
    ) -> None:
        checked: Any = rules_for_game(self.rules_class, rules) if self.rules_class else rules
        no_hand = TrickRound(0, (0,) * self.seats, self.lowest_wins)
        super().__init__(checked, deck_for_game(self.pack, rng, deck), no_hand)

    @property
    def hands(self) -> list[Cards]:
        """Each seat's cards. Hooks change them with ``+=`` and ``-=``."""
        hands: list[Cards] = self._this_round.hands
        return hands

    @hands.setter
    def hands(self, hands: list[Cards]) -> None:
        self._this_round.hands = hands

    @property
    def stock(self) -> Cards:
        """The ``stock_size`` cards that came after the hands."""
        stock: Cards = self._this_round.stock
        return stock

    @stock.setter
    def stock(self, stock: Cards) -> None:
        self._this_round.stock = stock

    @property
    def hands_dealt(self) -> int:
        """How many hands have been dealt in the match."""
        count: int = self._this_round.hands_dealt
        return count

    @hands_dealt.setter
    def hands_dealt(self, count: int) -> None:
        self._this_round.hands_dealt = count

    @property
    def dealer(self) -> int:
        """The seat that dealt this hand, or will deal the first."""
        first_dealer = self.seats - 1
        hands_before = max(0, self.hands_dealt - 1)
        return (first_dealer + hands_before) % self.seats

    @property
    def trick(self) -> Trick:
        """The trick being played."""
        return self._this_round.trick

    @property
    def tricks(self) -> tuple[Trick, ...]:
        """The tricks finished in this hand."""
        return self._this_round.tricks

    @property
    def results(self) -> tuple[int, ...]:
        """Each seat's points for the last hand; all 0 until it is over.

        They are also the :attr:`payoffs`, or with :attr:`lowest_wins` their negatives.
        """
        return self._this_round.results

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's total in the match."""
        return self._this_round.scores

    @property
    def winners(self) -> tuple[int, ...]:
        """Hook: the seats that have won the match; empty while it goes on."""
        return ()

    def deal(self) -> None:
        """Deal the next hand of the match."""
        self._require_round_over("deal")
        if self.winners:
            raise IllegalActionError("the match is over")
        self._deal_from(self._start_of_next_hand())

    def _start_of_next_hand(self) -> MatchBeforeDeal:
        """Note how the match stands. An attribute that cannot be copied must not stop the deal."""
        attributes: Attributes | str
        try:
            attributes = detached(attributes_of(self), self)
        except CannotReplay as reason:
            attributes = str(reason)
        return MatchBeforeDeal(type(self), self.hands_dealt, self._this_round.scores, attributes)

    def _round_from(self, start: MatchBeforeDeal) -> TrickRound:
        count = self.seats * self.hand_size + self.stock_size
        return self._hand_of_cards(start, take_for_deal(self._deck, self.pack, count))

    def _hand_of_cards(self, start: MatchBeforeDeal, cards: Cards) -> TrickRound:
        hand = TrickRound(start.hands_dealt + 1, start.scores, self.lowest_wins)
        hand.record = HandRecord(start)
        self._this_round = hand  # The hooks look for it there.
        hand.deal(cards, self)
        return hand

    def _carry_over(self, start: MatchBeforeDeal) -> None:
        if isinstance(start.attributes, str):
            raise CannotReplay(start.attributes)
        for name in attributes_of(self):
            del vars(self)[name]
        vars(self).update(attached(start.attributes, self))

    @classmethod
    def _standing_at(cls, start: MatchBeforeDeal, rules: Any, game_id: int) -> Self:
        """Make a game as it stood just before a deal, for a sample to start from."""
        game = object.__new__(cls)
        try:
            game._carry_over(start)
        except CannotReplay as reason:
            raise ArgumentError(f"cannot sample the game: {reason}") from None
        Engine.__init__(game, rules, rng=game_id)
        no_hand = game._this_round
        no_hand.hands_dealt, no_hand.scores = start.hands_dealt, start.scores
        game.check_loaded()
        return game

    def _deal_sampled(self, start: MatchBeforeDeal, codes: list[int]) -> None:
        """Deal from this order of the pack. The deck is left for later hands."""
        count = self.seats * self.hand_size + self.stock_size
        self._take_up_sample(self._hand_of_cards(start, from_codes(bytes(codes[:count]))))

    def _foresee(self, decisions: Sequence[Any]) -> None:
        """Learn the decisions that a sampled hand is about to take, in case that saves work."""

    def check_loaded(self) -> None:
        """Hook: raise if the attributes that a save gave the game make no sense.

        In a loaded or sampled game it runs in place of ``__init__``,
        so it is also where to make the ``unsaved`` ones again.
        """

    def begin(self) -> None:
        """Hook: after the deal, call :meth:`ask` or :meth:`start_play`."""
        self.start_play(self.left_of(self.dealer))

    def decide(self, seat: int, action: Card | ChoiceT) -> None:
        """Hook: carry out the answer to :meth:`ask`, then ask again, start play or end the hand."""
        raise NotImplementedError("a game that asks must also decide")

    def playable(self, seat: int) -> Cards:
        """Hook: the cards that a seat may play to the trick; by default it must follow suit."""
        cards: Cards = self._this_round.following(seat)
        return cards

    def read(self, text: str) -> Card | ChoiceT | None:
        """Hook: the action that some text means; by default any action's ``str``, or a card."""
        words = text.lower().split()
        named = [
            action for action in self._this_round.legal if str(action).lower().split() == words
        ]
        if not named:  # A member of an enum goes by its name too.
            members = [action for action in self._this_round.legal if isinstance(action, Enum)]
            named = [member for member in members if [str(member.name).lower()] == words]
        return named[0] if named else Card(text)

    def after_trick(self, winner: int) -> None:
        """Hook: after each trick, such as to draw from the stock. The winner then leads.

        To do something else first, call :meth:`ask`, and later :meth:`start_play`.
        """
        return

    @abstractmethod
    def score(self) -> Sequence[int]:
        """Hook: each seat's points for the hand that has just been played."""

    def left_of(self, seat: int) -> int:
        """Return the next seat in the order of play."""
        return (seat + 1) % self.seats

    def ask(self, seat: int, phase: str, options: Iterable[Card | ChoiceT]) -> None:
        """For hooks: have a seat choose one of the options."""
        legal = tuple(options)
        if not legal:
            raise RulesError(
                f"seat {seat} is asked to {phase}, but has nothing to choose: give it an option or "
                "a card, or name it in start_play's sitting_out"
            )
        hand = self._this_round
        hand.turn, hand.phase, hand.legal = seat, phase, legal
        hand.requests += 1
        if type(options) is not Cards and not can_all_be_shared(legal):
            hand.can_share_records = False

    def draw_from_stock(self, seat: int, count: int = 1) -> Cards:
        """For hooks: move cards from the front of the stock to a hand, and return them.

        If the stock has fewer, the seat gets what there is. Only that seat is told which they are.
        """
        drawn = self.stock[: whole_number("count", count)]
        self.hands[seat] += drawn
        self.stock = self.stock[len(drawn) :]
        if drawn:
            self.announce(Drew(seat, drawn), only=seat)
        return drawn

    def announce(self, event: object, *, only: int | None = None) -> None:
        """For hooks: record an event for everyone, or for one seat alone."""
        self._this_round.log.append_event(only, event)
        if not can_be_shared(event):
            self._this_round.can_share_records = False

    def set_trumps(self, trumps: Trumps | Suit | str | None) -> None:
        """For hooks: fix the trumps, or just their suit, before play starts."""
        self._this_round.trick = Trick(
            Trumps(trumps) if isinstance(trumps, Suit | str | None) else trumps
        )

    def start_play(self, leader: int, *, sitting_out: Collection[int] = ()) -> None:
        """For hooks: begin the tricks, or go on with them. If the leader sits out, the next leads.

        If the last trick has been played, the hand is scored.
        """
        hand = self._this_round
        hand.playing = tuple([seat for seat in range(self.seats) if seat not in sitting_out])
        if hand.tricks and not any(hand.hands[seat] for seat in hand.playing):
            hand.score_hand(self)
        else:
            hand.ask_for_card(leader, self)

    def end_hand(self, points: Sequence[int]) -> None:
        """For hooks: finish the hand without play, such as when all have passed."""
        hand = self._this_round
        hand.results = checked_points(points, self.seats, "end_hand() must be given")
        hand.scores = tuple(map(add, hand.scores, hand.results))
        hand.turn, hand.phase, hand.legal = None, "over", ()
        hand.requests += 1
        self.announce(Scored(hand.results))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: hand {self.hands_dealt}, scores {list(self.scores)}>"
