"""Cribbage, written on the kit's public names."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import Literal, NoReturn

import attrs

from deckkit import Card, CardGame, Cards, GameRules, Rank, RulesError, Zone, kit, move, rule
from deckkit.cribbage._scoring import (
    MOST_COUNT,
    PIPS,
    count_of,
    play_points,
    rank_points,
    show_points,
)

_KEPT = 4


@attrs.frozen
class CribbageRules(GameRules):
    """The house rules of :class:`Cribbage`."""

    players: int = rule(2, "How many play. Four are two pairs of partners.", least=2, most=4)
    target: int = rule(121, "The score that wins: 121 is twice round the board.", least=1)
    his_heels: int = rule(2, "The dealer's points when the starter is a jack.", least=0)
    heels_can_win: bool = rule(True, "His heels counts even if it would win the game.")
    short_crib_flush: bool = rule(False, "The crib scores a flush without the starter too.")
    head_start: int = rule(0, "Points for each side that does not have the first crib.", least=0)
    skunk: int | None = rule(
        30,
        "A side that ends more than this short of the target is skunked, or doubly so at twice it.",
        least=1,
        none="off",
    )

    def __attrs_post_init__(self) -> None:
        if self.head_start >= self.target:
            raise RulesError(f"head_start must be less than the target of {self.target}")

    def side_of(self, seat: int) -> tuple[int, ...]:
        """Return the seats that share this one's score: itself, and any partner opposite."""
        return (seat % 2, seat % 2 + 2) if self.players == 4 else (seat,)


class Cribbage(CardGame[CribbageRules]):
    """Keep four cards, and discard the rest to the dealer's crib. A jack cut gives the dealer 2.

    Lay cards in turn, counting up to 31, or say go if you cannot. An ace counts 1 and a picture 10.
    Peg 2 for making 15 or 31, 2 for a pair, 6 for three of a kind, 12 for four, 1 a card for a run
    in any order, and 1 for the last card short of 31.

    Then each hand, and last the crib, scores with the cut card, the starter: 2 for each fifteen and
    each pair, 1 a card for runs and a flush, and 1 for the jack of the starter's suit. A flush is
    the whole hand, and in the crib the starter too. The first to 121 wins at once, and four play as
    partners. House rules may change these numbers.

    >>> from deckkit import cribbage
    >>> game = cribbage.Cribbage(rng=1)
    >>> game.deal()
    >>> len(game.legal_actions)
    15
    """

    aces_low = True

    stock: Zone[Literal[False]] = Zone()
    starter: Zone[Literal[False]] = Zone(seen_by="all")
    crib: Zone[Literal[False]] = Zone(fanned=True)
    hand: Zone[Literal[True]] = Zone(seen_by="owner", per_seat=True)
    played: Zone[Literal[True]] = Zone(seen_by="all", per_seat=True)

    series: tuple[Card, ...]
    """The cards that have been laid since the count began."""
    said_go: tuple[int, ...]
    """The seats that cannot add to this count."""
    last_to_lay: int | None
    """The seat that laid the last card of the series."""

    def setup(self) -> None:
        self.series, self.said_go, self.last_to_lay = (), (), None
        self.stock.deal(6 if self.seats == 2 else 5, to=self.hand)
        if self.seats == 3:
            self.stock.deal(1, to=self.crib)
        if self.rounds_dealt == 1:
            for seat in range(self.seats):
                if seat not in self.rules.side_of(self.dealer):
                    self.add_points(seat, self.rules.head_start, "a head start")
        self.choose_in_secret(then=self._cut)

    def options(self, seat: int) -> Iterable[kit.Action]:
        hand = self.hand[seat]
        if not self.starter:
            return [self.discard(Cards(cards)) for cards in combinations(hand, len(hand) - _KEPT)]
        room = MOST_COUNT - count_of(self.series)
        return [self.lay(card) for card in hand if count_of([card]) <= room] or [self.go()]

    @move
    def discard(self, seat: int, cards: Cards) -> None:
        """Give cards to the crib."""
        self.hand[seat].move(cards, to=self.crib)

    @move
    def lay(self, seat: int, card: Card) -> None:
        """Add a card to the count."""
        self.hand[seat].move(card, to=self.played[seat])
        self.series, self.last_to_lay = (*self.series, card), seat
        self._peg(seat, play_points(self.series))
        self._go_on_from(seat)

    @move
    def go(self, seat: int) -> None:
        """Say that every card in the hand would take the count past 31."""
        self.said_go += (seat,)
        self._go_on_from(seat)

    def _cut(self) -> None:
        self.stock.deal(1, to=self.starter)
        would_win = self.scores[self.dealer] + self.rules.his_heels >= self.rules.target
        if self.starter.top.rank is Rank.JACK and (self.rules.heels_can_win or not would_win):
            self._peg(self.dealer, {"his heels": self.rules.his_heels})

    def _seats_after(self, seat: int) -> list[int]:
        return [(seat + step) % self.seats for step in range(1, self.seats + 1)]

    def _go_on_from(self, seat: int) -> None:
        """Give the turn to the next seat that may have a card to lay, or else end the count."""
        holders = [other for other in self._seats_after(seat) if self.hand[other]]
        waiting = [other for other in holders if other not in self.said_go]
        is_full, last = count_of(self.series) == MOST_COUNT, self.last_to_lay or 0
        if waiting and not is_full:
            self.turn = waiting[0]
            return
        if not is_full:
            self._peg(last, {"the go" if holders else "the last card": 1})
        self.series, self.said_go, self.last_to_lay = (), (), None
        if not holders:
            self._show()
        self.turn = next(other for other in self._seats_after(last) if other in holders)

    def _show(self) -> NoReturn:
        for seat in self._seats_after(self.dealer):
            self._count(seat, "hand", self.played[seat], crib=False)
        self.crib.show()
        self._count(self.dealer, "crib", self.crib, crib=not self.rules.short_crib_flush)
        self.end_round()

    def _count(self, seat: int, name: str, cards: Sequence[Card], *, crib: bool) -> None:
        points = show_points(cards, self.starter.top, crib=crib)
        shown = " ".join(map(str, sorted(cards, key=PIPS.__getitem__)))
        self.announce(f"The {name} {shown} with {self.starter.top} makes {sum(points.values())}.")
        self._peg(seat, points)

    def _peg(self, seat: int, points_for: Mapping[str, int]) -> None:
        """Score for a seat's side, and end the game there if that reaches the target."""
        side, skunk = self.rules.side_of(seat), self.rules.skunk
        for reason, points in points_for.items():
            for partner in side:
                self.add_points(partner, points, reason)
        if self.scores[seat] < self.rules.target:
            return
        for score in sorted(set(self.scores)):
            if skunk is not None and (short := self.rules.target - score) > skunk:
                self.announce(f"A score of {score} is {'double ' * (short > 2 * skunk)}skunked.")
        self.end_round()

    @classmethod
    def facts(cls, view: kit.View[CribbageRules, Card]) -> dict[str, str]:
        """Return whose crib it is, and the count with the cards that make it."""
        if view.turn is None:
            return {}
        facts = {}
        if view.seat is not None:
            is_ours = view.dealer in view.rules.side_of(view.seat)
            facts["whose crib"] = "yours" if is_ours else "the dealer's"
        if view.zone("starter"):
            series = view.state["series"]
            facts["count"] = f"{count_of(series)} ({Cards(series)})" if series else "0"
        return facts

    @staticmethod
    def bot(view: kit.View[CribbageRules, Card]) -> kit.Action:
        """Keep the best hand on average, minding whose crib it is, and peg what can be pegged."""
        legal = view.legal_actions
        if legal[0].name == "go":
            return legal[0]
        if legal[0].name == "lay":
            series = view.state["series"]
            return max(legal, key=lambda action: _worth_of_laying((*series, *action.arguments)))
        hand = view.known("hand")
        sign = 1 if view.dealer in view.rules.side_of(view.seat or 0) else -1

        def worth(action: kit.Action) -> float:
            given = action.values()
            kept = [card for card in hand if card not in given]
            return _mean_show(kept) + sign * _mean_show(given)

        return max(legal, key=worth)


def _worth_of_laying(series: Sequence[Card]) -> float:
    """Weigh what the last card pegs against what it offers. High cards are best laid early."""
    count = count_of(series)
    offers_a_ten = count in (5, 21)
    offers_a_run = len(series) > 1 and abs(PIPS[series[-1]] - PIPS[series[-2]]) in (1, 2)
    risk = offers_a_ten + 0.6 * offers_a_run + 0.4 * (5 < count < 15)
    return sum(play_points(series).values()) - risk + PIPS[series[-1]] / 100


def _mean_show(cards: Sequence[Card]) -> float:
    """Return roughly what some cards will score with a starter."""
    is_flush = len(cards) == _KEPT and len({card.suit for card in cards}) == 1
    return _mean_rank_points(tuple(sorted(PIPS[card] for card in cards))) + _KEPT * is_flush


@cache
def _mean_rank_points(pips: tuple[int, ...]) -> float:
    total = sum(
        (4 - pips.count(starter)) * sum(rank_points(tuple(sorted((*pips, starter)))))
        for starter in range(1, 14)
    )
    return total / (52 - len(pips))
