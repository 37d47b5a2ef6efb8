"""Zones: the places where cards lie. Cards only ever move between them, so none can be lost."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Final, Generic, Literal, Protocol, Self, TypeVar, overload

from deckkit._base_deck import BaseDeck
from deckkit._support.checks import listing, plural, quote, whole_number
from deckkit.cards import Card
from deckkit.errors import ArgumentError, CardError, NotEnoughCardsError, RulesError
from deckkit.kit._events import Moved, Shown, Shuffled, ZoneName
from deckkit.kit._log import EVERYONE, NO_ONE, TableLog

CardT = TypeVar("CardT")
CardT_co = TypeVar("CardT_co", covariant=True)
PerSeatT = TypeVar("PerSeatT", bound=bool)
SeenBy = Literal["all", "owner", "no one"]

_ALL_CARDS: Final[Any] = object()


class _HasPack(Protocol[CardT_co]):
    """A game, as far as a type checker needs it to tell what its cards are."""

    def _card_type(self) -> CardT_co: ...


class Zone(Generic[PerSeatT]):
    """Declares a place where cards lie, in the body of a :class:`~deckkit.CardGame`.

    In a game the attribute is a :class:`~deckkit.kit.ZoneCards`, or with ``per_seat`` one for each
    seat. A round starts with the whole pack, shuffled, in the zone that is declared first.

    :param seen_by: ``"all"``, ``"owner"`` or ``"no one"``.
    :param per_seat: whether each seat has its own.
    :param fanned: whether it is drawn with every card in sight, and not as a stack. By default the
        zones of seats are fanned.
    :param tap: the name of a move without arguments, such as ``"draw"``, that a tap on the zone
        makes in the browser.
    """

    @overload
    def __init__(
        self: Zone[Literal[False]],
        *,
        seen_by: Literal["all", "no one"] = ...,
        per_seat: Literal[False] = ...,
        fanned: bool | None = ...,
        tap: str | None = ...,
    ) -> None: ...
    @overload
    def __init__(
        self: Zone[Literal[True]],
        *,
        seen_by: SeenBy = ...,
        per_seat: Literal[True],
        fanned: bool | None = ...,
        tap: str | None = ...,
    ) -> None: ...
    def __init__(
        self,
        *,
        seen_by: SeenBy = "no one",
        per_seat: bool = False,
        fanned: bool | None = None,
        tap: str | None = None,
    ) -> None:
        if seen_by not in ("all", "owner", "no one"):
            raise RulesError(f"seen_by must be 'all', 'owner' or 'no one', not {quote(seen_by)}")
        if seen_by == "owner" and not per_seat:
            raise RulesError("a zone that its owner sees needs an owner: give per_seat=True")
        self.seen_by = seen_by
        self.per_seat = per_seat
        self.fanned: bool = per_seat if fanned is None else fanned
        self.tap = tap

    def audience(self, owner: int | None) -> int:
        if self.seen_by == "owner" and owner is not None:
            return 1 << owner
        return EVERYONE if self.seen_by == "all" else NO_ONE

    if TYPE_CHECKING:  # When it runs, a game has its own attribute of the same name.

        @overload
        def __get__(self, game: None, owner: type) -> Self: ...
        @overload
        def __get__(
            self: Zone[Literal[False]], game: _HasPack[CardT], owner: type
        ) -> ZoneCards[CardT]: ...
        @overload
        def __get__(
            self: Zone[Literal[True]], game: _HasPack[CardT], owner: type
        ) -> Sequence[ZoneCards[CardT]]: ...
        def __get__(self, game: object, owner: type) -> object: ...


class ZoneCards(Sequence[CardT], Generic[CardT]):
    """The cards in one zone, with the top card last. Each change tells every seat what it sees.

    A card that moves is seen by whoever sees the zone that it leaves, or the one that it goes to.
    """

    __slots__ = ("_audience", "_cards", "_deck", "_log", "name")

    def __init__(
        self,
        name: ZoneName,
        audience: int,
        cards: list[CardT],
        log: TableLog,
        deck: BaseDeck[Any, Any, Any, Any],
    ) -> None:
        self.name: ZoneName = name
        self._audience = audience
        self._cards = cards
        self._log = log
        self._deck = deck

    @property
    def top(self) -> CardT:
        """The card that came last."""
        if not self._cards:
            raise NotEnoughCardsError(f"{self._in_words()} is empty, so it has no top card")
        return self._cards[-1]

    def deal(
        self,
        count: int,
        to: ZoneCards[CardT] | Iterable[ZoneCards[CardT]],
        *,
        face_up: bool = False,
    ) -> None:
        """Move ``count`` cards from the top to a zone, or as many to each of several in turn.

        With ``face_up``, everyone sees them, wherever they go.
        """
        if type(count) is not int or count < 0:
            count = whole_number("count", count)
        for target in (to,) if type(to) is ZoneCards else to:
            last = len(self._cards) - 1
            if count > last + 1:
                raise NotEnoughCardsError(
                    f"cannot deal {plural(count, 'card')}: {self._in_words()} has {last + 1}"
                )
            self._send(tuple(range(last, last - count, -1)), target, None, face_up)

    def move(
        self,
        cards: CardT | Iterable[CardT] = _ALL_CARDS,
        *,
        to: ZoneCards[CardT],
        at: int | None = None,
        into: int | None = None,
        face_up: bool = False,
    ) -> None:
        """Move a card or several to the top of a zone. With none named, move them all.

        :param at: the place of the card to move, where it is picked without looking.
        :param into: the place to put it, if not on top. The bottom is 0.
        :param face_up: whether everyone sees it, wherever it goes.
        """
        if type(cards) is Card and at is None and cards in self._cards:  # The usual case.
            places: tuple[int, ...] = (self._cards.index(cards),)
        else:
            places = self._places_as_taken(self._places_of(cards, at))
        self._send(places, to, into, face_up)

    def show(
        self,
        cards: CardT | Iterable[CardT] = _ALL_CARDS,
        *,
        at: int | None = None,
        to: int | None = None,
    ) -> None:
        """Show cards to everyone, or ``to`` one seat. They are named as for :meth:`move`."""
        places = tuple(self._places_of(cards, at))
        shown = tuple([self._cards[place] for place in places])
        audience = EVERYONE if to is None else self._audience | 1 << whole_number("to", to)
        public_places = None if self._audience > 0 else places
        self._log.append((audience, Shown, self.name, len(shown), shown, public_places))

    def shuffle(self) -> None:
        """Shuffle the cards. In a game from a stacked deck, their order is reversed instead."""
        deck = self._deck
        if deck.is_stacked:
            self._cards.reverse()
        elif self._cards:
            self._cards[:] = deck.arrange(self._cards).shuffle().take(len(self._cards))
        self._log.append((EVERYONE, Shuffled, self.name))
        if self._audience == EVERYONE:
            self.show()

    def refill_from(self, other: ZoneCards[CardT], *, keep: int = 0) -> None:
        """Take all but the top ``keep`` cards of another zone, if it has more, and shuffle."""
        count = len(other) - whole_number("keep", keep)
        if count > 0:
            other._send((0,) * count, self, None, face_up=False)
            self.shuffle()

    def _send(self, places: tuple[int, ...], to: object, into: int | None, face_up: bool) -> None:
        """Take the card at each place in turn, and put them all in a zone."""
        if type(to) is not ZoneCards or to._log is not self._log:
            raise ArgumentError(
                f"cards go to one zone of this round, such as self.hand[seat], not to {quote(to)}"
            )
        if into is not None:
            into = whole_number("into", into, 0, len(to._cards) - len(places) * (to is self))
        if len(places) == 1:
            cards: tuple[CardT, ...] = (self._cards.pop(places[0]),)
        elif places:
            cards = tuple(map(self._cards.pop, places))
        else:
            return
        if into is None:
            to._cards += cards
        else:
            to._cards[into:into] = cards
        audience = EVERYONE if face_up else self._audience | to._audience
        # How a player has arranged their own cards is no one else's business.
        public_places = None if self._audience > 0 else places
        self._log.append(
            (audience, Moved, self.name, to.name, len(cards), cards, public_places, into)
        )

    def _places_of(self, cards: Any, at: int | None) -> list[int]:
        if at is not None:
            if cards is not _ALL_CARDS:
                raise ArgumentError("name the cards or give at=, not both")
            if not self._cards:
                raise NotEnoughCardsError(f"{self._in_words()} is empty")
            return [whole_number("at", at, -len(self), len(self) - 1) % len(self)]
        if cards is _ALL_CARDS:
            return list(range(len(self._cards)))
        is_one = cards in self._cards or isinstance(cards, str) or not isinstance(cards, Iterable)
        left: list[Any] = self._cards.copy()
        places = []
        for card in [cards] if is_one else cards:
            if card not in left:
                raise CardError(f"{quote(card)} is not in {self._in_words()}")
            places.append(left.index(card))
            left[places[-1]] = _ALL_CARDS  # So that an equal card is found next.
        return places

    @staticmethod
    def _places_as_taken(places: list[int]) -> tuple[int, ...]:
        """Return where each card lies once those before it in the list have gone."""
        return tuple(
            place - sum(earlier < place for earlier in places[:taken])
            for taken, place in enumerate(places)
        )

    def _in_words(self) -> str:
        name, seat = self.name
        return f"the {name}" if seat is None else f"seat {seat}'s {name}"

    @overload
    def __getitem__(self, index: int) -> CardT: ...
    @overload
    def __getitem__(self, index: slice) -> list[CardT]: ...
    def __getitem__(self, index: int | slice) -> CardT | list[CardT]:
        return self._cards[index]

    def __iter__(self) -> Iterator[CardT]:
        return iter(self._cards)

    def __len__(self) -> int:
        return len(self._cards)

    def __contains__(self, card: object) -> bool:
        return card in self._cards

    def __repr__(self) -> str:
        return f"<{self._in_words()}: {listing(self._cards, 'and') or 'no cards'}>"
