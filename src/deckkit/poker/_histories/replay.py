"""Playing a PHH hand through the same engine that the table uses.

Houses start a hand in different ways when antes are unequal or a blind is short, and PHH does not
say which way was used. So each *reading* of the start is tried, the usual one first, until one fits
the actions. A showdown with unknown cards is then settled as far as the history allows.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from operator import add, sub

import attrs

from deckkit._support.checks import listing
from deckkit.cards import Cards, from_codes
from deckkit.poker._histories.phh_fields import Amount as Amount
from deckkit.poker._histories.phh_fields import FieldError, Fields, Record
from deckkit.poker._histories.referee import Reading, Referee
from deckkit.poker._histories.site_payout import pay_as_recorded
from deckkit.poker._play.events import Event
from deckkit.poker._play.hand_state import Stage
from deckkit.poker._play.rules import Rules
from deckkit.poker._play.stakes import Stakes, first_to_act


@attrs.frozen
class Replay:
    """Where a history's actions lead. Seat 0 is its ``p1``, and the first of its ``players``."""

    rules: Rules
    stacks: tuple[Amount, ...]
    """In the history's own amounts. If it is not finished, chips at stake are not counted."""
    finished: bool
    """False if the history stops early, or does not say who won the showdown."""
    events: tuple[Event, ...]
    """With everyone's known cards. Their amounts, and those of the rules, count :attr:`unit`."""
    unit: Amount
    """The smallest unit that the history writes, such as 1 or ``Decimal("0.01")``."""
    nets: tuple[Amount, ...] = ()
    """The change in each stack, in the history's own amounts, even if the stack is unknown."""
    notes: tuple[str, ...] = ()
    """Each house rule that the hand broke, and how a showdown with unknown cards was settled."""
    rake: Amount = 0
    """What the house took from the pot, other fees included, if the history records that."""
    cash_outs: tuple[Amount, ...] = attrs.field(default=(), repr=False)
    """The part of each net that the house paid or charged for cashing out."""
    cards: tuple[Cards, ...] = attrs.field(default=(), repr=False)
    """Each player's last cards, as far as they are known."""
    boards: tuple[Cards, ...] = attrs.field(default=(), repr=False)
    """The board, and any others if the hand was run more than once."""
    pots: tuple[tuple[int, tuple[int, ...]], ...] = attrs.field(default=(), repr=False)
    """Once it is finished, each pot as a count of :attr:`unit` and the seats that were in it."""


def replay(fields: Fields, *, strict: bool) -> Replay:
    """Play a hand from its fields. With ``strict``, a broken house rule raises too."""
    referee = _play(Record(fields), strict)
    terms = referee.record.site_terms
    if terms is not None:
        pay_as_recorded(referee, terms)
    elif referee.hand.stage is Stage.SHOWDOWN:
        referee = _settle_unknown_cards(referee, fields, strict)
    record = referee.record
    hand = referee.hand
    stacks = hand.betting.stacks
    nets = list(map(sub, stacks, hand.starting_stacks))
    is_finished = hand.stage is Stage.OVER
    return Replay(
        record.rules,
        stacks=record.all_amounts(map(add, stacks, record.held_back)),
        finished=is_finished,
        events=hand.log.with_secrets(),
        unit=record.unit,
        nets=record.all_amounts(nets),
        notes=tuple(referee.notes),
        rake=record.amount(terms.rake if terms else -sum(nets) * is_finished),
        cash_outs=record.all_amounts(terms.cash_outs if terms else [0] * len(nets)),
        cards=tuple(map(from_codes, hand.holes)),
        boards=tuple(map(from_codes, [hand.board, *hand.other_boards])),
        pots=tuple([(amount, tuple(seats)) for amount, seats in hand.final_pots]),
    )


def _play(record: Record, strict: bool) -> Referee:
    """Play the hand by the first reading that its actions fit."""
    faults = []
    for reading in _readings(record):
        referee = Referee(record, reading, strict=strict)
        try:
            referee.play()
        except FieldError as fault:
            if strict:
                raise
            faults.append(fault)
            continue
        if referee.hand.stage is Stage.SHOWDOWN:
            referee.hand.show_known_hands()
        return referee
    # The reading that went furthest is the likeliest to have found the true fault.
    raise max(faults, key=lambda fault: fault.item or 0)


def _readings(record: Record) -> Iterator[Reading]:
    """Yield the usual way to start the hand, and then the ways of other houses and programs."""
    stakes = record.stakes
    second_ante, largest_ante = sorted(stakes.antes)[-2:]
    if stakes.antes_are_dead or second_ante == largest_ante:
        yield from _openings(record, stakes, notes=())
        return
    unmatched = "the part of an ante that no other ante matches"
    yield from _openings(record, stakes, notes=(f"{unmatched} is played as a bet",))
    # PokerKit returns it, but still cuts a blind to what the whole ante would have left.
    by_position = stakes.by_position()
    antes = [min(ante, second_ante) for ante in by_position.antes]
    blinds = _posted_blinds(record.stacks, by_position)
    trimmed = Stakes(antes, blinds, antes_are_dead=False).by_position()  # Back in PHH's order.
    yield from _openings(record, trimmed, notes=(f"{unmatched} is returned before the deal",))


def _posted_blinds(stacks: Sequence[int], stakes: Stakes) -> list[int]:
    """Cut each blind, by position and keeping its sign, to what the ante leaves of the stack."""
    posted = []
    for stack, ante, blind in zip(stacks, stakes.antes, stakes.blinds, strict=True):
        chips_left = max(0, stack - ante)
        paid = min(abs(blind), chips_left)
        posted.append(paid if blind > 0 else -paid)
    return posted


def _openings(record: Record, stakes: Stakes, notes: tuple[str, ...]) -> Iterator[Reading]:
    """Yield each choice of who acts first and of the bet that they face, the usual one first."""
    blinds = stakes.by_position().blinds
    players = len(blinds)
    usual_first = first_to_act(blinds) % players
    full_blind = max(map(abs, blinds))
    yield Reading(stakes, usual_first, full_blind, notes)

    posted = _posted_blinds(record.stacks, stakes.by_position())
    last_largest_poster = max(reversed(range(players)), key=lambda player: posted[player])
    firsts = [usual_first, (last_largest_poster + 1) % players]
    if players == 2 and max(blinds) > 0:
        firsts.append(1)  # The button, whichever blind it has.
    largest_posted = max(map(abs, posted))
    for blind in dict.fromkeys([full_blind, largest_posted]):  # Each choice once, in order.
        for first in dict.fromkeys(firsts):
            differences = []
            if blind != full_blind:
                differences.append(
                    f"a short blind is not called in full: the bet is {record.text(blind)}, "
                    f"not {record.text(full_blind)}"
                )
            if first != usual_first:
                differences.append(f"the betting starts at p{first + 1}, out of the usual order")
            if differences:
                yield Reading(stakes, first, blind, (*notes, *differences))


def _settle_unknown_cards(referee: Referee, fields: Fields, strict: bool) -> Referee:
    """End a showdown that lacks some cards, or leave it unfinished. No winner is guessed."""
    hand = referee.hand
    unknown = hand.unknown_claimants
    names = listing([f"p{player + 1}" for player in unknown], "and")
    missing = f"the cards of {names} are unknown" if unknown else "part of the board is unknown"
    with_winnings = _play_with_winnings(referee, fields, strict)
    winnings = with_winnings.record.winnings if with_winnings else []
    has_unknown_winner = any(won and player in unknown for player, won in enumerate(winnings))
    if hand.known_hands_decide and not has_unknown_winner:
        hand.pay_known_hands()
        referee.notes.append(f"{missing}, and lose to any hand that was shown")
    elif with_winnings and any(winnings):
        referee = with_winnings
        unpaid = referee.hand.betting.pot - sum(winnings)
        rake = f", which leave {referee.record.text(unpaid)} for the house" if unpaid else ""
        referee.hand.pay(winnings)
        referee.notes.append(f"{missing}, so the recorded winnings are paid{rake}")
    else:
        referee.notes.append(f"{missing}, so the history does not say who won")
    return referee


def _play_with_winnings(referee: Referee, fields: Fields, strict: bool) -> Referee | None:
    """Play the hand again in the unit of its winnings, which may be finer than that of its bets.

    Winnings that cannot be read, or do not fit the pots, are noted on the first ``referee``.
    """
    if "winnings" not in fields:
        return None
    try:
        replayed = _play(Record(fields, with_winnings=True), strict)
        if not replayed.hand.can_pay(replayed.record.winnings):
            raise FieldError("winnings", "winnings gives a player more than they could have won")
    except FieldError as fault:
        if strict:
            raise
        referee.notes.append(f"{fault.reason}, so it is not used")
        return None
    return replayed
