"""How a user's chart compares with the best one, for the commands that score a chart."""

from collections.abc import Mapping
from typing import Any

from deckkit import blackjack as bj
from deckkit.cli.shared.output import records
from deckkit.cli.shared.terminal import Terminal

_CELLS_SHOWN = 8


def chart_report(
    terminal: Terminal,
    rules: bj.Rules,
    chart: bj.Chart | None,
    unseen: Mapping[str, int] | None = None,
) -> dict[str, Any]:
    """Return the fields for ``--json``; without a chart, none."""
    if chart is None:
        return {}
    with terminal.progress("Trying each cell") as progress:
        costs = bj.chart_costs(rules, chart, unseen=unseen, progress=progress)
    best = bj.basic_strategy(rules, unseen=unseen)
    return {
        "chart_house_edge": bj.house_edge(rules, strategy=chart, unseen=unseen),
        "best_chart_house_edge": bj.house_edge(rules, strategy=best, unseen=unseen),
        "costly_cells": records(costs),
    }


def show_chart_report(terminal: Terminal, report: Mapping[str, Any]) -> None:
    if not report:
        return
    best, cells = report["best_chart_house_edge"], report["costly_cells"]
    if not cells:
        terminal.say(f"\nThe best chart for these rules gives {best:.4%}: no cell of yours loses.")
        return
    loss = report["chart_house_edge"] - best
    terminal.say(f"\nThe best chart for these rules gives {best:.4%}, so yours costs {loss:.4%}.")
    rows = [
        [
            f"{cell['kind']} {cell['hand']} v {cell['upcard']}",
            cell["play"],
            cell["best"],
            f"{cell['cost']:.4%}",
        ]
        for cell in cells[:_CELLS_SHOWN]
    ]
    terminal.table(["Costliest cells", "Yours", "Best", "Cost"], rows, left=3)
    if len(cells) > _CELLS_SHOWN:
        terminal.say(f"These are {_CELLS_SHOWN} of {len(cells)}; --json lists them all.")
