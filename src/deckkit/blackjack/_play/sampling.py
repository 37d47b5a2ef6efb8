"""Making up the hole card and the order of the shoe from a view, and the round around them."""

from __future__ import annotations

from copy import copy
from itertools import cycle, islice
from typing import cast

import numpy as np

from deckkit._event_log import EventLog
from deckkit._support.money import Amount
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.cached_rulings import rulebook
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rulings import VALUE_LABELS, VALUE_OF_CODE
from deckkit.blackjack._house.shoe import Shoe, cards_to_start, full_shoe
from deckkit.blackjack._play.events import Acted, DealerPeeked
from deckkit.blackjack._play.round import Box, Round
from deckkit.blackjack._play.view import View
from deckkit.cards import from_codes
from deckkit.deck import Deck
from deckkit.randomness import RngLike


def sample_shoe(view: View, rng: RngLike) -> tuple[Shoe, bytes]:
    """Return the shoe as it might stand, and the hole card if there is one face down."""
    whole = _whole_shoe(view)
    seen = np.frombuffer(view._discarded + view._face_up, np.uint8)
    copies = np.bincount(np.frombuffer(whole, np.uint8), minlength=52)
    unseen = np.maximum(copies - np.bincount(seen, minlength=52), 0)
    deck = Deck(from_codes(whole), rng=rng)
    shoe = Shoe(view.rules, deck)
    deck._left = np.arange(52, dtype=np.uint8).repeat(unseen).tobytes()
    deck.shuffle()
    hole = b""
    if view.turn is not None:
        has_peeked = any(entry[1] is DealerPeeked for entry in view._log)
        opening = rulebook(view.rules).opening
        left = deck._left
        place = 0
        while has_peeked and opening(view._dealer + left[place : place + 1])[0].blackjack:
            place += 1
        hole, deck._left = left[place : place + 1], left[:place] + left[place + 1 :]
        if place:  # Or else the cards that were passed over would be on top.
            deck.shuffle()
    deck._discards = shoe.discarded = view._discarded
    shoe._must_shuffle = view.shuffle_due
    return shoe, hole


def sampled_round(view: View, hole: bytes, shoe: Shoe, stacks: list[Amount]) -> Round:
    """Bring a round to where the view has it. ``stacks`` are the view's, and end up so again."""
    house = rulebook(view.rules)
    if view.turn is None:
        current = Round(house, shoe, stacks)
        current.dealer = view._dealer
        for seat, raw in enumerate(view._raw_seats):
            if raw is not None and raw[2]:
                _, _, hands, stakes, bet, insurance, side_bets, payouts = raw
                box = Box(seat, bet, hands[0], None)
                box.hands, box.stakes, box.payouts = hands, stakes, payouts
                box.insurance, box.side_bets = insurance, side_bets
                current.boxes.append(box)
    else:
        current = _played_again(view, hole, shoe, stacks)
    current.log = EventLog(view._log)  # It also has any shuffles.
    return current


def _played_again(view: View, hole: bytes, shoe: Shoe, stacks: list[Amount]) -> Round:
    bets, wagers = {}, {}
    for seat, raw in enumerate(view._raw_seats):
        if raw is not None and raw[2]:
            _, _, _, stakes, bets[seat], insurance, wagers[seat], _ = raw
            on_hands = sum(bets[seat] * stake.own for stake in stakes)
            stacks[seat] += on_hands + insurance + sum(amount for _, amount in wagers[seat])
    opening = cards_to_start(len(bets)) - 1
    script = copy(shoe)
    script.deck = Deck.stacked(
        from_codes(view._face_up[:opening] + hole + view._face_up[opening:]), rng=0
    )
    current = Round(rulebook(view.rules), script, stacks)
    current.deal(bets, wagers)
    for _, make_event, *arguments in view._log:
        if make_event is Acted:
            current.play(cast(Action, arguments[-1]))
    current._shoe = shoe
    return current


def _whole_shoe(view: View) -> bytes:
    pack = rulings.pack(view.rules)._codes
    if view._shoe == full_shoe(view.rules):
        return pack * view.rules.decks
    # Of a deck that was given to the table, a view knows only the values.
    return b"".join(
        bytes(islice(cycle(code for code in range(52) if VALUE_OF_CODE[code] == value), count))
        for value, count in zip(VALUE_LABELS, view._shoe, strict=True)
    )
