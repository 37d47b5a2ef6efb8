"""What each player could expect from a hand whose last cards came after the betting was over."""

from __future__ import annotations

from functools import lru_cache

from deckkit.cards import Cards
from deckkit.poker._equity.equity import equity
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._play.events import Acted, Won
from deckkit.poker._ranking.rankings import Ranking
from deckkit.poker._statistics.replayed import ReplayedHand

_TRIALS = 50_000
"""For the few spots that would take over a second to count exactly."""
_MOST_PLAYERS = 10


def adjusted_nets(hand: ReplayedHand) -> list[float]:
    """Return the nets, with the winnings of an all-in replaced by what they average."""
    replay = hand.replay
    nets = list(map(float, replay.nets))
    rules = replay.rules
    if not replay.pots or len(replay.pots[0][1]) < 2 or rules.variant.board_cards != BOARD_SIZE:
        return nets
    last_street = max((event.street for event in replay.events if type(event) is Acted), default=0)
    known_size = sum(street.board for street in rules.variant.streets[: last_street + 1])
    board = replay.boards[0][:known_size]
    in_the_hand = replay.pots[0][1]
    # A hand that was thrown away unseen had a chance too, so nothing can be said without it.
    is_known = all(len(replay.cards[seat]) == rules.variant.hole_cards for seat in in_the_hand)
    if (
        known_size == BOARD_SIZE
        or len(board) < known_size
        or not is_known
        or len(in_the_hand) > _MOST_PLAYERS
    ):
        return nets

    for event in replay.events:
        if type(event) is Won:
            nets[event.seat] -= event.amount * hand.unit
    for seat, cash_out in enumerate(replay.cash_outs):
        nets[seat] -= float(cash_out)
    pot = sum(chips for chips, _ in replay.pots) * hand.unit
    share_after_rake = 1 - float(replay.rake) / pot
    for chips, seats in replay.pots:
        hands = tuple(replay.cards[seat] for seat in seats)
        dead = Cards(
            [card for seat in in_the_hand if seat not in seats for card in replay.cards[seat]]
        )
        shares = _equities(hands, board, dead, rules.ranking, rules.low, rules.use)
        for seat, share in zip(seats, shares, strict=True):
            nets[seat] += share * chips * hand.unit * share_after_rake
    return nets


@lru_cache(maxsize=4096)
def _equities(
    hands: tuple[Cards, ...],
    board: Cards,
    dead: Cards,
    ranking: Ranking,
    low: Ranking | None,
    use: int | None,
) -> tuple[float, ...]:
    if len(hands) == 1:
        return (1.0,)
    found = equity(
        hands, board=board, dead=dead, ranking=ranking, low=low, use=use, trials=_TRIALS, rng=0
    )
    return found.equity
