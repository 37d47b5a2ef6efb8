"""Poker evaluation beside pkrbot, phevaluator and treys, with deckkit's input checks on."""

from measure import Work, by_build, compare, heading, report, seconds_in_new_process

# isort: split
import os
import tracemalloc

import pkrbot
import treys
from phevaluator import evaluate_7cards

from deckkit import deal_batch, format_batch, packs, poker

BATCH = 10_000_000
SINGLES = 100_000


def as_pkrbot(hands: list[list[int]]) -> list[list[pkrbot.Card]]:
    cards = [pkrbot.Card(str(card)) for card in packs.STANDARD]
    return [[cards[code] for code in hand] for hand in hands]


def batches() -> None:
    codes = deal_batch(BATCH, 7, rng=1)
    hands = as_pkrbot(codes[: 2 * SINGLES].tolist())
    compare(
        Work("evaluate_batch, 7 cards", lambda: poker.evaluate_batch(codes), BATCH),
        Work("map(pkrbot.evaluate)", lambda: list(map(pkrbot.evaluate, hands)), len(hands)),
        target=5,
    )
    compare(
        Work("evaluate_batch, 7 cards, Numba", lambda: poker.evaluate_batch(codes), BATCH, "numba"),
        Work("map(pkrbot.evaluate)", lambda: list(map(pkrbot.evaluate, hands)), len(hands)),
        target=50,  # What OMPEval's unchecked C++ loop does.
    )
    os.environ["DECKKIT_ENGINE"] = "numpy"
    tracemalloc.start()
    output = poker.evaluate_batch(codes).nbytes
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    extra = peak - output
    print(f"working memory for {BATCH:,} hands: {extra / 1e6:.1f} MB (target: under 100)")


def single_hands() -> None:
    codes = deal_batch(SINGLES, 7, rng=2)
    hands = codes.tolist()
    strength = poker.strength  # Looked up once, as the peer's function is.
    compare(
        Work("strength, a list of 7 codes", lambda: [strength(hand) for hand in hands], SINGLES),
        Work("phevaluator", lambda: [evaluate_7cards(*hand) for hand in hands], SINGLES),
        target=1,
        repeats=25,
    )
    objects = as_pkrbot(hands)
    with_pkrbot = pkrbot.evaluate
    compare(
        Work("strength, a list of 7 codes", lambda: [strength(hand) for hand in hands], SINGLES),
        Work("pkrbot", lambda: [with_pkrbot(hand) for hand in objects], SINGLES),
        by_build(compiled=1),
        repeats=25,
    )
    texts = format_batch(codes[:20_000]).tolist()
    evaluator = treys.Evaluator()

    def with_treys(text: str) -> int:
        cards = [treys.Card.new(word) for word in text.split()]
        return evaluator.evaluate(cards[:2], cards[2:])

    compare(
        Work("evaluate, from text", lambda: list(map(poker.evaluate, texts)), len(texts)),
        Work("treys, from text", lambda: list(map(with_treys, texts)), len(texts)),
        target=3,
    )


def start_up() -> None:
    first_hand = "import deckkit; deckkit.poker.evaluate('Ks Kd 5h 5c Kh 2d 9s')"
    ours, numpy_alone = [], []
    for _ in range(15):
        ours.append(seconds_in_new_process(first_hand))
        numpy_alone.append(seconds_in_new_process("import numpy"))
    report("import and first evaluation", min(ours), "import numpy", min(numpy_alone), target=0.5)


def main() -> None:
    heading("Poker evaluation")
    batches()
    single_hands()
    start_up()


if __name__ == "__main__":
    main()
