"""Hand ranges to text."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from deckkit.arrays import FloatArray
from deckkit.cards import Rank, _notation
from deckkit.poker._ranges.starting_hands import COMBOS, Kind, combos_of


def write(weights: FloatArray) -> str:
    return ",".join(
        piece + ("" if weight == 1 else f":{weight!r}")
        for weight in sorted(set(weights.tolist()) - {0}, reverse=True)
        for piece in _pieces(set((weights == weight).nonzero()[0].tolist()))
    )


def _pieces(combos: set[int]) -> Iterator[str]:
    if len(combos) == len(COMBOS):
        yield "random"
        return
    loose = set(combos)

    def runs(line: list[Kind]) -> Iterator[str]:
        """``line`` goes down from the kind that a plus sign reaches."""
        for is_whole, group in groupby(line, lambda kind: combos.issuperset(combos_of(kind))):
            if is_whole:
                kinds = list(group)
                loose.difference_update(*map(combos_of, kinds))
                top, bottom = kinds[0], kinds[-1]
                yield (
                    f"{top}"
                    if top == bottom
                    else f"{bottom}+"
                    if top == line[0]
                    else f"{top}-{bottom}"
                )

    yield from runs([Kind(rank, rank, "") for rank in reversed(range(len(Rank)))])
    for high in reversed(range(1, len(Rank))):
        suited, offsuit = (
            list(runs([Kind(high, low, suits) for low in reversed(range(high))])) for suits in "so"
        )
        both = [piece for piece in suited if piece.replace("s", "o") in offsuit]
        yield from (piece.replace("s", "") if piece in both else piece for piece in suited)
        yield from (piece for piece in offsuit if piece.replace("o", "s") not in both)
    yield from (_notation.write(COMBOS[combo]).replace(" ", "") for combo in sorted(loose))
