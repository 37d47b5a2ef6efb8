"""Gin Rummy, written on the kit's public names."""

from collections.abc import Iterator
from typing import Literal, NoReturn

import attrs

from deckkit import Card, CardGame, GameRules, Rank, Suit, Zone, kit, move, rule
from deckkit.rummy._melds import (
    Layout,
    best_melds,
    cards_in,
    deadwood_without,
    knockers_layout,
    lay_offs,
    layouts,
    mask_of,
    partners,
)

_WALL = 2
"""So many cards of the stock are never drawn."""
_PARTNER_WORTH = 2
"""How much deadwood the bot will keep for each card that a loose card might meld with."""


@attrs.frozen
class GinRules(GameRules):
    """The house rules of :class:`GinRummy`."""

    target: int = rule(100, "The score that wins the match.", least=1)
    hand_size: int = rule(10, "Cards dealt to each player.", least=7, most=10)
    knock_limit: int = rule(
        10, "The most deadwood for a knock; 0 allows only gin.", least=0, most=10
    )
    oklahoma: bool = rule(
        False, "The first upcard's value lowers the knock limit, and an ace allows only gin."
    )
    spades_double: bool = rule(False, "A hand scores double if its first upcard is a spade.")
    gin_bonus: int = rule(25, "The bonus for knocking with no deadwood.", least=0)
    big_gin_bonus: int | None = rule(
        31, "The bonus for melding the drawn card too, in place of gin's.", least=0, none="off"
    )
    undercut_bonus: int = rule(25, "The bonus for beating the knocker's deadwood.", least=0)
    tie_undercuts: bool = rule(True, "Equalling the knocker's deadwood is an undercut too.")
    last_upcard: bool = rule(
        False, "When the stock is down to two, the last discard may be taken to knock with."
    )
    game_bonus: int = rule(100, "The bonus for reaching the target.", least=0)
    box_bonus: int = rule(25, "The bonus, when the match ends, for each hand won.", least=0)
    shutout_doubles: bool = rule(True, "The game bonus is doubled if the loser won no hand.")


class GinRummy(CardGame[GinRules]):
    """Make melds: three or four of a rank, or three or more in a row in one suit, with aces low.

    Draw from the stock or take the upcard, and then discard any card but the one just taken. Cards
    in no meld are deadwood: an ace counts 1, a picture 10, and the rest their pips.

    With 10 or less you may knock as you discard. The other player lays off cards on your melds, and
    you score the difference in deadwood. If theirs is no higher, they undercut you, and score it
    and 25. Gin, with no deadwood, earns 25 more and allows no lay-offs; big gin, with all eleven
    cards, earns 31. No one scores if the stock runs down to two. The first to 100 wins. House rules
    may change these numbers.

    >>> from deckkit import rummy
    >>> game = rummy.GinRummy(rng=1)
    >>> game.deal()
    >>> print(*game.legal_actions, sep=", ")
    take, pass
    """

    aces_low = True

    stock: Zone[Literal[False]] = Zone(tap="draw")
    pile: Zone[Literal[False]] = Zone(seen_by="all", tap="take")
    hand: Zone[Literal[True]] = Zone(seen_by="owner", per_seat=True)
    melds: Zone[Literal[True]] = Zone(seen_by="all", per_seat=True)

    phase: Literal["offer", "refused", "draw", "discard", "last upcard"]
    """The first upcard is on offer, until it is taken or both have refused it."""
    knock_limit: int
    """The most deadwood for a knock in this hand."""
    is_doubled: bool
    """Whether this hand scores double."""
    taken: Card | None
    """The upcard that was taken in this turn."""
    hands_won: tuple[int, ...] = (0, 0)
    """How many hands each seat has won in the match."""
    _winners: tuple[int, ...] = ()

    @property
    def winners(self) -> tuple[int, ...]:
        """The seat that reached the target, whatever the bonuses then add; empty until one does."""
        return self._winners

    def setup(self) -> None:
        self.stock.deal(self.rules.hand_size, to=self.hand)
        self.stock.deal(1, to=self.pile)
        upcard = self.pile.top
        self.phase, self.taken, self.knock_limit = "offer", None, self.rules.knock_limit
        self.is_doubled = self.rules.spades_double and upcard.suit is Suit.SPADES
        if self.rules.oklahoma:
            pips = 0 if upcard.rank is Rank.ACE else upcard.rank.pips
            self.knock_limit = min(self.knock_limit, pips)

    def options(self, seat: int) -> Iterator[kit.Action]:
        hand = self.hand[seat]
        match self.phase:
            case "offer":
                yield from (self.take(), self.pass_())
            case "refused":
                yield self.draw()
            case "draw":
                yield from (self.draw(), self.take())
            case "discard":
                if len(self.stock) > _WALL or self.taken is None:  # The last upcard is for a knock.
                    yield from (self.discard(card) for card in hand if card != self.taken)
                yield from self._ways_out(list(hand), self.taken)
            case "last upcard":
                if any(self._ways_out([*hand, self.pile.top], self.pile.top)):
                    yield self.take()
                yield self.pass_()

    def _ways_out(self, cards: list[Card], taken: Card | None) -> Iterator[kit.Action]:
        hand = mask_of(cards)
        left = deadwood_without(hand)
        for card in cards:
            if left[card] <= self.knock_limit and card != taken:
                yield self.knock(card)
        if self.rules.big_gin_bonus is not None and not layouts(hand)[0].deadwood:
            yield self.big_gin()

    @move
    def take(self, seat: int) -> None:
        """Take the upcard."""
        self.phase, self.taken = "discard", self.pile.top
        self.pile.deal(1, to=self.hand[seat])

    @move
    def draw(self, seat: int) -> None:
        """Draw from the stock."""
        self.phase = "discard"
        self.stock.deal(1, to=self.hand[seat])

    @move
    def pass_(self, seat: int) -> None:
        """Refuse the first upcard, or the last."""
        if self.phase == "last upcard":
            self._end_at_the_wall()
        if seat == self.dealer:
            self.phase = "refused"
        self.pass_turn()

    @move
    def discard(self, seat: int, card: Card) -> None:
        """Discard, and end the turn."""
        self.hand[seat].move(card, to=self.pile)
        self.phase, self.taken = "draw", None
        if len(self.stock) == _WALL:
            if not self.rules.last_upcard:
                self._end_at_the_wall()
            self.phase = "last upcard"
        self.pass_turn()

    @move
    def knock(self, seat: int, card: Card) -> None:
        """Discard, and end the hand. With no deadwood it is gin."""
        self.hand[seat].move(card, to=self.pile)
        self._show_down(seat, "gin", self.rules.gin_bonus)

    @move
    def big_gin(self, seat: int) -> None:
        """End the hand with every card in a meld, and no discard."""
        self._show_down(seat, "big gin", self.rules.big_gin_bonus or 0)

    def _end_at_the_wall(self) -> NoReturn:
        self.announce("The stock is down to two cards, so no one scores.")
        self.end_round()

    def _show_down(self, knocker: int, gin: str, gin_bonus: int) -> NoReturn:
        defender = self.left_of(knocker)
        held = mask_of(self.hand[defender])
        knock = knockers_layout(mask_of(self.hand[knocker]), unseen=held | mask_of(self.stock))
        additions = lay_offs(held, knock.melds) if knock.deadwood else ()
        reply = layouts(held, additions)[0]
        self._lay_down(knocker, knock, ())
        self._lay_down(defender, reply, additions)
        margin = reply.deadwood - knock.deadwood
        if not knock.deadwood:
            self._score_hand(knocker, {"deadwood": margin, gin: gin_bonus})
        elif margin > 0:
            self._score_hand(knocker, {"deadwood": margin})
        elif margin < 0 or self.rules.tie_undercuts:
            self._score_hand(defender, {"deadwood": -margin, "undercut": self.rules.undercut_bonus})
        self.end_round()

    def _lay_down(self, seat: int, layout: Layout, additions: tuple[int, ...]) -> None:
        hand = self.hand[seat]
        for meld in layout.melds:
            owner = self.left_of(seat) if meld in additions else seat
            hand.move(cards_in(meld), to=self.melds[owner])
        if hand:
            hand.show()
        self.announce(f"That leaves deadwood of {layout.deadwood}.")

    def _score_hand(self, winner: int, points_for: dict[str, int]) -> None:
        for reason, points in points_for.items():
            self.add_points(winner, points, reason)
        if self.is_doubled:
            self.add_points(winner, sum(points_for.values()), "the spade upcard")
        self.hands_won = tuple(won + (seat == winner) for seat, won in enumerate(self.hands_won))
        if self.scores[winner] >= self.rules.target:
            self._winners = (winner,)
            self.add_points(winner, self.rules.game_bonus, "game")
            if self.rules.shutout_doubles and not self.hands_won[self.left_of(winner)]:
                self.add_points(winner, self.rules.game_bonus, "a shutout")
            for seat, won in enumerate(self.hands_won):
                self.add_points(seat, won * self.rules.box_bonus, "hands won")

    @classmethod
    def facts(cls, view: kit.View[GinRules, Card]) -> dict[str, str]:
        """Return the knock limit, and the viewer's melds and deadwood."""
        if view.turn is None:
            return {}
        limit = view.state["knock_limit"]
        facts = {"knock": f"with {limit} or less" if limit else "only with gin"}
        if view.state["is_doubled"]:
            facts["scores"] = "double"
        if view.seat is not None:
            hand = view.known("hand")
            facts["your melds"] = ", ".join(map(str, best_melds(hand))) or "none"
            facts["deadwood"] = str(layouts(mask_of(hand))[0].deadwood)
        return facts

    @staticmethod
    def bot(view: kit.View[GinRules, Card]) -> kit.Action:
        """Take an upcard that melds, shed high cards with few partners, and knock at once."""
        legal, hand = view.legal_actions, mask_of(view.known("hand"))
        if view.state["phase"] != "discard":
            take = GinRummy.take()
            if take in legal and (
                view.state["phase"] == "last upcard" or _is_wanted(view.known("pile")[-1], hand)
            ):
                return take
            return next(action for action in legal if action != take)
        if legal[-1].name == "big_gin":
            return legal[-1]
        left = deadwood_without(hand)
        if knocks := [action for action in legal if action.name == "knock"]:
            return min(knocks, key=lambda action: left[action.arguments[0]])
        # Holding partners only after a draw makes each take lower the deadwood, so a hand must end.
        worth = 0 if view.state["taken"] is not None else _PARTNER_WORTH
        loose = layouts(hand)[0].loose

        def cost(action: kit.Action) -> int:
            card = action.arguments[0]
            return left[card] + worth * partners(card, loose)

        return min(legal, key=cost)


def _is_wanted(upcard: Card, hand: int) -> bool:
    """Whether the upcard goes into a meld, and lowers the deadwood."""
    bit = mask_of([upcard])
    if layouts(hand | bit)[0].loose & bit:
        return False
    return min(deadwood_without(hand | bit).values()) < layouts(hand)[0].deadwood
