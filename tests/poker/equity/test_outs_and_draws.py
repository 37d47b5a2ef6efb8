from collections import Counter
from itertools import combinations
from math import comb

import pytest

from deckkit import (
    CardError,
    Cards,
    poker,
)
from tests.poker.ranking.oracle import rank_five, rank_wild

LOW = poker.EIGHT_OR_BETTER


@pytest.mark.parametrize(
    ("hand", "board", "options", "count"),
    [  # The counts that players learn for each draw.
        ("AsQs", "3s8sJd", {}, 15),  # A flush draw and two overcards.
        ("AcQd", "3s8hJd", {}, 6),
        ("8s8d", "2c7dJh", {}, 2),
        ("AcQd", "As8h3d", {}, 5),  # A pair, to two pair or trips.
        ("AcQd", "AsQh3d", {}, 4),
        ("8s8d", "8c3dJh", {}, 7),
        ("8s8d", "8c3dJhKs", {}, 10),
        ("9s8d", "7c6dKh", {}, 8 + 6),
        ("AcQd", "7s7h3d", {}, 6),
        ("Ac2d", "5s6h7d8c", {}, 6),  # A straight on the board is everyone's.
        ("AsKs7d7c", "2s9sQh", {"use": 2}, 9 + 1),
        ("Ac2d", "4s9hKdQc", {"ranking": LOW}, 0),
        ("Ac2d", "4s7hKd", {"ranking": LOW}, 16),
    ],
)
def test_outs_with_no_opponent_improve_the_hand(hand, board, options, count):
    (cards,) = poker.outs([hand], board=board, **options)
    assert len(cards) == count


def test_outs_with_no_opponent_count_either_half_and_no_dead_card():
    (cards,) = poker.outs(["Ac2cKhKd"], board="4s 7h Qd", dead="3c 3d 3h", use=2, low=LOW)
    assert Counter(card.rank.letter for card in cards) == {"3": 1, "5": 4, "6": 4, "8": 4, "K": 2}


def test_outs():
    assert poker.outs(["AhKh", "QsQc"], board="2h 7h Jc 3d", dead="4h") == (
        Cards("3h 5h 6h 8h 9h Th Jh Qh Kc Kd Ks Ac Ad As"),
        Cards(),
    )
    lows = poker.outs(["Ac2c9h9d", "KsKdQsQd"], board="Kh 7d 8s Jc", use=2, low=LOW)[0]
    assert Counter(card.rank.letter for card in lows) == dict.fromkeys("3456", 4)
    with pytest.raises(CardError, match="flop or a turn"):
        poker.outs(["AhKh", "QsQc"], board="")


@pytest.mark.parametrize("wild", [False, True])
def test_draws_agree_with_brute_force(wild):
    hand, live = (
        Cards("Ah Kh 7h 2h 9c"),
        Cards("Ac Ad Kc Qh Jh Th 9d 3h 7c") + ("Xb" if wild else "4c"),
    )
    ranking = poker.Wild(cards="2h", jokers=1) if wild else poker.HIGH
    options = poker.draw_odds(hand, dead=ranking.pack - hand - live, ranking=ranking)
    assert len({option.discard for option in options}) == 32
    for option in options:
        ends = [
            (option.keep + more).codes.tolist() for more in combinations(live, len(option.discard))
        ]
        counts = Counter((rank_wild(codes, [2]) if wild else rank_five(codes))[0] for codes in ends)
        assert option.categories == pytest.approx(
            {kind: n / len(ends) for kind, n in counts.items()}
        )


def test_draws_from_a_full_pack_and_their_value():
    options = {str(option.keep): option for option in poker.draw_odds("Ah Kh Qh Jh 9c")}
    assert [option.counts.sum() for option in options.values()] == [
        comb(47, len(o.discard)) for o in options.values()
    ]
    least = {"Jc Jd 4h 3s 2s": 1, "Ac 2d 3h 4s 5s": 4, "7c 5c 4c 3c 2c": 6, "As Ks Qs Js Ts": 800}
    pays = {poker.strength(cards): pay for cards, pay in least.items()}
    assert options["Ah Kh Qh Jh"].value(pays) == pytest.approx((800 + 8 * 6 + 3 * 4 + 12) / 47)
    assert options["Ah Kh Qh Jh 9c"].mean_strength == poker.strength("Ah Kh Qh Jh 9c")
