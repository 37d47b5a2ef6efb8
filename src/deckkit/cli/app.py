"""The list of commands, and what they do alike with errors and warnings."""

import io
import sys
import warnings
from typing import Annotated

import typer

from deckkit import __version__
from deckkit.cli import deal, serve, tricks
from deckkit.cli.blackjack import odds, play, simulate
from deckkit.cli.poker import odds as poker_odds
from deckkit.cli.poker import play as poker_play
from deckkit.cli.poker import replay
from deckkit.cli.shared.terminal import printable
from deckkit.errors import DeckkitError, DeckkitWarning

app = typer.Typer(
    help="Deal cards, rank poker hands and play card games.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # Rich's help cuts long option names short.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(play.blackjack)
app.command()(serve.serve)
app.command()(odds.edge)
app.command()(odds.chart)
app.command()(odds.advise)
app.command()(simulate.simulate)
app.command("rules")(odds.write_rules)
app.command()(tricks.hearts)
app.command()(tricks.euchre)
app.command()(deal.deal)
app.command("poker")(poker_play.play_poker)
app.command()(replay.replay)
app.command()(poker_odds.evaluate)
app.command()(poker_odds.equity)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"deckkit {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    """Show a warning as one line, without the line of source code that Python would add."""
    print(f"deckkit: warning: {printable(str(message))}", file=sys.stderr)


def run() -> None:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        with warnings.catch_warnings():
            if not sys.warnoptions:
                warnings.simplefilter("default", DeckkitWarning)
            warnings.showwarning = _show_warning
            app(prog_name="deckkit")
    except (DeckkitError, OSError) as error:
        reason = str(error)
        if isinstance(error, OSError) and error.filename:
            reason = f"{error.filename}: {error.strerror}"
        print(f"deckkit: {printable(reason)}", file=sys.stderr)
        sys.exit(2)
