"""Dealing some cards to some slots, uniformly among the ways that keep to what each cannot hold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from random import Random


class Filler:
    """Slots that exclude the same cards form a *group*. The cards that some group excludes are
    placed first, each with a chance in proportion to the ways that it leaves for the others.
    """

    def __init__(self, codes: Sequence[int], excluded: Mapping[int, frozenset[int]]) -> None:
        """``excluded`` has, for each slot, the codes that it cannot hold."""
        by_exclusion = defaultdict(list)
        for slot, cannot_hold in excluded.items():
            by_exclusion[cannot_hold.intersection(codes)].append(slot)
        self._groups = list(by_exclusion.values())
        allowed = [
            (code, [group for group, barred in enumerate(by_exclusion) if code not in barred])
            for code in codes
        ]
        self._restricted = [pair for pair in allowed if len(pair[1]) < len(self._groups)]
        self._others = [code for code, groups in allowed if len(groups) == len(self._groups)]
        self._room = tuple(map(len, self._groups))
        self._choices: dict[tuple[int, ...], list[tuple[int, int, tuple[int, ...]]]] = {}
        self.is_possible = self._ways(0, self._room) > 0

    def _ways(self, placed: int, room: tuple[int, ...]) -> int:
        """Count the ways to place the remaining restricted cards in the slots that are left."""
        if placed == len(self._restricted):
            return 1
        if room not in self._choices:
            choices = self._choices[room] = []
            for group in self._restricted[placed][1]:
                if room[group]:
                    left = (*room[:group], room[group] - 1, *room[group + 1 :])
                    before = choices[-1][0] if choices else 0
                    choices.append(
                        (before + room[group] * self._ways(placed + 1, left), group, left)
                    )
        return self._choices[room][-1][0] if self._choices[room] else 0

    def fill(self, deal: list[int], random: Random) -> None:
        """Put the cards into their slots of a deal."""
        empty = [slots.copy() for slots in self._groups]
        room = self._room
        for code, _ in self._restricted:
            choices = self._choices[room]
            pick = random.randrange(choices[-1][0])
            for ways_up_to, group, room in choices:  # noqa: B007
                if pick < ways_up_to:
                    break
            deal[empty[group].pop(int(random.random() * len(empty[group])))] = code
        slots = [slot for group_slots in empty for slot in group_slots]
        for code in self._others:
            deal[slots.pop(int(random.random() * len(slots)))] = code
