"""Poker equity beside pokerfast (OMPEval) and xiapl, both C++. Nothing is cached between calls."""

from measure import Work, compare, heading

# isort: split
from functools import partial

from pokerfast import equity as omp
from xiapl.card import Card
from xiapl.simulation import GameType, SimulationOptions, calculate_equity
from xiapl.utils import cards_to_mask

from deckkit import Cards, deal_batch, poker

TRIALS = 1_000_000
HANDS = 2_000_000


def against_pokerfast(name: str, hands: list[str], board: str, target: float, repeats: int) -> None:
    compare(
        Work(name, lambda: poker.equity(hands, board=board, exact=True)),
        Work("pokerfast", lambda: omp.equity(hands, board=board, exact=True, threads=1)),
        target,
        repeats=repeats,
    )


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
    hands = ["AhKh", "QsQc"]
    ranges = ["QQ+,AKs", "22+,ATs+,KQs"]
    omaha = ["AsKsQdJd", "2c7cJh9d"]
    against_pokerfast("exact, hand v hand", hands, board="", target=1, repeats=15)
    against_pokerfast("exact, range v range", ranges, board="", target=1, repeats=3)
    against_pokerfast("exact, range v range, flop", ranges, board="2c7dJh", target=0.5, repeats=15)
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
