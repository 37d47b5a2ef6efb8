"""Paying the winnings that a history records, once the engine has shown that they add up.

A house takes its fees out of the pots in its own way, so the recorded winnings are what is paid.
But no one may get more than their cards won. In a site's hand, each player must also have put in
what the engine says, and the winnings and the fees must make up the pot.
"""

from __future__ import annotations

from deckkit.errors import DeckkitError
from deckkit.poker._histories.faults import FieldError
from deckkit.poker._histories.record import Record, SiteTerms
from deckkit.poker._histories.referee import Referee
from deckkit.poker._histories.referee_cards import known, read_cards
from deckkit.poker._play.hand_state import Stage


def pay_as_recorded(referee: Referee) -> None:
    hand, record = referee.hand, referee.record
    terms, winnings = record.site_terms, record.winnings
    if hand.stage not in (Stage.SHOWDOWN, Stage.OVER):
        if terms is None:  # PHH may stop at any point.
            return
        raise FieldError(
            "actions", f"the hand stops early: {referee.expected()}", len(record.actions) - 1
        )
    if terms is None:
        _check_winners(referee, None)
        hand.pay(winnings)
        return
    if terms.other_boards:
        hand.other_boards = _other_boards(referee, terms)
    paid_out = sum(winnings) + terms.rake + terms.unawarded
    if paid_out != hand.betting.pot:
        raise FieldError(
            "winnings",
            f"it does not add up: the bets make a pot of {record.text(hand.betting.pot)}, but the "
            f"winnings and fees come to {record.text(paid_out)}",
        )
    _check_winners(referee, terms)
    hand.pay(winnings)
    for player, change in enumerate(terms.cash_outs):
        hand.betting.stacks[player] += change
    _check_stacks(record, hand.betting.stacks, terms)


def _other_boards(referee: Referee, terms: SiteTerms) -> list[bytes]:
    """Check the further boards of a hand that was run more than once."""
    first = referee.hand.board
    boards = []
    for text in terms.other_boards:
        try:
            board = known(read_cards(text))
            if len(board) != len(first):
                raise DeckkitError(f"it has {len(board)} cards, where the first has {len(first)}")
            shared = next((place for place in range(len(board)) if board[place] != first[place]), 0)
            referee.dealer.see(board[shared:])
        except DeckkitError as error:
            raise FieldError("_other_boards", f"the board {text}: {error}") from None
        boards.append(board)
    return boards


def _check_winners(referee: Referee, terms: SiteTerms | None) -> None:
    hand, record = referee.hand, referee.record
    winnings = record.winnings
    last, *rivals = hand.betting.active
    if not rivals and terms is not None and winnings[last] + terms.rake == hand.betting.pot:
        return  # Most hands end so.
    if not hand.can_pay(winnings):
        raise FieldError("winnings", "it does not add up: a player collects what they cannot win")
    if hand.stage is Stage.SHOWDOWN:  # Someone's cards were not shown.
        hand.face_down.update(hand.unknown_claimants)
        hand.show_known_hands()
        if not hand.known_hands_decide or any(
            winnings[player] for player in hand.unknown_claimants
        ):
            return
    won_by_cards, odd_chips = hand.won_on_all_boards()
    for player, (collected, won) in enumerate(zip(winnings, won_by_cards, strict=True)):
        # Where no rake is stated, a winner's share that is missing would pass for one.
        is_passed_over = terms is None and not collected and won > odd_chips
        if collected > won + odd_chips or is_passed_over:
            raise FieldError(
                "winnings",
                f"it does not add up: {record.name_of(player)} collects {record.text(collected)}, "
                f"but their cards win {record.text(round(won))}",
            )
    if terms is None:
        return
    cashed_out = [one for one, won in enumerate(won_by_cards) if won and terms.cash_outs[one]]
    hand.unpaid_winners = cashed_out if terms.unawarded else []
    if terms.unawarded > sum(won_by_cards[player] for player in cashed_out) + odd_chips:
        raise FieldError("winnings", "it does not add up: no one collects a part of the pot")


def _check_stacks(record: Record, stacks: list[int], terms: SiteTerms) -> None:
    """Refuse a hand whose calls and returned bets are not those that the rules give."""
    for player, (stack, recorded) in enumerate(zip(stacks, terms.finishing_stacks, strict=False)):
        difference = stack + record.held_back[player] - recorded
        if difference:
            raise FieldError(
                "finishing_stacks",
                f"it does not add up: {record.name_of(player)} puts in "
                f"{record.text(abs(difference))} {'more' if difference > 0 else 'less'} than the "
                "betting calls for",
            )
