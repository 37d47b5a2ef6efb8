"""The game of Spades: its options, the bidding, what may be led, and the points and bags."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple, cast

import attrs

from deckkit import packs
from deckkit._core.copying import never_changes
from deckkit._core.picture import Fact
from deckkit._core.rules.fields import rule
from deckkit._core.rules.game_rules import GameRules
from deckkit._support.checks import quote
from deckkit.cards import Card, Cards, Suit, to_codes
from deckkit.deck import Deck
from deckkit.errors import FormatError
from deckkit.randomness import RngLike
from deckkit.tricks._game import TrickGame
from deckkit.tricks._trick import Trick, Trumps, avoiding, partner, team
from deckkit.tricks._trump_tables import any_played
from deckkit.tricks._view import View

NIL = 0
TRICKS_IN_A_HAND = 13
_SIDES = (0, 1)
_POINTS_PER_TRICK_BID = 10
_MOST_POINTS = 10**6
_BIDS_BY_TEXT = {"nil": NIL} | {str(count): count for count in range(TRICKS_IN_A_HAND + 1)}
_TRUMPS = Trumps(Suit.SPADES)
_SPADES = to_codes([card for card in packs.STANDARD if card.suit is Suit.SPADES])


@never_changes
@attrs.frozen(kw_only=True)
class SpadesRules(GameRules):
    """The options of :class:`Spades`."""

    rules_for = "Spades"

    target: int = rule(
        500,
        "The score that ends the match, unless the sides are level.",
        least=1,
        most=_MOST_POINTS,
    )
    losing_score: int | None = rule(
        None,
        "A side that falls to this score, such as -200, loses. With none, bad play need never end.",
        least=-_MOST_POINTS,
        most=-1,
    )
    nil_bonus: int = rule(100, "What a bid of nil wins or loses.", least=0, most=_MOST_POINTS)
    nil_tricks_count: bool = rule(
        True, "The tricks of a failed nil count towards the partner's bid. If not, they are bags."
    )
    bag_limit: int = rule(
        10, "A side with this many bags gives them up and pays the penalty.", least=1, most=1000
    )
    bag_penalty: int = rule(100, "The points that so many bags cost.", least=0, most=_MOST_POINTS)
    break_spades: bool = rule(
        True, "A spade must have been played before one is led from a hand with other suits."
    )
    min_team_bid: int = rule(
        0,
        "The least that a side's two bids may add up to. Many tables play 4.",
        least=0,
        most=TRICKS_IN_A_HAND,
    )
    max_team_bid: int = rule(
        TRICKS_IN_A_HAND,
        "The most that a side's two bids may add up to. With 26, each may bid anything.",
        least=TRICKS_IN_A_HAND,
        most=2 * TRICKS_IN_A_HAND,
    )


@never_changes
@attrs.frozen
class Dealt:
    """This seat dealt a hand of :class:`Spades`, so the next one bids first."""

    seat: int


@never_changes
@attrs.frozen
class TricksBid:
    """A seat bid this many tricks in :class:`Spades`; 0 is nil."""

    seat: int
    count: int


@attrs.frozen
class BagsPaid:
    """A side, as :func:`team` numbers it, reached the limit of bags and lost these points."""

    team: int
    points: int


@attrs.frozen
class SpadesView(View[SpadesRules, int]):
    """The :class:`View` of Spades, which adds the bids and bags. Its own phase is ``"bid"``."""

    bids: tuple[int | None, ...]
    """Each seat's bid in this hand: 0 for nil, and ``None`` until it has bid."""
    bags: tuple[int, ...]
    """The bags of each seat's side. A hand's bags are added when it is scored."""


class Contract(NamedTuple):
    """How one side stands against its bids, during a hand or after it."""

    bid: int
    """The two bids added up."""
    needed: int
    """How many more tricks it takes to make the bid."""
    bags: int
    """The tricks taken that the bid has no use for."""
    clean_nils: tuple[int, ...]
    """The seats that bid nil and have taken no trick."""
    failed_nils: tuple[int, ...]


def takers_of(tricks: Iterable[Trick]) -> list[int]:
    """Return the seat that took each trick."""
    return [trick.best.seat for trick in tricks]


def contract_of(
    side: int, bids: Sequence[int | None], takers: list[int], rules: SpadesRules
) -> Contract:
    """Return how a side stands after some tricks. The game and its bot both count this way."""
    bid = counted = wasted = 0
    clean_nils: tuple[int, ...] = ()
    failed_nils: tuple[int, ...] = ()
    for seat in side, partner(side):
        bid += bids[seat] or 0
        taken = takers.count(seat)
        is_nil = bids[seat] == NIL
        if is_nil and taken:
            failed_nils += (seat,)
        elif is_nil:
            clean_nils += (seat,)
        if is_nil and not rules.nil_tricks_count:
            wasted += taken
        else:
            counted += taken
    needed, bags = max(0, bid - counted), max(0, counted - bid) + wasted
    return Contract(bid, needed, bags, clean_nils, failed_nils)


class Spades(TrickGame[SpadesRules, int]):
    """Spades for four: seats 0 and 2 against 1 and 3, with spades always trumps.

    From the dealer's left, each seat bids a number of tricks, and then that first seat leads. A bid
    is an ``int``, or text such as ``"3"``, ``"bid 3"`` or ``"nil"``. A spade may not be led until
    one has been played, unless the hand holds nothing else.

    A side that takes as many tricks as its two bids wins 10 points for each trick bid, and
    otherwise loses as many. Each extra trick is a *bag*, worth 1 point. Bags are kept from hand to
    hand, and every ten cost 100. A bid of 0 is *nil*: it wins 100 if the bidder takes no trick, and
    otherwise loses 100. Both partners have their side's score.

    >>> from deckkit import play_bots, tricks
    >>> game = tricks.Spades(rng=1)
    >>> game.deal()
    >>> for bid in [2, "bid 4", "nil"]:
    ...     game.play(bid)
    >>> game.view(3).bids
    (2, 4, 0, None)
    """

    rules_class: ClassVar[type] = SpadesRules
    unsaved: ClassVar[tuple[str, ...]] = ("_bids", "_bags_at_deal")
    _saved_attributes = ("_bags",)

    def __init__(
        self, rules: SpadesRules | None = None, *, rng: RngLike = None, deck: Deck | None = None
    ) -> None:
        super().__init__(rules, rng=rng, deck=deck)
        self._bids: list[int | None] = [None] * self.seats
        self._bags = [0, 0]
        """Each side's bags."""
        self._bags_at_deal = [0, 0]
        """The same before this hand, from which it is scored."""

    @property
    def bids(self) -> tuple[int | None, ...]:
        """Each seat's bid in this hand: 0 for nil, and ``None`` until it has bid."""
        return tuple(self._bids)

    @property
    def bags(self) -> tuple[int, ...]:
        """The bags of each seat's side. A hand's bags are added when it is scored."""
        return tuple(self._bags) * 2  # The sides sit alternately.

    @property
    def winners(self) -> tuple[int, ...]:
        highest = max(self.scores)
        lowest = min(self.scores)
        floor = self.rules.losing_score
        is_at_an_end = highest >= self.rules.target or (floor is not None and lowest <= floor)
        if not is_at_an_end or highest == lowest:
            return ()
        return tuple(seat for seat, score in enumerate(self.scores) if score == highest)

    def view(self, seat: int | None) -> SpadesView:
        fields: tuple[Any, ...] = self._this_round.fields_of_view(seat, self)
        return SpadesView(*fields, self.bids, self.bags)  # type: ignore[call-arg]

    @staticmethod
    def _own_picture_parts(view: SpadesView) -> Iterator[Fact]:
        for seat, bid in enumerate(view.bids):
            if bid is not None:
                yield Fact("bid", "nil" if bid == NIL else str(bid), seat)
            yield Fact("bags", str(view.bags[seat]), seat)

    def check_loaded(self) -> None:
        vars(self).setdefault("_bids", [None] * self.seats)
        most = min(self.rules.bag_limit - 1, self.hands_dealt * self.hand_size)
        bags: object = self._bags
        are_two = isinstance(bags, list) and len(bags) == len(_SIDES)
        if not are_two or not all(
            type(count) is int and 0 <= count <= most for count in self._bags
        ):
            raise FormatError(f"each of two sides has 0 to {most} bags, not {quote(bags)}")
        if any(score != self.scores[partner(seat)] for seat, score in enumerate(self.scores)):
            raise FormatError(f"partners have the same score, unlike in {quote(self.scores)}")

    def begin(self) -> None:
        self._bids = [None] * self.seats
        self._bags_at_deal = list(self._bags)
        self.set_trumps(_TRUMPS)
        self.announce(Dealt(self.dealer))
        self._ask_for_bid(self.left_of(self.dealer))

    def _ask_for_bid(self, seat: int) -> None:
        bids: Iterable[int] = range(self.hand_size + 1)
        partners_bid = self._bids[partner(seat)]
        if partners_bid is not None:
            least, most = self.rules.min_team_bid, self.rules.max_team_bid
            bids = [bid for bid in bids if least <= partners_bid + bid <= most]
        self.ask(seat, "bid", bids)

    def decide(self, seat: int, action: Card | int) -> None:
        count = int(cast(int, action))  # It may be one of NumPy's integers.
        self._bids[seat] = count
        self.announce(TricksBid(seat, count))
        if seat == self.dealer:
            self.start_play(self.left_of(seat))
        else:
            self._ask_for_bid(self.left_of(seat))

    def read(self, text: str) -> Card | int | None:
        is_bidding = None in self._bids
        if is_bidding:
            return _BIDS_BY_TEXT.get(text.lower().strip().removeprefix("bid").strip())
        return Card(text)

    def playable(self, seat: int) -> Cards:
        cards = super().playable(seat)
        hand = self._this_round
        if hand.trick.plays or not self.rules.break_spades or any_played(hand.tricks, _SPADES):
            return cards
        return avoiding(cards, _SPADES)

    def score(self) -> list[int]:
        by_side = [self._points_of(side) for side in _SIDES]
        return [by_side[team(seat)] for seat in range(self.seats)]

    def _points_of(self, side: int) -> int:
        contract = self._contract_of(side)
        stake = _POINTS_PER_TRICK_BID * contract.bid
        for_bid = -stake if contract.needed else stake
        for_nils = self.rules.nil_bonus * (len(contract.clean_nils) - len(contract.failed_nils))
        penalty, _ = self._settle_bags(side, contract)
        return for_bid + for_nils + contract.bags - penalty

    def _contract_of(self, side: int) -> Contract:
        return contract_of(side, self._bids, takers_of(self.tricks), self.rules)

    def _settle_bags(self, side: int, contract: Contract) -> tuple[int, int]:
        """Return the points that a side's bags cost it in this hand, and the bags that it keeps."""
        held = self._bags_at_deal[side] + contract.bags
        times_at_limit, kept = divmod(held, self.rules.bag_limit)
        return times_at_limit * self.rules.bag_penalty, kept

    def end_hand(self, points: Sequence[int]) -> None:
        # The bags move here, and not in score(), so that asking for the score changes nothing.
        if self.turn is not None and len(self.tricks) == self.hand_size:
            for side in _SIDES:
                penalty, self._bags[side] = self._settle_bags(side, self._contract_of(side))
                if penalty:
                    self.announce(BagsPaid(side, penalty))
        super().end_hand(points)
