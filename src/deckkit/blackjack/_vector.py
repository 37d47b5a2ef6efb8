"""Thousands of blackjack tables at once, for ``envs.vector_env``.

The rules come from the simulator's tables, made for a player whose *level* is not a count but the
number of the action chosen. Unlike the simulator's, each game here shuffles at its own time.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from deckkit._core.coding import ManyGames
from deckkit.arrays import BoolArray, FloatArray, IntArray
from deckkit.blackjack._coding import MOST_CARDS, MOST_TOTAL, NUMBERS, PHASES, BlackjackCoding
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, Phase
from deckkit.blackjack._house.rules import Rules
from deckkit.blackjack._house.shoe import cards_to_start
from deckkit.blackjack._simulation.encoding import STRIDE, Symbols, gains, symbols_for
from deckkit.blackjack._simulation.transition_tables import tables_for
from deckkit.errors import RulesError

if TYPE_CHECKING:
    from numpy.typing import NDArray

_STAND, _SPLIT, _SURRENDER, _INSURE, _DECLINE = (
    NUMBERS[Action[name]] for name in ("STAND", "SPLIT", "SURRENDER", "INSURE", "DECLINE")
)
_PLAY, _INSURANCE, _EARLY_SURRENDER, _OVER = (
    PHASES[Phase[name]] for name in ("PLAY", "INSURANCE", "EARLY_SURRENDER", "OVER")
)
_TOTAL, _SOFT, _UPCARD, _PAIR, _CARDS, _FROM_SPLIT, _PHASE = range(7)  # The observation's columns.


class ManyShoes:
    """A shoe of symbols for each game. A card is picked as it is dealt, so a shuffle is free."""

    def __init__(self, rules: Rules, symbols: Symbols, games: int) -> None:
        copies = [kind.copies for kind in symbols.kinds]
        self._size, self._no_card = sum(copies), symbols.past_the_end
        self._last_start = min(
            rulings.cut_card(rules, self._size) - 1, self._size - cards_to_start(1)
        )
        self._full_shoe = np.repeat(np.arange(len(copies), dtype=np.uint8), copies)
        self._grid = np.empty((games, self._size), np.uint8)
        """The cards of each shoe, with those dealt first."""
        self._dealt, self._discards = np.zeros((2, games), np.int64)
        self._was_refilled, self.is_void = np.zeros((2, games), np.bool_)
        """A round is void if even the discards cannot finish it."""

    def renew(self, random: np.random.Generator) -> None:
        self._random = random
        self._grid[:], self._dealt[:] = self._full_shoe, 0

    def start_rounds(self, games: IntArray) -> None:
        """Shuffle where that is due."""
        dealt = self._dealt.take(games)
        dealt *= (dealt <= self._last_start) & ~self._was_refilled.take(games)
        self._dealt[games] = self._discards[games] = dealt
        self._was_refilled[games] = self.is_void[games] = False

    def draw(self, games: IntArray) -> IntArray:
        dealt = self._dealt.take(games)
        if len(games) and dealt.max() == self._size:
            return self._draw_after_refills(games)
        self._dealt[games] = dealt + 1
        cards, tops = self._grid.reshape(-1), games * self._size + dealt
        # A float has 53 bits, so this is as even as ``integers``, which is slow with many bounds.
        picks = tops + (self._random.random(len(games)) * (self._size - dealt)).astype(np.int64)
        drawn: NDArray[np.uint8] = cards.take(picks)
        cards[picks] = cards.take(tops)
        cards[tops] = drawn
        return drawn.astype(np.int64)

    def _draw_after_refills(self, games: IntArray) -> IntArray:
        for game in games[self._dealt[games] == self._size]:
            discards = self._discards[game]
            self._grid[game] = np.roll(self._grid[game], -discards)
            self._dealt[game], self._discards[game] = self._size - discards, 0
            self._was_refilled[game], self.is_void[game] = True, not discards
        drawn, has_cards = np.full(len(games), self._no_card), ~self.is_void[games]
        drawn[has_cards] = ManyShoes.draw(self, games[has_cards])
        return drawn


class BlackjackGames(ManyGames):
    def __init__(self, coding: BlackjackCoding, games: int) -> None:
        self._rules = rules = coding.rules
        symbols = symbols_for(rules, None)
        if symbols.width > STRIDE:
            raise RulesError(
                "vector_env cannot play split_by_rank together with so many bonuses for one suit: "
                "use gymnasium_env"
            )
        (self._player,), self._dealer = tables_for(rules, symbols, [None])
        self._shoes = ManyShoes(rules, symbols, games)
        self._values = np.array(symbols.values)
        self._observed, self._hand_after = _hand_tables(symbols)
        self._masks = self._mask_table()
        self._finals = np.arange(self._dealer.first_drawing // STRIDE)

        self._games = np.arange(games)
        self._node, self._phase, self._opening, self._upcard, self._dealer_cards = np.zeros(
            (5, games), np.int64
        )
        self._hand, self._first_hand = np.zeros((2, games), np.int64)
        """The hand in play, and the first of a split round, as ``_hand_tables`` numbers them."""
        self._hands, self._waiting = np.zeros((2, games), np.int64)
        most_hands = min(self._player.most_hands, 16 * rules.decks)  # No value has more cards.
        self._waiting_cards = np.zeros((games, most_hands), np.uint8)
        """The first cards of split hands, with the next to play last."""
        self._banked = np.zeros((games, len(self._finals)), np.int64)
        """By the dealer's final, the points of insurance and of finished split hands."""
        self._has_banked, self._needs_dealer = np.zeros((2, games), np.bool_)

    def _mask_table(self) -> NDArray[np.int8]:
        """Tabulate the legal actions of each node, followed by those of each other phase."""
        decided = self._player.decided
        masks = np.zeros((decided.shape[1] + len(PHASES), len(NUMBERS)), np.int8)
        masks[: decided.shape[1]] = (decided != decided[_STAND]).T  # A masked action stands.
        masks[: decided.shape[1], _STAND] = 1
        by_phase = masks[decided.shape[1] :]
        by_phase[_INSURANCE, [_INSURE, _DECLINE]] = 1
        by_phase[_EARLY_SURRENDER, [_SURRENDER, _DECLINE]] = 1
        by_phase[_OVER, _STAND] = 1
        return masks

    def start(self, random: np.random.Generator) -> None:
        self._shoes.renew(random)
        self._banked[:] = 0
        self._deal(self._games)

    def step(self, actions: IntArray) -> tuple[FloatArray, BoolArray, dict[str, object]]:
        player, phases = self._player, self._phase
        is_legal = self._masks.take(self._mask_rows * len(NUMBERS) + actions)
        chosen = player.decided.take(actions * player.decided.shape[1] + self._node // STRIDE)
        self._node = nodes = np.where(phases == _PLAY, chosen, self._node)
        drawing = ((nodes > player.split) & (nodes < player.first_undecided)).nonzero()[0]
        offered = ((phases == _INSURANCE) | (phases == _EARLY_SURRENDER)).nonzero()[0]
        self._answer(offered, actions.take(offered))
        cards = self._shoes.draw(drawing)
        nodes[drawing] = player.after_card.take(nodes.take(drawing) + cards)
        self._hand[drawing] = self._hand_after.take(self._hand.take(drawing) + cards)
        self._go_on_with_splits()

        is_asked = (phases == _INSURANCE) | (phases == _EARLY_SURRENDER)
        is_over = ((nodes < player.split) & ~is_asked) | self._shoes.is_void
        over = is_over.nonzero()[0]
        rewards = np.zeros(len(actions))
        rewards[over] = self._settle(over)
        is_split = self._hands > 1
        final = self._observation(np.where(is_split, self._first_hand, self._hand), is_split)
        final[:, _PHASE] = _OVER
        self._deal(over)
        return rewards, is_over, {"illegal_action": is_legal == 0, "final_obs": final}

    def _answer(self, games: IntArray, actions: IntArray) -> None:
        """Take the answers to an offer, and go on to the next offer or to the peek."""
        player, was_surrender = self._player, self._phase[games] == _EARLY_SURRENDER
        self._bank(games[~was_surrender & (actions == _INSURE)], player.insurance_points)
        surrenders = was_surrender & (actions == _SURRENDER)
        may_insure = was_surrender & ~surrenders & player.insures[_INSURE, self._opening[games]]
        self._phase[games] = np.where(may_insure, _INSURANCE, _PLAY)
        self._peek(games[~may_insure])
        self._node[games[surrenders]] = player.surrendered

    def _bank(self, games: IntArray, points: NDArray[np.signedinteger]) -> None:
        self._banked[games] += points
        self._has_banked[games] = True

    def _peek(self, games: IntArray) -> None:
        ended = games[self._dealer.peek_ends.take(self._dealer_cards.take(games))]
        self._node[ended] = self._player.after_peek.take(self._opening.take(ended))

    def _go_on_with_splits(self) -> None:
        """Split the pairs that ask to, and bring in waiting hands until one has a choice."""
        player, width, nodes = self._player, self._player.width, self._node
        games = (nodes == player.split).nonzero()[0]
        first, second = np.divmod(self._opening[games] // width, width)
        self._waiting_cards[games, self._waiting[games]] = second
        self._waiting_cards[games, self._waiting[games] + 1] = first
        self._waiting[games] += 2
        self._hands[games] += 1
        games = self._waiting.nonzero()[0]
        while len(games := games[(nodes[games] <= player.split) & (self._waiting[games] > 0)]):
            finished = games[nodes[games] < player.split]
            self._bank(finished, player.points.take(nodes[finished, None] + self._finals))
            self._needs_dealer[finished] |= player.needs_dealer.take(nodes[finished])
            first_done = finished[self._waiting[finished] + 1 == self._hands[finished]]
            self._first_hand[first_done] = self._hand[first_done]
            is_first = self._waiting[games] == self._hands[games]
            self._waiting[games] -= 1
            own = self._waiting_cards[games, self._waiting[games]].astype(np.int64)
            self._open(games, own, self._shoes.draw(games))
            is_last_split = self._hands[games] >= player.most_hands
            nodes[games] = player.after_split[is_first * 1, is_last_split * 1, self._opening[games]]

    def _open(self, games: IntArray, firsts: IntArray, seconds: IntArray) -> None:
        width = self._player.width
        self._opening[games] = (firsts * width + seconds) * width + self._upcard.take(games)
        self._hand[games] = self._hand_after.take(self._hand_after.take(firsts) + seconds)

    def _settle(self, games: IntArray) -> FloatArray:
        """Play the dealer's hands, and return the rounds' nets."""
        player, dealer = self._player, self._dealer
        nodes = self._node.take(games) * ~self._shoes.is_void.take(games)
        is_needed = player.needs_dealer.take(nodes) | self._needs_dealer.take(games)
        dealers = dealer.first.take(self._dealer_cards.take(games))
        rows = (is_needed & (dealers >= dealer.first_drawing)).nonzero()[0]
        while len(rows):
            after = dealer.after_card.take(dealers.take(rows) + self._shoes.draw(games.take(rows)))
            dealers[rows] = after
            rows = rows[after >= dealer.first_drawing]
        # A dealer who had no need to draw counts as the last final: any but a blackjack would do.
        finals = np.minimum(dealers // STRIDE, self._finals[-1])
        banked = self._banked.take(games * len(self._finals) + finals)
        self._banked[games[self._has_banked.take(games)]] = 0
        self._has_banked[games] = False
        points = (player.points.take(nodes + finals) + banked) * ~self._shoes.is_void.take(games)
        return gains(self._rules, points)

    def _deal(self, games: IntArray) -> None:
        player = self._player
        self._shoes.start_rounds(games)
        firsts, upcards, seconds, holes = (self._shoes.draw(games) for _ in range(4))
        self._upcard[games], self._dealer_cards[games] = upcards, upcards * STRIDE + holes
        self._open(games, firsts, seconds)
        self._hands[games], self._waiting[games], self._needs_dealer[games] = 1, 0, False
        openings = self._opening.take(games)
        self._node[games] = player.first.take(openings)
        phases = player.insures[_INSURE].take(openings) * _INSURANCE
        phases[player.surrenders[_SURRENDER].take(openings)] = _EARLY_SURRENDER
        self._peek(games[phases == _PLAY])
        # A round that the deal has decided still takes a step, so that its reward is paid.
        phases[(phases == _PLAY) & (self._node.take(games) < player.split)] = _OVER
        self._phase[games] = phases
        by_phase = len(self._masks) - len(PHASES) + self._phase
        self._mask_rows = np.where(self._phase == _PLAY, self._node // STRIDE, by_phase)

    def info(self) -> dict[str, object]:
        return {"action_mask": self._masks.take(self._mask_rows, axis=0)}

    def observe(self, seat: int | None = None) -> IntArray:
        observations = self._observation(self._hand, self._hands > 1)
        pairs = self._masks[:, _SPLIT].take(self._mask_rows).nonzero()[0]
        observations[pairs, _PAIR] = self._values[self._opening[pairs] // self._player.width**2]
        observations[:, _PHASE] = self._phase
        return observations

    def _observation(self, hands: IntArray, is_split: BoolArray) -> IntArray:
        observations = self._observed.take(hands // STRIDE, axis=0)
        observations[:, _UPCARD] = self._values.take(self._upcard)
        observations[:, _FROM_SPLIT] = is_split
        return observations


@lru_cache(maxsize=16)
def _hand_tables(symbols: Symbols) -> tuple[IntArray, IntArray]:
    """Number the hands as an agent sees them, from the empty one, in steps of ``STRIDE``.

    Return each one's observation and, by ``hand + symbol``, the hand that a card leads to.
    """
    shape = MOST_TOTAL + 1, 2, MOST_CARDS + 1
    observed = np.zeros((*shape, BlackjackCoding.observation_size), np.int64)
    after = np.zeros((3, *shape, STRIDE), np.int64)
    for total, soft, cards in np.ndindex(shape):
        observed[total, soft, cards, [_TOTAL, _SOFT, _CARDS]] = total, soft, cards
        for symbol, value in enumerate(symbols.values):
            new_total, is_soft = rulings.add_card(total, bool(soft), value)
            after[:, total, soft, cards, symbol] = new_total, is_soft, cards + 1
    numbers = np.ravel_multi_index(tuple(after), shape, mode="clip")
    return observed.reshape(-1, observed.shape[-1]), numbers.reshape(-1) * STRIDE
