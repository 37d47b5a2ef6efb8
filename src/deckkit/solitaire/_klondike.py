"""The game of Klondike: its verbs, the end of a round, undo, copying and saving."""

import reprlib
from copy import copy, deepcopy
from typing import Any, NamedTuple, Self, final

from deckkit import (
    ArgumentError,
    CardError,
    Cards,
    Deck,
    IllegalActionError,
    RngLike,
    Saved,
    packs,
)
from deckkit.solitaire._actions import Draw, GiveUp, KlondikeAction, Move, read_action
from deckkit.solitaire._events import Ended, Event, Outcome
from deckkit.solitaire._finish import certain_finish
from deckkit.solitaire._layout import Layout
from deckkit.solitaire._rules import KlondikeRules, is_whole_number
from deckkit.solitaire._view import KlondikeView

_PLAYER = 0
"""The only seat."""
_DRAW = Draw()
_GIVE_UP = GiveUp()
_SORTED_PACK = packs.STANDARD.sorted()
_SHARED_WITH_COPIES = frozenset(
    {"_actions", "_deck_before_deal", "_events", "_is_shared", "_positions"}
)


class _Position(NamedTuple):
    """The round as it stood after the deal, or after one action."""

    layout: Layout
    legal_actions: tuple[KlondikeAction, ...]
    outcome: Outcome | None
    event_count: int
    """How many events the round had by then."""


@final
class Klondike:
    """Klondike solitaire, with the verbs of :class:`~deckkit.Game`. The player is seat 0.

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

    def __init__(
        self, rules: KlondikeRules | None = None, *, rng: RngLike = None, deck: Deck | None = None
    ) -> None:
        if rules is None:
            rules = KlondikeRules()
        if not isinstance(rules, KlondikeRules):
            raise ArgumentError(f"rules must be KlondikeRules, not {reprlib.repr(rules)}")
        if deck is None:
            deck = Deck(rng=rng)
        elif not isinstance(deck, Deck):
            raise ArgumentError(
                f"deck must be a Deck, such as Deck.stacked(...), not {reprlib.repr(deck)}"
            )
        elif rng is not None:
            raise ArgumentError("give rng or deck, not both: a deck has its own rng")
        self._deck = deck
        self._deck_before_deal: Deck | None = None
        """The deck as it was before this round, for saving; ``None`` until the first deal."""
        self._positions = [_Position(Layout(rules), (), None, 0)]
        """Every position of the round, from the deal on."""
        self._actions: list[KlondikeAction] = []
        self._events: list[Event] = []
        self._is_shared = False
        """Whether a copy of the game has the very same three lists."""

    @property
    def rules(self) -> KlondikeRules:
        """The game's options."""
        return self._positions[-1].layout.rules

    @property
    def game_id(self) -> int:
        """The ``rng`` that deals these cards again, from the first deal on."""
        return self._deck.game_id

    @property
    def turn(self) -> int | None:
        """0 while a round goes on, and otherwise ``None``."""
        return _PLAYER if self.legal_actions else None

    @property
    def legal_actions(self) -> tuple[KlondikeAction, ...]:
        """Each legal :class:`Move`, then :class:`Draw` if it is legal, and last :class:`GiveUp`."""
        return self._positions[-1].legal_actions

    @property
    def actions(self) -> tuple[KlondikeAction, ...]:
        """What the player has done in this round, less what was undone."""
        return tuple(self._actions)

    @property
    def events(self) -> tuple[Event, ...]:
        """All that has happened in this round, less what was undone."""
        return tuple(self._events)

    @property
    def outcome(self) -> Outcome | None:
        """``"won"``, ``"stuck"`` or ``"gave up"``; ``None`` until the round is over."""
        return self._positions[-1].outcome

    @property
    def payoffs(self) -> tuple[int]:
        """How many cards are on the foundations, for the one seat. A win is 52."""
        return (self._positions[-1].layout.on_foundations,)

    @property
    def can_undo(self) -> bool:
        """Whether this round has an action to take back."""
        return bool(self._actions)

    def deal(self) -> None:
        """Start a round. To leave one that is still going, play :class:`GiveUp` first."""
        if self.turn is not None:
            raise IllegalActionError("cannot deal until the round is over: give up first")
        deck_before_deal = copy(self._deck)
        layout, events = Layout.dealt(self.rules, _take_pack(self._deck))
        self._deck_before_deal = deck_before_deal
        self._positions, self._actions, self._events = [], [], events
        self._is_shared = False
        self._arrive_at(layout)

    def play(self, action: KlondikeAction | str) -> None:
        """Do an action, or raise :class:`~deckkit.IllegalActionError` and change nothing."""
        chosen = self._legal_action(action)
        if self._is_shared:
            self._stop_sharing()
        layout = self._positions[-1].layout
        self._actions.append(chosen)
        if isinstance(chosen, GiveUp):
            self._end_round(layout, "gave up")
            return
        if isinstance(chosen, Move):
            layout, events = layout.after_move(chosen)
        else:
            layout, events = layout.after_draw()
        self._events += events
        self._arrive_at(layout)

    def undo(self) -> None:
        """Take back the last action of this round, with all that followed from it.

        That reopens a round that the action ended. With no action to take back, this raises
        :class:`~deckkit.IllegalActionError`.
        """
        if not self.can_undo:
            raise IllegalActionError("there is nothing to undo in this round")
        if self._is_shared:
            self._stop_sharing()
        self._actions.pop()
        self._positions.pop()
        del self._events[self._positions[-1].event_count :]

    def view(self, seat: int | None) -> KlondikeView:
        """Return a frozen snapshot for the player (seat 0), or with ``None`` for a spectator."""
        if seat is not None and not (is_whole_number(seat) and seat == _PLAYER):
            raise ArgumentError(f"there is no seat {reprlib.repr(seat)}: the player is seat 0")
        layout, legal_actions, outcome, _ = self._positions[-1]
        return KlondikeView(
            rules=layout.rules,
            seat=None if seat is None else _PLAYER,
            turn=self.turn,
            legal_actions=() if seat is None else legal_actions,
            tableau=tuple([pile.column for pile in layout.tableau]),
            foundations=tuple([pile.column.face_up for pile in layout.foundations]),
            waste=layout.waste.column.face_up,
            stock_size=layout.stock.size,
            known_stock=layout.known_stock,
            pass_number=layout.pass_number,
            outcome=outcome,
            events=tuple(self._events),
        )

    def to_saved(self) -> dict[str, object]:
        """For :func:`~deckkit.dumps`: the rules, the deck before the deal, and the actions."""
        if self._deck_before_deal is None and self._events:
            raise ArgumentError("cannot save the game: this round was sampled from a view")
        if self._deck_before_deal is None:
            return {"rules": self.rules, "deck": copy(self._deck), "actions": None}
        actions = [str(action) for action in self._actions]
        return {"rules": self.rules, "deck": copy(self._deck_before_deal), "actions": actions}

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        """For :func:`~deckkit.loads`: deal and play again, so that only a legal game loads."""
        game = cls(saved.get("rules", KlondikeRules), deck=saved.get("deck", Deck))
        actions = saved.optional("actions", list[str])
        if actions is not None:
            game.deal()
            for action in actions:
                game.play(action)
        return game

    def _legal_action(self, action: object) -> KlondikeAction:
        """Return the legal action that was meant, or raise saying which there are."""
        for legal in self._positions[-1].legal_actions:
            if action is legal:  # It is usually one that was listed, and comparing is slower.
                return legal
        if self.turn is None:
            raise IllegalActionError("no round is in play: deal first")
        chosen = read_action(action) if isinstance(action, str) else action
        if not isinstance(chosen, KlondikeAction):
            refused = reprlib.repr(action)
        elif chosen not in self.legal_actions:
            refused = f"'{chosen}'"
        else:
            return chosen
        *others, last = self.legal_actions
        choices = f"{', '.join(map(str, others))} or {last}"
        raise IllegalActionError(f"{refused} is not legal: choose {choices}")

    def _arrive_at(self, layout: Layout) -> None:
        """Make a layout the present one, and work out what can be done from it."""
        if layout.is_won:
            self._end_round(layout, "won")
            return
        if layout.rules.auto_finish and (finish := certain_finish(layout)):
            layout, events = finish
            self._events += events
            self._end_round(layout, "won")
            return
        moves = layout.moves()
        if not moves and not layout.may_draw_one_of(layout.wanted_anywhere()):
            self._end_round(layout, "stuck")
            return
        self._positions.append(
            _Position(layout, _actions_at(layout, moves), None, len(self._events))
        )

    def _end_round(self, layout: Layout, outcome: Outcome) -> None:
        self._events.append(Ended(outcome))
        self._positions.append(_Position(layout, (), outcome, len(self._events)))

    def _stop_sharing(self) -> None:
        self._positions = self._positions.copy()
        self._actions = self._actions.copy()
        self._events = self._events.copy()
        self._is_shared = False

    def __copy__(self) -> Self:
        return deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Make an independent game. The two share the round so far, until one of them goes on."""
        self._is_shared = True
        twin = memo[id(self)] = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        for name, value in self.__dict__.items():
            if name not in _SHARED_WITH_COPIES:  # The deck, and anything that a user has added.
                twin.__dict__[name] = deepcopy(value, memo)
        return twin

    def __repr__(self) -> str:
        on_foundations = self._positions[-1].layout.on_foundations
        state = self.outcome or ("not dealt" if self.turn is None else "in play")
        return f"<Klondike: {state}, {on_foundations} of 52 cards on the foundations>"


def sample_game(view: KlondikeView, rng: RngLike) -> Klondike:
    """Make a game that shows what a view does, with the other cards shuffled."""
    twin = Klondike(view.rules, rng=rng)
    if view.events:
        layout = Layout.seen_in(view, twin._deck.shuffle())
        legal = () if view.outcome else view.legal_actions or _actions_at(layout, layout.moves())
        twin._events = list(view.events)
        twin._positions = [_Position(layout, legal, view.outcome, len(view.events))]
    return twin


def _actions_at(layout: Layout, moves: list[Move]) -> tuple[KlondikeAction, ...]:
    return (*moves, _DRAW, _GIVE_UP) if layout.can_draw else (*moves, _GIVE_UP)


def _take_pack(deck: Deck) -> Cards:
    """Take the cards for one deal, shuffled unless the deck is stacked, or raise."""
    size = len(_SORTED_PACK)
    # A stacked deck can hold several deals, so only this deal's cards are checked.
    cards = deck.peek(size) if deck.is_stacked else deck.all_cards
    if cards.sorted() != _SORTED_PACK:
        raise CardError("Klondike needs a deck with each of the 52 standard cards once")
    if not deck.is_stacked:
        deck.reset().shuffle()
    return deck.take(size)
