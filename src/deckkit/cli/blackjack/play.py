"""``deckkit blackjack``: its options, and setting the table for them."""

from fractions import Fraction
from typing import Annotated

import attrs
import typer

from deckkit import blackjack as bj
from deckkit._frontends.chips import (
    check_limits,
    least_bet,
)
from deckkit._frontends.stock_bots import BotKind
from deckkit._support.checks import plural
from deckkit._support.money import money_text, to_money
from deckkit.cli.blackjack.options import takes_rules
from deckkit.cli.blackjack.session import BlackjackSession
from deckkit.cli.blackjack.sitting import Sitting
from deckkit.cli.shared import options
from deckkit.cli.shared.people import People
from deckkit.cli.shared.saving import SaveFile
from deckkit.errors import ArgumentError, NotEnoughCardsError


@takes_rules("unlimited")
def play_blackjack(
    rules: bj.Rules,
    context: typer.Context,
    players: options.Players = None,
    profile: options.Profiles = None,
    chips: Annotated[str, typer.Option(metavar="CHIPS", help="Each new player's chips.")] = "100",
    bot: Annotated[
        list[BotKind] | None, typer.Option(help="Seat a computer player; repeatable.")
    ] = None,
    trainer: Annotated[
        bool, typer.Option("--trainer", help="Point out mistakes and their cost.")
    ] = False,
    game_id: options.GameId = None,
    save: options.Save = None,
    resume: options.Resume = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play blackjack."""
    saves = SaveFile(context, bj.Table, rules, save, resume)
    people = People(players, profile, text_suits, color, saves)
    sitting = Sitting(to_money("--chips", chips), list(bot or []), trainer)
    table = saves.game or bj.Table(rules, rng=game_id)
    check_limits(table.rules)
    if saves.game is None:
        _check_seats(rules, max(1, len(people.names)), len(sitting.waiting_bots))
        _check_chips(rules, sitting.buy_in)
    else:
        sitting = _resumed_sitting(saves, table, people, sitting)
        saves.check_options(rules_source=rules == table.rules)
    BlackjackSession(people, table, sitting).run()


def _resumed_sitting(
    saves: SaveFile[bj.Table], table: bj.Table, people: People, asked: Sitting
) -> Sitting:
    """Return the sitting of a resumed table, refusing options that ask for another."""
    if saves.fields is None:
        sitting = attrs.evolve(asked)
        sitting.adopt(table, people)
        saves.check_options(chips=not people.names)  # Only an empty table seats anyone new.
    else:
        with saves.reading_fields():
            sitting = Sitting.from_fields(saves.fields, table, people)
    saves.check_options(
        chips=asked.buy_in == sitting.buy_in,
        bot=asked.waiting_bots == [*sitting.bots.values(), *sitting.waiting_bots],
    )
    if asked.has_trainer:  # It changes nothing in the game, so it may start late.
        sitting.has_trainer = True
    return sitting


def _check_chips(rules: bj.Rules, chips: Fraction) -> None:
    if chips < least_bet(rules):
        least = money_text(least_bet(rules))
        raise ArgumentError(f"--chips {money_text(chips)} is below the table minimum of {least}")


def _check_seats(rules: bj.Rules, people: int, bots: int) -> None:
    """Have a table refuse too many players before anyone is asked for a name."""
    try:
        bj.Table(rules, [bj.Player(str(number)) for number in range(people + bots)])
    except NotEnoughCardsError as error:
        raise ArgumentError(
            f"{options.head_count(people, bots)} are too many for {plural(rules.decks, 'deck')}: "
            f"{error}; seat fewer, or raise --decks"
        ) from None
