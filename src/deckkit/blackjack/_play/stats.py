"""The table's record of what has happened."""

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

_VOID = Outcome.VOID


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
    def __init__(self) -> None:
        self._tallies: dict[str, _Tally] = {}
        # Keyed by the values of the first two cards and the upcard: wins, losses, pushes, gain.
        self._starts: dict[bytes, list[float]] = {}

    def enrol(self, name: str) -> None:
        self._tallies.setdefault(name, _Tally())

    def forget(self, name: str) -> None:
        del self._tallies[name]

    def add(self, name: str, box: Box, upcard: bytes) -> None:
        if box.payouts[0][0] is _VOID:
            return
        tally = self._tallies[name]
        net: Amount = 0
        for outcome, hand_net, hand, _, _ in box.payouts:
            tally.outcomes[outcome] += 1
            tally.blackjacks += hand._total == 21 and hand.blackjack
            net += hand_net
        tally.rounds += 1
        tally.net += net
        start = (box.first_cards + upcard).translate(VALUE_OF_CODE)
        cell = self._starts.get(start) or self._starts.setdefault(start, [0, 0, 0, 0])
        cell[0 if net > 0 else 1 if net < 0 else 2] += 1
        cell[3] += float(net / box.bet)

    def stats(self) -> dict[str, Stats]:
        return {name: tally.stats() for name, tally in self._tallies.items()}

    def by_starting_hand(self) -> Columns:
        sums = np.zeros((10, 10, 10, 4))
        for (first, second, upcard), cell in self._starts.items():
            sums[first - 1, second - 1, upcard - 1] = cell
        return starting_hand_columns(sums)


def starting_hand_columns(sums: FloatArray) -> Columns:
    """Tabulate wins, losses, pushes and gain, given by first card, second card and upcard."""
    merged: dict[str, FloatArray] = {}
    for first in VALUE_LABELS:
        for second in VALUE_LABELS:
            name = starting_hand(first, second)
            merged[name] = merged.get(name, 0) + sums[first - 1, second - 1]
    names = sorted(merged, key=_chart_order)
    cells = np.array([np.roll(merged[name], -1, axis=0) for name in names]).reshape(-1, 4)
    rounds = cells[:, :3].sum(axis=1)
    seen = rounds > 0
    wins, losses, pushes = cells[seen, :3].T.astype(np.int64)
    return {
        "hand": np.repeat(names, 10)[seen],
        "upcard": np.tile(np.roll([*VALUE_LABELS.values()], -1), len(names))[seen],
        "rounds": wins + losses + pushes,
        "frequency": rounds[seen] / max(1, rounds.sum()),
        "wins": wins,
        "losses": losses,
        "pushes": pushes,
        "mean": cells[seen, 3] / rounds[seen],
    }


def _chart_order(name: str) -> tuple[int, int]:
    kind, _, number = name.partition(" ")
    return ["hard", "soft", "pair", "blackjack"].index(kind), int(
        {"T": 10, "A": 11, "": 0}.get(number, number)
    )
