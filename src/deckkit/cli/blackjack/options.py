"""The options that several blackjack commands share."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from deckkit import blackjack as bj
from deckkit.cli.shared import rule_options

ChartFile = Annotated[
    Path | None, typer.Option("--chart", metavar="FILE", help="Play this CSV chart.")
]
Pace = Annotated[
    int, typer.Option("--rounds-per-hour", min=1, max=10_000, help="For the hourly figures.")
]

takes_rules = partial(rule_options.takes_rules, bj.Rules)
