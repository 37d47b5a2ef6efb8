"""Who opens the betting in stud games, from the cards that are face up."""

from __future__ import annotations

from collections.abc import Sequence

from deckkit.cards._notation import BLACK_JOKER
from deckkit.poker._ranking.evaluate_one import evaluate
from deckkit.poker._ranking.rankings import Ranking


def worst_card(players: Sequence[int], face_up: Sequence[bytes], ranking: Ranking) -> int:
    """Return who has the lowest card, or in a low game the highest. Suits break a tie."""
    order = ranking._order

    def height(player: int) -> tuple[int, int]:
        code = face_up[player][-1]
        if code in ranking._wild or code >= BLACK_JOKER:
            return 1, code  # Above an ace.
        rank, suit = divmod(code, 4)
        return (-order.ranks.index(rank) if rank in order.ranks else rank + 1), suit

    return max(players, key=height) if order.lowest_wins else min(players, key=height)


def best_cards(players: Sequence[int], face_up: Sequence[bytes], ranking: Ranking) -> list[int]:
    """Return those who tie for the best hand face up, in order of position."""
    hands = [evaluate(list(face_up[player]), ranking=ranking) for player in players]
    best = max(hands)
    return [player for player, hand in zip(players, hands, strict=True) if hand == best]
