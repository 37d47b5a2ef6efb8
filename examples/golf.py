"""Four-card Golf, written as its rules alone. Try: deckkit play examples/golf.py"""

from collections.abc import Iterator

import attrs

from deckkit import Card, CardGame, GameRules, Rank, Zone, kit, move, rule


@attrs.frozen
class GolfRules(GameRules):
    players: int = rule(2, "How many play.", least=2, most=6)
    target: int = rule(60, "The score that ends the match.", least=1)


class Golf(CardGame[GolfRules]):
    """Make your four face-down cards, of which you have seen two, worth as little as you can.

    Take the pile's top card or draw, and swap it into a place from 0 to 3. A drawn card may be
    dropped instead. After a knock the others have one more turn. An ace counts 1, a king 0, and a
    jack or queen 10.
    """

    lowest_wins = True

    stock = Zone(tap="draw")
    pile = Zone(seen_by="all", tap="take")
    row = Zone(per_seat=True)
    held = Zone(seen_by="owner", per_seat=True)
    may_drop: bool
    knocker: int | None

    def setup(self) -> None:
        self.stock.deal(4, to=self.row)
        self.stock.deal(1, to=self.pile)
        for seat, row in enumerate(self.row):
            row.show(at=0, to=seat)
            row.show(at=1, to=seat)
        self.may_drop, self.knocker = False, None

    def options(self, seat: int) -> Iterator[kit.Action]:
        if self.held[seat]:
            yield from (self.swap(place) for place in range(4))
            if self.may_drop:
                yield self.drop()
        else:
            yield from (self.draw(), self.take())
            if self.knocker is None:
                yield self.knock()

    @move
    def draw(self, seat: int) -> None:
        if not self.stock:
            self.stock.refill_from(self.pile, keep=1)
        self.stock.deal(1, to=self.held[seat])
        self.may_drop = True

    @move
    def take(self, seat: int) -> None:
        self.pile.deal(1, to=self.held[seat])

    @move
    def swap(self, seat: int, place: int) -> None:
        self.row[seat].move(at=place, to=self.pile)
        self.held[seat].move(to=self.row[seat], into=place)
        self.end_turn()

    @move
    def drop(self, seat: int) -> None:
        self.held[seat].move(to=self.pile)
        self.end_turn()

    @move
    def knock(self, seat: int) -> None:
        self.knocker = seat
        self.end_turn()

    def end_turn(self) -> None:
        self.may_drop = False
        self.pass_turn()
        if self.turn == self.knocker:
            for row in self.row:
                row.show()
            self.end_round([sum(map(strokes, row)) for row in self.row])


def strokes(card: Card) -> int:
    return {Rank.ACE: 1, Rank.KING: 0}.get(card.rank, min(card.rank.pips, 10))
