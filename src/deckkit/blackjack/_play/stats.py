"""A table's statistics: each player's record, and the results of each starting hand."""

from __future__ import annotations

from fractions import Fraction

import attrs
import numpy as np

from deckkit._support.money import Amount, to_exact
from deckkit.arrays import Columns, FloatArray
from deckkit.blackjack._house.enums import Outcome
from deckkit.blackjack._house.hand import starting_hand
from deckkit.blackjack._house.rulings import VALUE_LABELS, VALUE_OF_CODE
from deckkit.blackjack._play.round import Box

_VOID = Outcome.VOID  # Looking it up on the enum in every round would be slower.

# Each starting hand has four sums: the rounds that it won, lost and pushed, and its total gain in
# units of the opening bet.
_WINS, _LOSSES, _PUSHES, _GAIN = range(4)
_SUMS = 4
_VALUES = len(VALUE_LABELS)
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


class Records:
    """The counts that a table adds to after every round."""

    def __init__(self) -> None:
        self._tallies: dict[str, _Tally] = {}
        self._sums_by_start: dict[bytes, list[float]] = {}
        """The four sums, keyed by the values of the first two cards and the upcard."""

    def enrol(self, name: str) -> None:
        """Start a record for a name, unless it has one."""
        self._tallies.setdefault(name, _Tally())

    def forget(self, name: str) -> None:
        del self._tallies[name]

    def add(self, name: str, box: Box, upcard: bytes) -> None:
        """Count one player's finished round, unless it was void."""
        tally = self._tallies[name]
        net: Amount = 0
        for outcome, hand_net, hand, _, _ in box.payouts:
            if outcome is _VOID:  # Then so are all the hands, and nothing has been counted yet.
                return
            tally.outcomes[outcome] += 1
            if hand._total == 21 and hand.blackjack:  # The first test saves most hands a call.
                tally.blackjacks += 1
            net += hand_net
        tally.rounds += 1
        tally.net += net

        start = (box.first_cards + upcard).translate(VALUE_OF_CODE)
        sums = self._sums_by_start.get(start)
        if sums is None:
            sums = self._sums_by_start[start] = [0] * _SUMS
        if net > 0:
            sums[_WINS] += 1
        elif net < 0:
            sums[_LOSSES] += 1
        else:
            sums[_PUSHES] += 1
        sums[_GAIN] += float(net / box.bet)

    def stats(self) -> dict[str, Stats]:
        return {name: tally.stats() for name, tally in self._tallies.items()}

    def by_starting_hand(self) -> Columns:
        table = np.zeros((_VALUES, _VALUES, _VALUES, _SUMS))
        for (first, second, upcard), sums in self._sums_by_start.items():
            table[first - 1, second - 1, upcard - 1] = sums
        return starting_hand_columns(table)


def starting_hand_columns(sums: FloatArray) -> Columns:
    """Tabulate results with a row for each starting hand and upcard that occurred.

    The axes of ``sums`` are the values of the first card, the second card and the upcard, each from
    the ace to the ten, and then the four sums: wins, losses, pushes and gain.
    """
    by_hand: dict[str, FloatArray] = {}
    for first in VALUE_LABELS:
        for second in VALUE_LABELS:
            name = starting_hand(first, second)
            by_hand[name] = by_hand.get(name, 0) + sums[first - 1, second - 1]
    names = sorted(by_hand, key=_chart_order)
    # A chart lists the ace last among the upcards, so each roll moves it from the front to the end.
    upcards = np.roll([*VALUE_LABELS.values()], -1)
    rows = np.concatenate([np.roll(by_hand[name], -1, axis=0) for name in names])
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
