"""The rules of a poker table, and the sizes of hands, boards and bets that follow from them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cache, partial
from itertools import pairwise
from typing import Any, ClassVar, Literal, TypeAlias, get_args

import attrs

from deckkit._core.copying import never_changes
from deckkit._core.rules.fields import Options, described, rule
from deckkit._core.rules.game_rules import GameRules, preset_fields
from deckkit._core.rules.values import NONE, read_value
from deckkit._support.checks import list_at_most, listing, quote, unknown_name, whole_number
from deckkit.errors import RulesError
from deckkit.poker._play.variants import (
    GameName,
    Variant,
    named_variant,
    read_variant,
    written_variant,
)
from deckkit.poker._ranking import badugi
from deckkit.poker._ranking.hand_order import HAND_SIZE
from deckkit.poker._ranking.rankings import (
    ACE_TO_FIVE,
    BADUGI,
    DEUCE_TO_SEVEN,
    EIGHT_OR_BETTER,
    HIGH,
    SHORT_DECK,
    Ranking,
    check_high_low,
)
from deckkit.poker._ranking.written import (
    HIGH_LOW_OPTION,
    RANKING_OPTIONS,
    ranking_in_words,
    read_ranking,
    written_ranking,
)

Limit: TypeAlias = Literal["no-limit", "pot-limit", "fixed-limit"]
Preset: TypeAlias = Literal[
    "holdem", "short-deck", "omaha", "omaha-8", "stud", "stud-8", "razz", "draw", "single-draw",
    "triple-draw", "badugi",
]  # fmt: skip

_STUD: dict[str, object] = {
    "game": "stud",
    "limit": "fixed-limit",
    "blinds": (0, 0),
    "ante": 1,
    "bring_in": 2,
    "min_bet": 5,
}
_LOWBALL_DRAW: dict[str, object] = {"ranking": DEUCE_TO_SEVEN, "max_draw": HAND_SIZE}
_PRESETS: Mapping[str, Mapping[str, object]] = {
    "holdem": {},
    "short-deck": {"ranking": SHORT_DECK},
    "omaha": {"game": "omaha", "limit": "pot-limit"},
    "omaha-8": {"game": "omaha", "limit": "fixed-limit", "low": EIGHT_OR_BETTER},
    "stud": _STUD,
    "stud-8": _STUD | {"low": EIGHT_OR_BETTER},
    "razz": _STUD | {"ranking": ACE_TO_FIVE},
    "draw": {"game": "draw"},
    "single-draw": _LOWBALL_DRAW | {"game": "draw"},
    "triple-draw": _LOWBALL_DRAW | {"game": "triple-draw", "limit": "fixed-limit"},
    "badugi": {"game": "badugi", "limit": "fixed-limit", "ranking": BADUGI, "max_draw": 4},
}
PRESETS: tuple[Preset, ...] = get_args(Preset)

MOST_CHIPS = 10**15
MOST_SEATS = 100
"""A bound on lists with an item for each seat. It is more than any deck can serve."""
# One amount in text such as "1,000/2,000" or "$1/$2".
_WRITTEN_AMOUNT = re.compile(r"\s*[$£€]?(\d{1,19}|[1-9]\d{0,2}(?:,\d{3}){1,5})\s*")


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
        amounts = [] if amounts.strip().lower() == NONE else _written_amounts(name, amounts)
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


def _chips(default: int | None, label: str, explanation: str) -> Any:
    """Declare an amount. One that is otherwise worked out from the stakes cannot be zero."""
    least = 1 if default is None else 0
    return rule(default, explanation, label=label, least=least, most=MOST_CHIPS, metavar="CHIPS")


def _read_game(written: object) -> object:
    if isinstance(written, Variant):
        return written
    if isinstance(written, dict):
        return read_variant(written)
    word = written.strip().lower() if isinstance(written, str) else ""
    if word in PRESETS and word not in get_args(GameName):
        raise RulesError(
            f"{word!r} is a preset, not a game: start from Rules.preset({word!r}), "
            f'or in a file write preset = "{word}"'
        )
    return read_value("game", GameName, written)


def _set_by_game_option(given: Mapping[str, Any]) -> dict[str, object]:
    """``--game`` names a preset. It leaves the limit to ``--rules``, if that is given."""
    if given["game"] not in PRESETS:
        raise RulesError(unknown_name("game", given["game"], PRESETS))
    fields = {"game": "holdem", **_PRESETS[given["game"]]}
    return {name: fields[name] for name in fields if name != "limit" or "--rules" not in given}


def _is_same_game(given: Mapping[str, Any], asked: Rules, saved: Rules) -> bool:
    """Whether ``--game`` names a saved game. A plain one may have been given any ranking."""
    is_plain = given["game"] in ("draw", "holdem", "omaha")
    same_hands = (asked.ranking, asked.low) == (saved.ranking, saved.low)
    return asked.game == saved.game and (is_plain or same_hands)


def _set_by_blinds_option(given: Mapping[str, Any]) -> dict[str, object]:
    """Read the small blind, the big blind and any straddles from text such as ``1/2/4``."""
    text = given["blinds"]
    amounts = re.split(" *[/,] *", text)
    # An amount such as 000 comes from a comma between thousands, which here parts the amounts.
    if len(amounts) < 2 or not all(re.fullmatch(r"0|[1-9]\d{0,14}", part) for part in amounts):
        raise RulesError(f"blinds must be like 1/2 or 1000/2000, not {quote(text)}")
    small, big, *straddles = map(int, amounts)
    if small > big:
        raise RulesError(f"blinds takes the small blind first, like 1/2, not {quote(text)}")
    if straddles and "straddles" in given:
        raise RulesError("give the straddles in --blinds or in --straddles, not both")
    return {"blinds": (small, big), "straddles": straddles}


_GAME_OPTION = Options(
    {"game": ("NAME", f"{listing(PRESETS)}.")}, _set_by_game_option, _is_same_game
)
_BLINDS_OPTION = Options(
    {"blinds": ("SMALL/BIG", "Further amounts are straddles.")}, _set_by_blinds_option
)


@never_changes
@attrs.frozen(kw_only=True)
class Rules(GameRules):
    """A game, a betting structure and the stakes, in whole chips.

    >>> from deckkit import poker
    >>> print(poker.Rules(game="omaha", limit="pot-limit", blinds=(5, 10), ante=1))
    pot-limit Omaha, blinds 5/10, ante 1
    """

    rules_for = "poker"
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = _PRESETS

    game: GameName | Variant = attrs.field(
        default="holdem",
        metadata=described(
            f"How cards are dealt: {listing(get_args(GameName))}, or a Variant of your own. "
            "A preset sets the ranking too.",
            _GAME_OPTION,
            parse=_read_game,
            write=lambda game: written_variant(game) if isinstance(game, Variant) else game,
        ),
    )
    limit: Limit = rule("no-limit", "How much may be bet.")
    blinds: tuple[int, ...] = attrs.field(
        default=(1, 2),
        converter=_blinds,
        metadata=described(
            "The small and big blind, such as 1/2; 0/0 with only antes.", _BLINDS_OPTION
        ),
    )
    straddles: tuple[int, ...] = attrs.field(
        default=(),
        converter=_straddles,
        metadata=described("Live blinds after the big blind, as far as there are players."),
    )
    ante: int = _chips(0, "ante", "Paid by everyone, and matched like a bet.")
    big_blind_ante: int = _chips(
        0, "big-blind ante", "Dead money, paid by the big blind alone, before the blind."
    )
    min_bet: int | None = _chips(
        None,
        "minimum bet",
        "The least bet, which is fixed limit's small bet. With none, it is the big blind, or twice "
        "the bring-in, or the ante.",
    )
    big_bet: int | None = _chips(
        None,
        "big bet",
        "Fixed limit's bet on the later streets. With none, it is twice the small bet.",
    )
    cap: int | None = rule(
        4,
        "Fixed limit's most bets on any street, the big blind included.",
        least=1,
        most=1000,
        none="unlimited",
    )
    ranking: Ranking = attrs.field(
        default=HIGH,
        metadata=described(
            "How hands rank, which also decides the pack and its wild cards.",
            RANKING_OPTIONS,
            parse=partial(read_ranking, "ranking"),
            write=written_ranking,
        ),
    )
    low: Ranking | None = attrs.field(
        default=None,
        metadata=described(
            "Splits each pot with the best qualifying hand under this ranking.",
            HIGH_LOW_OPTION,
            metavar="NAME",
            parse=partial(read_ranking, "low"),
            write=written_ranking,
        ),
    )
    omaha_cards: int = rule(4, "Hole cards in Omaha.", label="Omaha cards", least=4, most=6)
    max_draw: int = rule(
        3, "The most cards that a player may exchange in a draw.", least=0, most=HAND_SIZE
    )
    draw_four_to_ace: bool = rule(
        True, "A player who keeps only an ace or a wild card may exchange four."
    )
    bring_in: int = _chips(
        0, "bring-in", "In stud, what the worst card must bet, unless it completes to a whole bet."
    )
    half_bet_reopens: bool = rule(
        True, "In fixed limit, an all-in of half a bet counts as one, and less is completed."
    )

    def __attrs_post_init__(self) -> None:
        variant = self.variant
        check_high_low(self.ranking, self.low)
        self._check_hands()
        if len(self.blinds) != 2 or self.blinds[0] > self.blinds[1]:
            raise RulesError(f"blinds must be a small and a big blind, not {self.blinds}")
        if not (self.blinds[1] or self.ante or self.bring_in):
            raise RulesError("there must be blinds or an ante")
        if self.ante and self.big_blind_ante:
            raise RulesError("give ante or big_blind_ante, not both")
        blinds = (self.blinds[1], *self.straddles)
        if any(not 0 < 2 * before <= after for before, after in pairwise(blinds)):
            raise RulesError(f"straddles must each be at least twice the blind before: {blinds}")

        if variant.has_bring_in and (self.blinds[1] or self.big_blind_ante):
            raise RulesError(
                f"{variant.name} has an ante and a bring_in, not blinds: start from "
                "Rules.preset('stud'), or give blinds=(0, 0)"
            )
        if self.bring_in and not variant.has_bring_in:
            raise RulesError(f"{variant.name} has no bring_in, which is for stud")
        if self.bring_in >= least_bet(self):
            raise RulesError(
                f"bring_in must be less than min_bet, but they are {self.bring_in} and "
                f"{least_bet(self)}"
            )

    def _check_hands(self) -> None:
        """Refuse a game whose cards do not make the hands that its rankings need."""
        variant = self.variant
        own, shared, use = variant.hole_cards, variant.board_cards, variant.use
        for ranking in filter(None, (self.ranking, self.low)):
            if ranking._order.is_badugi:
                if use is not None or own + shared > badugi.MOST_CARDS:
                    raise RulesError(f"the cards of {variant.name} cannot be ranked as badugi")
            elif own + shared < HAND_SIZE:
                raise RulesError(
                    f"{variant.name} has too few cards for a hand of five; for badugi, start from "
                    "Rules.preset('badugi')"
                )
        if use is not None and (own < use or shared < HAND_SIZE - use):
            raise RulesError(f"{variant.name} has too few cards to use {use} of a player's own")

    @staticmethod
    def preset(name: Preset | str) -> Rules:
        """Return the usual rules of one of the :data:`PRESETS`, at the smallest stakes.

        >>> from deckkit import poker
        >>> print(poker.Rules.preset("razz"))
        fixed-limit seven-card stud, ace-to-five low, ante 1, bring-in 2, bets 5/10
        """
        return Rules().replace(**preset_fields(Rules, name))

    @property
    def variant(self) -> Variant:
        """The streets of :attr:`game`."""
        game = self.game
        return game if isinstance(game, Variant) else named_variant(game, self.omaha_cards)

    @property
    def use(self) -> int | None:
        """How many hole cards a hand must use, for :func:`evaluate`: 2 in Omaha, else ``None``."""
        return self.variant.use

    def __str__(self) -> str:
        title = f"{self.limit} {self.variant.name}"
        if self.low:
            title += " high-low"
        parts = [title]
        if self.ranking != (BADUGI if self.game == "badugi" else HIGH):
            parts.append(ranking_in_words(self.ranking))
        if self.low and self.low != EIGHT_OR_BETTER:
            parts.append(ranking_in_words(self.low))
        if self.blinds[1]:
            parts.append("blinds " + "/".join(map(str, self.blinds + self.straddles)))
        if self.ante:
            parts.append(f"ante {self.ante}")
        if self.big_blind_ante:
            parts.append(f"big-blind ante {self.big_blind_ante}")
        if self.bring_in:
            parts.append(f"bring-in {self.bring_in}")
        if self.variant.has_bring_in and self.limit == "fixed-limit":
            parts.append(f"bets {least_bet(self)}/{least_bet(self, street=-1)}")
        return ", ".join(parts)


def least_bet(rules: Rules, street: int = 0) -> int:
    """Return the smallest opening bet on a street."""
    small_bet = rules.min_bet or rules.blinds[1] or 2 * rules.bring_in or rules.ante
    if rules.limit == "fixed-limit" and rules.variant.streets[street].big_bet:
        return rules.big_bet or 2 * small_bet
    return small_bet


def most_players(rules: Rules, pack_size: int) -> int:
    """Return how many players a pack can serve."""
    for_each, besides = (
        _cards_needed(rules.variant)
        if isinstance(rules.game, Variant)
        else _cards_needed_by_name(rules.game, rules.omaha_cards)
    )
    return (pack_size - besides) // for_each


def _cards_needed(variant: Variant) -> tuple[int, int]:
    """Return how many cards a hand needs for each player, and how many besides."""
    for_each = sum(street.down + street.up for street in variant.streets)
    besides = variant.board_cards + (HAND_SIZE if variant.has_draw else 0)
    shared = cards_that_may_be_shared(variant)
    return for_each - shared, besides + shared


@cache  # Every new table asks, and a variant is slow to hash.
def _cards_needed_by_name(game: GameName, omaha_cards: int) -> tuple[int, int]:
    return _cards_needed(named_variant(game, omaha_cards))


def cards_that_may_be_shared(variant: Variant) -> int:
    """Count the last street's cards that go to the board if the pack cannot serve everyone."""
    last = variant.streets[-1]
    may_share = len(variant.streets) > 1 and variant.use is None and not variant.has_draw
    return last.down + last.up if may_share else 0
