"""The game of Klondike, and one round of it."""

from __future__ import annotations

from typing import final

from deckkit import packs
from deckkit._core.base_game import (
    BaseGame,
    checked_seat,
    deck_for_game,
    rules_for_game,
    take_for_deal,
)
from deckkit._core.event_log import EventLog
from deckkit._support.checks import listing, quote
from deckkit._support.saved import Saved
from deckkit.deck import Deck
from deckkit.errors import CardError, IllegalActionError
from deckkit.randomness import RngLike
from deckkit.solitaire._actions import Draw, GiveUp, KlondikeAction, Move, read_action
from deckkit.solitaire._layout import Layout, certain_finish
from deckkit.solitaire._rules import KlondikeRules
from deckkit.solitaire._view import Ended, Event, KlondikeView, Outcome

_PLAYER = 0
"""The only seat."""
_DRAW = Draw()
_GIVE_UP = GiveUp()


class KlondikeRound:
    """One deal of Klondike: where the cards lie, and what can be done from there."""

    def __init__(self, layout: Layout, log: EventLog[Event]) -> None:
        self.layout = layout
        self.log = log
        self.turn: int | None = None
        self.legal: tuple[KlondikeAction, ...] = ()
        self.outcome: Outcome | None = None

    def play(self, action: object, _game: object) -> KlondikeAction:
        chosen = self._legal_action(action)
        if isinstance(chosen, Move):
            self.arrive_at(*self.layout.after_move(chosen))
        elif isinstance(chosen, Draw):
            self.arrive_at(*self.layout.after_draw())
        else:
            self._end("gave up")
        return chosen

    def _legal_action(self, action: object) -> KlondikeAction:
        """Return the legal action that was meant, or raise saying which there are."""
        for legal in self.legal:
            if action is legal:  # It is usually one that was listed, and comparing is slower.
                return legal
        chosen = read_action(action) if isinstance(action, str) else action
        if isinstance(chosen, KlondikeAction) and chosen in self.legal:
            return chosen
        refused = quote(str(chosen) if isinstance(chosen, KlondikeAction) else action)
        raise IllegalActionError(f"{refused} is not legal: choose {listing(self.legal)}")

    def arrive_at(self, layout: Layout, events: list[Event]) -> None:
        """Go on to a layout by these events, and work out what can be done from it."""
        if layout.rules.auto_finish and (finish := certain_finish(layout)):
            layout, events = finish[0], events + finish[1]
        self.layout = layout
        for event in events:
            self.log.append_event(None, event)
        moves = layout.moves()
        if layout.is_won:
            self._end("won")
        elif moves or layout.may_draw_one_of(layout.wanted_anywhere()):
            self.offer(moves)
        else:
            self._end("stuck")

    def offer(self, moves: list[Move]) -> None:
        self.turn = _PLAYER
        self.legal = (*moves, _DRAW, _GIVE_UP) if self.layout.can_draw else (*moves, _GIVE_UP)

    def _end(self, outcome: Outcome) -> None:
        self.turn, self.legal, self.outcome = None, (), outcome
        self.log.append_event(None, Ended(outcome))

    def view(self, seat: int | None, _game: object) -> KlondikeView:
        layout = self.layout
        return KlondikeView(
            rules=layout.rules,
            seat=None if seat is None else checked_seat(seat, seats=1),
            turn=self.turn,
            legal_actions=() if seat is None else self.legal,
            tableau=tuple([pile.column for pile in layout.tableau]),
            foundations=tuple([pile.column.face_up for pile in layout.foundations]),
            waste=layout.waste.column.face_up,
            stock_size=layout.stock.size,
            known_stock=layout.known_stock,
            pass_number=layout.pass_number,
            outcome=self.outcome,
            events=self.log.seen_by(None),
        )

    def payoffs(self) -> tuple[int]:
        return (self.layout.on_foundations,)

    def copy(self, _deck: Deck) -> KlondikeRound:
        twin = KlondikeRound(self.layout, self.log.__copy__())
        twin.turn, twin.legal, twin.outcome = self.turn, self.legal, self.outcome
        return twin


@final
class Klondike(
    BaseGame[KlondikeRules, KlondikeView, KlondikeAction, tuple[KlondikeAction, ...], Event, int]
):
    """Klondike solitaire, with the verbs of :class:`~deckkit.Game`. The player is seat 0.

    The legal actions are each :class:`Move`, then :class:`Draw`, and last :class:`GiveUp`. The
    payoff is the number of cards on the foundations, so a win is 52.

    :param rules: the options; by default one card is drawn, with no limit on passes.
    :param rng: a game ID, a NumPy ``Generator``, or ``None`` for a random ID.
    :param deck: a deck of the 52 standard cards, in place of ``rng``. A stacked deck is not
        shuffled, and gives its next 52 cards to each deal.

    >>> from deckkit import solitaire
    >>> game = solitaire.Klondike(solitaire.KlondikeRules(draw=3), rng=1)
    >>> game.deal()
    >>> game.play("draw")
    >>> game.view(0).waste
    Cards('2h 7h Tc')
    """

    _this_round: KlondikeRound
    _replay_may_differ = None  # The deal takes every card, so the round never needs the deck.

    def __init__(
        self, rules: KlondikeRules | None = None, *, rng: RngLike = None, deck: Deck | None = None
    ) -> None:
        rules = rules_for_game(KlondikeRules, rules)
        deck = deck_for_game(packs.STANDARD, rng, deck)
        super().__init__(rules, deck, KlondikeRound(Layout(rules), EventLog()))

    @property
    def actions(self) -> tuple[KlondikeAction, ...]:
        """The player's actions in this round, without those that were undone."""
        return tuple(self._actions_so_far)

    @property
    def outcome(self) -> Outcome | None:
        """``"won"``, ``"stuck"`` or ``"gave up"``; ``None`` until the round is over."""
        return self._this_round.outcome

    def deal(self) -> None:
        """Start a round. To leave one that is still going, play :class:`GiveUp` first."""
        self._require_round_over("deal")
        self._deal_from(None)

    def _round_from(self, start: None) -> KlondikeRound:
        if not self._deck.is_stacked and len(self._deck.all_cards) != len(packs.STANDARD):
            raise CardError("Klondike needs a deck with each of the 52 standard cards once")
        cards = take_for_deal(self._deck, packs.STANDARD, len(packs.STANDARD))
        layout, events = Layout.dealt(self._rules, cards)
        dealt = KlondikeRound(layout, EventLog())
        dealt.arrive_at(layout, events)
        return dealt

    @classmethod
    def sampled_from(cls, view: KlondikeView, rng: RngLike = None) -> Klondike:
        game = Klondike(view.rules, rng=rng)
        if view.events:
            game._lay_out(view)
        return game

    def _lay_out(self, view: KlondikeView) -> None:
        sampled = KlondikeRound(Layout.seen_in(view, self._deck.shuffle()), EventLog())
        for event in view.events:
            sampled.log.append_event(None, event)
        sampled.outcome = view.outcome
        if view.outcome is None:
            sampled.offer(sampled.layout.moves())
        self._take_up_sample(sampled)

    def _load_before_deal(self, saved: Saved, deck: Deck) -> None:
        Klondike.__init__(self, saved.get("rules", KlondikeRules), deck=deck)

    def __repr__(self) -> str:
        state = self.outcome or ("not dealt" if self.turn is None else "in play")
        return f"<Klondike: {state}, {self.payoffs[0]} of 52 cards on the foundations>"
