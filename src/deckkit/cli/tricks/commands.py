"""``deckkit hearts``, ``deckkit euchre`` and ``deckkit spades``: their options and titles."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from deckkit import Bot, GameRules, SearchBot, tricks
from deckkit.cli.shared import options
from deckkit.cli.shared.people import People
from deckkit.cli.shared.saving import SaveFile, is_given
from deckkit.cli.tricks.session import AnyGame, TrickSession

_HARD_ROLLOUTS = 120
"""So many keep the longest searches, at the start of a hand, to about half a second."""


class Level(StrEnum):
    NORMAL = "normal"
    HARD = "hard"


LevelOption = Annotated[
    Level, typer.Option(help="Hard bots search, for up to about a second a move.")
]
Name = Annotated[
    str | None, typer.Option("--player", metavar="NAME", help="Your name.", show_default="asked")
]
RulesFile = Annotated[
    Path | None,
    typer.Option("--rules", metavar="FILE", help="A TOML file, which other options override."),
]
_Rules = TypeVar("_Rules", bound=GameRules)
_Game = TypeVar("_Game", bound=AnyGame)


def hearts(
    context: typer.Context,
    player: Name = None,
    rules_file: RulesFile = None,
    encoding: options.Encoding = None,
    level: LevelOption = Level.NORMAL,
    queen_breaks_hearts: Annotated[
        bool, typer.Option(help="The queen of spades breaks hearts.")
    ] = False,
    jack_of_diamonds: Annotated[
        bool, typer.Option(help="The jack of diamonds counts -10.")
    ] = False,
    passing: Annotated[bool, typer.Option(help="Pass three cards before a hand.")] = True,
    target: Annotated[int, typer.Option(help="The score that ends the match.")] = 100,
    game_id: options.GameId = None,
    save: options.Save = None,
    resume: options.Resume = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play Hearts with three computer players."""
    rules = _chosen_rules(
        context,
        tricks.HeartsRules,
        rules_file,
        queen_breaks_hearts=queen_breaks_hearts,
        jack_of_diamonds=jack_of_diamonds,
        passing=passing,
        target=target,
    )
    game, saves = _open_game(context, tricks.Hearts(rules, rng=game_id), save, resume)
    people = People([player] if player else None, None, text_suits, color, saves)
    title = f"Hearts to {game.rules.target}: the lowest score wins."
    TrickSession(people, game, _bot(level, tricks.hearts_bot, game), title).run()


def euchre(
    context: typer.Context,
    player: Name = None,
    rules_file: RulesFile = None,
    encoding: options.Encoding = None,
    level: LevelOption = Level.NORMAL,
    stick_the_dealer: Annotated[bool, typer.Option(help="The dealer may not pass twice.")] = False,
    target: Annotated[int, typer.Option(help="The score that wins the match.")] = 10,
    game_id: options.GameId = None,
    save: options.Save = None,
    resume: options.Resume = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play Euchre with a computer partner against two more."""
    rules = _chosen_rules(
        context, tricks.EuchreRules, rules_file, stick_the_dealer=stick_the_dealer, target=target
    )
    game, saves = _open_game(context, tricks.Euchre(rules, rng=game_id), save, resume)
    people = People([player] if player else None, None, text_suits, color, saves)
    title = f"Euchre to {game.rules.target}: North is your partner."
    TrickSession(people, game, _bot(level, tricks.euchre_bot, game), title).run()


def spades(
    context: typer.Context,
    player: Name = None,
    rules_file: RulesFile = None,
    encoding: options.Encoding = None,
    level: LevelOption = Level.NORMAL,
    target: Annotated[int, typer.Option(help="The score that wins the match.")] = 500,
    losing_score: Annotated[
        str, typer.Option(metavar="SCORE", help="A side loses at this score, such as -200.")
    ] = "none",
    nil_bonus: Annotated[int, typer.Option(help="What a bid of nil wins or loses.")] = 100,
    nil_tricks_count: Annotated[
        bool, typer.Option(help="A failed nil's tricks count towards the partner's bid.")
    ] = True,
    bag_limit: Annotated[int, typer.Option(help="This many bags cost the penalty.")] = 10,
    bag_penalty: Annotated[int, typer.Option(help="The points that they cost.")] = 100,
    break_spades: Annotated[
        bool, typer.Option(help="A spade must be played before one is led.")
    ] = True,
    min_team_bid: Annotated[int, typer.Option(help="The least that a side may bid.")] = 0,
    max_team_bid: Annotated[int, typer.Option(help="The most that a side may bid.")] = 13,
    game_id: options.GameId = None,
    save: options.Save = None,
    resume: options.Resume = None,
    text_suits: options.TextSuits = None,
    color: options.Color = None,
) -> None:
    """Play Spades with a computer partner against two more."""
    rules = _chosen_rules(
        context,
        tricks.SpadesRules,
        rules_file,
        target=target,
        losing_score=losing_score,
        nil_bonus=nil_bonus,
        nil_tricks_count=nil_tricks_count,
        bag_limit=bag_limit,
        bag_penalty=bag_penalty,
        break_spades=break_spades,
        min_team_bid=min_team_bid,
        max_team_bid=max_team_bid,
    )
    game, saves = _open_game(context, tricks.Spades(rules, rng=game_id), save, resume)
    people = People([player] if player else None, None, text_suits, color, saves)
    title = f"Spades to {game.rules.target}: North is your partner."
    TrickSession(people, game, _bot(level, tricks.spades_bot, game), title).run()


def _bot(level: Level, usual: Bot[Any, Any], game: AnyGame) -> Bot[Any, Any]:
    if level is Level.HARD:
        return SearchBot(_HARD_ROLLOUTS, policy=usual, rng=game.game_id)
    return usual


def _chosen_rules(
    context: typer.Context, kind: type[_Rules], path: Path | None, **values: object
) -> _Rules:
    """Return the rules in the file or the defaults, changed by the options that were given."""
    rules = kind() if path is None else kind.read(path, encoding=context.params["encoding"])
    with options.named_as_options(*values):
        given = [name for name in values if is_given(context, name)]
        return rules.replace(**{name: kind.parse_field(name, values[name]) for name in given})


def _open_game(
    context: typer.Context, new_game: _Game, save: Path | None, resume: Path | None
) -> tuple[_Game, SaveFile[_Game]]:
    """Return the game to play, which is the new one unless one is resumed, and its file."""
    saves = SaveFile(context, type(new_game), new_game.rules, save, resume)
    if saves.game is None:
        return new_game, saves
    saves.check_options(rules_file=new_game.rules == saves.game.rules)
    return saves.game, saves
