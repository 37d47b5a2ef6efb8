"""Pictures, drawn with Matplotlib (the ``plot`` extra).

Each function draws on ``ax``, or on a new figure, and returns the axes. In a script, go on with
``axes.figure.savefig("name.png")`` or ``matplotlib.pyplot.show()``.
"""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING

import numpy as np

from deckkit._support.checks import listing, needs_extra, quote
from deckkit.arrays import Columns
from deckkit.errors import ArgumentError

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import ArrayLike, NDArray

    from deckkit.blackjack import Chart, Simulation
    from deckkit.randomness import RngLike

__all__ = ["bankroll_paths", "chart", "edge_by_count", "position_heatmap", "winnings"]

CHART_INCHES = (4.6, 8)
_STANDARD_ERRORS_FOR_95_PERCENT = 1.96
_KEY_ENTRIES_PER_LINE = 3
_NOT_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def _axes(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """Return the axes that were given, or those of a new figure of this size in inches."""
    if ax is not None:
        return ax
    with needs_extra("plot"):
        import matplotlib.pyplot as plt
    _, new_axes = plt.subplots(figsize=size, layout="constrained")
    return new_axes


def _label(text: object) -> str:
    """Replace control characters in a user's text, since an SVG cannot hold them."""
    return _NOT_TEXT.sub("?", str(text))


def position_heatmap(matrix: ArrayLike, *, ax: Axes | None = None) -> Axes:
    """Show a shuffle's position matrix as percentages above or below a fair shuffle's.

    >>> from deckkit import plot, shuffles
    >>> axes = plot.position_heatmap(shuffles.position_matrix("swap"))
    """
    if np.asarray(matrix).dtype.kind not in "iuf":
        raise ArgumentError(f"expected a matrix from shuffles.position_matrix, not {quote(matrix)}")
    chances = np.asarray(matrix, float)
    if chances.ndim != 2 or not 0 < len(chances) == chances.shape[1]:
        raise ArgumentError(f"a position matrix is square, not of shape {chances.shape}")
    if not np.allclose(chances.sum(axis=1), 1, atol=0.05):
        raise ArgumentError("a position matrix holds chances, so each of its rows adds up to 1")
    excess = (chances * len(chances) - 1) * 100
    # The scale is at least 1% each way, so that a fair shuffle's noise stays pale.
    reach = max(float(np.abs(excess).max()), 1.0)
    ax = _axes(ax)
    image = ax.imshow(excess, cmap="RdBu_r", vmin=-reach, vmax=reach)
    ax.set(xlabel="to position", ylabel="from position")
    ax.figure.colorbar(image, ax=ax, label="% more likely than fair")
    return ax


def edge_by_count(
    result: Simulation, *, least_share: float = 0.002, ax: Axes | None = None
) -> Axes:
    """Show the edge, with 95% error bars, at each count that has ``least_share`` of the rounds.

    >>> from deckkit import plot
    >>> from deckkit import blackjack as bj
    >>> axes = plot.edge_by_count(bj.simulate(bj.Rules(), 100_000, count="hi-lo"))
    """
    table = {name: np.asarray(column, float) for name, column in result.by_count().items()}
    common = table["frequency"] >= least_share
    ax = _axes(ax)
    ax.axhline(0, color="grey", linewidth=0.8)
    errors = 100 * _STANDARD_ERRORS_FOR_95_PERCENT * table["stderr"][common]
    ax.errorbar(table["count"][common], 100 * table["edge"][common], errors, fmt="o-", markersize=4)
    ax.locator_params(axis="x", integer=True)
    ax.set(xlabel="count", ylabel="player's edge (%)")
    return ax


def bankroll_paths(
    result: Simulation,
    rounds: int = 10_000,
    paths: int = 20,
    *,
    bankroll: float = 0,
    rng: RngLike = None,
    ax: Axes | None = None,
) -> Axes:
    """Show some ways that a bankroll might go. With a ``bankroll``, a path ends when it is lost.

    >>> from deckkit import plot
    >>> from deckkit import blackjack as bj
    >>> axes = plot.bankroll_paths(bj.simulate(bj.Rules(), 100_000), bankroll=100)
    """
    totals = bankroll + result.bankroll_paths(rounds, paths, rng=rng)
    if bankroll:
        ruined = np.logical_or.accumulate(totals <= 0, axis=1)
        # The round of the ruin is drawn, and none after it.
        totals[:, 1:][ruined[:, :-1]] = np.nan
    ax = _axes(ax)
    ax.plot(np.arange(1, rounds + 1), totals.T, linewidth=0.7, alpha=0.7)
    ax.plot([0, rounds], [bankroll, bankroll + result.mean * rounds], "k--", label="expected")
    ax.set(xlabel="rounds", ylabel="units")
    ax.legend(loc="upper left")
    return ax


def chart(strategy: Chart, *, title: str = "", ax: Axes | None = None) -> Axes:
    """Show a blackjack strategy chart, with a key to its cells.

    >>> from deckkit import plot
    >>> from deckkit import blackjack as bj
    >>> axes = plot.chart(bj.basic_strategy(bj.Rules()), title=str(bj.Rules()))
    """
    columns = strategy.columns()
    rgb_of = {cell: list(bytes.fromhex(color[1:])) for cell, color in strategy.colors().items()}
    upcards = [name for name in columns if name not in ("kind", "hand")]
    cells = np.array([columns[upcard] for upcard in upcards]).T
    ax = _axes(ax, size=CHART_INCHES)
    colors = [[rgb_of[cell] for cell in row] for row in cells]
    ax.imshow(np.array(colors, np.uint8), aspect="auto")
    for (row, column), cell in np.ndenumerate(cells):
        ax.text(column, row, str(cell), ha="center", va="center", fontsize=8)
    last_rows_of_kinds = np.flatnonzero(columns["kind"][1:] != columns["kind"][:-1])
    for last_row in last_rows_of_kinds:
        ax.axhline(float(last_row) + 0.5, color="black", linewidth=1)
    hands = [f"{kind} {hand}" for kind, hand in zip(columns["kind"], columns["hand"], strict=True)]
    ax.set_xticks(range(len(upcards)), upcards)
    ax.set_yticks(range(len(hands)), hands, fontsize=8)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.set_title(
        "\n".join(map(_label, textwrap.wrap(str(title), 50))), fontsize=9, parse_math=False
    )
    ax.set_xlabel(_key(strategy), size=7)
    return ax


def _key(strategy: Chart) -> str:
    """Return lines of text that say what each kind of cell means."""
    legend = strategy.legend()
    # Cells with a limit on cards would each need a long entry, so they share one.
    plays = {cell.partition("<")[0]: meaning.partition(";")[0] for cell, meaning in legend.items()}
    entries = [f"{cell}: {meaning}" for cell, meaning in plays.items()]
    starts = range(0, len(entries), _KEY_ENTRIES_PER_LINE)
    lines = ["     ".join(entries[start : start + _KEY_ENTRIES_PER_LINE]) for start in starts]
    if plays != legend:
        lines.append("<4: hit instead with 4 or more cards")
    return "\n".join(lines)


def winnings(results: Columns, *, money: bool = False, ax: Axes | None = None) -> Axes:
    """Show one player's running total: as won, all-in adjusted, with a showdown and without one.

    ``results`` is what :func:`deckkit.poker.hand_results` gives for that player. The totals are in
    big blinds, or with ``money`` in the hands' own amounts, which must then be of one currency. If
    there are several games, kinds or currencies, each has only the first two lines.

    >>> from deckkit import plot, poker
    >>> table = poker.Table(poker.Rules(), [200, 200], names=["Ada", "Bob"], rng=1)
    >>> table.deal()
    >>> table.play("fold")
    >>> axes = plot.winnings(poker.hand_results([table.history()], player="Ada"))
    """
    needed = ("player", "big_blind", "net", "adjusted_net")
    if not hasattr(results, "keys") or not all(name in results for name in needed):
        raise ArgumentError(f"expected the table of poker.hand_results, not {quote(results)}")
    players = set(results["player"].tolist())
    if len(players) != 1:
        raise ArgumentError(
            f"the results are of {len(players):,} players; give hand_results one, as player="
        )
    apart = [name for name in ("game", "kind", "currency") if name in results]
    number_of: dict[tuple[str, ...], int] = {}
    settings = zip(*(results[name] for name in apart), strict=True)
    games = np.array([number_of.setdefault(setting, len(number_of)) for setting in settings])
    nets = np.array([results["net"], results["adjusted_net"]], float)
    unit = _money_in(results) if money else "big blinds"
    if not money:
        nets /= np.asarray(results["big_blind"], float)
    ax = _axes(ax)
    if len(number_of) < 2:
        won, adjusted = _running_totals(nets)
        ax.plot(won, label="won", color="tab:green", zorder=3)
        ax.plot(adjusted, label="all-in adjusted", color="tab:orange")
        if "showdown" in results:
            showdown = np.asarray(results["showdown"], bool)
            shown, unshown = _running_totals(nets[0] * [showdown, ~showdown])
            ax.plot(shown, label="showdown", color="tab:blue", linewidth=1)
            ax.plot(unshown, label="non-showdown", color="tab:red", linewidth=1)
    else:
        for setting, number in number_of.items():
            won, adjusted = _running_totals(nets[:, games == number])
            name = _label(", ".join(filter(None, setting)))
            (line,) = ax.plot(won, label=name.replace("$", r"\$"))
            ax.plot(adjusted, ":", color=line.get_color())
        ax.plot([], ":", color="grey", label="all-in adjusted")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
    ax.axhline(0, color="black", linewidth=0.5)
    ax.set_xlabel("hands")
    ax.set_ylabel(_label(unit), parse_math=False)
    ax.set_title(_label(players.pop()), parse_math=False)
    return ax


def _money_in(results: Columns) -> str:
    """Name the one currency of some results, or refuse to draw several on one scale."""
    pairs = zip(results.get("kind", ()), results.get("currency", ()), strict=False)
    units = sorted(str(currency or f"{kind} chips") for kind, currency in set(pairs))
    if len(units) > 1:
        raise ArgumentError(
            f"the results are in {listing(units, 'and')}, which cannot share a scale: choose "
            "one by currency or kind, or draw big blinds"
        )
    return units[0] if units else "chips"


def _running_totals(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.insert(rows.cumsum(axis=1), 0, 0, axis=1)
