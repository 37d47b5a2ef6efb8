"""``deckkit range`` and ``deckkit solve``, which both draw the 13 by 13 chart of hands."""

from collections.abc import Callable
from typing import Annotated

import typer
from rich.text import Text

from deckkit import poker
from deckkit._support.checks import quote
from deckkit.cli.poker.options import Board
from deckkit.cli.shared import options
from deckkit.cli.shared.output import print_json, records
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError

_RANKS = "AKQJT98765432"
_IN_RANGE = "#6cc58a"
_CELL_WIDTH = 5


def show_range(
    hands: Annotated[list[str], typer.Argument(help="A range, such as: 22+,ATs+ or 20%.")],
    board: Board = "",
    as_json: options.Json = False,
) -> None:
    """Draw a hold'em range, and say what it holds on a board."""
    whole = poker.Range(" ".join(hands))
    possible = whole.without(board)
    holds = (
        {name: share for name, share in whole.breakdown(board).items() if share} if board else {}
    )
    if as_json:
        report = {"range": str(possible), "combinations": len(possible), "share": possible.share}
        print_json(report | ({"breakdown": holds} if board else {}))
        return

    def cell(kind: str) -> Text:
        weight = whole.weight(kind)
        if not weight:
            return _centred(".", "dim")
        return _centred(kind if weight == 1 else f"{weight:.0%}", f"black on {_IN_RANGE}")

    terminal = Terminal()
    _draw_grid(terminal, cell)
    terminal.say(f"{len(possible):,} combinations, {possible.share:.1%} of hands")
    if holds:
        rows = [
            [name, f"{share:.1%}", str(len(whole.filter(board, name)))]
            for name, share in holds.items()
        ]
        terminal.say()
        terminal.table(["Holds", "Share", "Combinations"], rows)


def solve(
    first: Annotated[str, typer.Argument(help="The range of the player who acts first.")],
    second: Annotated[str, typer.Argument(help="The other player's range.")],
    board: Annotated[str, typer.Option(metavar="CARDS", help="The flop, turn or river.")],
    pot: Annotated[int, typer.Option(help="The chips in the pot.")],
    stack: Annotated[int, typer.Option(help="The chips that each player has behind.")],
    bets: Annotated[
        str, typer.Option(metavar="SIZES", help="Shares of the pot, such as 0.5,1,all-in.")
    ] = "0.75",
    raises: Annotated[str, typer.Option(metavar="SIZES", help="Multiples of the bet.")] = "3",
    line: Annotated[
        list[str] | None,
        typer.Option(
            metavar="STEPS",
            help="Show the decision after these, such as 'check,bet 75'. Repeatable.",
        ),
    ] = None,
    accuracy: Annotated[float, typer.Option(help="Exploitability, as a share of the pot.")] = 0.005,
    max_megabytes: Annotated[int, typer.Option(help="Refuse a larger tree.")] = 2000,
    as_json: options.Json = False,
) -> None:
    """Solve a heads-up hold'em spot, and draw the strategy."""
    terminal = Terminal()
    lines = [[step.strip() for step in text.split(",") if step.strip()] for text in line or [""]]
    with terminal.progress("Solving") as progress:
        solution = poker.solve(
            [first, second],
            board=board,
            pot=pot,
            stack=stack,
            bets=_sizes("--bets", bets),
            raises=_sizes("--raises", raises),
            accuracy=accuracy,
            max_megabytes=max_megabytes,
            progress=progress,
        )
    nodes = [solution.node(*steps) for steps in lines]
    if as_json:
        decisions = [_report(steps, node) for steps, node in zip(lines, nodes, strict=True)]
        figures = {"value": solution.value, "exploitability": solution.exploitability}
        print_json(figures | {"decisions": decisions})
        return
    terminal.say(
        f"The first player's share is {solution.value:,.1f} of {pot:,}. "
        f"Exploitability: {solution.exploitability / pot:.2%} of the pot."
    )
    for steps, node in zip(lines, nodes, strict=True):
        _show_node(terminal, steps, node)


def _sizes(option: str, text: str) -> list[float | str]:
    words = text.lower().replace("all in", "all-in").replace(",", " ").split()
    try:
        return [word if word == "all-in" else float(word) for word in words if word != "none"]
    except ValueError:
        raise ArgumentError(
            f"{option} must be numbers or all-in, with commas between, not {quote(text)}"
        ) from None


def _report(steps: list[str], node: poker.Node) -> dict[str, object]:
    rows = records(node.values[node.player])
    hands = [
        {
            "hand": row["hand"],
            "weight": row["weight"],
            "value": row["value"],
            "strategy": {
                action: taken.weight(str(row["hand"])) for action, taken in node.strategy.items()
            },
        }
        for row in rows
    ]
    return {
        "line": steps,
        "player": node.player,
        "overall": node.strategy.overall(),
        "hands": hands,
    }


def _show_node(terminal: Terminal, steps: list[str], node: poker.Node) -> None:
    strategy = node.strategy
    colours = strategy.colors
    bet_letters = iter("ABDEGHIJKLMNOPQRSTUVWYZ")
    letters = {
        action: {"fold": "F", "check": "X", "call": "C"}.get(action) or next(bet_letters)
        for action in strategy
    }
    # A hand that almost never gets here has no strategy worth showing.
    least_weight = 0.01 * strategy.hands.weights.max()

    def cell(kind: str) -> Text:
        if (strategy.hands & kind).weights.max() <= least_weight:
            return _centred(".", "dim")
        shares = strategy.overall(kind)
        action = max(shares, key=shares.__getitem__)
        percent = round(100 * shares[action])
        text = letters[action] + (str(percent) if percent < 100 else "")
        return _centred(text, f"black on {colours[action]}")

    who = ("First", "Second")[node.player]
    after = f", after {', '.join(steps)}" if steps else ""
    terminal.say()
    terminal.say((f"{who} player on {node.board}{after}. Pot: {node.pot:,}.", "bold"))
    _draw_grid(terminal, cell)
    for action, share in strategy.overall().items():
        key = _centred(letters[action], f"black on {colours[action]}")
        terminal.say(key, f" {action}: {share:.0%}")
    terminal.say(("A cell has its commonest action, and the percentage unless that is 100.", "dim"))


def _centred(text: str, style: str) -> Text:
    return Text(text.center(_CELL_WIDTH), style)


def _draw_grid(terminal: Terminal, cell: Callable[[str], Text]) -> None:
    """Draw the chart, with suited hands above the diagonal."""
    terminal.say("  ", *(_centred(rank, "bold") for rank in _RANKS))
    for row, rank in enumerate(_RANKS):
        offsuit = [f"{higher}{rank}o" for higher in _RANKS[:row]]
        suited = [f"{rank}{lower}s" for lower in _RANKS[row + 1 :]]
        terminal.say((f"{rank} ", "bold"), *map(cell, [*offsuit, rank + rank, *suited]))
    terminal.say(("Suited hands are above the diagonal.", "dim"))
