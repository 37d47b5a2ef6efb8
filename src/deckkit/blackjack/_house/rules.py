"""House rules as data. What they mean is decided in ``rulings.py``."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal, TypeAlias, get_args

import attrs

from deckkit._core.copying import never_changes
from deckkit._core.rules.game_rules import GameRules
from deckkit._support.checks import quote
from deckkit._support.money import Money, money_text, to_fraction, to_money
from deckkit._support.rule_fields import (
    in_range,
    is_bool,
    one_of,
    plain_bool,
    plain_int,
    plain_optional_int,
)
from deckkit.blackjack._house.bonuses import SPANISH_21_BONUSES, Bonus, to_bonuses
from deckkit.blackjack._house.odds import odds_text, read_odds
from deckkit.blackjack._house.rule_words import USUAL_PENETRATION, USUAL_SPLIT_HANDS, terms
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

_PRESETS: dict[str, dict[str, object]] = {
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

_MOST_DIGITS = 19  # Longer numbers stay text, since Python refuses to convert very long ones.
# TOML and the command line have no None, so these fields take a word for it.
_NO_VALUE = {
    "max_split_hands": "unlimited",
    "charlie": "none",
    "min_bet": "none",
    "max_bet": "none",
}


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


@never_changes
@attrs.frozen(kw_only=True, cache_hash=True)
class Rules(GameRules):
    """The house rules. A value that makes no sense raises :class:`~deckkit.RulesError`.

    >>> from deckkit import blackjack as bj
    >>> print(bj.Rules(hit_soft_17=True, surrender="late"))
    6 decks, H17, DAS, LS, 3:2
    """

    rules_for = "blackjack"
    _presets = _PRESETS
    _checks_each_line = True

    decks: int = attrs.field(default=6, converter=plain_int, validator=in_range(1, 100))
    """Packs in the shoe, from 1 to 100."""
    hit_soft_17: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether the dealer draws to a soft 17."""
    blackjack_pays: Fraction = attrs.field(default=Fraction(3, 2), converter=_payout)
    """What a blackjack wins: ``"3:2"``, ``"6:5"``, ``1.5`` or any other positive amount."""
    double_on: DoubleOn = attrs.field(default="any", validator=one_of(*get_args(DoubleOn)))
    """Which hands may double; the ranges mean hard totals."""
    double_after_split: bool = attrs.field(default=True, converter=plain_bool, validator=is_bool)
    """Whether a split hand may double."""
    max_split_hands: int | None = attrs.field(
        default=USUAL_SPLIT_HANDS,
        converter=plain_optional_int,
        validator=in_range(1, 100, optional=True),
    )
    """The most hands that splitting may make: 1 forbids it, and ``None`` sets no limit."""
    resplit_aces: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether split aces may be split again."""
    hit_split_aces: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether split aces play like any split hand. Otherwise each gets one card."""
    dealer_peeks: bool = attrs.field(default=True, converter=plain_bool, validator=is_bool)
    """Whether the dealer checks for blackjack first. ``False`` has European no-hole-card odds."""
    surrender: Surrender = attrs.field(default="none", validator=one_of(*get_args(Surrender)))
    """Giving up half the bet: ``"late"`` fails against a blackjack, ``"early"`` never does.

    ``"early-ten"`` is early surrender against every upcard but an ace, and none against that.
    """
    insurance: bool = attrs.field(default=True, converter=plain_bool, validator=is_bool)
    """Whether insurance, of half the bet at 2:1, is offered against an ace."""
    charlie: int | None = attrs.field(
        default=None, converter=plain_optional_int, validator=in_range(3, 21, optional=True)
    )
    """A hand of this many cards, from 3 to 21, that has not bust wins."""
    penetration: float = attrs.field(default=USUAL_PENETRATION, converter=_penetration)
    """The share of the shoe in front of the cut card; 0 shuffles every round."""
    split_by_rank: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether a pair needs one rank, so that a king and a queen may not be split."""
    one_card_after_split: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether every split hand gets only one card. It may still be split again."""
    any_21_wins: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether a player's 21 wins at once, whatever the dealer holds."""
    min_bet: Fraction | None = attrs.field(default=None, converter=_min_bet)
    """The least opening bet."""
    max_bet: Fraction | None = attrs.field(default=None, converter=_max_bet)
    """The greatest opening bet; doubles and splits may go beyond it."""
    ten_spots: bool = attrs.field(default=True, converter=plain_bool, validator=is_bool)
    """Whether the packs have their tens. Without them each has 48 cards, as in Spanish 21."""
    original_bets_only: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether a blackjack that the dealer did not peek for takes only the opening bet."""
    double_any_cards: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether a hand may double after it has hit."""
    max_doubles: int = attrs.field(default=1, converter=plain_int, validator=in_range(1, 3))
    """How often a hand may double, from 1 to 3. Each redouble doubles all that is on the hand."""
    double_rescue: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether a doubled hand may surrender: it takes back the last double, and loses the rest."""
    push_22: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether a dealer's 22 pushes the hands that stood, instead of losing to them."""
    free_doubles: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether the house stakes the double of a two-card hard 9, 10 or 11."""
    free_splits: bool = attrs.field(default=False, converter=plain_bool, validator=is_bool)
    """Whether the house stakes the split of any pair but tens."""
    blackjack_always_wins: bool = attrs.field(
        default=False, converter=plain_bool, validator=is_bool
    )
    """Whether a player's blackjack beats the dealer's. ``any_21_wins`` includes this."""
    bonuses: tuple[Bonus, ...] = attrs.field(default=(), converter=to_bonuses)
    """Hands that win more: a list of :class:`Bonus` or of their text, or names mapped to odds."""
    bonuses_after_split: bool = attrs.field(default=True, converter=plain_bool, validator=is_bool)
    """Whether a split hand can earn a bonus."""

    def __attrs_post_init__(self) -> None:
        if self.min_bet and self.max_bet and self.min_bet > self.max_bet:
            raise RulesError(
                f"min_bet {money_text(self.min_bet)} is above max_bet {money_text(self.max_bet)}"
            )

    @staticmethod
    def preset(name: Preset | str) -> Rules:
        """Return the rules of one of the :data:`PRESETS`."""
        return Rules().replace(**Rules._preset_fields(name))

    @staticmethod
    def parse_field(name: str, written: object) -> object:
        """Read one rule as people write it in a file, a form or an option, for :meth:`replace`.

        >>> from deckkit import blackjack as bj
        >>> bj.Rules.parse_field("decks", " 8"), bj.Rules.parse_field("charlie", "none")
        (8, None)
        """
        if not isinstance(written, str):
            return written
        text = written.strip().lower()
        if name in _NO_VALUE and text in (_NO_VALUE[name], "none"):
            return None
        if text.isdecimal() and len(text) <= _MOST_DIGITS:
            return int(text)
        return {"true": True, "false": False}.get(text, text)

    def _written_field(self, name: str, value: object) -> object:
        if name == "blackjack_pays":
            return odds_text(self.blackjack_pays)
        if name == "bonuses":
            return [str(bonus) for bonus in self.bonuses]
        if value is None:
            return _NO_VALUE[name]
        return money_text(value) if isinstance(value, Fraction) else value

    def describe(self) -> str:
        """Describe the rules in a player's words, where ``str`` uses shorthand.

        >>> from deckkit import blackjack as bj
        >>> bj.Rules().describe()
        '6 decks, dealer stands on soft 17, double after splitting, blackjack pays 3:2'
        """
        return ", ".join(term.meaning or term.short for term in terms(self))

    def glossary(self) -> dict[str, str]:
        """Return the meaning of each piece of shorthand in ``str(rules)``."""
        return {term.short: term.meaning for term in terms(self) if term.meaning}

    def __str__(self) -> str:
        return ", ".join(term.short for term in terms(self))


def checked_rules(rules: object) -> Rules:
    if not isinstance(rules, Rules):
        raise ArgumentError(
            f"expected blackjack Rules, such as Rules.preset(...), not {quote(rules)}"
        )
    return rules
