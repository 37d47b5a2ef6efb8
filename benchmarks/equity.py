"""Poker equity beside pokerfast (OMPEval) and xiapl, both C++. Nothing is cached between calls."""

from measure import Work, compare, heading

# isort: split
from functools import partial

from pokerfast import equity as omp
from xiapl.card import Card
from xiapl.simulation import GameType, SimulationOptions, calculate_equity
from xiapl.utils import cards_to_mask

from deckkit import Cards, deal_batch, poker

TRIALS, HANDS = 1_000_000, 2_000_000


def against_pokerfast(name: str, hands: list[str], board: str, target: float) -> None:
    compare(
        Work(name, lambda: poker.equity(hands, board=board, exact=True)),
        Work("pokerfast", lambda: omp.equity(hands, board=board, exact=True, threads=1)),
        target,
        repeats=15 if board or len(hands[1]) == 4 else 3,
    )


def with_xiapl(hands: list[str], options: SimulationOptions, game: GameType) -> object:
    masks = [cards_to_mask([Card.from_string(str(card)) for card in Cards(hand)]) for hand in hands]
    options.threads = 1
    return calculate_equity(masks, 0, options, game=game)


def rankings() -> None:
    plain = deal_batch(HANDS, 7, rng=1)
    high = Work("high hands", lambda: poker.evaluate_batch(plain), HANDS)
    wilds = poker.Wild(ranks="2"), poker.Wild(jokers=2), poker.Wild(bug=True)
    for ranking in (*wilds, poker.ACE_TO_FIVE, poker.DEUCE_TO_SEVEN, poker.EIGHT_OR_BETTER):
        codes = deal_batch(HANDS, 7, pack=ranking.pack, rng=1)
        ours = Work(
            f"batch, {ranking}",
            lambda c=codes, r=ranking: poker.evaluate_batch(c, ranking=r),
            HANDS,
        )
        compare(ours, high, target=0.34)


def main() -> None:
    heading("Poker equity")
    hands, ranges, omaha = ["AhKh", "QsQc"], ["QQ+,AKs", "22+,ATs+,KQs"], ["AsKsQdJd", "2c7cJh9d"]
    against_pokerfast("exact, hand v hand", hands, "", 1)
    against_pokerfast("exact, range v range", ranges, "", 1)
    against_pokerfast("exact, range v range, flop", ranges, "2c7dJh", 0.5)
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
        compare(Work(f"sampled, hand v hand, {engine}", sample, TRIALS, engine), peer, target, 15)
    rankings()


if __name__ == "__main__":
    main()
