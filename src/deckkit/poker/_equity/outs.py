"""The next cards that would help a hand."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from deckkit._support.checks import plural
from deckkit.cards import Card, Cards, CardsLike, from_codes, to_codes
from deckkit.errors import CardError, NotEnoughCardsError
from deckkit.poker._equity.question import evaluators_for, live_cards
from deckkit.poker._ranking import high_low
from deckkit.poker._ranking.category import GROUPS, Category
from deckkit.poker._ranking.evaluate_batch import evaluate_batch
from deckkit.poker._ranking.evaluate_one import evaluate
from deckkit.poker._ranking.hand import Hand
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import HIGH, Ranking
from deckkit.poker._ranking.reading import read_hands, read_shared_cards

if TYPE_CHECKING:
    from numpy.typing import NDArray

_ROUNDING_ERROR = 1e-9


def outs(
    hands: Iterable[CardsLike],
    *,
    board: CardsLike,
    dead: CardsLike = (),
    ranking: Ranking = HIGH,
    use: int | None = None,
    low: Ranking | None = None,
) -> tuple[Cards, ...]:
    """Return, for each hand on the flop or turn, the next cards that raise its share of the pot.

    The share is what a showdown would give before and after that one card.

    >>> from deckkit import poker
    >>> poker.outs(["AhKh", "QsQc"], board="2c 7d Jc")
    (Cards('Kc Kd Ks Ac Ad As'), Cards(''))

    With no opponent, they are the cards that improve the hand: to a better category, unless the
    gain is all on the board, or to any better low.

    >>> poker.outs(["8s8d"], board="2c 7d Jc")
    (Cards('8c 8h'),)
    """
    held = read_hands(hands)
    shared = from_codes(read_shared_cards(board))
    if len(shared) not in (3, 4):
        raise CardError(f"outs need a flop or a turn, not a board of {plural(len(shared), 'card')}")
    rankings = [evaluator.ranking for evaluator in evaluators_for(ranking, low)]
    live = live_cards(ranking, to_codes([*held, shared, Cards(dead)]))
    _check_not_single_cards(hands, held)
    if len(held) == 1:
        by_ranking = [_improves(held[0], shared, Cards(live), half, use) for half in rankings]
        return (Cards(live[np.any(by_ranking, axis=0)]),)
    next_boards = np.column_stack([np.tile(shared.codes, (len(live), 1)), live])
    before = _shares(held, shared.codes[None], rankings, use)
    after = _shares(held, next_boards, rankings, use)
    return tuple(Cards(live[is_out]) for is_out in after > before + _ROUNDING_ERROR)


def _check_not_single_cards(given: object, held: Sequence[Cards]) -> None:
    """Refuse the cards of one hand given as the list of hands, as in ``outs(["Ah", "Kh"])``."""
    if len(held) < 2 or any(len(hand) != 1 for hand in held):
        return
    if not isinstance(given, list | tuple) or any(type(hand) is not Cards for hand in given):
        raise NotEnoughCardsError(
            f"each of the {len(held)} items would be read as a player who holds one card: write "
            f"[{str(from_codes(to_codes(held)))!r}] for one player who holds them all, or give "
            "each player as Cards"
        )


def _shares(
    held: Sequence[Cards], boards: NDArray[np.integer], rankings: Sequence[Ranking], use: int | None
) -> NDArray[np.float64]:
    """Return each player's share of the pot on each board."""
    strengths = [
        np.array([evaluate_batch(hand, board=boards, ranking=ranking, use=use) for hand in held])
        for ranking in rankings
    ]
    return high_low.shares(high_low.half_winners(strengths))


def _improves(
    hand: Cards, board: Cards, live: Cards, ranking: Ranking, use: int | None
) -> NDArray[np.bool_]:
    """Say for each live card whether it improves a hand that has no opponent."""
    before = evaluate(hand, board=board, ranking=ranking, use=use)

    board_can_play = use is None and len(board) + 1 == HAND_SIZE

    def is_out(card: Card) -> bool:
        after = evaluate(hand, board=board + card, ranking=ranking, use=use)
        if after <= before:
            return False
        if board_can_play and after == evaluate(board + card, ranking=ranking):
            return False
        if ranking._order.lowest_wins:
            return True
        if after.category == before.category:
            return False
        made = _cards_that_improved(after, card)
        return any(own in made for own in hand)

    return np.array([is_out(card) for card in live], np.bool_)


def _cards_that_improved(after: Hand, new_card: Card) -> Cards:
    """Return the cards that make a hand's new category, without its kickers."""
    groups = GROUPS.get(after.category)
    if groups is None:  # Straights and flushes take all five.
        return after.cards
    made = after.cards[: sum(groups)]  # The cards that play come in order, with kickers last.
    if after.category is Category.TWO_PAIR:  # Only the new pair: on the board, it is everyone's.
        higher, lower = made[:2], made[2:]
        return higher if new_card in higher else lower
    return made
