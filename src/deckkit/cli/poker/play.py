"""``deckkit poker``: its options, and setting the table for them."""

import re
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import typer

from deckkit import poker
from deckkit._support.checks import listing, quote, unknown_name
from deckkit.cli.poker.options import (
    Bug,
    HighLow,
    Jokers,
    Ranking,
    RankingChoice,
    RankingOptions,
    WildCards,
    WildRanks,
)
from deckkit.cli.poker.recording import Recorder
from deckkit.cli.poker.session import PokerSession
from deckkit.cli.poker.sitting import STYLES, Sitting
from deckkit.cli.shared import options
from deckkit.cli.shared.people import People
from deckkit.cli.shared.saving import SaveFile, is_given
from deckkit.errors import ArgumentError, DeckkitError

_LOW_RANKINGS = (
    RankingChoice.ACE_TO_FIVE,
    RankingChoice.DEUCE_TO_SEVEN,
    RankingChoice.EIGHT_OR_BETTER,
    RankingChoice.BADUGI,
)
# The options that set a field of the rules, where that is not just the option of the same name.
_OPTIONS_BY_FIELD = {
    "straddles": ["blinds"],
    "ranking": ["ranking", "wild", "wild_cards", "jokers", "bug"],
    "low": ["high_low"],
}


_GAME_FIELDS = ("game", "ranking", "low", "max_draw", "blinds", "ante", "bring_in", "min_bet")


def _preset(name: str) -> poker.Rules:
    if name not in poker.PRESETS:
        raise typer.BadParameter(unknown_name("game", name, poker.PRESETS), param_hint="--game")
    return poker.Rules.preset(name)


def play_poker(
    context: typer.Context,
    rules_file: Annotated[
        Path | None,
        typer.Option("--rules", metavar="FILE", help="A TOML file, which other options override."),
    ] = None,
    encoding: options.Encoding = None,
    game: Annotated[str, typer.Option(metavar="NAME", help=f"{listing(poker.PRESETS)}.")] = "draw",
    limit: Annotated[
        str | None,
        typer.Option(
            metavar="KIND",
            help="no-limit, pot-limit or fixed-limit.",
            show_default="the usual one for the game",
        ),
    ] = None,
    blinds: Annotated[
        str, typer.Option(metavar="SMALL/BIG", help="Further amounts are straddles.")
    ] = "1/2",
    ante: Annotated[int, typer.Option(help="Paid by everyone.")] = 0,
    bring_in: Annotated[int | None, typer.Option(help="Paid by the worst card in stud.")] = None,
    min_bet: Annotated[
        int | None, typer.Option(help="The least bet, or fixed limit's small bet.")
    ] = None,
    max_draw: Annotated[int, typer.Option(help="Most cards to exchange (four to an ace).")] = 3,
    players: options.Players = None,
    profile: options.Profiles = None,
    bots: Annotated[int, typer.Option(min=0, max=22, help="Computer players.")] = 3,
    style: Annotated[
        str | None, typer.Option(help=f"{listing(STYLES)}.", show_default="one of each")
    ] = None,
    chips: Annotated[int, typer.Option(min=1, help="Each new player's chips.")] = 200,
    ranking: Ranking = RankingChoice.HIGH,
    wild: WildRanks = "",
    wild_cards: WildCards = "",
    jokers: Jokers = None,
    bug: Bug = False,
    high_low: HighLow = False,
    game_id: options.GameId = None,
    save: options.Save = None,
    resume: options.Resume = None,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Add each hand to this .phhs file.")
    ] = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play draw, hold'em, Omaha, stud and other poker against the computer."""
    small, big, *straddles = _read_blinds(blinds)
    chosen = RankingOptions(ranking, wild, wild_cards, jokers, bug)
    if high_low and ranking in _LOW_RANKINGS:
        raise ArgumentError(
            f"--high-low needs a high ranking, and --ranking {ranking} is a low one"
        )
    by_option: dict[str, object] = {
        "limit": limit,
        "blinds": (small, big),
        "straddles": straddles,
        "ante": ante,
        "bring_in": bring_in,
        "min_bet": min_bet,
        "max_draw": max_draw,
        "ranking": chosen.ranking(),
        "low": poker.EIGHT_OR_BETTER if high_low else None,
    }
    changes = {field: value for field, value in by_option.items() if _is_set(context, field)}
    base = _preset(game)
    if rules_file is not None:
        if is_given(context, "game"):  # It changes only what sets its game apart from hold'em.
            usual = poker.Rules()
            own = [name for name in _GAME_FIELDS if getattr(base, name) != getattr(usual, name)]
            changes = {name: getattr(base, name) for name in ("game", *own)} | changes
        base = poker.Rules.read(rules_file, encoding=encoding)
    with options.named_as_options("limit", "blinds", "ante", "max_draw", "bring_in", "min_bet"):
        rules = base.replace(**changes)

    saves = SaveFile(context, poker.Table, rules, save, resume)
    people = People(players, profile, text_suits, color, saves)
    table = saves.game or poker.Table(rules, rng=game_id)
    sitting = Sitting(chips, _bot_styles(style, bots))
    if saves.game is None:
        _check_seats(rules, max(1, len(people.names)), bots, chips)
    else:
        if saves.fields is None:
            sitting.adopt(table, people)
        else:
            with saves.reading_fields():
                sitting = Sitting.from_fields(saves.fields, table, people)
        styles = [*sitting.bots.values(), *sitting.waiting_bots]
        saves.check_options(
            rules_file=rules == table.rules,
            game=_is_same_game(rules, table.rules, is_plain=game in ("draw", "holdem", "omaha")),
            chips=chips == sitting.buy_in,
            bots=bots == len(styles),
            style=all(kept == style for kept in styles),
            **{
                option: getattr(rules, field) == getattr(table.rules, field)
                for field, setters in _OPTIONS_BY_FIELD.items()
                for option in setters
            },
        )
    recorder = None if record is None else Recorder(record, table.rules)
    PokerSession(people, table, sitting, recorder).run()


def _is_same_game(asked: poker.Rules, saved: poker.Rules, *, is_plain: bool) -> bool:
    """Whether ``--game`` names a saved game. A plain one may have been given any ranking."""
    same_hands = (asked.ranking, asked.low) == (saved.ranking, saved.low)
    return asked.game == saved.game and (is_plain or same_hands)


def _is_set(context: typer.Context, field: str) -> bool:
    """Whether the command line has an option that sets a field of the rules."""
    return any(is_given(context, option) for option in _OPTIONS_BY_FIELD.get(field, [field]))


def _read_blinds(text: str) -> list[int]:
    """Read the small blind, the big blind and any straddles from text such as ``1/2/4``."""
    if not re.fullmatch(r"\d{1,15}([/,]\d{1,15})+", text):
        raise ArgumentError(f"--blinds must be like 1/2, not {quote(text)}")
    amounts = [int(amount) for amount in re.split("[/,]", text)]
    if amounts[0] > amounts[1]:
        raise ArgumentError(f"--blinds takes the small blind first, like 1/2, not {quote(text)}")
    return amounts


def _bot_styles(wanted: str | None, bots: int) -> list[poker.Style]:
    """Return a style for each bot: the one that is wanted, or else each in turn."""
    styles = [style for style in STYLES if wanted is None or style == wanted]
    if not styles:
        raise ArgumentError(f"--style must be {listing(STYLES)}, not {quote(wanted)}")
    return list(islice(cycle(styles), bots))


def _check_seats(rules: poker.Rules, people: int, bots: int, chips: int) -> None:
    """Refuse a table that cannot be set, before anyone is asked anything."""
    if people + bots < 2:
        raise ArgumentError("poker needs two players: add --bots or --players")
    try:
        poker.Table(rules, [chips] * (people + bots))
    except DeckkitError as error:
        seated = options.head_count(people, bots)
        raise ArgumentError(f"cannot seat {seated} with {chips:,} chips each: {error}") from None
