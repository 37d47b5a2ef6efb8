"""Poker equity beside pokerfast (OMPEval) and xiapl, both C++. No result is kept between calls."""

from measure import Work, by_build, compare, heading

# isort: split
from collections.abc import Callable
from functools import partial

from pokerfast import equity as omp
from xiapl.card import Card
from xiapl.simulation import GameType, SimulationOptions, calculate_equity
from xiapl.utils import cards_to_mask

from deckkit import Cards, Deck, deal_batch, poker

TRIALS = 1_000_000
HANDS = 2_000_000
STREETS = {"flop": 3, "turn": 4, "river": 5}
RANGES = ["QQ+,AKs", "22+,ATs+,KQs"]
KNOWN = "known"
"""Stands for a hand that is dealt afresh in each spot."""


def before_the_flop(name: str, hands: list[str], target: float, repeats: int) -> None:
    compare(
        Work(name, lambda: poker.equity(hands, exact=True)),
        Work("pokerfast", lambda: omp.equity(hands, exact=True, threads=1)),
        target,
        repeats=repeats,
    )


def joined(cards: Cards) -> str:
    return "".join(map(str, cards))


def over_spots(
    name: str,
    players: list[str],
    shown: int,
    count: int,
    target: float | None = None,
    dead: int = 0,
    form: Callable[[Cards], object] = joined,
) -> None:
    """Time a call on each of ``count`` deals. Our cards are in ``form``, and the peer's in text."""

    def spots(write: Callable[[Cards], object]) -> list[tuple[list[object], object, object]]:
        dealt = []
        for game_id in range(count):
            deck = Deck(rng=game_id).shuffle()
            hands = [write(deck.take(2)) if player == KNOWN else player for player in players]
            dealt.append((hands, write(deck.take(shown)), write(deck.take(dead))))
        return dealt

    our_spots, their_spots = spots(form), spots(joined)

    def ours() -> list[float]:
        return [
            poker.equity(hands, board=board, dead=out).equity[0] for hands, board, out in our_spots
        ]

    def theirs() -> list[float]:
        return [
            omp.equity(hands, board=board, dead=out, exact=True, threads=1)[0]
            for hands, board, out in their_spots
        ]

    if any(abs(own - other) > 1e-9 for own, other in zip(ours(), theirs(), strict=True)):
        raise SystemExit(f"{name}: deckkit and pokerfast disagree")
    compare(Work(name, ours, count), Work("pokerfast", theirs, count), target, repeats=5)


def after_the_flop() -> None:
    """Time one small call, on each street."""
    two_hands, compiled = [KNOWN, KNOWN], by_build(compiled=1)
    target = by_build(pure=0.34, compiled=1)
    for street, shown in STREETS.items():
        over_spots(f"hand v hand, {street}", two_hands, shown, 300, target)
    over_spots("hand v hand, flop, as Cards", two_hands, 3, 300, target, form=Cards)
    over_spots(
        "hand v hand, flop, as codes",
        two_hands,
        3,
        300,
        target,
        form=lambda cards: cards.codes.tolist(),
    )
    over_spots("hand v hand, flop, 4 dead cards", two_hands, 3, 300, target, dead=4)
    over_spots("three hands, flop", [KNOWN] * 3, 3, 300, compiled)
    over_spots("six hands, flop", [KNOWN] * 6, 3, 300, compiled)
    for street, shown in STREETS.items():
        over_spots(
            f"hand v random, {street}", [KNOWN, "random"], shown, 50, by_build(pure=0.5, compiled=1)
        )
    for street, shown in STREETS.items():
        over_spots(f"hand v range, {street}", [KNOWN, RANGES[1]], shown, 100, compiled)
    over_spots("range v range, flop", RANGES, 3, 40, target=1)
    over_spots("range v range, turn", RANGES, 4, 40, compiled)
    over_spots("range v range, river", RANGES, 5, 40, compiled)
    over_spots("hand v hand v range, flop", [KNOWN, KNOWN, RANGES[1]], 3, 40, compiled)


def with_xiapl(hands: list[str], options: SimulationOptions, game: GameType) -> object:
    masks = [cards_to_mask([Card.from_string(str(card)) for card in Cards(hand)]) for hand in hands]
    options.threads = 1
    return calculate_equity(masks, 0, options, game=game)


def rankings() -> None:
    """Time a batch under each other ranking, beside one of high hands."""
    plain = deal_batch(HANDS, 7, rng=1)
    high = Work("high hands", lambda: poker.evaluate_batch(plain), HANDS)
    wilds = poker.Wild(ranks="2"), poker.Wild(jokers=2), poker.Wild(bug=True)
    for ranking in (*wilds, poker.ACE_TO_FIVE, poker.DEUCE_TO_SEVEN, poker.EIGHT_OR_BETTER):
        codes = deal_batch(HANDS, 7, pack=ranking.pack, rng=1)
        evaluate = partial(poker.evaluate_batch, codes, ranking=ranking)
        compare(Work(f"batch, {ranking}", evaluate, HANDS), high, target=0.34)


def main() -> None:
    heading("Poker equity")
    after_the_flop()
    hands = ["AhKh", "QsQc"]
    omaha = ["AsKsQdJd", "2c7cJh9d"]
    before_the_flop("exact, hand v hand", hands, target=1, repeats=15)
    before_the_flop("exact, range v range", RANGES, target=1, repeats=3)
    compare(
        Work("exact, Omaha", lambda: poker.equity(omaha, use=2, exact=True)),
        Work("xiapl", lambda: with_xiapl(omaha, SimulationOptions.exact(), GameType.Plo)),
        target=2,
        repeats=3,
    )
    options = SimulationOptions.mc_seeded(TRIALS, 1)
    peer = Work("xiapl", lambda: with_xiapl(hands, options, GameType.Holdem), TRIALS)
    sample = partial(poker.equity, hands, exact=False, trials=TRIALS)
    for engine, target in (("numpy", 0.25), ("numba", 1)):
        ours = Work(f"sampled, hand v hand, {engine}", sample, TRIALS, engine)
        compare(ours, peer, target, repeats=15)
    rankings()


if __name__ == "__main__":
    main()
