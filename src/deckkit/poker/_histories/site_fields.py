"""Turning a site's hand into the fields of PHH, so that it is replayed like any other.

What PHH has no field for goes into one whose name starts with an underscore, as PHH allows. The
``finishing_stacks`` are worked out here from the text alone, and a replay must arrive at them.
"""

from __future__ import annotations

import decimal
from typing import NamedTuple

from deckkit._support.checks import plural, quote
from deckkit.errors import FormatError
from deckkit.poker._histories.parsed_hands import ParsedHand, Source, fingerprint
from deckkit.poker._histories.phh_fields import EXACT, Amount
from deckkit.poker._histories.site_header import HAND_START
from deckkit.poker._histories.site_text import SiteHand, SitePlayer, Step

_UNKNOWN_CARD = "??"
_PHH_VERBS = {"folds": "f", "checks": "cc", "calls": "cc"}


class _ForcedBets(NamedTuple):
    """By position: what the players were asked for, and what the text says that they paid."""

    antes: list[Amount]
    blinds: list[Amount]
    dead_blinds: list[Amount]
    paid_live: list[Amount]
    paid_dead: list[Amount]
    big_blind: Amount


def parse_site_hand(text: str, first_line: int, path: str | None) -> ParsedHand:
    """Read a hand that starts with its header. A fault is kept with the hand, and not raised."""
    start = HAND_START.match(text)
    name = start[2] if start else "?"
    try:
        with decimal.localcontext(EXACT):
            hand = SiteHand(text, first_line)
            fields, action_lines = _fields_of(hand)
    except FormatError as fault:
        placed = FormatError(fault.reason, line=fault.line or first_line)
        return ParsedHand(name, {}, Source("", first_line, path), placed)
    source = Source("", first_line, path, action_lines, hand.total_line)
    return ParsedHand(name, fields, source, fingerprint=fingerprint(fields))


def _fields_of(hand: SiteHand) -> tuple[dict[str, object], list[int | None]]:
    """Return the fields, and the line of each action that has one."""
    if hand.total_pot is None:
        raise FormatError("it is cut off: there is no summary with its total pot")
    if hand.table is None:
        raise FormatError("no line gives its table and its button")
    players = _in_order_of_play(hand, button=int(hand.table[3]))
    forced = _forced_bets(hand, players)
    actions, lines, put_in = _actions(hand, players, forced)
    unawarded = _unawarded(hand, players, put_in)

    # Heads-up, PHH lists the forced bets from the small blind on, and that is the button.
    in_order_of_blinds = slice(None, None, -1 if len(players) == 2 else 1)
    header = hand.header
    bet_sizes = {"min_bet": forced.big_blind}
    if header.variant.startswith("F"):
        bet_sizes = {"small_bet": forced.big_blind, "big_bet": 2 * forced.big_blind}
    fields: dict[str, object] = {
        "variant": header.variant,
        "ante_trimming_status": sum(ante > 0 for ante in forced.antes) != 1,
        "antes": forced.antes[in_order_of_blinds],
        "blinds_or_straddles": forced.blinds[in_order_of_blinds],
        **bet_sizes,
        "starting_stacks": [player.stack for player in players],
        "actions": actions,
        **header.fields,
        "table": hand.table[1],
        "seats": [player.seat for player in players],
        "players": [player.name for player in players],
        "winnings": [player.collected for player in players],
        "finishing_stacks": [
            player.stack - paid + player.collected + player.cash_out
            for player, paid in zip(players, put_in, strict=True)
        ],
        "_rake": hand.fees,
    }
    cash_outs = [player.cash_out for player in players]
    if_present = {
        "seat_count": int(hand.table[2] or 0),
        "_cap": header.cap,
        "_cash_drop": hand.cash_drop,
        "_dead_blinds": forced.dead_blinds if any(forced.dead_blinds) else None,
        "_cash_outs": cash_outs if any(cash_outs) else None,
        "_unawarded": unawarded,
        "_other_boards": ["".join(cards) for run, cards in hand.boards.items() if run != "FIRST"],
    }
    return fields | {key: value for key, value in if_present.items() if value}, lines


def _in_order_of_play(hand: SiteHand, button: int) -> list[SitePlayer]:
    """List those who were dealt in from the button's left. Each of them posts or acts."""
    for player in hand.players.values():
        if not player.takes_part and (player.collected or player.returned):
            raise FormatError(f"{quote(player.name)} is paid, but takes no part in it")
    players = [player for player in hand.players.values() if player.takes_part]
    if len(players) < 2:
        raise FormatError(f"it has {plural(len(players), 'player')}")
    return sorted(players, key=lambda player: (player.seat <= button, player.seat))


def _forced_bets(hand: SiteHand, players: list[SitePlayer]) -> _ForcedBets:
    position_of = {player.name: position for position, player in enumerate(players)}
    posts = [(position_of[post.player.name], post) for post in hand.posts if post.player]
    big_post = next((post for _, post in posts if post.kind == "big"), None)
    big_blind = _big_blind(hand, big_post)
    full_ante = max((post.amount for _, post in posts if post.kind == "ante"), default=0)
    antes, blinds, dead_blinds, paid_live, paid_dead = (_zeros(len(players)) for _ in range(5))

    for position, post in posts:
        amount = post.amount
        if post.kind == "ante":
            antes[position] = full_ante if post.is_all_in else amount
            paid_dead[position] += amount
            continue
        is_small_blind = post.kind == "small" and (
            big_post is None
            or post.line < big_post.line
            or players[(position + 1) % len(players)] is big_post.player
        )
        dead: Amount = 0
        if post is big_post:
            blinds[position] = big_blind
        elif is_small_blind or post.kind == "straddle":
            blinds[position] = amount
        elif post.kind in ("small", "dead"):
            dead = amount
        else:  # A player who has just come, or come back, posts out of turn.
            dead = max(0, amount - big_blind)
            blinds[position] = -(amount - dead)
        dead_blinds[position] += dead
        paid_dead[position] += dead
        if amount > dead:
            paid_live[position] = amount - dead  # A straddle includes any blind under it.
    return _ForcedBets(antes, blinds, dead_blinds, paid_live, paid_dead, big_blind)


def _zeros(count: int) -> list[Amount]:
    return [0] * count


def _big_blind(hand: SiteHand, post: Step | None) -> Amount:
    """Return the big blind in full, even if its player was short."""
    if post is not None and not post.is_all_in:
        return post.amount
    small, big = hand.header.stakes
    # At fixed limit the stakes are the bets, unless a small blind shows that they are the blinds.
    small_blinds = [other.amount for other in hand.posts if other.kind == "small"]
    return small if hand.header.variant.startswith("F") and small not in small_blinds else big


def _actions(
    hand: SiteHand, players: list[SitePlayer], forced: _ForcedBets
) -> tuple[list[str], list[int | None], list[Amount]]:
    """Return the actions, the line of each, and what the text has each player put in."""
    position_of = {player.name: position for position, player in enumerate(players)}
    size = hand.header.hole_cards
    actions = [f"d dh p{number} {_hole(player, size)}" for number, player in enumerate(players, 1)]
    lines: list[int | None] = [None] * len(actions)
    bets = forced.paid_live.copy()
    put_in = [
        dead + live - player.returned
        for dead, live, player in zip(forced.paid_dead, bets, players, strict=True)
    ]
    after_betting = len(actions)
    is_preflop = True
    folded = set()
    showdown: dict[int, Step] = {}
    for step in hand.steps:
        if step.player is None:
            actions.append(f"d db {step.cards}")
            lines.append(step.line)
            bets = _zeros(len(players))
            is_preflop = False
            continue
        position = position_of.get(step.player.name)
        if position is None:
            continue
        if step.kind in ("shows", "mucks"):
            showdown.setdefault(position, step)
            continue
        if step.raised_by is not None:
            _check_raise(step, bets[position], max(bets), forced.big_blind if is_preflop else 0)
        paid = step.amount - bets[position] if step.kind == "raises" else step.amount
        bets[position] += paid
        put_in[position] += paid
        verb = _PHH_VERBS.get(step.kind) or f"cbr {decimal.Decimal(bets[position]):f}"
        actions.append(f"p{position + 1} {verb}")
        lines.append(step.line)
        after_betting = len(actions)
        if step.kind == "folds":
            folded.add(position)

    # PHH has hands shown as soon as the betting is over, wherever a site writes them.
    is_contested = len(players) - len(folded) > 1
    for position, step in showdown.items():
        player = players[position]
        if position in folded or not is_contested:
            continue
        if player.collected or len(step.cards.split()) == size:
            actions.insert(after_betting, f"p{position + 1} sm {_hole(player, size)}")
            lines.insert(after_betting, step.line)
            after_betting += 1
        else:  # To show only some cards is to give up.
            actions.append(f"p{position + 1} sm")
            lines.append(step.line)
    return actions, lines, put_in


def _check_raise(step: Step, own_bet: Amount, largest_bet: Amount, big_blind: Amount) -> None:
    """Refuse a raise whose two amounts disagree.

    The first counts from the largest bet, from a short big blind in full, or, in hands that a
    converter wrote, from the player's own bet.
    """
    counted_from = step.amount - (step.raised_by or 0)
    if counted_from not in (largest_bet, max(largest_bet, big_blind), own_bet):
        raise FormatError(
            f"it does not add up: the bet is {largest_bet}, so a raise of {step.raised_by} is not "
            f"to {step.amount}",
            line=step.line,
        )


def _hole(player: SitePlayer, size: int) -> str:
    if len(player.cards) > size:
        raise FormatError(
            f"{quote(player.name)} has more than {size} cards: {' '.join(player.cards)}"
        )
    return "".join(player.cards) + _UNKNOWN_CARD * (size - len(player.cards))


def _unawarded(hand: SiteHand, players: list[SitePlayer], put_in: list[Amount]) -> Amount:
    """Check the total pot, and return what the house kept because its winner had cashed out."""
    pot = sum(put_in) + hand.cash_drop
    if pot != hand.total_pot:
        raise FormatError(
            f"it does not add up: the bets come to {pot}, but its total pot is {hand.total_pot}",
            line=hand.total_line,
        )
    left_over = pot - hand.fees - sum(player.collected for player in players)
    if left_over < 0 or (left_over and not any(player.cash_out > 0 for player in players)):
        raise FormatError(
            f"it does not add up: its total pot is {pot}, but the winnings and fees come to "
            f"{pot - left_over}",
            line=hand.total_line,
        )
    return left_over
