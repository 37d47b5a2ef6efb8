"""Turning a site's steps into the actions of PHH, and counting what each player puts in."""

from __future__ import annotations

from deckkit._support.checks import plural, quote
from deckkit.poker._histories.faults import HistoryError, does_not_add_up
from deckkit.poker._histories.record import Words
from deckkit.poker._histories.rooms.forced_bets import ForcedBets
from deckkit.poker._histories.rooms.site_hand import Entry, amount_text
from deckkit.poker._play.rules import MOST_SEATS
from deckkit.poker._play.variants import Variant

_UNKNOWN = "??"
_LABELS = [f"p{position + 1}" for position in range(MOST_SEATS)]
_FOLDS = [(label, "f") for label in _LABELS]
_CALLS = [(label, "cc") for label in _LABELS]
_FIRST_CARDS_UP = 2
_LAST_CARD_DOWN = 6


class SitePlay:
    """Follows a hand from its forced bets to its end. Lists are by position."""

    def __init__(self, variant: Variant, names: list[str], forced: ForcedBets) -> None:
        players = len(names)
        self._variant = variant
        self._names = names
        self._forced = forced
        self.actions: list[Words] = [()] * players  # The first cards are filled in at the end.
        self.lines: list[int | None] = [None] * players
        """The line of each action, where it has one."""
        self._bets = forced.paid_live.copy()
        self.paid = forced.paid_live.copy()
        """Without antes and dead blinds."""
        self.raises: list[int] = []
        self.bring_in = 0
        self.cap = 0
        self.boards: dict[str, tuple[str, ...]] = {}
        self.has_first_round = False
        """Whether anyone acted before the board came."""
        self._street = 0
        self._end_of_betting = players
        self._folded: list[int] = []
        self._showdown: dict[int, tuple[int, Entry]] = {}
        self._dealt: dict[int, list[str]] = {}
        """Each player's first cards, or in stud all of them, in the order that they came."""
        self._seen: dict[int, list[str]] = {}
        """The cards that each is known to have ended with."""
        self._stud_deals: list[tuple[int, int]] = []
        """Each later card of stud, as its place among the actions and its player."""
        self._draws: dict[int, tuple[str, ...]] = {}
        """The replacements of this draw, which in PHH come after everyone has discarded."""

    def follow(self, steps: list[tuple[int, int, Entry]], collected: list[int]) -> None:
        """Take each step, given as its line, the player's position and what it says."""
        actions, lines = self.actions, self.lines
        for line, position, entry in steps:
            kind = entry.kind
            if self._draws and kind not in ("draw", "dealt"):
                self._deal_replacements()
            if kind == "fold":
                actions.append(_FOLDS[position])
                self._folded.append(position)
                if entry.cards:
                    self._see(position, entry.cards)
            elif kind == "check":
                actions.append(_CALLS[position])
            elif entry.amount:
                actions.append(self._wager(line, position, entry))
            else:
                self._follow_cards(line, position, entry)
                continue
            lines.append(line)
            self._end_of_betting = len(actions)
        self._deal_replacements()
        self._write_first_cards()
        if len(self._names) - len(self._folded) > 1:
            self._write_showdown(collected)

    # Chips

    def _wager(self, line: int, position: int, entry: Entry) -> Words:
        bets, kind = self._bets, entry.kind
        largest = max(bets)
        if entry.raised_by is not None:
            self._check_raise(line, position, entry.amount - entry.raised_by, entry)
        added = entry.amount - bets[position] if kind == "raise" else entry.amount
        bets[position] += added
        self.paid[position] += added
        if kind == "cap":
            self.cap = self.paid[position] + self._forced.paid_antes[position]
        if kind == "call" or (kind == "cap" and bets[position] <= largest):
            if self.bring_in and not self.raises:  # A short bring-in is called in full.
                self.bring_in = max(self.bring_in, bets[position])
            return _CALLS[position]
        if kind == "bring-in" and added < self._forced.big_blind:
            self.bring_in = added
            return _LABELS[position], "pb"
        self.raises.append(bets[position])
        return _LABELS[position], "cbr", amount_text(bets[position])

    def _check_raise(self, line: int, position: int, counted_from: int, entry: Entry) -> None:
        """Refuse a raise whose two amounts disagree.

        Rooms count it from the largest bet or from the player's own. Before the flop, some count
        from a short big blind, as posted or in full, or take a dead blind for part of a bet.
        """
        bets, forced = self._bets, self._forced
        if counted_from in (max(bets), bets[position]):
            return
        with_dead = max(bet + dead for bet, dead in zip(bets, forced.dead_blinds, strict=True))
        first_round = max(*bets, forced.big_blind), with_dead, *forced.paid_live
        if self._street or counted_from not in first_round:
            by, to = amount_text(entry.raised_by or 0), amount_text(entry.amount)
            detail = f"the bet is {amount_text(max(bets))}, so a raise of {by} is not to {to}"
            raise does_not_add_up(detail, line)

    # Cards

    def _follow_cards(self, line: int, position: int, entry: Entry) -> None:
        kind = entry.kind
        if kind == "board":
            self._deal_board(line, entry)
        elif kind == "dealt":
            self._deal(line, position, entry.cards)
        elif kind in ("show", "muck", "seen"):
            self._see(position, entry.cards)
            if kind != "seen":
                self._showdown.setdefault(position, (line, entry))
        elif kind == "draw":
            self._draw(line, position, entry)
        elif kind == "stud street":
            self._start_street()
            for player in range(len(self._names)):
                if player not in self._folded:
                    self._stud_deals.append((len(self.actions), player))
                    self._add((), line)
        else:
            raise does_not_add_up(f"{quote(self._names[position])} wagers nothing", line)

    def _add(self, action: Words, line: int | None) -> None:
        self.actions.append(action)
        self.lines.append(line)

    def _start_street(self) -> None:
        if not self._street:
            self.has_first_round = self._end_of_betting > len(self._names)
        self._street += 1
        self._bets = [0] * len(self._bets)

    def _deal_board(self, line: int, entry: Entry) -> None:
        """Add a street to a board. A room may repeat the cards so far in another order."""
        earlier = entry.earlier_cards
        before = self.boards.get(entry.run) or self.boards.get("", ())[: len(earlier)]
        if earlier != before and sorted(earlier) != sorted(before):
            board = " ".join(earlier + entry.cards)
            reason = f"the board {board} does not follow {' '.join(before) or 'from the deal'}"
            raise HistoryError(reason, "impossible play", line=line)
        self.boards[entry.run] = before + entry.cards
        if not entry.run:
            self._start_street()
            self._add(("d", "db", "".join(entry.cards)), line)

    def _deal(self, line: int, position: int, cards: tuple[str, ...]) -> None:
        if position in self._draws:
            if len(cards) != len(self._draws[position]):
                count = plural(len(self._draws[position]), "card")
                reason = f"{quote(self._names[position])} discards {count}, but gets {len(cards)}"
                raise HistoryError(reason, "impossible play", line=line)
            self._draws[position] = cards
        elif self._variant.has_bring_in:
            own = self._dealt.setdefault(position, [])
            own += [_UNKNOWN] * (self._street + 3 - len(own) - len(cards))
            own += cards
        elif self._variant.has_draw:
            self._dealt.setdefault(position, list(cards))
        else:
            self._see(position, cards)

    def _see(self, position: int, cards: tuple[str, ...]) -> None:
        seen = self._seen.setdefault(position, [])
        seen += [card for card in cards if card != _UNKNOWN and card not in seen]

    def _draw(self, line: int, position: int, entry: Entry) -> None:
        if position in self._draws:  # With everyone all in, no betting parts two draws.
            self._deal_replacements()
        if not self._draws:
            self._start_street()
        unknown = (_UNKNOWN,) * entry.discards
        self._draws[position] = unknown
        discards = "".join(entry.cards or unknown)
        self._add(
            (_LABELS[position], "sd", discards) if discards else (_LABELS[position], "sd"), line
        )

    def _deal_replacements(self) -> None:
        for position, cards in self._draws.items():
            if cards:
                self._add(("d", "dh", _LABELS[position], "".join(cards)), None)
        self._draws = {}

    def _write_first_cards(self) -> None:
        """Deal each player what they are known to have had, wherever the text tells it."""
        variant = self._variant
        if variant.has_bring_in:
            self._write_stud_cards()
            return
        size = variant.hole_cards
        known = self._dealt if variant.has_draw else self._seen
        for position in range(len(self._names)):
            cards = (
                self._whole_hand(position, known[position], size)
                if position in known
                else _UNKNOWN * size
            )
            self.actions[position] = "d", "dh", _LABELS[position], cards

    def _write_stud_cards(self) -> None:
        for position in range(len(self._names)):
            places = [place for place, player in self._stud_deals if player == position]
            cards = self._dealt.get(position, [])
            cards += [_UNKNOWN] * (3 + len(places) - len(cards))
            if _UNKNOWN not in cards[_FIRST_CARDS_UP:_LAST_CARD_DOWN]:  # The rest were face down.
                down = iter([card for card in self._seen.get(position, ()) if card not in cards])
                cards = [next(down, card) if card == _UNKNOWN else card for card in cards]
            self._dealt[position] = cards
            self.actions[position] = "d", "dh", _LABELS[position], "".join(cards[:3])
            for place, card in zip(places, cards[3:], strict=False):
                self.actions[place] = "d", "dh", _LABELS[position], card

    def _whole_hand(self, position: int, cards: list[str], size: int) -> str:
        if len(cards) > size:
            reason = f"{quote(self._names[position])} has more than {size} cards: {' '.join(cards)}"
            raise HistoryError(reason, "impossible play")
        return "".join(cards) + _UNKNOWN * (size - len(cards))

    def _write_showdown(self, collected: list[int]) -> None:
        """PHH has hands shown as soon as they can no longer change, wherever a site writes them."""
        variant = self._variant
        place = self._end_of_betting if variant.board_cards else len(self.actions)
        for position, (line, entry) in self._showdown.items():
            if position in self._folded:
                continue
            size = len(self._dealt[position]) if variant.has_bring_in else variant.hole_cards
            is_whole = len(entry.cards) == size and _UNKNOWN not in entry.cards
            if collected[position] or (is_whole and entry.kind == "show"):
                cards = self._whole_hand(position, self._seen[position], size)
                self.actions.insert(place, (_LABELS[position], "sm", cards))
                self.lines.insert(place, line)
                place += 1
            else:  # To show only some cards is to give up.
                self._add((_LABELS[position], "sm"), line)
