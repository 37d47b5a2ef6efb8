"""Carrying out a history's actions: what is impossible raises, and what is unusual is noted.

These are the PHH actions of the games that can be replayed. ``p1`` is the player at position 0,
``d`` is the dealer, and ``??`` is an unknown card::

    d dh p1 AsKd    deal hole cards        p1 cc        check or call
    d db 2c7d9h     deal the board         p1 cbr 6     bet or raise to 6
    p1 f            fold                   p1 sm AsKd   show; with no cards, muck
"""

from __future__ import annotations

import re
from typing import NamedTuple

from deckkit._support.checks import LARGEST_NUMBER, listing, plural, quote
from deckkit.cards import Cards
from deckkit.errors import DeckkitError, FormatError, IllegalActionError
from deckkit.poker._histories.phh_fields import UNKNOWN_STACK, FieldError, Record, raise_amount
from deckkit.poker._histories.recorded_hand import RecordedHand
from deckkit.poker._play.actions import CALL, FOLD, Call, Fold, RaiseTo
from deckkit.poker._play.hand_state import MUCKED, Stage
from deckkit.poker._play.rules import hole_cards, least_bet
from deckkit.poker._play.stakes import Stakes
from deckkit.poker._ranking.rankings import HIGH

# A card of which only the rank or the suit is known is as good as unknown.
_UNKNOWN_CARD = re.compile(r"\?[?cdhs]|[2-9TJQKA]\?")


class Reading(NamedTuple):
    """One way to start a hand, where houses differ and PHH does not say which was used."""

    stakes: Stakes
    first: int
    """The position that acts first."""
    blind: int
    """The bet that it faces."""
    notes: tuple[str, ...] = ()
    """How this differs from the usual way."""


class Referee:
    """Plays one reading of a history, checking each action against the state of the hand."""

    def __init__(self, record: Record, reading: Reading, *, strict: bool) -> None:
        self.record = record
        self.hand = RecordedHand(record.rules, record.stacks, reading.stakes)
        self.notes = list(reading.notes)
        self._reading = reading
        self._strict = strict
        self._index = 0
        """Which of the history's actions is being performed."""
        self._hole_size = hole_cards(record.rules)
        self._holes: list[list[int | None]] = [[] for _ in record.stacks]
        """The cards dealt to each player, which may come one at a time. ``None`` is unknown."""
        self._next_street: list[int | None] = []
        """The board cards of a street that is being dealt in parts. ``None`` is unknown."""
        self._seen = b""
        """Every known card so far, kept to refuse one that comes twice."""
        self._started = False
        self._excused: list[int] = []
        """Who would be next, had the last action left anyone to bet against."""
        self._largest_raise = 0
        """The most by which the bet has gone up at once in this round."""
        self._last_full_bet = reading.blind
        """The latest bet of this round that was at least a whole bet above the one before."""

    def play(self) -> None:
        """Perform every action, or raise a :class:`FieldError` that names the one at fault."""
        try:
            for index, words in enumerate(self.record.actions):
                self._index = index
                if words:
                    self._perform(words)
            self._require_whole_street()
            if not self._started:
                self._start()
        except DeckkitError as error:
            action = self.record.action_name(self._index)
            raise FieldError("actions", f"{action}: {error}", self._index) from None

    def _perform(self, words: list[str]) -> None:
        if words[:2] != ["d", "db"]:
            self._require_whole_street()
        match words:
            case ["d", "dh", who, cards]:
                self._deal_hole(self._position(who), cards)
            case ["d", "db", cards]:
                self._deal_board(cards)
            case [who, "f"]:
                self._fold_or_call(self._position(who), FOLD)
            case [who, "cc"]:
                self._fold_or_call(self._position(who), CALL)
            case [who, "cbr", amount]:
                self._raise(self._position(who), amount)
            case [who, "sm"]:
                self._show(self._position(who), "")
            case [who, "sm", cards]:
                self._show(self._position(who), cards)
            case _:
                raise FormatError("it is not an action of this variant")

    def _note(self, broken_rule: str) -> None:
        """Note that this action breaks a house rule, or raise if the replay is strict."""
        if self._strict:
            raise IllegalActionError(broken_rule)
        self.notes.append(f"{self.record.action_name(self._index)}: {broken_rule}")

    def _position(self, who: str) -> int:
        """Return the position of a player who is written as ``p1``, ``p2`` and so on."""
        if not re.fullmatch(r"p[1-9]\d?", who) or int(who[1:]) > len(self._holes):
            raise FormatError(f"there is no player {quote(who)}")
        return int(who[1:]) - 1

    def _expected(self) -> str:
        """Say what the hand is waiting for."""
        if self.hand.actor is not None:
            return f"it is p{self.hand.actor + 1}'s turn"
        if self.hand.stage is Stage.BOARD:
            return "the board is due"
        if self.hand.stage is Stage.OVER:
            return "the hand is over"
        return "it is the showdown"

    def _see(self, codes: bytes) -> None:
        """Remember some cards, or raise if one has been seen before or is not in the pack."""
        HIGH._check(self._seen + codes)
        self._seen += codes

    def _deal_hole(self, player: int, text: str) -> None:
        hole = self._holes[player]
        cards = _read_cards(text)
        if len(hole) == self._hole_size:
            raise IllegalActionError(f"p{player + 1} already has cards")
        if len(hole) + len(cards) > self._hole_size:
            raise IllegalActionError(f"expected {plural(self._hole_size - len(hole), 'card')}")
        self._see(_known(cards))
        hole += cards
        if all(len(hole) == self._hole_size for hole in self._holes):
            self._start()

    def _start(self) -> None:
        self._require_whole_holes()
        self._started = True
        opening = self._reading.first, self._reading.blind
        self.hand.start([_known(hole) for hole in self._holes], opening)

    def _require_whole_holes(self) -> None:
        for player, hole in enumerate(self._holes):
            if 0 < len(hole) < self._hole_size:
                raise IllegalActionError(
                    f"expected {self._hole_size} cards for p{player + 1}, who has {len(hole)}"
                )

    def _require_started(self) -> None:
        if not self._started:
            self._require_whole_holes()
            raise IllegalActionError("not everyone has hole cards yet")

    def _deal_board(self, text: str) -> None:
        self._require_started()
        hand = self.hand
        cards = _read_cards(text)
        if hand.stage is not Stage.BOARD:
            raise IllegalActionError(f"no board card is due: {self._expected()}")
        self._see(_known(cards))
        due = hand.board_cards_due - len(self._next_street)
        for card in cards:  # With everyone all in, one action may hold several streets.
            if hand.stage is not Stage.BOARD:
                raise IllegalActionError(f"expected {plural(due, 'card')}")
            self._next_street.append(card)
            if len(self._next_street) == hand.board_cards_due:
                hand.deal_board(_known(self._next_street))
                self._next_street = []
                self._excused = []
                self._largest_raise = self._last_full_bet = 0

    def _require_whole_street(self) -> None:
        if self._next_street:
            raise IllegalActionError(
                f"expected {self.hand.board_cards_due} cards for the flop, "
                f"which has {len(self._next_street)}"
            )

    def _fold_or_call(self, player: int, action: Fold | Call) -> None:
        """Fold, check or call. A player may fold when they could check, as people do."""
        self._require_started()
        hand = self.hand
        if player == hand.actor:
            next_players = hand.betting.waiting[1:]
            hand.bet(action)
            self._excused = next_players if hand.may_show else []
        elif action is CALL and hand.may_show and player in hand.betting.active:
            self._excused = []  # Some writers record a check by the one player with chips left.
        elif player in self._excused:
            self._note(f"p{player + 1} folds with no one left to bet against")
            self._excused = []
            hand.show(player, MUCKED)
        else:
            raise IllegalActionError(self._expected())

    def _raise(self, player: int, text: str) -> None:
        self._require_started()
        hand = self.hand
        amount = raise_amount(text)
        if amount is None:
            raise FormatError(
                f"the amount must be a number like 6 or 0.25, of at most {LARGEST_NUMBER:,}"
            )
        if player != hand.actor:
            raise IllegalActionError(self._expected())
        chips = self.record.chips(amount)
        self._check_raise(player, chips)
        self._largest_raise = max(self._largest_raise, chips - hand.betting.bet_to_match)
        if chips >= self._last_full_bet + least_bet(hand.rules, hand.betting.street):
            self._last_full_bet = chips
        hand.bet(RaiseTo(chips))

    def _check_raise(self, player: int, chips: int) -> None:
        """Refuse a raise that no house would allow, and note one that the usual rules do not."""
        betting = self.hand.betting
        legal = self.hand.legal
        all_in = betting.bets[player] + betting.stacks[player]
        if chips > all_in:
            raise IllegalActionError(f"p{player + 1} has only {self.record.text(all_in)} to bet")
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
        return f"p{player + 1} may only {listing(choices)}"

    def _show(self, player: int, text: str) -> None:
        """Show or muck. ``text`` is the cards, ``-`` for those dealt, or empty for a muck."""
        self._require_started()
        hand = self.hand
        self._excused = []
        if text not in ("", "-"):
            self._learn_hole(player, _read_cards(text))
        if hand.stage is Stage.OVER or player in hand.shown:  # Showing off changes nothing.
            return
        if not hand.may_show:
            raise IllegalActionError(f"p{player + 1} cannot show now: {self._expected()}")
        if player not in hand.betting.active:
            if not hand.face_down:  # Otherwise the showdown may be over, and only waiting to pay.
                self._note(f"p{player + 1} has folded, and cannot show now for the pot")
        elif not text:
            hand.show(player, MUCKED)
        elif hand.is_known(player):
            hand.show(player, hand.holes[player])
        elif hand.stage is Stage.SHOWDOWN:
            hand.face_down.add(player)

    def _learn_hole(self, player: int, cards: list[int | None]) -> None:
        """Add the cards that a player shows to those known, or raise if the two disagree."""
        dealt = self.hand.holes[player]
        shown = _known(cards)
        fresh = bytes(code for code in shown if code not in dealt)
        if len(cards) != self._hole_size:
            raise IllegalActionError(f"expected {plural(self._hole_size, 'card')}")
        if len(dealt + fresh) > self._hole_size:
            raise IllegalActionError(f"the player was dealt {Cards(list(dealt))}")
        HIGH._check(shown)
        self._see(fresh)
        self.hand.holes[player] = dealt + fresh


def _read_cards(text: str) -> list[int | None]:
    """Return the code of each card in turn, with ``None`` for one that is unknown."""
    first, *others = _UNKNOWN_CARD.split(text)
    cards: list[int | None] = [*Cards(first)._codes]
    for after_unknown in others:
        cards += [None, *Cards(after_unknown)._codes]
    if not cards:
        raise FormatError(f"{quote(text)} names no card")
    return cards


def _known(cards: list[int | None]) -> bytes:
    """Return the codes of the cards that are known."""
    return bytes(code for code in cards if code is not None)
