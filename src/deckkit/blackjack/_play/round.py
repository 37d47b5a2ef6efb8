"""One round of blackjack, from the bets to the payouts.

After the deal, a round goes through these steps, and stops whenever a seat has a choice to make:

1. Each offer (early surrender, insurance) goes round the seats.
2. The dealer peeks, if the rules say so. A blackjack skips the next step.
3. Each seat plays each of its hands.
4. The dealer plays, and the hands are settled.

The house rules are all asked of the ``Rulebook``. A round takes only microseconds, so it keeps
cards as codes and whole amounts as ints, and makes few calls.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from operator import attrgetter
from typing import TypeVar

from deckkit._core.copying import shallow_copy
from deckkit._core.event_log import EVERYONE, Entry, EventLog
from deckkit._core.seats import Seats
from deckkit._support.checks import listing, quote
from deckkit._support.money import Amount, simplest, to_exact
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.cached_rulings import Rulebook
from deckkit.blackjack._house.enums import Action, Outcome, Phase, read_action
from deckkit.blackjack._house.hand import add_card, hand_of, situation_of_hand, with_card
from deckkit.blackjack._house.rulings import (
    INSURANCE_PAYS,
    INSURANCE_STAKE,
    OPENING_STAKE,
    VALUE_OF_CODE,
    Ending,
    Situation,
)
from deckkit.blackjack._house.shoe import Shoe
from deckkit.blackjack._play.box import Box
from deckkit.blackjack._play.events import (
    Acted,
    DealerPeeked,
    Event,
    Shuffled,
    SideResult,
    card_dealt,
    hole_card_revealed,
    round_opened,
    settled,
)
from deckkit.blackjack._play.player import Wagers
from deckkit.blackjack._play.snapshots import MOST_SEATS_COPIED, LogSoFar, PhaseSnapshots, raw_seats
from deckkit.blackjack._play.view import RawSeat, View
from deckkit.deck import Deck
from deckkit.errors import IllegalActionError

ItemT = TypeVar("ItemT")

# Looking a member up on its enum is slow enough to matter in a round.
_HIT = Action.HIT
_STAND = Action.STAND
_STOOD = Ending.STOOD
_PLAY = Phase.PLAY
_OVER = Phase.OVER

_ANSWERS_TO_OFFER = {
    Phase.EARLY_SURRENDER: (Action.SURRENDER, Action.DECLINE),
    Phase.INSURANCE: (Action.INSURE, Action.DECLINE),
}


class _OutOfCards(Exception):
    """The shoe and its discards are both empty, so the round cannot be finished."""


def _replacing(items: tuple[ItemT, ...], index: int, *new: ItemT) -> tuple[ItemT, ...]:
    """Return a tuple with some new items in the place of one."""
    return items[:index] + new + items[index + 1 :]


class Round:
    """One deal at a table, with the shoe and the seats as it leaves them."""

    def __init__(self, rulebook: Rulebook, shoe: Shoe, seating: Seats[Amount]) -> None:
        self._rulebook = rulebook
        self.shoe = shoe
        self.seating = seating
        self.boxes: list[Box] = []
        self.log: EventLog[Event] = EventLog()
        self.dealer = b""
        """The dealer's face-up cards."""
        self.face_up = b""
        """Every card of the round that can be seen, until they go to the discards."""
        self.phase = _OVER
        self.turn: int | None = None
        self.box_index = 0
        self.hand_index = 0
        """With ``box_index``, the hand whose turn it is."""
        self.legal: tuple[Action, ...] = ()
        self._upcard_value = 0
        self._hole = b""
        """The dealer's face-down card, until it is turned over."""
        self._offers: tuple[Phase, ...] = ()
        """The offers that have not yet gone all the way round the table."""
        self._is_shared = False
        """Whether a copy of the round has the very same boxes."""
        self._snapshots: PhaseSnapshots | None = None

    def copy(self, deck: Deck) -> Round:
        """Return an independent round. Each takes its own boxes when it plays on."""
        self._is_shared = True
        twin = shallow_copy(self)
        twin.shoe = self.shoe.copy(deck)
        twin.seating = self.seating.copy()
        twin.log = EventLog(self.log)
        twin._snapshots = None
        return twin

    def payoffs(self) -> tuple[Fraction, ...]:
        """Return each seat's net over its hands, insurance and side bets."""
        nets: list[Amount] = [0] * len(self.seating.names)
        for box in self.boxes:
            for _, net, *_ in box.payouts:
                nets[box.seat] += net
        return tuple(map(to_exact, nets))

    def view(self, seat: int | None, _table: object) -> View:
        seating, shoe, turn = self.seating, self.shoe, self.turn
        if seat is not None and seat is not turn:  # The seat to act needs no check.
            seat = seating.taken(seat)
        seats: Sequence[RawSeat | None]
        log: Sequence[Entry]
        if len(seating.names) <= MOST_SEATS_COPIED:
            seats, log = raw_seats(seating, self.boxes), tuple(self.log)
        else:
            if self._snapshots is None or self._snapshots.phase is not self.phase:
                self._snapshots = PhaseSnapshots(seating, self.boxes, self.phase)
            seats = self._snapshots.seats(
                seating, self.boxes, None if turn is None else self.box_index
            )
            log = LogSoFar(self.log)
        return View(  # Keywords would be slower, and a bot gets a view for every decision.
            self._rulebook.rules,
            seat,
            turn,
            self.phase,
            self.hand_index,
            self.legal if seat == turn else (),
            turn is None and shoe.is_due(seating.count_players()),
            seats,
            self.dealer,
            shoe.counts,
            shoe.discarded,
            self.face_up,
            log,
        )

    def forget_snapshots(self) -> None:
        """Have later views look at the seats afresh, since they are about to change."""
        self._snapshots = None

    def vacate(self, seat: int) -> None:
        """Forget the part that a seat had in the finished round, if it had one."""
        if self._is_shared:
            self._stop_sharing()
        index = bisect_left(self.boxes, seat, key=attrgetter("seat"))
        if index < len(self.boxes) and self.boxes[index].seat == seat:
            del self.boxes[index]

    def _stop_sharing(self) -> None:
        self.boxes = [box.__copy__() for box in self.boxes]
        self._is_shared = False

    def deal(self, bets: dict[int, Amount], side_bets: dict[int, Wagers] | None) -> None:
        """Take each seat's bets, deal, and run on to the first decision."""
        players = len(bets)
        # The cards are one for each player, the upcard, another for each player, and the hole card.
        shuffled, cards = self.shoe.start_round(players)
        self.face_up = face_up = cards[:-1]
        self._hole = cards[-1:]
        self.dealer = cards[players : players + 1]
        self._upcard_value = upcard_value = VALUE_OF_CODE[cards[players]]
        self.log.append((EVERYONE, round_opened, shuffled, bets, face_up))
        boxes, stacks, opening = self.boxes, self.seating.stacks, self._rulebook.opening
        for seat, bet in bets.items():
            stacks[seat] -= bet
            hand, ending = opening(cards[len(boxes) :: players + 1])
            boxes.append(Box(seat, bet, hand, ending))
        if side_bets:
            for box in self.boxes:
                box.side_bets = side_bets.get(box.seat, ())
                self.seating.stacks[box.seat] -= sum(amount for _, amount in box.side_bets)
        self._offers = self._rulebook.offers(upcard_value)
        self._run_on(None)

    def play(self, action: object, _table: object) -> Action:
        chosen = action if type(action) is Action else read_action(action)
        if chosen is None or chosen not in self.legal:
            fault = (
                f"{quote(action)} is not an action" if chosen is None else f"cannot {chosen} now"
            )
            advice = f"choose {listing(self.legal)}"
            if self.phase is not _PLAY:
                advice = f"the {self.phase} decision is pending, so {advice}"
            raise IllegalActionError(f"{fault}: {advice}")
        self._run_on(chosen)
        return chosen

    def _run_on(self, action: Action | None) -> None:
        """Carry out a legal action, if one is given, and run on to the next decision."""
        try:
            if action is not None:
                if self._is_shared:
                    self._stop_sharing()
                self._apply(action)
            if self.phase is not _PLAY:
                if self._offers and self._find_offer():
                    return
                self.phase = _PLAY
                if self._rulebook.dealer_peeks(self._upcard_value) and self._peek():
                    self.box_index = len(self.boxes)  # No hand is played.
            if not self._find_hand():
                dealer_total, dealer_blackjack = self._play_dealer()
                self._settle(dealer_total, dealer_blackjack)
        except _OutOfCards:
            self._reveal_hole_card()
            self._settle(dealer_total=None, dealer_blackjack=False)

    def _apply(self, action: Action) -> None:
        box = self.boxes[self.box_index]
        index = self.hand_index
        self.log.append((EVERYONE, Acted, box.seat, index, action))
        if self.phase is not _PLAY:
            self.box_index += 1  # An offer takes one answer, and then goes to the next seat.
        if action is _STAND:
            box.endings[index] = _STOOD
        elif action is _HIT:
            self._deal_to(box, index)
        elif action is Action.DOUBLE:
            self._double(box, index)
        elif action is Action.SPLIT:
            self._split(box, index)
        elif action is Action.SURRENDER:
            box.endings[index] = rulings.ending_by_surrender(box.stakes[index])
        elif action is Action.INSURE:
            box.insurance = simplest(box.bet * INSURANCE_STAKE)
            self.seating.stacks[box.seat] -= box.insurance

    def _double(self, box: Box, index: int) -> None:
        stake = rulings.stake_after_double(self._rulebook.rules, self._situation(box, index))
        self.seating.stacks[box.seat] -= box.bet * stake.last_double
        box.stakes = _replacing(box.stakes, index, stake)
        self._deal_to(box, index)

    def _split(self, box: Box, index: int) -> None:
        """Make two hands of one card. Each gets its second card when its turn comes."""
        stake = rulings.stake_of_new_hand(self._rulebook.rules, self._situation(box, index))
        self.seating.stacks[box.seat] -= box.bet * stake.own
        pair = box.hands[index]._codes
        from_split = True
        first, second = hand_of(pair[:1], from_split), hand_of(pair[1:], from_split)
        box.hands = _replacing(box.hands, index, first, second)
        box.stakes = _replacing(box.stakes, index, box.stakes[index], stake)
        box.endings.insert(index, None)

    def _situation(self, box: Box, index: int) -> Situation:
        hand, stake = box.hands[index], box.stakes[index]
        rules = self._rulebook.rules
        return situation_of_hand(rules, hand, self._upcard_value, len(box.hands), stake)

    def _find_offer(self) -> bool:
        """Move on to the next seat that has an offer to answer, and return whether there is one."""
        while self._offers:
            self.phase = self._offers[0]
            while self.box_index < len(self.boxes):
                box = self.boxes[self.box_index]
                if rulings.may_take(self.phase, box.endings[0]) and self._can_afford_offer(box):
                    self.turn = box.seat
                    self.legal = _ANSWERS_TO_OFFER[self.phase]
                    return True
                self.box_index += 1
            self._offers = self._offers[1:]
            self.box_index = 0
        return False

    def _can_afford_offer(self, box: Box) -> bool:
        if self.phase is Phase.INSURANCE:
            return self.seating.stacks[box.seat] >= box.bet * INSURANCE_STAKE
        return True

    def _peek(self) -> bool:
        """Look at the hole card, and return whether the dealer has a blackjack."""
        hand, _ = self._rulebook.opening(self.dealer + self._hole)
        has_blackjack = hand._total == 21 and hand.blackjack  # The first test saves a call.
        self.log.append((EVERYONE, DealerPeeked, has_blackjack))
        return has_blackjack

    def _find_hand(self) -> bool:
        """Move on to the next hand that has a choice, and return whether there is one."""
        while self.box_index < len(self.boxes):
            box = self.boxes[self.box_index]
            index = self.hand_index
            if box.endings[index] is None:
                hand = box.hands[index]
                codes = hand._codes
                if len(codes) == 1:  # It is half of a split pair.
                    self._deal_to(box, index)
                    continue
                upcard = self._upcard_value
                if len(codes) == 2:
                    first_rank, second_rank = codes[0] // 4, codes[1] // 4
                    can_pay = self.seating.stacks[box.seat] >= box.bet
                    self.legal = self._rulebook.two_card_choices(
                        first_rank, second_rank, upcard, len(box.hands), can_pay
                    )
                else:
                    stake = box.stakes[index]
                    can_pay = self.seating.stacks[box.seat] >= box.bet * (stake.own + stake.free)
                    self.legal = self._rulebook.later_choices(
                        hand._total, hand._soft, upcard, len(box.hands), stake, can_pay
                    )
                if len(self.legal) > 1:
                    self.turn = box.seat
                    return True
                box.endings[index] = _STOOD  # Standing is all that it could do.
            if index + 1 < len(box.hands):
                self.hand_index += 1
            else:
                self.box_index += 1
                self.hand_index = 0
        return False

    def _play_dealer(self) -> tuple[int, bool]:
        """Finish the dealer's hand, and return its total and whether it is a blackjack."""
        self._reveal_hole_card()
        hand, _ = self._rulebook.opening(self.dealer)
        total, soft = hand._total, hand._soft
        # The dealer draws only if some hand stood. A loop finds that out faster than any() does.
        for box in self.boxes:
            if _STOOD in box.endings:
                dealer_draws = self._rulebook.dealer_draws
                while dealer_draws(total, soft):
                    card = self._draw(None, 0)
                    self.dealer += card
                    total, soft = add_card(total, soft, VALUE_OF_CODE[card[0]])
                break
        return total, total == 21 and rulings.is_blackjack(total, len(self.dealer))

    def _settle(self, dealer_total: int | None, dealer_blackjack: bool) -> None:
        """Pay every hand and end the round. With no total for the dealer, the round is void."""
        rulebook = self._rulebook
        for box in self.boxes:
            chips = self.seating.stacks[box.seat] + box.insurance
            # Insurance and side bets are counted in with the first hand only.
            insurance_net: Amount = 0
            side_results: tuple[SideResult, ...] = ()
            if box.insurance and dealer_total is not None:
                insurance_net = box.insurance * (INSURANCE_PAYS if dealer_blackjack else -1)
            if box.side_bets:
                side_results = self._side_results(box, dealer_total is None, dealer_blackjack)
            for index, hand in enumerate(box.hands):
                stake = box.stakes[index]
                bonus = None
                gain: Amount  # In opening bets.
                if dealer_total is None:
                    outcome, gain = Outcome.VOID, 0
                else:
                    if rulebook.has_bonuses:
                        bonus = rulebook.bonus(hand, stake)
                    ending = box.endings[index] or _STOOD
                    outcome, gain = rulebook.settle(
                        ending, hand._total, dealer_total, dealer_blackjack, stake, bonus
                    )
                    if bonus is not None:
                        bonus = rulings.paid_bonus(outcome, bonus)
                net = box.bet * gain + insurance_net
                for side_result in side_results:
                    net += side_result.net
                    chips += side_result.bet
                if type(net) is not int:
                    net = simplest(net)
                own: Amount = box.bet
                free: Amount = 0
                if stake is not OPENING_STAKE:
                    own, free = box.bet * stake.own, box.bet * stake.free
                chips += own + net
                payout = (outcome, net, hand, own, insurance_net, free, bonus, side_results)
                box.payouts += (payout,)
                self.log.append((EVERYONE, settled, box.seat, index, payout))
                insurance_net, side_results = 0, ()
            self.seating.stacks[box.seat] = chips if type(chips) is int else simplest(chips)
        self.shoe.discard(self.face_up)
        self.face_up = b""
        self.phase = _OVER
        self.turn = None
        self.legal = ()
        self.box_index = self.hand_index = 0

    def _side_results(
        self, box: Box, is_void: bool, dealer_blackjack: bool
    ) -> tuple[SideResult, ...]:
        results = []
        for bet, amount in box.side_bets:
            outcome, gain = bet._settle(box.first_cards + self.dealer[:1], dealer_blackjack)
            if is_void:
                outcome, gain = Outcome.VOID.value, to_exact(0)
            results.append(SideResult(bet.name, to_exact(amount), outcome, amount * gain))
        return tuple(results)

    def _reveal_hole_card(self) -> None:
        if self._hole:
            self.log.append((EVERYONE, hole_card_revealed, self._hole[0]))
            self.dealer += self._hole
            self.face_up += self._hole
            self._hole = b""

    def _deal_to(self, box: Box, index: int) -> None:
        """Add a card to a hand, and end the hand's play if the rules then force that."""
        before = box.hands[index]
        hand = with_card(before, self._draw(box.seat, index))
        box.hands = (hand,) if len(box.hands) == 1 else _replacing(box.hands, index, hand)
        box.endings[index] = self._rulebook.forced_ending(
            hand._total, len(hand._codes), hand._from_split
        )

    def _draw(self, seat: int | None, hand_index: int) -> bytes:
        """Take a face-up card for a seat's hand, or with ``None`` for the dealer."""
        card = self.shoe.deck.take_codes(1)
        if not card:
            if not self.shoe.refill():
                raise _OutOfCards
            mid_round = True
            self.log.append((EVERYONE, Shuffled, mid_round))
            card = self.shoe.deck.take_codes(1)
        self.log.append((EVERYONE, card_dealt, seat, hand_index, card[0]))
        self.face_up += card
        return card
