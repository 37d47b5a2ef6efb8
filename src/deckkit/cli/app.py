"""The list of commands, and what they do alike with errors and warnings."""

import io
import sys
import warnings
from collections.abc import Callable
from typing import Annotated, Any

import typer

from deckkit import CardGame, __version__
from deckkit._core.catalog import PACKAGE_OF_GAME, GameEntry, entry_named
from deckkit._frontends.own_game import OwnGame
from deckkit._frontends.wording import printable
from deckkit._support.build import IS_COMPILED
from deckkit.cli.blackjack.drill import drill
from deckkit.cli.blackjack.indices import indices
from deckkit.cli.blackjack.odds import advise, chart, edge, side_bets, write_rules
from deckkit.cli.blackjack.plan import plan
from deckkit.cli.blackjack.play import set_up_blackjack
from deckkit.cli.blackjack.simulate import simulate
from deckkit.cli.deal import deal
from deckkit.cli.kit.screen import KitScreen
from deckkit.cli.klondike.screen import KlondikeScreen
from deckkit.cli.poker.odds import equity, evaluate
from deckkit.cli.poker.play import set_up_poker
from deckkit.cli.poker.replay import replay
from deckkit.cli.poker.stats import stats
from deckkit.cli.poker.strategy import show_range, solve
from deckkit.cli.serve import serve
from deckkit.cli.shared.playing import playing_command, set_up_seats, set_up_table
from deckkit.cli.shared.saving import for_shell
from deckkit.cli.shared.screen import Screen
from deckkit.cli.tricks import TrickScreen
from deckkit.errors import DeckkitError, DeckkitWarning
from deckkit.tricks import TrickGame

_OWN_SET_UPS: dict[str, tuple[Callable[..., Screen], str | None]] = {
    "blackjack": (set_up_blackjack, "unlimited"),
    "poker": (set_up_poker, "draw"),
    "klondike": (set_up_seats(KlondikeScreen), None),
}
"""The games that have screens of their own, each with the preset that it starts from."""
_TOOLS: dict[str, Callable[..., None]] = {
    "serve": serve,
    "deal": deal,
    "edge": edge,
    "chart": chart,
    "advise": advise,
    "side-bets": side_bets,
    "simulate": simulate,
    "plan": plan,
    "indices": indices,
    "drill": drill,
    "rules": write_rules,
    "replay": replay,
    "stats": stats,
    "evaluate": evaluate,
    "equity": equity,
    "range": show_range,
    "solve": solve,
}
"""The help lists these after the games, in this order."""
_SETTINGS: dict[str, Any] = {
    "add_completion": False,
    "rich_markup_mode": None,  # Rich's help cuts long option names short.
    "pretty_exceptions_enable": False,
    "context_settings": {"help_option_names": ["-h", "--help"]},
}


def _listed_command(name: str) -> Callable[..., None]:
    if name in _OWN_SET_UPS:
        return playing_command(entry_named(name), *_OWN_SET_UPS[name])
    return _game_command(entry_named(name))


def _game_command(entry: GameEntry) -> Callable[..., None]:
    if issubclass(entry.game_class, CardGame):
        return playing_command(entry, set_up_seats(KitScreen))
    if issubclass(entry.game_class, TrickGame):
        return playing_command(entry, set_up_seats(TrickScreen))
    return playing_command(entry, set_up_table if entry.seats is None else set_up_seats(Screen))


def _play(
    context: typer.Context,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="game.py, game.py:Class or module:Class.")
    ],
) -> None:
    """Play a game of your own.

    FILE is Python code with a CardGame or a TrickGame, and it is run. The game's options follow it:
    see deckkit play FILE --help.
    """
    own_game = OwnGame(file)
    try:
        app = typer.Typer(**_SETTINGS)
        command = app.command(context_settings=_SETTINGS["context_settings"])
        command(_game_command(own_game.entry()))
        app(context.args, prog_name=f"{context.command_path} {for_shell(file)}")
    except typer.Exit:
        raise
    except Exception as error:
        raise own_game.located(error) from None


def make_app(wanted: str | None = None) -> typer.Typer:
    """Return the program. If ``wanted`` names a command, no time goes on the others' options."""
    app = typer.Typer(
        help="Deal cards, rank poker hands and play card games.",
        callback=_common_options,
        no_args_is_help=True,
        **_SETTINGS,
    )
    names = [*PACKAGE_OF_GAME, "play", *_TOOLS]
    for name in [wanted] if wanted in names else names:
        if name == "play":  # Whatever follows the file is left for the game's own command.
            settings = {"allow_extra_args": True, "allow_interspersed_args": False}
            app.command(name, context_settings=settings, no_args_is_help=True)(_play)
        else:
            app.command(name)(_TOOLS.get(name) or _listed_command(name))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"deckkit {__version__} ({'compiled' if IS_COMPILED else 'pure Python'})")
        raise typer.Exit


def _common_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass  # Typer takes the options that come before a command from this signature.


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """Show a warning as one line, without the line of source code that Python would add."""
    print(f"deckkit: warning: {printable(str(message))}", file=sys.stderr)


def run() -> None:
    """Run a command. A refusal or a file that cannot be used is one line, and exit status 2."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            if not sys.warnoptions:
                warnings.simplefilter("default", DeckkitWarning)
            warnings.showwarning = _show_warning
            make_app(sys.argv[1] if sys.argv[1:] else None)(prog_name="deckkit")
    except (DeckkitError, OSError) as error:
        reason = str(error)
        if isinstance(error, OSError) and error.filename:
            reason = f"{error.filename}: {error.strerror}"
        print(f"deckkit: {printable(reason)}", file=sys.stderr)
        sys.exit(2)
