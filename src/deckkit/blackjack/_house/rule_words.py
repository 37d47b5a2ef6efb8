"""House rules in words: each in the shorthand of strategy books, and spelled out for players."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from deckkit._support.checks import plural
from deckkit._support.money import money_text
from deckkit.blackjack._house.bonuses import SPANISH_21_BONUSES
from deckkit.blackjack._house.odds import odds_text

if TYPE_CHECKING:
    from deckkit.blackjack._house.rules import Rules

USUAL_PENETRATION = 0.75
USUAL_SPLIT_HANDS = 4


class Term(NamedTuple):
    """One rule in words: its shorthand, and what the shorthand means."""

    short: str
    meaning: str | None = None
    """``None`` if the short form needs no explaining."""


def terms(rules: Rules) -> Iterator[Term]:
    """List what a sign on the table would say about these rules."""
    yield Term(plural(rules.decks, "deck"))
    if not rules.ten_spots:
        yield Term("no tens", "48-card packs with no ten-spots")
    if rules.hit_soft_17:
        yield Term("H17", "dealer hits soft 17")
    else:
        yield Term("S17", "dealer stands on soft 17")
    if rules.push_22:
        yield Term("22 pushes", "a dealer's 22 pushes")
    yield from _doubling_terms(rules)
    yield from _splitting_terms(rules)
    if not rules.dealer_peeks:
        yield Term("no peek", "dealer does not check for blackjack first")
        if rules.original_bets_only:
            yield Term("OBO", "a dealer's blackjack takes only the original bet")
    if rules.surrender == "late":
        yield Term("LS", "surrender for half the bet unless the dealer has blackjack")
    elif rules.surrender == "early":
        yield Term("ES", "surrender for half the bet even if the dealer has blackjack")
    elif rules.surrender == "early-ten":
        yield Term("ES10", "early surrender for half the bet except against an ace")
    if not rules.insurance:
        yield Term("no insurance")
    if rules.charlie:
        yield Term(f"{rules.charlie}-card Charlie", f"{rules.charlie} cards without busting win")
    if rules.any_21_wins:
        yield Term("any 21 wins")
    elif rules.blackjack_always_wins:
        yield Term("blackjack always wins")
    yield from _bonus_terms(rules)
    odds = odds_text(rules.blackjack_pays)
    yield Term(odds, f"blackjack pays {odds}")
    if not rules.penetration:
        yield Term("always shuffled")
    elif rules.penetration != USUAL_PENETRATION:
        share = f"{rules.penetration * 100:g}%"
        yield Term(f"{share} dealt", f"shuffled after {share} of the cards")
    if rules.min_bet:
        yield Term(f"min {money_text(rules.min_bet)}", f"minimum bet {money_text(rules.min_bet)}")
    if rules.max_bet:
        yield Term(f"max {money_text(rules.max_bet)}", f"maximum bet {money_text(rules.max_bet)}")


def _doubling_terms(rules: Rules) -> Iterator[Term]:
    if rules.double_on == "none":
        yield Term("no double")
        return
    if rules.double_on != "any":
        yield Term(f"double {rules.double_on}", f"double only on hard {rules.double_on}")
    if rules.double_any_cards:
        yield Term("double any cards", "double on any number of cards")
    if rules.max_doubles > 1:
        yield Term(f"{rules.max_doubles} doubles", f"double up to {rules.max_doubles} times")
    if rules.double_rescue:
        yield Term("rescue", "take back a double by giving up the hand")
    if rules.free_doubles:
        yield Term("free doubles", "the house stakes doubles on two-card hard 9 to 11")


def _bonus_terms(rules: Rules) -> Iterator[Term]:
    if set(rules.bonuses) == set(SPANISH_21_BONUSES):
        yield Term("Spanish bonuses", "bonuses for 6-7-8 and 7-7-7 and 21 in five or more cards")
    else:
        yield from (Term(str(bonus)) for bonus in rules.bonuses)
    if rules.bonuses and not rules.bonuses_after_split:
        yield Term("no bonus after split")


def _splitting_terms(rules: Rules) -> Iterator[Term]:
    if rules.max_split_hands == 1:
        yield Term("no split")
        return
    if rules.double_on != "none" and not rules.one_card_after_split:
        if rules.double_after_split:
            yield Term("DAS", "double after splitting")
        else:
            yield Term("no DAS", "no double after splitting")
    if rules.max_split_hands is None:
        yield Term("unlimited splits")
    elif rules.max_split_hands == 2:
        yield Term("split once")
    elif rules.max_split_hands != USUAL_SPLIT_HANDS:
        yield Term(f"split to {rules.max_split_hands} hands")
    if rules.free_splits:
        yield Term("free splits", "the house stakes splits of any pair but tens")
    if rules.split_by_rank:
        yield Term("split by rank", "split only cards of the same rank")
    if rules.one_card_after_split:
        yield Term("one card after split")
    if rules.resplit_aces:
        yield Term("RSA", "split aces may be split again")
    if rules.hit_split_aces and not rules.one_card_after_split:
        yield Term("HSA", "split aces may take more cards")
