"""The forced bets of one hand: who posts what, and who acts first because of it."""

from __future__ import annotations

from typing import Final, NamedTuple

from deckkit.poker._play.rules import Rules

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
