"""The options with which ``deckkit stats`` and ``deckkit replay`` choose hands."""

import inspect
import re
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

_PANEL = "Choosing hands"
_FIGURE = "FIGURE"
_SINGLE = {
    "player": ("NAME", "Only this player's hands."),
    "since": ("DATE", "From the start of a year, month, day or time, such as 2026-11-03."),
    "until": ("DATE", "To the end of one."),
    "cards": ("RANGE", "Starting hands of hold'em, such as 'TT+,AKs'."),
}
_REPEATED = {
    "month": ("MONTH", "Such as 2026-11. This and those below take several, with commas."),
    "site": ("NAME", "Such as GGPoker."),
    "game": ("NAME", "Such as holdem, or 'pot-limit Omaha'."),
    "kind": ("KIND", "cash, play or tournament."),
    "currency": ("CODE", "Such as USD."),
    "stake": ("BLINDS", "Such as 0.05/0.10, or the big blind alone."),
    "position": ("NAME", "UTG, HJ, CO, BTN, SB, BB and so on."),
    "could": (_FIGURE, "The player had the chance of a figure, such as three_bet or steal."),
    "did": (_FIGURE, "They took the chance."),
    "did_not": (_FIGURE, "They had the chance, and did not take it."),
}


def _option(name: str, kind: object, metavar: str, explanation: str) -> inspect.Parameter:
    option = typer.Option(metavar=metavar, help=explanation, rich_help_panel=_PANEL)
    annotation = Annotated[kind, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )


def takes_filters(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options, and call it with those that were given as its first argument."""

    @wraps(command)
    def with_filters(**options: Any) -> None:
        given = {name: options.pop(name) for name in _SINGLE}
        for name in _REPEATED:  # A comma before three digits is within a number.
            lists = [re.split(r"\s*,(?!\d{3}\b)\s*", one) for one in options.pop(name) or ()]
            given[name] = [value for values in lists for value in values]
        command(
            {name: value for name, value in given.items() if value not in (None, [])}, **options
        )

    parameters = [
        *list(inspect.signature(command).parameters.values())[1:],
        *(_option(name, str | None, *words) for name, words in _SINGLE.items()),
        *(_option(name, list[str] | None, *words) for name, words in _REPEATED.items()),
    ]
    with_filters.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_filters.__annotations__ = {one.name: one.annotation for one in parameters}
    return with_filters
