"""Making up the hole card and the order of the shoe from a view, and the round around them."""

from __future__ import annotations

from itertools import cycle, islice

import numpy as np

from deckkit._core.event_log import EventLog
from deckkit._core.seats import Seats
from deckkit._support.money import Amount
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.cached_rulings import rulebook
from deckkit.blackjack._house.rulings import VALUE_LABELS, VALUE_OF_CODE
from deckkit.blackjack._house.shoe import Shoe, cards_to_start, full_shoe
from deckkit.blackjack._play.box import Box
from deckkit.blackjack._play.events import Acted, DealerPeeked
from deckkit.blackjack._play.round import Round
from deckkit.blackjack._play.view import View
from deckkit.cards import from_codes
from deckkit.deck import Deck
from deckkit.randomness import RngLike


def sampled_round(view: View, rng: RngLike) -> Round:
    """Return a round that stands as the view has it, with a shoe of its own."""
    shoe, hole = _sampled_shoe(view, rng)
    names = [raw[0] if raw else None for raw in view._raw_seats]
    seating = Seats(names, [raw[1] if raw else 0 for raw in view._raw_seats])
    if view.turn is None:
        current = Round(rulebook(view.rules), shoe, seating)
        current.dealer = view._dealer
        for seat, raw in enumerate(view._raw_seats):
            if raw is not None and raw[2]:
                _, _, hands, stakes, bet, insurance, side_bets, payouts = raw
                box = Box(seat, bet, hands[0], None)
                box.hands, box.stakes, box.payouts = hands, stakes, payouts
                box.insurance, box.side_bets = insurance, side_bets
                current.boxes.append(box)
    else:
        current = _played_again(view, hole, shoe, seating)
    current.log = EventLog(view._log)  # It also has any shuffles.
    return current


def _sampled_shoe(view: View, rng: RngLike) -> tuple[Shoe, bytes]:
    """Return the shoe as it might stand, and the hole card if there is one face down."""
    whole = _whole_shoe(view)
    deck = Deck(from_codes(whole), rng=rng)
    shoe = Shoe(view.rules, deck)
    seen = np.frombuffer(view._discarded + view._face_up, np.uint8)
    copies = np.bincount(np.frombuffer(whole, np.uint8), minlength=52)
    unseen = np.maximum(copies - np.bincount(seen, minlength=52), 0)
    deck.arrange(from_codes(np.arange(52, dtype=np.uint8).repeat(unseen).tobytes())).shuffle()
    hole = b""
    if view.turn is not None:
        has_peeked = any(entry[1] is DealerPeeked for entry in view._log)
        opening = rulebook(view.rules).opening
        passed_over = b""
        hole = deck.take_codes(1)
        while has_peeked and opening(view._dealer + hole)[0].blackjack:
            passed_over, hole = passed_over + hole, deck.take_codes(1)
        if passed_over:
            deck.put_top(from_codes(passed_over))
            deck.shuffle()
    shoe.discard(view._discarded[: len(whole) - len(deck) - len(hole + view._face_up)])
    shoe.discarded = view._discarded
    shoe.must_shuffle = view.shuffle_due
    return shoe, hole


def _played_again(view: View, hole: bytes, shoe: Shoe, seating: Seats[Amount]) -> Round:
    """Deal the view's round from a stacked deck. The seats end up with the view's chips again."""
    stacks = seating.stacks
    bets, wagers = {}, {}
    for seat, raw in enumerate(view._raw_seats):
        if raw is not None and raw[2]:
            _, _, _, stakes, bets[seat], insurance, wagers[seat], _ = raw
            on_hands = sum(bets[seat] * stake.own for stake in stakes)
            stacks[seat] += on_hands + insurance + sum(amount for _, amount in wagers[seat])
    opening = cards_to_start(len(bets)) - 1
    cards = view._face_up[:opening] + hole + view._face_up[opening:]
    script = Shoe(view.rules, Deck.stacked(from_codes(cards), rng=0))
    current = Round(rulebook(view.rules), script, seating)
    current.deal(bets, wagers)
    for _, make_event, *arguments in view._log:
        if make_event is Acted:
            current.play(arguments[-1], None)
    current.shoe = shoe
    return current


def _whole_shoe(view: View) -> bytes:
    pack = rulings.pack(view.rules).code_bytes
    if view._shoe == full_shoe(view.rules):
        return pack * view.rules.decks
    # Of a deck that was given to the table, a view knows only the values.
    return b"".join(
        bytes(islice(cycle(code for code in range(52) if VALUE_OF_CODE[code] == value), count))
        for value, count in zip(VALUE_LABELS, view._shoe, strict=True)
    )
