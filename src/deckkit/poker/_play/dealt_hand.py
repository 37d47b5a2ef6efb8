"""The round of a poker table: a hand whose cards come from a deck.

The dealer deals the cards that the hand is waiting for, and turns hands up at the showdown. Only a
stacked deck can run short or repeat a card, and so make a step fail.
"""

from __future__ import annotations

from typing import Final, cast

from deckkit._core.base_game import NO_ROUND
from deckkit._core.event_log import EventLog
from deckkit._core.seats import Seats
from deckkit._support.checks import quote
from deckkit.cards import Cards, from_codes, without
from deckkit.deck import Deck
from deckkit.errors import CardError, IllegalActionError
from deckkit.poker._play.actions import NO_ACTIONS, Action, Draw, Fold, LegalActions
from deckkit.poker._play.events import Event
from deckkit.poker._play.hand_state import HandState, Stage
from deckkit.poker._play.positions import Stakes
from deckkit.poker._play.rules import Rules, cards_that_may_be_shared
from deckkit.poker._play.variants import Street
from deckkit.poker._play.view import Seat, View

_OVER: Final = Stage.OVER  # Looking a member up on its enum is slow.
_NO_CARDS: Final = Cards()


class _SeenPlace:
    """A ``Seat``, with what it was made from. Compiled code reads these fields much faster."""

    def __init__(
        self, name: str, chips: int, bet: int, in_hand: bool, shown: bytes, face_up: bytes
    ) -> None:
        self.chips = chips
        self.bet = bet
        self.in_hand = in_hand
        self.shown = shown
        self.face_up = face_up
        self.seat = Seat(name, chips, bet, in_hand, _cards(shown), _cards(face_up))

    def __reduce__(self) -> tuple[object, ...]:
        fields = self.chips, self.bet, self.in_hand, self.shown, self.face_up
        return _SeenPlace, (self.seat.name, *fields)


def _cards(codes: bytes) -> Cards:
    return from_codes(codes) if codes else _NO_CARDS


class NoHand:
    """A table before its first hand."""

    turn: int | None = None
    legal: LegalActions = NO_ACTIONS

    def __init__(self, rules: Rules, seating: Seats[int]) -> None:
        self.rules = rules
        self.seating = seating
        self.log: EventLog[Event] = EventLog()

    def play(self, action: object, _table: object) -> Action:
        raise IllegalActionError(NO_ROUND)

    def view(self, seat: object, _table: object) -> View:
        own = None if seat is None else self.seating.taken(seat)
        places = tuple(
            None if name is None else Seat(name, chips)
            for name, chips in zip(self.seating.names, self.seating.stacks, strict=True)
        )
        return View(self.rules, own, None, NO_ACTIONS, _NO_CARDS, _NO_CARDS, 0, 0, None, places, ())

    def payoffs(self) -> tuple[int, ...]:
        return (0,) * len(self.seating.names)

    def vacate(self, seat: int) -> None:
        pass  # No seat has cards.

    def copy(self, _deck: Deck) -> NoHand:
        return NoHand(self.rules, self.seating.copy())

    def __reduce__(self) -> tuple[object, ...]:
        # A compiled class can be made only through its constructor.
        return NoHand, (self.rules, self.seating)


class DealtHand(HandState):
    """A hand that deals itself from a deck, and pays into the table's seats when it is over."""

    def __init__(
        self,
        rules: Rules,
        seats: list[int],
        stacks: list[int],
        stakes: Stakes,
        seating: Seats[int],
        deck: Deck,
    ) -> None:
        super().__init__(rules, seats, stacks, stakes)
        self.seating = seating
        self.deck = deck
        self.turn: int | None = None
        self.names_at_deal = seating.names
        self.actions: list[Action] = []
        """The actions that have been carried out in full."""
        self._positions: dict[int, int] = {}
        """The position of each seat whose player is still at the table. Copies share it."""
        self._is_stacked: bool = deck.is_stacked
        self._dealt = b""
        """Every card that has come from the deck, in order."""
        self._last_seen: list[_SeenPlace | None] = [None] * len(seats)
        """What :meth:`_seen_by_all` last returned for each player."""

    def deal(self) -> None:
        """Shuffle the whole deck unless it is stacked, deal the hole cards, and start the hand."""
        if not self._is_stacked:
            self.deck.reset().shuffle()
        self._positions = {seat: player for player, seat in enumerate(self.seats)}
        holes, face_up = self._deal_round_the_table(self.streets[0], len(self.seats))
        self.start(holes, face_up)
        self._act_as_dealer()

    def play(self, action: object, _table: object) -> Action:
        chosen = self.legal.parse(action) if isinstance(action, str) else action
        if chosen not in self.legal:
            raise self._refusal(action, chosen)
        legal_action = cast("Action", chosen)
        if not self._is_stacked:
            self._carry_out(legal_action)
            return legal_action
        mark = self.deck.mark()
        try:
            self._carry_out(legal_action)
        except Exception:
            self.deck.go_back_to(mark)
            self._forget_failed_action()
            raise
        return legal_action

    def _refusal(self, given: object, chosen: object) -> IllegalActionError:
        fault = f"{quote(str(given) if isinstance(given, Action) else given)} is not legal"
        if isinstance(chosen, Draw) and self.legal.draws:
            try:
                without(self.holes[self.actor or 0], chosen.cards.code_bytes, "your hand")
            except CardError as error:
                fault = str(error)
        return IllegalActionError(f"{fault}: choose {self.legal}")

    def _carry_out(self, action: Action) -> None:
        """Carry out a legal action, and then whatever falls to the dealer."""
        if isinstance(action, Draw):
            count = len(action.cards)
            kept = from_codes(self.holes[self.actor or 0]) - action.cards
            drawn = self._replacements(count).code_bytes if self.next_street.draw else b""
            self.draw(kept.code_bytes, drawn, count)
            # The discards go on the pile only now, so that the player cannot draw them back.
            self.deck.discard_codes(action.cards.code_bytes)
            self._act_as_dealer()
        else:
            if self.has_draw and isinstance(action, Fold):
                # A folded hand joins the discards, which a later draw may need.
                self.deck.discard_codes(self.holes[self.betting.waiting[0]])
            self.bet(action)
            if self.actor is None:
                self._act_as_dealer()
            else:
                self.turn = self.seats[self.actor]
        self.actions.append(action)

    def _forget_failed_action(self) -> None:
        """Go back to before an action that raised, by playing the hand again."""
        earlier = self._undealt(self.seating.copy(), Deck.stacked(from_codes(self._dealt), rng=0))
        earlier.deal()
        for action in self.actions:
            earlier._carry_out(action)
        self._take_state_of(earlier)

    def stacks(self) -> list[int]:
        """Return each seat's chips, less those at stake."""
        stacks = self.seating.stacks.copy()
        if self.turn is not None:
            self._write_stacks(stacks)
        return stacks

    def payoffs(self) -> tuple[int, ...]:
        nets = [0] * len(self.seating.names)
        if self.turn is None:
            for seat, player in self._positions.items():
                nets[seat] = self.betting.stacks[player] - self.starting_stacks[player]
        return tuple(nets)

    def vacate(self, seat: int) -> None:
        self._positions = {kept: player for kept, player in self._positions.items() if kept != seat}

    def _write_stacks(self, stacks: list[int]) -> None:
        for player, seat in enumerate(self.seats):
            stacks[seat] = self.betting.stacks[player]

    def view(self, given: object, _table: object) -> View:
        positions, stacks = self._positions, self.seating.stacks
        seat: int | None = None
        if type(given) is int and given in positions:  # The usual case, which needs no check.
            seat = given
        elif given is not None:
            seat = self.seating.taken(given)
        betting = self.betting
        turn = self.turn
        places: list[Seat | None] = []
        for number, name in enumerate(self.seating.names):
            player = positions.get(number)
            if name is None:
                places.append(None)
            elif player is None:
                places.append(Seat(name, stacks[number]))
            else:
                chips = stacks[number] if turn is None else betting.stacks[player]
                places.append(self._seen_by_all(player, name, chips))
        player = None if seat is None else positions.get(seat)
        return View(  # Passing these by name would take as long again.
            self.rules,
            seat,
            turn,
            self.legal if seat == turn else NO_ACTIONS,
            _NO_CARDS if player is None else from_codes(self.holes[player]),
            _cards(self.board),
            betting.pot,
            betting.street,
            self.seats[-1],
            tuple(places),
            self.log.seen_by(None if player is None else seat),
        )

    def _seen_by_all(self, player: int, name: str, chips: int) -> Seat:
        """Return a player's place as everyone sees it.

        An action changes few places, so the last one is used again if it is still true.
        """
        bet = self.betting.bets[player]
        in_hand = player in self.betting.active
        shown = self.shown.get(player, b"") if self.shown else b""
        face_up = self.face_up[player]
        seen = self._last_seen[player]
        if (
            seen is None
            or seen.chips != chips
            or seen.bet != bet
            or seen.in_hand != in_hand
            or seen.shown != shown
            or seen.face_up != face_up
        ):
            seen = self._last_seen[player] = _SeenPlace(name, chips, bet, in_hand, shown, face_up)
        return seen.seat

    def copy(self, deck: Deck) -> DealtHand:
        twin = self._undealt(self.seating.copy(), deck)
        twin._take_state_of(self)
        return twin

    def _take_state_of(self, other: DealtHand) -> None:
        self.copy_from(other)
        self.turn = other.turn
        self.names_at_deal = other.names_at_deal
        self.actions = other.actions.copy()
        self._positions = other._positions
        self._dealt = other._dealt
        self._last_seen = other._last_seen.copy()

    def __reduce__(self) -> tuple[object, ...]:
        # A compiled class can be made only through its constructor.
        arguments = self.rules, self.seats, self.starting_stacks, self.stakes
        return DealtHand, (*arguments, self.seating, self.deck), self.__getstate__()

    def _undealt(self, seating: Seats[int], deck: Deck) -> DealtHand:
        return DealtHand(self.rules, self.seats, self.starting_stacks, self.stakes, seating, deck)

    def _take(self, count: int) -> bytes:
        """Take cards from the deck, as codes."""
        if self._dealt and self.has_draw:  # Draws may have used the deck up.
            return self._replacements(count).code_bytes
        # Only a stacked deck can run short, and take() says so.
        codes = (
            self.deck.take(count).code_bytes if self._is_stacked else self.deck.take_codes(count)
        )
        self._dealt += codes
        return codes

    def _deal_round_the_table(
        self, street: Street, players: int
    ) -> tuple[list[bytes], list[bytes] | None]:
        """Deal a street one card at a time. Return each player's cards, and those face up."""
        cards = self._take(players * (street.down + street.up))
        hands = [cards[player::players] for player in range(players)]
        return hands, [hand[street.down :] for hand in hands] if street.up else None

    def _deal_street(self) -> None:
        street = self.next_street
        board_cards = street.board
        if street.down or street.up:
            players = len(self.betting.active)
            if self._must_share_last_cards(players):
                board_cards += street.down + street.up
            else:
                hands, face_up = self._deal_round_the_table(street, players)
                self.deal_to_players(hands, face_up)
        self.finish_dealing(self._take(board_cards) if board_cards else None)

    def _must_share_last_cards(self, players: int) -> bool:
        """Whether this is the last street, and the pack is too short to serve everyone."""
        if self.betting.street + 2 < len(self.streets):
            return False
        for_each = cards_that_may_be_shared(self.rules.variant)
        # A stacked deck may hold several hands, so it counts as one pack.
        left = (
            len(self.rules.ranking.pack) - len(self._dealt) if self._is_stacked else len(self.deck)
        )
        return for_each > 0 and left < players * for_each + self.next_street.board

    def _replacements(self, count: int) -> Cards:
        """Take the cards for a draw, bringing the discards back if the deck runs out."""
        drawn = self.deck.take(min(count, len(self.deck)))
        if len(drawn) < count:
            if self._is_stacked:
                self.deck.turn_over_discards()
            else:
                self.deck.shuffle_in_discards()
        drawn += self.deck.take(count - len(drawn))
        self._dealt += drawn.code_bytes
        return drawn

    def _act_as_dealer(self) -> None:
        """Deal streets and turn hands up, until a player must act or the hand is over.

        Then check that a stacked deck has dealt no card twice, and pass the turn or pay out.
        """
        while self.actor is None and self.stage is not _OVER:
            if len(self.shown) < len(self.betting.active) and self.may_show:
                for player in self.yet_to_show():
                    self.show(player, self.holes[player])
            else:
                self._deal_street()
        if self._is_stacked:
            holes = b"".join([self.holes[player] for player in self.betting.active])
            self.rules.ranking._check(holes + self.board)
        if self.actor is None:
            self.turn = None
            self._write_stacks(self.seating.stacks)
        else:
            self.turn = self.seats[self.actor]
