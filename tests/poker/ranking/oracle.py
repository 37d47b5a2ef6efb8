"""A slow ranker, small enough to check by eye."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement, product

HIGH_CARD, STRAIGHT, FLUSH, STRAIGHT_FLUSH = 0, 4, 5, 8
CATEGORY_OF_GROUPS = {(2,): 1, (2, 2): 2, (3,): 3, (3, 2): 6, (4,): 7, (5,): 9}
ACE = 12


def rank_five(codes):
    """Return (category, ranks in the order they count) for at most five cards."""
    counts = Counter(code // 4 for code in codes)
    ranks = sorted(counts.elements(), key=lambda rank: (counts[rank], rank), reverse=True)
    groups = tuple(sorted((size for size in counts.values() if size > 1), reverse=True))
    if groups:
        return CATEGORY_OF_GROUPS[groups], ranks
    if ranks == [ACE, 3, 2, 1, 0]:
        ranks = [3, 2, 1, 0, -1]
    straight = len(codes) == 5 and ranks[0] - ranks[4] == 4
    flush = len(codes) == 5 and len({code % 4 for code in codes}) == 1
    if flush:
        return (STRAIGHT_FLUSH if straight else FLUSH), ranks
    return (STRAIGHT if straight else HIGH_CARD), ranks


def rank_best(codes):
    return max(map(rank_five, combinations(codes, min(5, len(codes)))))


def rank_wild(codes, wild, bug=False):
    """Try every card in place of each wild one."""

    @cache
    def best_substitution(naturals, wilds, bugs):
        # Only one suit can make a flush, and any other does as well as the rest.
        suit = naturals[0] % 4 if naturals else 0
        found = []
        for wild_ranks, bug_ranks in product(
            combinations_with_replacement(range(13), wilds),
            combinations_with_replacement(range(13), bugs),
        ):
            made = rank_five([*naturals, *(rank * 4 + suit for rank in wild_ranks + bug_ranks)])
            if made[0] in (STRAIGHT, FLUSH, STRAIGHT_FLUSH) or set(bug_ranks) <= {ACE}:
                found.append(made)
        return max(found)

    return max(
        best_substitution(
            tuple(code for code in hand if code not in wild and code < 52),
            sum(code in wild or (code >= 52 and not bug) for code in hand),
            sum(code >= 52 and bug for code in hand),
        )
        for hand in combinations(codes, min(5, len(codes)))
    )
