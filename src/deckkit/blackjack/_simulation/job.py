"""A simulation as a job: how it is cut into blocks of rounds, and how one block is played.

The blocks depend only on what is simulated, and each has a random stream of its own. So the result
is the same however many workers play them, and in whatever order.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction

import attrs
import numpy as np

from deckkit._numba import engine_choice
from deckkit.blackjack._counting.counting import Count, Ramp
from deckkit.blackjack._counting.index_plays import CardCounter
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.rulings import VALUE_OF_CODE
from deckkit.blackjack._house.shoe import full_shoe
from deckkit.blackjack._play.player import Player
from deckkit.blackjack._play.table import Table
from deckkit.blackjack._play.view import View
from deckkit.blackjack._simulation.encoding import BY_VALUE, STRIDE, points_for, symbols_for
from deckkit.blackjack._simulation.shoe_batch import Shoes
from deckkit.blackjack._simulation.tally import Tally
from deckkit.blackjack._simulation.transition_tables import Tables, tables_for
from deckkit.blackjack._simulation.whole_shoes import Rounds, play_shoes
from deckkit.game import Bot
from deckkit.randomness import Purpose, RandomStream, side_stream

_USUAL_CARDS_PER_HAND = 2.76
_MOST_CARDS_PER_HAND = 9
# So many that threads seldom wait for the GIL, and no power of two, at which rows evict each other.
_MOST_LANES = 140_000
_MOST_CARDS_AT_ONCE = 60_000_000
_MEMORY_FACTOR_OF_REFILLS = 3
_LEAST_BLOCK = 2**19
_BLOCK_AT_A_TABLE = 2**13
_ENDLESS_CHIPS = 10**12


def fits_the_tables(rules: Rules, count: Count | None) -> bool:
    """Whether the tables have room for each kind of card that the game tells apart."""
    return symbols_for(rules, count).width <= STRIDE


@attrs.frozen
class Job:
    """All that a worker needs to play a block of rounds, in a form that pickles."""

    rules: Rules
    bot: Bot[View, Action]
    """The first seat. A chart comes as a ``CardCounter``, and any other bot plays at a table."""
    others: tuple[CardCounter, ...]
    count: Count | None
    ramp: Ramp
    game_id: int
    wants_kernels: bool

    @property
    def is_tabulated(self) -> bool:
        """Whether the lookup tables can play this job."""
        return isinstance(self.bot, CardCounter) and fits_the_tables(self.rules, self.count)

    def block_size(self, rounds: int) -> int:
        """Return how many of the rounds go into each block."""
        if not self.is_tabulated:
            return _BLOCK_AT_A_TABLE
        rounds_per_batch = int(self._most_lanes() * self._rounds_per_shoe())
        batches_per_block = math.ceil(_LEAST_BLOCK / rounds_per_batch)
        blocks = math.ceil(rounds / (rounds_per_batch * batches_per_block))
        if blocks > 1 and blocks % 2:
            blocks += 1  # Two workers then finish together.
        return math.ceil(rounds / blocks)

    def __call__(self, start: int, stop: int) -> Tally:
        """Play the block of rounds from ``start`` to ``stop``."""
        random = side_stream(self.game_id, Purpose.SIMULATION, start)
        tally = Tally()
        rounds_left = stop - start
        if isinstance(self.bot, CardCounter) and self.is_tabulated:
            symbols = symbols_for(self.rules, self.count)
            tables = tables_for(self.rules, symbols, [self.bot, *self.others])
            while rounds_left:
                rounds_left -= self._add_batch(tally, tables, rounds_left, random)
        else:
            bots = [self.bot, *(other.chart for other in self.others)]
            played = _play_at_a_table(self.rules, bots, self.count, rounds_left, random)
            tally.add(self.rules, BY_VALUE, self.ramp, played, rounds_left)
        return tally

    def _add_batch(self, tally: Tally, tables: Tables, rounds: int, random: RandomStream) -> int:
        """Play one batch of shoes, tally up to ``rounds`` of it, and return how many that was.

        The shoes are kept in no variable, so that their memory is free again before the tally.
        """
        rules = self.rules
        symbols = symbols_for(rules, self.count)
        lanes = min(self._most_lanes(), math.ceil(rounds / self._rounds_per_shoe()))
        if self.wants_kernels and engine_choice.numba_works():  # A remote worker may lack Numba.
            from deckkit.blackjack._simulation import round_kernels
            from deckkit.blackjack._simulation.shoe_kernels import KernelShoes

            played = play_shoes(
                rules,
                tables,
                KernelShoes(rules, lanes, self.count, random),
                round_kernels.play_rounds,
            )
            return tally.add(
                rules, symbols, self.ramp, list(played), rounds, round_kernels.add_rounds
            )
        played = play_shoes(rules, tables, Shoes(rules, lanes, self.count, random))
        return tally.add(rules, symbols, self.ramp, list(played), rounds)

    def _hands_per_round(self) -> int:
        return len(self.others) + 2  # The first seat and the dealer.

    def _most_lanes(self) -> int:
        """Return how many shoes fit into one batch."""
        size = sum(full_shoe(self.rules))
        lanes = _MOST_CARDS_AT_ONCE // size
        behind_the_cut = size - rulings.cut_card(self.rules, size)
        if behind_the_cut < _MOST_CARDS_PER_HAND * self._hands_per_round():  # Shoes may run out.
            lanes //= _MEMORY_FACTOR_OF_REFILLS
        return min(_MOST_LANES, lanes)

    def _rounds_per_shoe(self) -> float:
        """Estimate a shoe's rounds on the low side, so that one batch is usually enough."""
        cut = rulings.cut_card(self.rules, sum(full_shoe(self.rules)))
        return max(1, cut / (_USUAL_CARDS_PER_HAND * self._hands_per_round()))


def _play_at_a_table(
    rules: Rules,
    bots: Sequence[Bot[View, Action]],
    count: Count | None,
    rounds: int,
    random: RandomStream,
) -> list[Rounds]:
    """Play shoe after shoe, and return the rounds grouped as ``play_shoes`` yields them.

    Their openings are in the symbols of ``BY_VALUE``.
    """
    players = [Player(f"seat {seat}", _ENDLESS_CHIPS) for seat in range(len(bots))]
    seed = random.below_each([2**32] * 4)
    table = Table(rules.replace(min_bet=None, max_bet=None), players, rng=seed)
    by_number: defaultdict[int, list[tuple[int, int, int, int]]] = defaultdict(list)
    points = points_for(rules)
    shoe = -1
    number = 0  # Of the round within its shoe.
    for _ in range(rounds):
        before = table.view(0)
        if before.shuffle_due:
            shoe += 1
            number = 0
        results = table.play_round([1] * len(bots), bots)[0]
        count_before = 0 if count is None else count(before)
        net = points.of(sum((result.net for result in results), Fraction(0)))
        by_number[number].append((shoe, net, _last_opening(table), count_before))
        number += 1
    return [Rounds(*np.array(rows).T) for rows in by_number.values()]


def _last_opening(table: Table) -> int:
    """Return the first seat's opening in the round that has just been played."""
    codes = table._this_round.boxes[0].first_cards + table._this_round.dealer[:1]
    first, second, upcard = codes.translate(VALUE_OF_CODE)
    return ((first - 1) * BY_VALUE.width + second - 1) * BY_VALUE.width + upcard - 1
