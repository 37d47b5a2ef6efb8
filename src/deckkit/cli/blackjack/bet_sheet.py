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
    terminal: Terminal,
    result: bj.Simulation,
    ramp: bj.Ramp,
    leave_below: int | None,
    plan: Plan,
    count_word: str,
) -> None:
    heading = [count_word.capitalize(), "Bet, in chips"]
    terminal.table(heading, ramp_rows(ramp, leave_below))
    terminal.say()
    win, margin = result.mean * plan.pace, result.stderr * plan.pace
    swing = result.std * math.sqrt(plan.pace)
    rows = [
        [f"Win an hour ({plan.pace} rounds)", f"{win:+,.2f}"],
        ["Margin of error (95%)", f"{_MARGIN * margin:,.2f}"],
        ["Standard deviation of an hour", f"{swing:,.0f}"],
        ["Share of rounds played", f"{result.share_played:.1%}"],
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


def ramp_report(ramp: bj.Ramp) -> dict[str, object]:
    return {"base": ramp.base, "steps": ramp.steps, **({"hands": ramp.hands} if ramp.hands else {})}


def ramp_rows(ramp: bj.Ramp, leave_below: int | None) -> list[list[str]]:
    """Return a row for each run of counts at which the player does the same."""

    def deed(count: int) -> str:
        if leave_below is not None and count < leave_below:
            return "leave"
        hands = ramp.hands_at(count)
        return f"{hands} x " * (hands > 1 and ramp(count) > 0) + bet_text(ramp(count))

    steps = {*ramp.steps, *ramp.hands, *([] if leave_below is None else [leave_below])}
    starts = sorted(count for count in steps if deed(count) != deed(count - 1))
    if not starts:
        return [["any", deed(0)]]
    rows = [[f"{count_text(starts[0] - 1)} or less", deed(starts[0] - 1)]]
    for start, next_start in zip(starts, [*starts[1:], None], strict=True):
        counts = count_text(start)
        if next_start is None:
            counts += " or more"
        elif next_start > start + 1:
            counts += f" to {count_text(next_start - 1)}"
        rows.append([counts, deed(start)])
    return rows
