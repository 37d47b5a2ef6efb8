"""Reading Open Hand History (version 1.4), whose files hold a JSON object for each hand."""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from deckkit._support.checks import quote
from deckkit.errors import FormatError
from deckkit.poker._histories.faults import HistoryError
from deckkit.poker._histories.parsed_hands import ParsedHand, unreadable
from deckkit.poker._histories.phh_fields import checked_amount
from deckkit.poker._histories.record import EXACT, MOST_PLACES
from deckkit.poker._histories.rooms.site_hand import Entry, Game, Kind, SiteHand, Step, Total
from deckkit.poker._histories.rooms.tally import tallied
from deckkit.poker._histories.setting import setting_of

START = re.compile(r'\{\s*"ohh"')

_DECODER = json.JSONDecoder(parse_float=Decimal)
_GAMES = {"Holdem": "T", "Omaha": "O", "OmahaHiLo": "O/8"}
_LIMITS = {"NL": "N", "PL": "P", "FL": "F"}
_CARDS_BEFORE = {"Flop": 0, "Turn": 3, "River": 4}
_KINDS: dict[str, Kind] = {
    "Dealt Cards": "dealt",
    "Shows Cards": "show",
    "Mucks Cards": "muck",
    "Post Ante": "ante",
    "Post SB": "small blind",
    "Post BB": "big blind",
    "Straddle": "straddle",
    "Post Dead": "dead blind",
    "Post Extra Blind": "late blind",
    "Fold": "fold",
    "Check": "check",
    "Bet": "bet",
    "Raise": "bet",  # Its amount, too, is what the player adds.
    "Call": "call",
    "Add to Pot": "cash drop",
    "Added Chips": "nothing",
    "Sits Down": "nothing",
    "Stands Up": "nothing",
}


def parse(text: str, first_line: int, path: str) -> list[ParsedHand]:
    """Read the text from the start of one hand to that of the next."""
    if not START.match(text):
        return []
    number = "?"
    try:
        try:
            hand = _DECODER.raw_decode(text)[0]["ohh"]
            number = str(hand["game_number"])
            site_hand = _site_hand(hand, number, first_line)
        except json.JSONDecodeError as error:
            line = first_line + error.lineno - 1
            raise FormatError(f"it is not valid JSON: {error.msg}", line=line) from None
        except FormatError:
            raise
        except KeyError as error:
            raise FormatError(f"it lacks {quote(error.args[0])}") from None
        except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
            raise FormatError(f"a field is not as Open Hand History has it: {error}") from None
        return [tallied(site_hand, first_line, path)]
    except FormatError as fault:
        return [unreadable(number, fault, first_line, path)]


def _amount(holder: Any, key: str) -> int:
    fine = EXACT.scaleb(checked_amount(key, holder.get(key) or 0), MOST_PLACES)
    if fine != int(fine):
        raise FormatError(f"{key} has more than {MOST_PLACES} decimal places")
    return int(fine)


def _site_hand(hand: Any, number: str, line: int) -> SiteHand:
    names = {player["id"]: str(player["name"]) for player in hand["players"]}
    seats = {
        str(player["name"]): (int(player["seat"]), _amount(player, "starting_stack"))
        for player in hand["players"]
    }
    if len(seats) < len(hand["players"]) or "" in seats:
        raise FormatError("each player needs a name of their own")
    game, steps = _game(hand), _steps(hand, names, line)
    pots = hand["pots"]
    for win in (win for pot in pots for win in pot["player_wins"]):
        name, won, cashed = (
            names[win["player_id"]],
            _amount(win, "win_amount"),
            _amount(win, "cashout_amount"),
        )
        if won and cashed:
            raise FormatError(f"{quote(name)} both wins and cashes out, so their result is unsure")
        if won or cashed:
            steps.append((line, name, Entry("collected" if won else "cash-out", won or cashed)))
    fees = sum(_amount(pot, "rake") + _amount(pot, "jackpot") for pot in pots)
    total = Total(sum(_amount(pot, "amount") for pot in pots), fees)
    time = datetime.fromisoformat(hand["start_date_utc"])
    if time.tzinfo:
        time = time.astimezone(UTC).replace(tzinfo=None)
    table, size = str(hand.get("table_name", "")), int(hand.get("table_size") or 0)
    button = int(hand["dealer_seat"])
    return SiteHand(number, game, time, "UTC", table, size, button, seats, steps, total, line)


def _game(hand: Any) -> Game:
    kind, limit = hand["game_type"], hand["bet_limit"]["bet_type"]
    if kind not in _GAMES or limit not in _LIMITS:
        reason = f"it is {quote(f'{limit} {kind}')}, but only hold'em and Omaha are read from OHH"
        raise HistoryError(reason, "game not read")
    variant = _LIMITS[limit] + _GAMES[kind]
    fields: dict[str, object] = {"variant": variant, "venue": str(hand["site_name"])}
    if hand.get("tournament"):
        fields["event"] = (
            f"Tournament #{hand.get('tournament_info', {}).get('tournament_number', '')}"
        )
    else:
        fields["currency"] = str(hand["currency"])
    stakes = _amount(hand, "small_blind_amount"), _amount(hand, "big_blind_amount")
    if limit == "FL":
        stakes = stakes[1], 2 * stakes[1]
    return Game(variant, stakes, _amount(hand["bet_limit"], "bet_cap"), fields, setting_of(fields))


def _steps(hand: Any, names: dict[object, str], line: int) -> list[Step]:
    steps: list[Step] = []
    times_dealt = Counter[str]()
    runs: defaultdict[int, tuple[str, ...]] = defaultdict(tuple)
    for betting_round in hand["rounds"]:
        street = betting_round["street"]
        if street in _CARDS_BEFORE:
            # A street that comes again is that of a further run, as are the streets after it.
            times_dealt[street] += 1
            run = times_dealt[street] - 1
            earlier = runs[run] or runs[0][: _CARDS_BEFORE[street]]
            cards = _cards(betting_round)
            runs[run] = earlier + cards
            entry = Entry("board", cards=cards, earlier_cards=earlier, run=str(run or ""))
            steps.append((line, "", entry))
        for action in betting_round["actions"]:
            kind = _KINDS.get(action["action"])
            if kind is None:
                raise FormatError(f"{quote(action['action'])} is not an action that deckkit knows")
            if kind != "nothing":
                name = "" if kind == "cash drop" else names[action["player_id"]]
                amount, is_all_in = _amount(action, "amount"), bool(action.get("is_allin"))
                steps.append((line, name, Entry(kind, amount, None, is_all_in, _cards(action))))
    return steps


def _cards(holder: Any) -> tuple[str, ...]:
    return tuple(map(str, holder.get("cards") or ()))
