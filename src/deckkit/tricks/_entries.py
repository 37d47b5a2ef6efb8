"""The records of Hearts, Euchre and Spades in the list of games."""

from deckkit._core.catalog import GameEntry
from deckkit._core.search import normal_and_hard
from deckkit.tricks._coding import EuchreCoding, HeartsCoding, SpadesCoding
from deckkit.tricks._euchre import Euchre, EuchreRules
from deckkit.tricks._euchre_bot import euchre_bot
from deckkit.tricks._hearts import Hearts, HeartsRules
from deckkit.tricks._hearts_bot import hearts_bot
from deckkit.tricks._spades import Spades, SpadesRules
from deckkit.tricks._spades_bot import spades_bot

_OF_ANY_TRICK_GAME = ("Drew", "Played", "Scored", "Trick", "TrickWon", "Trumps")
_TRICKS = (
    "Each player plays a card to a trick, of the suit that was led if they have one. "
    "The highest {} takes the trick, and its player leads to the next."
)
_TRICKS_WITH_TRUMPS = _TRICKS.format("trump, or else the highest card of that suit,")


def _how_to_play_hearts(rules: HeartsRules) -> str:
    passing = "First pass three cards: left, right, across, and then none. " * rules.passing
    breaks = "a heart or the queen of spades" if rules.queen_breaks_hearts else "one"
    jack = " The jack of diamonds takes 10 off." * rules.jack_of_diamonds
    return (
        f"{passing}The two of clubs leads. {_TRICKS.format('card of that suit')} No points may be "
        f"played to the first trick, and hearts may not be led until {breaks} has been played."
        f"\n\nEach heart that you take costs 1 point, and the queen of spades 13.{jack} Take all "
        "26 (shoot the moon), and the others get them instead. When someone reaches "
        f"{rules.target}, the lowest score wins."
    )


def _how_to_play_euchre(rules: EuchreRules) -> str:
    stuck = " The dealer may not pass twice." * rules.stick_the_dealer
    return (
        "Your partner sits opposite. Call the suit of the turned-up card as trumps, and the dealer "
        f"takes that card; if all pass, call another suit.{stuck} Add 'alone' to play without your "
        "partner. The top trumps are the jack, and then the other jack of its colour. "
        f"{_TRICKS_WITH_TRUMPS}\n\nThe side that called scores 1 for three or four tricks, 2 for "
        "all five, and 4 for all five alone. With fewer than three, the other side scores 2. "
        f"The first to {rules.target} wins."
    )


def _how_to_play_spades(rules: SpadesRules) -> str:
    lead = ", and may not be led until one has been played" * rules.break_spades
    return (
        f"Your partner sits opposite. Bid how many tricks you will take. Spades are trumps{lead}. "
        f"{_TRICKS_WITH_TRUMPS}\n\nA side that takes as many tricks as its two bids scores 10 for "
        "each trick bid, and otherwise loses as much. Each extra trick is a bag, worth 1, but "
        f"every {rules.bag_limit} bags cost {rules.bag_penalty}. A bid of nil wins "
        f"{rules.nil_bonus} if you take no trick, and otherwise loses it. The first to "
        f"{rules.target} wins."
    )


ENTRIES = (
    GameEntry(
        name="hearts",
        summary="Play Hearts with three computer players.",
        game_class=Hearts,
        rules_class=HeartsRules,
        seats=Hearts.seats,
        bots=normal_and_hard(hearts_bot),
        saved_names=("CardsPassed", "PassCards", *_OF_ANY_TRICK_GAME),
        coding=HeartsCoding,
        how_to_play=_how_to_play_hearts,
    ),
    GameEntry(
        name="euchre",
        summary="Play Euchre with a computer partner against two more.",
        game_class=Euchre,
        rules_class=EuchreRules,
        seats=Euchre.seats,
        bots=normal_and_hard(euchre_bot),
        saved_names=("Bid", "Called"),
        coding=EuchreCoding,
        how_to_play=_how_to_play_euchre,
    ),
    GameEntry(
        name="spades",
        summary="Play Spades with a computer partner against two more.",
        game_class=Spades,
        rules_class=SpadesRules,
        seats=Spades.seats,
        bots=normal_and_hard(spades_bot),
        saved_names=("BagsPaid", "Dealt", "TricksBid"),
        coding=SpadesCoding,
        how_to_play=_how_to_play_spades,
    ),
)
