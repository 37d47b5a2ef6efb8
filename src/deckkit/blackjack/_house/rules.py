"""House rules as data. What they mean is decided in ``rulings.py``."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import ClassVar, Literal, TypeAlias, get_args

import attrs

from deckkit._core.copying import never_changes
from deckkit._core.rules.fields import Term, described, fields_of, rule
from deckkit._core.rules.game_rules import GameRules, preset_fields
from deckkit._support.checks import quote
from deckkit._support.money import Money, money_text, to_fraction, to_money
from deckkit.blackjack._house.bonuses import (
    SPANISH_21_BONUSES,
    Bonus,
    odds_text,
    read_odds,
    to_bonuses,
)
from deckkit.errors import ArgumentError, RulesError

DoubleOn: TypeAlias = Literal["any", "9-11", "10-11", "none"]
Surrender: TypeAlias = Literal["none", "late", "early", "early-ten"]
Preset: TypeAlias = Literal[
    "vegas-strip",
    "downtown",
    "atlantic-city",
    "european",
    "single-deck",
    "unlimited",
    "simple",
    "spanish-21",
    "free-bet",
]

_PRESETS: Mapping[str, Mapping[str, object]] = {
    "vegas-strip": {"decks": 4},
    "downtown": {"decks": 2, "hit_soft_17": True},
    "atlantic-city": {"decks": 8, "surrender": "late"},
    "european": {"dealer_peeks": False, "double_on": "9-11", "max_split_hands": 2},
    "single-deck": {
        "decks": 1,
        "hit_soft_17": True,
        "blackjack_pays": "6:5",
        "double_after_split": False,
    },
    "unlimited": {
        "decks": 4,
        "max_split_hands": None,
        "resplit_aces": True,
        "hit_split_aces": True,
        "insurance": False,
    },
    "simple": {
        "double_on": "none",
        "max_split_hands": 1,
        "blackjack_pays": 1,
        "dealer_peeks": False,
        "insurance": False,
        "any_21_wins": True,
    },
    "spanish-21": {
        "ten_spots": False,
        "any_21_wins": True,
        "double_any_cards": True,
        "double_rescue": True,
        "resplit_aces": True,
        "hit_split_aces": True,
        "surrender": "late",
        "bonuses": SPANISH_21_BONUSES,
    },
    "free-bet": {
        "hit_soft_17": True,
        "resplit_aces": True,
        "free_doubles": True,
        "free_splits": True,
        "push_22": True,
    },
}
PRESETS: tuple[Preset, ...] = get_args(Preset)

# The sign on a table names the rules in this order.
_SIGN = """
    decks ten_spots hit_soft_17 push_22 double_on double_any_cards max_doubles double_rescue
    free_doubles double_after_split max_split_hands free_splits split_by_rank one_card_after_split
    resplit_aces hit_split_aces dealer_peeks original_bets_only surrender insurance charlie
    any_21_wins blackjack_always_wins bonuses bonuses_after_split blackjack_pays penetration
    mid_shoe_entry min_bet max_bet
"""


def _payout(value: Money) -> Fraction:
    return read_odds("blackjack_pays", value)


def _penetration(value: float | str) -> float:
    """Read a share from 0 to 1, or a percentage such as ``"75%"``."""
    if isinstance(value, str) and value.endswith("%"):
        share = to_fraction(value.removesuffix("%").strip() + "e-2")
    else:
        share = to_fraction(value)
    if share is None or not 0 <= share <= 1:
        raise RulesError(
            f"penetration must be a number from 0 to 1, not {quote(value)}: it is the share dealt, "
            "so 1.5 decks cut from 6 is 0.75"
        )
    return float(share)


def _min_bet(value: Money | None) -> Fraction | None:
    return None if value is None else to_money("min_bet", value, error=RulesError)


def _max_bet(value: Money | None) -> Fraction | None:
    return None if value is None else to_money("max_bet", value, error=RulesError)


def _switch(explanation: str, words: str, shorthand: str) -> bool:
    """Declare a rule that is usually off, and has the same words in a form as on the sign."""
    return rule(False, explanation, label=words, sign={True: (shorthand, words)})


@never_changes
@attrs.frozen(kw_only=True, cache_hash=True)
class Rules(GameRules):
    """The house rules. A value that makes no sense raises :class:`~deckkit.RulesError`.

    >>> from deckkit import blackjack as bj
    >>> print(bj.Rules(hit_soft_17=True, surrender="late"))
    6 decks, H17, DAS, LS, 3:2

    ``bonuses`` may be a list of :class:`Bonus` or of their text, or a dict of names and odds.
    """

    rules_for = "blackjack"
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = _PRESETS

    decks: int = rule(
        6, "Packs in the shoe.", least=1, most=100, sign={1: "1 deck", ...: "{} decks"}
    )
    hit_soft_17: bool = rule(
        False,
        "The dealer draws to a soft 17.",
        label="dealer hits soft 17",
        sign={True: ("H17", "dealer hits soft 17"), False: ("S17", "dealer stands on soft 17")},
    )
    blackjack_pays: Fraction = attrs.field(
        default=Fraction(3, 2),
        converter=_payout,
        metadata=described(
            "What a blackjack wins, such as 3:2, 6:5 or 1.5.",
            label="blackjack payout",
            metavar="ODDS",
            write=odds_text,
            sign={...: ("{}", "blackjack pays {}")},
        ),
    )
    double_on: DoubleOn = rule(
        "any",
        "The hands that may double. The ranges are hard totals.",
        label="hands that may double",
        choices={
            "any": "any total",
            "9-11": "hard 9 to 11",
            "10-11": "hard 10 or 11",
            "none": "none",
        },
        sign={"any": "", "none": "no double", ...: ("double {}", "double only on hard {}")},
    )
    double_after_split: bool = rule(
        True,
        "A split hand may double.",
        label="double after splitting",
        sign={
            True: ("DAS", "double after splitting"),
            False: ("no DAS", "no double after splitting"),
        },
    )
    max_split_hands: int | None = rule(
        4,
        "The most hands that splitting may make; 1 forbids it.",
        label="most hands after splitting",
        least=1,
        most=100,
        none="unlimited",
        sign={1: "no split", 2: "split once", 4: "", None: "{} splits", ...: "split to {} hands"},
    )
    resplit_aces: bool = _switch(
        "Split aces may be split again.", "split aces may be split again", "RSA"
    )
    hit_split_aces: bool = _switch(
        "Split aces play like any split hand. Otherwise each gets one card.",
        "split aces may take more cards",
        "HSA",
    )
    dealer_peeks: bool = rule(
        True,
        "The dealer checks for blackjack first. Without it, the odds are those of no hole card.",
        label="dealer checks for blackjack first",
        sign={False: ("no peek", "dealer does not check for blackjack first")},
    )
    surrender: Surrender = rule(
        "none",
        "Giving up half the bet. Late surrender fails against a blackjack, and early never does. "
        "Early-ten is early against every upcard but an ace, and none against that.",
        choices={
            "none": "not allowed",
            "late": "unless the dealer has blackjack",
            "early": "even against a blackjack",
            "early-ten": "early, but not against an ace",
        },
        sign={
            "late": ("LS", "surrender for half the bet unless the dealer has blackjack"),
            "early": ("ES", "surrender for half the bet even if the dealer has blackjack"),
            "early-ten": ("ES10", "early surrender for half the bet except against an ace"),
        },
    )
    insurance: bool = rule(
        True,
        "Insurance, of half the bet at 2:1, is offered against an ace.",
        sign={False: "no insurance"},
    )
    charlie: int | None = rule(
        None,
        "A hand of this many cards that has not bust wins.",
        label="cards that win without busting",
        least=3,
        most=21,
        sign={None: "", ...: ("{}-card Charlie", "{} cards without busting win")},
    )
    penetration: float = attrs.field(
        default=0.75,
        converter=_penetration,
        metadata=described(
            "The share dealt before a shuffle, such as 0.8 or 80%; 0 shuffles every round.",
            label="share dealt before a shuffle",
            metavar="SHARE",
            sign={0: "always shuffled", 0.75: "", ...: "{} dealt"},
        ),
    )
    split_by_rank: bool = _switch(
        "A pair needs one rank, so that a king and a queen may not be split.",
        "split only cards of the same rank",
        "split by rank",
    )
    one_card_after_split: bool = rule(
        False,
        "Every split hand gets only one card. It may still be split again.",
        label="split hands get one card each",
        sign={True: "one card after split"},
    )
    any_21_wins: bool = rule(
        False,
        "A player's 21 wins at once, whatever the dealer holds.",
        label="any 21 wins at once",
        sign={True: "any 21 wins"},
    )
    min_bet: Fraction | None = attrs.field(
        default=None,
        converter=_min_bet,
        metadata=described(
            "The least opening bet.",
            label="minimum bet",
            metavar="CHIPS",
            sign={None: "", ...: ("min {}", "minimum bet {}")},
        ),
    )
    max_bet: Fraction | None = attrs.field(
        default=None,
        converter=_max_bet,
        metadata=described(
            "The greatest opening bet. Doubles and splits may go beyond it.",
            label="maximum bet",
            metavar="CHIPS",
            sign={None: "", ...: ("max {}", "maximum bet {}")},
        ),
    )
    ten_spots: bool = rule(
        True,
        "The packs have their tens. Without them each has 48 cards, as in Spanish 21.",
        label="packs have their tens",
        sign={False: ("no tens", "48-card packs with no ten-spots")},
    )
    original_bets_only: bool = rule(
        False,
        "A blackjack that the dealer did not peek for takes only the opening bet.",
        label="dealer's blackjack takes only the first bet",
        sign={True: ("OBO", "a dealer's blackjack takes only the original bet")},
    )
    double_any_cards: bool = _switch(
        "A hand may double after it has hit.", "double on any number of cards", "double any cards"
    )
    max_doubles: int = rule(
        1,
        "How often a hand may double. Each redouble doubles all that is on the hand.",
        label="most doubles on a hand",
        least=1,
        most=3,
        sign={1: "", ...: ("{} doubles", "double up to {} times")},
    )
    double_rescue: bool = rule(
        False,
        "A doubled hand may surrender: it takes back the last double, and loses the rest.",
        label="a doubled hand may be rescued",
        sign={True: ("rescue", "take back a double by giving up the hand")},
    )
    push_22: bool = rule(
        False,
        "A dealer's 22 pushes the hands that stood, instead of losing to them.",
        label="dealer's 22 ties",
        sign={True: ("22 pushes", "a dealer's 22 pushes")},
    )
    free_doubles: bool = rule(
        False,
        "The house stakes the double of a two-card hard 9, 10 or 11.",
        label="free doubles on 9 to 11",
        sign={True: ("free doubles", "the house stakes doubles on two-card hard 9 to 11")},
    )
    free_splits: bool = rule(
        False,
        "The house stakes the split of any pair but tens.",
        label="free splits, but not of tens",
        sign={True: ("free splits", "the house stakes splits of any pair but tens")},
    )
    blackjack_always_wins: bool = rule(
        False,
        "A player's blackjack beats the dealer's, as it also does where any 21 wins.",
        sign={True: "blackjack always wins"},
    )
    bonuses: tuple[Bonus, ...] = attrs.field(
        default=(),
        converter=to_bonuses,
        metadata=described(
            "Hands that win more, such as '5-card 21 pays 3:2, suited 7-7-7 pays 2:1'.",
            write=lambda bonuses: [str(bonus) for bonus in bonuses],
            example="7-7-7 pays 3:1",
            sign={...: "{}"},
        ),
    )
    bonuses_after_split: bool = rule(
        True,
        "A split hand can earn a bonus.",
        label="bonuses after splitting",
        sign={False: "no bonus after split"},
    )
    mid_shoe_entry: bool = rule(
        True,
        "A player may start, or come back, between shuffles.",
        label="players may enter in mid-shoe",
        sign={False: "no mid-shoe entry"},
    )

    def __attrs_post_init__(self) -> None:
        if self.min_bet and self.max_bet and self.min_bet > self.max_bet:
            raise RulesError(
                f"min_bet {money_text(self.min_bet)} is above max_bet {money_text(self.max_bet)}"
            )

    @staticmethod
    def preset(name: Preset | str) -> Rules:
        """Return the rules of one of the :data:`PRESETS`."""
        return Rules().replace(**preset_fields(Rules, name))

    def describe(self) -> str:
        """Describe the rules in a player's words, where ``str`` uses shorthand.

        >>> from deckkit import blackjack as bj
        >>> bj.Rules().describe()
        '6 decks, dealer stands on soft 17, double after splitting, blackjack pays 3:2'
        """
        return ", ".join(term.words for term in self._terms())

    def glossary(self) -> dict[str, str]:
        """Return the meaning of each piece of shorthand in ``str(rules)``."""
        return {short: words for short, words in self._terms() if words != short}

    def __str__(self) -> str:
        return ", ".join(term.short for term in self._terms())

    def _terms(self) -> Iterator[Term]:
        """List what a sign on the table would say about these rules."""
        left_out = self._rules_without_effect()
        for name in _SIGN.split():
            term = None if name in left_out else fields_of(Rules)[name].term(getattr(self, name))
            if term is None:
                continue
            if name == "bonuses" and set(self.bonuses) == set(SPANISH_21_BONUSES):
                words = "bonuses for 6-7-8 and 7-7-7 and 21 in five or more cards"
                yield Term("Spanish bonuses", words)
            elif name == "penetration" and self.penetration:
                share = f"{self.penetration * 100:g}%"
                yield Term(f"{share} dealt", f"shuffled after {share} of the cards")
            else:
                yield term

    def _rules_without_effect(self) -> set[str]:
        """Name the rules that others make pointless."""
        reasons = [
            (self.double_on == "none", "double_any_cards max_doubles double_rescue free_doubles"),
            (self.double_on == "none", "double_after_split"),
            (self.max_split_hands == 1, "double_after_split free_splits split_by_rank"),
            (self.max_split_hands == 1, "one_card_after_split resplit_aces hit_split_aces"),
            (self.one_card_after_split, "double_after_split hit_split_aces"),
            (self.dealer_peeks, "original_bets_only"),
            (self.any_21_wins, "blackjack_always_wins"),
            (not self.bonuses, "bonuses bonuses_after_split"),
        ]
        return {name for applies, names in reasons if applies for name in names.split()}


def checked_rules(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise ArgumentError(
            f"expected blackjack Rules, such as Rules.preset(...), not {quote(rules)}"
        )
    return rules
