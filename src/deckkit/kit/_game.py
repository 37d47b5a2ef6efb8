"""The base of a game that is written as its rules alone."""

from __future__ import annotations

from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, NoReturn, Self, get_args, get_origin

from deckkit import packs
from deckkit._core.base_game import (
    ROUND_ATTRIBUTES,
    BaseGame,
    CannotReplay,
    checked_seat,
    deck_for_game,
    rules_for_game,
)
from deckkit._core.copying import Memo, can_be_shared, copy_of, is_unchanging
from deckkit._core.rules.game_rules import GameRules
from deckkit._core.saves import dumps
from deckkit._support.checks import is_integer, quote, unknown_name, whole_number
from deckkit._support.saved import Saved
from deckkit.cards import Card, Cards
from deckkit.custom_deck import CustomDeck
from deckkit.deck import Deck
from deckkit.errors import ArgumentError, CardError, FormatError, IllegalActionError, RulesError
from deckkit.kit._actions import Action, Move
from deckkit.kit._events import Announced, Dealt, Event, Scored
from deckkit.kit._log import EVERYONE
from deckkit.kit._round import AnyDeck, KitRound, RoundOver, options_of
from deckkit.kit._view import SecretTurn, View, in_words
from deckkit.kit._zones import Zone
from deckkit.randomness import RngLike

if TYPE_CHECKING:
    from typing_extensions import TypeVar

    CardT = TypeVar("CardT", default=Card)
else:  # A type variable takes a default only from Python 3.13.
    from typing import TypeVar

    CardT = TypeVar("CardT")
RulesT = TypeVar("RulesT")

_MOST_SEATS = 20
_KITS_OWN = ROUND_ATTRIBUTES | {
    "_rules",
    "_pack",
    "_has_equal_cards",
    "_shared_with_copies",
    "__orig_class__",
}


class _Start(NamedTuple):
    """The match before a deal."""

    rounds_dealt: int
    scores: tuple[int, ...]
    attributes: dict[str, Any]


class CardGame(BaseGame[RulesT, View[RulesT, CardT], Action, tuple[Action, ...], Event, int]):
    """The base of a card game, with the verbs of :class:`~deckkit.Game`. See :doc:`/own-game`.

    A subclass declares its zones, and writes :meth:`setup`, :meth:`options` and its moves. Any
    other attribute that it sets is public state, which must be something that a save can hold. It
    is generic in its :class:`~deckkit.GameRules`, and in its cards if they are not :class:`Card`.

    :param rules: by default, those of the rules' class.
    :param rng: a game ID, a NumPy ``Generator``, or ``None`` for a random ID.
    :param deck: a deck of the game's pack, in place of ``rng``. A stacked deck is not shuffled, and
        gives a whole pack to each round.

    >>> from deckkit import CardGame, Zone, move
    >>> class HighCard(CardGame):
    ...     stock = Zone()
    ...     hand = Zone(seen_by="owner", per_seat=True)
    ...     pile = Zone(seen_by="all")
    ...     def setup(self):
    ...         self.stock.deal(3, to=self.hand)
    ...     def options(self, seat):
    ...         return [self.lay(card) for card in self.hand[seat]]
    ...     @move
    ...     def lay(self, seat, card):
    ...         self.hand[seat].move(card, to=self.pile)
    ...         if len(self.pile) == 2:
    ...             self.end_round([card == max(self.pile) for card in self.pile])
    ...         self.pass_turn()
    >>> game = HighCard(rng=1)
    >>> game.deal()
    >>> print(*game.legal_actions, sep=", ")
    lay Ks, lay Th, lay Jd
    """

    rules_class: ClassVar[type[GameRules] | None] = None
    """The class of the rules. It is set from ``CardGame[YourRules]``."""
    lowest_wins: ClassVar[bool] = False
    """Whether points are penalties."""
    aces_low: ClassVar[bool] = False
    """Whether a hand is drawn with its aces before its twos."""

    _this_round: KitRound
    _declared_zones: ClassVar[dict[str, Zone[Any]]] = {}
    _moves: ClassVar[dict[str, Callable[..., None]]] = {}
    _round_holds_all_state = False
    _replay_may_differ = (
        "playing the round again leads elsewhere; a game must change only in its set-up and moves, "
        "and take no random numbers but a zone's shuffle"
    )

    def __init__(
        self,
        rules: RulesT | None = None,
        *,
        rng: RngLike = None,
        deck: Deck | CustomDeck[CardT] | None = None,
    ) -> None:
        checked: Any = rules_for_game(self.rules_class, rules) if self.rules_class else rules
        self._rules = checked  # The pack and the seats may depend on them.
        name = type(self).__name__
        if not self._declared_zones:
            raise RulesError(f"{name} has nowhere for its cards: declare a zone, as stock = Zone()")
        self._pack = pack = _checked_pack(self.pack, name)
        self._has_equal_cards = len(set(pack)) < len(pack)
        seats = whole_number(f"{name}.seats", self.seats, 1, _MOST_SEATS, RulesError)
        own_deck: Any = _deck_of(pack, rng, deck)
        super().__init__(checked, own_deck, KitRound(self, own_deck, 0, (0,) * seats))
        self._name_the_zones()
        if can_be_shared(checked):  # Looking inside them once saves doing so for each copy.
            vars(self)["_shared_with_copies"] = self._shared_with_copies | {"_rules"}

    # What an author writes

    @property
    def seats(self) -> int:
        """How many play: by default the rules' ``players`` if they have that, or else 2."""
        return getattr(self._rules, "players", 2)

    @property
    def pack(self) -> Sequence[CardT]:
        """The cards: by default the standard 52. Items of your own must be hashable."""
        standard: Any = packs.STANDARD
        return standard  # type: ignore[no-any-return]

    @abstractmethod
    def setup(self) -> None:
        """Deal a round. The turn starts at the dealer's left, unless this gives it elsewhere."""

    @abstractmethod
    def options(self, seat: int) -> Iterable[Action]:
        """Give the legal actions of a seat. They must depend only on what it knows."""

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats that have won the match; empty while it goes on.

        By default the match ends after a round in which a score reaches the rules' ``target``, if
        they have one, and is won by the best score.
        """
        target, scores = getattr(self._rules, "target", None), self.scores
        if self.turn is not None or target is None or max(scores) < target:
            return ()
        best = min(scores) if self.lowest_wins else max(scores)
        return tuple(seat for seat, score in enumerate(scores) if score == best)

    @classmethod
    def facts(cls, view: View[RulesT, CardT]) -> Mapping[str, str]:
        """Return what to show beside the cards. By default that is each attribute that has a value.

        An attribute whose name starts with an underscore is left out.
        """
        facts = {
            name.replace("_", " "): in_words(value)
            for name, value in view.state.items()
            if not name.startswith("_") and value is not None
        }
        return {name: text for name, text in facts.items() if text}

    # What the set-up and the moves call

    @property
    def turn(self) -> int | None:
        """The seat to act, or ``None`` when the round is over. A move may set it.

        After a move that leaves it alone, the same seat acts again.
        """
        return self._this_round.turn

    @turn.setter
    def turn(self, seat: int | None) -> None:
        self._require_round("give the turn")
        self._this_round.turn = checked_seat(seat, len(self._this_round.points))

    def pass_turn(self) -> None:
        """Give the turn to the next seat."""
        this_round = self._this_round
        if this_round.turn is None:
            self._require_round("pass the turn")
        else:
            this_round.turn = (this_round.turn + 1) % len(this_round.points)

    def left_of(self, seat: int) -> int:
        """Return the next seat in the order of play."""
        return (seat + 1) % len(self._this_round.points)

    def choose_in_secret(
        self, seats: Iterable[int] | None = None, *, then: Callable[[], None] | None = None
    ) -> None:
        """Have several seats each choose a move, without knowing the others' choices.

        Once all have chosen, the moves are made in that order, and the first seat has the turn.

        :param seats: by default everyone, from the dealer's left.
        :param then: a method of this game to run after that, such as ``self.cut``.
        """
        self._require_round("ask for choices")
        count = len(self._this_round.points)
        everyone = [(self.dealer + 1 + step) % count for step in range(count)]
        choosers = tuple(
            checked_seat(seat, count) for seat in (everyone if seats is None else seats)
        )
        if not choosers or len(set(choosers)) < len(choosers):
            raise ArgumentError(f"seats must name at least one seat, each once, not {choosers}")
        name = getattr(then, "__name__", None)
        if then is not None and getattr(self, str(name), None) != then:
            raise ArgumentError(f"then must be a method of the game, not {quote(then)}")
        self._this_round.secret_turn = SecretTurn(choosers, name)

    def add_points(self, seat: int, points: int, reason: str = "") -> None:
        """Add to a seat's score, and tell everyone why. Nothing is said of 0."""
        self._require_round("add points")
        this_round = self._this_round
        seat = checked_seat(seat, len(this_round.points))
        if not (is_integer(points) or isinstance(points, bool)):
            raise ArgumentError(f"points must be a whole number, not {quote(points)}")
        if points:
            so_far = list(this_round.points)
            so_far[seat] += int(points)
            this_round.points = tuple(so_far)
            this_round.log.append((EVERYONE, Scored, seat, int(points), str(reason)))

    def announce(self, text: str) -> None:
        """Tell everyone something that the moves and the cards do not say."""
        self._this_round.log.append((EVERYONE, Announced, str(text)))

    def end_round(self, points: Iterable[int] | None = None) -> NoReturn:
        """End the round, adding any points, which are listed by seat. The move stops here."""
        self._require_round("end the round")
        if points is not None:
            is_in_order = isinstance(points, Iterable) and not isinstance(points, Mapping | Set)
            listed = list(points) if is_in_order else []
            if len(listed) != len(self.scores):
                raise ArgumentError(
                    f"end_round needs a list with the points of each of the {len(self.scores)} "
                    f"seats, not {quote(listed or points)}"
                )
            for seat, gain in enumerate(listed):
                self.add_points(seat, gain)
        raise RoundOver

    # The match

    @property
    def rounds_dealt(self) -> int:
        """How many rounds have been dealt in the match."""
        return self._this_round.number

    @property
    def dealer(self) -> int:
        """The seat that deals this round. The last seat deals first, and the deal moves left."""
        return (max(1, self._this_round.number) - 2) % len(self._this_round.points)

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's total in the match, with this round so far."""
        return self._this_round.scores

    def deal(self) -> None:
        """Deal the next round of the match."""
        self._require_round_over("deal")
        if self.winners:
            raise IllegalActionError("the match is over")
        start = _Start(self.rounds_dealt, self.scores, copy_of(self._own_attributes(), {}))
        try:
            self._deal_from(start)
        except Exception:
            self._carry_over(start)
            self._name_the_zones()
            raise

    def play(self, action: Action | str) -> None:
        """Act for the seat whose turn it is, or raise and change nothing.

        Text may have its cards in any notation, and may leave out the move's name.
        """
        log = self._this_round.log
        entries = len(log)
        try:
            BaseGame.play(self, action)
        except Exception:
            if len(log) != entries and not self._is_sampled:  # The move stopped half way.
                self._replay(self._actions_so_far)
            raise

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: round {self.rounds_dealt}, scores {list(self.scores)}>"

    # Reading the class

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for base in vars(cls).get("__orig_bases__", ()):
            if get_origin(base) is CardGame and isinstance(rules := get_args(base)[0], type):
                cls.rules_class = rules if issubclass(rules, GameRules) else None
        cls._declared_zones, cls._moves = dict(cls._declared_zones), dict(cls._moves)
        for name, value in list(vars(cls).items()):
            if isinstance(value, Zone | Move) and hasattr(CardGame, name):
                raise RulesError(f"every game has {name} already, so give yours another name")
            if isinstance(value, Zone):
                cls._declared_zones[name] = value
            elif isinstance(value, Move):
                cls._moves[name] = value.carry_out
                # Calling the cache itself saves each option a call.
                value.action_for.carry_out = value.carry_out  # type: ignore[attr-defined]
                setattr(cls, name, staticmethod(value.action_for))
        for name, zone in cls._declared_zones.items():
            if zone.tap is not None and zone.tap not in cls._moves:
                raise RulesError(f"the tap of {name}: {unknown_name('move', zone.tap, cls._moves)}")
        cls._shared_with_copies = _KITS_OWN.difference({"_rules"}).union(cls._declared_zones)

    if not TYPE_CHECKING:  # A type checker would take these to allow anything.

        def __class_getitem__(cls, types):
            lacks_card_type = cls is CardGame and not isinstance(types, tuple)
            return super().__class_getitem__((types, Card) if lacks_card_type else types)

        def __setattr__(self, name, value):
            if name in self._declared_zones or not (is_unchanging(value) or name in _KITS_OWN):
                self._check_attribute(name, value)
            object.__setattr__(self, name, value)

    else:

        def _card_type(self) -> CardT:
            """Tell a type checker what is in this game's zones."""
            raise NotImplementedError

    def _check_attribute(self, name: str, value: object) -> None:
        """Refuse at once what would lose cards, or would later keep the game from being saved."""
        if name in self._declared_zones:
            raise RulesError(
                f"replacing the zone {name} would lose its cards: use its move, deal or refill_from"
            )
        if name != "__dict__" and not (type(value) is list and all(map(is_unchanging, value))):
            try:
                dumps(value)
            except ArgumentError as error:
                raise RulesError(
                    f"{type(self).__name__}.{name} is state that cannot be saved: {error}"
                ) from None

    def _require_round(self, verb: str) -> None:
        if self._this_round.turn is None:
            raise IllegalActionError(f"cannot {verb}: no round is in play")

    def _own_attributes(self) -> dict[str, Any]:
        kits = self._shared_with_copies
        return {
            name: value
            for name, value in vars(self).items()
            if name not in kits and name != "_rules"
        }

    def _name_the_zones(self) -> None:
        """Make each declared name stand for the cards of this round."""
        attributes, zones = self.__dict__, self._this_round.zones
        seats, place = len(self._this_round.points), 0
        for name, zone in self._declared_zones.items():
            if zone.per_seat:
                attributes[name] = tuple(zones[place : place + seats])
                place += seats
            else:
                attributes[name] = zones[place]
                place += 1

    # The core's questions

    def _round_from(self, start: _Start) -> KitRound:
        deck: AnyDeck = self._deck
        if not deck.is_stacked:
            deck.reset().shuffle()
        cards = list(deck.take(len(self._pack)))
        if deck.is_stacked and Counter(cards) != Counter(self._pack):
            raise CardError("a stacked deck must have the game's whole pack for each round")
        dealt = self._this_round = KitRound(self, deck, start.rounds_dealt + 1, start.scores)
        self._name_the_zones()
        first = dealt.zones[0]
        first._cards += reversed(cards)
        dealt.log.append((EVERYONE, Dealt, self.dealer, first.name, len(cards)))
        dealt.turn = self.left_of(self.dealer)
        dealt.run(self.setup, self)
        return dealt

    def _carry_over(self, start: _Start) -> None:
        self._replace_attributes(start.attributes)

    def _replace_attributes(self, attributes: Mapping[str, Any]) -> None:
        for name in self._own_attributes():
            del vars(self)[name]
        vars(self).update(copy_of(dict(attributes), {}))

    def _compare_with_replay(self, trial: Self, *, may_differ: bool = False) -> dict[str, object]:
        super()._compare_with_replay(trial)
        own, replayed = self._own_attributes(), trial._own_attributes()
        is_same = own.keys() == replayed.keys() and (
            dumps(own) == dumps(replayed) or own == replayed
        )
        if not is_same or trial.legal_actions != self.legal_actions:
            raise CannotReplay(self._replay_may_differ)
        return {}

    @classmethod
    def sampled_from(cls, view: View[RulesT, CardT], rng: RngLike = None) -> Self:
        """Return a game that fits a view, as the view's ``sample_game`` does."""
        game = object.__new__(cls)
        CardGame.__init__(game, view.rules, rng=rng)
        game._replace_attributes(view.state)
        before = [score - points for score, points in zip(view.scores, view.points, strict=True)]
        game._this_round.number, game._this_round.scores_before = view.rounds_dealt, tuple(before)
        if view.events:
            game._lay_out(view, Random(game.game_id))
        return game

    def _lay_out(self, view: View[RulesT, CardT], random: Random) -> None:
        sampled = self._this_round
        knowledge = view._memory.knowledge().copy()
        for name, cards in view._in_sight.items():
            knowledge.look_at(name, cards)
        cards_in = knowledge.sample(self._pack, random) | dict(view._in_sight)
        for zone in sampled.zones:
            zone._cards += cards_in.get(zone.name, ())
        sampled.log.take_over(view.seat, view._memory)
        sampled.points, sampled.turn = view.points, view.turn
        sampled.secret_turn = view._secret_turn
        if view._secret_turn is not None:
            seats = view._secret_turn.seats
            for seat in seats[: seats.index(view.turn)]:
                own = view.secret_choice if seat == view.seat else None
                sampled.secret_choices += (own or random.choice(options_of(self, seat)),)
        if view.turn is not None:
            sampled.list_options(self)
            if view.seat == view.turn and sampled.legal != view.legal_actions:
                raise RulesError(
                    f"{type(self).__name__}.options() gives away cards that seat {view.seat} has "
                    "not seen: show them first, or offer moves that name only their places"
                )
        self._take_up_sample(sampled)

    def _fields_to_save(self, start: _Start | None, deck: Deck) -> dict[str, object]:
        start = start or _Start(self.rounds_dealt, self.scores, self._own_attributes())
        return {
            "rounds_dealt": start.rounds_dealt,
            "scores": list(start.scores),
            "attributes": copy_of(start.attributes, {}),
            "position": self._position_as_text(),
        }

    def _load_before_deal(self, saved: Saved, deck: Deck) -> None:
        rules: Any = saved.get("rules", self.rules_class or object)
        CardGame.__init__(self, rules, deck=deck)
        attributes, scores = saved.get("attributes", dict[str, Any]), saved.get("scores", list[int])
        for name in attributes:
            is_code = callable(getattr(type(self), name, None)) or hasattr(CardGame, name)
            if is_code or name in _KITS_OWN or name in self._declared_zones:
                raise FormatError(f"a save cannot set {quote(name)}")
        if len(scores) != len(self.scores):
            raise FormatError("it does not have a score for each seat")
        self._replace_attributes(attributes)
        self._this_round.number = whole_number("rounds_dealt", saved.get("rounds_dealt", int))
        self._this_round.scores_before = tuple(scores)

    def _deal_as_saved(self, saved: Saved) -> None:
        CardGame.deal(self)

    def _load_after_actions(self, saved: Saved) -> None:
        if saved.get("position", str) != self._position_as_text():
            raise FormatError(
                "playing its round again leads elsewhere: the game's code has changed"
            )

    def _position_as_text(self) -> str:
        """Write the position, to check that a game's code still leads to it when it is loaded."""
        zones = [" ".join(map(str, zone)) for zone in self._this_round.zones]
        return " | ".join([*zones, str(self.turn), str(list(self.scores))])

    def __deepcopy__(self, memo: Memo) -> Self:
        if id(self._deck) not in memo:  # Cards are hashable, so no deck needs to copy its own.
            memo[id(self._deck)] = self._deck.__copy__()
        twin = super().__deepcopy__(memo)
        twin._name_the_zones()
        return twin


def _checked_pack(pack: Sequence[Any], game: str) -> Sequence[Any]:
    if isinstance(pack, Cards):
        return pack
    cards = CustomDeck(pack, rng=0).all_cards  # This refuses what has no order, or is too large.
    if all(type(card) is Card for card in cards):
        return Cards(cards)
    for card in cards:
        if card is None or not can_be_shared(card):
            raise RulesError(
                f"{game}.pack has {quote(card)}, but a card must be a value that never changes, "
                "such as text, a number, an enum or a frozen record"
            )
    return cards


def _deck_of(pack: Sequence[Any], rng: RngLike, deck: Any) -> AnyDeck:
    """Return the deck that a game was given, or a new one of its pack."""
    if isinstance(pack, Cards):
        deck = deck_for_game(pack, rng, deck)
    elif deck is None:
        return CustomDeck(pack, rng=rng)
    elif not isinstance(deck, CustomDeck) or rng is not None:
        raise ArgumentError("give rng, or a CustomDeck as deck, but not both")
    cards = deck.all_cards
    if not deck.is_stacked and cards != pack and Counter(cards) != Counter(pack):
        raise CardError("the deck must have the cards of the game's pack")
    return deck  # type: ignore[no-any-return]
