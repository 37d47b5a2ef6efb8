"""Computer players beyond a plain chart."""

from __future__ import annotations

from collections.abc import Iterable

import attrs

from deckkit._support.checks import few, listing, quote, warn
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, read_action
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import Spot
from deckkit.blackjack._play.view import View
from deckkit.blackjack._strategy import chart_cells
from deckkit.blackjack._strategy.chart import Chart, locate, spot_of
from deckkit.blackjack._strategy.chart_cells import COLUMNS, Row
from deckkit.blackjack._strategy.counting import Count, Ramp, checked_index, to_count, to_ramp
from deckkit.errors import ArgumentError

_MOST_DEVIATIONS, _MOST_INDICES = 2000, 200
# A hand settles these in this order; hitting or standing is what is left.
_PRECEDENCE = (Action.SURRENDER, Action.SPLIT, Action.DOUBLE)
_LAST_RESORTS = (Action.HIT, Action.STAND)


def mimic_dealer(view: View) -> Action:
    """A bot that draws as the dealer must, and declines every offer.

    >>> table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=Deck.stacked("Tc 9h 6d Ks"))
    >>> table.deal([10])
    >>> bj.mimic_dealer(table.view(0))
    Action.HIT
    """
    draws = rulings.dealer_draws(view.rules, view.hand.total, view.hand.soft)
    return chart_cells.first_legal((Action.HIT,) * draws, view.legal_actions)


def _action(action: Action | str) -> Action:
    known = read_action(action)
    if known is None:
        raise ArgumentError(f"{quote(action)} is not a blackjack action")
    return known


def _index(index: int) -> int:
    return checked_index("index", index)


@attrs.frozen
class Deviation:
    """An index play: one action from a count up, and another below it.

    ``hand`` is a chart's row, such as ``"16"``, ``"soft 19"`` or ``"T T"``, or ``"insurance"``.
    Surrender is settled first, then splitting, doubling, and hit or stand, so an index for standing
    does not stop a surrender or a split.

    >>> bj.Deviation("16", "T", 0, "stand", "hit").at_or_above
    Action.STAND
    """

    hand: str
    upcard: str
    index: int = attrs.field(converter=_index)
    at_or_above: Action = attrs.field(converter=_action)
    below: Action = attrs.field(converter=_action)

    def __attrs_post_init__(self) -> None:
        actions = {self.at_or_above, self.below}
        if self.hand == "insurance":
            allowed = {Action.INSURE, Action.DECLINE} if self.upcard == "A" else set()
        else:
            is_pair = locate(self.hand, self.upcard)[0].kind == "pair"
            allowed = {*_PRECEDENCE, *_LAST_RESORTS} - (set() if is_pair else {Action.SPLIT})
        if len(actions) < 2 or not actions <= allowed:
            raise ArgumentError(
                f"{quote(self.hand)} against {quote(self.upcard)} has no choice between "
                f"{self.at_or_above} and {self.below}"
            )

    def action(self, count: int) -> Action:
        """Return the action at a count."""
        return self.at_or_above if count >= self.index else self.below


def insurance_at(index: int) -> Deviation:
    return Deviation("insurance", "A", index, Action.INSURE, Action.DECLINE)


# Don Schlesinger's lists, with the usual Hi-Lo indices for a shoe where soft 17 stands.
ILLUSTRIOUS_18: tuple[Deviation, ...] = (
    insurance_at(3),
    *(Deviation("T T", upcard, index, "split", "stand") for upcard, index in [("5", 5), ("6", 4)]),
    *(
        Deviation(hand, upcard, index, "double", "hit")
        for hand, upcard, index in [
            ("10", "T", 4), ("11", "A", 1), ("9", "2", 1), ("10", "A", 4), ("9", "7", 3),
        ]
    ),
    *(
        Deviation(hand, upcard, index, "stand", "hit")
        for hand, upcard, index in [
            ("16", "T", 0), ("15", "T", 4), ("12", "3", 2), ("12", "2", 3), ("16", "9", 5),
            ("13", "2", -1), ("12", "4", 0), ("12", "5", -2), ("12", "6", -1), ("13", "3", -2),
        ]
    ),
)  # fmt: skip
FAB_4: tuple[Deviation, ...] = tuple(
    Deviation(hand, upcard, index, "surrender", "hit")
    for hand, upcard, index in [("14", "T", 3), ("15", "T", 0), ("15", "9", 2), ("15", "A", 1)]
)
_PUBLISHED_SETS = {"ILLUSTRIOUS_18": ILLUSTRIOUS_18, "FAB_4": FAB_4}
_HI_LO = Count("hi-lo")


def to_deviations(deviations: Iterable[Deviation]) -> tuple[Deviation, ...]:
    if isinstance(deviations, str):
        raise ArgumentError(
            f"expected a Deviation list such as ILLUSTRIOUS_18, not {quote(deviations)}"
        )
    listed = (
        few("deviations", deviations, _MOST_DEVIATIONS)
        if isinstance(deviations, Iterable)
        else [deviations]
    )
    for deviation in listed:
        if not isinstance(deviation, Deviation):
            raise ArgumentError(f"expected a Deviation, not {quote(deviation)}")
    few("different indices", {deviation.index for deviation in listed}, _MOST_INDICES)
    return tuple(listed)


def _chart(chart: Chart) -> Chart:
    if not isinstance(chart, Chart):
        raise ArgumentError(f"index plays need a Chart to depart from, not {quote(chart)}")
    return chart


def _layer(deviation: Deviation) -> Action | None:
    """The option that a deviation turns on and off; None if it picks between hit and stand."""
    return next(
        (one for one in _PRECEDENCE if one in (deviation.at_or_above, deviation.below)), None
    )


@attrs.frozen
class CardCounter:
    """A bot that plays a chart with deviations, and bets by a ramp.

    Where two deviations settle the same choice, the later one holds. Using :data:`ILLUSTRIOUS_18`
    or :data:`FAB_4` with a count or rules that they are not for gives a warning.

    >>> counter = bj.CardCounter(
    ...     bj.basic_strategy(bj.Rules()), deviations=bj.ILLUSTRIOUS_18, bets={2: 4, 4: 8}
    ... )
    """

    chart: Chart = attrs.field(converter=_chart)
    count: Count = attrs.field(default=Count(), converter=to_count, kw_only=True)
    deviations: tuple[Deviation, ...] = attrs.field(
        default=(), converter=to_deviations, kw_only=True
    )
    bets: Ramp = attrs.field(default=Ramp({}), converter=to_ramp, kw_only=True)
    _cells: dict[tuple[Row, int] | None, list[Deviation]] = attrs.field(
        init=False, eq=False, repr=False
    )
    _checked_rules: set[Rules] = attrs.field(factory=set, init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "_cells", _by_cell(self.deviations))
        if self.count.tags != _HI_LO.tags and (published := _published_plays(self.deviations)):
            warn(
                f"the indices of {_set_names(published)} are for Hi-Lo, but are applied as they "
                f"are to {self.count!r}; count with 'hi-lo', or give each Deviation this "
                "count's own index"
            )

    def bet(self, view: View) -> float | None:
        """Return the next round's bet in units, or ``None`` to sit out."""
        return self.bets(self.count(view)) or None

    def __call__(self, view: View, /) -> Action:
        spot = spot_of(view)
        if view.rules not in self._checked_rules:
            warn_of_unsuited_rules(self.deviations, view.rules)
            self._checked_rules.add(view.rules)
        return decide(self, view.rules, spot, view.legal_actions, self.count(view))


def _published_plays(deviations: tuple[Deviation, ...]) -> list[Deviation]:
    """The plays that come from a published set, and that no later play replaces.

    A user's own play may happen to equal a published one, so that takes the set's very object, or
    else a copy of the whole set.
    """
    in_force = {_choice(play): play for play in deviations}
    published = []
    for plays in _PUBLISHED_SETS.values():
        is_whole = set(plays) <= set(deviations)
        for play in plays:
            chosen = in_force.get(_choice(play))
            if chosen is play or (is_whole and chosen == play):
                published.append(play)
    return published


def _choice(play: Deviation) -> tuple[tuple[Row, int] | None, Action | None]:
    return None if play.hand == "insurance" else locate(play.hand, play.upcard), _layer(play)


def _set_names(plays: list[Deviation]) -> str:
    names = (name for name, whole in _PUBLISHED_SETS.items() if set(whole) & set(plays))
    return listing(names, "and")


def _unsuited_rule(play: Deviation, rules: Rules) -> str | None:
    """The rule that puts a published index far enough out to lose money, if there is one."""
    action, against_ace = play.at_or_above, play.upcard == "A"
    risks_blackjack = play.upcard in ("T", "A")
    if action is Action.DOUBLE and risks_blackjack and not rules.dealer_peeks:
        return "the dealer does not peek" if rules.double_on != "none" else None
    if action is Action.SURRENDER and risks_blackjack and rules.surrender == "early":
        return "surrender is early"
    if rules.hit_soft_17 and against_ace and play.hand in ("11", "15"):
        return "the dealer hits soft 17"
    return None


def hi_lo_deviations(rules: Rules) -> tuple[Deviation, ...]:
    """Return :data:`ILLUSTRIOUS_18` and :data:`FAB_4`, less the plays that these rules make wrong.

    >>> len(bj.hi_lo_deviations(bj.Rules())), len(bj.hi_lo_deviations(bj.Rules(hit_soft_17=True)))
    (22, 20)
    """
    checked_rules(rules)
    return tuple(play for play in ILLUSTRIOUS_18 + FAB_4 if not _unsuited_rule(play, rules))


def warn_of_unsuited_rules(deviations: tuple[Deviation, ...], rules: Rules) -> None:
    reasons = {play: _unsuited_rule(play, rules) for play in _published_plays(deviations)}
    if wrong := [play for play, reason in reasons.items() if reason]:
        because = listing(dict.fromkeys(reasons[play] for play in wrong), "and")
        plays = listing((f"{play.hand} v {play.upcard}" for play in wrong), "and")
        warn(
            f"the indices of {_set_names(wrong)} are applied as they are, but {because}, which "
            f"makes them wrong for {plays}; leave those plays out, or add a Deviation with the "
            "right index after them"
        )


def _by_cell(deviations: tuple[Deviation, ...]) -> dict[tuple[Row, int] | None, list[Deviation]]:
    cells: dict[tuple[Row, int] | None, list[Deviation]] = {}
    for deviation in sorted(deviations, key=lambda deviation: _layer(deviation) is None):
        if deviation.hand == "insurance":
            cells.setdefault(None, []).append(deviation)
        else:
            row, column = locate(deviation.hand, deviation.upcard)
            cells.setdefault((row, COLUMNS[column]), []).append(deviation)
    return cells


def decide(
    counter: CardCounter, rules: Rules, spot: Spot, legal: tuple[Action, ...], count: int
) -> Action:
    cells = counter._cells
    if Action.INSURE in legal:
        return cells[None][-1].action(count) if None in cells else Action.DECLINE
    row = chart_cells.row_for(rules, spot, legal)
    wanted = counter.chart._wanted(rules, row, spot.upcard)
    for deviation in cells.get((row, spot.upcard), ()):
        wanted = _departed(wanted, deviation, count)
    if row.kind == "pair" and Action.SPLIT not in wanted:  # Such as 5 5, which is also a 10.
        for deviation in cells.get((chart_cells.total_row(spot.total, spot.soft), spot.upcard), ()):
            wanted = _departed(wanted, deviation, count)
    return chart_cells.first_legal(wanted, legal)


def _departed(wanted: tuple[Action, ...], deviation: Deviation, count: int) -> tuple[Action, ...]:
    action = deviation.action(count)
    dropped = {_layer(deviation), *(_LAST_RESORTS if action in _LAST_RESORTS else ())}
    kept = {*wanted} - dropped | {action}
    return tuple(one for one in (*_PRECEDENCE, *_LAST_RESORTS) if one in kept)
