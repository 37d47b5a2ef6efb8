"""Index plays, which depart from a chart by the count, and the bots beyond a plain chart.

A chart's cell is a list of wanted actions, best first. A deviation edits that list for the count at
hand, and the first legal action on the list is played.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

import attrs

from deckkit._support.checks import list_at_most, quote
from deckkit.blackjack._charts import chart_cells
from deckkit.blackjack._charts.chart import Chart, locate, situation_of
from deckkit.blackjack._charts.chart_cells import COLUMNS, OPTIONS, Row
from deckkit.blackjack._counting.counting import Count, Ramp, checked_index, to_count, to_ramp
from deckkit.blackjack._house import rulings
from deckkit.blackjack._house.enums import Action, read_action
from deckkit.blackjack._house.rules import Rules, checked_rules
from deckkit.blackjack._house.rulings import Situation
from deckkit.blackjack._play.view import View
from deckkit.errors import ArgumentError

_MOST_DEVIATIONS, MOST_INDICES = 2000, 200
_LONGEST_COMMON_CHARLIE = 6  # Longer ones come too seldom to move an index.
_HIT_OR_STAND = (Action.HIT, Action.STAND)
_ACTIONS_IN_ORDER = OPTIONS + _HIT_OR_STAND

_Cell: TypeAlias = tuple[Row, int] | None
"""Where a deviation applies: a chart's row and an upcard's value, or ``None`` for insurance."""


def mimic_dealer(view: View) -> Action:
    """A bot that draws as the dealer must, and declines every offer.

    >>> from deckkit import Deck
    >>> from deckkit import blackjack as bj
    >>> deck = Deck.stacked("Tc 9h 6d Ks")
    >>> table = bj.Table(bj.Rules(), [bj.Player("Ada")], deck=deck)
    >>> table.deal([10])
    >>> bj.mimic_dealer(table.view(0))
    Action.HIT
    """
    draws = rulings.dealer_draws(view.rules, view.hand.total, view.hand.soft)
    wanted = (Action.HIT,) if draws else ()
    return chart_cells.first_legal(wanted, view.legal_actions)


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
    does not stop a surrender or a split. A cell's limit on cards, as in ``S<4``, overrules it.

    >>> from deckkit import blackjack as bj
    >>> bj.Deviation("16", "T", 0, "stand", "hit").at_or_above
    Action.STAND
    """

    hand: str
    upcard: str
    index: int = attrs.field(converter=_index)
    at_or_above: Action = attrs.field(converter=_action)
    below: Action = attrs.field(converter=_action)
    gain: float | None = attrs.field(default=None, kw_only=True, eq=False, repr=False)
    """From :func:`indices`, what the play adds to the win of an average round."""
    _published_in: str = attrs.field(default="", init=False, eq=False, repr=False)

    def __attrs_post_init__(self) -> None:
        actions = {self.at_or_above, self.below}
        if len(actions) < 2 or not actions <= self._possible_actions():
            raise ArgumentError(
                f"{quote(self.hand)} against {quote(self.upcard)} has no choice between "
                f"{self.at_or_above} and {self.below}"
            )

    def _possible_actions(self) -> set[Action]:
        if self.hand == "insurance":
            return {Action.INSURE, Action.DECLINE} if self.upcard == "A" else set()
        row, _ = locate(self.hand, self.upcard)
        actions = set(_ACTIONS_IN_ORDER)
        if row.kind != "pair":
            actions.remove(Action.SPLIT)
        return actions

    def action(self, count: int) -> Action:
        """Return the action at a count."""
        return self.at_or_above if count >= self.index else self.below


def insurance_at(index: int) -> Deviation:
    return Deviation("insurance", "A", index, Action.INSURE, Action.DECLINE)


def _published(name: str, *plays: Deviation) -> tuple[Deviation, ...]:
    """Mark plays as a published set's, since a user's own play may happen to equal one."""
    for play in plays:
        object.__setattr__(play, "_published_in", name)
    return plays


# Don Schlesinger's lists, with the usual Hi-Lo indices for a shoe where soft 17 stands.
ILLUSTRIOUS_18 = _published(
    "ILLUSTRIOUS_18",
    insurance_at(3),
    Deviation("T T", "5", 5, "split", "stand"),
    Deviation("T T", "6", 4, "split", "stand"),
    Deviation("10", "T", 4, "double", "hit"),
    Deviation("11", "A", 1, "double", "hit"),
    Deviation("9", "2", 1, "double", "hit"),
    Deviation("10", "A", 4, "double", "hit"),
    Deviation("9", "7", 3, "double", "hit"),
    Deviation("16", "T", 0, "stand", "hit"),
    Deviation("15", "T", 4, "stand", "hit"),
    Deviation("12", "3", 2, "stand", "hit"),
    Deviation("12", "2", 3, "stand", "hit"),
    Deviation("16", "9", 5, "stand", "hit"),
    Deviation("13", "2", -1, "stand", "hit"),
    Deviation("12", "4", 0, "stand", "hit"),
    Deviation("12", "5", -2, "stand", "hit"),
    Deviation("12", "6", -1, "stand", "hit"),
    Deviation("13", "3", -2, "stand", "hit"),
)
FAB_4 = _published(
    "FAB_4",
    Deviation("14", "T", 3, "surrender", "hit"),
    Deviation("15", "T", 0, "surrender", "hit"),
    Deviation("15", "9", 2, "surrender", "hit"),
    Deviation("15", "A", 1, "surrender", "hit"),
)
# What ``indices`` finds at six decks, for the plays that these rules move.
_HIT_SOFT_17_INDICES = {("11", "A"): 0, ("15", "A"): -1, ("12", "6"): -3}
_EARLY_SURRENDER_INDICES = {("14", "T"): -1, ("15", "T"): -3}
_HI_LO = Count("hi-lo")


def to_deviations(deviations: Iterable[Deviation]) -> tuple[Deviation, ...]:
    """Check a user's deviations, or a single one, and return them as a tuple."""
    if isinstance(deviations, str):
        raise ArgumentError(
            f"expected a Deviation list such as ILLUSTRIOUS_18, not {quote(deviations)}"
        )
    listed = (
        list_at_most("deviations", deviations, _MOST_DEVIATIONS)
        if isinstance(deviations, Iterable)
        else [deviations]
    )
    for deviation in listed:
        if not isinstance(deviation, Deviation):
            raise ArgumentError(f"expected a Deviation, not {quote(deviation)}")
    list_at_most("different indices", {deviation.index for deviation in listed}, MOST_INDICES)
    return tuple(listed)


def _chart(chart: Chart) -> Chart:
    if not isinstance(chart, Chart):
        raise ArgumentError(f"index plays need a Chart to depart from, not {quote(chart)}")
    return chart


def _option(deviation: Deviation) -> Action | None:
    """Return the option that a deviation turns on and off, or ``None`` for hit against stand."""
    for option in OPTIONS:
        if option in (deviation.at_or_above, deviation.below):
            return option
    return None


def _cell(deviation: Deviation) -> _Cell:
    if deviation.hand == "insurance":
        return None
    row, column = locate(deviation.hand, deviation.upcard)
    return row, COLUMNS[column]


@attrs.frozen
class CardCounter:
    """A bot that plays a chart with deviations, and bets by a ramp.

    Where two deviations settle the same choice, the later one holds. :data:`ILLUSTRIOUS_18` and
    :data:`FAB_4` are :ref:`fitted to the table's rules, or refused <published-indices>`.

    >>> from deckkit import blackjack as bj
    >>> counter = bj.CardCounter(
    ...     bj.basic_strategy(bj.Rules()),
    ...     deviations=bj.ILLUSTRIOUS_18,
    ...     bets={2: 4, 4: 8}
    ... )
    """

    chart: Chart = attrs.field(converter=_chart)
    count: Count = attrs.field(default=Count(), converter=to_count, kw_only=True)
    deviations: tuple[Deviation, ...] = attrs.field(
        default=(), converter=to_deviations, kw_only=True
    )
    bets: Ramp = attrs.field(default=Ramp({}), converter=to_ramp, kw_only=True)
    _cells: dict[_Cell, list[Deviation]] = attrs.field(init=False, eq=False, repr=False)
    _by_rules: dict[Rules, CardCounter] = attrs.field(
        factory=dict, init=False, eq=False, repr=False
    )

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "_cells", _by_cell(self.deviations))
        is_hi_lo = (self.count.tags, self.count.red_tags) == (_HI_LO.tags, None)
        if not is_hi_lo and (published := _published_in_force(self.deviations)):
            raise _not_for(published[0], f"they are for Hi-Lo, not for {self.count!r}")

    def bet(self, view: View) -> float | None:
        """Return the next round's bet in units, or ``None`` to sit out."""
        return self.bets(self.count(view)) or None

    def __call__(self, view: View, /) -> Action:
        situation = situation_of(view)
        if view.rules not in self._by_rules:
            plays = fitted_to(view.rules, self.deviations)
            self._by_rules[view.rules] = attrs.evolve(self, deviations=plays)
        counter = self._by_rules[view.rules]
        return decide(counter, view.rules, situation, view.legal_actions, self.count(view))


def choice_of(play: Deviation) -> tuple[_Cell, Action | None]:
    """Identify the choice that a play settles. Of two plays for one choice, the later holds."""
    return _cell(play), _option(play)


def _published_in_force(deviations: tuple[Deviation, ...]) -> list[Deviation]:
    """Return the plays that come from a published set, and that no later play replaces."""
    in_force = {choice_of(play): play for play in deviations}
    return [play for play in in_force.values() if play._published_in]


def _not_for(play: Deviation, reason: str) -> ArgumentError:
    return ArgumentError(
        f"the indices of {play._published_in} do not hold here: {reason}; work out the right "
        "ones with indices(rules, count), or --deviations auto"
    )


def _other_game(play: Deviation, rules: Rules) -> str | None:
    """Name a rule that moves a published index, and nearly all the others with it."""
    if play.at_or_above is Action.INSURE:
        return None
    if rules.push_22:
        return "a dealer's 22 pushes"
    if rules.bonuses and rules.any_21_wins:
        return "a 21 always wins and may earn a bonus"
    if rules.charlie and rules.charlie <= _LONGEST_COMMON_CHARLIE:
        return f"a hand of {rules.charlie} cards wins"
    return None


def _index_under(rules: Rules, play: Deviation) -> int | None:
    """Return a published play's index under some rules, or ``None`` if no count changes it."""
    place = play.hand, play.upcard
    risks_blackjack = play.upcard in ("T", "A")
    if play.at_or_above is Action.DOUBLE:
        loses_both = risks_blackjack and not (rules.dealer_peeks or rules.original_bets_only)
        if rules.free_doubles or loses_both:
            return None
    is_early = risks_blackjack and rules.surrender in ("early", "early-ten")
    if play.at_or_above is Action.SURRENDER and is_early:
        return _EARLY_SURRENDER_INDICES.get(place)
    return _HIT_SOFT_17_INDICES.get(place, play.index) if rules.hit_soft_17 else play.index


def fitted_to(rules: Rules, deviations: tuple[Deviation, ...]) -> tuple[Deviation, ...]:
    """Give any published plays their indices under these rules, or refuse another game."""
    for play in _published_in_force(deviations):
        if reason := _other_game(play, rules):
            raise _not_for(play, reason)
    fitted = []
    for play in deviations:
        index = _index_under(rules, play) if play._published_in else play.index
        if index is not None:
            fitted.append(play if index == play.index else attrs.evolve(play, index=index))
    return tuple(fitted)


def hi_lo_deviations(rules: Rules) -> tuple[Deviation, ...]:
    """Return :data:`ILLUSTRIOUS_18` and :data:`FAB_4`, less the plays that these rules change.

    >>> from deckkit import blackjack as bj
    >>> len(bj.hi_lo_deviations(bj.Rules()))
    22
    >>> len(bj.hi_lo_deviations(bj.Rules(hit_soft_17=True)))
    19
    """
    checked_rules(rules)
    return tuple(
        play
        for play in ILLUSTRIOUS_18 + FAB_4
        if not _other_game(play, rules) and _index_under(rules, play) == play.index
    )


def _by_cell(deviations: tuple[Deviation, ...]) -> dict[_Cell, list[Deviation]]:
    """Group deviations by cell, in the order in which they are applied.

    Those between hit and stand come last, so that they overrule the fallback of any other. An index
    for standing on 15 thus outweighs the "hit" in "surrender, else hit".
    """
    cells: dict[_Cell, list[Deviation]] = {}
    for deviation in sorted(deviations, key=lambda deviation: _option(deviation) is None):
        cells.setdefault(_cell(deviation), []).append(deviation)
    return cells


def decide(
    counter: CardCounter, rules: Rules, situation: Situation, legal: tuple[Action, ...], count: int
) -> Action:
    """Return a counter's action at a count. The simulator builds its tables from this too."""
    cells = counter._cells
    if Action.INSURE in legal:
        insurance_plays = cells.get(None)
        return insurance_plays[-1].action(count) if insurance_plays else Action.DECLINE
    row = chart_cells.row_for(rules, situation, legal)
    cell = counter.chart._cell(row, situation.upcard)
    if chart_cells.has_too_many_cards(cell, situation.cards):
        return counter.chart._decide(rules, situation, legal)
    wanted = chart_cells.preferences(cell, rules)
    for deviation in cells.get((row, situation.upcard), ()):
        wanted = _deviated(wanted, deviation, count)
    if row.kind == "pair" and Action.SPLIT not in wanted:  # Such as 5 5, which is also a 10.
        total_row = chart_cells.total_row(situation.total, situation.soft)
        for deviation in cells.get((total_row, situation.upcard), ()):
            wanted = _deviated(wanted, deviation, count)
    return chart_cells.first_legal(wanted, legal)


def _deviated(wanted: tuple[Action, ...], deviation: Deviation, count: int) -> tuple[Action, ...]:
    """Return the wanted actions once a deviation has settled its choice at this count."""
    chosen = deviation.action(count)
    actions = set(wanted) - {_option(deviation)}
    if chosen in _HIT_OR_STAND:
        actions.difference_update(_HIT_OR_STAND)
    actions.add(chosen)
    return tuple(action for action in _ACTIONS_IN_ORDER if action in actions)
