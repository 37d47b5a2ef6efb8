"""The command that plays a game, made from the game's record."""

import inspect
from collections.abc import Callable
from fractions import Fraction
from itertools import cycle, islice
from typing import Annotated, Any

import typer

from deckkit._core.catalog import GameEntry
from deckkit._core.rules.fields import fields_of
from deckkit._support.checks import listing
from deckkit.cli.shared import options
from deckkit.cli.shared.people import People
from deckkit.cli.shared.players import Players, TablePlayers, checked_bot
from deckkit.cli.shared.rule_options import takes_rules
from deckkit.cli.shared.saving import SaveFile
from deckkit.cli.shared.screen import Screen, TableScreen
from deckkit.cli.shared.session import Session
from deckkit.errors import ArgumentError
from deckkit.kit._entry import NoRules

Bots = Annotated[int, typer.Option(min=0, max=22, help="Computer players.")]
Chips = Annotated[int, typer.Option(min=1, help="Each new player's chips.")]
Style = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The kind of every bot, from those above.", show_default="one of each"
    ),
]
Level = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The kind of every bot, from those above.", show_default="the first"
    ),
]


def playing_command(
    entry: GameEntry, set_up: Callable[..., Screen], preset: str | None = None
) -> Callable[..., None]:
    """Return a game's command, with the options that all games have and those of its rules.

    ``set_up`` seats the players and returns the screen. It takes the record, the game and the
    people, and its further parameters become options too.
    """
    rule_names = fields_of(entry.rules_class)

    def play(
        rules: Any,
        context: typer.Context,
        players: options.Players = None,
        profile: options.Profiles = None,
        game_id: options.GameId = None,
        save: options.Save = None,
        resume: options.Resume = None,
        text_suits: options.TextSuits = None,
        color: options.Color = None,
        **own: object,
    ) -> None:
        saves = SaveFile(context, entry, save, resume) if save or resume else None
        people = People(players, profile, text_suits, color, saves)
        if people.resumed is not None:
            game = people.resumed.game
        else:
            are_seats_given = context.params.get("seats") or context.params.get("rule_players")
            may_grow = "players" in rule_names and not are_seats_given
            if may_grow and isinstance(rules.players, int) and people.wanted > rules.players:
                rules = rules.replace(players=people.wanted)
            new_game: Callable[..., object] = entry.game_class
            game = new_game(*[rules] if entry.rules_class is not NoRules else [], rng=game_id)
        raise typer.Exit(Session(set_up(entry, game, people, **own)).run())

    *shared, _ = inspect.signature(play).parameters.values()
    own = list(inspect.signature(set_up).parameters.values())[3:]
    is_for_several = entry.seats != 1 or "players" in rule_names
    is_offered = {
        "players": is_for_several,
        "profile": entry.seats is None,
        "level": is_for_several and len(entry.bots) > 1,
    }
    parameters = [
        parameter
        for parameter in (*shared[:4], *own, *shared[4:])
        if is_offered.get(parameter.name, True)
    ]
    play.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    kinds = f"\n\nThe kinds of bot are {listing(entry.bots, 'and')}." if len(entry.bots) > 1 else ""
    if "players" in rule_names:
        kinds += "\n\n--players is for people. Bots take the rest of the seats."
    play.__doc__ = entry.summary + kinds
    return takes_rules(entry.rules_class, preset)(play)


def set_up_seats(screen: type[Screen]) -> Callable[..., Screen]:
    """Return the ``set_up`` of a game whose seats are fixed."""

    def set_up(entry: GameEntry, game: Any, people: People, level: Level = None) -> Screen:
        players = Players(entry, game, people)
        players.fill_seats(level)
        return screen(players)

    return set_up


def set_up_table(
    entry: GameEntry,
    game: Any,
    people: People,
    bots: Bots = 3,
    style: Style = None,
    chips: Chips = 200,
) -> TableScreen:
    """Seat people and bots who play against each other for chips."""
    styles = cycle(entry.bots if style is None else [checked_bot(entry, style)])
    players = TablePlayers(entry, game, people, Fraction(chips), list(islice(styles, bots)))
    kinds = players.all_kinds()
    if people.resumed is not None:
        people.resumed.check_options(
            chips=chips == players.buy_in, bots=bots == len(kinds), style=set(kinds) <= {style}
        )
    elif max(1, len(people.names)) + bots < 2:
        raise ArgumentError(f"{entry.name} needs two players: add --bots or --players")
    return TableScreen(players)
