"""What each player could expect from a hand whose last cards came after the betting was over."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from deckkit.cards import Cards
from deckkit.poker._equity.equity import equity
from deckkit.poker._equity.question import BOARD_SIZE
from deckkit.poker._histories.phh_variants import VARIANTS, game_name
from deckkit.poker._histories.replay import replay_of
from deckkit.poker._play.events import Won
from deckkit.poker._ranking.rankings import Ranking
from deckkit.poker._statistics.replayed import ReplayedHand

_TRIALS = 50_000
"""For the few spots that would take over a second to count exactly."""
_MOST_PLAYERS = 10
_PLAIN_GAMES = frozenset(map(game_name, VARIANTS))
"""Any other is replayed as one of these, which gives its money but not its chances."""


def adjusted_nets(hand: ReplayedHand, wanted: Sequence[int]) -> list[float] | None:
    """Return the nets, with the winnings of an all-in replaced by what they average.

    Return ``None`` if that changes nothing for the seats that are wanted.
    """
    referee = hand.referee
    state, rules = referee.hand, referee.record.rules
    variant, in_the_hand = rules.variant, state.betting.active
    decisions = (street for _, street, deed, _ in reversed(referee.decisions) if deed != "forfeit")
    known_size = sum(street.board for street in variant.streets[: next(decisions, 0) + 1])
    if (
        variant.board_cards != BOARD_SIZE
        or known_size == BOARD_SIZE
        or len(state.board) < known_size
        or not 2 <= len(in_the_hand) <= _MOST_PLAYERS
        or set(wanted).isdisjoint(in_the_hand)
        # A hand that was thrown away unseen had a chance too, so nothing can be said without it.
        or not all(map(state.is_known, in_the_hand))
        or hand.setting.game not in _PLAIN_GAMES
    ):
        return None

    replay = replay_of(referee)
    nets, unit = list(map(float, replay.nets)), float(replay.unit)
    board = replay.boards[0][:known_size]
    for event in replay.events:
        if type(event) is Won:
            nets[event.seat] -= event.amount * unit
    for seat, cash_out in enumerate(replay.cash_outs):
        nets[seat] -= float(cash_out)
    pot = sum(chips for chips, _ in replay.pots) * unit
    share_after_rake = 1 - float(replay.rake) / pot
    for chips, seats in replay.pots:
        hands = tuple(replay.cards[seat] for seat in seats)
        dead = Cards(
            [card for seat in in_the_hand if seat not in seats for card in replay.cards[seat]]
        )
        shares = _equities(hands, board, dead, rules.ranking, rules.low, rules.use)
        for seat, share in zip(seats, shares, strict=True):
            nets[seat] += share * chips * unit * share_after_rake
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
