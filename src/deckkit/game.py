"""The verbs that every game shares, and bots that play by them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Protocol, SupportsFloat, TypeVar

from deckkit._support.checks import plural, quote
from deckkit.errors import ArgumentError
from deckkit.randomness import RngLike

ActionT = TypeVar("ActionT")
ViewT = TypeVar("ViewT")
ActionT_co = TypeVar("ActionT_co", covariant=True)
ViewT_co = TypeVar("ViewT_co", covariant=True)
ViewT_contra = TypeVar("ViewT_contra", contravariant=True)


class Game(Protocol[ViewT_co, ActionT]):
    """A game as a state machine, with no input or output of its own.

    Each game also has ``deal``, whose arguments are its own, to start the next round. It can be
    copied or pickled at any turn, and goes on identically.
    """

    @property
    def turn(self) -> int | None:
        """The seat to act, or ``None`` when the round is over."""
        ...

    @property
    def legal_actions(self) -> Collection[ActionT]:
        """What that seat may do."""
        ...

    @property
    def events(self) -> Sequence[object]:
        """This round's public events, as typed records."""
        ...

    def play(self, action: ActionT | str, /) -> None:
        """Do an action, or raise :class:`IllegalActionError` and change nothing."""
        ...

    def view(self, seat: int | None, /) -> ViewT_co:
        """Return a frozen snapshot of all that a seat, or a spectator, may know."""
        ...


class SearchableGame(Game[ViewT_co, ActionT], Protocol):
    """A game that :class:`SearchBot` can play out. ``copy.copy`` gives an independent game."""

    @property
    def payoffs(self) -> Sequence[SupportsFloat]:
        """A number for each seat, for this round. More is better."""
        ...


class SearchableView(Protocol[ActionT]):
    """A view from which :class:`SearchBot` can play, as every one of deckkit's is."""

    @property
    def seat(self) -> int | None:
        """Whose view this is."""
        ...

    @property
    def legal_actions(self) -> Collection[ActionT]:
        """What that seat may do."""
        ...

    @property
    def events(self) -> Sequence[object]:
        """What it has seen happen in this round."""
        ...

    def sample_game(self, rng: RngLike = None) -> SearchableGame[object, ActionT]:
        """Return a game whose view for that seat equals this one, and is otherwise random."""
        ...


class Bot(Protocol[ViewT_contra, ActionT_co]):
    """Any callable from a view to an action, or to an action's text."""

    def __call__(self, view: ViewT_contra, /) -> ActionT_co | str: ...


def play_bots(
    game: Game[ViewT, ActionT], bots: Bot[ViewT, ActionT] | Sequence[Bot[ViewT, ActionT] | None]
) -> None:
    """Let bots act until the round is over, or it is the turn of a seat whose bot is ``None``.

    Give a bot for each seat, or one bot for them all.

    >>> from deckkit import play_bots, poker
    >>> table = poker.Table(poker.Rules(), [200, 200], rng=1)
    >>> table.deal()
    >>> play_bots(table, lambda view: "call")
    >>> table.turn, table.stacks
    (None, (202, 198))
    """
    while (seat := game.turn) is not None:
        bot = bots if callable(bots) else bot_for(seat, bots)
        if bot is None:
            return
        game.play(bot(game.view(seat)))


def bot_for(
    seat: int, bots: Bot[ViewT, ActionT] | Sequence[Bot[ViewT, ActionT] | None]
) -> Bot[ViewT, ActionT] | None:
    """Return a seat's bot from the ``bots`` of :func:`play_bots`; ``None`` stands for a person."""
    if callable(bots):
        return bots
    if not isinstance(bots, Sequence) or isinstance(bots, str):
        raise ArgumentError(f"expected a bot, or a list with one for each seat, not {quote(bots)}")
    if seat >= len(bots):
        raise ArgumentError(f"seat {seat} is to act, but the list has {plural(len(bots), 'bot')}")
    bot = bots[seat]
    if bot is not None and not callable(bot):
        raise ArgumentError(f"the bot for seat {seat} must be callable, not {quote(bot)}")
    return bot
