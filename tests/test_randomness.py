"""Game IDs. The generator below follows docs/promises.rst and uses no NumPy."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckkit import ArgumentError, Cards, Deck, RandomStream

WORD32, WORD64, WORD128 = 2**32, 2**64, 2**128


def hasher(constant, multiplier):
    """Return a hash function of 32-bit values, whose constant changes with every call."""

    def scramble(value):
        nonlocal constant
        value ^= constant
        constant = constant * multiplier % WORD32
        value = value * constant % WORD32
        return value ^ value >> 16

    return scramble


def seed_words(game_id):
    """O'Neill's seed_seq_fe with a pool of four, as NumPy's SeedSequence specifies it."""
    pieces = [
        game_id >> shift & WORD32 - 1 for shift in range(0, max(128, game_id.bit_length()), 32)
    ]
    scramble = hasher(0x43B0D7E5, 0x931E8875)
    pool = [scramble(piece) for piece in pieces[:4]]

    def stir(target, value):
        mixed = (0xCA01F9DD * pool[target] - 0x4973F715 * scramble(value)) % WORD32
        pool[target] = mixed ^ mixed >> 16

    for source in range(4):
        for target in range(4):
            if source != target:
                stir(target, pool[source])
    for piece in pieces[4:]:
        for target in range(4):
            stir(target, piece)
    scramble = hasher(0x8B51F9DD, 0x58F38DED)
    halves = [scramble(pool[index % 4]) for index in range(8)]
    return [low | high << 32 for low, high in zip(halves[::2], halves[1::2], strict=True)]


def pcg64_words(game_id):
    """Yield the raw 64-bit words of a game ID."""
    seed_high, seed_low, stream_high, stream_low = seed_words(game_id)
    multiplier = 0x2360ED051FC65DA44385DF649FCCF645
    increment = (stream_high << 64 | stream_low) * 2 + 1
    state = (increment + (seed_high << 64 | seed_low)) * multiplier + increment
    while True:
        state = (state * multiplier + increment) % WORD128
        folded = (state >> 64 ^ state) % WORD64
        rotation = state >> 122
        yield (folded >> rotation | folded << (64 - rotation)) % WORD64


def below(words, bound):
    return next(word for word in words if word < WORD64 - WORD64 % bound) % bound


def documented_shuffle(name, cards, words):
    cards, size = list(cards), len(cards)
    if name == "riffle":
        for _ in range(7):
            sides = [below(words, 2) for _ in cards]
            packets = [cards[: sides.count(0)], cards[sides.count(0) :]]
            cards = [packets[side].pop(0) for side in sides]
        return cards
    for i in range(size if name == "swap" else size - 1):
        j = below(words, size) if name == "swap" else i + below(words, size - i)
        cards[i], cards[j] = cards[j], cards[i]
    return cards


@pytest.mark.parametrize("name", ["fisher-yates", "swap", "riffle"])
@pytest.mark.parametrize("game_id", [0, 1, 12345, 2**32, 2**128 - 1, 3**100])
def test_decks_follow_the_documented_steps(name, game_id):
    deck = Deck(decks=2, jokers=1, rng=game_id)
    words = pcg64_words(game_id)
    expected = deck.codes.tolist()
    for _ in range(2):
        expected = documented_shuffle(name, expected, words)
        assert deck.shuffle(name).codes.tolist() == expected
        deck.take(7)
        cut = 1 + below(words, len(deck) - 1)
        expected = expected[7 + cut :] + expected[7 : 7 + cut]
        assert deck.cut().codes.tolist() == expected


@pytest.mark.parametrize(
    ("game_id", "name", "top"),
    [
        (0, "fisher-yates", "Qs Ks 8h 7h 9s Ad 6s 5h 8s 4c"),
        (1, "fisher-yates", "Ks Th Jd 5s Kd 9c 5c 2c 2d Ac"),
        (12345, "fisher-yates", "4d 7s Ts 7d Ad 6s 9d 5d 3c As"),
        (2**128 - 1, "fisher-yates", "9d Jd 2s 6h Ah Js Qd 7s 4c Kd"),
        (12345, "swap", "4d Th Jd Qc 6d 7d 9d 2c Tc Jc"),
        (99999, "swap", "Qc 3d Th 2c 6c 3h Kd Jh 6h 8h"),
        (12345, "riffle", "6s 4d Ts 9d As 7h 8c 4h Th Qh"),
    ],
)
def test_pinned_game_ids_keep_their_cards(game_id, name, top):
    assert Deck(rng=game_id).shuffle(name).take(10) == Cards(top)


def test_an_unfair_word_is_skipped():
    def stream_whose_next_word_is_all_ones():
        stream = RandomStream(0)
        state = stream._bits.state
        state["state"]["state"] = WORD64 - 1
        stream._bits.state = state
        stream._bits.advance(WORD128 - 1)
        return stream

    first, *fair = stream_whose_next_word_is_all_ones()._bits.random_raw(4).tolist()
    assert first == WORD64 - 1
    assert stream_whose_next_word_is_all_ones().below_each([52] * 3) == [w % 52 for w in fair]
    assert stream_whose_next_word_is_all_ones().below(52) == fair[0] % 52
    assert stream_whose_next_word_is_all_ones().below(64) == 63


def test_decks_do_not_share_state():
    first, second = Deck(rng=1), Deck(rng=2)
    in_turn = [deck.shuffle().cards for deck in (first, second, first)]
    assert in_turn[2] == Deck(rng=1).shuffle().shuffle().cards


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.random.default_rng(5),
        lambda: np.random.Generator(np.random.MT19937(5)),
        lambda: np.random.SeedSequence(5),
        lambda: [5, 6],
        lambda: np.int64(5),
    ],
)
def test_any_rng_gives_a_game_id_that_replays(make):
    deck = Deck(rng=make())
    assert deck.game_id == Deck(rng=make()).game_id
    assert deck.shuffle().cards == Deck(rng=deck.game_id).shuffle().cards


def test_a_generator_moves_on_and_no_rng_is_128_random_bits():
    generator = np.random.default_rng(5)
    assert Deck(rng=generator).game_id != Deck(rng=generator).game_id
    ids = {Deck().game_id for _ in range(64)}
    assert len(ids) == 64
    assert max(ids).bit_length() == 128


@pytest.mark.parametrize("bound", [2, 52, 1000, 1025, 2**25 + 1, 2**32])
def test_batch_integers_are_uniform(bound):
    values = RandomStream(1).integers(bound, 400_000)
    assert 0 <= values.min() <= values.max() < bound
    assert abs((values.mean() + 0.5) / bound - 0.5) < 4 * (1 / 12 / len(values)) ** 0.5 * 1.01


@pytest.mark.parametrize("bounds", [[0], [-1], [1.5], [2**40], [[2]]])
def test_bad_bounds_are_refused(bounds):
    with pytest.raises(ArgumentError, match="bounds"):
        RandomStream(1).below_each(bounds)


@given(st.integers(0, 2**32) | st.integers(0, 2**130), st.lists(st.integers(0, 400), max_size=4))
def test_a_stream_follows_numpys_generator(game_id, sizes):
    stream = RandomStream(game_id)
    generator = np.random.PCG64(game_id)
    for size in sizes:
        assert stream.below_each([2**32] * size) == (generator.random_raw(size) % 2**32).tolist()
        assert stream.below(2**32) == generator.random_raw() % 2**32
    assert stream._bits.state == generator.state


def test_threads_shuffle_as_one_does():
    def deals(game_id):
        deck = Deck(rng=game_id)
        return [deck.shuffle().cut().cards for _ in range(300)]

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(deals, range(8))) == list(map(deals, range(8)))
    finally:
        sys.setswitchinterval(interval)
