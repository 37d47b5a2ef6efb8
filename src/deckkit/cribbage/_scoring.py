"""What scores in Cribbage, in the play and in the show."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from math import prod

from deckkit import Card, CardError, CardLike, Cards, CardsLike, Rank, packs

PIPS = {card: card.rank.pips for card in packs.STANDARD}
MOST_COUNT = 31

_OF_A_KIND = {2: "a pair", 3: "three of a kind", 4: "four of a kind"}


def score(hand: CardsLike, starter: CardLike, *, crib: bool = False) -> int:
    """Return what four cards and the starter score in the show.

    :param crib: whether they are the crib, where a flush needs the starter too.

    >>> from deckkit import cribbage
    >>> cribbage.score("5h 5d 5c Js", "5s")
    29
    """
    held, cut = list(Cards(hand)), list(Cards(starter))
    if len(held) != 4 or len(cut) != 1:
        raise CardError(f"a show needs 4 cards and 1 starter, not {len(held)} and {len(cut)}")
    for card in held + cut:
        if card not in PIPS:
            raise CardError(f"Cribbage is played without jokers, but there is {card}")
        if (held + cut).count(card) > 1:
            raise CardError(f"{card} is there more than once")
    return sum(show_points(held, cut[0], crib=crib).values())


def count_of(cards: Iterable[Card]) -> int:
    """Add up cards, with an ace as 1 and a picture as 10."""
    return sum(min(PIPS[card], 10) for card in cards)


def show_points(hand: Sequence[Card], starter: Card, *, crib: bool) -> dict[str, int]:
    """Return the points of a hand by their reasons, in the order in which they are called."""
    fifteens, pairs, runs = rank_points(tuple(sorted(PIPS[card] for card in (*hand, starter))))
    suits = {card.suit for card in hand}
    flush = 5 if suits == {starter.suit} else 4 if len(suits) == 1 and not crib else 0
    nobs = sum(card.rank is Rank.JACK and card.suit is starter.suit for card in hand)
    return {"fifteens": fifteens, "pairs": pairs, "runs": runs, "a flush": flush, "his nobs": nobs}


@cache
def rank_points(pips: tuple[int, ...]) -> tuple[int, int, int]:
    """Return the points for fifteens, for pairs and for runs, given some cards' pips in order."""
    totals = [0]
    for value in (min(pip, 10) for pip in pips):
        totals += [total + value for total in totals]
    pairs = sum(first == second for first, second in combinations(pips, 2))
    runs = 0
    for lowest in {pip for pip in pips if pip - 1 not in pips}:
        copies: list[int] = []
        while lowest + len(copies) in pips:
            copies.append(pips.count(lowest + len(copies)))
        if len(copies) >= 3:
            runs += len(copies) * prod(copies)
    return 2 * totals.count(15), 2 * pairs, runs


def play_points(series: Sequence[Card]) -> dict[str, int]:
    """Return what the last card pegs, by reason, given the cards since the count began."""
    pips, count, points = [PIPS[card] for card in series], count_of(series), {}
    if count in (15, MOST_COUNT):
        points["fifteen" if count == 15 else "thirty-one"] = 2
    for length in range(len(pips), 1, -1):
        last = set(pips[-length:])
        if len(last) == 1:
            return points | {_OF_A_KIND[length]: length * (length - 1)}
        if len(last) == length == max(last) - min(last) + 1 and length >= 3:
            return points | {f"a run of {length}": length}
    return points
