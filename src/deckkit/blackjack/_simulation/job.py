"""A simulation as a job: how it is cut into blocks of rounds, and how one block is played.

The blocks depend only on what is simulated, and each has a random stream of its own. So the result
is the same however many workers play them, and in whatever order.
"""

from __future__ import annotations

import math

import attrs

from deckkit._numba import engine_choice
from deckkit.blackjack._counting.counting import MOST_SEATS, Count
from deckkit.blackjack._counting.index_plays import CardCounter
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.shoe import full_shoe
from deckkit.blackjack._play.table import Table
from deckkit.blackjack._play.view import View
from deckkit.blackjack._simulation.encoding import BY_VALUE, STRIDE, symbols_for
from deckkit.blackjack._simulation.shoe_batch import Shoes
from deckkit.blackjack._simulation.table_rounds import play_at_a_table
from deckkit.blackjack._simulation.tactics import Outcomes, Tactics
from deckkit.blackjack._simulation.tally import Tally
from deckkit.blackjack._simulation.transition_tables import Tables, tables_for
from deckkit.blackjack._simulation.whole_shoes import play_shoes
from deckkit.errors import ArgumentError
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
_LOW_SIDE = 0.97
_MOST_ROOM_FROM_LEAVING = 4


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
    tactics: Tactics
    game_id: int
    wants_kernels: bool

    def __attrs_post_init__(self) -> None:
        rules, tactics, ramp = self.rules, self.tactics, self.tactics.ramp
        if len(self.others) + ramp.most_hands > MOST_SEATS:
            raise ArgumentError(
                f"a table has {MOST_SEATS} seats, so {ramp.most_hands} hands leave room for seats="
                f"{MOST_SEATS + 1 - ramp.most_hands} at most"
            )
        if tactics.rounds_to_move and tactics.leave_below is None:
            raise ArgumentError("rounds_to_move needs leave_below")
        fresh = self.fresh_count
        if tactics.leave_below is not None and tactics.leave_below > fresh:
            raise ArgumentError(
                f"a fresh shoe has a count of {fresh}, so leave_below={tactics.leave_below} would "
                "leave every shoe unplayed; to watch until the count rises, bet 0"
            )
        if not (rules.mid_shoe_entry or ramp(fresh)):
            raise ArgumentError(
                "this table forbids entry in mid-shoe, so a ramp that sits out a fresh shoe never "
                "plays; bet from the top, and give leave_below"
            )
        Outcomes(rules, tactics)  # It refuses what it cannot count.

    @property
    def fresh_count(self) -> int:
        """The count at the top of a shoe."""
        return 0 if self.count is None else self.count(Table(self.rules).view(None))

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
            per_shoe = self._rounds_per_shoe()
            while rounds_left:
                # Shoes that are soon left take less memory, and small batches are slow.
                room = min(max(1, self._rounds_per_shoe() / per_shoe), _MOST_ROOM_FROM_LEAVING)
                lanes = min(int(room * self._most_lanes()), math.ceil(rounds_left / per_shoe))
                rounds_left -= self._add_batch(tally, tables, lanes, rounds_left, random)
                if self.tactics.leave_below is not None:  # Only trying tells how long shoes last.
                    per_shoe = max(1, _LOW_SIDE * (stop - start - rounds_left) / tally.shoes)
        else:
            bots = [self.bot, *(other.chart for other in self.others)]
            played = play_at_a_table(
                self.rules, bots, self.count, self.tactics, rounds_left, random
            )
            tally.add(self.rules, BY_VALUE, self.tactics, played, rounds_left)
        return tally

    def _add_batch(
        self, tally: Tally, tables: Tables, lanes: int, rounds: int, random: RandomStream
    ) -> int:
        """Play one batch of shoes, tally up to ``rounds`` of it, and return how many that was.

        The shoes are kept in no variable, so that their memory is free again before the tally.
        """
        rules, tactics = self.rules, self.tactics
        symbols = symbols_for(rules, self.count)
        setting = rules, lanes, self.count, random
        keeps_codes = bool(tactics.side_bets)
        if self.wants_kernels and engine_choice.numba_works():  # A remote worker may lack Numba.
            from deckkit.blackjack._simulation.round_kernels import add_rounds, play_rounds
            from deckkit.blackjack._simulation.shoe_kernels import KernelShoes

            played = play_shoes(
                rules, tables, KernelShoes(*setting, keeps_codes=keeps_codes), tactics, play_rounds
            )
            return tally.add(rules, symbols, tactics, list(played), rounds, add_rounds)
        played = play_shoes(rules, tables, Shoes(*setting, keeps_codes=keeps_codes), tactics)
        return tally.add(rules, symbols, tactics, list(played), rounds)

    def _hands_per_round(self) -> int:
        return self.tactics.ramp.most_hands + len(self.others) + 1  # The last is the dealer.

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
