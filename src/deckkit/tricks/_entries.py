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
    ),
)
