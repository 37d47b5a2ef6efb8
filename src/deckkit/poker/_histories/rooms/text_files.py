"""The one reader of rooms' text, which goes by the tables in ``layouts``.

Names can hold anything, even ": ", so a line is a deed only if it starts with a seat's name. Lines
that no pattern knows are passed over: if one moved chips, the hand will not add up.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from deckkit._support.checks import quote
from deckkit.errors import FormatError
from deckkit.poker._histories.faults import HistoryError
from deckkit.poker._histories.parsed_hands import ParsedHand, unreadable
from deckkit.poker._histories.rooms.headings import read_heading
from deckkit.poker._histories.rooms.layouts import AMOUNT, LAYOUTS, Layout, Patterns
from deckkit.poker._histories.rooms.site_hand import ONE, Entry, SiteHand, Step, Total, read_amount
from deckkit.poker._histories.rooms.tally import tallied

EXPECTED = (
    "expected PHH, Open Hand History, or hands as PokerStars, GGPoker, Winamax or WPN write them"
)

_INDENT = " \t\ufeff"
_NUMBER_SIGN = re.compile(r"#\w")
_LONGEST_START = 400
_SEAT = re.compile(
    rf"\n[ \t]*Seat (\d\d?): (.+) \({AMOUNT}(?: in chips)?(?:, [^()\n]*)?\)"
    r"(?: [^()\n]*(?:\(.*\))?)?[ \t]*(?=\n)"
)
_TOTAL = re.compile(r"Total pot.*")
_POT = re.compile(rf"Total pot:? {AMOUNT}")
_FEE = re.compile(rf"\| ([A-Za-z ]+?):? {AMOUNT}")
_SUMMARY_CARDS = re.compile(r"\n[ \t]*Seat (\d\d?): .* (?:showed|mucked) \[([^\[\]]+)\]")
_SUMMARY_WIN = re.compile(rf"\n[ \t]*Seat (\d\d?): .* and won {AMOUNT}")
_STRANGER = re.compile(r"(.+?):? (?:folds|checks|(?:calls|bets|raises|posts) .*\d.*)")
_UNKNOWN_CARDS = re.compile(r"\bXX?\b", re.IGNORECASE)
_END_OF_SUMMARY = re.compile(r"Total pot.*(?:\s+(?:Seat |Board|FIRST|SECOND|THIRD|Hand was).*)*\s*")
_STAGE_LINE = re.compile(r"\*\* ?[A-Za-z]")
_ANY_SEAT = re.compile(r"^[ \t]*Seat #?\d+:? .{1,100}\d", re.MULTILINE)
_TOURNAMENT_SUMMARY = re.compile(r"(?:PokerStars )?Tournament #|Winamax Poker - Tournament summary")
_NOTHING = Entry("nothing")


def unexpected(text: str) -> str:
    first_line = text.strip().partition("\n")[0]
    if _TOURNAMENT_SUMMARY.match(first_line):
        return "it is a tournament's summary, which has no hands"
    return f"{EXPECTED}, not {quote(first_line)}"


def headings(text: str, start: int, end: int) -> Iterator[int]:
    """Yield the start of each line that begins a hand. Few lines but those have a number sign."""
    for sign in _NUMBER_SIGN.finditer(text, start, end):
        place = sign.start()
        if text[place - 5 : place] == "Seat ":
            continue
        earliest = max(0, place - _LONGEST_START)
        line_start = text.rfind("\n", earliest, place) + 1
        if line_start >= max(start, earliest):
            line = text[line_start : line_start + _LONGEST_START].partition("\n")[0]
            if _layout_of(line.lstrip(_INDENT).replace("\xa0", " ")):
                yield line_start
                start = place


def _layout_of(text: str) -> tuple[Layout, re.Match[str]] | None:
    for layout in LAYOUTS:
        if heading := layout.heading.match(text):
            return layout, heading
    return None


def parse(text: str, first_line: int, path: str) -> list[ParsedHand]:
    """Read the text from one heading to the next: a hand, and perhaps one of an unknown room."""
    text = text.lstrip(_INDENT).replace("\xa0", " ")
    start = _layout_of(text)
    if start is None:
        is_hand = _ANY_SEAT.search(text)
        return [unreadable("?", FormatError(unexpected(text)), first_line, path)] if is_hand else []
    layout, heading = start
    strangers = []
    summary_start = text.find("*** SUMMARY")
    if summary_start >= 0 and _STAGE_LINE.search(text, summary_start + len("*** SUMMARY")):
        summary = _END_OF_SUMMARY.search(text, summary_start)
        if summary and _STAGE_LINE.search(text, summary.end()):
            text, rest = text[: summary.end()], text[summary.end() :]
            strangers = parse(rest, first_line + text.count("\n"), path)
    try:
        hand = tallied(_read_hand(layout, heading, text, first_line), first_line, path)
    except FormatError as fault:
        hand = unreadable(heading["number"], fault, first_line, path)
    return [hand, *strangers]


def _read_hand(layout: Layout, heading: re.Match[str], text: str, first_line: int) -> SiteHand:
    end_of_line = text.find("\n")
    if end_of_line < 0:
        raise HistoryError("it is cut off after its first line", "cut off")
    named = heading.groupdict("")
    game, time, zone = read_heading(
        layout.site or named["site"], named.get("event", ""), text[heading.end() : end_of_line]
    )
    end_of_play = text.rfind("*** SUMMARY")
    if end_of_play < 0:
        end_of_play = len(text)
    first_stage = text.find("\n***", end_of_line, end_of_play) + 1 or end_of_play
    seats: dict[str, tuple[int, int]] = {}
    end_of_seats = end_of_line
    for seat in _SEAT.finditer(text, end_of_line, first_stage):
        number, name, stack = seat.groups()
        if name in seats:
            raise FormatError(f"two seats have the name {quote(name)}")
        seats[name] = int(number), read_amount(stack)
        end_of_seats = seat.end()
    table = layout.table.search(text, end_of_line, end_of_seats)
    name, size, button = table.groups("") if table else ("", "", "")

    line = first_line + text.count("\n", 0, end_of_seats)
    play = text[end_of_seats:end_of_play].split("\n")
    steps = _read_steps(layout, seats, play, line)
    total = _TOTAL.search(text, end_of_play)
    total_line = (
        line + len(play) - 1 + (text.count("\n", end_of_play, total.start()) if total else 0)
    )
    steps += _read_summary(layout, seats, steps, text[end_of_play:], total_line)
    return SiteHand(
        named["number"], game, time, zone, name, int(size or 0), int(button) if button else None,
        seats, steps, _read_total(total[0]) if total else None, total_line,
    )  # fmt: skip


def _read_steps(layout: Layout, names: Collection[str], lines: list[str], first: int) -> list[Step]:
    steps = []
    after_name = layout.after_name
    are_names_plain = after_name not in "\n".join(names)
    number = first
    try:
        for number, line in enumerate(map(str.strip, lines), first):
            name, _, deed = line.partition(after_name)
            if not are_names_plain:
                name = max(
                    (one for one in names if line.startswith(one + after_name)), key=len, default=""
                )
                deed = line[len(name) + len(after_name) :]
            entry = _read_deed(layout, deed) if name in names else None
            if entry is None:
                if not line or (line[-1] != "]" and line.startswith("Dealt to ")):
                    continue  # GGPoker has such a line for every player whose cards are hidden.
                speaker = name
                name, entry = _read_line(layout, line)
                if entry is None:
                    _check_is_harmless(line, speaker in names and deed, names)
                    continue
            if entry is not _NOTHING:
                steps.append((number, name, entry))
    except FormatError as fault:
        raise FormatError(fault.reason, line=number) from None
    return steps


def _check_is_harmless(line: str, deed: str | bool, names: Collection[str]) -> None:
    """Refuse an unknown line that may pay or charge a player outside the pot, or a stranger's."""
    if isinstance(deed, str) and not deed.endswith('"') and any(map(str.isdigit, deed)):
        raise FormatError(f"{quote(deed)} is not an action that deckkit knows")
    stranger = _STRANGER.fullmatch(line)
    if stranger and stranger[1] not in names and not line.endswith('"'):
        raise FormatError(f"{quote(stranger[1])} plays in it, but has no seat")


@lru_cache(maxsize=2**13)
def _read_deed(layout: Layout, deed: str) -> Entry | None:
    return _entry_for(layout.deeds, deed)[1]


@lru_cache(maxsize=2**13)
def _read_line(layout: Layout, line: str) -> tuple[str, Entry | None]:
    name, entry = _entry_for(layout.lines, line)
    is_mere_mark = entry is None and line.startswith("*** ") and line.endswith("***")
    return name, _NOTHING if is_mere_mark else entry


def _entry_for(patterns: Patterns, text: str) -> tuple[str, Entry | None]:
    """Return the name in a text, if its pattern has one, and what the text says."""
    for pattern, kind in patterns:
        if found := pattern.fullmatch(text):
            if kind == "nothing":
                return "", _NOTHING
            field = found.groupdict().get
            amount, by, cards, earlier = (
                field("amount"),
                field("by"),
                field("cards"),
                field("earlier"),
            )
            return field("name", ""), Entry(
                kind,
                read_amount(amount) if amount else 0,
                read_amount(by) if by else None,
                bool(field("all_in")),
                _cards(cards) if cards else (),
                _cards(earlier) if earlier else (),
                int(field("discards") or 0),
                field("run") or "",
            )
    return "", None


def _cards(text: str) -> tuple[str, ...]:
    return tuple((_UNKNOWN_CARDS.sub("??", text) if "X" in text.upper() else text).split())


@lru_cache(maxsize=4096)
def _read_total(line: str) -> Total | None:
    written = _POT.match(line)
    if written is None:
        return None
    pot, rounding = read_amount(written[1]), 0
    if written[0].endswith("k"):
        pot, rounding = 1000 * pot, 5 * ONE
    parts = {name: read_amount(amount) for name, amount in _FEE.findall(line)}
    tax = parts.pop("Tax", 0)
    fees = [amount for name, amount in parts.items() if name not in ("Main pot", "Side pot", "STP")]
    return Total(pot, sum(fees), tax, rounding)


def _read_summary(
    layout: Layout, seats: dict[str, tuple[int, int]], steps: list[Step], summary: str, line: int
) -> list[Step]:
    """Return what only the summary tells: cards that were not shown, and some rooms' winners."""
    entries = []
    if "ed [" in summary:
        seen = _SUMMARY_CARDS.findall(summary)
        entries += [(seat, Entry("seen", cards=_cards(cards))) for seat, cards in seen]
    if layout.wins_in_summary and all(entry.kind != "collected" for _, _, entry in steps):
        wins = _SUMMARY_WIN.findall(summary)
        entries += [(seat, Entry("collected", read_amount(amount))) for seat, amount in wins]
    if not entries:
        return []
    names = {seat: name for name, (seat, _) in seats.items()}
    return [(line, names.get(int(seat), f"Seat {seat}"), entry) for seat, entry in entries]
