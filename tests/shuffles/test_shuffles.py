import itertools
import math
from collections import Counter

import numpy as np
import pytest

from deckkit import ArgumentError, Cards, Deck, RandomStream, deal_batch, plot, shuffles
from deckkit.shuffles import _methods


def riffle_chances(size, passes):
    """Bayer and Diaconis (1992): an order's chance depends only on its rising sequences."""
    chances = {}
    for order in itertools.permutations(range(size)):
        rising = 1 + sum(order.index(card + 1) < order.index(card) for card in range(size - 1))
        chances[order] = math.comb(2**passes + size - rising, size) / 2 ** (passes * size)
    return chances


def uniform_chances(size):
    return dict.fromkeys(itertools.permutations(range(size)), 1 / math.factorial(size))


SWAP_CHANCES = dict(zip(uniform_chances(3), np.array([4, 5, 5, 5, 4, 4]) / 27, strict=True))
DISTRIBUTIONS = [
    (shuffles.FisherYates(), uniform_chances(4)),
    (shuffles.Swap(), SWAP_CHANCES),
    (shuffles.Riffle(1), riffle_chances(4, 1)),
    (shuffles.Riffle(2), riffle_chances(4, 2)),
    (shuffles.Riffle(40), riffle_chances(4, 40)),
]


def assert_distributed(orders, chances):
    counts = Counter(map(tuple, orders))
    assert set(counts) <= set(chances)
    for order, chance in chances.items():
        assert abs(counts[order] - chance * len(orders)) <= 4 * math.sqrt(chance * len(orders))


@pytest.mark.parametrize(("shuffle", "chances"), DISTRIBUTIONS[:-1])
def test_one_deck_has_the_right_distribution(shuffle, chances):
    random = RandomStream(1)
    size = len(next(iter(chances)))
    assert_distributed([shuffle(size, random) for _ in range(15_000)], chances)


@pytest.mark.parametrize(("shuffle", "chances"), DISTRIBUTIONS)
def test_a_batch_has_the_right_distribution(shuffle, chances):
    size = len(next(iter(chances)))
    orders = deal_batch(150_000, size, shuffle=shuffle, pack=range(size), rng=1)
    assert_distributed(orders.tolist(), chances)


def test_sorting_by_keys_is_uniform_even_when_keys_often_tie(monkeypatch):
    word_pieces = _methods.word_pieces
    monkeypatch.setattr(_methods, "word_pieces", lambda *given: word_pieces(*given) & 0xE0000000)
    orders = _methods._sort_by_random_keys(60_000, 4, RandomStream(1))
    assert_distributed(orders.tolist(), uniform_chances(4))


def test_the_swap_matrix_matches_its_closed_form():
    i, j = np.indices((52, 52)) + 1
    q = 1 - 1 / 52
    expected = (q ** (i - 1) + q ** (52 - j) - (j >= i) * q ** (52 + i - j - 1)) / 52
    np.testing.assert_allclose(shuffles.position_matrix("swap"), expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("shuffle", "chances"), [*DISTRIBUTIONS, (shuffles.Riffle(3), riffle_chances(6, 3))]
)
def test_exact_matrices_match_the_enumerated_orders(shuffle, chances):
    size = len(next(iter(chances)))
    expected = sum(chance * np.eye(size)[list(order)].T for order, chance in chances.items())
    np.testing.assert_allclose(shuffles.position_matrix(shuffle, size), expected, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "size"),
    [("fisher-yates", 52), ("fisher-yates", 104), ("swap", 52), ("riffle", 52), ("swap", 300)],
)
def test_measured_matrices_match_the_exact_ones(name, size):
    trials = 60_000
    exact = shuffles.position_matrix(name, size)
    measured = shuffles.measure_position_matrix(name, size, trials=trials, rng=1)
    chi_square = (trials * (measured - exact) ** 2 / exact).sum()
    freedom = size * (size - 1)
    assert abs(chi_square - freedom) < 4 * math.sqrt(2 * freedom)


def rotate(size, random):
    return [*range(1, size), 0]


class Reverse:
    def __call__(self, size, random):
        raise AssertionError("a batch should use the batch method")

    def batch(self, rows, size, keep, random):
        return np.tile(np.arange(size)[::-1][:keep], (rows, 1))


def test_a_users_shuffle_works_everywhere():
    assert Deck("2c 3c 4c").shuffle(rotate).cards == Cards("3c 4c 2c")
    assert deal_batch(2, 2, shuffle=rotate).tolist() == [[1, 2], [1, 2]]
    assert deal_batch(2, 2, shuffle=Reverse()).tolist() == [[51, 50], [51, 50]]
    matrix = shuffles.measure_position_matrix(rotate, 3, trials=5)
    assert matrix.tolist() == [[0, 0, 1], [1, 0, 0], [0, 1, 0]]
    with pytest.raises(ArgumentError, match="measure_position_matrix"):
        shuffles.position_matrix(rotate)


@pytest.mark.parametrize(
    "result", [None, [0, 1], [0, 1, 1], [1, 2, 3], [-1, 0, 1], [0.0, 1.0, 2.0], [[0], 1, 2]]
)
def test_a_shuffle_that_loses_cards_is_refused(result):
    with pytest.raises(ArgumentError, match="without repeats"):
        deal_batch(1, 3, pack="2c 3c 4c", shuffle=lambda size, random: result)


@pytest.mark.parametrize("name", ["fisher-yates", "swap", "riffle"])
@pytest.mark.parametrize("cards", ["", "As"])
def test_tiny_decks_shuffle(name, cards):
    assert Deck(cards).shuffle(name).cards == Cards(cards)
    dealt = deal_batch(2, len(Cards(cards)), pack=cards, shuffle=name)
    assert dealt.tolist() == [Cards(cards).codes.tolist()] * 2


def test_built_in_shuffles_are_checked_values():
    assert len({shuffles.Riffle(), shuffles.Riffle(7), shuffles.Riffle(3), shuffles.Swap()}) == 3
    with pytest.raises(ArgumentError, match="passes"):
        shuffles.Riffle(0)
    with pytest.raises(ArgumentError, match=r"write Riffle\(\)"):
        Deck().shuffle(shuffles.Riffle)


def test_the_heat_map_shows_the_excess_over_fair():
    from matplotlib.figure import Figure

    ax = plot.position_heatmap(shuffles.position_matrix("swap", 3), ax=Figure().subplots())
    assert ax.images[0].get_array()[1].tolist() == pytest.approx([100 / 9, -100 / 9, 0])
