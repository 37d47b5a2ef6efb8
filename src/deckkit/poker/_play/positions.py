"""Who posts what and who acts first: the button, the forced bets, and the openers in stud."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Sequence
from typing import Final, NamedTuple

from deckkit.cards._notation import BLACK_JOKER
from deckkit.poker._play.rules import Rules
from deckkit.poker._ranking.evaluate_one import evaluate
from deckkit.poker._ranking.rankings import Ranking

_BIG_BLIND: Final = 1  # Its index in a list of stakes.


class Stakes(NamedTuple):
    """Each player's ante and blind, listed from the small blind on, as a history lists them."""

    antes: list[int]
    blinds: list[int]
    """A negative blind is posted out of turn, and does not change who acts first."""
    antes_are_dead: bool
    """Whether the antes go to the main pot outright, instead of being matched like bets."""

    def by_position(self) -> Stakes:
        """Return the stakes listed from the button's left.

        That differs only heads-up, where the button has the small blind.
        """
        if len(self.blinds) != 2:
            return self
        return Stakes(self.antes[::-1], self.blinds[::-1], self.antes_are_dead)


def stakes_of(rules: Rules, players: int) -> Stakes:
    """Return the forced bets that the rules ask of this many players."""
    antes = [rules.ante] * players
    antes[_BIG_BLIND] += rules.big_blind_ante
    blinds = [*rules.blinds, *rules.straddles][:players]
    blinds += [0] * (players - len(blinds))
    antes_are_dead = rules.big_blind_ante > 0
    return Stakes(antes, blinds, antes_are_dead)


def first_to_act(blinds: list[int]) -> int:
    """Return the position after the largest blind, given the blinds by position.

    If the last position has that blind, the result is one past it, which stands for position 0.
    Heads-up with equal blinds, the button acts first.
    """
    largest = max(blinds)
    if largest <= 0:
        return 0
    if len(blinds) == 2:
        return 1 if blinds[0] == largest else 0
    players_after_it = blinds[::-1].index(largest)
    return len(blinds) - players_after_it


def from_left_of(button: int, playing: list[int]) -> list[int]:
    """Put a sorted list of seats in the order of play, which ends at the button."""
    start = bisect_right(playing, button)
    return playing[start:] + playing[:start]


def next_button(rules: Rules, last_hand: Sequence[int], playing: list[int]) -> int:
    """Return the button's seat for the next hand.

    ``last_hand`` is the seats of the hand before, in the order of play. ``playing`` is the sorted
    seats of the next hand.
    """
    last_button = last_hand[-1]
    candidates = from_left_of(last_button, playing)
    if candidates == last_hand:
        return candidates[0]

    # Players have come or gone, so the next seat could leave someone with the same blind.
    last_posters = _in_order_of_blinds(last_hand)
    last_big_blind = last_posters[1]
    if len(playing) == 2 and last_big_blind in playing:
        return last_big_blind
    blinds = rules.blinds + rules.straddles

    def blinds_repeated(button: int) -> list[bool]:
        posters = _in_order_of_blinds(from_left_of(button, playing))
        return [
            blind > 0 and poster == last_poster
            for blind, poster, last_poster in zip(blinds, posters, last_posters, strict=False)
        ]

    # The nearest seat that repeats no blind. Failing that, one that spares the earlier blinds.
    return min(candidates, key=blinds_repeated)


def _in_order_of_blinds(seats: Sequence[int]) -> Sequence[int]:
    """List a hand's seats from the small blind on. Heads-up, that is the button."""
    return seats[::-1] if len(seats) == 2 else seats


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
