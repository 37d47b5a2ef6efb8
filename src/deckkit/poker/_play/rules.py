"""The rules of a poker table, and the sizes of hands, boards and bets that follow from them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Literal, TypeAlias, get_args

import attrs

from deckkit._rules_files.game_rules import GameRules
from deckkit._rules_files.values import NONE
from deckkit._support.checks import list_at_most, quote, whole_number
from deckkit._support.rule_fields import (
    in_range,
    is_bool,
    one_of,
    plain_bool,
    plain_int,
    plain_optional_int,
)
from deckkit.errors import RulesError
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import EIGHT_OR_BETTER, HIGH, Ranking, check_high_low
from deckkit.poker._ranking.written import ranking_in_words, read_ranking, written_ranking

GameName: TypeAlias = Literal["holdem", "omaha", "draw"]
Limit: TypeAlias = Literal["no-limit", "pot-limit", "fixed-limit"]

MOST_CHIPS = 10**15
MOST_SEATS = 100
"""A bound on lists with an item for each seat. It is more than any deck can serve."""
_TITLES = {"holdem": "hold'em", "omaha": "Omaha", "draw": "five-card draw"}
# One amount in text such as "1,000/2,000" or "$1/$2".
_WRITTEN_AMOUNT = re.compile(r"\s*[$£€]?(\d{1,19}|[1-9]\d{0,2}(?:,\d{3}){1,5})\s*")
# What a file may write for the fields that can be None or empty.
_WORDS_FOR_NOTHING: dict[tuple[str, str], object] = {
    ("cap", "unlimited"): None,
    ("low", NONE): None,
    ("straddles", NONE): (),
}


def _written_amounts(name: str, text: str) -> list[int]:
    """Read amounts with slashes between them, such as ``"1/2"``."""
    amounts = []
    for part in text.split("/", MOST_SEATS):
        found = _WRITTEN_AMOUNT.fullmatch(part)
        if found is None:
            raise RulesError(
                f"{name} must be whole chips, as in [1, 2] or '1/2', not {quote(text)}"
            )
        amounts.append(int(found[1].replace(",", "")))
    return amounts


def _amounts(name: str, amounts: Iterable[int] | str) -> tuple[int, ...]:
    if isinstance(amounts, str):
        amounts = _written_amounts(name, amounts)
    if not isinstance(amounts, Iterable):
        raise RulesError(f"{name} must be a list of whole chips, not {quote(amounts)}")
    return tuple(
        whole_number(name, amount, 0, MOST_CHIPS, RulesError)
        for amount in list_at_most(name, amounts, MOST_SEATS, RulesError)
    )


def _blinds(amounts: Iterable[int] | str) -> tuple[int, ...]:
    return _amounts("blinds", amounts)


def _straddles(amounts: Iterable[int] | str) -> tuple[int, ...]:
    return _amounts("straddles", amounts)


@attrs.frozen(kw_only=True)
class Rules(GameRules):
    """A game, a betting structure and the stakes, in whole chips.

    >>> from deckkit import poker
    >>> print(poker.Rules(game="omaha", limit="pot-limit", blinds=(5, 10), ante=1))
    pot-limit Omaha, blinds 5/10, ante 1
    """

    rules_for = "poker"

    game: GameName = attrs.field(default="holdem", validator=one_of(*get_args(GameName)))
    """``"holdem"``, ``"omaha"`` or ``"draw"``."""
    limit: Limit = attrs.field(default="no-limit", validator=one_of(*get_args(Limit)))
    """``"no-limit"``, ``"pot-limit"`` or ``"fixed-limit"``."""
    blinds: tuple[int, ...] = attrs.field(default=(1, 2), converter=_blinds)
    """The small and big blind, as ``(1, 2)`` or ``"1/2"``; ``(0, 0)`` with only antes."""
    straddles: tuple[int, ...] = attrs.field(default=(), converter=_straddles)
    """Live blinds for the seats after the big blind, as far as there are players."""
    ante: int = attrs.field(default=0, converter=plain_int, validator=in_range(0, MOST_CHIPS))
    """Paid by everyone, and matched like a bet."""
    big_blind_ante: int = attrs.field(
        default=0, converter=plain_int, validator=in_range(0, MOST_CHIPS)
    )
    """Paid by the big blind alone, before the blind. It is dead money."""
    min_bet: int | None = attrs.field(
        default=None, converter=plain_optional_int, validator=in_range(1, MOST_CHIPS, optional=True)
    )
    """The least bet, which is fixed limit's small bet. By default the big blind, or the ante."""
    big_bet: int | None = attrs.field(
        default=None, converter=plain_optional_int, validator=in_range(1, MOST_CHIPS, optional=True)
    )
    """Fixed limit's bet from the turn or after the draw. By default twice the small bet."""
    cap: int | None = attrs.field(
        default=4, converter=plain_optional_int, validator=in_range(1, 1000, optional=True)
    )
    """Fixed limit's most bets on any street, the big blind included; ``None`` for no cap."""
    ranking: Ranking = HIGH
    """How hands rank, which also decides the pack and its wild cards."""
    low: Ranking | None = None
    """Splits each pot with the best qualifying hand under this ranking."""
    omaha_cards: int = attrs.field(default=4, converter=plain_int, validator=in_range(4, 6))
    """Hole cards in Omaha, from 4 to 6."""
    max_draw: int = attrs.field(default=3, converter=plain_int, validator=in_range(0, HAND_SIZE))
    """The most cards that a player may exchange in draw."""
    draw_four_to_ace: bool = attrs.field(default=True, converter=plain_bool, validator=is_bool)
    """Whether a player who keeps only an ace (or a wild card) may exchange four."""

    def __attrs_post_init__(self) -> None:
        check_high_low(self.ranking, self.low)
        if len(self.blinds) != 2 or self.blinds[0] > self.blinds[1]:
            raise RulesError(f"blinds must be a small and a big blind, not {self.blinds}")
        if not (self.blinds[1] or self.ante):
            raise RulesError("there must be blinds or an ante")
        if self.ante and self.big_blind_ante:
            raise RulesError("give ante or big_blind_ante, not both")
        blinds = (self.blinds[1], *self.straddles)
        if any(not 0 < 2 * before <= after for before, after in pairwise(blinds)):
            raise RulesError(f"straddles must each be at least twice the blind before: {blinds}")

    @property
    def use(self) -> int | None:
        """How many hole cards a hand must use, for :func:`evaluate`: 2 in Omaha, else ``None``."""
        return 2 if self.game == "omaha" else None

    @classmethod
    def parse_field(cls, name: str, written: object) -> object:
        """Read one rule as people write it in a file, a form or an option, for :meth:`replace`.

        >>> from deckkit import poker
        >>> poker.Rules.parse_field("ranking", {"name": "wild", "ranks": "2"})
        Wild(ranks='2')
        """
        word = written.strip().lower() if isinstance(written, str) else ""
        if (name, word) in _WORDS_FOR_NOTHING:
            return _WORDS_FOR_NOTHING[name, word]
        if name in ("ranking", "low") and written is not None:
            return read_ranking(name, written)
        return super().parse_field(name, written)

    def _written_field(self, name: str, value: object) -> object:
        if isinstance(value, Ranking):
            return written_ranking(value)
        return super()._written_field(name, value)

    def __str__(self) -> str:
        title = f"{self.limit} {_TITLES[self.game]}"
        if self.low:
            title += " high-low"
        parts = [title]
        if self.ranking != HIGH:
            parts.append(ranking_in_words(self.ranking))
        if self.low and self.low != EIGHT_OR_BETTER:
            parts.append(ranking_in_words(self.low))
        if self.blinds[1]:
            parts.append("blinds " + "/".join(map(str, self.blinds + self.straddles)))
        if self.ante:
            parts.append(f"ante {self.ante}")
        if self.big_blind_ante:
            parts.append(f"big-blind ante {self.big_blind_ante}")
        return ", ".join(parts)


def hole_cards(rules: Rules) -> int:
    """Return how many cards each player is dealt."""
    if rules.game == "holdem":
        return 2
    if rules.game == "omaha":
        return rules.omaha_cards
    return HAND_SIZE


def board_sizes(rules: Rules) -> tuple[int, ...]:
    """Return the size of the board in each round of betting."""
    return (0, 0) if rules.game == "draw" else (0, 3, 4, 5)


def least_bet(rules: Rules, street: int = 0) -> int:
    """Return the smallest opening bet. Fixed limit's big bet rules the later half of the rounds."""
    small_bet = rules.min_bet or rules.blinds[1] or rules.ante
    if rules.limit == "fixed-limit" and street >= len(board_sizes(rules)) // 2:
        return rules.big_bet or 2 * small_bet
    return small_bet


def most_players(rules: Rules, pack_size: int) -> int:
    """Return how many players a pack can serve, leaving five cards for the board or a draw."""
    return (pack_size - HAND_SIZE) // hole_cards(rules)
