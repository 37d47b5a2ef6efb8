"""Playing a recorded hand through the same engine that the table uses.

Houses start a hand in different ways when a blind is short or unusual, and PHH does not say which
way was used. So each such *opening* is tried, the usual one first, until one fits the
actions and whatever result the history records.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import localcontext
from operator import add, sub

import attrs

from deckkit._support.checks import listing
from deckkit.cards import Cards, from_codes
from deckkit.poker._histories.faults import FieldError
from deckkit.poker._histories.payout import pay_as_recorded
from deckkit.poker._histories.phh_fields import Fields, amounts, record_of
from deckkit.poker._histories.record import EXACT, UNKNOWN_STACK, Record
from deckkit.poker._histories.record import Amount as Amount
from deckkit.poker._histories.referee import Opening, Referee
from deckkit.poker._play.events import Event, Won
from deckkit.poker._play.hand_state import Stage
from deckkit.poker._play.positions import Stakes, first_to_act
from deckkit.poker._play.rules import Rules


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
    could_raise: tuple[bool, ...] = attrs.field(default=(), repr=False)
    """For each :class:`Acted` event, whether the player could have bet or raised."""


def replay_of(referee: Referee) -> Replay:
    """Describe a hand that has been played."""
    record = referee.record
    terms = record.site_terms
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
        could_raise=tuple([could_raise for _, _, _, could_raise in referee.decisions]),
    )


def play(record: Record, fields: Fields, *, strict: bool) -> Referee:
    """Play the record of some fields. With ``strict``, a broken house rule raises too."""
    # In fixed limit, no history says whether half a bet reopens the betting.
    try:
        referee = _play(record, fields, strict)
    except FieldError:
        if other := _play_with_half_bets(record, fields):
            return other
        raise
    return (referee.notes and _play_with_half_bets(record, fields)) or referee


def _play_with_half_bets(record: Record, fields: Fields) -> Referee | None:
    """Return the hand as played under ``half_bet_reopens``, if it then breaks no rule."""
    if record.rules.limit != "fixed-limit":
        return None
    try:
        rules = record.rules.replace(half_bet_reopens=True)
        return _play(record._replace(rules=rules), fields, strict=True)
    except FieldError:
        return None


def _play(record: Record, fields: Fields, strict: bool) -> Referee:
    """Play the hand to its end by the first opening that fits."""
    faults = []
    for opening in _openings(record):
        referee = Referee(record, opening, strict=strict)
        try:
            referee.play()
            _settle(referee)
            if not record.site_terms and (paid := _winnings_in_finishing_stacks(referee, fields)):
                return _play_with_winnings(record, {**fields, "winnings": paid}, strict)
        except FieldError as fault:
            if strict:
                raise
            faults.append(fault)
            continue
        return referee
    # The opening that went furthest is the likeliest to have found the true fault.
    raise max(faults, key=lambda fault: len(record.actions) if fault.item is None else fault.item)


def _play_with_winnings(old: Record, fields: Fields, strict: bool) -> Referee:
    """Play a hand again from fields that now give its winnings, perhaps in a smaller unit."""
    record = record_of(fields)
    if old.rules.half_bet_reopens:
        record = record._replace(rules=record.rules.replace(half_bet_reopens=True))
    return _play(record, fields, strict)


def _trimmed_stakes(record: Record) -> Stakes:
    """Take off the part of an ante that no other matches, as ``ante_trimming_status`` asks.

    A site's antes are what was paid. Equal antes need no trimming: if only one player can pay in
    full, the rest are all in, and it comes back as an uncalled bet.
    """
    if record.stakes.antes_are_dead or record.site_terms or len(set(record.stakes.antes)) == 1:
        return record.stakes
    stakes = record.stakes.by_position()
    matched = sorted(map(min, stakes.antes, record.stacks))[-2]
    # The blinds are what the whole antes would have left of them, as in PHH's own implementation.
    blinds = [
        posted if ante > matched else blind
        for ante, blind, posted in zip(
            map(min, stakes.antes, record.stacks),
            stakes.blinds,
            _posted_blinds(record.stacks, stakes),
            strict=True,
        )
    ]
    antes = [min(ante, matched) for ante in stakes.antes]
    if any(ante < min(matched, stack) for ante, stack in zip(antes, record.stacks, strict=True)):
        raise FieldError(
            "antes", "only some players match the antes; write ante_trimming_status = false"
        )
    return Stakes(antes, blinds, antes_are_dead=False).by_position()  # Back in PHH's order.


def _posted_blinds(stacks: Sequence[int], stakes: Stakes) -> list[int]:
    """Cut each blind, by position and keeping its sign, to what the ante leaves of the stack."""
    posted = []
    for stack, ante, blind in zip(stacks, stakes.antes, stakes.blinds, strict=True):
        chips_left = max(0, stack - ante)
        paid = min(abs(blind), chips_left)
        posted.append(paid if blind > 0 else -paid)
    return posted


def _openings(record: Record) -> Iterator[Opening]:
    """Yield each choice of who acts first and of the bet that they face, the usual one first."""
    stakes = _trimmed_stakes(record)
    blinds = stakes.by_position().blinds
    players = len(blinds)
    usual_first = first_to_act(blinds) % players
    full_blind = max(map(abs, blinds))
    yield Opening(stakes, usual_first, full_blind)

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
                yield Opening(stakes, first, blind, tuple(differences))


def _settle(referee: Referee) -> None:
    """Pay the recorded winnings, or else what the known cards decide. No winner is guessed."""
    hand = referee.hand
    if hand.stage is Stage.SHOWDOWN:
        hand.show_known_hands()
    if referee.record.winnings:
        pay_as_recorded(referee)
    elif hand.stage is Stage.SHOWDOWN:
        names = listing([f"p{player + 1}" for player in hand.unknown_claimants], "and")
        if hand.known_hands_decide:
            hand.pay_known_hands()
            referee.notes.append(f"the cards of {names} are not shown, and lose to any that are")
        else:
            missing = f"the cards of {names} are" if names else "part of the board is"
            referee.notes.append(f"{missing} unknown, so the history does not say who won")


def _winnings_in_finishing_stacks(referee: Referee, fields: Fields) -> list[Amount] | None:
    """Return the winnings that the finishing stacks show, if they are not what was paid.

    That is so after a rake, or a showdown whose cards are unknown. Any other difference raises.
    """
    hand, record = referee.hand, referee.record
    has_ended = hand.stage in (Stage.SHOWDOWN, Stage.OVER)
    if "finishing_stacks" not in fields or not has_ended:
        return None
    stacks = list(record.all_amounts(hand.betting.stacks))
    if stacks == fields["finishing_stacks"]:
        return None
    recorded = amounts(fields, "finishing_stacks", len(stacks))
    if UNKNOWN_STACK in stacks + recorded:
        return None
    with localcontext(EXACT):
        gaps = list(map(sub, recorded, stacks))
        wins = [event for event in hand.log.with_secrets() if type(event) is Won]
        is_shared = len({win.seat for win in wins}) > 1
        if not sum(gaps) and max(map(abs, gaps)) <= is_shared * len(hand.final_pots) * record.unit:
            return None  # Only odd chips differ, which houses share out in their own ways.
        winnings = gaps
        for win in wins:
            winnings[win.seat] += record.amount(win.amount)
    if record.winnings or min(winnings) < 0 or not any(winnings):
        paid = ", ".join(map(record.text, hand.betting.stacks))
        raise FieldError(
            "finishing_stacks", f"it does not add up: its finishing_stacks should be {paid}"
        )
    return winnings
