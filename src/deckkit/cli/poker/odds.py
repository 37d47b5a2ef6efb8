"""``deckkit evaluate`` and ``deckkit equity``."""

from typing import Annotated

import typer

from deckkit import poker
from deckkit.cards import Cards
from deckkit.cli.poker import options as poker_options
from deckkit.cli.poker.options import RankingChoice, ranking_of
from deckkit.cli.shared import options
from deckkit.cli.shared.terminal import Terminal, print_json, printable
from deckkit.randomness import to_game_id


def evaluate(
    cards: Annotated[list[str], typer.Argument(help="The cards, such as: As Kd 10h.")],
    board: poker_options.Board = "",
    ranking: poker_options.Ranking = RankingChoice.HIGH,
    wild: poker_options.WildRanks = "",
    wild_cards: poker_options.WildCards = "",
    bug: poker_options.Bug = False,
    use: poker_options.Use = None,
    text_suits: options.TextSuits = None,
    as_json: options.Json = False,
) -> None:
    """Name the best poker hand in some cards. Jokers are wild."""
    held = Cards(" ".join(cards))
    jokers = 1 if any(card.is_joker for card in held + board) else None
    hand = poker.evaluate(
        held, board=board, ranking=ranking_of(ranking, wild, wild_cards, jokers, bug), use=use
    )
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
    board: poker_options.Board = "",
    dead: Annotated[str, typer.Option(metavar="CARDS", help="Cards out of the deck.")] = "",
    ranking: poker_options.Ranking = RankingChoice.HIGH,
    wild: poker_options.WildRanks = "",
    wild_cards: poker_options.WildCards = "",
    jokers: poker_options.Jokers = None,
    bug: poker_options.Bug = False,
    use: poker_options.Use = None,
    high_low: poker_options.HighLow = False,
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
    terminal, game_id = Terminal(), to_game_id(game_id)
    with terminal.progress("Dealing") as progress:
        result = poker.equity(
            hands,
            board=board,
            dead=dead,
            ranking=ranking_of(ranking, wild, wild_cards, jokers, bug),
            use=use,
            low=poker.EIGHT_OR_BETTER if high_low else None,
            exact=exact,
            trials=trials,
            rng=game_id,
            progress=progress,
        )
    figures = list(zip(hands, result.equity, result.win, result.tie, result.stderr, strict=True))
    if as_json:
        players: list[dict[str, object]] = [
            dict(zip(("hand", "equity", "win", "tie", "stderr"), row, strict=True))
            for row in figures
        ]
        for player, chances in zip(players, result.categories if categories else (), strict=False):
            player["categories"] = {category.label: chance for category, chance in chances.items()}
        print_json(
            {
                "exact": result.exact,
                "trials": result.trials,
                "game_id": str(game_id),
                "players": players,
            }
        )
        return
    columns = 3 if result.exact else 4
    terminal.table(
        ["Hand", *["Equity", "Win", "Tie", "Standard error"][:columns]],
        [
            [printable(hand), *(f"{share:.2%}" for share in shares[:columns])]
            for hand, *shares in figures
        ],
    )
    if categories:
        terminal.say()
        terminal.table(
            ["Ends with", *map(printable, hands)],
            [
                [
                    category.label,
                    *(f"{chances.get(category, 0):.2%}" for chances in result.categories),
                ]
                for category in poker.Category
                if any(category in chances for chances in result.categories)
            ],
        )
    terminal.say(
        "Exact." if result.exact else f"Sampled: {result.trials:,} deals. Game ID: {game_id}"
    )
