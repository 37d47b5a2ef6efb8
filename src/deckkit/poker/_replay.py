"""Playing a PHH hand's actions through the same engine that the table uses."""

from __future__ import annotations

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import TypeAlias

import attrs

from deckkit._checks import plural, quote
from deckkit.cards import Cards
from deckkit.errors import DeckkitError, FormatError, IllegalActionError
from deckkit.poker._actions import CALL, FOLD, Call, Fold, RaiseTo
from deckkit.poker._deal import Deal, Stage, Stakes
from deckkit.poker._events import Event
from deckkit.poker._rankings import HIGH
from deckkit.poker._rules import Rules, hole_cards, most_players

Amount: TypeAlias = int | Decimal

VARIANTS = {
    "NT": ("holdem", "no-limit"),
    "FT": ("holdem", "fixed-limit"),
    "PO": ("omaha", "pot-limit"),
}
_ENDLESS = 10**30
_MOST_PLACES = 8
_NUMBER = r"\d{1,15}(?:\.\d{0,15})?|\.\d{1,15}"


@attrs.frozen
class Replay:
    """Where a history's actions lead. Seat 0 is its ``p1``."""

    rules: Rules
    stacks: tuple[Amount, ...]
    """In the history's own amounts. If it stops early, chips at stake are not counted."""
    finished: bool
    events: tuple[Event, ...]
    """With everyone's known cards. Their amounts, and those of the rules, count :attr:`unit`."""
    unit: Amount
    """The smallest unit that the history writes, such as 1 or ``Decimal("0.01")``."""


def amounts(fields: Mapping[str, object], name: str, count: int | None = None) -> list[Amount]:
    """Read a list of amounts, one for each of ``count`` players."""
    values = fields.get(name)
    if not isinstance(values, list | tuple) or count not in (None, len(values)):
        raise FormatError(f"{name} must list an amount for each player, not {quote(values)}")
    return [_amount(name, value) for value in values]


def _amount(name: str, value: object) -> Amount:
    if isinstance(value, float):
        value = Decimal(str(value))
    if (
        isinstance(value, int | Decimal)
        and not isinstance(value, bool)
        and not Decimal(value).is_nan()
    ):
        is_endless = name.endswith("stacks") and value == Decimal("inf")
        if is_endless or (-(10**15) * (name == "blinds_or_straddles") <= value <= 10**15):
            return value
    raise FormatError(f"{name} is missing" if value is None else f"{name} cannot be {quote(value)}")


def action_words(fields: Mapping[str, object]) -> list[list[str]]:
    actions = fields.get("actions")
    if not isinstance(actions, list | tuple) or not all(isinstance(text, str) for text in actions):
        raise FormatError(f"actions must be a list of text, not {quote(actions)}")
    return [text.partition("#")[0].split() for text in actions]


def replay(fields: Mapping[str, object]) -> Replay:
    variant = fields.get("variant")
    if not isinstance(variant, str) or variant not in VARIANTS:
        raise FormatError(f"variant {quote(variant)} is not one of NT, FT and PO")
    stacks, actions = amounts(fields, "starting_stacks"), action_words(fields)
    antes, blinds = (
        amounts(fields, name, len(stacks)) for name in ("antes", "blinds_or_straddles")
    )
    bets = [
        _amount(name, fields.get(name))
        for name in (("small_bet", "big_bet") if variant == "FT" else ("min_bet",))
    ]
    raises = [
        Decimal(words[2])
        for words in actions
        if words[1:2] == ["cbr"] and re.fullmatch(_NUMBER, words[-1]) and len(words) == 3
    ]
    exponents = [
        Decimal(value).as_tuple().exponent for value in (*stacks, *antes, *blinds, *bets, *raises)
    ]
    places = max(0, *(-exponent for exponent in exponents if isinstance(exponent, int)))
    if places > _MOST_PLACES:
        raise FormatError(f"amounts have more than {_MOST_PLACES} decimal places")

    def chips(values: list[Amount]) -> list[int]:
        return [
            _ENDLESS if value == Decimal("inf") else int(value * 10**places) for value in values
        ]

    names = fields.get("players")
    if isinstance(names, list) and len(names) != len(stacks):
        raise FormatError(
            f"players has {plural(len(names), 'name')} for {plural(len(stacks), 'stack')}"
        )
    game, limit = VARIANTS[variant]
    is_big_blind_ante = sum(ante > 0 for ante in antes) == 1
    rules = Rules().replace(
        game=game,
        limit=limit,
        blinds=sorted(map(abs, chips(blinds[:2]))) if any(blinds[:2]) else (0, chips(bets)[0]),
        big_blind_ante=max(chips(antes)) if is_big_blind_ante else 0,
        min_bet=chips(bets)[0],
        big_bet=chips(bets)[-1],
        cap=None,  # PHH does not record one.
    )
    if not 2 <= len(stacks) <= most_players(rules, len(HIGH.pack)) or min(stacks) <= 0:
        raise FormatError(f"starting_stacks cannot be {quote(fields['starting_stacks'])}")
    stakes = Stakes(chips(antes), chips(blinds), fields.get("ante_trimming_status") is not True)
    player = _Player(Deal(rules, range(len(stacks)), chips(stacks), stakes), 10**places)
    for number, words in enumerate(actions, 1):
        try:
            player.perform(words)
        except DeckkitError as error:
            raise FormatError(f"action {number} {quote(' '.join(words))}: {error}") from None
    deal = player.finish()
    unit: Amount = Decimal(1).scaleb(-places) if places else 1
    final = tuple(
        Decimal("inf") if left > _ENDLESS // 2 else left * unit for left in deal.betting.stacks
    )
    return Replay(rules, final, deal.stage is Stage.OVER, tuple(deal.events), unit)


class _Player:
    """Checks each action against the state of the hand."""

    def __init__(self, deal: Deal, scale: int) -> None:
        self._deal, self._scale = deal, scale
        self._holes: dict[int, bytes] = {}
        self._seen = b""
        self._started = False

    def perform(self, words: list[str]) -> None:
        deal = self._deal
        match words:
            case []:
                pass
            case ["d", "dh", who, cards]:
                player = self._position(who)
                if player in self._holes:
                    raise IllegalActionError(f"{who} already has cards")
                self._holes[player] = self._new_cards(cards, hole_cards(deal.rules), b"")
                if len(self._holes) == len(deal.seats):
                    self._start()
            case _ if not self._started:
                raise IllegalActionError("not everyone has hole cards yet")
            case ["d", "db", cards]:
                if deal.stage is not Stage.BOARD:
                    raise IllegalActionError(f"no board card is due: {self._expected()}")
                if "?" in cards:
                    raise IllegalActionError("the board must be known")
                deal.deal_board(self._new_cards(cards, deal.board_cards_due, b""))
            case [who, "f"]:
                self._bet(who, FOLD)
            case [who, "cc"]:
                self._bet(who, CALL)
            case [who, "cbr", amount] if re.fullmatch(_NUMBER, amount):
                self._bet(who, RaiseTo(int(Decimal(amount) * self._scale)))
            case [who, "sm", *cards] if len(cards) < 2:
                self._show(who, "".join(cards))
            case _:
                raise FormatError("it is not an action of this variant")

    def finish(self) -> Deal:
        """A showdown that is left out needs no decision if all the cards are known."""
        deal = self._deal
        if not self._started:
            self._start()
        if all(len(deal.holes[player]) == hole_cards(deal.rules) for player in deal.yet_to_show()):
            while deal.stage is Stage.SHOWDOWN:
                deal.show(player := deal.yet_to_show()[0], deal.holes[player])
        return deal

    def _start(self) -> None:
        self._started = True
        self._deal.start([self._holes.get(player, b"") for player in self._deal.seats])

    def _position(self, who: str) -> int:
        if not re.fullmatch(r"p[1-9]\d?", who) or int(who[1:]) > len(self._deal.seats):
            raise FormatError(f"there is no player {quote(who)}")
        return int(who[1:]) - 1

    def _expected(self) -> str:
        deal = self._deal
        if deal.actor is not None:
            return f"it is p{deal.actor + 1}'s turn"
        return {Stage.BOARD: "the board is due", Stage.OVER: "the hand is over"}.get(
            deal.stage, "it is the showdown"
        )

    def _new_cards(self, text: str, count: int, known: bytes) -> bytes:
        """Return the known cards among ``count``, which must fit those already ``known``."""
        codes = Cards(text.replace("??", " "))._codes
        fresh = bytes(code for code in codes if code not in known)
        if len(codes) + text.count("??") != count:
            raise IllegalActionError(f"expected {plural(count, 'card')}")
        if len(known + fresh) > count:
            raise IllegalActionError(f"the player was dealt {Cards(list(known))}")
        HIGH._check(codes)
        HIGH._check(self._seen + fresh)
        self._seen += fresh
        return known + fresh

    def _bet(self, who: str, action: Fold | Call | RaiseTo) -> None:
        deal = self._deal
        if deal.actor is None or self._position(who) != deal.actor:
            # Some writers record a check by the one player who has chips left.
            if action is CALL and deal.may_show and self._position(who) in deal.betting.active:
                return
            raise IllegalActionError(self._expected())
        # People do fold when they could check, and raise only as much as anyone can call.
        covers = isinstance(action, RaiseTo) and deal.betting.most_opposed(
            deal.actor
        ) <= action.amount <= (deal.legal.max_raise_to or 0)
        if action is not FOLD and not covers and action not in deal.legal:
            units = "" if self._scale == 1 else f" (in units of {1 / self._scale:g})"
            raise IllegalActionError(f"{who} may only {deal.legal}{units}")
        deal.bet(action)

    def _show(self, who: str, text: str) -> None:
        deal, player, size = self._deal, self._position(who), hole_cards(self._deal.rules)
        if text not in ("", "-"):
            deal.holes[player] = self._new_cards(text, size, deal.holes[player])
        if deal.stage is Stage.OVER or player in deal.shown:  # Showing off changes nothing.
            return
        if not deal.may_show or player not in deal.betting.active:
            raise IllegalActionError(f"{who} cannot show now: {self._expected()}")
        is_known = len(deal.holes[player]) == size
        if is_known or not text or deal.stage is Stage.SHOWDOWN:
            deal.show(player, deal.holes[player] if text and is_known else b"")
