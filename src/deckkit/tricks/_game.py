"""The base of every trick game: the engine, with undo and saving on top.

Both work by playing the hand again from before its deal, as ``deckkit._replaying`` explains. A
user's game may do what no replay repeats, such as draw random numbers of its own. So the hand is
first played again on a new game, and nothing is undone or saved unless that ends up the same.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from numbers import Number
from typing import Any, ClassVar, NamedTuple, Self

from deckkit import _replaying
from deckkit._base_deck import Mark
from deckkit._copying import Memo, QuickToCopy, copy_of
from deckkit._support.checks import quote, whole_number
from deckkit._support.saved import Saved
from deckkit.cards import from_codes
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, FormatError, IllegalActionError
from deckkit.tricks import _attributes
from deckkit.tricks._attributes import Attributes, are_alike, attributes_of
from deckkit.tricks._engine import Answer, Engine
from deckkit.tricks._trail import Marker, Start, Trail
from deckkit.tricks._view import ChoiceT, RulesT

_NOT_REPEATABLE = (
    "playing the hand again from its deal leads elsewhere; a game must change only in its hooks, "
    "and take no random numbers but the deck's"
)
_COPIED_BY_ENGINE = frozenset(
    {"_answers", "_before_deal", "_deck", "_legal", "_log", "_playing"}
    | {"_results", "_scores", "_trail", "_tricks"}
)
"""The attributes that ``__deepcopy__`` shares, or copies in a quicker way than the rest."""


class _BeforeDeal(NamedTuple):
    """All that a hand starts from."""

    deck: Mark[bytes]
    hands_dealt: int
    scores: tuple[int, ...]
    attributes: Attributes | str
    """A copy of the game's own, or else why they could not be copied. Never changed."""
    can_be_shared: bool = False
    """Whether copies of the game may share this, as they may unless it could refer to the game."""


class _CannotReplay(Exception):
    """The hand cannot be played again to the same position. The message says why."""


class TrickGame(Engine[RulesT, ChoiceT], QuickToCopy):
    """The base of a trick game, with the verbs of :class:`~deckkit.Game`.

    It is generic in the game's rules and in its actions other than cards. A subclass gives
    :meth:`score` and overrides the other hooks as it needs.

    The last seat deals first, and the deal moves left. Each hand starts from the whole deck,
    shuffled, and cards go one at a time from the dealer's left. A stacked deck is dealt on from
    hand to hand.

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
    """The names of attributes that saves and :meth:`undo` leave alone, such as a window's."""

    _before_deal: _BeforeDeal | None = None

    def deal(self) -> None:
        """Deal the next hand of the match."""
        attributes, are_simple = _attributes.copied(attributes_of(self), self, self)
        before_deal = _BeforeDeal(
            self._deck._mark(), self.hands_dealt, self._scores, attributes, are_simple
        )
        super().deal()
        self._before_deal = before_deal
        start = self._start_with(
            attributes, are_simple, before_deal.hands_dealt, before_deal.scores
        )
        self._trail = Trail(start, self._trail.moments)

    def _start_with(
        self,
        attributes: Attributes | str,
        are_simple: bool,
        hands_dealt: int,
        scores: tuple[int, ...],
    ) -> Start:
        if not are_simple and not isinstance(attributes, str):  # No view may lead to the game.
            attributes, _ = _attributes.copied(attributes, self, Marker.THE_GAME)
        return Start(type(self), hands_dealt, scores, attributes)

    def _events_for(self, seat: int | None) -> tuple[object, ...]:
        trail = self._trail
        start = trail.start
        if start is None:
            if trail.moments:  # A hook is asking, in the middle of the deal.
                return self._log.seen_by(seat)
            copied = _attributes.copied(attributes_of(self), self, self)
            start = self._start_with(*copied, self.hands_dealt, self._scores)
        return trail.events_for(seat, start, self._log.seen_by(seat))

    @classmethod
    def _as_at(cls, start: Start, rules: Any, game_id: int) -> Self:
        """Make a game that stands before a deal, as loading does."""
        game = object.__new__(cls)
        attributes = start.attributes
        if not isinstance(attributes, str):
            attributes, _ = _attributes.copied(attributes, Marker.THE_GAME, game)
        if isinstance(attributes, str):
            raise ArgumentError(f"cannot sample the game: {attributes}")
        vars(game).update(attributes)
        Engine.__init__(game, rules, rng=game_id)
        game.hands_dealt, game._scores = start.hands_dealt, start.scores
        game._trail = Trail(start)
        game.check_loaded()
        return game

    def _foresee(self, decisions: Sequence[Any]) -> None:
        """Learn the decisions that a sampled hand is about to take, in case that saves work."""

    def _deal_sampled(self, codes: list[int]) -> None:
        """Deal from this order of the pack. The deck is left for later hands."""
        start, scores = self._trail.start, self._scores
        self._deal_cards(from_codes(bytes(codes[: self.seats * self.hand_size + self.stock_size])))
        self._trail = Trail(start, self._trail.moments)
        self._before_deal = _BeforeDeal(
            self._deck._mark(),
            self.hands_dealt - 1,
            scores,
            _replaying.WAS_SAMPLED,
            can_be_shared=True,
        )

    @property
    def can_undo(self) -> bool:
        """Whether there is an action for :meth:`undo` to take back."""
        before = self._before_deal
        return bool(self._answers) and before is not None and isinstance(before.attributes, dict)

    def undo(self) -> None:
        """Take back the last action of this hand, even one that ended it.

        The hand is dealt and played again up to there, so its hooks run again.
        """
        if not self._answers:
            raise IllegalActionError(_replaying.NOTHING_TO_UNDO)
        # Playing again gives each attribute a new value, so this is enough to get them back.
        as_it_was, deck_mark = dict(vars(self)), self._deck._mark()
        *earlier, (_, _, cards_before_last) = self._answers
        try:
            added = self._attributes_unlike(self._replayed(), may_differ=False)
            self._play_again(self, earlier)
            if self._where_cards_are() != cards_before_last:
                raise _CannotReplay(_NOT_REPEATABLE)
        except _CannotReplay as reason:
            self.__dict__ = as_it_was
            self._deck._go_back_to(deck_mark)
            raise IllegalActionError(f"cannot undo: {reason}") from reason.__cause__
        vars(self).update(added)

    def check_loaded(self) -> None:
        """Hook: raise if the attributes that a save gave the game make no sense.

        In a loaded or sampled game it runs in place of ``__init__``,
        so it is also where to make the ``unsaved`` ones again.
        """

    def to_saved(self) -> dict[str, object]:
        before = self._before_deal
        if before is None:
            before = _BeforeDeal(
                self._deck._mark(), self.hands_dealt, self._scores, attributes_of(self)
            )
        # The caller may change what it is given, so it gets nothing that other games share.
        attributes = copy_of(before.attributes, {}) if before.can_be_shared else before.attributes
        fields: dict[str, object] = {
            "rules": self._rules,
            "deck": self._deck._as_at(before.deck),
            "hands_dealt": before.hands_dealt,
            "scores": list(self._checked_points(before.scores, "a saved game must have")),
            "attributes": attributes,
        }
        if self._before_deal is not None:
            try:
                replayed = self._replayed(by_text=True)
                later = self._attributes_unlike(replayed, may_differ=self._turn is None)
            except _CannotReplay as reason:
                raise ArgumentError(f"cannot save the game: {reason}") from reason.__cause__
            fields["actions"] = [str(action) for _, action, _ in self._answers]
            if not self._is_built_in():
                fields["position"] = self._summary()
            if later:
                fields["later_attributes"] = later
        return fields

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        # A subclass's constructor may take anything, so what it would set comes from the save.
        game = object.__new__(cls)
        rules: Any = saved.get("rules", object)
        game._load_attributes(saved.get("attributes", dict[str, object]), rules)
        Engine.__init__(game, rules, deck=saved.get("deck", Deck))
        game.hands_dealt = whole_number("hands_dealt", saved.get("hands_dealt", int))
        scores: list[Any] = saved.get("scores", list[Number])
        game._scores = game._checked_points(scores, "it must have")
        if not game._deck.is_stacked:
            game._check_in_pack(game._deck.all_cards)
        game.check_loaded()

        actions = saved.optional("actions", list[str])
        if actions is not None:
            TrickGame.deal(game)
            _replaying.play_saved(actions, game._play_text)
            if saved.optional("position", str) not in (None, game._summary()):
                raise FormatError(
                    "playing its hand again leads elsewhere: the game's code has changed since, "
                    "or it takes random numbers of its own"
                )
            later = saved.optional("later_attributes", dict[str, object])
            if later is not None:
                if game._turn is not None and later.keys() & vars(game):
                    raise FormatError("it changes the game in the middle of a hand")
                game._load_attributes(later, rules)
                game.check_loaded()
        return game

    def _load_attributes(self, attributes: Attributes, rules: Any) -> None:
        cls = type(self)
        _attributes.check_names(cls, attributes)
        if self._is_built_in():
            # The constructors of deckkit's own games are known. They check the rules, too.
            new_game = cls(rules, rng=0)
            if rules is None or not attributes.keys() <= attributes_of(new_game).keys():
                raise FormatError(f"its rules or attributes are not those of {cls.__name__}")
            unsaved = {name: value for name, value in vars(new_game).items() if name in cls.unsaved}
            vars(self).update(unsaved | vars(self))
        vars(self).update(attributes)

    def _is_built_in(self) -> bool:
        return type(self).__module__.startswith("deckkit.")

    def _summary(self) -> str:
        """Write the position, to check that a user's code still leads to it when it is loaded."""
        trumps = self._trick.trumps
        order = [int(rank) for rank in trumps.order]
        cards = [*self.hands, self.stock, self._trick.cards, trumps.top]
        scores = [float(score) for score in self._scores]
        return " | ".join(map(str, [*cards, trumps.suit, order, self._turn, scores]))

    def _play_text(self, text: str) -> None:
        """Play the action whose ``str`` this is, which a subclass's ``read`` may not know."""
        self.play(next((action for action in self._legal if str(action) == text), text))

    def _replayed(self, *, by_text: bool = False) -> Self:
        """Play this hand again on a new game, and return it if it reaches the same position."""
        trial = object.__new__(type(self))
        vars(trial).update(vars(self))
        trial._deck = self._deck.__copy__()
        try:
            self._play_again(trial, self._answers, by_text=by_text)
        except _CannotReplay:
            raise
        except Exception as error:
            raise _CannotReplay(_NOT_REPEATABLE) from error
        if not are_alike(trial._position(), self._position(), {(id(trial), id(self))}):
            raise _CannotReplay(_NOT_REPEATABLE)
        return trial

    def _play_again(self, game: Self, answers: list[Answer], *, by_text: bool = False) -> None:
        """Put ``game``, which is this game or a trial, back to before the deal, and play on."""
        if self._before_deal is None:
            raise _CannotReplay("its deal did not finish")
        deck_mark, hands_dealt, scores, attributes, _ = self._before_deal
        if not isinstance(attributes, str):
            attributes, _ = _attributes.copied(attributes, self, game)
        if isinstance(attributes, str):
            raise _CannotReplay(attributes)

        for name in attributes_of(game):
            del vars(game)[name]
        vars(game).update(attributes)
        Engine.__init__(game, game._rules, deck=game._deck)
        game._deck._go_back_to(deck_mark)
        game.hands_dealt = hands_dealt
        game._scores = scores
        TrickGame.deal(game)
        for position, action, _ in answers:
            if by_text:
                game._play_text(str(action))
            else:
                game.play(game._legal[position])

    def _position(self) -> tuple[object, ...]:
        """Return all that the engine knows of the hand."""
        cards = self._where_cards_are()
        turn = self._turn, self._phase, self._legal
        return self._deck._mark(), cards, turn, self._scores, self._log.with_secrets()

    def _attributes_unlike(self, replayed: Self, *, may_differ: bool) -> Attributes:
        """Return the attributes that were set from outside the hooks since the deal.

        Those are the ones that a replay lacks, and with ``may_differ`` those that it has otherwise.
        """
        expected = attributes_of(replayed)
        unlike = {}
        for name, value in attributes_of(self).items():
            if name not in expected:
                unlike[name] = value
            elif not are_alike(expected[name], value, {(id(replayed), id(self))}):
                if not may_differ:
                    raise _CannotReplay(
                        f"playing the hand again gives its attribute {quote(name)} another value; "
                        "change it only in hooks, or name it in the class's unsaved"
                    )
                unlike[name] = value
        return unlike

    def __deepcopy__(self, memo: Memo) -> Self:
        twin = self._twin(memo, _COPIED_BY_ENGINE)
        state = twin.__dict__  # Written directly, in case a subclass watches its attributes.
        state["_deck"] = deepcopy(self._deck, memo)
        if self._can_share_records:
            state["_answers"] = self._answers.copy()
            state["_log"] = self._log.__copy__()
        else:
            for name in ("_answers", "_legal", "_log"):
                state[name] = deepcopy(state[name], memo)
        if self._before_deal is not None and not self._before_deal.can_be_shared:
            state["_before_deal"] = deepcopy(self._before_deal, memo)
        return twin
