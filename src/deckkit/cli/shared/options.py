"""Options that several commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from deckkit._core.rules.fields import with_names
from deckkit._support.checks import plural
from deckkit.errors import ArgumentError, RulesError

GameId = Annotated[
    int | None,
    typer.Option(min=0, help="Deal the cards of an earlier game again.", show_default="random"),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Encoding = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The encoding of the files read, such as cp1252.", show_default="UTF-8"
    ),
]
Force = Annotated[bool, typer.Option("--force", help="Replace the output file if it exists.")]
TextSuits = Annotated[
    bool | None,
    typer.Option("--text-suits/--symbol-suits", help="Write suits as words.", show_default=False),
]
Color = Annotated[
    bool | None, typer.Option("--color/--no-color", help="Use colour.", show_default=False)
]
Players = Annotated[
    list[str] | None,
    typer.Option(
        "--players",
        "--player",
        metavar="COUNT|NAMES",
        help="How many people play, or their names with commas between.",
        show_default="one, who is asked for a name",
    ),
]
Profiles = Annotated[
    list[str] | None,
    typer.Option(
        "--profile",
        metavar="NAME",
        help="Seat this player, and keep their chips, statistics and choices between runs.",
    ),
]
Save = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Save the game in this new file, after every action."),
]
Resume = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Go on with a saved game, and keep saving it."),
]


def check_output(path: Path | None, force: bool) -> None:
    """Refuse to replace a file, unless ``--force`` was given. Call it before any long work."""
    if path is not None and path.is_file() and not force:
        raise ArgumentError(f"{path} exists already; give --force to replace it")


@contextmanager
def named_as_options(*fields: str) -> Iterator[None]:
    """Have a refusal of rules in the block call these fields what the command line calls them."""
    try:
        yield
    except RulesError as error:
        flags = {field: "--" + field.replace("_", "-") for field in fields}
        raise RulesError(with_names(error, flags)) from None


def head_count(people: int, bots: int) -> str:
    """Say how many seats the options ask for, such as ``3 players and 1 bot``."""
    players = plural(people, "player")
    return f"{players} and {plural(bots, 'bot')}" if bots else players
