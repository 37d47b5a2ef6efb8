"""A site's hand as the fields of PHH.

What PHH has no field for goes into one whose name starts with an underscore, as PHH allows.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from operator import add

from deckkit.poker._histories.phh_fields import posted_small_blind
from deckkit.poker._histories.record import Record
from deckkit.poker._histories.rooms.site_hand import Game, SiteHand
from deckkit.poker._play.rules import least_bet

_PLAIN_NUMBER = re.compile(r"0|[1-9][0-9]{0,39}")


class SiteFields(Mapping[str, object]):
    """The fields, which are made when one is first asked for, since a replay needs none."""

    def __init__(self, hand: SiteHand, game: Game, record: Record) -> None:
        self._hand, self._game, self._record = hand, game, record

    def __getitem__(self, key: str) -> object:
        return self._fields[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def __repr__(self) -> str:
        return repr(self._fields)

    @cached_property
    def _fields(self) -> dict[str, object]:
        hand, record = self._hand, self._record
        number = hand.number
        return {
            "variant": self._game.variant,
            **_stakes(record),
            "starting_stacks": list(record.all_amounts(map(add, record.stacks, record.held_back))),
            "actions": list(map(" ".join, record.actions)),
            **self._game.fields,
            "hand": int(number) if _PLAIN_NUMBER.fullmatch(number) else number,
            **_time(hand),
            "table": hand.table,
            **({"seat_count": hand.seat_count} if hand.seat_count else {}),
            "seats": [hand.seats[name][0] for name in record.names],
            "players": record.names.copy(),
            "winnings": list(record.all_amounts(record.winnings)),
            **_terms(record),
        }


def _stakes(record: Record) -> dict[str, object]:
    rules, stakes = record.rules, record.stakes
    fields: dict[str, object] = {
        "ante_trimming_status": not stakes.antes_are_dead,
        "antes": list(record.all_amounts(stakes.antes)),
    }
    if rules.variant.has_bring_in:
        fields["bring_in"] = record.amount(rules.bring_in)
    else:
        fields["blinds_or_straddles"] = list(record.all_amounts(stakes.blinds))
    small_bet = record.amount(least_bet(rules))
    if rules.limit == "fixed-limit":
        return fields | {"small_bet": small_bet, "big_bet": record.amount(least_bet(rules, -1))}
    return fields | {"min_bet": small_bet}


def _time(hand: SiteHand) -> dict[str, object]:
    time = hand.time
    if time is None:
        return {}
    zone = {"time_zone_abbreviation": hand.time_zone} if hand.time_zone else {}
    return {"year": time.year, "month": time.month, "day": time.day, "time": time.time(), **zone}


def _terms(record: Record) -> dict[str, object]:
    terms = record.site_terms
    if terms is None:
        return {}
    fields: dict[str, object] = {
        "finishing_stacks": list(record.all_amounts(terms.finishing_stacks)),
        "_rake": record.amount(terms.rake),
    }
    if terms.small_blind != posted_small_blind(record.stakes.blinds):
        fields["_small_blind"] = record.amount(terms.small_blind)
    if_present = {
        "_cap": record.amount(max(record.stacks) if any(record.held_back) else 0),
        "_cash_drop": record.amount(terms.cash_drop),
        "_dead_blinds": any(terms.dead_blinds) and list(record.all_amounts(terms.dead_blinds)),
        "_cash_outs": any(terms.cash_outs) and list(record.all_amounts(terms.cash_outs)),
        "_unawarded": record.amount(terms.unawarded),
        "_other_boards": terms.other_boards.copy(),
        "_bomb_pot": terms.is_bomb_pot,
    }
    return fields | {key: value for key, value in if_present.items() if value}
