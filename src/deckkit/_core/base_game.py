"""A game around its rounds: dealing, playing, views, undo, copies and saves, written once.

A *round* is one deal, and knows only the rules. The game remembers what the round started from, how
the deck stood, and the actions since. That is all that a save holds, and loading plays the actions
through the rules, so it can reach no position that play could not. Undo plays them again too.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, Self, TypeVar

from deckkit._base_deck import BaseDeck, DeckMark
from deckkit._core.copying import CopiedByHand, Memo, copy_of, shallow_copy
from deckkit._support.checks import is_integer, quote
from deckkit._support.saved import Saved
from deckkit.cards import Cards
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, CardError, DeckkitError, FormatError, IllegalActionError
from deckkit.randomness import RngLike

RulesT = TypeVar("RulesT")
ViewT = TypeVar("ViewT")
ActionT = TypeVar("ActionT")
LegalT = TypeVar("LegalT")
EventT = TypeVar("EventT")
PayoffT = TypeVar("PayoffT")

ROUND_ATTRIBUTES = frozenset(
    {"_deck", "_this_round", "_last_deal", "_actions_so_far", "_checkpoints", "_is_sampled"}
)
"""The attributes in which :class:`BaseGame` keeps the round."""
NO_ROUND = "no round is in play: deal first"
_WAS_SAMPLED = "this round was sampled from a view; use copy.copy to keep a position"


class Round(Protocol):
    """One deal of a game. Before the first, a game has an empty round, which is over.

    ``play`` and ``view`` are given the game, since a trick game's rules are hooks on it.
    """

    @property
    def turn(self) -> int | None:
        """The seat to act, or ``None`` when the round is over."""

    @property
    def legal(self) -> Any:
        """The actions that are open to that seat."""

    @property
    def log(self) -> Any:
        """The list of entries, whose ``seen_by(seat)`` gives the events, as in ``EventLog``."""

    def play(self, action: Any, game: Any, /) -> object:
        """Carry out an action or its text and return it, or else raise and change nothing.

        It is called only while a seat has the turn. ``str`` of the result goes into saves.
        """

    def view(self, seat: int | None, game: Any, /) -> Any:
        """Return what a seat may know, or raise if there is no such seat."""

    def payoffs(self) -> tuple[Any, ...]: ...

    def copy(self, deck: Deck, /) -> Self:
        """Return a round that goes on independently, and takes any more cards from ``deck``."""


class Checkpoint(NamedTuple):
    """A position that undo can play on from. It never changes, so copies of a game share it."""

    actions: int
    """How many of the round's actions led to it."""
    deck: DeckMark[bytes]
    round: Round


class CannotReplay(Exception):
    """The round cannot be played again to the same position. The message says why."""


class BaseGame(CopiedByHand, ABC, Generic[RulesT, ViewT, ActionT, LegalT, EventT, PayoffT]):
    """The verbs of :class:`~deckkit.Game`, with undo and saves, around any :class:`Round`.

    A game writes ``deal``, which gathers a *start* and calls :meth:`_deal_from`. The start is all
    that the round depends on besides the rules and the deck, and is never changed.

    Users' trick games keep their own attributes beside these, so the private names are long.
    """

    _round_name: ClassVar[str] = "round"
    """What the game's players call a round."""
    _replay_may_differ: ClassVar[str | None] = "its deck has been changed from outside the game"
    """Why playing a round again could lead elsewhere; ``None`` if it cannot."""
    _round_holds_all_state: ClassVar[bool] = True
    """Whether a copy of the round is a whole position, so that undo may keep checkpoints."""
    _shared_with_copies: ClassVar[frozenset[str]] = ROUND_ATTRIBUTES
    """The attributes that a copy shares, unless ``__deepcopy__`` sees to them itself."""

    def __init__(self, rules: RulesT, deck: Deck, empty_round: Round) -> None:
        self._rules = rules
        self._deck = deck
        self._this_round = empty_round
        self._last_deal: tuple[DeckMark[bytes], Any] | None = None
        """The deck before this round, and its start. ``None`` if the round was not dealt."""
        self._actions_so_far: list[Any] = []
        self._checkpoints: tuple[Checkpoint, ...] = ()
        self._is_sampled = False

    @property
    def rules(self) -> RulesT:
        """The rules that the game is played by."""
        return self._rules

    @property
    def game_id(self) -> int:
        """The ``rng`` that deals these cards again. It gives the deck away, so no view has it."""
        return self._deck.game_id

    @property
    def turn(self) -> int | None:
        """The seat to act, or ``None`` when the round is over."""
        return self._this_round.turn

    @property
    def legal_actions(self) -> LegalT:
        """What that seat may do."""
        legal: LegalT = self._this_round.legal
        return legal

    @property
    def events(self) -> tuple[EventT, ...]:
        """This round's public events."""
        events: tuple[EventT, ...] = self._this_round.log.seen_by(None)
        return events

    @property
    def payoffs(self) -> tuple[PayoffT, ...]:
        """What each seat has gained in this round. More is better."""
        return self._this_round.payoffs()

    def play(self, action: ActionT | str) -> None:
        """Act for the seat whose turn it is, or raise :class:`~deckkit.IllegalActionError`."""
        this_round = self._this_round
        if this_round.turn is None:
            raise IllegalActionError(NO_ROUND)
        self._actions_so_far.append(this_round.play(action, self))

    def view(self, seat: int | None) -> ViewT:
        """Return a frozen snapshot of what a seat, or with ``None`` a spectator, may know."""
        view: ViewT = self._this_round.view(seat, self)
        return view

    # Dealing

    @abstractmethod
    def _round_from(self, start: Any) -> Round:
        """Deal a round from the deck."""

    def _require_round_over(self, verb: str) -> None:
        if self._this_round.turn is not None:
            raise IllegalActionError(f"cannot {verb} until the {self._round_name} is over")

    def _deal_from(self, start: object) -> None:
        """Start a round, or raise and change nothing."""
        mark, last_round = self._deck.mark(), self._this_round
        try:
            self._this_round = self._round_from(start)
        except Exception:
            self._this_round = last_round
            self._deck.go_back_to(mark)
            raise
        self._last_deal = mark, start
        self._actions_so_far = []
        self._checkpoints = ()
        self._is_sampled = False

    # Sampling

    @classmethod
    @abstractmethod
    def sampled_from(cls, view: Any, rng: RngLike = None) -> Any:
        """Return a game that fits a view, as the view's ``sample_game`` does."""

    def _take_up_sample(self, sampled: Round) -> None:
        """Go on from a round that was made up. Undo can go back no further than here."""
        self._this_round = sampled
        self._last_deal = None
        self._actions_so_far = []
        self._checkpoints = (self._checkpoint(),) if self._round_holds_all_state else ()
        self._is_sampled = True

    # Undo

    @property
    def can_undo(self) -> bool:
        """Whether there is an action for :meth:`undo` to take back."""
        return self._why_no_undo() is None

    def undo(self) -> None:
        """Take back the last action of this round, even one that ended it."""
        if obstacle := self._why_no_undo():
            raise IllegalActionError(f"cannot undo: {obstacle}")
        *kept, last = self._actions_so_far
        if not self._replay_may_differ:
            self._replay(kept)
            return
        before, trial = self._trial_game(), self._trial_game()
        try:
            trial._replay(kept)
            self._replay(kept)
            self._compare_with_replay(trial)
            trial._repeat_actions([last])
            vars(self).update(before._compare_with_replay(trial))
        except CannotReplay as reason:
            # Replaying replaces the game's attributes, and changes none but the deck.
            self._deck.go_back_to(before._deck.mark())
            self.__dict__ = vars(before) | {"_deck": self._deck}
            raise IllegalActionError(f"cannot undo: {reason}") from reason.__cause__

    def _why_no_undo(self) -> str | None:
        if self._is_sampled and not self._checkpoints:
            return _WAS_SAMPLED
        return None if self._actions_so_far else "no action has been taken in this round"

    def _replay(self, actions: list[Any]) -> None:
        """Go back, and play the first of this round's actions again.

        Each new checkpoint halves the way that is left, so further undos have little to play.
        """
        checkpoints = [point for point in self._checkpoints if point.actions <= len(actions)]
        if checkpoints:
            done, mark, earlier = checkpoints[-1]
            self._deck.go_back_to(mark)
            self._this_round, self._actions_so_far = earlier.copy(self._deck), actions[:done]
        else:
            self._deal_again()
        while (done := len(self._actions_so_far)) < len(actions):
            self._repeat_actions(actions[done : (done + len(actions) + 1) // 2])
            if self._round_holds_all_state:
                checkpoints.append(self._checkpoint())
        self._checkpoints = tuple(checkpoints)

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(
            len(self._actions_so_far), self._deck.mark(), self._this_round.copy(self._deck)
        )

    def _trial_game(self) -> Self:
        """Return a game to replay on. It shares all but the deck until it does."""
        trial = shallow_copy(self)
        trial._deck = self._deck.__copy__()
        return trial

    def _deal_again(self) -> None:
        if self._last_deal is None:
            raise CannotReplay(_WAS_SAMPLED)
        mark, start = self._last_deal
        self._deck.go_back_to(mark)
        self._carry_over(start)
        try:
            self._deal_from(start)
        except Exception as error:
            raise CannotReplay(self._replay_may_differ) from error

    def _carry_over(self, start: Any) -> None:
        """Put back any state that is outside the round, as it was at the start."""

    def _repeat_actions(self, actions: Sequence[Any]) -> None:
        expected = len(self._actions_so_far) + len(actions)
        try:
            for action in actions:
                self._repeat_action(action)
        except Exception as error:
            raise CannotReplay(self._replay_may_differ) from error
        if len(self._actions_so_far) != expected:
            raise CannotReplay(self._replay_may_differ)

    def _repeat_action(self, action: Any) -> None:
        """Play what a round's ``play`` returned, or its text. A subclass's ``play`` is not told."""
        BaseGame.play(self, action)

    def _compare_with_replay(self, trial: Self, *, may_differ: bool = False) -> dict[str, object]:
        """Raise unless a replay is in this position. Return any attributes that it lacks."""
        if trial._deck.mark() != self._deck.mark() or trial._this_round.log != self._this_round.log:
            raise CannotReplay(self._replay_may_differ)
        return {}

    # Saves. Their fields are saved-game format 1, which every later release must read.

    def to_saved(self) -> dict[str, object]:
        """For :func:`~deckkit.dumps`: the game before this round's deal, and the actions since."""
        deck = self._deck.__copy__()
        fields: dict[str, object] = {"rules": self._rules, "deck": deck}
        try:
            if self._last_deal is None:
                if self._is_sampled:
                    raise CannotReplay(_WAS_SAMPLED)
                return fields | self._fields_to_save(None, deck)
            mark, start = self._last_deal
            deck.go_back_to(mark)
            fields["actions"] = actions = list(map(str, self._actions_so_far))
            if self._replay_may_differ:
                trial = self._trial_game()
                trial._deal_again()
                trial._repeat_actions(actions)
                is_over = self._this_round.turn is None
                if later := self._compare_with_replay(trial, may_differ=is_over):
                    fields["later_attributes"] = later
            return fields | self._fields_to_save(start, deck)
        except CannotReplay as reason:
            raise ArgumentError(f"cannot save the game: {reason}") from reason.__cause__

    @classmethod
    def from_saved(cls, saved: Saved) -> Self:
        """For :func:`~deckkit.loads`: deal and play again, so that only a legal game loads."""
        game = object.__new__(cls)  # A subclass's constructor may take anything.
        deck: Any = saved.get("deck", BaseDeck)  # type: ignore[type-abstract]
        game._load_before_deal(saved, deck)
        actions = saved.optional("actions", list[str])
        if actions is not None:
            game._deal_as_saved(saved)
            for number, action in enumerate(actions, 1):
                try:
                    game._repeat_action(action)
                except DeckkitError as error:
                    reason = f"action {number} of the round cannot be played: {error}"
                    raise FormatError(reason) from None
        game._load_after_actions(saved)
        return game

    def _fields_to_save(self, start: Any, deck: Deck) -> dict[str, object]:
        """Return the game's own fields. ``start`` is ``None`` before the first deal."""
        return {}

    @abstractmethod
    def _load_before_deal(self, saved: Saved, deck: Deck) -> None:
        """Do the constructor's work, from the saved rules and whatever was carried over."""

    def _deal_as_saved(self, saved: Saved) -> None:
        self._deal_from(None)

    def _load_after_actions(self, saved: Saved) -> None:
        """Load what happened after the round, such as a player leaving."""

    def __deepcopy__(self, memo: Memo) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        attributes = twin.__dict__  # Written directly, in case a subclass watches its attributes.
        attributes.update(self.__dict__)
        deck = memo.get(id(self._deck))
        if deck is None:
            deck = self._deck.__deepcopy__(memo)  # deepcopy itself would double the time.
        attributes["_deck"] = deck
        attributes["_this_round"] = self._this_round.copy(deck)
        attributes["_actions_so_far"] = self._actions_so_far.copy()
        for name in attributes.keys() - self._shared_with_copies:
            attributes[name] = copy_of(attributes[name], memo)
        return twin


def deck_for_game(pack: Cards, rng: RngLike, deck: Deck | None, decks: int = 1) -> Deck:
    """Return the ``deck=`` that a game was given, or else a new deck from its ``rng=``."""
    if deck is None:
        return Deck(pack, decks=decks, rng=rng)
    if not isinstance(deck, Deck):
        raise ArgumentError(f"deck must be a Deck, such as Deck.stacked(...), not {quote(deck)}")
    if rng is not None:
        raise ArgumentError("give rng or deck, not both: a deck has its own rng")
    return deck


def rules_for_game(kind: type[RulesT], rules: object) -> RulesT:
    """Return the rules that a game was given, or for ``None`` the usual ones."""
    if rules is None:
        return kind()
    if not isinstance(rules, kind):
        # Poker's and blackjack's are both called Rules.
        game = getattr(kind, "rules_for", "")
        wanted = f"{kind.__name__} for {game}" if game else kind.__name__
        raise ArgumentError(f"expected {wanted}, not {quote(rules)}")
    return rules


def use_system_entropy(game: BaseGame[Any, Any, Any, Any, Any, Any]) -> None:
    """Have a game's deck take fresh entropy from the operating system for each shuffle."""
    game._deck.use_system_entropy()


def next_system_shuffle(game: BaseGame[Any, Any, Any, Any, Any, Any]) -> object:
    """Return an object that is another one after each such shuffle."""
    _, _, _, upcoming, _, _ = game._deck.mark()
    return upcoming


def take_for_deal(deck: Deck, pack: Cards, count: int) -> Cards:
    """Shuffle the whole deck, unless it is stacked, and take the cards for one round."""
    # A stacked deck can hold several rounds, so only this round's cards are checked.
    check_in_pack(deck.peek(count) if deck.is_stacked else deck.all_cards, pack)
    if not deck.is_stacked:
        deck.reset().shuffle()
    return deck.take(count)


def check_in_pack(cards: Cards, pack: Cards) -> None:
    """Raise unless the pack has every one of the cards."""
    if cards == pack:  # The usual case, which needs no counting.
        return
    try:
        pack - cards
    except CardError:
        raise CardError("the deck repeats a card, or has one that this game's pack lacks") from None


def checked_seat(seat: object, seats: int) -> int:
    """Return a seat as a plain ``int``, or raise if a game of so many seats has no such seat."""
    if not (is_integer(seat) and 0 <= seat < seats):
        raise ArgumentError(f"there is no seat {quote(seat)}")
    return int(seat)
