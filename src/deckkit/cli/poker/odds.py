"""``deckkit evaluate``, which names a hand, and ``deckkit equity``, which shares out a pot."""

import re
from typing import Annotated

import typer

from deckkit import poker
from deckkit._frontends.wording import printable
from deckkit._support.checks import quote
from deckkit.cards import Cards
from deckkit.cli.poker.options import (
    Board,
    Bug,
    HighLow,
    Jokers,
    Ranking,
    Use,
    WildCards,
    WildRanks,
    chosen_ranking,
)
from deckkit.cli.shared import options
from deckkit.cli.shared.output import print_json
from deckkit.cli.shared.terminal import Terminal
from deckkit.errors import ArgumentError
from deckkit.randomness import to_game_id


def evaluate(
    cards: Annotated[list[str], typer.Argument(help="The cards, such as: As Kd 10h.")],
    board: Board = "",
    ranking: Ranking = "high",
    wild: WildRanks = "",
    wild_cards: WildCards = "",
    bug: Bug = False,
    use: Use = None,
    text_suits: options.TextSuits = None,
    as_json: options.Json = False,
) -> None:
    """Name the best poker hand in some cards. Jokers are wild."""
    held = Cards(" ".join(cards))
    jokers = 1 if any(card.is_joker for card in held + board) else None
    chosen = chosen_ranking(ranking, wild, wild_cards, jokers, bug)
    hand = poker.evaluate(held, board=board, ranking=chosen, use=use)
    strength = hand.strength if len(hand.cards) == 5 else None
    if as_json:
        print_json(
            {
                "description": str(hand),
                "category": hand.category.label,
                "cards": list(map(str, hand.cards)),
                "stands_for": list(map(str, hand.stands_for)),
                "strength": strength,
            }
        )
        return
    terminal = Terminal(text_suits=bool(text_suits))
    terminal.say(terminal.picture(hand.cards))
    terminal.say((str(hand), "bold"), f" (strength {strength})" if strength else "")
    for card, meant in zip(hand.cards, hand.stands_for, strict=True):
        if card != meant:
            terminal.say(terminal.cards([card]), " stands for ", terminal.cards([meant]))


def equity(
    hands: Annotated[
        list[str], typer.Argument(help="A hand or range for each player, such as: AhKh QQ+.")
    ],
    board: Board = "",
    dead: Annotated[str, typer.Option(metavar="CARDS", help="Cards out of the deck.")] = "",
    ranking: Ranking = "high",
    wild: WildRanks = "",
    wild_cards: WildCards = "",
    jokers: Jokers = None,
    bug: Bug = False,
    use: Use = None,
    high_low: HighLow = False,
    exact: Annotated[
        bool | None,
        typer.Option("--exact/--sample", help="Insist on one way.", show_default="exact if quick"),
    ] = None,
    trials: Annotated[int | None, typer.Option(help="Deals to sample.")] = None,
    categories: Annotated[
        bool, typer.Option("--categories", help="Also how each hand ends.")
    ] = False,
    game_id: options.GameId = None,
    as_json: options.Json = False,
) -> None:
    """Work out each player's share of a poker pot."""
    # The shell cuts a range or a board at its spaces, and each piece would become a player.
    for hand in hands:
        if hand.strip() != hand.strip(", ") or re.fullmatch(r"(?i)(10|[2-9TJQKA])[cdhs]", hand):
            raise ArgumentError(
                f"{quote(hand)} is only part of a hand, a range or a board: put one that has "
                'spaces in quotes, as in "QQ+, AKs" or --board "2c 7d Jh"'
            )
    chosen = chosen_ranking(ranking, wild, wild_cards, jokers, bug)
    game_id = to_game_id(game_id)
    terminal = Terminal()
    with terminal.progress("Dealing") as progress:
        result = poker.equity(
            hands,
            board=board,
            dead=dead,
            ranking=chosen,
            use=use,
            low=poker.EIGHT_OR_BETTER if high_low else None,
            exact=exact,
            trials=trials,
            rng=game_id,
            progress=progress,
        )
    if as_json:
        print_json(_report(hands, result, game_id, categories))
        return
    _show_shares(terminal, hands, result)
    if categories:
        _show_categories(terminal, hands, result)
    terminal.say(
        "Exact." if result.exact else f"Sampled: {result.trials:,} deals. Game ID: {game_id}"
    )


def _report(
    hands: list[str], result: poker.Equity, game_id: int, with_categories: bool
) -> dict[str, object]:
    """Return what ``--json`` prints."""
    players = []
    for index, hand in enumerate(hands):
        player: dict[str, object] = {
            "hand": hand,
            "equity": result.equity[index],
            "win": result.win[index],
            "tie": result.tie[index],
            "stderr": result.stderr[index],
        }
        if with_categories:
            chances = result.categories[index]
            player["categories"] = {category.label: chance for category, chance in chances.items()}
        players.append(player)
    return {
        "exact": result.exact,
        "trials": result.trials,
        "game_id": str(game_id),
        "players": players,
    }


def _show_shares(terminal: Terminal, hands: list[str], result: poker.Equity) -> None:
    columns = {"Equity": result.equity, "Win": result.win, "Tie": result.tie}
    if not result.exact:
        columns["Standard error"] = result.stderr
    rows = [
        [printable(hand), *(f"{shares[index]:.2%}" for shares in columns.values())]
        for index, hand in enumerate(hands)
    ]
    terminal.table(["Hand", *columns], rows)


def _show_categories(terminal: Terminal, hands: list[str], result: poker.Equity) -> None:
    """Show how often each player ends with each category of hand that anyone can make."""
    rows = [
        [category.label, *(f"{chances.get(category, 0):.2%}" for chances in result.categories)]
        for category in poker.Category
        if any(category in chances for chances in result.categories)
    ]
    terminal.say()
    terminal.table(["Ends with", *map(printable, hands)], rows)
