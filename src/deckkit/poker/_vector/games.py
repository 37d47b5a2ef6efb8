"""Many poker tables as one: dealing, actions by number, observations and rewards."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from deckkit._core.coding import ManyGames
from deckkit.arrays import BoolArray, FloatArray, Int8Array, IntArray
from deckkit.batch import deal_batch
from deckkit.errors import IllegalActionError, RulesError
from deckkit.poker import _coding as layout
from deckkit.poker._coding import WITH_JOKERS, PokerCoding
from deckkit.poker._play.rules import Rules
from deckkit.poker._vector import pots
from deckkit.poker._vector.betting import ManyBettings

if TYPE_CHECKING:
    from numpy.typing import NDArray

_MOST_SEATS = 9
_DEALS_AT_ONCE = 2**16


class PokerGames(ManyGames):
    def __init__(self, coding: PokerCoding, games: int) -> None:
        rules, seats = coding.rules, coding.seats
        _refuse_what_it_cannot_play(rules, seats)
        self._coding, self._rules, self._seats = coding, rules, seats
        self._games = np.arange(games)
        self._hole_cards, self._streets = rules.variant.hole_cards, len(rules.variant.streets)
        boards = [street.board for street in rules.variant.streets]
        self._street_of_board_card = np.repeat(np.arange(self._streets), boards)
        self._betting = ManyBettings(rules, seats, games)
        self._places = (np.arange(seats)[:, None] + np.arange(seats)) % seats
        """By a position, all the positions from that one on."""

        self._holes = np.zeros((games, seats, self._hole_cards), np.int8)
        self._boards = np.zeros((games, sum(boards)), np.int8)
        self._first_seat = np.zeros(games, np.int64)
        """The seat at position 0, to the button's left."""
        self._starting_stacks = np.zeros((seats, games), np.int64)
        self._facts = np.zeros((games, seats, coding.for_a_seat), np.float32)
        """By game and position, a seat's part of the observation."""
        self._is_decided = np.zeros(games, np.bool_)
        """Where the deal has ended the hand. It takes one step, since a deal can give no reward."""
        self._raises_to = np.zeros((coding.actions, games), np.int64)
        self._is_legal = np.zeros((coding.actions, games), np.bool_)

    def start(self, random: np.random.Generator) -> None:
        self._random = random
        self._deals: Int8Array = np.empty((0, 0), np.int8)
        self._first_seat[:] = self._seats - 1
        self._deal(self._games)

    def step(self, actions: IntArray) -> tuple[FloatArray, BoolArray, dict[str, object]]:
        betting, games = self._betting, self._games
        chosen = actions * len(games) + games
        if not (is_legal := self._is_legal.take(chosen)).all():
            game = int(is_legal.argmin())
            legal = self._is_legal[:, game].nonzero()[0].tolist()
            raise IllegalActionError(
                f"action {actions[game]} is masked in game {game}: choose from {legal}"
            )
        is_live, raises_to = ~self._is_decided, self._raises_to.take(chosen)
        self._record(betting.act(actions == layout.FOLD, raises_to, is_live), raises_to > 0)
        betting.pass_turn()
        is_over = betting.close_rounds(is_live & (betting.waiting == 0))
        self._pay(is_over.nonzero()[0])
        is_over |= self._is_decided

        over = is_over.nonzero()[0]
        nets = (betting.stacks - self._starting_stacks).take(over, axis=1)
        seats = self._places.take(self._first_seat.take(over), axis=0)
        rewards = np.zeros((len(games), self._seats))
        rewards[over[:, None], seats] = nets.T / self._coding.reward_unit()
        self._deal(over)
        return rewards, is_over, {}

    def _record(self, paid: IntArray, raises: BoolArray) -> None:
        """Write each actor's action into the facts."""
        betting, streets, facts = self._betting, self._streets, self._facts.reshape(-1)
        size = self._coding.for_a_seat
        first_position = self._games * self._seats * size + layout.FACTS + betting.street
        own = first_position + betting.actor * size
        put_in = own + layout.PUT_IN * streets
        facts[put_in] = facts.take(put_in) + paid / self._all_chips
        own, first_position = own.compress(raises), first_position.compress(raises)
        facts[own + layout.RAISES * streets] = (1 + facts[own + layout.RAISES * streets]) / 2
        for position in range(self._seats):
            facts[first_position + position * size + layout.RAISED_LAST * streets] = 0
        facts[own + layout.RAISED_LAST * streets] = 1

    def _pay(self, games: IntArray) -> None:
        betting, rules = self._betting, self._rules
        in_hand = betting.in_hand.take(games, axis=1)
        showdowns = self._holes.take(games, axis=0), self._boards.take(games, axis=0), in_hand
        high = pots.strengths(rules, rules.ranking, *showdowns)
        low = None if rules.low is None else pots.strengths(rules, rules.low, *showdowns)
        put_in, dead_money = betting.put_in.take(games, axis=1), betting.dead_money.take(games)
        betting.stacks[:, games] += pots.winnings(put_in, dead_money, in_hand, high, low)

    def _deal(self, games: IntArray) -> None:
        """Start new hands in some games, and find the choices in every game."""
        betting, seats = self._betting, self._seats
        if len(games):
            self._first_seat[games] = firsts = self._places[1].take(self._first_seat.take(games))
            by_seat = self._coding.drawn_stacks(self._random, len(games))
            stacks = by_seat.take(self._places.take(firsts, axis=1) + seats * np.arange(len(games)))
            self._starting_stacks[:, games] = stacks
            betting.start(games, stacks)
            cards, in_hands = self._new_cards(games), seats * self._hole_cards
            round_the_table = cards[:, :in_hands].reshape(len(games), self._hole_cards, seats)
            self._holes[games] = round_the_table.swapaxes(1, 2)
            self._boards[games] = cards[:, in_hands:]
            self._facts[games] = 0
            self._all_chips = self._starting_stacks.sum(axis=0).astype(np.float64)
        betting.pass_turn()
        self._is_decided = betting.waiting == 0
        if self._is_decided.any():
            self._settle_at_the_deal()
        self._number_choices()

    def _new_cards(self, games: IntArray) -> Int8Array:
        if len(self._deals) < len(games):  # A large batch takes less time for each deal.
            cards = self._holes[0].size + self._boards.shape[1]
            count, pack = max(len(games), _DEALS_AT_ONCE), self._rules.ranking.pack
            game_id = int(self._random.bit_generator.random_raw())
            self._deals = deal_batch(count, cards, pack=pack, rng=game_id)
        taken, self._deals = self._deals[: len(games)], self._deals[len(games) :]
        return taken

    def _settle_at_the_deal(self) -> None:
        """Play out the hands whose blinds leave no one a choice, and show them to seat 0."""
        betting, games = self._betting, self._is_decided.nonzero()[0]
        betting.close_rounds(self._is_decided)
        self._pay(games)
        betting.street[games] = self._streets - 1
        betting.actor[games] = -self._first_seat[games] % self._seats
        betting.pot[games] = betting.to_call[games] = betting.most[games] = 0

    def _number_choices(self) -> None:
        betting, raises_to, is_legal = self._betting, self._raises_to, self._is_legal
        called, pot = betting.own_bet + betting.to_call, betting.pot + betting.to_call
        for number, share in enumerate(self._coding.shares, layout.FIRST_BET):
            raises_to[number] = np.maximum(betting.least, called + (share * pot).astype(np.int64))
            is_legal[number] = raises_to[number] < betting.most
        raises_to[-1], is_legal[-1] = betting.most, betting.most > 0
        is_legal[layout.FOLD] = (betting.to_call > 0) | self._is_decided
        is_legal[layout.CALL] = ~self._is_decided

    def info(self) -> dict[str, object]:
        return {
            "action_mask": self._is_legal.T.astype(np.int8, order="C"),
            "seat": self._places.take(self._first_seat * self._seats + self._betting.actor),
        }

    def observe(self, seat: int | None = None) -> NDArray[np.float32]:
        betting, coding, games, seats = self._betting, self._coding, self._games, self._seats
        observers = betting.actor if seat is None else (seat - self._first_seat) % seats
        observations = np.zeros((len(games), coding.observation_size), np.float32)
        items, rows = observations.reshape(-1), games * coding.observation_size
        holes = self._holes.reshape(len(games) * seats, -1)
        for cards in holes.take(games * seats + observers, axis=0).T:
            items[rows + cards] = 1
        for street, cards in zip(self._street_of_board_card, self._boards.T, strict=True):
            dealt = (betting.street >= street).nonzero()[0]
            items[rows.take(dealt) + WITH_JOKERS + cards.take(dealt)] = 1

        all_chips = self._all_chips
        self._facts[..., layout.CHIPS] = (betting.stacks / all_chips).T
        self._facts[..., layout.BET] = (betting.bets / all_chips).T
        self._facts[..., layout.IN_HAND] = betting.in_hand.T
        self._facts[:, -1, layout.BUTTON] = 1
        from_observer = games[:, None] * seats + self._places.take(observers, axis=0)
        facts = self._facts.reshape(len(games) * seats, -1).take(from_observer, axis=0)
        first_street = coding.observation_size - self._streets - 2
        observations[:, coding.row_cards : first_street] = facts.reshape(len(games), -1)
        items[rows + first_street + betting.street] = 1
        observations[:, -2] = betting.pot / all_chips
        observations[:, -1] = betting.to_call * (observers == betting.actor) / all_chips

        shown = self._is_decided.nonzero()[0]
        for place in range(seats) if len(shown) else ():
            cards = holes.take(from_observer[shown, place], axis=0)
            items[(rows[shown] + (2 + place) * WITH_JOKERS)[:, None] + cards] = 1
        return observations


def _refuse_what_it_cannot_play(rules: Rules, seats: int) -> None:
    first, *later = rules.variant.streets
    lacks = {
        "draws": any(street.draw for street in later),
        "discards": any(street.discard for street in later),
        "cards dealt face up": any(street.up for street in (first, *later)),
        "hole cards after the first round": any(street.down for street in later),
        f"more than {_MOST_SEATS} seats": seats > _MOST_SEATS,
    }
    for feature, is_needed in lacks.items():
        if is_needed:
            raise RulesError(
                f"vector_env cannot play {rules.variant.name} with {feature}: use pettingzoo_env"
            )
