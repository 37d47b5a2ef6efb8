"""Crazy Eights, written as its rules alone. Try: deckkit play examples/crazy_eights.py"""

from collections.abc import Iterator

import attrs

from deckkit import Card, CardGame, GameRules, Rank, Suit, Zone, kit, move, play_bots, rule


@attrs.frozen
class EightsRules(GameRules):
    players: int = rule(2, "How many play.", least=2, most=7)
    hand_size: int = rule(5, "Cards dealt to each player.", least=1, most=7)
    wild: Rank = rule(Rank.EIGHT, "The rank that fits on any card, and names a suit.")
    draw_until_fit: bool = rule(False, "Keep the turn after drawing, and so draw until you play.")
    queens_skip: bool = rule(False, "A queen makes the next player miss a turn.")
    target: int = rule(100, "The score that wins the match.", least=1)


class CrazyEights(CardGame[EightsRules]):
    """Get rid of your cards by matching the suit or the rank on the pile, or else draw.

    A wild card always fits, and names the next suit. Whoever goes out scores the others' cards:
    50 for a wild card, 10 for a picture, and the pips for the rest.
    """

    stock = Zone(tap="draw")
    pile = Zone(seen_by="all")
    hand = Zone(seen_by="owner", per_seat=True)
    suit: Suit

    def setup(self) -> None:
        self.stock.deal(self.rules.hand_size, to=self.hand)
        self.stock.deal(1, to=self.pile)
        self.suit = self.pile.top.suit

    def options(self, seat: int) -> Iterator[kit.Action]:
        wild, rank, can_play = self.rules.wild, self.pile.top.rank, False
        for card in self.hand[seat]:
            if card.rank is wild:
                yield from (self.go_wild(card, suit) for suit in Suit)
            elif card.rank is rank or card.suit is self.suit:
                yield self.shed(card)
            else:
                continue
            can_play = True
        if not can_play:
            yield self.draw()

    @move
    def shed(self, seat: int, card: Card) -> None:
        self.lay(seat, card, card.suit)

    @move
    def go_wild(self, seat: int, card: Card, suit: Suit) -> None:
        self.lay(seat, card, suit)

    @move
    def draw(self, seat: int) -> None:
        if not self.stock:
            self.stock.refill_from(self.pile, keep=1)
        if self.stock:
            self.stock.deal(1, to=self.hand[seat])
        if not (self.stock and self.rules.draw_until_fit):
            self.pass_turn()

    def lay(self, seat: int, card: Card, suit: Suit) -> None:
        self.hand[seat].move(card, to=self.pile)
        self.suit = suit
        if not self.hand[seat]:
            points = sum(self.worth(left) for hand in self.hand for left in hand)
            self.add_points(seat, points, "going out")
            self.end_round()
        self.pass_turn()
        if self.rules.queens_skip and card.rank is Rank.QUEEN:
            self.pass_turn()

    def worth(self, card: Card) -> int:
        return 50 if card.rank is self.rules.wild else min(card.rank.pips, 10)

    @staticmethod
    def bot(view: kit.View[EightsRules, Card]) -> kit.Action:
        """Save the wild cards for last, and go on in the suit of which most are held."""
        suits = [card.suit for card in view.known("hand") if card.rank is not view.rules.wild]
        plain = [action for action in view.legal_actions if action.name == "shed"]
        if plain:
            return max(plain, key=lambda action: suits.count(action.arguments[0].suit))
        return max(
            view.legal_actions, key=lambda action: sum(map(suits.count, action.arguments[1:]))
        )


if __name__ == "__main__":
    game = CrazyEights(rng=1)
    while not game.winners:
        game.deal()
        play_bots(game, CrazyEights.bot)
    print(f"Seat {game.winners[0]} wins after {game.rounds_dealt} rounds: {game.scores}")
