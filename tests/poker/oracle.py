"""A slow ranker, small enough to check by eye."""

from collections import Counter
from itertools import combinations

SHAPES = {(2,): 1, (2, 2): 2, (3,): 3, (3, 2): 6, (4,): 7, (5,): 9}


def rank_five(codes):
    """Return (category, ranks in the order they count) for at most five cards."""
    counts = Counter(code // 4 for code in codes)
    ranks = sorted(counts.elements(), key=lambda rank: (counts[rank], rank), reverse=True)
    if shape := tuple(sorted((n for n in counts.values() if n > 1), reverse=True)):
        return SHAPES[shape], ranks
    if ranks == [12, 3, 2, 1, 0]:
        ranks = [3, 2, 1, 0, -1]
    straight = len(codes) == 5 and ranks[0] - ranks[4] == 4
    flush = len(codes) == 5 and len({code % 4 for code in codes}) == 1
    return (8 if straight and flush else 5 if flush else 4 if straight else 0), ranks


def rank_best(codes):
    return max(map(rank_five, combinations(codes, min(5, len(codes)))))
