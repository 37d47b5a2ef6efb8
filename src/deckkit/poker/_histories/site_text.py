"""Reading the lines of one hand from PokerStars or GGPoker, which write much alike.

Names can hold anything, even ": ", so a line is an action only if it starts with a seat's name.
Chat and comings and goings are skipped. Nothing that moves money is: an action that is not known
is refused, and ``site_fields`` then checks the sums.
"""

from __future__ import annotations

import re
from typing import NamedTuple

import attrs

from deckkit._support.checks import quote
from deckkit.errors import FormatError
from deckkit.poker._histories.phh_fields import Amount
from deckkit.poker._histories.site_header import AMOUNT, Header, read_amount, read_header

_SEAT = re.compile(
    rf"Seat (\d\d?): (.+) \({AMOUNT}(?: in chips)?(?:, [^()]*)?\)(?: [^()]*(?:\(.*\))?)?"
)
_TABLE = re.compile(r"Table '(.*)'(?: (\d\d?)-max)?.*Seat #(\d\d?) is the button")
_STREET = re.compile(r"\*\*\* (?:(FIRST|SECOND|THIRD) )?(?:FLOP|TURN|RIVER) \*\*\* *\[")
_CARDS = re.compile(r"\[([^\[\]]{0,40})\]")
_DEALT = re.compile(r"Dealt to (.+) \[([^\[\]]+)\]")
_RETURNED = re.compile(rf"Uncalled bet \({AMOUNT}\) returned to (.+)")
_COLLECTED = re.compile(rf"(.+) collected {AMOUNT} from (?:the )?(?:main |side )?pot(?:[- ]\d+)?")
_CASHED_OUT = re.compile(rf"(.+?):? cashed out the hand for {AMOUNT}(?: \|.*)?")
_CASH_DROP = re.compile(rf"Cash Drop to Pot ?: total {AMOUNT}")
_TOTAL = re.compile(rf"Total pot {AMOUNT}")
_FEE = re.compile(rf"\| [A-Za-z ]+ {AMOUNT}")
_SUMMARY_CARDS = re.compile(r"Seat (\d\d?): .* (?:showed|mucked) \[([^\[\]]+)\]")
_WAGER = re.compile(
    rf"(calls|bets|raises {AMOUNT} to|straddles?|posts [a-z &]+?) {AMOUNT}"
    r"( and is all-in| and has reached the \S+ cap)?"
)
_SIDE_PAYMENT = re.compile(
    r"(?i)(?:(pays cashout risk|pays? (?:premium of )?all-in insurance(?: premium)?)"
    r"|receives cashout|gets? (?:compensation for )?all-in insurance(?: compensation)?)"
    rf" \({AMOUNT}\)"
)
_BETTING_VERB = re.compile(r": (?:folds|checks|calls|bets|raises|posts)\b")
_POSTS = {
    "posts the ante": "ante",
    "posts ante": "ante",
    "posts small blind": "small",
    "posts big blind": "big",
    "posts button blind": "straddle",
    "posts small & big blinds": "small and big",
    "posts missed blind": "dead",
    "posts dead blind": "dead",
    "posts straddle": "straddle",
    "straddle": "straddle",
    "straddles": "straddle",
}


@attrs.define
class SitePlayer:
    name: str
    seat: int
    stack: Amount
    cards: list[str] = attrs.Factory(list)
    """All that the text reveals, wherever it does."""
    takes_part: bool = False
    returned: Amount = 0
    collected: Amount = 0
    cash_out: Amount = 0
    """What the house paid the player, or took from them, outside the pot."""


class Step(NamedTuple):
    """A forced bet, a decision or a street of the board."""

    line: int
    player: SitePlayer | None
    kind: str
    amount: Amount = 0
    is_all_in: bool = False
    cards: str = ""
    raised_by: Amount | None = None


class SiteHand:
    """What one hand's text says, in its own order and amounts."""

    def __init__(self, text: str, first_line: int) -> None:
        self.players: dict[str, SitePlayer] = {}
        self.posts: list[Step] = []
        self.steps: list[Step] = []
        self.boards: dict[str, list[str]] = {}
        """By the word for each run, such as ``"SECOND"``, its whole board."""
        self.table: re.Match[str] | None = None
        self.cash_drop: Amount = 0
        self.total_pot: Amount | None = None
        self.fees: Amount = 0
        self.total_line = first_line
        self._line = first_line
        header, *lines = text.split("\n")
        try:
            self.header: Header = read_header(header.strip())
            read = self._read_seating
            for self._line, line in enumerate(lines, first_line + 1):
                line = line.strip()
                if line.startswith("*** SUMMARY"):
                    read = self._read_summary
                elif line.startswith("*** HOLE CARDS"):
                    read = self._read_play
                elif line:
                    read(line)
        except FormatError as error:
            raise FormatError(error.reason, line=self._line) from None

    def _read_seating(self, line: str) -> None:
        if line.startswith("Seat ") and (seat := _SEAT.fullmatch(line)):
            if seat[2] in self.players:
                raise FormatError(f"two seats have the name {quote(seat[2])}")
            self.players[seat[2]] = SitePlayer(seat[2], int(seat[1]), read_amount(seat[3]))
        elif self.table is None and line.startswith("Table "):
            self.table = _TABLE.match(line)
        else:
            self._read_play(line)

    def _read_play(self, line: str) -> None:
        name, _, deed = line.rpartition(": ")
        if name in self.players:
            self._read_deed(self.players[name], deed)
        elif line.startswith("Dealt to "):
            if dealt := _DEALT.fullmatch(line):
                self._reveal(self.players.get(dealt[1]), dealt[2])
        elif street := _STREET.match(line):
            self._read_street(street[1] or "FIRST", _CARDS.findall(line))
        elif not self._read_money(line):
            self._read_other(line)

    def _read_money(self, line: str) -> bool:
        """Read a line that pays someone, and return whether it was one."""
        if ' said, "' in line:
            return False
        if found := _COLLECTED.fullmatch(line):
            self._seated(found[1]).collected += read_amount(found[2])
        elif found := _RETURNED.fullmatch(line):
            self._seated(found[2]).returned += read_amount(found[1])
        elif found := _CASHED_OUT.fullmatch(line):
            self._seated(found[1]).cash_out += read_amount(found[2])
        elif found := _CASH_DROP.fullmatch(line):
            self.cash_drop += read_amount(found[1])
        return found is not None

    def _read_other(self, line: str) -> None:
        """Read an action that has ": " in its own words, and refuse one by a name with no seat."""
        speakers = [name for name in self.players if line.startswith(f"{name}: ")]
        if speakers:
            name = max(speakers, key=len)
            if not line.endswith('"'):  # Or else it is chat, by someone whose name starts the same.
                self._read_deed(self.players[name], line[len(name) + 2 :])
        elif ' said, "' not in line and (verb := _BETTING_VERB.search(line)):
            self._seated(line[: verb.start()])
        elif line == "Hand cancelled":
            raise FormatError("the site cancelled it")

    def _seated(self, name: str) -> SitePlayer:
        if name not in self.players:
            raise FormatError(f"{quote(name)} plays in it, but has no seat")
        return self.players[name]

    def _read_deed(self, player: SitePlayer, deed: str) -> None:
        """Read what follows a player's name and a colon."""
        verb = deed.partition(" ")[0]
        if verb in ("folds", "checks", "shows", "mucks"):
            player.takes_part |= verb in ("folds", "checks")
            cards = _CARDS.search(deed) if "[" in deed else None
            self._reveal(player, cards[1] if cards else "")
            self.steps.append(Step(self._line, player, verb, cards=cards[1] if cards else ""))
        elif wager := _WAGER.fullmatch(deed):
            player.takes_part = True
            amount, is_all_in = read_amount(wager[3]), bool(wager[4])
            if wager[1] in _POSTS:
                self.posts.append(Step(self._line, player, _POSTS[wager[1]], amount, is_all_in))
            elif verb == "posts":
                raise FormatError(f"{quote(deed)} is not a forced bet that deckkit knows")
            else:
                raised_by = read_amount(wager[2]) if wager[2] else None
                self.steps.append(Step(self._line, player, verb, amount, is_all_in, "", raised_by))
        elif payment := _SIDE_PAYMENT.fullmatch(deed):
            player.cash_out += read_amount(payment[2]) * (-1 if payment[1] else 1)
        elif cashed_out := _CASHED_OUT.fullmatch(f"{player.name} {deed}"):
            player.cash_out += read_amount(cashed_out[2])
        elif any(letter.isdigit() for letter in deed):
            raise FormatError(f"{quote(deed)} is not an action that deckkit knows")

    def _reveal(self, player: SitePlayer | None, cards: str) -> None:
        if player is not None:
            player.cards += [card for card in cards.split() if card not in player.cards]

    def _read_street(self, run: str, brackets: list[str]) -> None:
        """Read a street, which lists the board so far and then its own cards."""
        board = " ".join(brackets).split()
        if run == "FIRST":
            before = self.boards.get(run, [])
            if board[: len(before)] != before or len(board) == len(before):
                raise FormatError(f"the board {' '.join(board)} does not follow {' '.join(before)}")
            self.steps.append(Step(self._line, None, "board", cards="".join(board[len(before) :])))
        self.boards[run] = board

    def _read_summary(self, line: str) -> None:
        if total := _TOTAL.match(line):
            self.total_pot, self.total_line = read_amount(total[1]), self._line
            self.fees = sum(map(read_amount, _FEE.findall(line)))
        elif "[" in line and (shown := _SUMMARY_CARDS.match(line)):
            at_seat = (player for player in self.players.values() if player.seat == int(shown[1]))
            self._reveal(next(at_seat, None), shown[2])
