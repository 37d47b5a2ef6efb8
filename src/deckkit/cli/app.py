"""The list of commands, and what they do alike with errors and warnings."""

import io
import sys
import warnings
from typing import Annotated

import typer

from deckkit import __version__
from deckkit._support.build import IS_COMPILED
from deckkit.cli.blackjack.drill import drill
from deckkit.cli.blackjack.indices import indices
from deckkit.cli.blackjack.odds import advise, chart, edge, write_rules
from deckkit.cli.blackjack.play import play_blackjack
from deckkit.cli.blackjack.simulate import simulate
from deckkit.cli.deal import deal
from deckkit.cli.klondike.play import klondike
from deckkit.cli.poker.odds import equity, evaluate
from deckkit.cli.poker.play import play_poker
from deckkit.cli.poker.replay import replay
from deckkit.cli.poker.stats import stats
from deckkit.cli.poker.strategy import show_range, solve
from deckkit.cli.serve import serve
from deckkit.cli.shared.terminal import printable
from deckkit.cli.tricks.commands import euchre, hearts, spades
from deckkit.errors import DeckkitError, DeckkitWarning

app = typer.Typer(
    help="Deal cards, rank poker hands and play card games.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # Rich's help cuts long option names short.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
# The help lists the commands in this order.
app.command("blackjack")(play_blackjack)
app.command("serve")(serve)
app.command("edge")(edge)
app.command("chart")(chart)
app.command("advise")(advise)
app.command("simulate")(simulate)
app.command("indices")(indices)
app.command("drill")(drill)
app.command("rules")(write_rules)
app.command("hearts")(hearts)
app.command("euchre")(euchre)
app.command("spades")(spades)
app.command("klondike")(klondike)
app.command("deal")(deal)
app.command("poker")(play_poker)
app.command("replay")(replay)
app.command("stats")(stats)
app.command("evaluate")(evaluate)
app.command("equity")(equity)
app.command("range")(show_range)
app.command("solve")(solve)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"deckkit {__version__} ({'compiled' if IS_COMPILED else 'pure Python'})")
        raise typer.Exit


@app.callback()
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
            app(prog_name="deckkit")
    except (DeckkitError, OSError) as error:
        reason = str(error)
        if isinstance(error, OSError) and error.filename:
            reason = f"{error.filename}: {error.strerror}"
        print(f"deckkit: {printable(reason)}", file=sys.stderr)
        sys.exit(2)
