"""The sheet that ``deckkit simulate --spread`` prints: the ramp, the win an hour and the risk."""

import math
from typing import NamedTuple

from deckkit import blackjack as bj
from deckkit.cli.blackjack.options import count_text
from deckkit.cli.shared.terminal import Terminal

_MARGIN = 1.96  # In standard errors, for 95% confidence.


class Plan(NamedTuple):
    """How a person means to play. Amounts are in chips."""

    pace: int
    hours: float | None
    bankroll: float | None
    risk: float

    @property
    def trip_rounds(self) -> int | None:
        return None if self.hours is None else max(1, round(self.hours * self.pace))


def show_sheet(
    terminal: Terminal, result: bj.Simulation, ramp: bj.Ramp, plan: Plan, count_word: str
) -> None:
    heading = [count_word.capitalize(), "Bet, in chips"]
    terminal.table(heading, _ramp_rows(ramp))
    terminal.say()
    win, margin = result.mean * plan.pace, result.stderr * plan.pace
    swing = result.std * math.sqrt(plan.pace)
    rows = [
        [f"Win an hour ({plan.pace} rounds)", f"{win:+,.2f}"],
        ["Margin of error (95%)", f"{_MARGIN * margin:,.2f}"],
        ["Standard deviation of an hour", f"{swing:,.0f}"],
    ]
    if result.mean > 0:
        rows.append(["SCORE", f"{result.score:.1f}"])
        needed = result.bankroll_for(plan.risk)
        rows.append([f"Bankroll for a {_percent(plan.risk)} risk, for ever", f"{needed:,.0f}"])
    if plan.bankroll is not None:
        risk = result.risk_of_ruin(plan.bankroll)
        rows.append([f"Risk of ever losing {plan.bankroll:,.0f}", f"{risk:.1%}"])
    terminal.table(["In chips", ""], rows + trip_rows(result, plan))


def trip_rows(result: bj.Simulation, plan: Plan) -> list[list[str]]:
    """Return the rows about a trip, if one is planned."""
    if plan.hours is None:
        return []
    trip = f"in {plan.hours:g} hours" if plan.hours != 1 else "in an hour"
    needed = result.bankroll_for(plan.risk, rounds=plan.trip_rounds)
    rows = [[f"Chips to bring, for a {_percent(plan.risk)} risk {trip}", f"{needed:,.0f}"]]
    if plan.bankroll is not None:
        risk = result.risk_of_ruin(plan.bankroll, rounds=plan.trip_rounds)
        rows.append([f"Risk of losing {plan.bankroll:,.0f} {trip}", f"{risk:.1%}"])
    return rows


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def bet_text(chips: float) -> str:
    return f"{chips:,.10g}" if chips else "sit out"


def _ramp_rows(ramp: bj.Ramp) -> list[list[str]]:
    starts = list(ramp.steps)
    if not starts:
        return [["any", bet_text(ramp.base)]]
    rows = [[f"{count_text(starts[0] - 1)} or less", bet_text(ramp.base)]]
    for start, next_start in zip(starts, [*starts[1:], None], strict=True):
        if next_start is None:
            counts = f"{count_text(start)} or more"
        else:
            counts = (
                count_text(start)
                if next_start == start + 1
                else f"{count_text(start)} to {count_text(next_start - 1)}"
            )
        rows.append([counts, bet_text(ramp(start))])
    return rows
