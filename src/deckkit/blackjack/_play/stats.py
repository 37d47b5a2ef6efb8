"""A table's statistics: each player's record, and the results of each starting hand."""

from __future__ import annotations

from fractions import Fraction
from functools import cache

import attrs
import numpy as np

from deckkit._core.copying import shallow_copy
from deckkit._core.seats import checked_name
from deckkit._support.checks import quote, whole_number
from deckkit._support.money import Amount, to_exact
from deckkit._support.saved import Saved
from deckkit.arrays import Columns, FloatArray
from deckkit.blackjack._house.enums import Outcome
from deckkit.blackjack._house.hand import starting_hand
from deckkit.blackjack._house.rulings import VALUE_LABELS, VALUE_OF_CODE
from deckkit.blackjack._play.events import result_of
from deckkit.blackjack._play.round import Round
from deckkit.errors import FormatError

_VOID = Outcome.VOID  # Looking it up on the enum in every round would be slower.

# Each starting hand has four sums: the rounds that it won, lost and pushed, and its total gain in
# units of the opening bet.
_WINS, _LOSSES, _PUSHES, _GAIN = range(4)
_SUMS = 4
_VALUES = len(VALUE_LABELS)
_SUMS_FOR_A_HAND = _VALUES * _SUMS
_KINDS_IN_CHART_ORDER = ["hard", "soft", "pair", "blackjack"]


@attrs.frozen(kw_only=True)
class Stats:
    """One player's record. All but ``rounds`` and ``net`` count hands; two records add up."""

    rounds: int = 0
    wins: int = 0
    """Blackjacks that won and Charlies are included."""
    losses: int = 0
    """Busts and surrenders are included."""
    pushes: int = 0
    blackjacks: int = 0
    """Those that pushed are included."""
    busts: int = 0
    net: Fraction = Fraction(0)

    def __add__(self, other: Stats) -> Stats:
        theirs = attrs.asdict(other)
        return Stats(**{name: mine + theirs[name] for name, mine in attrs.asdict(self).items()})


class _Tally:
    """One player's running counts, from which their :class:`Stats` are made on request."""

    def __init__(self) -> None:
        self.rounds = self.blackjacks = 0
        self.net: Amount = 0
        self.outcomes = dict.fromkeys(Outcome, 0)

    def stats(self) -> Stats:
        counts = self.outcomes
        return Stats(
            rounds=self.rounds,
            wins=counts[Outcome.WIN] + counts[Outcome.BLACKJACK] + counts[Outcome.CHARLIE],
            losses=counts[Outcome.LOSE] + counts[Outcome.BUST] + counts[Outcome.SURRENDER],
            pushes=counts[Outcome.PUSH],
            blackjacks=self.blackjacks,
            busts=counts[Outcome.BUST],
            net=to_exact(self.net),
        )

    def saved_counts(self) -> dict[str, object]:
        hands = {str(outcome): count for outcome, count in self.outcomes.items()}
        return {"rounds": self.rounds, "blackjacks": self.blackjacks, "net": self.net, **hands}

    @staticmethod
    def from_saved_counts(saved: Saved) -> _Tally:
        tally = _Tally()
        tally.rounds = whole_number("rounds", saved.get("rounds", int))
        tally.blackjacks = whole_number("blackjacks", saved.get("blackjacks", int))
        tally.net = saved_amount(saved.get("net", object))
        for outcome in Outcome:
            tally.outcomes[outcome] = whole_number(outcome, saved.optional(outcome, int) or 0)
        return tally

    def __copy__(self) -> _Tally:
        duplicate = shallow_copy(self)
        duplicate.outcomes = self.outcomes.copy()
        return duplicate


def saved_amount(amount: object) -> Amount:
    """Return an amount of money from a save, or raise if it is not exact."""
    if type(amount) is not int and type(amount) is not Fraction:
        raise FormatError(f"{quote(amount)} is not an amount of money")
    return amount


class Records:
    """The counts that a table adds to after every round."""

    def __init__(self) -> None:
        self._tallies: dict[str, _Tally] = {}
        self.seated: set[str] = set()
        """Who is at the table, so that joining takes no search."""
        self._sums: list[float] = [0] * (len(_hand_names()) * _SUMS_FOR_A_HAND)
        """The four sums for each upcard, for each starting hand in turn."""

    def enrol(self, name: str) -> None:
        """Note that a player has sat down, and start their record unless they have one."""
        self.seated.add(name)
        if name not in self._tallies:
            self._tallies[name] = _Tally()

    def forget(self, name: str) -> None:
        del self._tallies[name]

    def add(self, finished: Round) -> None:
        """Count each player's part in a finished round, unless it was void."""
        for box in finished.boxes:
            tally = self._tallies[finished.seating.names[box.seat] or ""]
            net: Amount = 0
            for outcome, hand_net, hand, _, _, _, _, _ in box.payouts:
                if outcome is _VOID:  # Then so is every hand, and nothing has been counted yet.
                    return
                tally.outcomes[outcome] += 1
                if hand._total == 21 and hand.blackjack:  # The first test saves most hands a call.
                    tally.blackjacks += 1
                net += hand_net
            tally.rounds += 1
            if net:
                tally.net += net
            if box.side_bets:  # They are no part of a starting hand's worth.
                net -= sum(side_bet.net for side_bet in result_of(box.payouts[0]).side_bets)

            cards = box.first_cards + finished.dealer[:1]
            first_sum = _first_sum(cards.translate(VALUE_OF_CODE))
            if net:
                self._sums[first_sum + (_WINS if net > 0 else _LOSSES)] += 1
                self._sums[first_sum + _GAIN] += float(net / box.bet)
            else:
                self._sums[first_sum + _PUSHES] += 1

    def stats(self) -> dict[str, Stats]:
        return {name: tally.stats() for name, tally in self._tallies.items()}

    def by_starting_hand(self) -> Columns:
        return _columns(np.array(self._sums, float).reshape(-1, _VALUES, _SUMS))

    def saved_fields(self) -> dict[str, object]:
        """Return the counts for a save. Every hand has its row, so that the size stays the same."""
        whole_if_possible = [int(total) if total == int(total) else total for total in self._sums]
        rows = {
            name: whole_if_possible[row * _SUMS_FOR_A_HAND : (row + 1) * _SUMS_FOR_A_HAND]
            for row, name in enumerate(_hand_names())
        }
        records = {name: tally.saved_counts() for name, tally in self._tallies.items()}
        return {"records": records, "starting_hands": rows}

    @staticmethod
    def from_saved_fields(saved: Saved) -> Records:
        records = Records()
        for name, counts in saved.get("records", dict[str, dict[str, object]]).items():
            records._tallies[checked_name(name)] = _Tally.from_saved_counts(Saved(counts))
        rows = saved.get("starting_hands", dict[str, list[float]])
        sums = np.array([rows[name] for name in _hand_names()], float).reshape(-1, _VALUES, _SUMS)
        rounds = sums[..., :_GAIN]
        are_counts = np.isfinite(sums).all() and (rounds == np.abs(rounds).round()).all()
        if sums.size != len(records._sums) or not are_counts:
            raise FormatError("its counts of starting hands make no sense")
        records._sums = sums.ravel().tolist()
        return records

    def __copy__(self) -> Records:
        duplicate = object.__new__(Records)
        duplicate._tallies = {name: tally.__copy__() for name, tally in self._tallies.items()}
        duplicate.seated = self.seated.copy()
        duplicate._sums = self._sums.copy()
        return duplicate


@cache
def _hand_names() -> list[str]:
    """List the starting hands in the order of a chart."""
    names = {starting_hand(first, second) for first in VALUE_LABELS for second in VALUE_LABELS}
    return sorted(names, key=_chart_order)


@cache
def _first_sum(values: bytes) -> int:
    """Return where the four sums start for the values of two cards and an upcard."""
    first, second, upcard = values
    row = _hand_names().index(starting_hand(first, second))
    return row * _SUMS_FOR_A_HAND + (upcard - 1) * _SUMS


def starting_hand_columns(sums: FloatArray) -> Columns:
    """Tabulate results with a row for each starting hand and upcard that occurred.

    The axes of ``sums`` are the values of the first card, the second card and the upcard, each from
    the ace to the ten, and then the four sums: wins, losses, pushes and gain.
    """
    by_hand = np.zeros((len(_hand_names()), _VALUES, _SUMS))
    for first in VALUE_LABELS:
        for second in VALUE_LABELS:
            row = _hand_names().index(starting_hand(first, second))
            by_hand[row] += sums[first - 1, second - 1]
    return _columns(by_hand)


def _columns(by_hand: FloatArray) -> Columns:
    """Tabulate sums whose axes are the starting hand, the upcard and the four sums."""
    names = _hand_names()
    # A chart lists the ace last among the upcards, so each roll moves it from the front to the end.
    upcards = np.roll([*VALUE_LABELS.values()], -1)
    rows = np.roll(by_hand, -1, axis=1).reshape(-1, _SUMS)
    counts = rows[:, [_WINS, _LOSSES, _PUSHES]]
    rounds = counts.sum(axis=1)
    occurred = rounds > 0
    wins, losses, pushes = counts[occurred].T.astype(np.int64)
    return {
        "hand": np.repeat(names, _VALUES)[occurred],
        "upcard": np.tile(upcards, len(names))[occurred],
        "rounds": wins + losses + pushes,
        "frequency": rounds[occurred] / max(1, rounds.sum()),
        "wins": wins,
        "losses": losses,
        "pushes": pushes,
        "mean": rows[occurred, _GAIN] / rounds[occurred],
    }


def _chart_order(name: str) -> tuple[int, int]:
    """Return a sort key for a name such as "hard 16", "pair A" or "blackjack"."""
    kind, _, label = name.partition(" ")
    number = {"T": 10, "A": 11, "": 0}.get(label, label)
    return _KINDS_IN_CHART_ORDER.index(kind), int(number)
