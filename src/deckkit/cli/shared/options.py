"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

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
