"""One round, from the bets to the payouts."""

from __future__ import annotations

from functools import cache
from typing import TypeAlias

from deckkit._support.money import Amount, simplest, to_exact
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.cached_rulings import Rulebook
from deckkit.blackjack._house.enums import Action, Outcome, Phase
from deckkit.blackjack._house.hand import Hand, hand_of
from deckkit.blackjack._house.rulings import INSURANCE_PAYS, INSURANCE_STAKE, VALUE_OF_CODE, Ending
from deckkit.blackjack._house.shoe import Shoe
from deckkit.blackjack._play.events import (
    Acted,
    DealerPeeked,
    LogEntry,
    Result,
    Settled,
    Shuffled,
    card_dealt,
    hole_card,
    opening,
)

Payout: TypeAlias = tuple[Outcome, Amount, Hand, Amount, Amount]
"""The fields of a Result."""

# Looking a member up on its enum is slow enough to show in a round.
_HIT, _STAND, _STOOD = Action.HIT, Action.STAND, Ending.STOOD
_PLAY, _OVER = Phase.PLAY, Phase.OVER
_add_card = cache(rulings.add_card)
_ANSWERS = {
    Phase.EARLY_SURRENDER: (Action.SURRENDER, Action.DECLINE),
    Phase.INSURANCE: (Action.INSURE, Action.DECLINE),
}


class _OutOfCards(Exception):
    pass


def result_of(payout: Payout) -> Result:
    outcome, net, hand, stake, insured = payout
    return Result(outcome, to_exact(net), hand, to_exact(stake), to_exact(insured))


def _settled(seat: int, index: int, payout: Payout) -> Settled:
    return Settled(seat, index, result_of(payout))


class Box:
    """One seat's part in a round, with an entry in each sequence for each of its hands."""

    __slots__ = ("bet", "endings", "first_cards", "hands", "insurance", "payouts", "seat", "stakes")

    def __init__(self, seat: int, bet: Amount, hand: Hand, ending: Ending | None) -> None:
        self.seat, self.bet, self.first_cards = seat, bet, hand._codes
        self.hands, self.stakes, self.endings = [hand], [bet], [ending]
        self.insurance: Amount = 0
        self.payouts: tuple[Payout, ...] = ()


class Round:
    """Runs from one decision to the next, moving chips in and out of ``stacks``."""

    def __init__(self, book: Rulebook, shoe: Shoe, stacks: list[Amount]) -> None:
        self._book, self._shoe, self._stacks = book, shoe, stacks
        self.boxes: list[Box] = []
        self.log: list[LogEntry] = []
        self.dealer = b""
        """The dealer's face-up cards."""
        self.upcard = 0
        self.face_up = b""
        self.phase = _OVER
        self.turn: int | None = None
        self.box_index = self.hand_index = 0
        self.legal: tuple[Action, ...] = ()
        self._hole = b""
        self._offers: tuple[Phase, ...] = ()

    def deal(self, bets: dict[int, Amount]) -> None:
        players = len(bets)
        shuffled, cards = self._shoe.start_round(players)
        self.face_up, self._hole = cards[:-1], cards[-1:]
        self.dealer, self.upcard = cards[players : players + 1], VALUE_OF_CODE[cards[players]]
        self.log = [(opening, shuffled, bets, self.face_up)]
        boxes: list[Box] = []
        self.boxes = boxes
        for seat, bet in bets.items():
            self._stacks[seat] -= bet
            hand, ending = self._book.opening(cards[len(boxes) :: players + 1])
            boxes.append(Box(seat, bet, hand, ending))
        self._offers = self._book.offers(self.upcard)
        self.play(None)

    def play(self, action: Action | None) -> None:
        """Carry out an action that is known to be legal, and run on to the next decision."""
        try:
            if action is not None:
                self._apply(action)
            if self.phase is not _PLAY:
                if self._offers and self._find_offer():
                    return
                self.phase = _PLAY
                if self._book.dealer_peeks(self.upcard) and self._peek():
                    self.box_index = len(self.boxes)  # No hand is played.
            if not self._find_hand():
                self._pay(self._play_dealer())
        except _OutOfCards:
            self._reveal()
            self._pay(None)

    def _apply(self, action: Action) -> None:
        box, index = self.boxes[self.box_index], self.hand_index
        self.log.append((Acted, box.seat, index, action))
        if self.phase is not _PLAY:
            self.box_index += 1
        if action is _STAND:
            box.endings[index] = _STOOD
        elif action is _HIT:
            self._deal_to(box, index)
        elif action is Action.DOUBLE:
            self._stacks[box.seat] -= box.bet
            box.stakes[index] += box.bet
            self._deal_to(box, index)
            if box.endings[index] is None:
                box.endings[index] = _STOOD
        elif action is Action.SPLIT:
            self._stacks[box.seat] -= box.bet
            pair = box.hands[index]._codes
            box.hands[index : index + 1] = hand_of(pair[:1], True), hand_of(pair[1:], True)
            box.stakes.insert(index, box.bet)
            box.endings.insert(index, None)
        elif action is Action.SURRENDER:
            box.endings[index] = Ending.SURRENDERED
        elif action is Action.INSURE:
            box.insurance = simplest(box.bet * INSURANCE_STAKE)
            self._stacks[box.seat] -= box.insurance

    def _find_offer(self) -> bool:
        """Move on to the next seat that has an offer to answer, if there is one."""
        while self._offers:
            self.phase = self._offers[0]
            while self.box_index < len(self.boxes):
                box = self.boxes[self.box_index]
                if rulings.may_take(self.phase, box.endings[0]) and (
                    self.phase is not Phase.INSURANCE
                    or self._stacks[box.seat] >= box.bet * INSURANCE_STAKE
                ):
                    self.turn, self.legal = box.seat, _ANSWERS[self.phase]
                    return True
                self.box_index += 1
            self._offers, self.box_index = self._offers[1:], 0
        return False

    def _peek(self) -> bool:
        has_blackjack = self._book.opening(self.dealer + self._hole)[0].blackjack
        self.log.append((DealerPeeked, has_blackjack))
        return has_blackjack

    def _find_hand(self) -> bool:
        """Move on to the next hand that has a choice, if there is one."""
        while self.box_index < len(self.boxes):
            box, index = self.boxes[self.box_index], self.hand_index
            if box.endings[index] is None:
                hand = box.hands[index]
                codes = hand._codes
                if len(codes) == 1:
                    self._deal_to(box, index)
                    continue
                if len(codes) == 2:
                    can_pay = self._stacks[box.seat] >= box.bet
                    self.legal = self._book.two_card_choices(
                        codes[0] // 4, codes[1] // 4, self.upcard, len(box.hands), can_pay
                    )
                else:
                    self.legal = self._book.later_choices(hand._total, hand._soft, self.upcard)
                if len(self.legal) > 1:
                    self.turn = box.seat
                    return True
                box.endings[index] = _STOOD
            if index + 1 < len(box.hands):
                self.hand_index += 1
            else:
                self.box_index, self.hand_index = self.box_index + 1, 0
        return False

    def _play_dealer(self) -> tuple[int, bool]:
        """Return the dealer's final total, and whether it is a blackjack."""
        self._reveal()
        hand = self._book.opening(self.dealer)[0]
        total, soft = hand._total, hand._soft
        for box in self.boxes:
            if _STOOD in box.endings:
                while self._book.dealer_draws(total, soft):
                    self.dealer += self._draw(None, 0)
                    total, soft = _add_card(total, soft, VALUE_OF_CODE[self.dealer[-1]])
                break
        return total, rulings.is_blackjack(total, len(self.dealer))

    def _pay(self, dealer: tuple[int, bool] | None) -> None:
        """Settle every hand. Without a finished dealer's hand, the round is void."""
        for box in self.boxes:
            returned = box.insurance
            insured: Amount = 0
            if returned and dealer is not None:
                insured = returned * (INSURANCE_PAYS if dealer[1] else -1)
            for index, hand in enumerate(box.hands):
                stake, ending = box.stakes[index], box.endings[index] or _STOOD
                outcome, gain = (
                    (Outcome.VOID, 0)
                    if dealer is None
                    else self._book.settle(ending, hand._total, *dealer)
                )
                net = stake * gain + insured
                if type(net) is not int:
                    net = simplest(net)
                returned += stake + net
                box.payouts += ((outcome, net, hand, stake, insured),)
                self.log.append((_settled, box.seat, index, box.payouts[-1]))
                insured = 0
            chips = self._stacks[box.seat] + returned
            self._stacks[box.seat] = chips if type(chips) is int else simplest(chips)
        self._shoe.discard(self.face_up)
        self.phase, self.turn, self.legal, self.face_up = _OVER, None, (), b""
        self.box_index = self.hand_index = 0

    def _reveal(self) -> None:
        if self._hole:
            self.log.append((hole_card, self._hole[0]))
            self.dealer += self._hole
            self.face_up += self._hole
            self._hole = b""

    def _deal_to(self, box: Box, index: int) -> None:
        hand = box.hands[index]
        box.hands[index] = hand = hand_of(
            hand._codes + self._draw(box.seat, index), hand._from_split
        )
        box.endings[index] = self._book.forced_ending(
            hand._total, len(hand._codes), hand._from_split
        )

    def _draw(self, seat: int | None, index: int) -> bytes:
        card = self._shoe.deck._draw_codes(1)
        if not card:
            if not self._shoe.refill():
                raise _OutOfCards
            self.log.append((Shuffled, True))
            card = self._shoe.deck._draw_codes(1)
        self.log.append((card_dealt, seat, index, card[0]))
        self.face_up += card
        return card
