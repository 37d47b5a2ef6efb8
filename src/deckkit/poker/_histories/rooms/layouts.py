"""How each room writes a hand: tables of patterns, which ``text_files`` reads by.

A pattern matches a whole line, or all that follows a player's name. Its ``{fields}`` are those of
``_FIELDS``. The first pattern that matches decides.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TypeAlias

from deckkit.poker._histories.rooms.site_hand import Kind

_SIGN_BEFORE = r"(?:Rs\. ?|[^\d\s()/-]{0,4})"
_NUMBER = r"\d[\d,]{0,24}(?:\.\d{1,8})?"
_SIGN_AFTER = r"[^\d\s()/.,|]{0,3}"
AMOUNT = f"{_SIGN_BEFORE}({_NUMBER}){_SIGN_AFTER}"
"""A number with any sign of a currency. The group is the number."""

_FIELDS = {
    "{name}": r"(?P<name>.+)",
    "{amount}": f"{_SIGN_BEFORE}(?P<amount>{_NUMBER}){_SIGN_AFTER}",
    "{by}": f"{_SIGN_BEFORE}(?P<by>{_NUMBER}){_SIGN_AFTER}",
    "{all in}": r"(?P<all_in> and is all-in| and has reached the .+ cap)?",
    "{cards}": r"\[(?P<cards>[^\[\]]{0,40})\]",
    "{earlier cards}": r"(?:\[(?P<earlier>(?:[2-9TJQKA][cdhs] ?|X ?){1,7})\] ?)?",
    "{discards}": r"(?P<discards>\d)",
    "{stars}": r"\*\*\*",
}

Patterns: TypeAlias = tuple[tuple[re.Pattern[str], Kind], ...]


def _compiled(table: Mapping[str, Kind]) -> Patterns:
    def expanded(pattern: str) -> str:
        return re.sub(r"\{[a-z ]+\}", lambda field: _FIELDS[field[0]], pattern)

    return tuple((re.compile(expanded(pattern)), kind) for pattern, kind in table.items())


class Layout:
    """One way to write hands, which several rooms may share."""

    def __init__(
        self,
        *,
        heading: str,
        table: str,
        after_name: str,
        deeds: Mapping[str, Kind],
        lines: Mapping[str, Kind],
        site: str = "",
        wins_in_summary: bool = False,
    ) -> None:
        self.heading = re.compile(heading)
        """Starts a hand. It has the group ``number``, and perhaps ``site`` and ``event``."""
        self.table = re.compile(table)
        """The table's name, its size and the button's seat."""
        self.after_name = after_name
        self.deeds = _compiled(deeds)
        """What may follow a seated player's name. Any other deed that has a number is refused."""
        self.lines = _compiled(lines)
        """The other lines that matter. Any that is left out is passed over."""
        self.site = site
        self.wins_in_summary = wins_in_summary
        """Whether a hand in which no one "collected" has its winner in the summary alone."""


_SIZE_AND_BUTTON = r"(?: (\d\d?)-[Mm]ax)?(?:.*Seat #?(\d{1,9}) is the button)?"

_DEEDS: dict[str, Kind] = {
    r"folds(?: {cards})?(?: \(\w+\))?": "fold",
    r"checks(?: \(\w+\))?": "check",
    r"calls {amount}{all in}": "call",
    r"bets {amount}{all in}": "bet",
    r"raises {by} to {amount}{all in}": "raise",
    r"shows {cards}.*": "show",
    r"mucks(?: hand)?(?: {cards})?": "muck",
    r"posts (?:the )?ante {amount}{all in}": "ante",
    r"posts (?:the )?small blind {amount}{all in}": "small blind",
    r"posts (?:the )?(?:big|button) blind {amount}{all in}": "big blind",
    r"(?:posts straddle|straddles?) {amount}{all in}": "straddle",
    r"(?:brings in for|brings in|bring-in) {amount}{all in}": "bring-in",
    r"discards? {discards} cards?(?: {cards})?": "draw",
    r"stands pat.*": "draw",
}
_COLLECTED = r"collected {amount} from (?:the )?(?:main |side )?pot(?:[- ]\d+|\((?:HI|LO)\))*"
_COMINGS_AND_GOINGS = r"(?:finished|wins the tournament|joins|re-?buys|adds|sits|waits|will be) .*"
_LINES: dict[str, Kind] = {
    r"Dealt to (?P<name>.+?) {earlier cards}{cards}": "dealt",
    r"{stars} (?:FIRST |(?P<run>SECOND|THIRD) )?(?:FLOP|TURN|RIVER) {stars}"
    r" *{earlier cards}{cards}": "board",
    r"Uncalled bet \({amount}\) returned to {name}": "returned",
    r"{stars} (?:[4-7]th STREET|FOURTH|FIFTH|SIXTH|SEVENTH|RIVER) {stars}": "stud street",
    r"Hand cancelled": "cancelled",
}

POKERSTARS = Layout(
    # Another room's name could be anything, so its heading must go on as a heading does.
    heading=(
        r"(?P<site>(?i:PokerStars)[\w .]{0,30}?|Poker"
        r"|[A-Z0-9][\w.]{0,20}(?: \w{1,12}){0,5}?(?= \w+ #\w+:.*\d/.?\d))"
        r" (?i:Hand|Game) #(?P<number>\w{1,40})"
    ),
    table=rf"\n[ \t]*Table (?:ID )?'(.*)'{_SIZE_AND_BUTTON}",
    after_name=": ",
    deeds={
        **_DEEDS,
        r"posts small & big blinds {amount}{all in}": "late blind",
        r"posts (?:missed|dead) blind {amount}{all in}": "dead blind",
        r"cashed out the hand for {amount}(?: \|.*)?": "cash-out",
        r"Table deposit .*": "nothing",
        # The rest are GGPoker's.
        r"Bet & Muck {amount}{all in}": "bet",
        r"Bet & Muck folds": "muck",
        r"(?i)receives cashout \({amount}\)": "cash-out",
        r"(?i)pays cashout risk \({amount}\)": "premium",
        r"(?i)gets? an all-in insurance \(premium .*": "nothing",  # Later lines settle it.
        r"(?i)pays? (?:premium of )?all-in insurance(?: premium)? \({amount}\)": "premium",
        r"(?i)gets? (?:compensation for )?all-in insurance(?: compensation)?"
        r" \({amount}\)": "cash-out",
    },
    lines={
        **_LINES,
        r'.+ said, ".*': "nothing",
        rf"{{name}} {_COLLECTED}": "collected",
        r"{name} cashed out the hand for {amount}(?: \|.*)?": "cash-out",
        r"{name} shows {cards}.*": "show",
        r"(?:Cash Drop to Pot ?: total|STP added:) {amount}": "cash drop",
    },
)

WINAMAX = Layout(
    site="Winamax",
    heading=(
        r"Winamax Poker - (?:(?P<event>Tournament \".{0,200}\")|.{0,40}?).{0,80}?"
        r" - HandId: #(?P<number>[\d-]{1,60})"
    ),
    table=rf"\n[ \t]*Table: '(.*)'{_SIZE_AND_BUTTON}",
    after_name=" ",
    deeds={
        **_DEEDS,
        r"posts small blind {amount}{all in} out of position": "dead blind",
        r"posts big blind {amount}{all in} out of position": "late blind",
        _COLLECTED: "collected",
        _COMINGS_AND_GOINGS: "nothing",
    },
    lines={**_LINES, r"(?:Escape|Hold-up) to Pot ?: total {amount}": "cash drop"},
)

WPN = Layout(
    site="WPN",
    heading=r"(?:Game )?Hand #(?P<number>\d{1,40})(?= - .*Limit\))",
    table=r"\n[ \t]*(?:Table )?'?(.*?)'? (\d\d?)-max Seat #(\d\d?) is the button",
    after_name=" ",
    deeds={
        **_DEEDS,
        r"posts (?:dead )?{amount}{all in}": "late blind",
        r"caps {amount}": "cap",
        _COLLECTED: "collected",
        _COMINGS_AND_GOINGS: "nothing",
    },
    lines={**_LINES, r"(?:Main pot|Side pot\(\d+\)) .*\| Rake .*": "nothing"},
    wins_in_summary=True,
)

LAYOUTS = (POKERSTARS, WINAMAX, WPN)
