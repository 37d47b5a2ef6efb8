"""A hand as the referee takes it, from whichever format it was read.

An *amount* is a number as the history writes it, such as 0.25. The engine counts whole *chips* of
the smallest unit that the hand uses, so with amounts in cents, 0.25 is 25 chips.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from decimal import Context, Decimal
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple, TypeAlias

from deckkit._support.checks import quote
from deckkit.errors import RulesError
from deckkit.poker._histories.faults import FieldError
from deckkit.poker._histories.phh_variants import VARIANTS
from deckkit.poker._play.positions import Stakes
from deckkit.poker._play.rules import MOST_CHIPS, Rules, most_players

Amount: TypeAlias = int | Decimal
Words: TypeAlias = tuple[str, ...]
"""An action of PHH, such as ``("p3", "cbr", "0.30")``."""

UNKNOWN_STACK = Decimal("inf")
_ENDLESS_CHIPS = 10**30
"""What an unknown stack is played with: far more than any hand can win or lose."""
MOST_PLACES = 8
# The caller's decimal context may be too coarse to hold an amount.
EXACT = Context(prec=80)


class SiteTerms(NamedTuple):
    """What a site did with a hand besides dealing it, in chips."""

    rake: int
    """With any other fees."""
    cash_drop: int
    """What the house added to the pot."""
    unawarded: int
    """What the house kept because its winner had cashed out."""
    dead_blinds: list[int]
    cash_outs: list[int]
    finishing_stacks: list[int]
    other_boards: list[str]
    small_blind: int
    """That of the table, even if no one posted it in full."""
    is_bomb_pot: bool
    """Whether the hand has antes alone, and no betting before the flop."""


class Record(NamedTuple):
    """What a history says of a hand, in chips. Lists are by position."""

    rules: Rules
    stacks: list[int]
    """What each player can bet."""
    held_back: list[int]
    """What they have beyond a capped game's limit."""
    stakes: Stakes
    actions: list[Words]
    winnings: list[int]
    """What each player collects after rake; empty if the history does not say."""
    site_terms: SiteTerms | None
    names: list[str]
    """Empty if the history has none."""
    places: int
    """The decimal places of one chip."""

    @property
    def unit(self) -> Amount:
        """The amount that one chip stands for."""
        return self.amount(1)

    def name_of(self, player: int) -> str:
        """Name a player for a message."""
        return quote(self.names[player]) if self.names else f"p{player + 1}"

    def action_name(self, index: int) -> str:
        """Name an action for a message, by its number and its words."""
        return f"action {index + 1} {quote(' '.join(self.actions[index]))}"

    def amount(self, chips: int) -> Amount:
        """Turn chips back into the history's own amount."""
        if chips > _ENDLESS_CHIPS // 2:
            return UNKNOWN_STACK
        return EXACT.scaleb(chips, -self.places) if self.places else chips

    def all_amounts(self, chips: Iterable[int]) -> tuple[Amount, ...]:
        counts = tuple(chips)
        if not self.places and max(counts) < _ENDLESS_CHIPS // 2:  # The usual case, and quick.
            return counts
        return tuple(map(self.amount, counts))

    def text(self, chips: int) -> str:
        """Write chips as the history would."""
        return f"{Decimal(self.amount(chips)):f}"


def in_chips(amount: Amount, places: int) -> int:
    """Turn an amount into chips that have so many decimal places."""
    if isinstance(amount, int):
        scale: int = 10**places
        return amount * scale
    return _ENDLESS_CHIPS if amount.is_infinite() else int(EXACT.scaleb(amount, places))


@lru_cache(maxsize=1024)  # A file's hands share a few stakes.
def rules_for(
    variant: str,
    all_antes: tuple[int, ...],
    all_blinds: tuple[int, ...],
    small_bet: int,
    big_bet: int,
    bring_in: int,
) -> Rules:
    """Describe the stakes as nearly as rules can. The hand is played from the stakes themselves."""
    is_stud = VARIANTS[variant]["game"] == "stud"
    antes = [ante for ante in all_antes if ante]
    has_one_ante = len(antes) == 1 and not is_stud
    ante = 0 if has_one_ante else max(antes, default=0)
    blinds = sorted(map(abs, all_blinds[:2]))
    if not any(blinds) and not ante and not bring_in:
        if is_stud:
            raise FieldError("bring_in", "stud needs antes or a bring_in")
        blinds = [0, small_bet]  # Rules must have blinds or an ante.
    if bring_in >= small_bet:
        raise FieldError("bring_in", "bring_in must be less than a bet")
    # Rules work out the default big bet themselves, even one that is too large to be given.
    leave_to_default = big_bet == 2 * small_bet and big_bet > MOST_CHIPS
    rules = Rules().replace(
        **VARIANTS[variant],
        blinds=blinds,
        ante=ante,
        big_blind_ante=antes[0] if has_one_ante else 0,
        bring_in=bring_in,
        min_bet=small_bet,
        big_bet=None if leave_to_default else big_bet,
        half_bet_reopens=False,  # A replay that does not fit this tries the other rule.
        cap=None,  # PHH records no cap, and no limit on a draw.
        max_draw=5 if "D" in variant or variant.endswith("B") else Rules().max_draw,
    )
    most = most_players(rules, len(rules.ranking.pack))
    if len(all_antes) > most:
        raise FieldError(
            "starting_stacks",
            f"starting_stacks cannot be for {len(all_antes):,} players: the deck serves {most}",
        )
    straddles = list(takewhile(lambda blind: blind > 0, all_blinds[2:]))
    if straddles:
        with suppress(RulesError):  # A third blind of less than double is no straddle.
            return rules.replace(straddles=straddles)
    return rules
