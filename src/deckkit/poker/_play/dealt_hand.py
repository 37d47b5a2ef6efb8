"""A hand whose cards come from a deck: the dealer's part at a table.

The dealer deals the cards that the hand is waiting for, and turns hands up at the showdown. Only a
stacked deck can run short or repeat a card, and so make a step fail.
"""

from __future__ import annotations

from typing import Final

from deckkit.cards import Cards, from_codes
from deckkit.deck import Deck
from deckkit.poker._play.actions import NO_ACTIONS, Action, Draw, Fold, LegalActions
from deckkit.poker._play.hand_state import HandState, Stage
from deckkit.poker._play.rules import Rules, cards_that_may_be_shared
from deckkit.poker._play.stakes import Stakes
from deckkit.poker._play.variants import Street
from deckkit.poker._play.view import Seat, View

_OVER: Final = Stage.OVER  # Looking a member up on its enum is slow.
_NO_CARDS: Final = Cards()


class DealtHand(HandState):
    """A hand that deals itself from the deck that each step is given."""

    def __init__(self, rules: Rules, seats: list[int], stacks: list[int], stakes: Stakes) -> None:
        super().__init__(rules, seats, stacks, stakes)
        self.actions: list[Action] = []
        """The actions that have been carried out in full."""
        self._dealt = b""
        """Every card that has come from the deck, in order."""
        self._last_seen: list[Seat | None] = [None] * len(seats)
        """What :meth:`_seen_by_all` last returned for each player."""

    def deal(self, deck: Deck) -> None:
        """Shuffle the whole deck unless it is stacked, deal the hole cards, and start the hand."""
        if not deck._is_stacked:
            deck.reset().shuffle()
        holes, face_up = self._deal_round_the_table(deck, self.streets[0], len(self.seats))
        self.start(holes, face_up)
        self._act_as_dealer(deck)

    def play(self, action: Action, deck: Deck) -> None:
        """Carry out a legal action, and then whatever falls to the dealer."""
        if isinstance(action, Draw):
            count = len(action.cards)
            kept = from_codes(self.holes[self.actor or 0]) - action.cards
            drawn = self._replacements(deck, count)._codes if self.next_street.draw else b""
            self.draw(kept._codes, drawn, count)
            # The discards go on the pile only now, so that the player cannot draw them back.
            deck._discard_dealt(action.cards._codes)
            self._act_as_dealer(deck)
        else:
            if self.has_draw and isinstance(action, Fold):
                # A folded hand joins the discards, which a later draw may need.
                deck._discard_dealt(self.holes[self.betting.waiting[0]])
            self.bet(action)
            if self.actor is None:
                self._act_as_dealer(deck)
        self.actions.append(action)

    def before_failed_action(self) -> DealtHand:
        """Return the hand as it stood before :meth:`play` raised, by playing it again."""
        same_cards = Deck.stacked(from_codes(self._dealt), rng=0)
        hand = self._undealt()
        hand.deal(same_cards)
        for action in self.actions:
            hand.play(action, same_cards)
        return hand

    def write_stacks(self, stacks: list[int]) -> None:
        """Put each player's chips, less those at stake, into a list by seat."""
        for player, seat in enumerate(self.seats):
            stacks[seat] = self.betting.stacks[player]

    def view(
        self,
        seat: int | None,
        legal: LegalActions,
        positions: dict[int, int],
        names: list[str | None],
        stacks: list[int],
    ) -> View:
        """Return what a seat may know. The last three arguments are the table's, by seat.

        ``positions`` has only the players who are still at the table, so someone who has since
        taken a seat does not see the cards that were dealt to it.
        """
        betting = self.betting
        turn = None if self.actor is None else self.seats[self.actor]
        places: list[Seat | None] = []
        for number, name in enumerate(names):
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
            legal if seat == turn else NO_ACTIONS,
            _NO_CARDS if player is None else from_codes(self.holes[player]),
            from_codes(self.board) if self.board else _NO_CARDS,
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
        shown = from_codes(self.shown[player]) if player in self.shown else _NO_CARDS
        face_up = self.face_up[player]
        seat = self._last_seen[player]
        if (
            seat is None
            or seat.chips != chips
            or seat.bet != bet
            or seat.in_hand is not in_hand
            or seat.shown is not shown
            or seat.up._codes != face_up
        ):
            seat = Seat(
                name, chips, bet, in_hand, shown, from_codes(face_up) if face_up else _NO_CARDS
            )
            self._last_seen[player] = seat
        return seat

    def copy(self) -> DealtHand:
        """Return a hand that goes on independently of this one."""
        twin = self._undealt()
        twin.copy_from(self)
        twin.actions = self.actions.copy()
        twin._dealt = self._dealt
        twin._last_seen = self._last_seen.copy()
        return twin

    def __reduce__(self) -> tuple[object, ...]:
        # A compiled class can be made only through its constructor.
        arguments = self.rules, self.seats, self.starting_stacks, self.stakes
        return DealtHand, arguments, self.__getstate__()

    def _undealt(self) -> DealtHand:
        return DealtHand(self.rules, self.seats, self.starting_stacks, self.stakes)

    def _take(self, deck: Deck, count: int) -> bytes:
        """Take cards from the deck, as codes."""
        if self._dealt and self.has_draw:  # Draws may have used the deck up.
            return self._replacements(deck, count)._codes
        # Only a stacked deck can run short, and take() says so.
        codes = deck.take(count)._codes if deck._is_stacked else deck._draw_codes(count)
        self._dealt += codes
        return codes

    def _deal_round_the_table(
        self, deck: Deck, street: Street, players: int
    ) -> tuple[list[bytes], list[bytes] | None]:
        """Deal a street one card at a time. Return each player's cards, and those face up."""
        cards = self._take(deck, players * (street.down + street.up))
        hands = [cards[player::players] for player in range(players)]
        return hands, [hand[street.down :] for hand in hands] if street.up else None

    def _deal_street(self, deck: Deck) -> None:
        street = self.next_street
        board_cards = street.board
        if street.down or street.up:
            players = len(self.betting.active)
            if self._must_share_last_cards(deck, players):
                board_cards += street.down + street.up
            else:
                hands, face_up = self._deal_round_the_table(deck, street, players)
                self.deal_to_players(hands, face_up)
        self.finish_dealing(self._take(deck, board_cards) if board_cards else None)

    def _must_share_last_cards(self, deck: Deck, players: int) -> bool:
        """Whether this is the last street, and the pack is too short to serve everyone."""
        if self.betting.street + 2 < len(self.streets):
            return False
        for_each = cards_that_may_be_shared(self.rules.variant)
        # A stacked deck may hold several hands, so it counts as one pack.
        left = len(self.rules.ranking.pack) - len(self._dealt) if deck._is_stacked else len(deck)
        return for_each > 0 and left < players * for_each + self.next_street.board

    def _replacements(self, deck: Deck, count: int) -> Cards:
        """Take the cards for a draw, bringing the discards back if the deck runs out."""
        drawn = deck.take(min(count, len(deck)))
        if len(drawn) < count:
            if deck.is_stacked:
                deck.turn_over_discards()
            else:
                deck.shuffle_in_discards()
        drawn += deck.take(count - len(drawn))
        self._dealt += drawn._codes
        return drawn

    def _act_as_dealer(self, deck: Deck) -> None:
        """Deal streets and turn hands up, until a player must act or the hand is over.

        Then check that a stacked deck has dealt no card twice.
        """
        while self.actor is None and self.stage is not _OVER:
            if len(self.shown) < len(self.betting.active) and self.may_show:
                for player in self.yet_to_show():
                    self.show(player, self.holes[player])
            else:
                self._deal_street(deck)
        if deck._is_stacked:
            holes = b"".join([self.holes[player] for player in self.betting.active])
            self.rules.ranking._check(holes + self.board)
