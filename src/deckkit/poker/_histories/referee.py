"""Carrying out a history's actions: what is impossible raises, and what is unusual is noted.

These are PHH's actions. ``p1`` is the player at position 0, ``d`` is the dealer, and ``??`` is an
unknown card::

    d dh p1 AsKd    deal a player cards    p1 cc        check or call
    d db 2c7d9h     deal the board         p1 cbr 6     bet or raise to 6
    p1 f            fold                   p1 sd 2c     discard; with no cards, stand pat
    p1 pb           pay the bring-in       p1 sm AsKd   show; with no cards, muck
"""

from __future__ import annotations

from functools import lru_cache
from itertools import islice
from typing import NamedTuple, TypeAlias

from deckkit._support.checks import LARGEST_NUMBER, listing, quote
from deckkit.errors import DeckkitError, FormatError, IllegalActionError
from deckkit.poker._histories.faults import FieldError
from deckkit.poker._histories.phh_fields import raise_amount
from deckkit.poker._histories.record import UNKNOWN_STACK, Record, in_chips
from deckkit.poker._histories.recorded_hand import RecordedHand
from deckkit.poker._histories.referee_cards import RecordedDealer, read_cards
from deckkit.poker._play.actions import CALL, FOLD, Call, Fold, RaiseTo
from deckkit.poker._play.hand_state import MUCKED, Stage
from deckkit.poker._play.positions import Stakes
from deckkit.poker._play.rules import MOST_SEATS, least_bet

_POSITIONS = {f"p{position + 1}": position for position in range(MOST_SEATS)}
_FIRST_DEALS = [("d", "dh", who) for who in _POSITIONS]
_FOLDS_AND_CALLS: dict[tuple[str, ...], tuple[int, Fold | Call]] = {
    **{(who, "f"): (position, FOLD) for who, position in _POSITIONS.items()},
    **{(who, "cc"): (position, CALL) for who, position in _POSITIONS.items()},
}
_BETTING_VERBS = ("f", "cc", "cbr", "pb")


Decision: TypeAlias = tuple[int, int, str, bool]
"""A player, a round of betting, what they did, and whether a bet or a raise was open to them.

What they did is "fold", "check", "call" or "raise"; or "forfeit", for a fold while all in.
"""


@lru_cache(maxsize=4096)
def _chips_in(text: str, places: int) -> int | None:
    amount = raise_amount(text)
    return None if amount is None else in_chips(amount, places)


class Opening(NamedTuple):
    """One way to start a hand, where houses differ and PHH does not say which was used."""

    stakes: Stakes
    first: int
    """The position that acts first."""
    blind: int
    """The bet that it faces."""
    notes: tuple[str, ...] = ()
    """How this differs from the usual way."""


class Referee:
    """Plays a history from one opening, checking each action against the state of the hand."""

    def __init__(self, record: Record, opening: Opening, *, strict: bool) -> None:
        self.record = record
        self.hand = RecordedHand(record.rules, record.stacks, opening.stakes)
        self.notes = list(opening.notes)
        self.dealer = RecordedDealer(self.hand, (opening.first, opening.blind))
        self.decisions: list[Decision] = []
        """One for each ``Acted`` event."""
        self.hand.is_paid_as_recorded = bool(record.winnings)
        if record.site_terms is not None:
            self.hand.post_dead_money(record.site_terms.dead_blinds, record.site_terms.cash_drop)
            self.hand.is_bomb_pot = record.site_terms.is_bomb_pot
        self._strict = strict
        self._players = len(record.stacks)
        self._has_cards_up = record.rules.game == "stud"
        self._index = 0
        """Which of the history's actions is being performed."""
        self._excused: list[int] = []
        """Who would be next, had the last action left anyone to bet against."""
        self._street_of_raises = 0
        self._largest_raise = 0
        """The most by which the bet has gone up at once on that street."""
        self._last_full_bet = opening.blind
        """The latest bet on that street that was at least a whole bet above the one before."""

    def play(self) -> None:
        """Perform every action, or raise a :class:`FieldError` that names the one at fault."""
        actions = self.record.actions
        try:
            for index in range(self._deal_at_once(), len(actions)):
                self._index = index
                words = actions[index]
                usual = _FOLDS_AND_CALLS.get(words)  # Most actions are these, so they go first.
                if usual and usual[0] == self.hand.actor:
                    self._fold_or_call(usual[0], usual[1])
                elif words:
                    self._perform(words)
            self.dealer.require_whole_street()
            self.dealer.start_if_undealt()
        except DeckkitError as error:
            action = self.record.action_name(self._index)
            raise FieldError("actions", f"{action}: {error}", self._index) from None

    def _deal_at_once(self) -> int:
        """Deal everyone's first cards in one step, if the history starts in the usual way.

        Return how many actions that was. With 0 they are performed singly, which names any fault.
        """
        deals = self.record.actions[: self._players]
        if self._has_cards_up or [words[:-1] for words in deals] != _FIRST_DEALS[: self._players]:
            return 0
        is_dealt = self.dealer.deal_whole_hands([words[-1] for words in deals])
        return self._players if is_dealt else 0

    def _perform(self, words: tuple[str, ...]) -> None:
        if self.dealer.board_so_far and words[:2] != ("d", "db"):
            self.dealer.require_whole_street()
        match words:
            case (who, "cbr", amount):
                self._raise(self._position(who), amount)
            case ("d", "db", cards):
                self._deal_board(cards)
            case (who, "f"):
                self._fold_or_call(self._position(who), FOLD)
            case (who, "cc"):
                self._fold_or_call(self._position(who), CALL)
            case ("d", "dh", who, cards):
                self._deal_hole(self._position(who), cards)
            case (who, "sm") | (who, "sm", _):
                self._show(self._position(who), "".join(words[2:]))
            case (who, "pb") if self.hand.rules.bring_in:
                self._pay_bring_in(self._position(who))
            case (who, "sd") | (who, "sd", _) if self.hand.has_draw:
                self._discard(self._position(who), "".join(words[2:]))
            case _:
                raise FormatError("it is not an action of this variant")

    def _note(self, broken_rule: str) -> None:
        """Note that this action breaks a house rule, or raise if the replay is strict."""
        if self._strict:
            raise IllegalActionError(broken_rule)
        self.notes.append(f"{self.record.action_name(self._index)}: {broken_rule}")

    def _position(self, who: str) -> int:
        """Return the position of a player who is written as ``p1``, ``p2`` and so on."""
        position = _POSITIONS.get(who, MOST_SEATS)
        if position >= self._players:
            raise FormatError(f"there is no player {quote(who)}")
        return position

    def _name(self, player: int) -> str:
        """Name a player as the history's own text does."""
        return self.record.name_of(player) if self.record.site_terms else f"p{player + 1}"

    def _whose(self, player: int, thing: str) -> str:
        name = self._name(player)
        return f"the {thing} of {name}" if self.record.site_terms else f"{name}'s {thing}"

    def expected(self) -> str:
        """Say what the hand is waiting for."""
        hand = self.hand
        if hand.stage is Stage.DRAWING:
            player = self.dealer.next_to_discard
            return "cards are due" if player is None else f"it is {self._whose(player, 'draw')}"
        if hand.actor is not None:
            return f"it is {self._whose(hand.actor, 'turn')}"
        if hand.stage is Stage.DEALING:
            return "the board is due" if hand.next_street.board else "cards are due"
        if hand.stage is Stage.OVER:
            return "the hand is over"
        return "it is the showdown"

    def _require_started(self) -> None:
        if not self.dealer.started:
            self.dealer.require_whole_holes()
            raise IllegalActionError("not everyone has hole cards yet")

    def _deal_hole(self, player: int, text: str) -> None:
        if self._has_cards_up:
            self.hand.next_to_bet = self._next_to_bet()
        self._excused = []
        self.dealer.deal_hole(player, read_cards(text))

    def _next_to_bet(self) -> int:
        """Look ahead past the dealer's actions, for who bets next; -1 if no one does."""
        for words in islice(self.record.actions, self._index, None):
            if words and words[0] != "d":
                is_betting = len(words) > 1 and words[1] in _BETTING_VERBS
                return _POSITIONS.get(words[0], -1) if is_betting else -1
        return -1

    def _deal_board(self, text: str) -> None:
        self._require_started()
        if self._has_cards_up:
            self.hand.next_to_bet = self._next_to_bet()
        if not self.dealer.deal_board(read_cards(text)):
            raise IllegalActionError(f"no board card is due: {self.expected()}")
        self._excused = []

    def _discard(self, player: int, text: str) -> None:
        self._require_started()
        if player != self.dealer.next_to_discard:
            raise IllegalActionError(self.expected())
        self.dealer.discard(player, read_cards(text) if text else ())

    def _pay_bring_in(self, player: int) -> None:
        self._require_started()
        if player == self.hand.actor and not self.hand.legal.is_bring_in:
            raise IllegalActionError("no bring-in is due")
        self._fold_or_call(player, CALL)

    def _fold_or_call(self, player: int, action: Fold | Call) -> None:
        """Fold, check or call. A player may fold when they could check, as people do."""
        hand = self.hand
        legal, betting = hand.legal, hand.betting
        if player == hand.actor and legal.can_call:
            if legal.is_bring_in and action is FOLD and not legal.can_fold:
                raise IllegalActionError(f"{self._name(player)} must pay the bring-in")
            next_players = betting.waiting[1:]
            if action is FOLD or not legal.is_bring_in:  # A bring-in is a forced bet.
                deed = "fold" if action is FOLD else "call" if legal.to_call else "check"
                could_raise = legal.min_raise_to is not None
                self.decisions.append((player, betting.street, deed, could_raise))
            hand.bet(action)
            self._excused = next_players if next_players and hand.is_betting_over else []
            return
        self._require_started()
        if action is CALL and hand.is_betting_over and player in hand.betting.active:
            self._excused = []  # Some writers record a check by the one player with chips left.
        elif player in self._excused:
            self._note(f"{self._name(player)} folds with no one left to bet against")
            self._excused = []
            hand.show(player, MUCKED)
        elif self.record.site_terms and action is FOLD and hand.can_forfeit(player):
            self.decisions.append((player, betting.street, "forfeit", False))
            hand.forfeit(player)
        else:
            raise IllegalActionError(self.expected())

    def _raise(self, player: int, text: str) -> None:
        self._require_started()
        hand = self.hand
        chips = _chips_in(text, self.record.places)
        if chips is None:
            raise FormatError(
                f"the amount must be a number like 6 or 0.25, of at most {LARGEST_NUMBER:,}"
            )
        if player != hand.actor or not hand.legal.can_call:
            raise IllegalActionError(self.expected())
        if self._street_of_raises != hand.betting.street:
            self._street_of_raises = hand.betting.street
            self._largest_raise = self._last_full_bet = 0
        self._check_raise(player, chips)
        self._largest_raise = max(self._largest_raise, chips - hand.betting.bet_to_match)
        if chips >= self._last_full_bet + least_bet(hand.rules, hand.betting.street):
            self._last_full_bet = chips
        self.decisions.append((player, hand.betting.street, "raise", True))
        hand.bet(RaiseTo(chips))

    def _check_raise(self, player: int, chips: int) -> None:
        """Refuse a raise that no house would allow, and note one that the usual rules do not."""
        betting = self.hand.betting
        legal = self.hand.legal
        if (legal.min_raise_to or 1) <= chips <= min(legal.max_raise_to or 0, LARGEST_NUMBER):
            return
        all_in = betting.bets[player] + betting.stacks[player]
        if chips > all_in:
            raise IllegalActionError(
                f"{self._name(player)} has only {self.record.text(all_in)} to bet"
            )
        if chips > LARGEST_NUMBER:
            most = self.record.text(LARGEST_NUMBER)
            unit = self.record.text(1)
            raise IllegalActionError(f"in units of {unit}, a bet can be at most {most}")
        # No one need raise by more than they have, or than anyone can call.
        enough = min(all_in, betting.most_opposed(player))
        if chips <= betting.bet_to_match or chips < min(enough, self._least_raise_anywhere()):
            raise IllegalActionError(self._choices(player))
        if legal.min_raise_to is None or legal.max_raise_to is None:
            is_unopposed = enough <= betting.bet_to_match
            fault = "no one can call a raise" if is_unopposed else "the betting was not reopened"
        elif chips > legal.max_raise_to:
            fault = f"it is over the {self.hand.rules.limit.replace('-', ' ')}"
        elif chips < min(enough, legal.min_raise_to):
            fault = "it is less than a full raise"
        else:
            return
        self._note(f"{fault}; by the usual rules {self._choices(player)}")

    def _least_raise_anywhere(self) -> int:
        """Return the least that any house would let a player raise to.

        Some houses count no straddle as a raise, or let a short all-in be made up to a bet.
        """
        rules = self.hand.rules
        betting = self.hand.betting
        bet = least_bet(rules, betting.street)
        if rules.limit == "fixed-limit":
            return self._last_full_bet + bet
        return betting.bet_to_match + max(bet, self._largest_raise)

    def _choices(self, player: int) -> str:
        """Word the legal actions in the history's own amounts."""
        legal = self.hand.legal
        text = self.record.text
        choices = ["fold", f"call {text(legal.to_call)}"] if legal.to_call else ["check"]
        least, most = legal.min_raise_to, legal.max_raise_to
        if least is not None and most is not None:
            if self.record.amount(most) == UNKNOWN_STACK:
                choices.append(f"raise to at least {text(least)}")
            elif least == most:
                choices.append(f"raise to {text(least)}")
            else:
                choices.append(f"raise to {text(least)}-{text(most)}")
        return f"{self._name(player)} may only {listing(choices)}"

    def _show(self, player: int, text: str) -> None:
        """Show or muck. ``text`` is the cards, ``-`` for those dealt, or empty for a muck."""
        self._require_started()
        hand = self.hand
        self._excused = []
        if text not in ("", "-"):
            self.dealer.learn_hole(player, read_cards(text))
        if hand.stage is Stage.OVER or player in hand.shown:  # Showing off changes nothing.
            return
        if not hand.is_betting_over:
            raise IllegalActionError(f"{self._name(player)} cannot show now: {self.expected()}")
        if player not in hand.betting.active:
            if not hand.face_down:  # Otherwise the showdown may be over, and only waiting to pay.
                self._note(f"p{player + 1} has folded, and cannot show now for the pot")
        elif not text:
            hand.show(player, MUCKED)
        elif hand.is_known(player) and hand.may_show:  # In stud or draw, it may yet change.
            hand.show(player, hand.holes[player])
        elif hand.stage is Stage.SHOWDOWN:
            hand.face_down.add(player)
