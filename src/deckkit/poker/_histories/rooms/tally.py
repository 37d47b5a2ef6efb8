"""Adding up a site's hand, and making its record.

The finishing stacks are worked out here from the text alone, and a replay must arrive at them.
"""

from __future__ import annotations

from functools import lru_cache
from itertools import chain
from math import gcd
from operator import add, sub
from typing import get_args

from deckkit._support.checks import LARGEST_NUMBER, plural, quote
from deckkit.errors import FormatError, RulesError
from deckkit.poker._histories.faults import HistoryError, does_not_add_up
from deckkit.poker._histories.parsed_hands import ParsedHand, Source, site_fingerprint
from deckkit.poker._histories.phh_variants import VARIANTS, game_name
from deckkit.poker._histories.record import MOST_PLACES, Record, SiteTerms, rules_for
from deckkit.poker._histories.rooms.forced_bets import ForcedBets
from deckkit.poker._histories.rooms.site_fields import SiteFields
from deckkit.poker._histories.rooms.site_hand import (
    ONE,
    Entry,
    Game,
    Payment,
    Post,
    SiteHand,
    Total,
    Wager,
    amount_text,
)
from deckkit.poker._histories.rooms.site_play import SitePlay
from deckkit.poker._histories.setting import Setting
from deckkit.poker._play.positions import Stakes
from deckkit.poker._play.rules import MOST_SEATS, Rules
from deckkit.poker._play.variants import Variant

_POSTS = frozenset(get_args(Post))
_PAYMENTS = frozenset(get_args(Payment))
_TAKING_PART = _POSTS.union(get_args(Wager))


class _Payments:
    """What the text pays each position."""

    def __init__(self, players: int) -> None:
        self.returned = [0] * players
        self.collected = [0] * players
        self.cash_outs = [0] * players
        """What the house paid the player, or took from them, outside the pot."""
        self.cash_drop = 0

    def add(self, position: int, entry: Entry) -> None:
        if entry.kind == "collected":
            self.collected[position] += entry.amount
        elif entry.kind == "returned":
            self.returned[position] += entry.amount
        elif entry.kind == "cash drop":
            self.cash_drop += entry.amount
        else:
            self.cash_outs[position] += entry.amount if entry.kind == "cash-out" else -entry.amount


def tallied(hand: SiteHand, first_line: int, path: str) -> ParsedHand:
    """Return a hand that is ready to replay, or raise if its money does not add up."""
    total = _total_of(hand)
    game = _game_as_dealt(hand) if hand.game.variant[1:] in ("O", "O/8") else hand.game
    variant = _streets_of(game.variant)
    names = _in_order_of_play(hand, variant)
    stacks = [hand.seats[name][1] for name in names]
    position_of = {name: position for position, name in enumerate(names)}
    position_of[""] = -1  # The dealer.
    posts, steps, payments = [], [], _Payments(len(names))
    for line, name, entry in hand.steps:
        position = position_of.get(name)
        if position is None:
            if entry.kind in _PAYMENTS:
                place = "takes no part in it" if name in hand.seats else "has no seat"
                raise does_not_add_up(f"{quote(name)} is paid, but {place}", line)
        elif entry.kind in _POSTS:
            posts.append((position, entry))
        elif entry.kind in _PAYMENTS:
            payments.add(position, entry)
        else:
            steps.append((line, position, entry))
    forced = ForcedBets(game, posts, stacks)
    play = SitePlay(variant, names, forced)
    play.follow(steps, payments.collected)

    try:
        record = _record(game, names, stacks, forced, play, payments, total, hand.total_line)
    except RulesError as error:
        raise FormatError(f"its stakes are impossible: {error}") from None
    _, site, *played_for = game.setting
    return ParsedHand(
        hand.number,
        SiteFields(hand, game, record),
        Source("", first_line, path, play.lines, hand.total_line),
        None,
        site_fingerprint(site, hand.number, record),
        record,
        Setting(hand.time, site, *played_for),
    )


def _total_of(hand: SiteHand) -> Total:
    if hand.total is not None:
        return hand.total
    if any(entry.kind == "cancelled" for _, _, entry in hand.steps):
        raise HistoryError("the site cancelled it", "cancelled")
    raise HistoryError("it is cut off: there is no summary with its total pot", "cut off")


def _game_as_dealt(hand: SiteHand) -> Game:
    """Some rooms call any game of Omaha just that, however many cards it has."""
    game = hand.game
    sizes = {len(entry.cards) for _, _, entry in hand.steps if entry.kind in ("dealt", "show")}
    variant = game.variant.replace("O", f"O{max(sizes, default=0)}")
    if variant not in VARIANTS:
        return game
    fields, setting = (
        game.fields | {"variant": variant},
        game.setting._replace(game=game_name(variant)),
    )
    return game._replace(variant=variant, fields=fields, setting=setting)


@lru_cache
def _streets_of(code: str) -> Variant:
    fields = VARIANTS[code]
    return Rules.preset(str(fields["game"])).replace(omaha_cards=fields["omaha_cards"]).variant


def _in_order_of_play(hand: SiteHand, variant: Variant) -> list[str]:
    """List those who were dealt in, from the button's left. Each of them posts or acts."""
    button = 0 if variant.has_bring_in else hand.button
    if button is None:
        raise FormatError("no line gives its table and its button")
    acting = {name for _, name, entry in hand.steps if entry.kind in _TAKING_PART}
    seats = [
        (seat <= button, seat, name) for name, (seat, _) in hand.seats.items() if name in acting
    ]
    if len(seats) < 2 and any(entry.kind == "cancelled" for _, _, entry in hand.steps):
        raise HistoryError("the site cancelled it", "cancelled")
    if not 2 <= len(seats) <= MOST_SEATS:
        raise FormatError(f"it has {plural(len(seats), 'player')}")
    return [name for _, _, name in sorted(seats)]


def _settle(
    matched: list[int], dead_money: int, payments: _Payments, total: Total, line: int
) -> tuple[list[int], int, int]:
    """Return what each player gets back in all, the fees, and what the house kept of a cash-out.

    ``matched`` is what each put in that others had to match.
    """
    *_, second, most = sorted(matched)
    returned, collected = payments.returned, sum(payments.collected)
    pot = sum(matched) + dead_money - sum(returned)
    fees = total.fees
    # A room may write no line for an uncalled bet: it then either stays out of the pot, or is won.
    if not any(returned) and pot - collected - (most - second) in (fees, fees + total.tax):
        returned[matched.index(most)] = most - second
        pot -= most - second
    if pot - collected == fees + total.tax:
        fees += total.tax
    if min(abs(pot - total.pot), abs(pot - fees - total.pot)) > total.rounding:
        detail = (
            f"the bets come to {amount_text(pot)}, but its total pot is {amount_text(total.pot)}"
        )
        raise does_not_add_up(detail, line)
    unawarded = pot - fees - collected
    if unawarded < 0 or (unawarded and max(payments.cash_outs) <= 0):
        detail = f"the winnings and fees come to {amount_text(collected + fees)}"
        raise does_not_add_up(f"its total pot is {amount_text(pot)}, but {detail}", line)
    return list(map(add, returned, payments.collected)), fees, unawarded


def _record(
    game: Game,
    names: list[str],
    stacks: list[int],
    forced: ForcedBets,
    play: SitePlay,
    payments: _Payments,
    total: Total,
    line: int,
) -> Record:
    if min(stacks) <= 0 or max(stacks) > LARGEST_NUMBER * ONE or not forced.big_blind:
        raise FormatError(f"its stacks and stakes must be above 0, and at most {LARGEST_NUMBER:,}")
    antes_are_dead = len(names) - forced.antes.count(0) == 1
    with_antes = list(map(add, play.paid, forced.paid_antes))
    matched = play.paid if antes_are_dead else with_antes
    put_in = list(map(add, with_antes, forced.dead_blinds))
    dead_money = sum(put_in) - sum(matched) + payments.cash_drop
    winnings, fees, unawarded = _settle(matched, dead_money, payments, total, line)
    finishing = list(map(add, map(sub, stacks, put_in), map(add, winnings, payments.cash_outs)))
    *_, second, most = sorted(matched)
    bettor = matched.index(most)
    winnings[bettor] -= most - second  # The engine gives that back by itself.
    if winnings[bettor] < 0:
        raise does_not_add_up(f"{quote(names[bettor])} does not get back an uncalled bet", line)

    small_bet, (smaller, larger) = forced.big_blind, game.stakes
    is_fixed_limit = game.variant.startswith("F")
    big_bet = (larger if smaller == small_bet else 2 * small_bet) if is_fixed_limit else small_bet
    small_blind = smaller if larger == small_bet else 0
    cap = game.cap or play.cap
    # Heads-up, PHH lists the forced bets from the small blind on, and that is the button.
    antes, blinds, _ = Stakes(forced.antes, forced.blinds, antes_are_dead).by_position()
    dead_blinds, cash_outs = forced.dead_blinds, payments.cash_outs
    bring_in, cash_drop = play.bring_in, payments.cash_drop
    singles = [small_bet, big_bet, bring_in, cap, small_blind, fees, cash_drop, unawarded]
    lists = [stacks, finishing, winnings, antes, blinds, dead_blinds, cash_outs, singles]
    places, unit = _unit_for(gcd(ONE, *chain(*lists), *play.raises))
    stacks, finishing, winnings, antes, blinds, dead_blinds, cash_outs, singles = [
        [amount // unit for amount in amounts] if any(amounts) else amounts for amounts in lists
    ]
    small_bet, big_bet, bring_in, cap, small_blind, fees, cash_drop, unawarded = singles
    in_play = [min(stack, cap) for stack in stacks] if cap else stacks
    other_boards = ["".join(board) for run, board in play.boards.items() if run]
    is_bomb_pot = bool(play.boards) and not (any(blinds) or bring_in or play.has_first_round)
    return Record(
        rules_for(game.variant, tuple(antes), tuple(blinds), small_bet, big_bet, bring_in),
        in_play,
        list(map(sub, stacks, in_play)),
        Stakes(antes, blinds, antes_are_dead),
        play.actions,
        winnings,
        SiteTerms(
            fees, cash_drop, unawarded, dead_blinds, cash_outs, finishing, other_boards,
            small_blind, is_bomb_pot,
        ),
        names,
        places,
    )  # fmt: skip


@lru_cache
def _unit_for(common_divisor: int) -> tuple[int, int]:
    """Return the decimal places and the size of a chip: 1, a cent, or less if need be."""
    units = {places: 10 ** (MOST_PLACES - places) for places in (0, *range(2, MOST_PLACES + 1))}
    return next((places, unit) for places, unit in units.items() if common_divisor % unit == 0)
