"""The options that several blackjack commands share, above all those for the house rules."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import attrs
import typer

from deckkit import blackjack as bj
from deckkit._support.checks import unknown_name
from deckkit.cli.shared.options import Encoding, named_as_options
from deckkit.errors import RulesError

ChartFile = Annotated[
    Path | None, typer.Option("--chart", metavar="FILE", help="Play this CSV chart.")
]
Pace = Annotated[
    int, typer.Option("--rounds-per-hour", min=1, max=10_000, help="For the hourly figures.")
]

# For each field of the rules: what the help calls its value (None for a flag), and the help's text.
_RULE_OPTIONS = {
    "decks": ("N", "Packs in the shoe."),
    "hit_soft_17": (None, "The dealer draws to a soft 17."),
    "blackjack_pays": ("ODDS", "Such as 3:2, 6:5 or 1.5."),
    "double_on": ("HANDS", "any, 9-11, 10-11 or none."),
    "double_after_split": (None, "Split hands may double."),
    "max_split_hands": ("N", "Most hands by splitting, or unlimited."),
    "resplit_aces": (None, "Split aces may be split again."),
    "hit_split_aces": (None, "Split aces may draw."),
    "dealer_peeks": (None, "The dealer checks for blackjack first."),
    "surrender": ("KIND", "none, late, early or early-ten."),
    "insurance": (None, "Insurance is offered."),
    "charlie": ("N", "This many cards win without busting, or none."),
    "penetration": ("SHARE", "Share dealt before a shuffle, 0 to 1."),
    "split_by_rank": (None, "A pair needs one rank."),
    "one_card_after_split": (None, "Each split hand gets one card."),
    "any_21_wins": (None, "A player's 21 wins at once."),
    "min_bet": ("CHIPS", "The table minimum, or none."),
    "max_bet": ("CHIPS", "The table maximum, or none."),
    "ten_spots": (None, "The packs have their tens; Spanish 21's do not."),
    "original_bets_only": (None, "With --no-dealer-peeks, a blackjack takes only the first bet."),
    "double_any_cards": (None, "A hand may double after it has hit."),
    "max_doubles": ("N", "How often a hand may double, 1 to 3."),
    "double_rescue": (None, "A doubled hand may give up, and keep the double."),
    "push_22": (None, "A dealer's 22 pushes."),
    "free_doubles": (None, "The house stakes doubles on hard 9 to 11."),
    "free_splits": (None, "The house stakes splits, but not of tens."),
    "blackjack_always_wins": (None, "A player's blackjack beats the dealer's."),
    "bonuses": ("LIST", "Such as '5-card 21 pays 3:2, suited 7-7-7 pays 2:1', or none."),
    "bonuses_after_split": (None, "Split hands can earn bonuses."),
}


def _base_rules(source: str | None, encoding: str | None) -> bj.Rules:
    """Return the rules that ``--rules`` names, before the other options change them."""
    if source is None:
        return bj.Rules()
    if source in bj.PRESETS:
        return bj.Rules.preset(source)
    path = Path(source)
    looks_like_file = bool(path.suffix) or len(path.parts) > 1
    if looks_like_file or path.exists():
        return bj.Rules.read(source, encoding=encoding)
    raise RulesError(unknown_name("preset or file", source, bj.PRESETS))


def _parameter(name: str, annotation: object, default: object) -> inspect.Parameter:
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _rule_parameters(preset: str | None) -> list[inspect.Parameter]:
    """Return the parameters from which Typer makes ``--rules``, ``--encoding`` and the rest."""
    source = typer.Option(
        "--rules",
        metavar="PRESET|FILE",
        help=f"A TOML file, or one of: {', '.join(bj.PRESETS)}.",
        show_default=preset or bj.Rules().describe(),
    )
    parameters = [
        _parameter("rules_source", Annotated[str | None, source], preset),
        _parameter("encoding", Encoding, None),
    ]
    for name in attrs.fields_dict(bj.Rules):
        metavar, explanation = _RULE_OPTIONS[name]
        option = typer.Option(metavar=metavar, help=explanation, show_default=False)
        value_type = str if metavar else bool
        parameters.append(_parameter(name, Annotated[value_type | None, option], None))
    return parameters


def takes_rules(preset: str | None = None) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command ``--rules`` and an option for each rule, in place of its first parameter.

    Typer reads a command's options from its signature, so the wrapper is given a new one.
    ``preset`` names the rules to start from when ``--rules`` is left out. ``--encoding`` comes too,
    and is passed on to a command that has a parameter of that name.
    """

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        own = inspect.signature(command).parameters

        @functools.wraps(command)
        def with_rules(rules_source: str | None, encoding: str | None, **values: object) -> None:
            given = {name: values.pop(name) for name in _RULE_OPTIONS}
            changes = {
                name: bj.Rules.parse_field(name, text)
                for name, text in given.items()
                if text is not None
            }
            base = _base_rules(rules_source, encoding)
            with named_as_options(*_RULE_OPTIONS):
                rules = base.replace(**changes)
            if "encoding" in own:
                values["encoding"] = encoding
            command(rules, **values)

        kept = [parameter for name, parameter in own.items() if name != "encoding"]
        parameters = kept[1:] + _rule_parameters(preset)
        with_rules.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_rules.__annotations__ = {
            parameter.name: parameter.annotation for parameter in parameters
        }
        return with_rules

    return decorate
