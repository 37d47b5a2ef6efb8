"""The form of house rules: what its fields are called, and which of them a refusal is about."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from deckkit import blackjack as bj
from deckkit._core.rules.fields import with_names
from deckkit._frontends.chips import check_limits
from deckkit.errors import RulesError

LABELS = {
    "decks": "decks",
    "hit_soft_17": "dealer hits soft 17",
    "blackjack_pays": "blackjack payout",
    "double_on": "hands that may double",
    "double_after_split": "double after splitting",
    "max_split_hands": "most hands after splitting",
    "resplit_aces": "split aces may be split again",
    "hit_split_aces": "split aces may take more cards",
    "dealer_peeks": "dealer checks for blackjack first",
    "surrender": "surrender",
    "insurance": "insurance",
    "charlie": "cards that win without busting",
    "penetration": "share dealt before a shuffle",
    "split_by_rank": "split only cards of the same rank",
    "one_card_after_split": "split hands get one card each",
    "any_21_wins": "any 21 wins at once",
    "min_bet": "minimum bet",
    "max_bet": "maximum bet",
    "ten_spots": "packs have their tens",
    "original_bets_only": "dealer's blackjack takes only the first bet",
    "double_any_cards": "double on any number of cards",
    "max_doubles": "most doubles on a hand",
    "double_rescue": "a doubled hand may be rescued",
    "push_22": "dealer's 22 ties",
    "free_doubles": "free doubles on 9 to 11",
    "free_splits": "free splits, but not of tens",
    "blackjack_always_wins": "blackjack always wins",
    "bonuses": "bonuses",
    "bonuses_after_split": "bonuses after splitting",
}


class FieldError(RulesError):
    """A refusal that the page shows beside one field."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


def read_rules(form: Mapping[str, object]) -> bj.Rules:
    """Return the rules that a form describes. Fields left out keep their defaults."""
    rules = bj.Rules()
    for name, written in form.items():
        with _blaming(name):
            rules = rules.replace(**{name: bj.Rules.parse_field(name, written)})
    with _blaming("max_bet"):
        check_limits(rules)
    return rules


@contextmanager
def _blaming(field: str) -> Iterator[None]:
    """Turn a refusal of rules in the block into one that is shown beside this field."""
    try:
        yield
    except RulesError as error:
        if field not in LABELS:
            raise
        raise FieldError(with_names(error, LABELS), field) from None
