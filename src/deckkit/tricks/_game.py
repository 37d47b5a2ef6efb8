"""The base of every trick game, whose own attributes take part in undo, copies and saves.

A user's game may do things that a replay would not repeat, such as drawing its own random numbers.
So nothing is undone or saved unless a replay ends with the same cards, events and attributes.
"""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from numbers import Number
from typing import Any, ClassVar, Self

from deckkit._core.base_game import CannotReplay, check_in_pack
from deckkit._core.copying import Memo
from deckkit._core.picture import Area, Fact
from deckkit._support.checks import quote, whole_number
from deckkit._support.saved import Saved
from deckkit.deck import Deck
from deckkit.errors import FormatError
from deckkit.randomness import RngLike
from deckkit.tricks._attributes import (
    Attributes,
    are_alike,
    attached,
    attributes_of,
    check_names,
)
from deckkit.tricks._engine import Engine
from deckkit.tricks._hand_record import MatchBeforeDeal
from deckkit.tricks._round import Choice, checked_points
from deckkit.tricks._sampling.sample import sample_game
from deckkit.tricks._view import ChoiceT, RulesT, View


class TrickGame(Engine[RulesT, ChoiceT]):
    """The base of a trick game, with the verbs of :class:`~deckkit.Game`.

    It is generic in the game's rules and in its actions other than cards. A subclass gives
    :meth:`score` and overrides the other hooks as it needs.

    The last seat deals first, and the deal moves left. Each hand starts from the whole deck,
    shuffled, and cards go one at a time from the dealer's left. A stacked deck gives its next cards
    to each hand.

    >>> from deckkit import play_bots, tricks
    >>> class MostTricks(tricks.TrickGame):
    ...     def score(self):
    ...         takers = [trick.best.seat for trick in self.tricks]
    ...         return [takers.count(seat) for seat in range(self.seats)]
    >>> game = MostTricks(rules=None, rng=1)
    >>> game.deal()
    >>> play_bots(game, lambda view: view.playable[-1])
    >>> game.scores
    (2, 8, 3, 0)
    """

    unsaved: ClassVar[tuple[str, ...]] = ()
    """The names of attributes that saves and :meth:`undo` leave alone, such as a window."""

    _round_holds_all_state = False
    _replay_may_differ = (
        "playing the hand again from its deal leads elsewhere; a game must change only in its "
        "hooks, and take no random numbers but the deck's"
    )

    @classmethod
    def sampled_from(cls, view: View[RulesT, ChoiceT], rng: RngLike = None) -> Self:
        """Return a game that fits a view, as :meth:`View.sample_game` does."""
        game: Self = sample_game(view, rng)
        return game

    @staticmethod
    def _own_picture_parts(view: Any) -> Iterable[Area | Fact]:
        """Return what a view's picture has that not every trick game's does."""
        return ()

    # Undo and copies

    def _why_no_undo(self) -> str | None:
        start = self._this_round.record.start
        uncopied = start.attributes if start and isinstance(start.attributes, str) else None
        return super()._why_no_undo() or uncopied

    def _repeat_action(self, action: Choice | str) -> None:
        # A subclass's play may change its attributes, so it is called as its hooks are.
        legal = self.legal_actions
        if isinstance(action, str):  # It is an action's str, which the read hook may not know.
            self.play(next((option for option in legal if str(option) == action), action))
        else:
            self.play(legal[action.place])

    def _compare_with_replay(self, trial: Self, *, may_differ: bool = False) -> Attributes:
        if not are_alike(trial._all_the_engine_knows(), self._all_the_engine_knows(), set()):
            raise CannotReplay(self._replay_may_differ)
        replayed = attributes_of(trial)
        set_from_outside = {}
        for name, value in attributes_of(self).items():
            if name in replayed and are_alike(replayed[name], value, set()):
                continue
            if name in replayed and not may_differ:
                raise CannotReplay(
                    f"playing the hand again gives its attribute {quote(name)} another value; "
                    "change it only in hooks, or name it in the class's unsaved"
                )
            set_from_outside[name] = value
        return set_from_outside

    def _all_the_engine_knows(self) -> tuple[object, ...]:
        hand = self._this_round
        cards = self._deck.mark(), hand.hands, hand.stock, hand.trick
        return cards, hand.turn, hand.phase, hand.legal, hand.scores, hand.log.with_secrets()

    def __deepcopy__(self, memo: Memo) -> Self:
        twin = super().__deepcopy__(memo)
        hand = twin._this_round
        if not hand.can_share_records:  # A user's events and options may change.
            hand.legal, hand.log = deepcopy((hand.legal, hand.log), memo)
        return twin

    # Saves

    def _fields_to_save(self, start: MatchBeforeDeal | None, deck: Deck) -> dict[str, object]:
        if start is None:
            hands_dealt, scores, attributes = self.hands_dealt, self.scores, attributes_of(self)
        elif isinstance(start.attributes, str):
            raise CannotReplay(start.attributes)
        else:
            hands_dealt, scores = start.hands_dealt, start.scores
            attributes = attached(start.attributes, self)
        fields = {
            "hands_dealt": hands_dealt,
            "scores": list(checked_points(scores, self.seats, "a saved game must have")),
            "attributes": attributes,
        }
        return fields if start is None else fields | {"position": self._position_as_text()}

    def _load_before_deal(self, saved: Saved, deck: Deck) -> None:
        rules: Any = saved.get("rules", self.rules_class or object)
        self._load_attributes(saved.get("attributes", dict[str, object]))
        Engine.__init__(self, rules, deck=deck)
        self.hands_dealt = whole_number("hands_dealt", saved.get("hands_dealt", int))
        scores = saved.get("scores", list[Number])
        self._this_round.scores = checked_points(scores, self.seats, "it must have")
        if not deck.is_stacked:
            check_in_pack(deck.all_cards, self.pack)
        self.check_loaded()

    def _deal_as_saved(self, saved: Saved) -> None:
        Engine.deal(self)

    def _load_after_actions(self, saved: Saved) -> None:
        if self._last_deal is None:
            return
        if saved.optional("position", str) not in (None, self._position_as_text()):
            raise FormatError(
                "playing its hand again leads elsewhere: the game's code has changed since, "
                "or it takes random numbers of its own"
            )
        later = saved.optional("later_attributes", dict[str, object])
        if later is not None:
            if self.turn is not None and later.keys() & vars(self):
                raise FormatError("it changes the game in the middle of a hand")
            self._load_attributes(later)
            self.check_loaded()

    def _load_attributes(self, attributes: Attributes) -> None:
        check_names(type(self), attributes)
        # Not inherited, since a subclass may add attributes.
        allowed = vars(type(self)).get("_saved_attributes", attributes)
        if not attributes.keys() <= set(allowed):
            raise FormatError(f"its attributes are not those of {type(self).__name__}")
        vars(self).update(attributes)

    def _position_as_text(self) -> str:
        """Write the position, to check that a game's code still leads to it when it is loaded."""
        trumps = self.trick.trumps
        order = [int(rank) for rank in trumps.order]
        cards = [*self.hands, self.stock, self.trick.cards, trumps.top]
        scores = [float(score) for score in self.scores]
        return " | ".join(map(str, [*cards, trumps.suit, order, self.turn, scores]))
