"""Poker's record in the list of games."""

from collections.abc import Callable

from deckkit._core.catalog import GameEntry
from deckkit.poker._bots.decisions import Style
from deckkit.poker._bots.opponent import Opponent
from deckkit.poker._coding import PokerCoding
from deckkit.poker._play.rules import Rules
from deckkit.poker._ranking.rankings import Ranking
from deckkit.poker._table import Table
from deckkit.poker._vector.games import PokerGames
from deckkit.randomness import RngLike

_STYLES: tuple[Style, ...] = ("balanced", "aggressive", "tight", "loose")


def _opponent(style: Style) -> Callable[[Rules, RngLike], Opponent]:
    return lambda _rules, rng: Opponent(style, rng=rng)


def _how_to_play(rules: Rules) -> str:
    streets = rules.variant.streets
    sentences = [
        "Win the pot by showing the best hand, or by betting so that all the others fold. "
        "To stay in, match the highest bet or raise it."
    ]
    if any(street.board for street in streets):
        own = "any" if rules.use is None else f"exactly {rules.use}"
        sentences.append(f"Your hand is the best five of the board and {own} of your own cards.")
    if any(street.draw for street in streets):
        sentences.append("In a draw, you discard cards and are dealt as many new ones.")
        if rules.draw_four_to_ace and rules.max_draw == 3:
            sentences.append("The most is three, or four if the card that you keep is an ace.")
    if rules.low is not None:
        sentences.append("The best low hand, if there is one, takes half the pot.")
    return f"{' '.join(sentences)}\n\n{_which_hands_win(rules.ranking)}"


def _which_hands_win(ranking: Ranking) -> str:
    order = ranking._order
    if order.is_badugi:
        return "The most cards of different ranks and suits win, and then the lowest. Aces are low."
    best_first = order.categories if order.lowest_wins else order.categories[::-1]
    hands = ", ".join(category.label for category in best_first)
    winner = "lowest" if order.lowest_wins else "highest"
    return f"The {winner} hand wins. From the best down: {hands}."


ENTRIES = (
    GameEntry(
        name="poker",
        summary="Play draw, hold'em, Omaha, stud and other poker.",
        game_class=Table,
        rules_class=Rules,
        seats=None,
        bots={style: _opponent(style) for style in _STYLES},
        saved_names=(
            "Call", "CustomRanking", "Draw", "Fold", "RaiseTo", "Ranking", "ShortDeck", "Street",
            "Variant", "Wild",
        ),
        coding=PokerCoding,
        many_games=PokerGames,
        how_to_play=_how_to_play,
    ),
)  # fmt: skip
