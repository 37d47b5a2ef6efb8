"""A whole game, for the test that lists it: two play a card each, twice, and the higher scores."""

import attrs

from deckkit import Card, Cards, GameRules, IllegalActionError, packs
from deckkit._core.base_game import BaseGame, deck_for_game, take_for_deal
from deckkit._core.catalog import GameEntry
from deckkit._core.event_log import EventLog
from deckkit.kit import Area, Picture


@attrs.frozen
class HighCardRules(GameRules):
    hand_size: int = 2


@attrs.frozen
class Laid:
    seat: int
    card: Card


@attrs.frozen
class View:
    seat: int | None
    legal_actions: tuple
    cards: Cards
    table_cards: Cards
    events: tuple

    def picture(self):
        return Picture(self.seat, None, (Area("table cards", tuple(self.table_cards)),), (), ())


@attrs.define
class Round:
    hands: list
    laid: tuple = ()
    log: EventLog = attrs.Factory(EventLog)

    @property
    def turn(self):
        return len(self.laid) % 2 if any(self.hands) else None

    @property
    def legal(self):
        return () if self.turn is None else tuple(self.hands[self.turn])

    def play(self, action, _game):
        seat, card = self.turn, max(self.legal) if action == "highest" else Card(action)
        if card not in self.legal:
            raise IllegalActionError("that card is not in the hand")
        self.hands[seat] -= card
        self.laid += (card,)
        self.log.append_event(None, Laid(seat, card))
        return card

    def view(self, seat, _game):
        cards = Cards() if seat is None else self.hands[seat]
        legal = self.legal if seat == self.turn else ()
        return View(seat, legal, cards, Cards(self.laid), self.log.seen_by(seat))

    def payoffs(self):
        pairs = zip(self.laid[::2], self.laid[1::2], strict=False)
        winners = [int(second > first) for first, second in pairs]
        return winners.count(0), winners.count(1)

    def copy(self, _deck):
        return Round(self.hands.copy(), self.laid, self.log.__copy__())


class HighCard(BaseGame):
    """Lay a card each. The higher one scores a point."""

    def __init__(self, rules, *, rng=None, deck=None):
        super().__init__(rules, deck_for_game(packs.STANDARD, rng, deck), Round([Cards()] * 2))

    def deal(self):
        self._deal_from(None)

    def _round_from(self, start):
        cards = take_for_deal(self._deck, packs.STANDARD, 2 * self.rules.hand_size)
        return Round([cards[::2].sorted(), cards[1::2].sorted()])

    def _load_before_deal(self, saved, deck):
        self.__init__(saved.get("rules", HighCardRules), deck=deck)

    @classmethod
    def sampled_from(cls, view, rng=None):
        raise NotImplementedError("the terminal samples nothing")


BOTS = {
    "bold": lambda _rules, _rng: lambda view: max(view.cards),
    "timid": lambda _rules, _rng: lambda view: min(view.cards),
}
ENTRIES = (GameEntry("high-card", "Play High Card.", HighCard, HighCardRules, 2, BOTS),)
