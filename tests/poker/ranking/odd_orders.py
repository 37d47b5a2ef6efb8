"""Rankings that break what the usual order lets an evaluator take for granted."""

from deckkit import poker


def _below_a_full_house(categories, **options):
    return poker.CustomRanking(
        f"high card, {categories}, full house, four of a kind, straight flush", **options
    )


FLUSH_BELOW_EVERY_MADE_HAND = _below_a_full_house(
    "flush, pair, two pair, three of a kind, straight"
)
ODD_ORDERS = [
    FLUSH_BELOW_EVERY_MADE_HAND,
    _below_a_full_house("two pair, three of a kind, straight, flush, pair"),
    _below_a_full_house("pair, three of a kind, straight, flush, two pair"),
    _below_a_full_house("pair, two pair, straight, flush, three of a kind"),
    _below_a_full_house("pair, two pair, three of a kind, flush, straight", ace="low"),
    poker.CustomRanking("high card, four of a kind, full house, three of a kind, two pair, pair"),
    poker.CustomRanking(
        "high card, pair, two pair, three of a kind, full house, four of a kind, flush"
    ),
]
