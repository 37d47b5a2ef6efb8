"""Go Fish, written as its rules alone. Try: deckkit play examples/go_fish.py"""

from collections.abc import Iterator

import attrs

from deckkit import CardGame, GameRules, Rank, Zone, kit, move, rule


@attrs.frozen
class FishRules(GameRules):
    players: int = rule(3, "How many play.", least=2, most=5)
    target: int = rule(15, "The number of books that wins the match.", least=1)


class GoFish(CardGame[FishRules]):
    """Collect books of four by asking another player for a rank that you hold.

    They hand over all that they have, and you ask again. If they have none, you draw a card and
    your turn ends. A player with no cards draws one. Each book scores a point. Players are
    asked by seat, and the seats are numbered from 0 in order of play.
    """

    stock = Zone(tap="draw")
    hand = Zone(seen_by="owner", per_seat=True)
    books = Zone(seen_by="all", per_seat=True)

    def setup(self) -> None:
        self.stock.deal(7 if self.seats == 2 else 5, to=self.hand)

    def options(self, seat: int) -> Iterator[kit.Action]:
        ranks = sorted({card.rank for card in self.hand[seat]})
        others = [other for other in range(self.seats) if other != seat and self.hand[other]]
        for rank in ranks:
            yield from (self.ask(other, rank) for other in others)
        if not (ranks and others):
            yield self.draw()

    @move
    def ask(self, seat: int, other: int, rank: Rank) -> None:
        caught = [card for card in self.hand[other] if card.rank is rank]
        if caught:
            self.hand[other].move(caught, to=self.hand[seat], face_up=True)
            self.lay_down_books(seat)
        else:
            self.announce("Go fish!")
            self.go_fishing(seat)

    @move
    def draw(self, seat: int) -> None:
        self.go_fishing(seat)

    def go_fishing(self, seat: int) -> None:
        if self.stock:
            self.stock.deal(1, to=self.hand[seat])
        self.lay_down_books(seat)
        self.pass_turn()

    def lay_down_books(self, seat: int) -> None:
        for rank in Rank:
            book = [card for card in self.hand[seat] if card.rank is rank]
            if len(book) == 4:
                self.hand[seat].move(book, to=self.books[seat])
                self.add_points(seat, 1, "a book")
        if not self.stock and not any(self.hand):
            self.end_round()
