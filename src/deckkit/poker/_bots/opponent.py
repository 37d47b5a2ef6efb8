"""A computer poker player, which picks the soundest way that it has to decide each turn."""

from __future__ import annotations

import zlib

from deckkit._support.checks import quote, unknown_name
from deckkit.errors import ArgumentError, IllegalActionError
from deckkit.poker._bots.decisions import STYLES, Decision, Style
from deckkit.poker._bots.rules_of_thumb import RulesOfThumb
from deckkit.poker._bots.short_stacks import decide_by_push_fold
from deckkit.poker._bots.solved_rounds import decide_by_solving
from deckkit.poker._play.actions import Action
from deckkit.poker._play.view import View
from deckkit.randomness import Purpose, RngLike, side_stream, to_game_id


class Opponent:
    """A bot for every game of :class:`Table`, which decides from its view alone.

    It has no memory, and its random numbers come from ``rng`` and the view, so the same view always
    gets the same answer and it never moves the cards.

    >>> from deckkit import Deck, poker
    >>> table = poker.Table(poker.Rules(), [200, 200], deck=Deck.stacked("7c As 2d Ad"))
    >>> table.deal()
    >>> poker.Opponent("tight", rng=1).decide(table.view(1)).reason
    'value'
    """

    def __init__(self, style: Style = "balanced", *, rng: RngLike = None) -> None:
        if not isinstance(style, str) or style not in STYLES:
            raise ArgumentError(unknown_name("style", style, STYLES))
        self._style = style
        self._seed = to_game_id(rng)

    def __call__(self, view: View, /) -> Action:
        return self.decide(view).action

    def __repr__(self) -> str:
        return f"Opponent({self._style!r})"

    def decide(self, view: View) -> Decision:
        """Return the action with its reason."""
        if not isinstance(view, View):
            raise ArgumentError(
                f"expected a view, such as table.view(table.turn), not {quote(view)}"
            )
        if view.seat is None or not view.legal_actions:
            raise IllegalActionError("it is not this seat's turn")
        situation = f"{view.cards}/{view.board}/{view.pot}/{len(view.events)}/{view.seats}"
        fingerprint = zlib.crc32(situation.encode(errors="replace"))
        random = side_stream(self._seed, Purpose.BOT, fingerprint)
        leanings = STYLES[self._style]
        return (
            decide_by_push_fold(view, random)
            or decide_by_solving(view, leanings, random)
            or RulesOfThumb(view, view.seat, leanings, random).decide()
        )
